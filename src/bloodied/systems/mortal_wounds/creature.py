"""The state, and the values derived from it (MW-2, MW-3, MW-8, MW-10)."""

from bloodied.kit import Frozen
from bloodied.systems.mortal_wounds.sheet import Sheet
from bloodied.systems.mortal_wounds.traits import ActiveEffect, Traits


class Resting(Frozen, frozen=True):
    kind: str
    seconds: int
    cared_for: bool
    attribute: str | None


class Stupor(Frozen, frozen=True):
    """MW-12: the hours of unconsciousness after too many knock-outs. `nth` counts those beyond the free ones."""

    nth: int
    hours: int


class State(Frozen, frozen=True, omit_defaults=True):
    traits: Traits
    hp: int
    mana: int
    stamina: int
    nonlethal: int = 0
    scarred: bool = False
    # What happens under 0 HP. A `defiant` creature has acted offensively while dying, so it is not defeated.
    stable: bool = False
    tended: bool = False
    recovering: bool = False
    defiant: bool = False
    knocked_out: bool = False
    knockouts: int = 0
    stupor: Stupor | None = None
    saves: int = 0
    critical_rating: int = 0
    mortal_wounds: int = 0
    # Death and regeneration. A dead creature may regenerate, unless it is also `slain` or `beheaded`.
    dead: bool = False
    slain: bool = False
    beheaded: bool = False
    healing_paused: bool = False
    # Rests.
    resting: Resting | None = None
    had_short_rest: bool = False
    had_long_rest: bool = False

    @property
    def sheet(self) -> Sheet:
        return self.traits.sheet

    @property
    def effects(self) -> tuple[ActiveEffect, ...]:
        return self.traits.effects

    @property
    def max_hp(self) -> int:
        return self.traits.max_hp

    @property
    def wounds(self) -> int:
        """MW-2."""
        sheet, max_hp = self.traits.sheet, self.traits.max_hp
        missing = max_hp - max(0, self.hp)
        return max(0, 100 * missing // (sheet.wound_step * max_hp) - sheet.wounds_ignored)

    @property
    def conscious(self) -> bool:
        """MW-8, MW-11, MW-12."""
        return not (self.dead or self.knocked_out or self.stupor or (self.nonlethal and self.nonlethal >= self.hp))

    @property
    def dying(self) -> bool:
        return self.hp < 0 and not self.stable and not self.dead

    @property
    def defeated(self) -> bool:
        return self.dying and not self.defiant

    @property
    def status(self) -> str:
        if not self.conscious:
            return "dead" if self.dead else "unconscious"
        return "dying" if self.dying else "disabled" if self.hp <= 0 else "ok"

    @property
    def body_save_target(self) -> int:
        """MW-14."""
        return 10 + 2 * self.saves + self.critical_rating

    @property
    def regenerates(self) -> bool:
        """MW-20."""
        return self.traits.regeneration > 0 and not self.slain and not self.beheaded

    @property
    def dead_for_good(self) -> bool:
        """MW-20: it is dead, and is not regenerating."""
        return self.dead and not self.regenerates

    @property
    def quarter(self) -> int:
        """MW-24: a quarter of maximum HP, which is what a Long Rest restores."""
        return max(1, self.max_hp // 4)
