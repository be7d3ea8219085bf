"""Odds worked out in other processes: those that follow the table, and those that someone asks for."""
