"""The commands that this system adds to those in the kit."""

from typing import Annotated

from bloodied.kit import (
    HOUR,
    Amount,
    Command,
    Duration,
    Height,
    Invalid,
    ListOf,
    OneOf,
    Part,
    Parts,
    Rolled,
    Whole,
    Word,
    YesNo,
)
from bloodied.systems.srd5.creature import TYPES, State, damage_type

SHORT_REST = HOUR
LONG_REST = 8 * HOUR


def likely_tags(you: State, _: object) -> list[str]:
    defences = (*you.sheet.immune, *you.sheet.resist, *you.sheet.vulnerable)
    return sorted({tag for defence in defences for tag in defence.unless})


TAGS = ListOf("what may bypass a defence, such as silver", Word(), offers=likely_tags)


class Damage(Command, frozen=True):
    """One hit."""

    amount: Annotated[tuple[Part, ...], Parts("the damage, by type", "untyped", offers=lambda *_: TYPES)]
    tags: Annotated[tuple[str, ...], TAGS] = ()
    critical: Annotated[bool, YesNo("two failures at 0 HP; give the doubled dice yourself")] = False
    knock_out: Annotated[bool, YesNo("if it drops to 0 HP, it is stable")] = False

    def __post_init__(self) -> None:
        for part in self.amount:
            damage_type(part.type)


class Temp(Command, frozen=True):
    """Grants temporary HP. It keeps the higher of the old and the new."""

    amount: Annotated[Amount, Rolled("temporary HP", positional=True)]


class Rest(Command, frozen=True):
    """Rests, while that time passes for everyone."""

    length: Annotated[str, OneOf("an hour, or 8 hours", "short", "long", positional=True)]
    spend: Annotated[int, Whole("Hit Dice to spend at the end of a short rest", least=0)] = 0

    def __post_init__(self) -> None:
        if self.spend and self.length == "long":
            raise Invalid("Hit Dice are spent only on a short rest.")

    def takes(self) -> Duration:
        return Duration(LONG_REST if self.length == "long" else SHORT_REST)


class Fall(Command, frozen=True):
    """A fall: 1d6 bludgeoning for each full 10 ft."""

    height: Annotated[int, Height("how far, as 30ft or 12m", positional=True)]
