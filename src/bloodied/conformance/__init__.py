"""What every rule system must satisfy, tried by random play. It needs no test library."""

from collections.abc import Iterable

from bloodied.conformance.checks import CHECKS

__all__ = ["CHECKS", "check"]


def check(system_id: str, seeds: Iterable[int] = range(10)) -> None:
    """Runs every check on an installed system. An `AssertionError` gives the commands that lead to the first fault."""
    for seed in seeds:
        for each in CHECKS:
            each(system_id, seed)
