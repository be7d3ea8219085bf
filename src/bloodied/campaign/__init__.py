"""The library's front door: a table that is saved at every command, with its whole history."""
