"""Jinja, set up so that every value is text unless a template says otherwise."""

from collections.abc import Sequence
from functools import cache
from itertools import count, groupby
from operator import itemgetter
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from bloodied.campaign.cards import clock_face
from bloodied.campaign.confirmation import fingerprint
from bloodied.engine.reports import Note, sentences
from bloodied.kit import Meter, Region, spell_time
from bloodied.kit.system import spell
from bloodied.odds.results import percent
from bloodied.table.verbs.preparing import in_brief

_markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def along(meter: Meter, value: float) -> str:
    """Where a value lies on a meter's bar, as a CSS percentage."""
    top = max(1, meter.most, meter.value) + (meter.extra.at if meter.extra else 0)
    zero = 0 if meter.least >= 0 else 50 if meter.value <= 0 else 12  # What lies under 0 opens out when it matters.
    place = zero + (100 - zero) * value / top if value >= 0 else zero * (1 - value / min(-1, meter.least))
    return f"{min(100, max(0, place)):.1f}%"


def label(name: str) -> str:
    """`hp-bonus` is `HP bonus`: two letters are an abbreviation, unless they are a word."""
    plain = "at", "by", "in", "no", "of", "to", "up"
    words = [word.upper() if len(word) == 2 and word not in plain else word for word in name.split("-")]
    return " ".join(words)[:1].upper() + " ".join(words)[1:]


def by_rule(notes: Sequence[Note]) -> list[tuple[list[str], str]]:
    """The sentences of some notes. Neighbours that cite the same rules share a line."""
    return [
        (rules.split(), " ".join(text for _, text in run)) for rules, run in groupby(sentences(notes), itemgetter(0))
    ]


def health(value: float, most: int) -> str:
    return "good" if 2 * value > most else "warning" if 4 * value > most else "bad"


def body_grid(regions: tuple[Region, ...]) -> list[tuple[Region, str]]:
    """Each part with its CSS grid area: heads above torsos in the middle, and limbs in pairs beside the torsos."""
    heads, torsos, limbs = ([each for each in regions if each.role == role] for role in ("head", "torso", "limb"))
    pairs = -(-len(limbs) // 2)
    first = max(1, len(heads) + 1 - max(0, pairs - max(2, len(torsos))))
    rows, last = count(1), max(first + pairs, len(heads) + len(torsos) + 1)
    grid = [(each, f"{next(rows)}/2") for each in heads + torsos[:-1]]
    grid += [(each, f"{next(rows)}/2/{last}") for each in torsos[-1:]]
    return grid + [(each, f"{first + at // 2}/{1 + 2 * (at % 2)}") for at, each in enumerate(limbs)]


def abbreviated(name: str) -> str:
    """`right-arm` is `R arm`."""
    *first, last = name.split("-")
    return " ".join([*(word[:1].upper() for word in first), last])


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
    environment.globals |= {"along": along, "health": health}
    environment.filters |= {
        "abbreviated": abbreviated,
        "body_grid": body_grid,
        "clock": clock_face,
        "duration": spell_time,
        "fingerprint": fingerprint,
        "in_brief": in_brief,
        "markdown": lambda text: Markup(_markdown.render(text)),
        "percent": percent,
        "by_rule": by_rule,
        "signed": lambda number: str(number).replace("-", "−"),
        "spelt": spell,
        "words": label,
    }
    return environment


def page(template: str, **values: Any) -> str:
    return _environment().get_template(f"{template}.html").render(values)


def macro(template: str, name: str, *values: Any, **named: Any) -> str:
    return str(getattr(_environment().get_template(f"{template}.html").module, name)(*values, **named))
