"""Checks on the compilers, CPUs, interpreters and ways to install that the tests do not reach."""
