"""What systems with effects share: finding one by its label, ending it, and damage that repeats each turn."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Protocol, TypeVar

from bloodied import limits
from bloodied.dice import Dice
from bloodied.errors import Refused, listed, quoted
from bloodied.kit.commands import Command
from bloodied.kit.game_kinds import Rolled
from bloodied.kit.kinds import Kind, Offers, Text, Word, as_word, require_pieces
from bloodied.kit.values import Frozen
from bloodied.kit.view import Tag, Tone

USUAL_CONDITIONS = (
    *("Prone", "Stunned", "Grappled", "Restrained", "Blinded", "Deafened"),
    *("Frightened", "Poisoned", "Slowed", "Asleep", "Invisible"),
)
"""For a game that has no list of its own."""


class Labelled(Protocol):
    @property
    def label(self) -> str: ...


E = TypeVar("E", bound=Labelled)


def effect_labels(state: Any, options: Any) -> list[str]:
    return [effect.label for effect in state.effects]


class Dispel(Command, frozen=True):
    """Ends an effect."""

    label: Annotated[str, Text("the effect to end", positional=True, offers=effect_labels, label="Effect")]


def effect_tag(label: str, tone: Tone = "warning", left: str = "") -> Tag:
    """A click on it ends the effect. Give `left` only if the system counts the time itself."""
    return Tag(label + f" ({left})" * bool(left), tone, f'dispel "{label}"', left)


def find_effect(effects: Iterable[E], label: str) -> E | None:
    """Labels ignore letter case."""
    return next((effect for effect in effects if effect.label.casefold() == label.casefold()), None)


def require_effect(effects: tuple[E, ...], label: str) -> E:
    """The effect with that label. If there is none, the refusal lists those that there are."""
    if (found := find_effect(effects, label)) is None:
        borne = f" Choose {listed((effect.label for effect in effects), 'or')}." if effects else ""
        raise Refused(f"There is no effect called {quoted(label)}.{borne}")
    return found


def without_effect(effects: Iterable[E], label: str) -> tuple[E, ...]:
    return tuple(effect for effect in effects if effect.label.casefold() != label.casefold())


def with_effect(effects: Iterable[E], new: E) -> tuple[E, ...]:
    """The new one comes last, and replaces any with its label."""
    others = without_effect(effects, new.label)
    if len(others) >= limits.LIST:
        raise Refused(f"A creature bears at most {limits.LIST} effects.")
    return (*others, new)


class OngoingDamage(Frozen, frozen=True):
    """Damage that a rule rolls and deals again on each turn."""

    dice: Dice
    type: str


class Ongoing(Kind[OngoingDamage]):
    """`2d6:fire` or `2d6 fire`. With no type, it is damage of the `default` type."""

    hint = "DICE[:TYPE]"

    def __init__(self, default: str, usual: Iterable[str] = (), offers: Offers | None = None) -> None:
        """`usual` and `offers` are the likely types."""
        super().__init__()
        self.default = default
        self.pieces = Rolled(label="Amount"), Word(label="Type", usual=usual, offers=offers)

    def parse(self, text: str) -> OngoingDamage:
        dice, colon, kind = re.sub(r"(?<=\d) +(?=[^\W\d]{2})", ":", text).partition(":")
        amount = Rolled().parse(dice)
        return OngoingDamage(amount.dice or Dice(flat=amount.total), Word().parse(kind) if colon else self.default)

    def show(self, value: OngoingDamage) -> str:
        return f"{value.dice}:{value.type}"

    def in_words(self, value: OngoingDamage) -> str:
        return f"{value.dice} {Word().name_of(value.type)}"

    def split(self, text: str) -> Sequence[str]:
        return text.split(":")

    def join(self, texts: Sequence[str]) -> str:
        require_pieces(self, texts[:1])
        return ":".join(filter(None, [texts[0], as_word(texts[1])]))
