"""The sheet, and the options that the GM can change."""

from typing import Annotated

from bloodied.kit import HOUR, BaseSheet, Context, Dice, Duration, Frozen, Invalid, Lasting, ListOf, OneOf, Whole, YesNo
from bloodied.systems.srd5.challenge import Challenge
from bloodied.systems.srd5.kinds import Against, Defence, HitDice, Relentless, SaveBonus, TypeOrAll, YesOrMost

Defences = tuple[Defence, ...]
RESIST = ListOf("damage types that are halved", Against())
IMMUNE = ListOf("damage types that do nothing", Against())
VULNERABLE = ListOf("damage types that are doubled", Against())


class Options(Frozen, frozen=True):
    edition: Annotated[str, OneOf("SRD 5.1, or SRD 5.2.1", "2014", "2024")] = "2014"
    death_save_dc: Annotated[int, Whole("what a death save must reach")] = 10
    failures_clear: Annotated[str, OneOf("what clears failed death saves", "healing", "short", "long")] = "healing"
    short_rest: Annotated[Duration, Lasting("how long a short rest takes")] = Duration(HOUR)
    long_rest: Annotated[Duration, Lasting("how long a long rest takes")] = Duration(8 * HOUR)
    long_rests: Annotated[str, OneOf("one long rest in 24 hours, or any number", "daily", "any")] = "daily"
    long_rest_hp: Annotated[str, OneOf("the HP that a long rest restores", "all", "none")] = "all"

    def __post_init__(self) -> None:
        if Duration() in (self.short_rest, self.long_rest):
            raise Invalid("A rest must take some time.")


Ctx = Context[Options]


class Sheet(BaseSheet, frozen=True, omit_defaults=True):
    hp: Annotated[int, Whole("maximum HP", least=1)]
    con_mod: Annotated[int, Whole("Constitution modifier")] = 0
    level: Annotated[int | None, Whole("its level; unless given, its number of Hit Dice", least=0)] = None
    hit_dice: Annotated[Dice | None, HitDice("its Hit Dice, as in 3d8 or 5d10+1d8")] = None
    save_bonus: Annotated[tuple[tuple[str, int], ...], ListOf("bonuses on saves: con:5,dex:2", SaveBonus())] = ()
    resist: Annotated[Defences, RESIST] = ()
    immune: Annotated[Defences, IMMUNE] = ()
    vulnerable: Annotated[Defences, VULNERABLE] = ()
    absorb: Annotated[Defences, ListOf("damage types that heal it instead", Against())] = ()
    threshold: Annotated[int, Whole("a hit for less than this does nothing", least=0)] = 0
    regeneration: Annotated[int, Whole("HP that it regains as each of its turns starts", least=0)] = 0
    regeneration_stopped_by: Annotated[
        tuple[str, ...], ListOf("damage types that stop it for a turn", TypeOrAll())
    ] = ()
    regenerates_at_zero: Annotated[bool, YesNo("like a troll, it dies only if it starts a turn unable to")] = False
    relentless: Annotated[Relentless | None, YesOrMost("it stays at 1 HP once, against any hit or up to N: yes,7")] = (
        None
    )
    relentless_rage: Annotated[bool, YesNo("in a Rage, a Constitution save keeps it from 0 HP")] = False
    undead_fortitude: Annotated[bool, YesNo("like a zombie, a Constitution save keeps it at 1 HP")] = False
    death_saves: Annotated[bool | None, YesNo("it makes death saves; unless given, only a player does")] = None
    lucky: Annotated[bool, YesNo("it rerolls a 1 on a save, once")] = False
    save_advantage: Annotated[bool, YesNo("it has advantage on death saves")] = False
    concentration_advantage: Annotated[bool, YesNo("it has advantage on saves to keep concentrating")] = False
    evasion: Annotated[bool, YesNo("a Dexterity save for half damage means none, and a failed one half")] = False
    swarm: Annotated[bool, YesNo("it regains no HP, and gains no temporary HP")] = False
    cr: Annotated[str | None, Challenge("a monster's challenge rating, for the XP of a fight")] = None
    xp: Annotated[int | None, Whole("the XP that it is worth, if not the usual for its cr", least=0)] = None

    def __post_init__(self) -> None:
        if len(self.save_bonus) > len(dict(self.save_bonus)):
            raise Invalid("save-bonus names an ability twice.")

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
