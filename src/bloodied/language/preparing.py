"""Targets that are not at the table: a template, or with `in=` those prepared for an encounter."""

from collections.abc import Sequence
from typing import NamedTuple

from bloodied.engine.registry import AnySystem, system_named
from bloodied.errors import Invalid, NoSuchCreature, Refused, quoted
from bloodied.language.line import Arg
from bloodied.language.targets import Finder
from bloodied.table.commands import SheetsMeant
from bloodied.table.table import Prepared, Table
from bloodied.table.verbs.encounters import prepared_named


class _Named(NamedTuple):
    id: str
    name: str
    place: int
    player: bool
    is_marker: bool = False
    dead: bool = False


class _PreparedFinder(Finder):
    """`Rat` is all of Rat1, Rat2 and so on, as on the line that prepared them."""

    where = "there"

    def __init__(self, creatures: Sequence[Prepared]) -> None:
        named = (
            _Named(each.name.casefold(), each.name, at, dict(each.fields).get("player", "").lower() in ("yes", "true"))
            for at, each in enumerate(creatures)
        )
        super().__init__({each.id: each for each in named})
        self.stems = {each.name.casefold(): each.stem.casefold() for each in creatures if each.stem}

    def _plural(self, word: str) -> list[str]:
        return super()._plural(word) or [
            id for id, stem in self.stems.items() if stem == word and not self.is_name(word)
        ]


def prepared_meant(table: Table, encounter: str, target: Arg) -> SheetsMeant:
    found = prepared_named(table.prepared, encounter)
    try:
        ids, optional = _PreparedFinder(found.creatures).find(target.text)
    except Refused as error:
        raise Invalid(f"In {found.name}: {error.cause}", advice=error.advice) from None
    return SheetsMeant(frozenset(ids), optional, found.name)


def only_prepared(table: Table, word: str) -> NoSuchCreature | None:
    """The error if a word that means nobody at the table is the name of some who are prepared."""
    for each in table.prepared.values() if word else ():
        if any(word.casefold() in (it.name.casefold(), it.stem.casefold()) for it in each.creatures):
            name = Arg(each.name)
            return NoSuchCreature(
                f"{quoted(word)} is prepared for {each.name}, and is not at the table.",
                advice=f"action, counter, set and remove reach it with in={name}, "
                f"and encounter start {name} brings it in.",
            )
    return None


def template_meant(table: Table, finder: Finder, target: Arg) -> SheetsMeant | None:
    key = target.text.casefold()
    return (
        SheetsMeant(frozenset([key])) if key in table.templates and not target.ids and not finder.is_name(key) else None
    )


def systems_of(table: Table, meant: SheetsMeant) -> list[AnySystem]:
    sheets = table.prepared[meant.encounter.casefold()].creatures if meant.encounter else table.templates.values()
    return [
        system_named(id) for id in dict.fromkeys(it.system_id for it in sheets if it.name.casefold() in meant.names)
    ]
