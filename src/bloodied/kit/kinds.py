"""The kinds of value that a field can hold. Each parses and prints its value, and says what it is for."""

import re
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar, cast

import msgspec

from bloodied import limits
from bloodied.dice import Dice
from bloodied.errors import Invalid, quoted, unknown
from bloodied.kit.values import DAY, HOUR, MINUTE, Amount, Duration, Part

T = TypeVar("T")
Offers = Callable[[Any, Any], Iterable[str]]


class Kind(Generic[T]):
    """Goes in a field's `Annotated[...]`.

    A `positional` field is typed without its key. `offers(state, options)` lists likely words for one creature.
    An option whose default is empty gives an `example`, as a house-rules file would hold it.
    """

    hint = "TEXT"
    choices: tuple[str, ...] = ()

    def __init__(
        self, help: str = "", *, positional: bool = False, offers: Offers | None = None, example: Any = None
    ) -> None:
        self.help, self.positional, self.offers, self.example = help, positional, offers, example

    def parse(self, text: str) -> T:
        raise NotImplementedError

    def show(self, value: T) -> str:
        return str(value)

    def from_data(self, data: Any) -> str:
        """The text for a value in a house-rules file."""
        if isinstance(data, list | dict):
            raise Invalid("It takes one value, not a list or a table.")
        return str(data)

    def to_data(self, value: T) -> Any:
        """The value as a house-rules file holds it."""
        return value if isinstance(value, int) else self.show(value)

    def take(self, words: list[str]) -> T:
        """Reads a positional value off the front of the words."""
        return self.parse(words.pop(0))


class Whole(Kind[int]):
    hint = "N"

    def __init__(self, help: str = "", least: int = -limits.NUMBER, most: int = limits.NUMBER, **how: Any) -> None:
        super().__init__(help, **how)
        self.least, self.most = least, most

    def parse(self, text: str) -> int:
        if not re.fullmatch(r"[+-]?[0-9]{1,30}", text):
            raise Invalid(f"{quoted(text)} is not a whole number.")
        if int(text) < self.least:
            raise Invalid(f"{int(text)} is too low: the least is {self.least:,}.")
        if int(text) > self.most:
            raise Invalid(f"{int(text)} is too high: the most is {self.most:,}.")
        return int(text)


class Percent(Whole):
    hint = "N%"

    def parse(self, text: str) -> int:
        return super().parse(text.removesuffix("%"))


class YesNo(Kind[bool]):
    """Also a flag: its bare name means yes."""

    hint = "yes|no"
    choices = ("yes", "no")

    def parse(self, text: str) -> bool:
        if text.lower() not in ("yes", "no", "true", "false"):
            raise Invalid(f"{quoted(text)} is neither yes nor no.")
        return text.lower() in ("yes", "true")

    def show(self, value: bool) -> str:
        return "yes" if value else "no"


class OneOf(Kind[str]):
    def __init__(self, help: str, *choices: str, **how: Any) -> None:
        super().__init__(help, **how)
        self.choices, self.hint = choices, "|".join(choices)

    def parse(self, text: str) -> str:
        if text.lower() not in self.choices:
            raise unknown("word", text, self.choices)
        return text.lower()


class Word(Kind[str]):
    hint = "WORD"

    def parse(self, text: str) -> str:
        if len(text) > limits.NAME or not re.fullmatch(r"[^\W\d_][\w'/-]*", text):
            raise Invalid(f"{quoted(text)} is not a word.")
        return text.lower()


class Text(Kind[str]):
    """Free text, kept as typed."""

    def __init__(self, help: str = "", longest: int = limits.NAME, least: int = 1, **how: Any) -> None:
        super().__init__(help, **how)
        self.longest, self.least = longest, least

    def parse(self, text: str) -> str:
        text = " ".join(text.split())
        if not self.least <= len(text) <= self.longest:
            raise Invalid(f"{quoted(text)} must have {self.least} to {self.longest:,} characters.")
        if not text.replace("\u200c", "").replace("\u200d", "").isprintable():
            raise Invalid(f"{quoted(text)} holds a control character.")
        return text


class ListOf(Kind[tuple[T, ...]]):
    empty: tuple[str, ...] = ("", "none")

    def __init__(self, help: str, each: Kind[T], longest: int = limits.LIST, **how: Any) -> None:
        super().__init__(help, **how)
        self.each, self.longest, self.hint = each, longest, f"{each.hint},..."

    def parse(self, text: str) -> tuple[T, ...]:
        items = [] if text.lower() in self.empty else text.split(",")
        if len(items) > self.longest:
            raise Invalid(f"A list holds at most {self.longest:,} items.")
        return tuple(self.each.parse(item.strip()) for item in items)

    def show(self, value: tuple[T, ...]) -> str:
        return ",".join(map(self.each.show, value))

    def from_data(self, data: Any) -> str:
        if isinstance(data, dict):
            return ",".join(f"{name}:{self.each.from_data(each)}" for name, each in data.items())
        return ",".join(map(self.each.from_data, data)) if isinstance(data, list) else str(data)

    def to_data(self, value: tuple[T, ...]) -> Any:
        if isinstance(self.each, Pair):
            return {name: self.each.value.to_data(each) for name, each in cast(Any, value)}
        return list(map(self.each.to_data, value))


class Pair(Kind[tuple[str, T]]):
    """`fire:5`."""

    def __init__(self, value: Kind[T], name: str = "NAME") -> None:
        super().__init__()
        self.value, self.hint = value, f"{name}:{value.hint}"

    def parse(self, text: str) -> tuple[str, T]:
        name, colon, value = text.partition(":")
        if not colon:
            raise Invalid(f"{quoted(text)} is not a pair of the form {self.hint}.")
        return Word().parse(name.strip()), self.value.parse(value.strip())

    def show(self, value: tuple[str, T]) -> str:
        return f"{value[0]}:{self.value.show(value[1])}"


class Tables(Kind[tuple[tuple[str, T], ...]]):
    """Named lists, too long to type: a house-rules file gives them. As text they are a JSON object."""

    hint = "TABLES"

    def __init__(self, help: str, each: Kind[T], **how: Any) -> None:
        super().__init__(help, **how)
        self.each = each

    def from_data(self, data: Any) -> str:
        if not isinstance(data, dict):
            raise Invalid("It takes named lists, each on a line of its own: NAME = [...].")
        return msgspec.json.encode({name: self.each.from_data(table) for name, table in data.items()}).decode()

    def to_data(self, value: tuple[tuple[str, T], ...]) -> Any:
        return {name: self.each.to_data(table) for name, table in value}

    def parse(self, text: str) -> tuple[tuple[str, T], ...]:
        try:
            named = msgspec.json.decode(text or "{}", type=dict[str, str])
        except (msgspec.MsgspecError, UnicodeError):
            raise Invalid("Tables come from a house-rules file.") from None
        tables = {}
        for name, table in named.items():
            try:
                tables[Word().parse(name)] = self.each.parse(table)
            except Invalid as error:
                raise Invalid(f"{quoted(name)}: {error}") from None
        return tuple(tables.items())

    def show(self, value: tuple[tuple[str, T], ...]) -> str:
        return msgspec.json.encode({name: self.each.show(table) for name, table in value}).decode() if value else ""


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
        self.hint = f"AMOUNT{' [TYPE]' if default else ''}{''.join(f' [{mark}]' for mark in marks)} [+ ...]"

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
        amount, kind, marks = Rolled().take(words), "", []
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
