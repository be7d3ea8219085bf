"""Exact odds, by running the rules that the table plays over every outcome; and a sample, past a budget."""
