"""A system's catalogue: the TOML file that gives its rules in words."""

from pathlib import Path

import msgspec


class Rule(msgspec.Struct, frozen=True):
    id: str
    title: str
    text: str
    rulings: tuple[str, ...] = ()
    options: tuple[str, ...] = ()


class Catalogue(msgspec.Struct, frozen=True):
    about: str
    rules: tuple[Rule, ...]


def read_catalogue(path: Path) -> Catalogue:
    return msgspec.toml.decode(path.read_text("utf-8-sig"), type=Catalogue)
