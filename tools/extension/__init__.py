"""The build of the extension module, which setup.py runs."""
