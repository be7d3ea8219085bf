"""What a creature fights with. It is the same in every system, and nothing that befalls the creature changes it."""

import re
from typing import Annotated, Literal

from msgspec import Struct

from bloodied import limits
from bloodied.errors import Invalid, Misspelt, quoted
from bloodied.kit import (
    ABILITY_NAMES,
    ESSENTIAL,
    ListOf,
    OneOf,
    Pair,
    Percent,
    Text,
    Whole,
    YesNo,
    as_label,
    changed_fields,
    counted,
    signed,
)
from bloodied.kit.fields import typed_in_words

AIMS = {"weakest": "the weakest", "random": "anyone still up", "merciless": "anyone, even the fallen", "none": "nobody"}
_FIGHTING = "Armor Class, initiative and saves"


def ability_name(ability: str) -> str:
    return ABILITY_NAMES.get(ability) or as_label(ability)


class ByAbility(Pair[int]):
    """An ability and a number, typed as `dex:5`. Any word is an ability. The usual six are cut to three letters."""

    join = Pair.join

    def __init__(self, number: str, hint: str = "ABILITY:N", help: str = "", likely: int | None = None) -> None:
        super().__init__(Whole(label=number, likely=likely), "ABILITY", ABILITY_NAMES, names=ABILITY_NAMES)
        self.help, self.hint = help, hint

    def parse(self, text: str) -> tuple[str, int]:
        ability, number = super().parse(text)
        for name in map(str.lower, ABILITY_NAMES.values()):
            if ability in (name, name[:3]):
                return name[:3], number
            if sorted(ability) == sorted(name[:3]):
                raise Misspelt(f"Unknown ability {quoted(ability)}. Did you mean '{name[:3]}'?")
        return ability, number


class Recharge(Whole):
    def parse(self, text: str) -> int:
        return super().parse(text.removesuffix("-6"))  # As a stat block prints it: 5-6.


class CombatAction(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """What `action` gives. `words` are for the victim's own hit or healing, which each system reads in its own way."""

    label: str
    words: str = ""
    to_hit: Annotated[int | None, Whole("a d20 plus this must reach the target's AC")] = None
    chance: Annotated[
        int | None, Percent("the attack hits if a d100 shows this or less", 0, 100, likely=50, label="Chance to hit")
    ] = None
    save: Annotated[
        tuple[str, int] | None, ByAbility("DC", "ABILITY:DC", "each target saves against this", likely=13)
    ] = None
    half: Annotated[bool, YesNo("a target that saves takes half", label="Half on a save")] = False
    heals: Annotated[bool, YesNo("the action heals an ally")] = False
    quick: Annotated[bool, YesNo("in a fight, this healing leaves time to attack")] = False
    times: Annotated[int, Whole("how often in a turn; with 0, only by hand", 0, limits.TIMES, label="Times a turn")] = 1
    targets: Annotated[int, Whole("how many are picked when a fight is played out", 1, limits.FIGHTERS)] = 1
    uses: Annotated[int | None, Whole("how often in an encounter", least=1)] = None
    recharge: Annotated[int | None, Recharge("one use, which returns on a d6 of this or more", 1, 6)] = None

    def __post_init__(self) -> None:
        if [self.to_hit is not None, self.chance is not None, self.save is not None, self.heals].count(True) > 1:
            raise Invalid(
                "An action has only one of these: an attack roll, a chance to hit, a save, or healing.",
                advice="Give at most one of to-hit=, chance=, save= and heals.",
            )
        if self.half and not self.save:
            raise Invalid("Half damage needs a save.", advice="Write it as in: save=dex:15 half.")
        if self.quick and not self.heals:
            raise Invalid("Only an action that heals can be quick.")
        if self.uses and self.recharge:
            raise Invalid("An action that recharges has only one use.", advice="Give uses= or recharge=, not both.")

    @property
    def limit(self) -> int | None:
        """How many uses it has, if it is limited."""
        return 1 if self.recharge else self.uses

    @property
    def rolls_to_hit(self) -> bool:
        """Its damage is then rolled for each target that it hits, and not once for all."""
        return self.to_hit is not None or self.chance is not None

    @property
    def always_hits(self) -> bool:
        return not (self.rolls_to_hit or self.save or self.heals)

    def in_words(self) -> str:
        """What follows its label in a sentence: `2d6+4 slashing, +7 to hit, 2 times a turn`."""
        said = ["heals " * self.heals + typed_in_words(self.words)]
        if self.to_hit is not None:
            said.append(f"{signed(self.to_hit) if self.to_hit else '+0'} to hit")
        if self.save:
            said.append(f"DC {self.save[1]} {ability_name(self.save[0])} save" + " for half" * self.half)
        said += [f"{self.chance}% to hit"] * (self.chance is not None) + ["quick"] * self.quick
        said += [f"{self.times} times a turn" if self.times else "only by hand"] * (self.times != 1)
        said += [counted(self.targets, "target")] * (self.targets > 1)
        said += [f"{counted(self.uses or 0, 'use')} in an encounter"] * bool(self.uses)
        said += [f"recharge {self.recharge}" + "–6" * (self.recharge != 6)] * bool(self.recharge)
        return ", ".join(said)

    def __str__(self) -> str:
        """As it would be typed after its label."""
        fields = changed_fields(self).items()
        return " ".join([self.words, *(name if text == "yes" else f"{name}={text}" for name, text in fields)])


class NamedCounter(Struct, frozen=True, omit_defaults=True):
    """What `counter` gives."""

    label: str
    most: int
    refill: Literal["", "turn", "day"] = ""


_AIM = OneOf(
    "who is attacked when a fight is played out; unless this is set, the party picks the weakest, and foes anyone",
    *AIMS,
    names=AIMS,
    label="Aims at",
    group=_FIGHTING,
)


class StatBlock(Struct, frozen=True, omit_defaults=True):
    ac: Annotated[int | None, Whole("the Armor Class, which an attack roll must reach", likely=10, group=ESSENTIAL)] = (
        None
    )
    initiative_bonus: Annotated[int, Whole("added to an initiative roll; the higher wins a tie", group=_FIGHTING)] = 0
    save_bonus: Annotated[
        tuple[tuple[str, int], ...],
        ListOf("the bonus on each ability's saves", ByAbility("Bonus"), label="Save bonuses", group=_FIGHTING),
    ] = ()
    aim: Annotated[str | None, _AIM] = None
    actions: tuple[CombatAction, ...] = ()
    counters: tuple[NamedCounter, ...] = ()
    not_run: Annotated[
        tuple[str, ...],
        ListOf("abilities that bloodied does not run, such as spells", Text(), label="Left to the GM", group=_FIGHTING),
    ] = ()

    def __post_init__(self) -> None:
        if len(self.save_bonus) > len(dict(self.save_bonus)):
            raise Invalid("The save bonuses name an ability twice.")

    @property
    def usual_attacks(self) -> list[CombatAction]:
        """F-3: each unlimited attack, as many times as it is made in a turn."""
        return [each for each in self.actions if not (each.heals or each.limit) for _ in range(each.times)]

    @property
    def actions_and_counters(self) -> list[CombatAction | NamedCounter]:
        return [*self.actions, *self.counters]

    @property
    def not_run_in_words(self) -> list[str]:
        """A sentence for each kind that a bracket names, so that a caster's "(spell)" is said only once."""
        kinds: dict[str, list[str]] = {}
        for each in self.not_run:
            name, kind = re.split(r"(?= \(\w+\)$)|$", each, maxsplit=1)
            kinds.setdefault(kind, []).append(name)
        return [f"Not run{kind}: {', '.join(names)}." for kind, names in sorted(kinds.items())]

    @property
    def has_limits(self) -> bool:
        """Whether it has anything that can be used up."""
        return bool(self.counters) or any(each.limit for each in self.actions)
