"""Plays a script many times with random dice. Start at `workers`."""
