"""A system's rules in words."""

from collections.abc import Iterable
from functools import cache

import msgspec

from bloodied.engine.registry import AnySystem, system_named
from bloodied.errors import unknown


class Rule(msgspec.Struct, frozen=True):
    id: str
    title: str
    text: str
    rulings: tuple[str, ...] = ()
    options: tuple[str, ...] = ()


class Catalogue(msgspec.Struct, frozen=True):
    about: str
    rules: tuple[Rule, ...]


@cache
def rules(system: str) -> Catalogue:
    return msgspec.toml.decode(system_named(system).catalogue.read_bytes(), type=Catalogue)


def find_rule(systems: Iterable[AnySystem], id: str) -> tuple[AnySystem, Rule]:
    by_id = {rule.id: (system, rule) for system in systems for rule in rules(system.id).rules}
    if id.upper() not in by_id:
        raise unknown("rule", id, by_id)
    return by_id[id.upper()]
