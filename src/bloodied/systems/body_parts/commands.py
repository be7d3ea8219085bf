"""The commands that this system adds to those in the kit."""

from typing import Annotated

from bloodied.kit import Amount, Command, Height, OneOf, Part, Parts, Rolled, Word, YesNo
from bloodied.systems.body_parts.body import ALL, KINDS
from bloodied.systems.body_parts.creature import TREATMENTS, Options, State


def part_names(you: State, _: Options) -> list[str]:
    return [share.name for share in you.anatomy.shares]


def parts_or_all(you: State, options: Options) -> list[str]:
    anatomy = you.anatomy
    return part_names(you, options) + [ALL] * (anatomy.means_all(ALL) and len(anatomy.shares) > 1)


class Damage(Command, frozen=True):
    """One hit, on one part or on all of the body."""

    amount: Annotated[tuple[Part, ...], Parts("the damage")]
    part: Annotated[str, Word("where it lands, or all; else a d100 picks", positional=True, offers=parts_or_all)] = ""
    kind: Annotated[str, OneOf("the kind of harm; rate blunt as a similar weapon", *KINDS, positional=True)] = ""
    ignore_armor: Annotated[bool, YesNo("protection does not apply")] = False


class Heal(Command, frozen=True):
    """A healing spell, on one part or shared out over the hurt ones."""

    amount: Annotated[Amount, Rolled("HP to restore", positional=True)]
    part: Annotated[str, Word("the part to heal", positional=True, offers=part_names)] = ""
    mundane: Annotated[bool, YesNo("medicine, not a spell")] = False


class Fall(Command, frozen=True):
    """A fall, or something falling on the creature."""

    height: Annotated[int, Height("how far, as 12m or 40ft", positional=True)]
    object: Annotated[bool, YesNo("something falls on it")] = False


class Treat(Command, frozen=True):
    """Sets the treatment that decides its daily healing."""

    treatment: Annotated[str, OneOf("the treatment", *TREATMENTS, positional=True)]
