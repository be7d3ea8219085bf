"""The commands that this system adds to those in the kit."""

from typing import Annotated

from bloodied.kit import (
    DAY,
    HOUR,
    MINUTE,
    Amount,
    Command,
    Duration,
    Invalid,
    Kind,
    Lasting,
    ListOf,
    OneOf,
    Ongoing,
    OngoingDamage,
    Pair,
    Part,
    Parts,
    Rolled,
    Text,
    Whole,
    Word,
    YesNo,
    unknown,
)
from bloodied.systems.mortal_wounds import sheet
from bloodied.systems.mortal_wounds.creature import State
from bloodied.systems.mortal_wounds.sheet import CATEGORIES, Options

RESTS = {"short": 10 * MINUTE, "hour": HOUR, "long": 8 * HOUR, "extended": DAY}
SCORE_CHANGES = ListOf("changes to its other scores, as str:-4 or by itself str=-4", Pair(Whole()), other_keys=True)
IgnoredDr = tuple[str, int | None]
"""A category of DR, and how many of its points to leave out, or None for all."""


def attributes(you: State, _: Options) -> list[str]:
    return list(you.traits.scores)


def restorable(you: State, _: Options) -> list[str]:
    return [*you.traits.scores, "mortal-wound"]


def damage_types(_: State, options: Options) -> tuple[str, ...]:
    return options.damage_types


class Ignored(Kind[IgnoredDr]):
    hint = "CATEGORY[:N]"

    def parse(self, text: str) -> IgnoredDr:
        category, colon, points = text.lower().partition(":")
        if category not in CATEGORIES:
            raise unknown("category of DR", category, CATEGORIES)
        return category, Whole(least=0).parse(points) if colon else None

    def show(self, value: IgnoredDr) -> str:
        return value[0] if value[1] is None else f"{value[0]}:{value[1]}"


class Damage(Command, frozen=True, cache_hash=True):
    """One hit. The first part is the base damage."""

    amount: Annotated[tuple[Part, ...], Parts("the damage", "physical", ("precision",), offers=damage_types)]
    tags: Annotated[tuple[str, ...], ListOf("what the weapon counts as: silver,good", Word())] = ()
    ignore: Annotated[tuple[IgnoredDr, ...], ListOf("DR to leave out: equipment,natural:2", Ignored())] = ()
    crit: Annotated[int, Whole("its Critical Rating", least=0)] = 0
    min: Annotated[int | None, Whole("the least that the physical parts could have dealt", least=0)] = None
    nonlethal: Annotated[bool, YesNo("all of it is nonlethal")] = False


class Heal(Command, frozen=True):
    """Restores HP and removes nonlethal damage. It is magical unless it is mundane."""

    amount: Annotated[Amount, Rolled("HP to restore", positional=True)]
    energy: Annotated[str, Word("the magic's energy", offers=sheet.energies)] = "positive"
    mundane: Annotated[bool, YesNo("not magic: it restores HP only")] = False
    nonlethal: Annotated[bool, YesNo("with mundane, it removes nonlethal damage only")] = False
    over_max: Annotated[bool, YesNo("it may pass maximum HP")] = False
    greater: Annotated[bool, YesNo("it also clears scars")] = False

    def __post_init__(self) -> None:
        if self.nonlethal and not self.mundane:
            raise Invalid("Magic heals both kinds of damage. For nonlethal damage alone, say 'mundane nonlethal'.")


class Act(Command, frozen=True):
    """Takes an action, which costs the dying 1 HP."""

    offensive: Annotated[bool, YesNo("the enemy takes it as hostile")] = False


class Wake(Command, frozen=True):
    """A spell ends the hours of unconsciousness that repeated knock-outs bring."""

    level: Annotated[int, Whole("the spell's level", least=0)]


class MortalWound(Command, frozen=True):
    """Inflicts one Mortal Wound."""


class Behead(Command, frozen=True):
    """Kills it, and stops its regeneration until the head is rejoined."""


class Rejoin(Command, frozen=True):
    """Puts its head back, so that it regenerates again."""


class Rest(Command, frozen=True):
    """Rests, while that time passes for everyone."""

    kind: Annotated[str, OneOf("10 minutes, 1 hour, 8 hours or 24 hours", *RESTS, positional=True)]
    watch: Annotated[Duration | None, Lasting("time on watch, added to a long rest")] = None
    care: Annotated[int | None, Whole("a carer's Heal check total")] = None
    attribute: Annotated[str | None, Word("the attribute to heal; else the most damaged", offers=attributes)] = None
    force: Annotated[bool, YesNo("allows a second short rest")] = False

    def __post_init__(self) -> None:
        if self.watch and self.kind != "long":
            raise Invalid("Only a long rest has a watch.")

    def takes(self) -> Duration:
        watch = self.watch or Duration()
        return Duration(RESTS[self.kind] + watch.seconds, watch.rounds)


class AttributeDamage(Command, frozen=True):
    """Lowers a score until rest or magic heals it."""

    attribute: Annotated[str, Word("which score", positional=True, offers=attributes)]
    amount: Annotated[Amount, Rolled("by how much", positional=True)]


class Drain(AttributeDamage, frozen=True):
    """Lowers a score until magic restores it."""


class Restore(Command, frozen=True):
    """Heals one attribute, drain first, or removes a Mortal Wound."""

    what: Annotated[str, Word("an attribute, or mortal-wound", positional=True, offers=restorable)]
    amount: Annotated[Amount, Rolled("how many points", positional=True)] = Amount.of(1)


class Spend(Command, frozen=True):
    """Uses Mana or Stamina."""

    resource: Annotated[str, OneOf("which resource", "mana", "stamina", positional=True)]
    amount: Annotated[Amount, Rolled("how much", positional=True)] = Amount.of(1)


class Regain(Spend, frozen=True):
    """Gives back Mana or Stamina."""


class Effect(Command, frozen=True):
    """Puts an effect on it. One with the same label is replaced."""

    label: Annotated[str, Text("the effect's name", positional=True)]
    for_: Annotated[Duration | None, Lasting("how long; rounds count the bearer's turns")] = None
    temp: Annotated[Amount | None, Rolled("temporary HP")] = None
    con: Annotated[int, Whole("a change to Constitution")] = 0
    spirit: Annotated[int, Whole("a change to Spirit")] = 0
    attributes: Annotated[sheet.ByType, SCORE_CHANGES] = ()
    dr: sheet.Dr = ()
    resist: sheet.Resist = ()
    absorb: sheet.Absorb = ()
    vulnerable: sheet.Vulnerable = ()
    greater_vulnerable: sheet.GreaterVulnerable = ()
    fast_healing: sheet.FastHealing = 0
    regeneration: sheet.Regeneration = 0
    continuous: Annotated[tuple[OngoingDamage, ...], ListOf("damage each turn: 1d6:acid", Ongoing("bleed"))] = ()

    def __post_init__(self) -> None:
        if self.for_ == Duration():
            raise Invalid("An effect must last some time. Leave out for= to keep it until it is dispelled.")
