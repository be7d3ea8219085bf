"""Exact odds, by running the rules that the table plays over every outcome; and a sample, past a budget.

The way that a script travels:

1. `solving.solve` takes it with a table. `questions/` writes such scripts for sweeps, prospects and blows.
2. `shared.slicing` surveys it, to find which creatures can be solved apart.
3. `shared.frames` splits the table into numbered bodies and a frame. `shared.plans` says what a line does in a frame.
4. `exact/` carries the plans out on every outcome at once, until it is done or `shared.budget` is spent.
5. If it is spent, `sampled/` carries the same plans out with random dice, on every core.
6. The result is an `answers.Odds`, which `documents` turns into JSON or rows.
"""
