"""Finds monsters by name, size, kind, challenge rating and bestiary. Every word must fit."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from bloodied.campaign.bestiary.monster import Monster, of_row, of_template
from bloodied.engine.bestiaries import MonsterRow, all_rows, rows_of
from bloodied.engine.plug_ins import is_plug_in
from bloodied.engine.registry import installed, system_named
from bloodied.errors import Broken, Invalid, Misspelt, nearest, quoted, squashed, warn
from bloodied.kit import Text
from bloodied.language.line import plain
from bloodied.language.monsters import Monsters
from bloodied.table.table import SheetTemplate, Table

_NUMBER = r"[0-9]/[1-9]|0?\.[0-9]{1,3}|[0-9]{1,2}"
_RATINGS = re.compile(rf"(?<!\S)(?:cr ?)?([<>]=?|[=:])? ?({_NUMBER})(?: ?(?:-|\.\.|to) ?({_NUMBER})|(\+))?(?!\S)")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_FRACTIONS = str.maketrans({"⅛": "1/8", "¼": "1/4", "½": "1/2", ",": " ", '"': " "})


class _Entry(NamedTuple):
    """What a search reads of a monster. It is made in full only if it fits."""

    names: list[str]
    kinds: list[str]
    cr: Fraction | None
    make: Callable[[], Monster]
    bestiary: str = ""

    def fits(self, word: str) -> bool:
        """Wolf is in Werewolf, but rat is not in aberration."""
        in_a_name = any(word in squashed(each) for name in self.names for each in name.split())
        return in_a_name or self.is_called(word) or any(each.startswith(word) for each in self.kinds)

    def is_called(self, words: str) -> bool:
        return squashed(words) in (squashed(name + ending) for name in self.names for ending in ("", self.bestiary))


def rating(text: str) -> Fraction | None:
    with suppress(ValueError, ZeroDivisionError):
        return Fraction(text.translate(_FRACTIONS))
    return None


def _of_row(row: MonsterRow) -> _Entry:
    kinds = [*row.cells.get("size", "").split(), *re.split(r"[\s,]+", row.cells.get("kind", "")), row.bestiary.name]
    cr = rating(row.cells.get("cr", ""))
    return _Entry(row.names, list(map(squashed, kinds)), cr, partial(of_row, row), row.bestiary.name)


def _of_template(template: SheetTemplate) -> _Entry:
    cr = rating(dict(template.fields).get("cr", ""))
    return _Entry([template.name], ["template"], cr, partial(of_template, template))


def _has_rating(entry: _Entry, asked: re.Match[str]) -> bool:
    sign, low, high, or_more = asked.groups()
    compare = operator.ge if high or or_more else _COMPARISONS.get(sign, operator.eq)
    return entry.cr is not None and compare(entry.cr, Fraction(low)) and not (high and entry.cr > Fraction(high))


def _as_in_a_name(word: str, entries: Sequence[_Entry]) -> str:
    """The word or its singular, whichever some monster has, or ""."""
    singulars = (
        word.removesuffix(plural) + ending for plural, ending in (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"))
    )
    return next((each for each in (word, *singulars) if any(entry.fits(each) for entry in entries)), "")


def _unknown(phrase: str, word: str, entries: Sequence[_Entry]) -> Invalid:
    names = [name for entry in entries for name in entry.names]
    words = {*(each for name in names for each in name.lower().split()), *(it for each in entries for it in each.kinds)}
    meant = nearest(phrase, names, 0.75) or nearest(word, words, 0.7)
    lacking = f"No monster's name or kind has {quoted(word)}."
    return Misspelt(f"{lacking} Did you mean {quoted(meant)}?") if meant else Invalid(lacking)


def _search(entries: Sequence[_Entry], text: str) -> list[Monster]:
    """One with just that name comes first, and then the weakest."""
    text = plain(text.translate(_FRACTIONS)).lower()
    is_a_name = any(each.is_called(text) for each in entries)  # A template's may hold a number.
    ratings, phrase = ([], text) if is_a_name else (list(_RATINGS.finditer(text)), _RATINGS.sub("", text).strip())
    found = [each for each in entries if not ratings or any(_has_rating(each, asked) for asked in ratings)]
    for typed in phrase.split():
        if not (word := _as_in_a_name(squashed(typed), entries)) and squashed(typed):
            raise _unknown(phrase, typed, entries)
        found = [each for each in found if each.fits(word)]
    found.sort(key=lambda each: (not each.is_called(phrase), each.cr is None, each.cr or 0, each.names[0].casefold()))
    return [each.make() for each in found]


def _checked(words: str) -> str:
    return Text(least=0).parse(words)


def _require_some(entries: Iterable[_Entry], whose: str) -> list[_Entry]:
    if not (found := list(entries)):
        raise Invalid(f"{whose} no monsters. Write a template, or import a list of them with --templates.")
    return found


def _rows_of_sound_systems() -> Iterator[MonsterRow]:
    """A plug-in's faulty file must not stop a search of the others."""
    for system in installed()[0]:
        try:
            yield from [row for row in all_rows(system) if not is_plug_in(system) or of_row(row)]
        except Broken as error:
            warn(str(error))


def bestiary(words: str = "", *, system: str = "") -> list[Monster]:
    """Searches the monsters that a system ships, or with none those of every system."""
    rows = all_rows(system_named(system)) if system else _rows_of_sound_systems()
    return _search(_require_some(map(_of_row, rows), f"The system {system} ships"), _checked(words))


def bestiary_at(table: Table, words: str) -> list[Monster]:
    """Searches what `add` can start from at a table. A word may name another of its system's bestiaries."""
    monsters, typed = Monsters(table, system_named(table.scene.system_id)), map(squashed, _checked(words).split())
    named = [each for word in typed for each in monsters.system.bestiaries if squashed(each.name) == word]
    rows = list(rows_of(monsters.system, named[0])) if named else monsters.rows()
    if not monsters.find(words) and (elsewhere := monsters.in_any_bestiary(words)):
        rows.append(elsewhere)
    entries = [*map(_of_template, table.templates.values()), *map(_of_row, rows)]
    return _search(_require_some(entries, "This campaign has"), words)
