"""The state, and the values derived from it."""

from bloodied.kit import Frozen, OngoingDamage, find_effect
from bloodied.systems.srd5.sheet import Defences, Sheet

INCAPACITATING = ("Incapacitated", "Paralyzed", "Petrified", "Stunned", "Unconscious")
OTHER_CONDITIONS = (
    *("Blinded", "Charmed", "Deafened", "Frightened", "Grappled"),
    *("Invisible", "Poisoned", "Prone", "Restrained"),
)
MOST_EXHAUSTION = 6


class ActiveEffect(Frozen, frozen=True, omit_defaults=True):
    """S5-12: what an effect grants. `ward` and `form` are their full sizes, and the state has what is left of them."""

    label: str
    resist: Defences = ()
    immune: Defences = ()
    vulnerable: Defences = ()
    max_hp: int = 0
    ward: int | None = None
    form: int | None = None
    ongoing: tuple[OngoingDamage, ...] = ()
    regeneration: int = 0
    death_ward: bool = False
    no_healing: bool = False
    save_advantage: bool = False
    while_conscious: bool = False


class Resting(Frozen, frozen=True):
    long: bool
    seconds: int
    spend: int = 0


class State(Frozen, frozen=True, omit_defaults=True):
    sheet: Sheet
    hp: int
    dice_left: tuple[int, ...]
    """The size of each unspent Hit Die, the largest first."""
    edition: str = "2014"
    """A copy of the option, since its maximum HP and its card depend on it."""
    temp: int = 0
    temp_from: str = ""
    """The label of the effect that its temporary HP end with."""
    ward: int = 0
    form: int = 0
    effects: tuple[ActiveEffect, ...] = ()
    """The oldest first."""
    concentration: str = ""
    drained: int = 0
    exhaustion: int = 0
    successes: int = 0
    failures: int = 0
    stable: bool = False
    hours_to_wake: int = 0
    """S5-6: the hours until a stable creature wakes, counting the one under way, or 0 until that d4 is rolled."""
    knocked_out: bool = False
    """S5-3, in 2024: unconscious above 0 HP."""
    dead: bool = False
    relentless_used: bool = False
    rage_attempts: int = 0
    regeneration_stopped: bool = False
    resting: Resting | None = None
    may_spend: bool = False
    """S5-8: it has just rested, and may spend Hit Dice."""
    rested: bool = False
    """S5-8: its last long rest ended less than 24 hours ago."""

    def bears(self, label: str) -> bool:
        return find_effect(self.effects, label) is not None

    @property
    def revised(self) -> bool:
        """It plays by the 2024 rules."""
        return self.edition == "2024"

    @property
    def maximum_is_halved(self) -> bool:
        return self.exhaustion >= 4 and not self.revised

    @property
    def max_hp(self) -> int:
        """S5-13."""
        total = self.sheet.hp - self.drained
        for effect in self.effects:
            total += effect.max_hp
        return max(0, total // 2 if self.maximum_is_halved else total)

    @property
    def hit_dice(self) -> int:
        return len(self.dice_left)

    @property
    def level(self) -> int:
        return self.sheet.level_or_dice

    @property
    def status(self) -> str:
        if self.dead:
            return "dead"
        if self.hp:
            return "unconscious" if self.knocked_out or (self.effects and self.bears("Unconscious")) else "ok"
        if self.sheet.regenerates_at_zero:
            return "down"
        return "stable" if self.stable else "dying"

    @property
    def conscious(self) -> bool:
        return self.status == "ok"

    @property
    def dying(self) -> bool:
        return self.status == "dying"

    @property
    def incapacitated(self) -> bool:
        return not self.conscious or any(map(self.bears, INCAPACITATING))

    @property
    def bloodied(self) -> bool:
        return not self.dead and 2 * self.hp <= self.max_hp

    @property
    def concentrating(self) -> bool:
        return bool(self.concentration)

    @property
    def ward_effect(self) -> ActiveEffect | None:
        return next((each for each in self.effects if each.ward is not None), None)

    @property
    def form_effect(self) -> ActiveEffect | None:
        return next((each for each in self.effects if each.form is not None), None)

    @property
    def death_ward(self) -> ActiveEffect | None:
        return next((each for each in self.effects if each.death_ward), None)

    @property
    def regeneration(self) -> int:
        return self.sheet.regeneration + sum([each.regeneration for each in self.effects])

    @property
    def healing_barred_by(self) -> str:
        """S5-7: what keeps it from regaining HP, if anything does."""
        return "being a swarm" if self.sheet.swarm else next((it.label for it in self.effects if it.no_healing), "")
