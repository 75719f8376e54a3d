"""Commands for developers of the package."""
