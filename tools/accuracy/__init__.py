"""The accuracy command, which measures worst errors and writes docs/accuracy.json."""
