"""The log in words: one line for each entry."""
