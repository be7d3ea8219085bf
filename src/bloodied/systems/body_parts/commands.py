"""The commands that this system adds to those in the kit."""

from typing import Annotated

from bloodied.kit import Amount, Command, Height, OneOf, Part, Parts, Rolled, Word, YesNo
from bloodied.systems.body_parts.body import ALL, KINDS
from bloodied.systems.body_parts.creature import TREATMENT_NAMES, TREATMENTS, Options, State


def part_names(you: State, _: Options) -> list[str]:
    return [share.name for share in you.anatomy.shares]


def parts_or_all(you: State, options: Options) -> list[str]:
    anatomy = you.anatomy
    return part_names(you, options) + [ALL] * (anatomy.means_all(ALL) and len(anatomy.shares) > 1)


class Damage(Command, frozen=True):
    """One hit, on one part or on all of the body."""

    amount: Annotated[tuple[Part, ...], Parts("the damage")]
    part: Annotated[
        str,
        Word(
            "where the hit lands, or all; unless given, a d100 picks",
            positional=True,
            offers=parts_or_all,
            names={ALL: "all of the body"},
            label="Body part",
        ),
    ] = ""
    kind: Annotated[
        str,
        OneOf(
            "the kind of harm; rate blunt as a similar weapon",
            *KINDS,
            positional=True,
            label="Kind of harm",
            group="More about the hit",
        ),
    ] = ""
    ignore_armor: Annotated[bool, YesNo("protection does not apply", label="Ignores protection")] = False


class Heal(Command, frozen=True):
    """A healing spell, on one part or shared out over the hurt ones."""

    amount: Annotated[Amount, Rolled("HP to restore", positional=True)]
    part: Annotated[
        str,
        Word(
            "the part to heal; unless given, all that are hurt",
            positional=True,
            offers=part_names,
            label="Body part",
        ),
    ] = ""
    mundane: Annotated[bool, YesNo("medicine, not a spell")] = False


class Fall(Command, frozen=True):
    """A fall, or something falling on the creature."""

    height: Annotated[int, Height("how far", positional=True, example="12m")]
    object: Annotated[bool, YesNo("something falls on the creature from that height", label="Falling object")] = False


class Treat(Command, frozen=True):
    """Sets the treatment that decides daily healing."""

    treatment: Annotated[
        str,
        OneOf(
            "mending is ordinary care, and skill takes a healer", *TREATMENTS, positional=True, names=TREATMENT_NAMES
        ),
    ]
