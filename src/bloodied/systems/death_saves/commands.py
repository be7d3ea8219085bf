"""The commands that this system adds to those in the kit."""

from typing import Annotated

from bloodied.kit import (
    Amount,
    Command,
    Dice,
    DiceToRoll,
    Duration,
    FromOptions,
    Lasting,
    OneOf,
    Part,
    Parts,
    Rolled,
    Whole,
    YesNo,
)
from bloodied.systems.death_saves.creature import POINTS, USUAL_TYPES, Options, State


@FromOptions
def likely_types(options: Options) -> list[str]:
    return list(dict.fromkeys([*dict(options.wound_table), *USUAL_TYPES]))


class Damage(Command, frozen=True):
    """One hit."""

    amount: Annotated[
        tuple[Part, ...], Parts("the damage; any word is a type", "untyped", offers=likely_types, usual=USUAL_TYPES)
    ]
    ignore_armor: Annotated[bool, YesNo("the Armor Pool takes none of the damage", label="Ignores armor")] = False


class Repair(Command, frozen=True):
    """Refills the Armor Pool."""

    amount: Annotated[
        Amount, Rolled("armor to restore", positional=True, initial=lambda you: you.sheet.armor - you.armor)
    ]


def own_pools(you: State, _: object) -> list[str]:
    return [pool for pool in POINTS if getattr(you.sheet, pool)]


class Spend(Command, frozen=True):
    """Uses Might, Stamina or Willpower points."""

    pool: Annotated[
        str,
        OneOf(
            "which points",
            *POINTS,
            positional=True,
            offers=own_pools,
            names={pool: pool.title() for pool in POINTS},
            label="Points",
        ),
    ]
    amount: Annotated[Amount, Rolled("how many", positional=True)] = Amount.of(1)


class Regain(Spend, frozen=True):
    """Gives back Might, Stamina or Willpower points."""


class LevelUp(Command, frozen=True):
    """Gains a level, and more HP."""

    die: Annotated[Dice | None, DiceToRoll("the die to roll for HP, if the house rules give none for the Size")] = None


class Rest(Command, frozen=True):
    """Rests, with light activity at most, while that time passes for everyone."""

    duration: Annotated[Duration, Lasting("how long", positional=True)]

    def takes(self) -> Duration:
        return self.duration


class Sleep(Rest, frozen=True):
    """Sleeps, while that time passes for everyone."""

    wound: Annotated[
        int | None, Whole("the Wound to heal first, counting from the oldest", least=1, label="Wound to heal first")
    ] = None
