"""The sheet, the state, and the values derived from them."""

from typing import Annotated, Any

from bloodied.kit import (
    BaseSheet,
    Context,
    Dice,
    DiceToRoll,
    Frozen,
    Invalid,
    Kind,
    ListOf,
    Whole,
    Word,
    YesNo,
    quoted,
    unknown,
)

TYPES = (
    "slashing",
    "piercing",
    "bludgeoning",
    "acid",
    "cold",
    "fire",
    "force",
    "lightning",
    "necrotic",
    "poison",
    "psychic",
    "radiant",
    "thunder",
    "untyped",
)
Ctx = Context[Any]


def damage_type(word: str) -> str:
    if word not in TYPES:
        raise unknown("damage type", word, TYPES)
    return word


class Defence(Frozen, frozen=True):
    """A damage type, and the tags that bypass the defence against it."""

    type: str
    unless: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "/".join((self.type, *self.unless))


class Against(Kind[Defence]):
    """A damage type and the tags that bypass the defence, typed as `slashing/silver/magical`."""

    hint = "TYPE[/TAG]"
    choices = TYPES

    def parse(self, text: str) -> Defence:
        kind, *tags = (Word().parse(word.strip()) for word in text.split("/"))
        return Defence(damage_type(kind), tuple(tags))


class HitDice(DiceToRoll):
    """Dice of one size, with nothing added or dropped."""

    def parse(self, text: str) -> Dice:
        dice = super().parse(text)
        if not dice.sides or dice != Dice.of(len(dice.sides), dice.sides[0]):
            raise Invalid(f"{quoted(text)}: Hit Dice are of one size with nothing added, as in 3d8.")
        return dice


class Sheet(BaseSheet, frozen=True):
    hp: Annotated[int, Whole("maximum HP", least=1)]
    con_mod: Annotated[int, Whole("Constitution modifier")] = 0
    hit_dice: Annotated[Dice | None, HitDice("its Hit Dice, as in 3d8")] = None
    resist: Annotated[tuple[Defence, ...], ListOf("damage types that are halved", Against())] = ()
    immune: Annotated[tuple[Defence, ...], ListOf("damage types that do nothing", Against())] = ()
    vulnerable: Annotated[tuple[Defence, ...], ListOf("damage types that are doubled", Against())] = ()
    death_saves: Annotated[bool | None, YesNo("it makes death saves; unless given, only a player does")] = None
    lucky: Annotated[bool, YesNo("it rerolls a 1 on a death save, once")] = False
    save_advantage: Annotated[bool, YesNo("it has advantage on death saves")] = False

    @property
    def dies_at_zero(self) -> bool:
        return self.minion or not (self.player if self.death_saves is None else self.death_saves)

    @property
    def most_hit_dice(self) -> int:
        return len(self.hit_dice.sides) if self.hit_dice else 0


class Resting(Frozen, frozen=True):
    long: bool
    spend: int = 0


class State(Frozen, frozen=True):
    sheet: Sheet
    hp: int
    hit_dice: int
    temp: int = 0
    successes: int = 0
    failures: int = 0
    stable: bool = False
    hours_to_wake: int = 0
    """S5-6: the hours after which a stable creature wakes, or 0 until that d4 is rolled."""
    dead: bool = False
    resting: Resting | None = None
    rested: bool = False
    """S5-8: its last long rest began less than 24 hours ago."""

    @property
    def max_hp(self) -> int:
        return self.sheet.hp

    @property
    def status(self) -> str:
        if self.dead:
            return "dead"
        if self.hp:
            return "ok"
        return "stable" if self.stable else "dying"

    @property
    def conscious(self) -> bool:
        return self.status == "ok"

    @property
    def dying(self) -> bool:
        return self.status == "dying"
