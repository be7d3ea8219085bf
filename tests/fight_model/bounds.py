"""Bounds on what chance alone can do to a sample. They are Chernoff's, so they hold for samples of any size."""

from math import inf, log, sqrt

FALSE_ALARM = 1e-7
"""One comparison of a correct sample fails at most this often. That allows about 5.8 standard deviations."""
LIMIT = log(2 / FALSE_ALARM)


def surprise(share, runs, chance):
    """A share that is at least so far from the chance, on its side, has a probability of at most exp(−this)."""
    pairs = (share, float(chance)), (1 - share, float(1 - chance))
    return runs * sum(seen * log(seen / due) if due > 0 else inf for seen, due in pairs if seen > 1e-12)


def fits(share, runs, chance):
    return surprise(share, runs, chance) <= LIMIT


def alike(share, runs, other_share, other_runs):
    """Says whether one chance fits both samples. If they do share one, this fails at most twice as often as `fits`."""
    pooled = (share * runs + other_share * other_runs) / (runs + other_runs)
    return surprise(share, runs, pooled) + surprise(other_share, other_runs, pooled) <= 2 * LIMIT


def mean_fits(mean, runs, spread):
    """Bernstein's bound, for a sample from a known spread of values."""
    due = float(sum(value * chance for value, chance in spread.items()))
    variance = sum((value - due) ** 2 * chance for value, chance in spread.items())
    reach = max(abs(value - due) for value in spread)
    return abs(mean - due) <= sqrt(2 * variance * LIMIT / runs) + 2 * reach * LIMIT / (3 * runs) + 1e-9
