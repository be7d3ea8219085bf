"""Jinja, set up so that every value is text unless a template says otherwise."""

import operator
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import Any
from urllib.parse import urlencode

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from bloodied.campaign.cards import day_and_time
from bloodied.campaign.confirmation import fingerprint
from bloodied.engine.reports import Note, sentences
from bloodied.kit import counted, listed, signed, time_in_words
from bloodied.kit.fields import typed_in_words
from bloodied.kit.kinds import as_label
from bloodied.language.targets import Named
from bloodied.odds.results import percent
from bloodied.web.forms.controls import Control
from bloodied.web.log.outcome_words import is_a_death
from bloodied.web.log.stored_wording import readable

_NUMBER_OF_A_NAME = re.compile(r"(?<=[^\W\d_])(?<![\d\W]d)(?<!^d)([0-9]+)\b")
_markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def by_rule(notes: Sequence[Note]) -> list[tuple[list[str], str]]:
    """The sentences of some notes. Neighbours that cite the same rules share a line."""
    return [
        (rules.split(), " ".join(text for _, text in run))
        for rules, run in groupby(sentences(notes), operator.itemgetter(0))
    ]


def share(value: float, most: float) -> str:
    """As a CSS percentage."""
    return f"{min(100, max(0, 100 * value / most if most else 0)):.0f}%"


def initials(name: str) -> str:
    """`Goblin2` is `G2`."""
    return name[:1].upper() + name[max(1, len(name.rstrip("0123456789"))) :][-2:]


def spaced(text: str) -> Markup:
    """A little room before the number of each name such as `Goblin2`. Dice are left alone."""
    pieces = enumerate(_NUMBER_OF_A_NAME.split(text))
    return Markup("").join(Markup('<span class="n">{}</span>').format(it) if at % 2 else it for at, it in pieces)


def named(creatures: Sequence[Named]) -> str:
    """For a heading."""
    return listed(each.name for each in creatures) if len(creatures) < 5 else counted(len(creatures), "creature")


def command(verb: str, targets: Iterable[str] = (), values: Mapping[str, Any] = {}, **more: Any) -> Markup:
    """The attribute that makes a button send a form that is already filled in."""
    return sends({"verb": verb, "targets": list(targets), "values": values} | more)


def sends(body: Mapping[str, Any]) -> Markup:
    return Markup('data-send="{}"').format(msgspec.json.encode(body).decode())


def address(path: str, **query: object) -> str:
    """Of a page or a dialog. A list in the query has spaces between its items."""
    given = {name: " ".join(it) if isinstance(it, list | tuple) else it for name, it in query.items() if it}
    return f"{path}?{urlencode(given)}".removesuffix("?")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("bloodied.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {"Control": Control, "address": address, "command": command, "sends": sends, "share": share}
    environment.tests["containing"] = operator.contains
    environment.tests["a_death"] = is_a_death
    environment.filters |= {
        "by_rule": by_rule,
        "counted": counted,
        "day_and_time": day_and_time,
        "duration": time_in_words,
        "fingerprint": fingerprint,
        "initials": initials,
        "json": lambda value: msgspec.json.encode(value).decode(),
        "label": as_label,
        "listed": listed,
        "markdown": lambda text: Markup(_markdown.render(text)),
        "minus": lambda number: str(number).replace("-", "−"),
        "named": named,
        "percent": percent,
        "readable": readable,
        "sentence": lambda text: text[:1].upper() + text[1:],
        "sentences": sentences,
        "signed": signed,
        "spaced": spaced,
        "typed_in_words": typed_in_words,
    }
    return environment


def page(template: str, **values: Any) -> str:
    return _environment().get_template(f"{template}.html").render(values)


def macro(template: str, name: str, *values: Any, **named: Any) -> str:
    return str(getattr(_environment().get_template(f"{template}.html").module, name)(*values, **named))


class _Itself:
    """Stands for a value in a cache, by its identity. Holding on to the value keeps its `id` from being used again."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Itself) and other.value is self.value


@lru_cache(maxsize=2048)
def _kept(template: str, name: str, first: _Itself, *values: Hashable) -> str:
    return macro(template, name, first.value, *values)


def kept_macro(template: str, name: str, first: object, *values: Hashable) -> str:
    """For a row that seldom changes: it is drawn again only for other values, or another object as `first`."""
    return _kept(template, name, _Itself(first), *values)
