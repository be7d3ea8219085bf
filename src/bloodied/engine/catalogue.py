"""A system's rules in words."""

from functools import cache

import msgspec

from bloodied.engine.registry import system_named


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
