"""The kinds of value that a field can hold. Each parses and prints its value, and says what it is for."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any, Generic, NamedTuple, TypeVar, cast

import msgspec

from bloodied import limits
from bloodied.errors import Invalid, listed, quoted, unknown

T = TypeVar("T")
Offers = Callable[[Any, Any], Iterable[str]]
ESSENTIAL = "Essential"
"""The `group` of the few fields that a form shows first. Required fields are in it without saying so."""
DEFENCES = "Defences"
"""The `group` that a creature's form shows open, under the essentials."""


def as_label(word: str) -> str:
    """`hp-bonus` is `HP bonus`: two letters are an abbreviation, unless they are a word."""
    plain = "an", "as", "at", "by", "in", "is", "it", "no", "of", "on", "or", "to", "up"
    text = " ".join(each.upper() if len(each) == 2 and each not in plain else each for each in word.split("-"))
    return text[:1].upper() + text[1:]


def mid_sentence(label: str) -> str:
    """A label such as `HP` or `Hit Dice` is a name, and keeps its capital."""
    is_a_name = label[1:2].isupper() or any(map(str.istitle, label.split()[1:]))
    return label if is_a_name else label[:1].lower() + label[1:]


def as_word(text: str) -> str:
    """What was typed into a form for a `Word`: `cold iron` is `cold-iron`."""
    return "-".join(text.split())


class FromOptions:
    """`offers` that go by the options alone, so that a form can list them before there is a creature."""

    def __init__(self, words: Callable[[Any], Iterable[str]]) -> None:
        self.words = words

    def __call__(self, _: object, options: Any) -> Iterable[str]:
        return self.words(options)


class Kind(Generic[T]):
    """Parses and prints one field's value. Put an instance in the field's `Annotated[...]`.

    A `positional` field is typed without its key. `offers(state, options)` lists likely words for one creature.
    `example` is a sample value: as it is typed, for the reference, or for an option as a house-rules file holds it.

    The rest is for forms. `label` is the field's name in words, `group` the heading that it goes under, and `usual`
    lists likely words whatever the creature. `names` spell out those that are cryptic, and `blank` is what a menu
    calls it to choose nothing. A value with several parts gets a control for each: give either `each`, the kind of
    every item of a list, or `pieces`, and then `split` and `join`. A subclass with a `parse`, `take` or `show` of its
    own gets a text box, unless it has a `join` of its own too.

    A verb's form starts the field from `initial(state)`, and leaves out one that is `typed_only`.
    """

    hint = "TEXT"
    choices: tuple[str, ...] = ()
    is_flag = False
    """Typing the field's name alone means yes."""
    pattern = ""
    """For a value that may be typed as several words, such as `3 rounds`: a regular expression that matches it."""
    label = group = blank = ""
    usual: tuple[str, ...] = ()
    each: "Kind[Any] | None" = None
    count = 0
    """How many items the list always has, or 0 if it may have any number."""
    pieces: "tuple[Kind[Any], ...]" = ()
    names: Mapping[str, str] = {}
    initial: Callable[[Any], object] | None = None
    typed_only = False

    def __init_subclass__(cls, **how: Any) -> None:
        """What a parent knows of a value's parts and words may not hold for a subclass that types it another way."""
        super().__init_subclass__(**how)
        for method, rests_on in ("join", {"parse", "take", "show"}), ("in_words", {"show"}):
            nearest = next(vars(each) for each in cls.__mro__ if vars(each).keys() & {method, *rests_on})
            if method not in nearest:
                setattr(cls, method, getattr(Kind, method))

    def __init__(
        self,
        help: str = "",
        *,
        positional: bool = False,
        offers: Offers | None = None,
        example: Any = None,
        label: str = "",
        group: str = "",
        usual: Iterable[str] = (),
        names: Mapping[str, str] = {},
        blank: str = "",
        initial: Callable[[Any], object] | None = None,
        typed_only: bool = False,
    ) -> None:
        self.help = help
        self.positional = positional
        self.offers = offers
        self.example = example
        given = {"label": label, "group": group, "usual": tuple(usual), "names": names, "blank": blank}
        for_verbs = {"initial": initial, "typed_only": typed_only}
        vars(self).update({name: value for name, value in (given | for_verbs).items() if value})

    def parse(self, text: str) -> T:
        raise NotImplementedError

    def show(self, value: T) -> str:
        return str(value)

    def in_words(self, value: T) -> str:
        """The value as a sentence would give it."""
        return self.name_of(self.show(value)) if self.choices else self.show(value)

    def name_of(self, choice: str) -> str:
        """One of its choices or likely words, as a sentence would give it."""
        return for_forms(self).names.get(choice) or choice.replace("-", " ")

    def split(self, text: str) -> Sequence[str]:
        """The text of each item or piece, given what `show` returns."""
        raise NotImplementedError

    def join(self, texts: Sequence[str]) -> str:
        """Text for `parse`, given that of each item or piece. A piece that was left blank is ""."""
        raise NotImplementedError

    def from_data(self, data: Any) -> str:
        """Turns a TOML value from a house-rules file into text for `parse`."""
        if isinstance(data, list | dict):
            raise Invalid("It takes one value, not a list or a table.")
        return str(data)

    def to_data(self, value: T) -> Any:
        """The value as a house-rules file holds it."""
        return value if isinstance(value, int) else self.show(value)

    def length(self, words: Sequence[str]) -> int:
        """How many of the first words make one value."""
        found = self.pattern and re.match(rf"(?:{self.pattern})(?= |$)", " ".join(words), re.IGNORECASE)
        ends = accumulate(len(word) + 1 for word in words)
        return next(count for count, end in enumerate(ends, 1) if end > found.end()) if found else 1

    def take(self, words: list[str]) -> T:
        """Reads a positional value off the front of the words."""
        return self.parse(" ".join([words.pop(0) for _ in range(self.length(words))]))


class ForForms(NamedTuple):
    label: str
    group: str
    blank: str
    usual: tuple[str, ...]
    names: Mapping[str, str]
    each: Kind[Any] | None
    length: int
    """The kind's `count`."""
    pieces: tuple[Kind[Any], ...]
    initial: Callable[[Any], object] | None
    typed_only: bool
    likely: int | None


def _are_all(values: object, type: type) -> bool:
    return isinstance(values, Collection) and all(isinstance(each, type) for each in values)


def for_forms(kind: Kind[Any]) -> ForForms:
    """A plug-in may use these attributes' names for its own purposes, so a value of another type is passed over."""
    label, group, blank = (it if isinstance(it, str) else "" for it in (kind.label, kind.group, kind.blank))
    usual, names, has_parts = kind.usual, kind.names, type(kind).join is not Kind.join
    return ForForms(
        label,
        group,
        blank,
        tuple(usual) if not isinstance(usual, str) and _are_all(usual, str) else (),
        names if isinstance(names, Mapping) and _are_all(names.values(), str) else {},
        kind.each if has_parts and isinstance(kind.each, Kind) else None,
        kind.count if isinstance(kind.count, int) else 0,
        kind.pieces if has_parts and _are_all(kind.pieces, Kind) else (),
        kind.initial if callable(kind.initial) and "initial" in vars(kind) else None,
        kind.typed_only is True,
        kind.likely if isinstance(kind, Whole) and isinstance(kind.likely, int) else None,
    )


class Whole(Kind[int]):
    """`likely` is the number that the first click of + or − puts in an empty box."""

    hint = "N"
    likely: int | None = None

    def __init__(
        self,
        help: str = "",
        least: int = -limits.NUMBER,
        most: int = limits.NUMBER,
        *,
        likely: int | None = None,
        **how: Any,
    ) -> None:
        super().__init__(help, **how)
        self.least, self.most = least, most
        if likely is not None:
            self.likely = likely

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

    def in_words(self, value: int) -> str:
        return f"{value}%"


class YesNo(Kind[bool]):
    hint = "yes|no"
    is_flag = True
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
        self.choices = choices
        self.hint = "|".join(choices)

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

    def in_words(self, value: str) -> str:
        return self.name_of(value)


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
    each: Kind[T]

    def __init__(
        self, help: str, each: Kind[T], longest: int = limits.LIST, *, other_keys: bool = False, **how: Any
    ) -> None:
        """With `other_keys`, a command's list of pairs also takes `NAME=VALUE` where no field has that name."""
        super().__init__(help, **how)
        self.other_keys = other_keys
        self.each = each
        self.offers = self.offers or each.offers
        vars(self).setdefault("usual", self.usual or for_forms(each).usual)
        self.longest = longest
        self.hint = f"{each.hint},..."

    def parse(self, text: str) -> tuple[T, ...]:
        items = [] if text.lower() in self.empty else text.split(",")
        if len(items) > self.longest:
            raise Invalid(f"A list holds at most {self.longest:,} items.")
        return tuple(self.each.parse(item.strip()) for item in items)

    def show(self, value: tuple[T, ...]) -> str:
        return ",".join(map(self.each.show, value))

    def in_words(self, value: tuple[T, ...]) -> str:
        return listed(map(self.each.in_words, value)) if value else "none"

    def split(self, text: str) -> Sequence[str]:
        return [self.each.show(item) for item in self.parse(text)]

    def join(self, texts: Sequence[str]) -> str:
        if wrong := [text for text in texts if "," in text]:
            raise Invalid(f"{quoted(wrong[0])} holds a comma. Give each as an item of its own.")
        return ",".join(map(as_word, texts) if isinstance(self.each, Word) else texts)

    def from_data(self, data: Any) -> str:
        if isinstance(data, dict):
            return ",".join(f"{name}:{self.each.from_data(each)}" for name, each in data.items())
        return ",".join(map(self.each.from_data, data)) if isinstance(data, list) else str(data)

    def to_data(self, value: tuple[T, ...]) -> Any:
        if isinstance(self.each, Pair):
            return {name: self.each.value.to_data(each) for name, each in cast(Any, value)}
        return list(map(self.each.to_data, value))


class Pair(Kind[tuple[str, T]]):
    """A name and a value, typed as `fire:5`."""

    def __init__(self, value: Kind[T], name: str = "NAME", usual: Iterable[str] = (), **how: Any) -> None:
        """`usual` are the likely names. Other keywords also describe the name."""
        super().__init__()
        self.value = value
        self.hint = f"{name}:{value.hint}"
        self.pieces = Word(label=name.capitalize(), usual=usual, **how), value

    def parse(self, text: str) -> tuple[str, T]:
        """It also reads `fire 5`, as the screens word it."""
        found = re.fullmatch(r"([^:]*):(.*)", text, re.DOTALL) or re.fullmatch(r"([^\W\d]\S*) +([+-]?\d.*)", text)
        if not found:
            raise Invalid(self._what_it_lacks(text), advice=f"Type it as {self.hint}.")
        return Word().parse(found[1].strip()), self.value.parse(found[2].strip())

    def _what_it_lacks(self, text: str) -> str:
        name, value = for_forms(next(iter(self.pieces), self)), for_forms(self.value)
        lacking = name.label or "name" if re.match(r"[+-]?\d", text) else value.label or "amount"
        example = f" Give both, as in '{name.usual[0]} {next(iter(value.usual), 2)}'." if name.usual else ""
        return f"{quoted(text)} lacks its {mid_sentence(lacking)}.{example}"

    def show(self, value: tuple[str, T]) -> str:
        return f"{value[0]}:{self.value.show(value[1])}"

    def in_words(self, value: tuple[str, T]) -> str:
        naming, *_ = *for_forms(self).pieces, self
        return f"{naming.name_of(value[0])} {self.value.in_words(value[1])}"

    def split(self, text: str) -> Sequence[str]:
        return text.split(":", 1)

    def join(self, texts: Sequence[str]) -> str:
        require_pieces(self, texts)
        return f"{as_word(texts[0])}:{texts[1]}"


def require_pieces(kind: Kind[Any], texts: Sequence[str]) -> None:
    """For a `join` that needs every piece that it is given here."""
    given = zip(kind.pieces, texts, strict=False)
    if missing := [mid_sentence(for_forms(piece).label or "amount") for piece, text in given if not text]:
        raise Invalid(f"Give the {listed(missing)} too.")


class _Table(Pair[T]):
    """One of `Tables`, as a form holds it."""

    join = Pair.join

    def parse(self, text: str) -> tuple[str, T]:
        name, _, table = text.partition(":")
        return Word().parse(name), self.value.parse(table)


class Tables(Kind[tuple[tuple[str, T], ...]]):
    """Named lists that are too long to type, and so come from a house-rules file. Their text form is a JSON object."""

    hint = "TABLES"

    def __init__(self, help: str, each: Kind[T], name: str = "NAME", **how: Any) -> None:
        """`usual` are the likely names of the tables."""
        super().__init__(help, **how)
        self.table, self.each = each, _Table(each, name, self.usual)

    def in_words(self, value: tuple[tuple[str, T], ...]) -> str:
        return listed(self.name_of(name) for name, _ in value) if value else "none"

    def split(self, text: str) -> Sequence[str]:
        return [f"{name}:{self.table.show(table)}" for name, table in self.parse(text)]

    def join(self, texts: Sequence[str]) -> str:
        named = dict(text.partition(":")[::2] for text in texts)
        if len({name.lower() for name in named}) < len(texts):
            raise Invalid("Two tables have the same name.")
        return msgspec.json.encode(named).decode() if named else ""

    def from_data(self, data: Any) -> str:
        if not isinstance(data, dict):
            raise Invalid("It takes named lists, each on a line of its own: NAME = [...].")
        return msgspec.json.encode({name: self.table.from_data(table) for name, table in data.items()}).decode()

    def to_data(self, value: tuple[tuple[str, T], ...]) -> Any:
        return {name: self.table.to_data(table) for name, table in value}

    def parse(self, text: str) -> tuple[tuple[str, T], ...]:
        try:
            named = msgspec.json.decode(text or "{}", type=dict[str, str])
        except (msgspec.MsgspecError, UnicodeError):
            raise Invalid("Tables come from a house-rules file.") from None
        tables = {}
        for name, table in named.items():
            try:
                tables[Word().parse(name)] = self.table.parse(table)
            except Invalid as error:
                raise Invalid(f"{quoted(name)}: {error}") from None
        return tuple(tables.items())

    def show(self, value: tuple[tuple[str, T], ...]) -> str:
        return msgspec.json.encode({name: self.table.show(table) for name, table in value}).decode() if value else ""
