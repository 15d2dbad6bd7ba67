"""The `lifecast` command. `commands` has its options, and the other files do its work."""

from app.cli.commands import lifecast, main

__all__ = ["lifecast", "main"]
