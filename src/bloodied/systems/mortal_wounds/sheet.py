"""The sheet and the options, and the notation for defences."""

from typing import Annotated

from bloodied.kit import (
    BaseSheet,
    Context,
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
    quoted,
    unknown,
)

PHYSICAL = ("bludgeoning", "piercing", "slashing", "physical")
ENERGY = ("acid", "cold", "electricity", "fire", "force", "negative", "poison", "positive", "psychic", "sonic")
CATEGORIES = ("alchemical", "equipment", "natural", "alignment", "material", "typed")
KNOCKOUTS_COUNTED = OneOf("what counts as a knock-out (MW-12)", "unconscious", "below-zero")


class EnergyType(Word):
    def parse(self, text: str) -> str:
        if text.lower() in (*PHYSICAL, "bleed", "precision", "nonlethal"):
            raise Invalid(f"{quoted(text)} already means something else in a hit.")
        return super().parse(text)


class Options(Frozen, frozen=True, cache_hash=True):
    energy_types: Annotated[tuple[str, ...], ListOf("the damage types that are energy (MW-6)", EnergyType())] = ENERGY
    knockouts_counted: Annotated[str, KNOCKOUTS_COUNTED] = "unconscious"
    tended_stops_mortal_saves: Annotated[bool, YesNo("the tended make no Body Save on their turn (MW-13)")] = True
    saves_counted: Annotated[str, OneOf("which Body Saves raise the next (MW-14)", "attempted", "passed")] = "attempted"
    wounds_hinder_recovery: Annotated[bool, YesNo("Wounds apply to MW-15, MW-22 and MW-23")] = True
    least_rest_healing: Annotated[int, Whole("the least that 8 hours of recovering restore (MW-23)", least=0)] = 0

    @property
    def damage_types(self) -> tuple[str, ...]:
        return (*PHYSICAL, *self.energy_types, "bleed")


Ctx = Context[Options]


def energies(_: object, options: Options) -> tuple[str, ...]:
    return options.energy_types


class Reduction(Frozen, frozen=True):
    """One entry of Damage Reduction."""

    category: str
    points: int
    bypass: str = ""


class ReductionKind(Kind[Reduction]):
    hint = "CATEGORY:N[/BYPASS]"

    def parse(self, text: str) -> Reduction:
        entry, slash, bypass = text.partition("/")
        category, points = Pair(Whole(least=0), "CATEGORY").parse(entry)
        if category not in CATEGORIES:
            raise unknown("category of DR", category, CATEGORIES)
        if slash and category in ("equipment", "natural"):
            raise Invalid(f"{category.title()} DR has no bypass word.")
        if category == "typed" and bypass.lower() not in PHYSICAL:
            raise Invalid("Typed DR names the physical type that bypasses it, as in typed:3/bludgeoning.")
        return Reduction(category, points, Word().parse(bypass) if slash else "")

    def show(self, value: Reduction) -> str:
        return f"{value.category}:{value.points}/{value.bypass}".removesuffix("/")


ByType = tuple[tuple[str, int], ...]
BY_TYPE = Pair(Whole(least=0), "TYPE")
Dr = Annotated[tuple[Reduction, ...], ListOf("Damage Reduction: equipment:2,material:5/silver", ReductionKind())]
Resist = Annotated[ByType, ListOf("Resistance: fire:5", BY_TYPE)]
Absorb = Annotated[ByType, ListOf("Absorption: fire:5", BY_TYPE)]
Vulnerable = Annotated[ByType, ListOf("Vulnerability: fire:5", BY_TYPE)]
GreaterVulnerable = Annotated[ByType, ListOf("Greater Vulnerability, a percentage", Pair(Percent(least=0), "TYPE"))]
FastHealing = Annotated[int, Whole("HP regained each turn while alive", least=0)]
Regeneration = Annotated[int, Whole("HP regained each turn, even after death", least=0)]
MULTIPLIER = Whole("HP for each point of Constitution; this or hp is required", least=0)


class Sheet(BaseSheet, frozen=True):
    con: Annotated[int | None, Whole("Constitution score; required", least=1)] = None
    spirit: Annotated[int | None, Whole("Spirit score; required", least=1)] = None
    multiplier: Annotated[int | None, MULTIPLIER] = None
    hp_bonus: Annotated[int, Whole("HP beyond Constitution × multiplier")] = 0
    hp: Annotated[int | None, Whole("maximum HP, in place of multiplier and hp-bonus", least=1)] = None
    attributes: Annotated[ByType, ListOf("other scores: str:14,dex:12", Pair(Whole(least=1)))] = ()
    body_save: Annotated[int | None, Whole("bonus on Body Saves; else the current Constitution modifier")] = None
    mortal_limit: Annotated[int | None, Whole("Mortal Wounds that kill; 3 for a player, else 0", 0, 3)] = None
    wound_step: Annotated[int, Percent("the share of HP that each Wound stands for", 1, 100)] = 25
    wounds_ignored: Annotated[int, Whole("Wounds that a talent lets it ignore", least=0)] = 0
    dr: Dr = ()
    resist: Resist = ()
    absorb: Absorb = ()
    vulnerable: Vulnerable = ()
    greater_vulnerable: GreaterVulnerable = ()
    fast_healing: FastHealing = 0
    regeneration: Regeneration = 0
    weakness: Annotated[tuple[str, ...], ListOf("damage types that pause both", Word())] = ()
    healed_by: Annotated[str, Word("the energy that heals it", offers=energies)] = "positive"
    mana: Annotated[int, Whole("maximum Mana", least=0)] = 0
    stamina: Annotated[int, Whole("maximum Stamina", least=0)] = 0
    tries_to_recover: Annotated[bool, YesNo("it risks the hourly check of MW-23")] = True
