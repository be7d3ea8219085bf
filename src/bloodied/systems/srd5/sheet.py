"""The sheet, and the options that the GM can change."""

from typing import Annotated

from bloodied.kit import (
    DEFENCES,
    ESSENTIAL,
    HOUR,
    BaseSheet,
    Context,
    Dice,
    Duration,
    Frozen,
    Invalid,
    Lasting,
    ListOf,
    OneOf,
    Whole,
    YesNo,
)
from bloodied.systems.srd5.challenge import Challenge
from bloodied.systems.srd5.kinds import (
    Against,
    Defence,
    HitDice,
    Relentless,
    SaveBonus,
    TypeOrAll,
    YesOrMost,
)

DYING, HEALING, SAVES, RATING, RESTS = (
    "Dying and staying up",
    "Healing and regeneration",
    "Saving throws",
    "Level and challenge",
    "Rests",
)
Defences = tuple[Defence, ...]
RESIST = ListOf("damage types that are halved", Against(), label="Resistance", group=DEFENCES)
IMMUNE = ListOf("damage types that do nothing", Against(), label="Immunity", group=DEFENCES)
VULNERABLE = ListOf("damage types that are doubled", Against(), label="Vulnerability", group=DEFENCES)
CLEARED_BY = {"healing": "healing, or becoming stable", "short": "any rest", "long": "a long rest"}


class Options(Frozen, frozen=True):
    edition: Annotated[str, OneOf("2014 is SRD 5.1, and 2024 is SRD 5.2.1", "2014", "2024")] = "2014"
    death_save_dc: Annotated[int, Whole("what a death save must reach", label="Death save DC", group="Death saves")] = (
        10
    )
    failures_clear: Annotated[
        str,
        OneOf(
            "what clears failed death saves",
            *CLEARED_BY,
            names=CLEARED_BY,
            label="Failures are cleared by",
            group="Death saves",
        ),
    ] = "healing"
    short_rest: Annotated[Duration, Lasting("how long a short rest takes", group=RESTS)] = Duration(HOUR)
    long_rest: Annotated[Duration, Lasting("how long a long rest takes", group=RESTS)] = Duration(8 * HOUR)
    long_rests: Annotated[
        str,
        OneOf(
            "one long rest in 24 hours, or any number",
            "daily",
            "any",
            names={"daily": "one in 24 hours", "any": "any number"},
            label="Long rests allowed",
            group=RESTS,
        ),
    ] = "daily"
    long_rest_hp: Annotated[
        str, OneOf("the HP that a long rest restores", "all", "none", label="HP from a long rest", group=RESTS)
    ] = "all"

    def __post_init__(self) -> None:
        if Duration() in (self.short_rest, self.long_rest):
            raise Invalid("A rest must take some time.")


Ctx = Context[Options]


class Sheet(BaseSheet, frozen=True, omit_defaults=True):
    hp: Annotated[int, Whole("hit points when unhurt", least=1, likely=10, label="Max HP")]
    con_mod: Annotated[
        int, Whole("added to Hit Dice and Constitution saves", label="Constitution modifier", group=ESSENTIAL)
    ] = 0
    level: Annotated[int | None, Whole("unless given, the number of Hit Dice", least=0, group=RATING)] = None
    hit_dice: Annotated[
        Dice | None, HitDice("spent to heal after a short rest", example="5d10+1d8", label="Hit Dice", group=ESSENTIAL)
    ] = None
    save_bonus: Annotated[
        tuple[tuple[str, int], ...],
        ListOf(
            "the whole bonus on each ability's saves",
            SaveBonus(),
            example="con:5,dex:2",
            label="Save bonuses",
            group=SAVES,
        ),
    ] = ()
    resist: Annotated[Defences, RESIST] = ()
    immune: Annotated[Defences, IMMUNE] = ()
    vulnerable: Annotated[Defences, VULNERABLE] = ()
    absorb: Annotated[
        Defences, ListOf("damage types that heal instead", Against(), label="Absorption", group=DEFENCES)
    ] = ()
    threshold: Annotated[
        int, Whole("a hit for less than this does nothing", least=0, label="Damage threshold", group=DYING)
    ] = 0
    regeneration: Annotated[int, Whole("HP regained as each turn starts", least=0, group=HEALING)] = 0
    regeneration_stopped_by: Annotated[
        tuple[str, ...], ListOf("damage types that stop regeneration for a turn", TypeOrAll(), group=HEALING)
    ] = ()
    regenerates_at_zero: Annotated[
        bool,
        YesNo(
            "like a troll, dies only on starting a turn at 0 HP unable to regenerate",
            label="Regenerates at 0 HP",
            group=HEALING,
        ),
    ] = False
    relentless: Annotated[
        Relentless | None, YesOrMost("stays at 1 HP once, against any hit or one up to a given size", group=DYING)
    ] = None
    relentless_rage: Annotated[
        bool, YesNo("in a Rage, a Constitution save averts a drop to 0 HP", label="Relentless Rage", group=DYING)
    ] = False
    undead_fortitude: Annotated[
        bool, YesNo("like a zombie, stays at 1 HP on a Constitution save", label="Undead Fortitude", group=DYING)
    ] = False
    death_saves: Annotated[
        bool | None,
        YesNo(
            "without them, 0 HP is death; unless given, only a player's character makes them",
            names={"yes": "always", "no": "never"},
            blank="Only a player's character",
            group=DYING,
        ),
    ] = None
    lucky: Annotated[bool, YesNo("rerolls a 1 on a save, once", group=SAVES)] = False
    save_advantage: Annotated[
        bool,
        YesNo("rolls two dice for a death save, and keeps the higher", label="Advantage on death saves", group=SAVES),
    ] = False
    concentration_advantage: Annotated[
        bool, YesNo("advantage on saves to keep concentrating", label="Advantage on concentration", group=SAVES)
    ] = False
    evasion: Annotated[
        bool, YesNo("a Dexterity save for half damage means none, and a failed one half", group=SAVES)
    ] = False
    swarm: Annotated[bool, YesNo("regains no HP, and gains no temporary HP", group=HEALING)] = False
    cr: Annotated[
        str | None,
        Challenge("a monster's challenge rating, for the XP of a fight", label="Challenge rating", group=RATING),
    ] = None
    xp: Annotated[
        int | None, Whole("the XP for defeating the creature, if not the usual for that rating", least=0, group=RATING)
    ] = None

    def __post_init__(self) -> None:
        if len(self.save_bonus) > len(dict(self.save_bonus)):
            raise Invalid("The save bonuses name an ability twice.")

    @property
    def dies_at_zero(self) -> bool:
        return self.minion or not (self.player if self.death_saves is None else self.death_saves)

    @property
    def all_dice(self) -> tuple[int, ...]:
        """The size of each of its Hit Dice, the largest first."""
        return tuple(sorted(self.hit_dice.sides, reverse=True)) if self.hit_dice else ()

    @property
    def level_or_dice(self) -> int:
        return len(self.all_dice) if self.level is None else self.level

    @property
    def con_save(self) -> int:
        """S5-10."""
        return dict(self.save_bonus).get("con", self.con_mod)
