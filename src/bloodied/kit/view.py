"""How a system describes a creature for display. The terminal and the browser both draw its card from a `View`."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Tone = Literal["plain", "good", "warning", "bad"]


class Mark(Struct, frozen=True):
    """A threshold on a meter. `about` says in a sentence what reaching it means."""

    at: int
    label: str
    about: str = ""


class Meter(Struct, frozen=True, omit_defaults=True):
    """A bar. `extra` is drawn beyond the value (temporary HP), and `shaded` over it (nonlethal damage).

    `about` tells a player in a sentence what a pool is good for, and when.
    """

    label: str
    value: int | float
    most: int
    least: int = 0
    marks: tuple[Mark, ...] = ()
    extra: Mark | None = None
    shaded: Mark | None = None
    about: str = ""


class Counter(Struct, frozen=True, omit_defaults=True):
    """A small count, drawn as pips."""

    label: str
    value: int
    most: int
    tone: Tone = "plain"


class Tag(Struct, frozen=True):
    """`ends` is the command that a click on it gives, typed without its target, such as `concentrate off`.

    The table fills in `ends` and `left`, the time that it has to run, for the tag of each effect and condition.
    """

    text: str
    tone: Tone = "plain"
    ends: str = ""
    left: str = ""

    @property
    def name(self) -> str:
        """Its text, without the time that it has to run."""
        return self.text.removesuffix(f" ({self.left})")


class Region(Struct, frozen=True):
    """A part of a body diagram. Its name is a word that `damage` and `heal` accept."""

    name: str
    role: Literal["head", "torso", "limb"]
    value: int
    most: int
    note: str = ""

    @property
    def label(self) -> str:
        return self.name.replace("-", " ").capitalize()


class View(Struct, frozen=True, omit_defaults=True):
    """All that a creature's card shows. Other players are told only `looks`, such as "bloodied".

    The first meter must be hit points. `ahead` says how far the next threshold is, such as "3 HP from dying".
    `suggestions` are commands to highlight, typed without their target, such as `aid` or `treat skill`.
    """

    looks: str
    meters: tuple[Meter, ...]
    ahead: str = ""
    counters: tuple[Counter, ...] = ()
    tags: tuple[Tag, ...] = ()
    regions: tuple[Region, ...] = ()
    reminders: tuple[str, ...] = ()
    suggestions: tuple[str, ...] = ()
    lasting: tuple[str, ...] = ()
    """Injuries that outlast a fight, for a recap."""
    defences: tuple[str, ...] = ()
    """What it takes less or more damage from, and what keeps it alive. Each is a sentence."""


def looks(hp: int, max_hp: int, conscious: bool, dead: bool) -> str:
    """The usual word for how hurt a creature looks."""
    if not conscious:
        return "dead" if dead else "down"
    return "unhurt" if hp >= max_hp else "hurt" if 2 * hp > max_hp else "bloodied"


def when_dead(hp: Meter) -> Meter:
    """The HP meter for a dead creature. The state may still hold HP, which the bar must not show as life."""
    return replace(hp, value=min(0, hp.value), extra=None, shaded=None)


def ahead(meter: Meter) -> str:
    """How far a meter is from the next mark below it."""
    below = [mark for mark in meter.marks if mark.at < meter.value]
    if not below:
        return ""
    mark = min(below, key=lambda mark: (-mark.at, -meter.marks.index(mark)))
    return f"{meter.value - mark.at} {meter.label} from {mark.label}"
