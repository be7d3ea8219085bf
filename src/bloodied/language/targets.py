"""Which creatures a word means."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple, Protocol

from bloodied import limits
from bloodied.errors import Ambiguous, Invalid, NoSuchCreature, Refused, listed, quoted, unknown
from bloodied.language.line import Arg, Line
from bloodied.table.names import DEAD, GROUPS
from bloodied.table.verbs import TABLE_VERBS

Aliases = Mapping[str, str]
"""Creature ids, by other words for them in lower case."""

NAMING_KEYS = ("half", "until", "by", "before", "after")
"""The keys whose values are targets."""
_NUMBERED = re.compile(r"(.*?) ?([0-9]{1,9})")
_RANGE = re.compile(r"(.*?)([0-9]{1,9})-\1?([0-9]{1,9})")


class Targets(NamedTuple):
    ids: tuple[str, ...]
    optional: frozenset[str]


class Named(Protocol):
    """A creature, or its card."""

    @property
    def id(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def place(self) -> int: ...
    @property
    def player(self) -> bool: ...
    @property
    def is_marker(self) -> bool: ...
    @property
    def dead(self) -> bool: ...


def naming(creatures: Iterable[Named], key: str = "") -> Arg:
    """The word for creatures that were picked and not typed. Several are a group, as `party` is."""
    names = {each.id: each.name for each in creatures}
    return Arg(",".join(names.values()), key, ids=tuple(names), group=len(names) > 1)


def only_one(targets: Targets, text: str) -> str:
    if len(targets.ids) > 1:
        raise Invalid(f"{quoted(text)} is several creatures. Name one.")
    return targets.ids[0]


def _unaccented(name: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFD", name) if not unicodedata.combining(letter))


class Finder:
    """Finds creatures by the words of a command. `found` remembers which ones each argument meant."""

    where = "at the table"

    def __init__(self, creatures: Mapping[str, Named], aliases: Aliases | None = None) -> None:
        self.creatures = creatures
        self.aliases = aliases or {}
        self.found: dict[Arg, tuple[str, ...]] = {}
        self.gone: set[str] = set()
        """The ids in a group that was picked, of those who have left the table since."""

    @cached_property
    def by_name(self) -> dict[str, Named]:
        return {creature.name.casefold(): creature for creature in self.creatures.values()}

    def targets(self, arg: Arg, text: str = "") -> Targets:
        """The creatures that an argument means. `text` is the part of it that names them, if that is not all of it."""
        ids = self.in_order(id for id in arg.ids if id in self.creatures)
        if gone := set(arg.ids).difference(ids):
            if not (arg.group and ids):
                raise Refused(f"{'Those creatures have' if arg.group else 'That creature has'} left the table.")
            self.gone |= gone
        found = Targets(ids, frozenset(ids if arg.group else ())) if ids else self.find(text or arg.text)
        self.found[arg] = found.ids
        return found

    def peek(self, arg: Arg) -> Targets:
        """The same, for a word that may turn out to name no creature, so it is not remembered."""
        found = self.targets(arg)
        self.found.pop(arg, None)
        return found

    def in_order(self, ids: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(set(ids), key=lambda id: self.creatures[id].place))

    def find(self, text: str) -> Targets:
        named: set[str] = set()
        grouped: set[str] = set()
        for word, is_group in self.words(text):
            if is_group:
                grouped.update(self.group(word))
            else:
                named.add(self.one(word))
        if not named and not grouped:
            raise Refused(f"Nobody {self.where} is one of {quoted(text)}.")
        return Targets(self.in_order(named | grouped), frozenset(grouped - named))

    def words(self, text: str) -> Iterator[tuple[str, bool]]:
        """Each word of a list of targets, with any range spelt out, and whether it names a group."""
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
            is_group = word.casefold() in GROUPS or self.means_the_dead(word) or bool(self._plural(word.casefold()))
            yield from ((each, is_group) for each in words)

    def only(self, text: str) -> str:
        """The id of the one creature that the text means."""
        return only_one(self.find(text), text)

    def is_name(self, word: str) -> bool:
        return word.casefold() in self.by_name or word.casefold() in self.aliases

    def group(self, word: str) -> list[str]:
        group = word.casefold()
        if group == DEAD:
            return [id for id in self.group("foes") if self.creatures[id].dead]
        if group not in GROUPS:
            return self._plural(group)
        creatures = (each for each in self.creatures.values() if not each.is_marker)
        return [each.id for each in creatures if group == "all" or each.player == (group == "party")]

    def means_the_dead(self, word: str) -> bool:
        return word.casefold() == DEAD and not self.is_name(word)

    def may_mean_the_dead(self, line: Line) -> bool:
        """If so, what the line means depends on who is dead, and not only on who is there."""
        verb = TABLE_VERBS.get(line.verb)
        if (verb and not verb.targeted and not verb.yields_to_systems) or any(arg.key == "in" for arg in line.args):
            return False
        first_words = [arg for arg in line.args if not arg.key][: 3 if line.verb == "attack" else 2]
        naming = (arg.text.rpartition(":")[2] for arg in line.args if arg in first_words or arg.key in NAMING_KEYS)
        return any(self.means_the_dead(word.strip()) for text in naming for word in text.split(","))

    def _plural(self, word: str) -> list[str]:
        """`goblins` is Goblin1, Goblin2 and so on, unless it could be the start of a name."""
        if not word.endswith("s") or word in self.aliases or any(name.startswith(word) for name in self.by_name):
            return []
        numbered = (
            (_NUMBERED.fullmatch(name), creature) for name, creature in self.by_name.items() if not creature.is_marker
        )
        return [creature.id for has, creature in numbered if has and word in (f"{has[1]}s", f"{has[1]}es")]

    def _spread(self, word: str) -> list[str]:
        found = None if self.is_name(word) else _RANGE.fullmatch(word)
        if not found:
            return [word]
        first, last = int(found[2]), int(found[3])
        if not 0 <= last - first < limits.COUNT:
            raise Invalid(f"{quoted(word)} is not a range from low to high, of at most {limits.COUNT:,}.")
        return [f"{found[1]}{number}" for number in range(first, last + 1)]

    def one(self, word: str) -> str:
        key = word.casefold()
        return self.aliases.get(key) or (self.by_name.get(key) or self._abbreviated(word)).id

    def _abbreviated(self, word: str) -> Named:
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
            names = [each.name for each in self.creatures.values()]
            raise NoSuchCreature(str(unknown("creature", word, names)), word)
        if len(fits) > 1:
            names = [creature.name for creature in fits[:12]]
            if len(fits) > 12:
                names.append(f"{len(fits) - 12} more")
            raise Ambiguous(f"{quoted(word)} could be {listed(names, 'or')}.")
        return fits[0]
