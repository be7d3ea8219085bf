"""The names of newcomers. Their numbers go on from the highest that is there already (E-2)."""

import re
from collections.abc import Collection, Iterable

from bloodied.errors import Invalid, Refused, quoted

GROUPS = ("party", "foes", "all")
DEAD = "dead"
"""The group of the dead foes. Unlike the others it depends on injuries, and a creature may take its name."""


def highest_number(names: Iterable[str], stem: str) -> int:
    """The names are in lower case. With none like `stem` and a number, it is 0."""
    numbered = re.compile(re.escape(stem.casefold()) + "([0-9]{1,9})")
    return max((int(found[1]) for found in map(numbered.fullmatch, names) if found), default=0)


def free_name(name: str, stem: str, taken: Collection[str]) -> str:
    """A second Troll is Troll2. One that `count=` numbered has a `stem`, and comes after the highest of its kind."""
    if stem:
        return f"{stem}{max(int(name[len(stem) :]), highest_number(taken, stem) + 1)}"
    if name.casefold() not in taken:
        return name
    stem = name.rstrip("0123456789")
    return f"{stem}{max(1, highest_number(taken, stem)) + 1}"


def check_name(name: str, taken: Collection[str]) -> None:
    if name.casefold() in GROUPS:
        raise Invalid(f"{quoted(name)} names a group, so it cannot name a creature.")
    if name.casefold() in taken:
        raise Refused(f"There is already a creature called {quoted(name)}.")
