"""A system's rules in words."""

from collections.abc import Iterable
from functools import cache

from bloodied.engine.registry import AnySystem, system_named
from bloodied.engine.rulebook import Catalogue, Rule, read_catalogue
from bloodied.errors import unknown

__all__ = ["Catalogue", "Rule", "find_rule", "rules"]


@cache
def rules(system: str) -> Catalogue:
    return read_catalogue(system_named(system).catalogue)


def find_rule(systems: Iterable[AnySystem], id: str) -> tuple[AnySystem, Rule]:
    by_id = {rule.id.upper(): (system, rule) for system in systems for rule in rules(system.id).rules}
    if id.upper() not in by_id:
        raise unknown("rule", id, by_id)
    return by_id[id.upper()]
