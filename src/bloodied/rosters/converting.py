"""One row's cells as the values that `add` takes in one system."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from bloodied.engine.registry import AnySystem
from bloodied.engine.stat_blocks import StatBlock
from bloodied.errors import Broken, Invalid, quoted
from bloodied.kit import Dice, Text, Whole, Word
from bloodied.kit.fields import fields_of
from bloodied.language.action_lists import ACTIONS, COUNTERS, read_lists
from bloodied.rosters import cells
from bloodied.rosters.columns import CURRENT, FIFTH, SCORES
from bloodied.rosters.defences import DEFENCES, defences
from bloodied.rosters.formats.prose import from_columns
from bloodied.rosters.spellings import ACTIONS_IN_PROSE, PROSE
from bloodied.table.commands import SETTINGS, STATS
from bloodied.table.saved_state import COLUMN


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


class Converted:
    """A key is what a column means, such as `5e-hit-dice`, and a field is what that fills, such as `hit-dice`."""

    def __init__(self, system: AnySystem, row: Mapping[str, str], context: Context) -> None:
        self.system, self.row, self.context = system, row, context
        self.known = (STATS if context.templates else STATS | SETTINGS) | fields_of(system.sheet)
        self.filled = {key: text for key, text in row.items() if not self._is_gap(key, text)}
        self.given = {**context.values, **self.filled}
        self.fields: dict[str, str] = {}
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

    def convert(self) -> None:
        """What a column gives outright comes first, and then what follows from another."""
        implied = self._hit_points() | self._from_prose()
        modifiers = {ability: it for ability in SCORES.values() if (it := self._ability(ability)) is not None}
        for key, text in sorted(self.given.items(), key=lambda each: each[0] in self.system.readings):
            self._take(key, text)
        self._initiative()
        for key, text in implied.items():
            self._take(key, text, implied=True)
        if self._is_fifth("initiative-bonus") and modifiers.get("dex"):
            self.fields.setdefault("initiative-bonus", str(modifiers["dex"]))
        if self._is_fifth("save-bonus"):
            self._saves(modifiers)
        for key in filter(self.filled.__contains__, self.context.values):  # Its own cell may have been left out.
            self._take(key, self.context.values[key], implied=True)

    @property
    def unused(self) -> dict[str, str]:
        """The cells that its system has no use for, with the current HP of a `12/20`."""
        own = (key for key in self.given if key in self.filled or key not in self.context.values)
        return {key: self.given[key] for key in own if key not in self.used}

    def leave_out(self, key: str, what: str) -> None:
        self.left_out.append(f"{key.removeprefix(FIFTH)}: {what}")

    def is_optional(self, key: str) -> bool:
        """Only a cell that is copied from a stat block may be. A slip in what the GM or an export wrote is refused."""
        if key not in self.filled:
            return key not in self.context.values
        is_exported = COLUMN in self.row and (key in self.known or key.startswith(CURRENT))
        is_fifth = key.startswith(FIFTH) or (self._is_fifth(key) and key not in (ACTIONS, COUNTERS))
        return not is_exported and (is_fifth or key in self.context.optional)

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

    def _is_fifth(self, field: str) -> bool:
        return FIFTH + field in self.system.readings

    def _is_gap(self, key: str, text: str) -> bool:
        """`none` is a real value of some fields, and an export has `NA` only where that is what was typed."""
        if not cells.is_empty(text):
            return False
        kind = self.known[key].kind if key in self.known else None
        is_a_word = isinstance(kind, Text | Word) or (key.startswith(CURRENT) and text == "none")
        return not ((kind and text.lower() in kind.choices) or (is_a_word and "system" in self.row))

    def _hit_points(self) -> dict[str, str]:
        """Either column may hold `12/20`, and then they must agree. Gives the Hit Dice of `45 (6d8+18)`."""
        given = self.given
        most, current, bracket = cells.hit_points(given.get("hp", ""))
        other_most, other_current, other_bracket = cells.hit_points(given.get("current-hp", ""))
        if not other_current:  # In this column a lone number is the current HP.
            other_most, other_current = "", other_most
        for key, text, other in ("hp", most, other_most), ("current-hp", current, other_current):
            if text and other and text != other:
                raise Invalid(f"It gives {key} as both {quoted(text)} and {quoted(other)}.")
            if text or other:
                given[key] = text or other
        if self.context.templates and given.get("current-hp") == given.get("hp"):
            given.pop("current-hp", None)  # Nothing is lost.
        bracket = bracket or other_bracket
        is_dice = Dice.fits(bracket) and "d" in bracket.lower()
        if is_dice and self._is_fifth("hit-dice"):
            return {FIFTH + "hit-dice": bracket}
        if bracket:
            self.leave_out("hp", "the dice in brackets" if is_dice else quoted(bracket))
        return {}

    def _from_prose(self) -> dict[str, str]:
        """Gives the keys that are told of within other cells."""
        if not self._is_fifth(ACTIONS):
            return {}
        prose = {key: self.given.get(key, "") for key in PROSE}
        if self.given.get(ACTIONS) or self.given.get(FIFTH + ACTIONS):
            prose[ACTIONS_IN_PROSE] = ""
        read = from_columns(*prose.values()) if any(prose.values()) else {}
        self.used.update(key for key in PROSE if read and prose[key])
        xp = re.search(
            r"\((.{0,12}?) ?xp|\(xp ([0-9,.]{1,12})", self.given.get("cr", self.given.get("5e-cr", "")), re.I
        )
        return read | ({FIFTH + "xp": xp[1] or xp[2] or ""} if xp else {})

    def _ability(self, ability: str) -> int | None:
        """Parts a cell's score from its modifier, each under its own key. Gives the modifier that 5e would use."""
        given, key = self.given, f"{ability}-mod"
        kind = self.known[ability].kind if ability in self.known else None
        if not (given.get(ability) or given.get(key)) or (kind and not (isinstance(kind, Whole) and kind.least >= 0)):
            return None
        is_fifth, text = self._is_fifth("save-bonus"), given.get(ability, "")
        score, modifier, _ = cells.numbers(text) or (None, None, False)
        if is_fifth or (key in self.known and modifier is not None):
            self.used.add(ability)
        if score is not None:
            given[ability] = str(score)
        elif modifier is not None and (kind or (ability in self.system.readings and key not in self.known)):
            self._lacks_score(ability)
        elif is_fifth and text and modifier is None and ability not in self.system.readings:
            self.leave_out(ability, quoted(text))
        if given.get(key) and (is_fifth or key in self.known):
            with self.reading(key, given[key], optional=score is not None):
                modifier = int(cells.bonus(key, given.pop(key)))
        if kind and ability == "con" and not given.get(ability) and (modifier is not None or key in given):
            self.hints.append(f"Its Con is a modifier, and {self.system.id} needs the score.")
        if modifier is not None and key in self.known:
            self.fields[key] = str(modifier)
        if not is_fifth or score is None:
            return modifier
        if modifier not in (None, (score - 10) // 2):
            self.leave_out(ability, f"the score of {score}, which disagrees with its modifier of {modifier:+}")
        return (score - 10) // 2 if modifier is None else modifier

    def _lacks_score(self, ability: str) -> None:
        if ability not in self.filled:
            raise Invalid(f"{ability}: {quoted(self.given[ability])} is a modifier. Give the score, with no sign.")
        self.used.add(ability)
        self.leave_out(ability, f"a modifier, where {self.system.id} needs the score")
        self.given[ability] = self.context.values.get(ability, "")

    def _take(self, key: str, text: str, implied: bool = False) -> None:
        """Fills the field that the key is for, unless a surer column has."""
        reading = self.system.readings.get(FIFTH + key) or (
            None if key in self.known else self.system.readings.get(key)
        )
        field = reading.field if reading else key
        if not text or field in self.fields or field in self.lists:
            return
        if field.startswith(CURRENT):
            self.current.setdefault(field.removeprefix(CURRENT), (key, reading.convert(text) if reading else text))
        elif field in (ACTIONS, COUNTERS):
            with self.reading(key, text, optional=implied):
                self.stats = read_lists({**self.lists, field: text}, [self.system, *self.context.systems])
                self.lists[field] = text
        elif field in self.known:
            with self.reading(key, text, optional=implied):
                if text := self._without_prose(key, field, cells.whole(text) if reading else text):
                    text = cells.as_typed(self.known[field].kind, reading.convert(text) if reading else text)
                    if implied or self.is_optional(key):
                        self.known[field].parse(text)
                    self.fields[field] = text

    def _without_prose(self, key: str, field: str, text: str) -> str:
        """What a stat block says around a value is listed, unless it is only a remark on AC."""
        if self.known[field] is STATS["ac"]:
            text, remark = cells.armor_class(text)
            unread = [remark] if re.search(r"\d", remark) else []
        elif self.known[field] is STATS["initiative-bonus"]:
            text, unread = cells.bonus(field, text), []
        elif not self._is_fifth(field) or not self.is_optional(key):
            unread = []
        elif field == "save-bonus":
            bonuses, rest = cells.saving_throws(text)
            text, unread = ",".join(f"{name}:{bonus}" for name, bonus in bonuses.items()), [quoted(rest)] * bool(rest)
        elif field in DEFENCES and not (key == field and self._is_typed(field, text)):
            entries, unread = defences(text)
            text = ",".join(entries)
        else:
            unread = []
        for each in unread:
            self.leave_out(field, each)
        return text

    def _is_typed(self, field: str, text: str) -> bool:
        """Whether it is just as an export would write it, so that any word after a slash is a tag."""
        try:
            return self.known[field].show(self.known[field].parse(text)) == text
        except Invalid:
            return False

    def _initiative(self) -> None:
        """`14` is a rolled initiative, and `+2` a bonus. In `+2 (12)` the 12 only stands in for a roll."""
        if not (text := self.given.get("initiative")) or "initiative" in self.known:
            return
        with self.reading("initiative", text):
            if not (found := cells.numbers(text)):
                raise Invalid(f"initiative: {quoted(text)} is not a whole number.")
            rolled, bonus, is_bonus = found
            if is_bonus and text.startswith("-") and not self.context.typed_by_hand:
                rolled, bonus, is_bonus = bonus, None, False
            if bonus is not None:
                self._take("initiative-bonus", str(bonus), implied=True)
            if rolled is not None and not is_bonus:
                self.initiative = Whole().parse(str(rolled))
        if self.context.templates and self.initiative is not None:
            self.initiative = None
            self.used.remove("initiative")

    def _saves(self, modifiers: Mapping[str, int]) -> None:
        """A save that has no bonus of its own has its ability's modifier."""
        stated = cells.saving_throws(self.fields.get("save-bonus", ""))[0]
        more = {ability: modifier for ability, modifier in modifiers.items() if modifier and ability != "con"}
        for ability in SCORES.values():
            if text := self.given.get(key := f"{ability}-save"):
                with self.reading(key, text, optional=key in self.filled):
                    more[ability] = Whole().parse(cells.bonus(key, text))
        if more := {ability: bonus for ability, bonus in more.items() if ability not in stated}:
            bonuses = (f"{ability}:{bonus}" for ability, bonus in more.items())
            self.fields["save-bonus"] = ",".join(filter(None, [self.fields.get("save-bonus"), *bonuses]))
