"""The names of newcomers. Their numbers go on from the highest that is there already (E-2)."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from bloodied.errors import Invalid, Refused, quoted

GROUPS = ("party", "foes", "all")
DEAD = "dead"
"""The group of the dead foes. Unlike the others it depends on injuries, and a creature may take its name."""
_NUMBER = re.compile("[0-9]{1,9}")


class Newcomer(NamedTuple):
    """`name` is what an empty table would call it. If `count=` numbered it, `stem` is that less its number."""

    id: str
    name: str
    stem: str = ""

    @property
    def kind(self) -> str:
        return self.stem or self.name.rstrip("0123456789")

    def respelt(self, earlier: str) -> str:
        """A name that it was given before, if it could be given that now."""
        if earlier.casefold() == self.name.casefold():
            return self.name
        number = number_in(earlier.casefold(), self.kind)
        return f"{self.kind}{number}" if number else ""


def number_in(name: str, stem: str) -> int:
    """The name is in lower case. Unless it is `stem` and a number, this is 0."""
    start = stem.casefold()
    number = name.startswith(start) and _NUMBER.fullmatch(name, len(start))
    return int(number[0]) if number else 0


def highest_number(names: Iterable[str], stem: str) -> int:
    start = stem.casefold()
    return max((number_in(name, stem) for name in names if name.startswith(start)), default=0)


def free_names(
    newcomers: Sequence[Newcomer],
    taken: Collection[str],
    given: Mapping[str, str] | None = None,
    reserved: Collection[str] = (),
) -> list[str]:
    """A second Troll is Troll2, and one with a `stem` comes after the highest of its kind.

    So that a correction renames nobody, each keeps the name that its id was `given`, and none takes a `reserved` one.
    """
    taken, names = set(taken), {}
    for each in newcomers:
        if given and (name := each.respelt(given.get(each.id, ""))) and name.casefold() not in taken:
            names[each.id] = name
            taken.add(name.casefold())
    highest: dict[str, int] = {}
    for each in (each for each in newcomers if each.id not in names):
        name, kind = each.name, each.kind.casefold()
        if kind not in highest:
            highest[kind] = highest_number(taken, kind)
        if (
            each.stem
            or name.casefold() in taken
            or name.casefold() in reserved
            or (highest[kind] and name == each.kind)
        ):
            number = max(highest[kind] + 1, number_in(name.casefold(), kind) if each.stem else 2)
            while f"{kind}{number}" in taken or f"{kind}{number}" in reserved:
                number += 1
            name, highest[kind] = f"{each.kind}{number}", number
        else:
            highest[kind] = max(highest[kind], number_in(name.casefold(), kind))
        names[each.id] = name
        taken.add(name.casefold())
    return [names[each.id] for each in newcomers]


def free_name(name: str, stem: str, taken: Collection[str]) -> str:
    return free_names([Newcomer("", name, stem)], taken)[0]


def check_name(name: str, taken: Collection[str]) -> None:
    if name.casefold() in GROUPS:
        raise Invalid(f"{quoted(name)} names a group, so it cannot name a creature.")
    if name.casefold() in taken:
        raise Refused(f"There is already a creature called {quoted(name)}.")
