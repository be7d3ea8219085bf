"""Rosters in and out: spreadsheets, and the JSON of other tools."""
