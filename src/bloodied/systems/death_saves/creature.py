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
    OneOf,
    Pair,
    Tables,
    Text,
    Whole,
    Word,
)

POINTS = ("might", "stamina", "willpower")
EXAMPLE_WOUNDS = {"fire": [f"What a {face} on the d10 does" for face in range(1, 11)]}


class WoundTable(Kind[tuple[str, ...]]):
    """A Wound for each face of the d10, one to a line."""

    def parse(self, text: str) -> tuple[str, ...]:
        entries = tuple(Text(longest=200).parse(line) for line in text.split("\n"))
        if len(entries) != 10:
            raise Invalid(f"A Wound Table has ten entries, not {len(entries)}.")
        return entries

    def show(self, value: tuple[str, ...]) -> str:
        return "\n".join(value)

    def from_data(self, data: Any) -> str:
        return "\n".join(" ".join(str(entry).split()) for entry in data) if isinstance(data, list) else str(data)

    def to_data(self, value: tuple[str, ...]) -> Any:
        return list(value)


SIZE_HP = ListOf("starting HP by Size (DS-1)", Pair(Whole(least=0), "SIZE"), example={"medium": 10, "large": 14})
SIZE_DIE = ListOf("level-up die by Size (DS-2)", Pair(DiceToRoll(), "SIZE"), example={"medium": "1d8"})
WOUND_TABLES = Tables("ten Wounds for each damage type (DS-4)", WoundTable(), example=EXAMPLE_WOUNDS)


class Options(Frozen, frozen=True):
    size_hp: Annotated[tuple[tuple[str, int], ...], SIZE_HP] = ()
    size_die: Annotated[tuple[tuple[str, Dice], ...], SIZE_DIE] = ()
    least_rest_healing: Annotated[int, Whole("the least that an hour's rest restores (DS-12)", least=0)] = 0
    wound_table: Annotated[tuple[tuple[str, tuple[str, ...]], ...], WOUND_TABLES] = ()


Ctx = Context[Options]


class Sheet(BaseSheet, frozen=True):
    hp: Annotated[int | None, Whole("total HP; required unless the option size-hp has its Size", least=1)] = None
    con_mod: Annotated[int, Whole("Constitution modifier")] = 0
    size: Annotated[str | None, Word("its Size", offers=lambda _, options: dict(options.size_hp))] = None
    level: Annotated[int, Whole("its level", least=0)] = 0
    hp_bonus: Annotated[int, Whole("starting HP from traits and abilities, when hp is not given")] = 0
    armor: Annotated[int, Whole("the Armor Pool", least=0)] = 0
    death_saves: Annotated[int, Whole("failures that kill; with 0 it dies at 0 HP", 0, 100)] = 2
    might: Annotated[int, Whole("Might points", least=0)] = 0
    stamina: Annotated[int, Whole("Stamina points", least=0)] = 0
    willpower: Annotated[int, Whole("Willpower points", least=0)] = 0
    spend_points: Annotated[str, OneOf("whether it spends a point on each save", "ask", "always", "never")] = "ask"
    wound_threshold: Annotated[int | None, Whole("a printed figure; else a third of total HP", least=1)] = None
    wounds_per_night: Annotated[int, Whole("Wounds that 8 hours of sleep remove", least=0)] = 1

    @property
    def dies_at_zero(self) -> bool:
        return self.minion or not self.death_saves


class Wound(Frozen, frozen=True):
    type: str
    face: int
    entry: str = ""

    def __str__(self) -> str:
        rolled = f"{self.type} {self.face}" if self.face else self.type
        return f"{rolled}: {self.entry}" if self.entry else rolled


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
