"""The sheet, the state, and the values derived from them."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

from bloodied.kit import (
    DEFENCES,
    ESSENTIAL,
    BaseSheet,
    Context,
    Dice,
    DiceToRoll,
    FromOptions,
    Frozen,
    Invalid,
    Kind,
    ListOf,
    OneOf,
    Pair,
    Tables,
    Text,
    Whole,
    Word,
)

LONGEST_NAME = 30
POINTS = ("might", "stamina", "willpower")
SIZES = ("tiny", "small", "medium", "large", "huge", "gargantuan")
USUAL_TYPES = ("slashing", "piercing", "bludgeoning", "fire", "cold", "acid", "poison", "lightning")
HIT_POINTS, DYING, POOLS = "Size and level", "Wounds and dying", "Might, Stamina and Willpower"
EXAMPLE_WOUNDS = {"fire": [f"What a {face} on the d10 does" for face in range(1, 11)]}


class WoundTable(Kind[tuple[str, ...]]):
    """A Wound for each face of the d10, one to a line."""

    label = "Wounds"
    each = Text(longest=200, label="Wound")
    count = 10

    def parse(self, text: str) -> tuple[str, ...]:
        entries = tuple(self.each.parse(line) for line in text.split("\n"))
        if len(entries) != self.count:
            raise Invalid(f"A Wound Table has ten entries, not {len(entries)}.")
        return entries

    def show(self, value: tuple[str, ...]) -> str:
        return "\n".join(value)

    def in_words(self, value: tuple[str, ...]) -> str:
        return "; ".join(f"{face}: {entry}" for face, entry in enumerate(value, 1))

    def split(self, text: str) -> Sequence[str]:
        return text.split("\n") if text else [""] * self.count

    def join(self, texts: Sequence[str]) -> str:
        if any(texts) and not all(texts):
            raise Invalid(f"Row {texts.index('') + 1} is blank. A Wound Table needs a Wound for each face of the d10.")
        return "\n".join(texts) if any(texts) else ""

    def from_data(self, data: Any) -> str:
        return "\n".join(" ".join(str(entry).split()) for entry in data) if isinstance(data, list) else str(data)

    def to_data(self, value: tuple[str, ...]) -> Any:
        return list(value)


SIZE_HP = ListOf(
    "starting HP by Size",
    Pair(Whole(least=0, label="HP"), "SIZE", SIZES),
    label="HP by Size",
    example={"medium": 10, "large": 14},
)
SIZE_DIE = ListOf(
    "the die rolled for HP at each level",
    Pair(DiceToRoll(label="Die", usual=("1d4", "1d6", "1d8", "1d10", "1d12")), "SIZE", SIZES),
    label="Level die by Size",
    example={"medium": "1d8"},
)
WOUND_TABLES = Tables(
    "ten Wounds for each damage type",
    WoundTable(),
    "TYPE",
    usual=USUAL_TYPES,
    label="Wound Tables",
    example=EXAMPLE_WOUNDS,
)


class Options(Frozen, frozen=True):
    size_hp: Annotated[tuple[tuple[str, int], ...], SIZE_HP] = ()
    size_die: Annotated[tuple[tuple[str, Dice], ...], SIZE_DIE] = ()
    least_rest_healing: Annotated[
        int, Whole("the fewest HP that an hour's rest restores", least=0, label="Least HP from rest")
    ] = 0
    wound_table: Annotated[tuple[tuple[str, tuple[str, ...]], ...], WOUND_TABLES] = ()


Ctx = Context[Options]


@FromOptions
def sizes(options: Options) -> list[str]:
    return list(dict.fromkeys([*SIZES, *dict(options.size_hp), *dict(options.size_die)]))


class Sheet(BaseSheet, frozen=True):
    hp: Annotated[
        int | None,
        Whole(
            "total HP; required unless the house rules give HP for the Size",
            least=1,
            likely=10,
            label="Max HP",
            group=ESSENTIAL,
        ),
    ] = None
    con_mod: Annotated[
        int, Whole("adds to the HP from rest, Size and levels", label="Constitution modifier", group=ESSENTIAL)
    ] = 0
    size: Annotated[
        str | None,
        Word(
            "for the house rules that give HP and a level die by Size",
            offers=sizes,
            usual=SIZES,
            group=HIT_POINTS,
        ),
    ] = None
    level: Annotated[int, Whole("levels gained so far", least=0, group=HIT_POINTS)] = 0
    hp_bonus: Annotated[
        int, Whole("starting HP from traits and abilities, when HP come from Size", group=HIT_POINTS)
    ] = 0
    armor: Annotated[
        int, Whole("the Armor Pool, which takes damage first", least=0, label="Armor Pool", group=DEFENCES)
    ] = 0
    death_saves: Annotated[
        int,
        Whole(
            "failed Death Saving Throws that kill; with none, 0 HP is death",
            0,
            100,
            label="Failures that kill",
            group=DYING,
        ),
    ] = 2
    might: Annotated[int, Whole("Might points", least=0, group=POOLS)] = 0
    stamina: Annotated[int, Whole("Stamina points", least=0, group=POOLS)] = 0
    willpower: Annotated[int, Whole("Willpower points", least=0, group=POOLS)] = 0
    spend_points: Annotated[
        str,
        OneOf(
            "whether to spend a point for +2 on each Death Saving Throw",
            "ask",
            "always",
            "never",
            names={"ask": "ask each time"},
            label="Spend points on saves",
            group=POOLS,
        ),
    ] = "ask"
    wound_threshold: Annotated[
        int | None, Whole("unless given, a third of total HP", least=1, label="Wound Threshold", group=DYING)
    ] = None
    wounds_per_night: Annotated[
        int, Whole("Wounds that 8 hours of sleep remove", least=0, label="Wounds healed a night", group=DYING)
    ] = 1

    @property
    def dies_at_zero(self) -> bool:
        return self.minion or not self.death_saves


class Wound(Frozen, frozen=True):
    type: str
    face: int
    entry: str = ""

    @property
    def rolled(self) -> str:
        return f"{self.type} {self.face}" if self.face else self.type

    @property
    def name(self) -> str:
        """Short enough for a tag: how the Wound Table's entry begins, if there is one."""
        name = re.split(r"[:;,.] | \(", self.entry)[0] or self.rolled
        return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1].rstrip()}…"

    def __str__(self) -> str:
        return f"{self.rolled}: {self.entry}" if self.entry else self.rolled


class Resting(Frozen, frozen=True):
    seconds: int
    asleep: bool
    wound: int = 1


class State(Frozen, frozen=True):
    sheet: Sheet
    hp: int
    armor: int
    might: int
    stamina: int
    willpower: int
    wounds: tuple[Wound, ...] = ()
    successes: int = 0
    failures: int = 0
    fate_dice: int = 0
    stable: bool = False
    dead: bool = False
    resting: Resting | None = None
    hours_slept: int = 0

    @property
    def max_hp(self) -> int:
        return self.sheet.hp or 1

    @property
    def wound_threshold(self) -> int:
        """DS-4: a third of total HP, rounded up."""
        return self.sheet.wound_threshold or (self.max_hp + 2) // 3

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

    @property
    def asleep(self) -> bool:
        return self.resting is not None and self.resting.asleep
