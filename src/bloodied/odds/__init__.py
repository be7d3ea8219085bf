"""Odds, worked out by running the rules and the plans that the table plays.

`program` turns a script into instructions, and `solving` answers its questions. `interpreter` carries the instructions
out on many outcomes at once: `exact` holds them with their weights, and `sampler` as arrays of random runs.
docs/architecture.md follows one question all the way through.
"""
