"""The terminal program: a skin over the library."""

from bloodied.cli.program import main

__all__ = ["main"]
