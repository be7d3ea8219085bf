"""The sheet and the options, and the notation for defences."""

import re
from collections.abc import Sequence
from typing import Annotated

from bloodied.kit import (
    ABILITY_NAMES,
    DEFENCES,
    ESSENTIAL,
    BaseSheet,
    Context,
    FromOptions,
    Frozen,
    Invalid,
    Kind,
    ListOf,
    OneOf,
    Pair,
    Percent,
    Whole,
    Word,
    YesNo,
    as_label,
    as_word,
    quoted,
    require_pieces,
    unknown,
)

PHYSICAL = ("slashing", "piercing", "bludgeoning", "physical")
ENERGY = ("acid", "cold", "electricity", "fire", "force", "negative", "poison", "positive", "psychic", "sonic")
CATEGORIES = ("alchemical", "equipment", "natural", "alignment", "material", "typed")
ADDED_UP = ("alchemical", "equipment", "natural")
"""MW-4: the categories whose entries add up. In the others, the best counts."""
LIKELIEST_CATEGORIES = ("equipment", "natural", "material", "alignment", "typed", "alchemical")
USUAL_TAGS = ("silver", "cold-iron", "adamantine", "good", "evil", "lawful", "chaotic")
OTHER_SCORES = tuple(name for name in ABILITY_NAMES if name != "con")
SCORE_NAMES = ABILITY_NAMES | {"spirit": "Spirit"}
HIT_POINTS, DYING, HEALING, SCORES = (
    "Hit points",
    "Wounds and dying",
    "Healing and regeneration",
    "Scores, Mana and Stamina",
)


def score_name(attribute: str) -> str:
    return SCORE_NAMES.get(attribute) or as_label(attribute)


class EnergyType(Word):
    def parse(self, text: str) -> str:
        if text.lower() in (*PHYSICAL, "bleed", "precision", "nonlethal"):
            raise Invalid(f"{quoted(text)} already means something else in a hit.")
        return super().parse(text)


class Options(Frozen, frozen=True, cache_hash=True):
    energy_types: Annotated[tuple[str, ...], ListOf("the damage types that are energy", EnergyType(usual=ENERGY))] = (
        ENERGY
    )
    knockouts_counted: Annotated[
        str,
        OneOf(
            "what counts as a knock-out",
            "unconscious",
            "below-zero",
            names={"unconscious": "falling unconscious", "below-zero": "any drop under 0 HP"},
            label="A knock-out is",
            group=DYING,
        ),
    ] = "unconscious"
    tended_stops_mortal_saves: Annotated[
        bool, YesNo("the tended make no Body Save on their turn", label="Tending stops Body Saves", group=DYING)
    ] = True
    saves_counted: Annotated[
        str,
        OneOf(
            "which Body Saves make the next one harder", "attempted", "passed", label="Body Saves counted", group=DYING
        ),
    ] = "attempted"
    wounds_hinder_recovery: Annotated[
        bool, YesNo("Wounds count against checks to stabilise, wake and recover", group="Recovery")
    ] = True
    least_rest_healing: Annotated[
        int,
        Whole(
            "the fewest HP that 8 hours of recovering restore",
            least=0,
            label="Least HP from recovering",
            group="Recovery",
        ),
    ] = 0

    @property
    def damage_types(self) -> tuple[str, ...]:
        return (*PHYSICAL, *self.energy_types, "bleed")


Ctx = Context[Options]


@FromOptions
def energies(options: Options) -> tuple[str, ...]:
    return options.energy_types


@FromOptions
def healing_energies(options: Options) -> list[str]:
    """The likeliest come first. Positive energy heals whatever the options are."""
    others = (each for each in options.energy_types if each != "positive")
    return ["positive", *sorted(others, key=lambda each: each != "negative")]


@FromOptions
def damage_types(options: Options) -> tuple[str, ...]:
    return options.damage_types


ByType = tuple[tuple[str, int], ...]


class Reduction(Frozen, frozen=True):
    """One entry of Damage Reduction."""

    category: str
    points: int
    bypass: str = ""


class ReductionKind(Kind[Reduction]):
    hint = "CATEGORY:N[/BYPASS]"
    pieces = (
        OneOf("", *LIKELIEST_CATEGORIES, label="Category"),
        Whole(least=0, label="Amount"),
        Word(label="Bypassed by", usual=(*USUAL_TAGS, *PHYSICAL[:3])),
    )

    def parse(self, text: str) -> Reduction:
        if worded := re.fullmatch(r"(.*) \(bypassed by (.+)\)", text):
            text = f"{worded[1]}/{as_word(worded[2])}"
        entry, slash, bypass = text.partition("/")
        category, points = Pair(Whole(least=0), "CATEGORY", ("equipment",)).parse(entry)
        if category not in CATEGORIES:
            raise unknown("category of DR", category, CATEGORIES)
        if slash and category in ("equipment", "natural"):
            raise Invalid(f"{category.title()} DR has no bypass word: only precision damage gets past.")
        if category == "typed" and bypass.lower() not in PHYSICAL:
            raise Invalid("Typed DR must be bypassed by a physical type: slashing, piercing or bludgeoning.")
        return Reduction(category, points, Word().parse(bypass) if slash else "")

    def show(self, value: Reduction) -> str:
        return f"{value.category}:{value.points}/{value.bypass}".removesuffix("/")

    def in_words(self, value: Reduction) -> str:
        return f"{value.category} {value.points}" + f" (bypassed by {Word().name_of(value.bypass)})" * bool(
            value.bypass
        )

    def split(self, text: str) -> Sequence[str]:
        entry, _, bypass = text.partition("/")
        return *entry.partition(":")[::2], bypass

    def join(self, texts: Sequence[str]) -> str:
        require_pieces(self, texts[:2])
        category, points, bypass = texts
        return f"{category}:{points}/{as_word(bypass)}".removesuffix("/")


def by_energy(help: str, label: str, amount: Kind[int], example: str | None = "fire:5") -> Kind[ByType]:
    return ListOf(help, Pair(amount, "TYPE", ENERGY, offers=energies), example=example, label=label, group=DEFENCES)


def by_score(points: Whole) -> Pair[int]:
    return Pair(points, "NAME", OTHER_SCORES, names=SCORE_NAMES)


POINTS = Whole(least=0, label="Amount")
Dr = Annotated[
    tuple[Reduction, ...],
    ListOf(
        "Damage Reduction, taken off the physical damage of each hit",
        ReductionKind(),
        example="equipment:2,material:5/silver",
        label="Damage Reduction",
        group=DEFENCES,
    ),
]
Resist = Annotated[ByType, by_energy("that energy deals this much less", "Resistance", POINTS)]
Absorb = Annotated[ByType, by_energy("up to this much of that energy heals instead", "Absorption", POINTS)]
Vulnerable = Annotated[ByType, by_energy("that energy deals this much more", "Vulnerability", POINTS)]
GreaterVulnerable = Annotated[
    ByType,
    by_energy(
        "that energy deals this percentage more", "Greater Vulnerability", Percent(least=0, label="Percent"), None
    ),
]
FastHealing = Annotated[int, Whole("HP regained each turn while alive", least=0, group=HEALING)]
Regeneration = Annotated[int, Whole("HP regained each turn, even after death", least=0, group=HEALING)]


class Sheet(BaseSheet, frozen=True):
    con: Annotated[
        int | None, Whole("the Constitution score; required", least=1, likely=10, label="Constitution", group=ESSENTIAL)
    ] = None
    spirit: Annotated[int | None, Whole("the Spirit score; required", least=1, likely=10, group=ESSENTIAL)] = None
    multiplier: Annotated[
        int | None,
        Whole(
            "HP for each point of Constitution; this or HP is required",
            least=0,
            likely=4,
            label="HP multiplier",
            group=ESSENTIAL,
        ),
    ] = None
    hp_bonus: Annotated[int, Whole("HP beyond Constitution × multiplier", group=HIT_POINTS)] = 0
    hp: Annotated[
        int | None,
        Whole("maximum HP, in place of a multiplier and a bonus", least=1, likely=10, label="Max HP", group=HIT_POINTS),
    ] = None
    attributes: Annotated[
        ByType,
        ListOf(
            "other scores, so that they can be damaged and drained",
            by_score(Whole(least=1, likely=10, label="Score")),
            example="str:14,dex:12",
            label="Other scores",
            group=SCORES,
        ),
    ] = ()
    body_save: Annotated[
        int | None, Whole("unless given, the present Constitution modifier", label="Body Save bonus", group=DYING)
    ] = None
    mortal_limit: Annotated[
        int | None,
        Whole(
            "Mortal Wounds that kill; unless given, 3 for a player's character and 0 for others",
            0,
            3,
            label="Mortal Wounds that kill",
            group=DYING,
        ),
    ] = None
    wound_step: Annotated[
        int,
        Percent("the share of HP that each Wound stands for", 1, 100, label="Percent of HP for a Wound", group=DYING),
    ] = 25
    wounds_ignored: Annotated[int, Whole("Wounds that a talent ignores", least=0, group=DYING)] = 0
    dr: Dr = ()
    resist: Resist = ()
    absorb: Absorb = ()
    vulnerable: Vulnerable = ()
    greater_vulnerable: GreaterVulnerable = ()
    fast_healing: FastHealing = 0
    regeneration: Regeneration = 0
    weakness: Annotated[
        tuple[str, ...],
        ListOf(
            "damage types that pause fast healing and regeneration",
            Word(usual=(*ENERGY, *PHYSICAL[:3]), offers=damage_types),
            group=HEALING,
        ),
    ] = ()
    healed_by: Annotated[
        str,
        Word(
            "the energy that heals the creature", offers=healing_energies, usual=("positive", "negative"), group=HEALING
        ),
    ] = "positive"
    mana: Annotated[int, Whole("maximum Mana", least=0, group=SCORES)] = 0
    stamina: Annotated[int, Whole("maximum Stamina", least=0, group=SCORES)] = 0
    tries_to_recover: Annotated[
        bool, YesNo("when stable under 0 HP, risks the hourly check to begin recovering", group=DYING)
    ] = True
