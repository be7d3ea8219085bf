"""The kinds of value that belong to a game: dice, amounts, hits, durations and heights."""

import re
from typing import Any

from bloodied import limits
from bloodied.dice import Dice
from bloodied.errors import Invalid, quoted
from bloodied.kit.kinds import Kind, Word
from bloodied.kit.values import DAY, HOUR, MINUTE, Amount, Duration, Part


class DiceToRoll(Kind[Dice]):
    """Dice that a rule rolls when it needs them."""

    hint = "DICE"

    def parse(self, text: str) -> Dice:
        return Dice.parse(text)


class Rolled(Kind[Amount]):
    """A number, or dice that are rolled once for all the command's targets."""

    hint = "AMOUNT"

    def parse(self, text: str) -> Amount:
        dice = Dice.parse(text)
        if not dice.terms and text.startswith("-"):
            raise Invalid(f"{quoted(text)}: an amount cannot be negative. Leave the sign off.")
        return Amount(dice.least, dice.least, dice if dice.terms else None)


class Parts(Kind[tuple[Part, ...]]):
    """The parts of a hit: `7 slashing + 2d6 fire`. With no `default` type, parts are bare amounts."""

    def __init__(self, help: str, default: str = "", marks: tuple[str, ...] = (), **how: Any) -> None:
        super().__init__(help, positional=True, **how)
        self.default, self.marks = default, marks
        optional = ("TYPE", *marks) if default else marks
        self.hint = " ".join(["AMOUNT", *(f"[{word}]" for word in optional), "[+ ...]"])

    def parse(self, text: str) -> tuple[Part, ...]:
        words = [text]
        parts = self.take(words)
        if words:
            raise Invalid(f"Did not expect {quoted(words[0])} in a hit.")
        return parts

    def take(self, words: list[str]) -> tuple[Part, ...]:
        # A plus beside a word can only join two parts, so it needs no spaces.
        words[:] = re.sub(r"(?<=[^\W\d]{2})\s*\+", " + ", " ".join(words)).split()
        parts = [self._part(words)]
        while words[:1] == ["+"]:
            words.pop(0)
            parts.append(self._part(words))
        if words and Dice.fits(words[0]):
            raise Invalid(f"Unclear {quoted(words[0])}: write 2d6+3 for one part, or 2d6 + 3 for two.")
        if len(parts) > limits.LIST:
            raise Invalid(f"A hit has at most {limits.LIST} parts.")
        return tuple(parts)

    def _part(self, words: list[str]) -> Part:
        if not words:
            raise Invalid("An amount is missing.")
        amount = Rolled().take(words)
        kind = ""
        marks = []
        while self.default and words and words[0] != "+" and not Dice.fits(words[0]):
            if words[0].lower() in self.marks:
                marks.append(words.pop(0).lower())
            elif not kind:
                kind = Word().take(words)
            else:
                break
        return Part(amount, kind or self.default, tuple(marks))

    def show(self, value: tuple[Part, ...]) -> str:
        return " + ".join(" ".join([str(part.amount), part.type, *part.marks]).strip() for part in value)


class Lasting(Kind[Duration]):
    hint = "DURATION"

    def parse(self, text: str) -> Duration:
        if not re.fullmatch(r"([0-9]{1,12}[rsmhd])+", text.lower()):
            raise Invalid(f"{quoted(text)} is not a duration, such as 3r, 30s, 10m, 8h, 2d or 1h30m.")
        units = dict.fromkeys("rsmhd", 0)
        for count, unit in re.findall(r"(\d+)(\w)", text.lower()):
            units[unit] += int(count)
        duration = Duration(units["s"] + MINUTE * units["m"] + HOUR * units["h"] + DAY * units["d"], units["r"])
        if duration.seconds > limits.DAYS * DAY or duration.rounds > limits.NUMBER:
            raise Invalid(f"{quoted(text)}: the limit is {limits.DAYS:,} days, or {limits.NUMBER:,} rounds.")
        return duration

    def take(self, words: list[str]) -> Duration:
        if len(words) > 1 and words[1].lower().removesuffix("s") in ("round", "second", "minute", "hour", "day"):
            words[:2] = [words[0] + words[1][0]]
        return super().take(words)


class Height(Kind[int]):
    """`12m` or `40ft`, in whole millimetres."""

    hint = "HEIGHT"

    def parse(self, text: str) -> int:
        match = re.fullmatch(r"([0-9]{1,7})(?:\.([0-9]{1,6}))?(m|ft)", text.lower())
        if not match:
            raise Invalid(f"{quoted(text)} is not a height, such as 12m or 40ft.")
        millionths = int(match[1] + (match[2] or "").ljust(6, "0"))
        return millionths * (10_000 if match[3] == "m" else 3_048) // 10_000_000

    def take(self, words: list[str]) -> int:
        if len(words) > 1 and words[1].lower() in ("m", "ft"):
            words[:2] = [words[0] + words[1]]
        return super().take(words)

    def show(self, value: int) -> str:
        return f"{value // 1000}.{value % 1000:03}".rstrip("0").rstrip(".") + "m"
