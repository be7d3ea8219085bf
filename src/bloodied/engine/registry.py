"""Finds rule systems. Only an installed package's entry point is ever imported, never a name from a file."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from bloodied.engine.catalogue import Catalogue, Rule, read_catalogue
from bloodied.engine.markers import MARKER
from bloodied.engine.plug_ins import broken, guarded, is_ours
from bloodied.errors import Broken, Refused, unknown
from bloodied.kit import System

AnySystem = System[Any]
TABLE_RULES = replace(MARKER, id="table", title="Turns, encounters and attacks")
"""It holds the rules that are the same in every system, for reading. No creature plays by it."""


@cache
def _entry_points() -> dict[str, EntryPoint]:
    """No plug-in can take the name of one of our own."""
    points = sorted(entry_points(group="bloodied.systems"), key=lambda point: (point.name, is_ours(point.value)))
    return {point.name.lower(): point for point in points}


def system_ids() -> list[str]:
    return sorted(_entry_points())


@cache
def system_named(id: str) -> AnySystem:
    if id == MARKER.id:
        return MARKER
    point = _entry_points().get(id.lower())
    if point is None:
        raise unknown("system", id, _entry_points())
    if id != id.lower():
        return system_named(id.lower())
    try:
        system = point.load()
        if not isinstance(system, System) or system.id != id:
            raise broken(id, f"{point.value} is not a System with that id.")
        return system if is_ours(point.value) else guarded(system)
    except Broken:
        raise
    except (Exception, SystemExit) as error:  # A plug-in's fault must stop nothing else.
        raise broken(id, f"{type(error).__name__}: {error}") from error


def installed() -> tuple[list[AnySystem], list[str]]:
    """Every system that loads, and what is wrong with each that does not."""
    systems, problems = [], []
    for id in system_ids():
        try:
            systems.append(system_named(id))
        except Refused as error:
            problems.append(str(error))
    return systems, problems


def rulebook(id: str) -> AnySystem:
    """A system, or for `table` the table's own rules. A plug-in of that name wins."""
    return TABLE_RULES if id.lower() == TABLE_RULES.id and id.lower() not in _entry_points() else system_named(id)


@cache
def catalogue_of(system: AnySystem) -> Catalogue:
    return read_catalogue(system.catalogue)


@cache
def rules(system: str) -> Catalogue:
    return catalogue_of(rulebook(system))


def find_rule(systems: Iterable[AnySystem], id: str) -> tuple[AnySystem, Rule]:
    """The table's own rules are found under any system, unless that has a rule with the same id."""
    by_id = {rule.id.upper(): (each, rule) for each in (TABLE_RULES, *systems) for rule in catalogue_of(each).rules}
    if id.upper() not in by_id:
        raise unknown("rule", id, by_id)
    return by_id[id.upper()]
