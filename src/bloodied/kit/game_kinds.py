"""The kinds of value that belong to a game: dice, amounts, hits, durations and heights."""

import re
from collections.abc import Sequence
from typing import Any

from bloodied import limits
from bloodied.dice import Dice
from bloodied.dice.notation import NOTATION
from bloodied.errors import Invalid, quoted
from bloodied.kit.kinds import Kind, ListOf, OneOf, Text, Word, as_word
from bloodied.kit.values import DAY, HOUR, MINUTE, Amount, Duration, Part, counted, time_in_words

ABILITY_NAMES = {
    "str": "Strength",
    "dex": "Dexterity",
    "con": "Constitution",
    "int": "Intelligence",
    "wis": "Wisdom",
    "cha": "Charisma",
}
_DICE = r"[0-9]*d(?:[0-9]+|%)(?:k[hl][0-9]+)?"
_DICE_AND_MODIFIER = rf"(?i)(?<!\S)({_DICE}(?:[+-]{_DICE})*) ?([+-]) ?([0-9]+)(?!\S)"
_SECONDS_IN = {
    "r rd rds rnd rnds round rounds": 0,
    "s sec secs second seconds": 1,
    "m min mins minute minutes": MINUTE,
    "h hr hrs hour hours": HOUR,
    "d day days": DAY,
    "week weeks": 7 * DAY,
}
_UNITS = {word: seconds for words, seconds in _SECONDS_IN.items() for word in words.split()}
_LENGTH = rf"([0-9]{{1,12}})(?:\.([0-9]{{1,6}}))? ?({'|'.join(_UNITS)})(?![a-z])"


class DiceToRoll(Kind[Dice]):
    """Dice that a rule rolls when it needs them."""

    hint = "DICE"
    pattern = NOTATION

    def parse(self, text: str) -> Dice:
        return Dice.parse(text)


class Rolled(Kind[Amount]):
    """A number, or dice that are rolled once for all the command's targets."""

    hint = "AMOUNT"
    pattern = NOTATION

    def parse(self, text: str) -> Amount:
        dice = Dice.parse(text)
        if not dice.terms and text.startswith("-"):
            raise Invalid(f"{quoted(text)}: an amount cannot be negative. Leave the sign off.")
        return Amount(dice.least, dice.least, dice if dice.terms else None)


class _Part(Kind[Part]):
    """One part of a hit, as a form holds it: an amount, and then a type and marks if the system has them."""

    def __init__(self, parts: "Parts") -> None:
        super().__init__()
        self.parts = parts
        marks = (ListOf("", OneOf("", *parts.marks), label="Counts as"),) if parts.marks else ()
        typed = (Word(label="Type", offers=parts.offers, usual=parts.usual), *marks) if parts.default else ()
        self.pieces = Rolled(label="Amount"), *typed

    def parse(self, text: str) -> Part:
        return self.parts.parse(text)[0]

    def show(self, value: Part) -> str:
        return self.parts.show((value,))

    def split(self, text: str) -> Sequence[str]:
        part = self.parse(text)
        kind = "" if part.type == self.parts.default else part.type
        return [str(part.amount), kind, ",".join(part.marks)][: len(self.pieces)]

    def join(self, texts: Sequence[str]) -> str:
        """Bare dice are given their type, or a number after them would be taken for their modifier."""
        amount, kind, marks = (*texts, "", "")[:3]
        if not amount:
            raise Invalid(f"Give an amount for the {kind} damage." if kind else "An amount is missing.")
        read = Rolled().parse(amount)
        kind = Word().parse(as_word(kind)) if kind else self.parts.default if read.dice else ""
        return " ".join(filter(None, [str(read), kind, *marks.split(",")]))


class Parts(Kind[tuple[Part, ...]]):
    """The parts of a hit: `7 slashing + 2d6 fire`. With no `default` type, parts are bare amounts."""

    def __init__(self, help: str, default: str = "", marks: tuple[str, ...] = (), **how: Any) -> None:
        super().__init__(help, positional=True, **how)
        self.default, self.marks = default, marks
        optional = ("TYPE", *marks) if default else marks
        self.hint = " ".join(["AMOUNT", *(f"[{word}]" for word in optional), "[+ ...]"])
        self.each = _Part(self)

    def parse(self, text: str) -> tuple[Part, ...]:
        words = [text]
        parts = self.take(words)
        if words:
            raise Invalid(f"Did not expect {quoted(words[0])} in a hit.")
        return parts

    def take(self, words: list[str]) -> tuple[Part, ...]:
        # A plus beside a word can only join two parts, so it needs no spaces.
        text = re.sub(r"(?<=[^\W\d]{2})\s*\+", " + ", " ".join(words))
        # Bare dice and then a number are one part, as a stat block prints them: 1d8 + 4 slashing.
        words[:] = re.sub(_DICE_AND_MODIFIER, r"\1\2\3", " ".join(text.split())).split()
        parts = [self._part(words)]
        while words[:1] == ["+"]:
            words.pop(0)
            parts.append(self._part(words))
        if words and Dice.fits(words[0]):
            raise Invalid(f"Unclear {quoted(words[0])}: join the parts of a hit with a spaced plus.")
        if len(parts) > limits.LIST:
            raise Invalid(f"A hit has at most {limits.LIST} parts.")
        return tuple(parts)

    def _part(self, words: list[str]) -> Part:
        if not words:
            raise Invalid("An amount is missing.")
        amount = Rolled().parse(words.pop(0))
        kind = ""
        marks = []
        while self.default and words and words[0] != "+" and not Dice.fits(words[0]):
            if words[0].lower() in self.marks:
                marks.append(words.pop(0).lower())
            elif not kind:
                kind = Word().take(words)
            elif words[0].lower() == "damage":  # As in: 5 fire damage.
                words.pop(0)
            else:
                break
        return Part(amount, kind or self.default, tuple(marks))

    def show(self, value: tuple[Part, ...]) -> str:
        return " + ".join(" ".join([str(part.amount), part.type, *part.marks]).strip() for part in value)

    def in_words(self, value: tuple[Part, ...]) -> str:
        words = ((str(it.amount), self.name_of(it.type) * (it.type != self.default), *it.marks) for it in value)
        return " + ".join(" ".join(filter(None, each)) for each in words)

    def split(self, text: str) -> Sequence[str]:
        return [self.show((part,)) for part in self.parse(text)]

    def join(self, texts: Sequence[str]) -> str:
        return " + ".join(texts)


class Lasting(Kind[Duration]):
    """`3r`, `1h30m`, or in words: `3 rounds`, `1.5 hours`."""

    hint = "DURATION"
    pattern = rf"{_LENGTH}(?: ?{_LENGTH})*"
    pieces = Text(label="How long"), OneOf("", "rounds", "seconds", "minutes", "hours", "days", label="Unit")

    def parse(self, text: str) -> Duration:
        if not re.fullmatch(self.pattern, text.lower()):
            raise Invalid(f"{quoted(text)} is not a duration, such as 3 rounds, 10 minutes or 8 hours.")
        seconds = rounds = 0
        for whole, decimals, unit in re.findall(_LENGTH, text.lower()):
            count, left_over = divmod(int(whole + decimals) * (_UNITS[unit] or 1), 10 ** len(decimals))
            if left_over:
                raise Invalid(f"{quoted(text)} is not a whole number of rounds or seconds.")
            seconds, rounds = (seconds + count, rounds) if _UNITS[unit] else (seconds, rounds + count)
        if seconds > limits.DAYS * DAY or rounds > limits.NUMBER:
            raise Invalid(f"{quoted(text)}: the limit is {limits.DAYS:,} days, or {limits.NUMBER:,} rounds.")
        return Duration(seconds, rounds)

    def in_words(self, value: Duration) -> str:
        rounds = [counted(value.rounds, "round")] * bool(value.rounds)
        return " and ".join([time_in_words(value.seconds)] * bool(value.seconds or not rounds) + rounds)

    def split(self, text: str) -> Sequence[str]:
        """In the largest unit that it is a whole number of."""
        seconds, rounds = self.parse(text).seconds, self.parse(text).rounds
        unit = next(each for each in ("days", "hours", "minutes", "seconds") if not seconds % _UNITS[each])
        return (str(rounds), "rounds") if rounds else (str(seconds // _UNITS[unit]), unit if seconds else "hours")

    def join(self, texts: Sequence[str]) -> str:
        return _with_its_unit(*texts)


def _with_its_unit(number: str, unit: str) -> str:
    """A menu always has a unit chosen, so it is the number that says whether anything is meant."""
    if number and not re.fullmatch(r"[0-9]+(\.[0-9]+)?", number):
        in_full = next((words.split()[-1] for words in _SECONDS_IN if unit in words.split()), unit)
        raise Invalid(f"{quoted(number)} is not a number{f' of {in_full}' if unit else ''}.")
    return f"{number} {unit}" if number else ""


class Height(Kind[int]):
    """`12m`, `40ft` or `40 feet`, in whole millimetres."""

    hint = "HEIGHT"
    pattern = r"([0-9]{1,7})(?:\.([0-9]{1,6}))? ?(m|met(?:re|er)s?|ft|feet|foot)"
    pieces = Text(label="How far"), OneOf("", "feet", "metres", label="Unit")

    def parse(self, text: str) -> int:
        match = re.fullmatch(self.pattern, text.lower())
        if not match:
            raise Invalid(f"{quoted(text)} is not a height, such as 12 metres or 40 feet.")
        millionths = int(match[1] + (match[2] or "").ljust(6, "0"))
        return millionths * (10_000 if match[3].startswith("m") else 3_048) // 10_000_000

    def show(self, value: int) -> str:
        return f"{value // 1000}.{value % 1000:03}".rstrip("0").rstrip(".") + "m"

    def in_words(self, value: int) -> str:
        return " ".join(self.split(self.show(value)))

    def split(self, text: str) -> Sequence[str]:
        height = self.parse(text)
        feet = round(height / 304.8)
        is_in_feet = height % 500 and self.parse(f"{feet}ft") == height
        return (str(feet), "feet") if is_in_feet else (self.show(height).removesuffix("m"), "metres")

    def join(self, texts: Sequence[str]) -> str:
        return _with_its_unit(*texts)
