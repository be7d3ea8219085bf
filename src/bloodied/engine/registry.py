"""Finds rule systems. Only an installed package's entry point is ever imported, never a name from a file."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from bloodied.errors import Invalid, Refused, unknown
from bloodied.kit import System

AnySystem = System[Any]


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {point.name: point for point in sorted(entry_points(group="bloodied.systems"), key=lambda p: p.name)}


def system_ids() -> list[str]:
    return list(_entry_points())


@cache
def system_named(id: str) -> AnySystem:
    point = _entry_points().get(id.lower())
    if point is None:
        raise unknown("system", id, _entry_points())
    try:
        system = point.load()
    except (Exception, SystemExit) as error:  # A plug-in's fault must stop nothing else.
        raise Invalid(f"The system {point.name} is broken: {type(error).__name__}: {error}") from error
    if not isinstance(system, System) or system.id != point.name:
        raise Invalid(f"The system {point.name} is broken: {point.value} is not a System with that id.")
    return system


def installed() -> tuple[list[AnySystem], list[str]]:
    """Every system that loads, and what is wrong with each that does not."""
    systems, problems = [], []
    for id in system_ids():
        try:
            systems.append(system_named(id))
        except Refused as error:
            problems.append(str(error))
    return systems, problems
