"""The sheet, the state, and the values derived from them (NH-1 to NH-3, NH-7)."""

from typing import Annotated

from bloodied.kit import BaseSheet, Context, Frozen, Whole, YesNo

SCORES = {"str": "str_", "int": "int_", "wis": "wis", "dex": "dex", "con": "con", "cha": "cha"}


class Options(Frozen, frozen=True):
    daily_healing: Annotated[int, Whole("HP regained each 24 hours (NH-9)", least=0)] = 0


Ctx = Context[Options]


class Sheet(BaseSheet, frozen=True):
    hp: Annotated[int, Whole("maximum HP", least=1)]
    level: Annotated[int | None, Whole("1 or more makes it levelled; 1 for a player, else 0", least=0)] = None
    str_: Annotated[int | None, Whole("Strength", least=0)] = None
    int_: Annotated[int | None, Whole("Intelligence; this or wis is required", least=0)] = None
    wis: Annotated[int | None, Whole("Wisdom; equals int if not given", least=0)] = None
    dex: Annotated[int | None, Whole("Dexterity", least=0)] = None
    con: Annotated[int | None, Whole("Constitution", least=0)] = None
    cha: Annotated[int | None, Whole("Charisma", least=0)] = None
    ap: Annotated[int, Whole("action points, after armor and encumbrance", least=0)] = 5
    berserker: Annotated[bool, YesNo("it turns berserk when it panics")] = False

    @property
    def levelled(self) -> bool:
        return self.player if self.level is None else self.level > 0

    @property
    def death_line(self) -> int:
        """NH-1."""
        return 0 if self.minion else -10 if self.levelled else -4

    @property
    def check_line(self) -> int:
        """NH-5."""
        return -4 if self.levelled else -2

    def score(self, name: str) -> int | None:
        given: int | None = getattr(self, SCORES[name])
        return self.int_ if given is None and name == "wis" else given


class State(Frozen, frozen=True):
    sheet: Sheet
    hp: int
    awake: bool = True
    dead: bool = False

    @property
    def max_hp(self) -> int:
        return self.sheet.hp

    @property
    def conscious(self) -> bool:
        return self.awake and not self.dead

    @property
    def status(self) -> str:
        if not self.conscious:
            return "dead" if self.dead else "unconscious"
        return "weakened" if self.hp < 0 else "ok"

    @property
    def tenths(self) -> int:
        """NH-2: how many tenths of its scores and action points it has."""
        if self.dead:
            return 0
        return 10 + min(0, self.hp) * (1 if self.sheet.levelled else 3)

    def present(self, normal: int) -> int | float:
        whole, tenths = divmod(normal * self.tenths, 10)
        return (10 * whole + tenths) / 10 if tenths else whole

    @property
    def ap(self) -> int | float:
        return self.present(self.sheet.ap)

    @property
    def whole_ap(self) -> int:
        return self.sheet.ap * self.tenths // 10

    @property
    def words(self) -> int:
        return 4 * self.sheet.ap * self.tenths // 10

    @property
    def bonuses_lost(self) -> bool:
        return self.hp < 0

    @property
    def panicked(self) -> bool:
        return self.conscious and self.hp < 0 and not self.sheet.levelled

    @property
    def berserk(self) -> bool:
        return self.panicked and self.sheet.berserker
