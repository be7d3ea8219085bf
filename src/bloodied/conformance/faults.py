"""Turns whatever goes wrong in a check into an `AssertionError` that says how to make it happen again."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from bloodied.errors import Broken


class Fault(Exception):
    """The system does not conform."""


@contextmanager
def reporting(system_id: str, seed: int, commands: Callable[[], Iterable[str]]) -> Iterator[None]:
    """On a failure, `commands` is called for the commands that led to it."""
    try:
        yield
    except Exception as error:
        cause = error.__cause__ or error if isinstance(error, Broken) else error
        problem = str(cause) if isinstance(cause, Fault | Broken) else f"{type(cause).__name__} was raised: {cause}"
        listing = "".join(f"\n    {text}" for text in commands())
        raise AssertionError(f"{system_id}, seed {seed}: {problem}\nThe commands were:{listing}") from error
