"""Which creatures a word means."""

import re
import unicodedata
from typing import NamedTuple

from bloodied import limits
from bloodied.engine.creature import Creature
from bloodied.errors import Ambiguous, Invalid, Refused, listed, quoted, unknown
from bloodied.table.roster import GROUPS
from bloodied.table.table import Table

Pins = dict[str, tuple[str, str]]
_NUMBERED = re.compile(r"(.*?) ?([0-9]{1,9})")
_RANGE = re.compile(r"(.*?)([0-9]{1,9})-\1?([0-9]{1,9})")


class NoSuchCreature(Invalid):
    pass


class Targets(NamedTuple):
    ids: tuple[str, ...]
    optional: frozenset[str]


def _unaccented(name: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFD", name) if not unicodedata.combining(letter))


class Finder:
    """`pins` remember the id and name that each word meant, so that a replay means the same creature by it."""

    def __init__(self, table: Table, pins: Pins | None = None) -> None:
        self.creatures = table.creatures
        self.by_name = {creature.name.casefold(): creature for creature in table.creatures.values()}
        self.pins: Pins = dict(pins or {})

    def find(self, text: str) -> Targets:
        named: set[str] = set()
        grouped: set[str] = set()
        pieces = text.split(",")
        count = 0
        while pieces:
            # A name may itself hold commas.
            length = next((n for n in (4, 3, 2) if self.is_name(",".join(pieces[:n]).strip())), 1)
            word = ",".join(pieces[:length]).strip()
            pieces = pieces[length:]
            words = self._spread(word)
            count += len(words)
            if max(count, len(pieces) + 1) > limits.COUNT:
                raise Invalid(f"Name at most {limits.COUNT:,} targets.")
            if word.casefold() in GROUPS:
                grouped.update(self._group(word.casefold()))
            elif kin := self._plural(word.casefold()):
                grouped.update(kin)
            else:
                named.update(self._one(each).id for each in words)
        if not named and not grouped:
            raise Refused(f"Nobody at the table is one of {quoted(text)}.")
        return Targets(tuple(id for id in self.creatures if id in named or id in grouped), frozenset(grouped - named))

    def only(self, text: str) -> Creature:
        ids = self.find(text).ids
        if len(ids) > 1:
            raise Invalid(f"{quoted(text)} is several creatures. Name one.")
        return self.creatures[ids[0]]

    def is_name(self, word: str) -> bool:
        return word.casefold() in self.by_name or word.casefold() in self.pins

    def _group(self, group: str) -> list[str]:
        return [
            id for id, creature in self.creatures.items() if group == "all" or creature.player == (group == "party")
        ]

    def _plural(self, word: str) -> list[str]:
        """`goblins` is Goblin1, Goblin2 and so on, unless it could be the start of a name."""
        if not word.endswith("s") or word in self.pins or any(name.startswith(word) for name in self.by_name):
            return []
        numbered = ((_NUMBERED.fullmatch(name), creature) for name, creature in self.by_name.items())
        return [creature.id for has, creature in numbered if has and word in (f"{has[1]}s", f"{has[1]}es")]

    def _spread(self, word: str) -> list[str]:
        found = None if self.is_name(word) else _RANGE.fullmatch(word)
        if not found:
            return [word]
        first, last = int(found[2]), int(found[3])
        if not 0 <= last - first < limits.COUNT:
            raise Invalid(f"{quoted(word)} is not a range from low to high, of at most {limits.COUNT:,}.")
        return [f"{found[1]}{number}" for number in range(first, last + 1)]

    def _one(self, word: str) -> Creature:
        key = word.casefold()
        if key in self.pins:
            id, name = self.pins[key]
            creature = self.creatures.get(id) or self.by_name.get(name.casefold())
            if not creature:
                raise Refused(f"{name} is not at the table.")
            return creature
        creature = self.by_name.get(key) or self._abbreviated(word)
        self.pins[key] = creature.id, creature.name
        return creature

    def _abbreviated(self, word: str) -> Creature:
        key = word.casefold()
        if not key:
            raise Invalid("A target's name is empty.")
        # `Goblin1` must never mean Goblin12, whoever has left the table.
        whole_number = re.compile(re.escape(key) + (r"(?![0-9])" if key[-1].isdigit() else ""))
        fits = [creature for name, creature in self.by_name.items() if whole_number.match(name)]
        if wanted := _NUMBERED.fullmatch(key):
            numbered = ((_NUMBERED.fullmatch(name), creature) for name, creature in self.by_name.items())
            fits = [
                each for has, each in numbered if has and has[1].startswith(wanted[1]) and has[2] == wanted[2]
            ] or fits
        if not fits and not key[-1].isdigit():
            fits = [creature for name, creature in self.by_name.items() if _unaccented(name).startswith(key)]
        if not fits:
            raise NoSuchCreature(str(unknown("creature", word, [each.name for each in self.creatures.values()])))
        if len(fits) > 1:
            names = [creature.name for creature in fits[:12]]
            if len(fits) > 12:
                names.append(f"{len(fits) - 12} more")
            raise Ambiguous(f"{quoted(word)} could be {listed(names, 'or')}.")
        return fits[0]
