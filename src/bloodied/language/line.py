"""A line of the language, split into words. It means nothing until it is bound to a table."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Annotated, Self

from msgspec import Meta, Struct

from bloodied import limits
from bloodied.errors import Invalid

# What word processors and phones make of the marks that were typed.
TYPOGRAPHY = str.maketrans("“”„‘’−–\u2011", '"""\'\'---', "\ufeff\u200b")
_QUOTED_OR_SPACED = re.compile(r'("[^"]*")| ?([<>!]?=|[<>,]) ?')
_WORD = re.compile(r'(?:"[^"]*"|[^ "])+')
_KEY = re.compile(r"([^\W\d_][\w.-]*)=")


class Arg(Struct, frozen=True, array_like=True, omit_defaults=True):
    """A word, or a `key=text`. A `literal` one was in quotes, so it is never a flag.

    One that names creatures may carry their `ids`. They then say who is meant, and the text is only for people.
    If they are a `group`, any of them that cannot take the command is passed over.
    """

    text: str
    key: str = ""
    literal: bool = False
    ids: tuple[str, ...] = ()
    group: bool = False

    def __str__(self) -> str:
        plain = not self.literal and self.text and not re.search(r"\s", self.text)
        return (f"{self.key}=" if self.key else "") + (self.text if plain else f'"{self.text}"')


def plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).translate(TYPOGRAPHY).split())


class Line(Struct, frozen=True, array_like=True):
    args: Annotated[tuple[Arg, ...], Meta(min_length=1)]

    @classmethod
    def parse(cls, text: str) -> Self:
        if len(text) > limits.COMMAND:
            raise Invalid(f"A command has at most {limits.COMMAND:,} characters.")
        text = plain(text)
        if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in set(text)):
            raise Invalid("The command holds a control character, or bytes that are not text.")
        if text.count('"') % 2:
            raise Invalid("A double quote is never closed.")
        if not text:
            raise Invalid("The command is empty.")
        return cls(tuple(map(_arg, _WORD.findall(_QUOTED_OR_SPACED.sub(lambda found: found[1] or found[2], text)))))

    @classmethod
    def from_shell(cls, words: Iterable[str]) -> Self:
        """A shell has already taken off the quotes, so one of several arguments that holds a space is one word."""
        first, *others = words
        return cls.parse(" ".join(map(_requoted, [first, *others])) if others else first)

    @property
    def verb(self) -> str:
        return "" if self.args[0].literal or self.args[0].key else self.args[0].text.lower()

    def after(self, count: int) -> "Line":
        """The command that follows the first words, as in `refused COMMAND`."""
        rest = self.args[count:]
        if not rest:
            raise Invalid(f"{self.verb} needs more after it.")
        return Line.parse(rest[0].text) if len(rest) == 1 and rest[0].literal else Line(rest)

    def __str__(self) -> str:
        return " ".join(map(str, self.args))


def _arg(word: str) -> Arg:
    key = _KEY.match(word)
    text = word[key.end() :] if key else word
    return Arg(text.replace('"', ""), key[1].lower() if key else "", '"' in text)


def _requoted(word: str) -> str:
    if '"' in word or " " not in word:
        return word
    key = _KEY.match(word)
    return f'{key[0]}"{word[key.end() :]}"' if key else f'"{word}"'
