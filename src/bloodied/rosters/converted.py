"""The values that one row gives in one system, and what became of each of its cells."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from bloodied.engine.registry import AnySystem
from bloodied.engine.stat_blocks import StatBlock
from bloodied.errors import Broken, Invalid, quoted
from bloodied.kit import Text, Word
from bloodied.kit.fields import Field, fields_of
from bloodied.language.action_lists import ACTIONS, COUNTERS, read_lists
from bloodied.rosters import cells
from bloodied.rosters.columns import CURRENT, FIFTH
from bloodied.rosters.defences import DEFENCES, defences
from bloodied.table.commands import SETTINGS, STATS
from bloodied.table.saved_state import COLUMN

FREE_TEXT = (*SETTINGS, "not-run", ACTIONS, COUNTERS)


class Context(NamedTuple):
    """What holds for all the rows."""

    templates: bool
    values: Mapping[str, str]
    """The GM's, for each row that has none."""
    systems: Sequence[AnySystem]
    """Those at the table and in the roster. An action may be meant for a victim of any of them."""
    optional: Collection[str]
    """The keys whose cells are only listed if they cannot be read."""
    typed_by_hand: bool


def _as_shown(field: Field, text: str) -> str | None:
    """The text as an export would write it, or None if `add` would not take it."""
    try:
        return field.show(field.parse(text))
    except Invalid:
        return None


class Converted:
    """A key is what a column means, such as `5e-hit-dice`, and a field is what that fills, such as `hit-dice`."""

    def __init__(self, system: AnySystem, row: Mapping[str, str], context: Context) -> None:
        self.system, self.row, self.context = system, row, context
        self.known = (STATS if context.templates else STATS | SETTINGS) | fields_of(system.sheet)
        self.is_exported = "system" in row
        """An export names each row's system."""
        narrowed = ((key, text if key in FREE_TEXT else cells.narrow(text)) for key, text in row.items())
        self.filled = {key: text for key, text in narrowed if not self._is_gap(key, text)}
        self.given = {**context.values, **self.filled}
        self.fields: dict[str, str] = {}
        """As they would be typed on `add`."""
        self.current: dict[str, tuple[str, str]] = {}
        """The key and the text for each fact. Which facts there are is not known until the creature is made."""
        self.lists: dict[str, str] = {}
        self.stats = StatBlock()
        """The actions and counters that `lists` has as text."""
        self.initiative: int | None = None
        self.used = {"name", "system"}
        self.left_out: list[str] = []
        self.hints = [f"Its hp is {quoted(row['hp'])}."] if "hp" in row and "hp" not in self.given else []
        """What may be the cause, if the row is refused."""

    @property
    def unused(self) -> dict[str, str]:
        """The cells that its system has no use for, with the current HP of a `12/20`."""
        own = (key for key in self.given if key in self.filled or key not in self.context.values)
        return {key: self.given[key] for key in own if key not in self.used}

    def leave_out(self, key: str, what: str) -> None:
        self.left_out.append(f"{key.removeprefix(FIFTH)}: {what}")

    def is_fifth(self, field: str) -> bool:
        """Whether its system means by this field what fifth edition does."""
        return FIFTH + field in self.system.readings

    def is_optional(self, key: str) -> bool:
        """A cell copied from a stat block is, but not a value for all rows, nor a cell beside a saved state."""
        if key not in self.filled or (COLUMN in self.row and (key in self.known or key.startswith(CURRENT))):
            return False
        is_fifth = key.startswith(FIFTH) or (self.is_fifth(key) and key not in (ACTIONS, COUNTERS))
        return is_fifth or key in self.context.optional

    @contextmanager
    def reading(self, key: str, text: str, optional: bool = False) -> Iterator[None]:
        """Lists a cell that cannot be read, if it is optional."""
        self.used.add(key)
        try:
            yield
        except Invalid as error:
            if isinstance(error, Broken) or not (optional or self.is_optional(key)):
                raise
            self.leave_out(key, quoted(text))

    def take(self, key: str, text: str, implied: bool = False) -> None:
        """Fills the field that the key is for, unless a surer column has. An `implied` value has no cell."""
        readings = self.system.readings
        reading = readings.get(FIFTH + key) or (None if key in self.known else readings.get(key))
        name, convert = reading or (key, str)
        if not text or name in self.fields or name in self.lists:
            return
        if name.startswith(CURRENT):
            self.current.setdefault(name.removeprefix(CURRENT), (key, convert(text)))
        elif name in (ACTIONS, COUNTERS):
            with self.reading(key, text, implied):
                self.stats = read_lists({**self.lists, name: text}, [self.system, *self.context.systems])
                self.lists[name] = text
        elif field := self.known.get(name):
            with self.reading(key, text, implied):
                if self.is_exported and key == name and _as_shown(field, text) is not None:
                    self.fields[name] = text
                elif text := self._without_prose(key, field, cells.whole(text) if reading else text, implied):
                    text = cells.as_typed(field.kind, convert(text))
                    if implied or self.is_optional(key):
                        field.parse(text)
                    self.fields[name] = text

    def _is_gap(self, key: str, text: str) -> bool:
        """`none` is a real value of some fields, and an export has `NA` only where that is what was typed."""
        if not cells.is_empty(text):
            return False
        kind = self.known[key].kind if key in self.known else None
        is_a_word = isinstance(kind, Text | Word) or (key.startswith(CURRENT) and text == "none")
        return not ((kind and text.lower() in kind.choices) or (is_a_word and self.is_exported))

    def _without_prose(self, key: str, field: Field, text: str, implied: bool) -> str:
        """Lists what a stat block says around a value. Of an AC's remarks, only one that has a number matters."""
        unread: list[str] = []
        is_printed = self.is_fifth(field.name) and (implied or key != field.name or self.is_optional(key))
        if field is STATS["ac"]:
            text, remark = cells.armor_class(text)
            unread = [remark] if re.search(r"\d", remark) else []
        elif field is STATS["initiative-bonus"]:
            text = cells.bonus(field.name, text)
        elif is_printed and field.name == "save-bonus":
            bonuses, rest = cells.saving_throws(text)
            text, unread = cells.pairs(bonuses), [quoted(rest)] * bool(rest)
        elif is_printed and field.name in DEFENCES and (key != field.name or _as_shown(field, text) != text):
            entries, unread = defences(text)
            text = ",".join(entries)
        for each in unread:
            self.leave_out(field.name, each)
        return text
