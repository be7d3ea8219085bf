"""The commands that this system adds to those in the kit."""

from collections.abc import Sequence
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
    Part,
    Parts,
    Rolled,
    Text,
    Whole,
    Word,
    YesNo,
    require_pieces,
    unknown,
)
from bloodied.systems.mortal_wounds import sheet
from bloodied.systems.mortal_wounds.creature import State
from bloodied.systems.mortal_wounds.sheet import (
    CATEGORIES,
    ENERGY,
    LIKELIEST_CATEGORIES,
    PHYSICAL,
    SCORE_NAMES,
    USUAL_TAGS,
    Options,
)

RESTS = {"short": 10 * MINUTE, "hour": HOUR, "long": 8 * HOUR, "extended": DAY}
REST_NAMES = {
    "short": "Short Rest, 10 minutes",
    "hour": "an hour",
    "long": "Long Rest, 8 hours",
    "extended": "Extended Rest, 24 hours",
}
USUAL_TYPES = (*PHYSICAL, *ENERGY, "bleed")
SCORES, MORE = "Scores", "More about the hit"
SCORE_CHANGES = ListOf(
    "changes to other scores",
    sheet.by_score(Whole(label="Change")),
    other_keys=True,
    example="str:-4",
    label="Other scores",
    group=SCORES,
)
IgnoredDr = tuple[str, int | None]
"""A category of DR, and how many of its points to leave out, or None for all."""


def attributes(you: State, _: Options) -> list[str]:
    return list(you.traits.scores)


def restorable(you: State, _: Options) -> list[str]:
    return [*you.traits.scores, "mortal-wound"]


def likely_tags(you: State, _: Options) -> list[str]:
    return sorted({entry.bypass for entry in you.traits.dr if entry.bypass and entry.bypass not in PHYSICAL})


class Ignored(Kind[IgnoredDr]):
    hint = "CATEGORY[:N]"
    pieces = OneOf("", *LIKELIEST_CATEGORIES, label="Category"), Whole(least=0, label="Points, if not all")

    def parse(self, text: str) -> IgnoredDr:
        category, colon, points = text.lower().partition(":")
        if category not in CATEGORIES:
            raise unknown("category of DR", category, CATEGORIES)
        return category, Whole(least=0).parse(points) if colon else None

    def show(self, value: IgnoredDr) -> str:
        return value[0] if value[1] is None else f"{value[0]}:{value[1]}"

    def in_words(self, value: IgnoredDr) -> str:
        return value[0] if value[1] is None else f"{value[1]} of {value[0]}"

    def split(self, text: str) -> Sequence[str]:
        return text.partition(":")[::2]

    def join(self, texts: Sequence[str]) -> str:
        require_pieces(self, texts[:1])
        return ":".join(filter(None, texts))


class Damage(Command, frozen=True, cache_hash=True):
    """One hit. The first part is the base damage."""

    amount: Annotated[
        tuple[Part, ...], Parts("the damage", "physical", ("precision",), offers=sheet.damage_types, usual=USUAL_TYPES)
    ]
    tags: Annotated[
        tuple[str, ...],
        ListOf(
            "what the weapon counts as, to bypass Damage Reduction",
            Word(usual=USUAL_TAGS, offers=likely_tags),
            example="silver,good",
            label="Counts as",
        ),
    ] = ()
    ignore: Annotated[
        tuple[IgnoredDr, ...],
        ListOf(
            "Damage Reduction to leave out", Ignored(), example="equipment,natural:2", label="Ignores DR", group=MORE
        ),
    ] = ()
    crit: Annotated[
        int,
        Whole("a critical hit's rating, which makes Body Saves harder", least=0, label="Critical Rating", group=MORE),
    ] = 0
    min: Annotated[
        int | None,
        Whole("the least that the physical parts could have dealt", least=0, label="Minimum damage", group=MORE),
    ] = None
    nonlethal: Annotated[bool, YesNo("all of the damage is nonlethal")] = False


class Heal(Command, frozen=True):
    """Restores HP and removes nonlethal damage. The healing is magical unless marked mundane."""

    amount: Annotated[Amount, Rolled("HP to restore", positional=True)]
    energy: Annotated[
        str,
        Word(
            "the magic's energy",
            offers=sheet.healing_energies,
            usual=("positive", "negative"),
            group="More about the healing",
        ),
    ] = "positive"
    mundane: Annotated[bool, YesNo("not magic, so only HP are restored")] = False
    nonlethal: Annotated[
        bool,
        YesNo(
            "mundane healing that removes nonlethal damage in place of restoring HP",
            label="Nonlethal only",
            group="More about the healing",
        ),
    ] = False
    over_max: Annotated[
        bool, YesNo("HP may rise past the maximum", label="Past max HP", group="More about the healing")
    ] = False
    greater: Annotated[bool, YesNo("greater healing, which also clears scars", group="More about the healing")] = False

    def __post_init__(self) -> None:
        if self.nonlethal and not self.mundane:
            raise Invalid("Magic heals both kinds of damage. For nonlethal damage alone, make the healing mundane too.")


class Act(Command, frozen=True):
    """Takes an action, which costs the dying 1 HP."""

    offensive: Annotated[bool, YesNo("the enemy takes the action as hostile")] = False


class Wake(Command, frozen=True):
    """A spell ends the hours of unconsciousness that repeated knock-outs bring."""

    level: Annotated[int, Whole("the spell's level", least=0, label="Spell level")]


class MortalWound(Command, frozen=True):
    """Inflicts one Mortal Wound."""


class Behead(Command, frozen=True):
    """Kills the creature, and stops regeneration until the head is rejoined."""


class Rejoin(Command, frozen=True):
    """Puts the head back, so that regeneration goes on."""


class Rest(Command, frozen=True):
    """Rests, while that time passes for everyone."""

    kind: Annotated[
        str, OneOf("10 minutes, 1 hour, 8 hours or 24 hours", *RESTS, positional=True, names=REST_NAMES, label="Length")
    ]
    watch: Annotated[
        Duration | None, Lasting("time on watch, added to a long rest", label="Time on watch", group="Watch and care")
    ] = None
    care: Annotated[
        int | None, Whole("a carer's Heal check total", likely=15, label="Carer's Heal check", group="Watch and care")
    ] = None
    attribute: Annotated[
        str | None,
        Word(
            "the score to heal; unless given, the most damaged",
            offers=attributes,
            names=SCORE_NAMES,
            label="Score to heal",
            group="Watch and care",
        ),
    ] = None
    force: Annotated[
        bool,
        YesNo(
            "forces a second short rest since the last encounter",
            label="Force a second short rest",
            group="Watch and care",
        ),
    ] = False

    def __post_init__(self) -> None:
        if self.watch and self.kind != "long":
            raise Invalid("Only a long rest has a watch.")

    def takes(self) -> Duration:
        watch = self.watch or Duration()
        return Duration(RESTS[self.kind] + watch.seconds, watch.rounds)


class AttributeDamage(Command, frozen=True):
    """Lowers a score until rest or magic heals the loss."""

    attribute: Annotated[str, Word("which score", positional=True, offers=attributes, names=SCORE_NAMES, label="Score")]
    amount: Annotated[Amount, Rolled("by how much", positional=True)]


class Drain(AttributeDamage, frozen=True):
    """Lowers a score until magic restores the points."""


class Restore(Command, frozen=True):
    """Heals one attribute, drain first, or removes a Mortal Wound."""

    what: Annotated[
        str,
        Word(
            "a score, or a Mortal Wound",
            positional=True,
            offers=restorable,
            example="mortal-wound",
            names=SCORE_NAMES | {"mortal-wound": "Mortal Wound"},
            label="Restore",
        ),
    ]
    amount: Annotated[Amount, Rolled("how many points", positional=True)] = Amount.of(1)


RESOURCES = {"mana": "Mana", "stamina": "Stamina"}


def own_resources(you: State, _: object) -> list[str]:
    return [each for each in RESOURCES if getattr(you.sheet, each)]


class Spend(Command, frozen=True):
    """Uses Mana or Stamina."""

    resource: Annotated[
        str, OneOf("which resource", *RESOURCES, positional=True, offers=own_resources, names=RESOURCES)
    ]
    amount: Annotated[Amount, Rolled("how much", positional=True)] = Amount.of(1)


class Regain(Spend, frozen=True):
    """Gives back Mana or Stamina."""


class Effect(Command, frozen=True):
    """Grants an effect, such as temporary HP. One with the same name is replaced."""

    label: Annotated[str, Text("the effect's name", positional=True, label="Name")]
    for_: Annotated[Duration | None, Lasting("how long; rounds count the bearer's turns", label="Lasts")] = None
    temp: Annotated[Amount | None, Rolled("temporary HP, which end with the effect", label="Temp HP")] = None
    con: Annotated[int, Whole("a change to Constitution", label="Constitution", group=SCORES)] = 0
    spirit: Annotated[int, Whole("a change to Spirit", group=SCORES)] = 0
    attributes: Annotated[sheet.ByType, SCORE_CHANGES] = ()
    dr: sheet.Dr = ()
    resist: sheet.Resist = ()
    absorb: sheet.Absorb = ()
    vulnerable: sheet.Vulnerable = ()
    greater_vulnerable: sheet.GreaterVulnerable = ()
    fast_healing: sheet.FastHealing = 0
    regeneration: sheet.Regeneration = 0
    continuous: Annotated[
        tuple[OngoingDamage, ...],
        ListOf(
            "damage each turn",
            Ongoing("bleed", ("bleed", *ENERGY), sheet.damage_types),
            example="1d6:acid",
            label="Continuous damage",
            group="Damage each turn",
        ),
    ] = ()

    def __post_init__(self) -> None:
        if self.for_ == Duration():
            raise Invalid("An effect must last some time. For one that lasts until dispelled, give no duration.")
