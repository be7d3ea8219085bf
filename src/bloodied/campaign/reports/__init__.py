"""Summaries of the log: recaps, the party sheet, and long stretches of time told day by day."""
