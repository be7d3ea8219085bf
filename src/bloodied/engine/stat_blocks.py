"""What a creature fights with. It is the same in every system, and nothing that befalls the creature changes it."""

import re
from typing import Annotated, Literal

from msgspec import Struct

from bloodied import limits
from bloodied.errors import Invalid, Misspelt, quoted
from bloodied.kit import ListOf, OneOf, Pair, Percent, Text, Whole, YesNo, changed_fields

AIMS = ("weakest", "random", "merciless", "none")
_ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")


class ByAbility(Pair[int]):
    """An ability and a number, typed as `dex:5`. Any word is an ability. The usual six are cut to three letters."""

    def __init__(self, help: str = "", hint: str = "ABILITY:N") -> None:
        super().__init__(Whole())
        self.help, self.hint = help, hint

    def parse(self, text: str) -> tuple[str, int]:
        ability, number = super().parse(text)
        for name in _ABILITIES:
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
    to_hit: Annotated[int | None, Whole("a d20 plus this must reach the target's ac")] = None
    chance: Annotated[int | None, Percent("it hits if a d100 shows this or less", 0, 100)] = None
    save: Annotated[tuple[str, int] | None, ByAbility("each target saves against this: dex:17", "ABILITY:DC")] = None
    half: Annotated[bool, YesNo("a target that saves takes half")] = False
    heals: Annotated[bool, YesNo("it heals an ally")] = False
    quick: Annotated[bool, YesNo("in a fight, healing with it leaves time to attack")] = False
    times: Annotated[int, Whole("how often in a turn; 0 keeps it for use by hand", 0, limits.TIMES)] = 1
    targets: Annotated[int, Whole("how many it picks in a fight", 1, limits.FIGHTERS)] = 1
    uses: Annotated[int | None, Whole("how often in an encounter", least=1)] = None
    recharge: Annotated[int | None, Recharge("one use, which returns on a d6 of this or more", 1, 6)] = None

    def __post_init__(self) -> None:
        if [self.to_hit is not None, self.chance is not None, self.save is not None, self.heals].count(True) > 1:
            raise Invalid("An action takes at most one of to-hit=, chance=, save= and heals.")
        if self.half and not self.save:
            raise Invalid("half needs a save, as in: save=dex:15 half.")
        if self.quick and not self.heals:
            raise Invalid("Only an action that heals can be quick.")
        if self.uses and self.recharge:
            raise Invalid("Give uses= or recharge=, not both: an action that recharges has one use.")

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

    def __str__(self) -> str:
        """As it would be typed after its label."""
        fields = changed_fields(self).items()
        return " ".join([self.words, *(name if text == "yes" else f"{name}={text}" for name, text in fields)])


class NamedCounter(Struct, frozen=True, omit_defaults=True):
    """What `counter` gives."""

    label: str
    most: int
    refill: Literal["", "turn", "day"] = ""


class StatBlock(Struct, frozen=True, omit_defaults=True):
    ac: Annotated[int | None, Whole("its armor class, which an attack with to-hit= must reach")] = None
    initiative_bonus: Annotated[int, Whole("added when it rolls initiative; the higher wins a tie")] = 0
    save_bonus: Annotated[tuple[tuple[str, int], ...], ListOf("bonuses on saves: dex:5,con:3", ByAbility())] = ()
    aim: Annotated[str | None, OneOf("whom it attacks in a fight; the party weakest, and foes random", *AIMS)] = None
    actions: tuple[CombatAction, ...] = ()
    counters: tuple[NamedCounter, ...] = ()
    not_run: Annotated[tuple[str, ...], ListOf("what it has that is left to the GM, such as spells", Text())] = ()

    def __post_init__(self) -> None:
        if len(self.save_bonus) > len(dict(self.save_bonus)):
            raise Invalid("save-bonus names an ability twice.")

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
