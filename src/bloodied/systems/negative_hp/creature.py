"""The sheet, the state, and the values derived from them (NH-1 to NH-3, NH-7)."""

from typing import Annotated

from bloodied.kit import ESSENTIAL, BaseSheet, Context, Frozen, Whole, YesNo

OTHER_SCORES, ACTING = "Other scores", "Acting under 0 HP"
SCORES = {"str": "str_", "int": "int_", "wis": "wis", "dex": "dex", "con": "con", "cha": "cha"}


class Options(Frozen, frozen=True):
    daily_healing: Annotated[int, Whole("HP regained each 24 hours", least=0)] = 0


Ctx = Context[Options]


class Sheet(BaseSheet, frozen=True):
    hp: Annotated[int, Whole("hit points when unhurt", least=1, likely=10, label="Max HP")]
    level: Annotated[
        int | None,
        Whole(
            "with a level, death comes at −10 and not −4; unless given, 1 for a player's character",
            least=0,
            group=ESSENTIAL,
        ),
    ] = None
    str_: Annotated[
        int | None, Whole("the Strength score", least=0, likely=10, label="Strength", group=OTHER_SCORES)
    ] = None
    int_: Annotated[
        int | None,
        Whole(
            "the Intelligence score; this or Wisdom is required",
            least=0,
            likely=10,
            label="Intelligence",
            group=OTHER_SCORES,
        ),
    ] = None
    wis: Annotated[
        int | None,
        Whole(
            "the Wisdom score, for checks to stay awake; unless given, Intelligence",
            least=0,
            likely=10,
            label="Wisdom",
            group=ESSENTIAL,
        ),
    ] = None
    dex: Annotated[
        int | None, Whole("the Dexterity score", least=0, likely=10, label="Dexterity", group=OTHER_SCORES)
    ] = None
    con: Annotated[
        int | None, Whole("the Constitution score", least=0, likely=10, label="Constitution", group=OTHER_SCORES)
    ] = None
    cha: Annotated[
        int | None, Whole("the Charisma score", least=0, likely=10, label="Charisma", group=OTHER_SCORES)
    ] = None
    ap: Annotated[
        int, Whole("action points, after armor and encumbrance", least=0, label="Action points", group=ACTING)
    ] = 5
    berserker: Annotated[bool, YesNo("turns berserk on panicking", group=ACTING)] = False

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
