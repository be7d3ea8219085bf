"""A creature's sheet and state, and the facts that follow from them."""

from dataclasses import dataclass

from .words import listed

INCAPACITATING = {"incapacitated", "paralyzed", "petrified", "stunned", "unconscious"}


@dataclass(eq=False)
class Effect:
    """An effect, or with no keys a condition."""

    label: str
    keys: dict
    turns_left: int | None = None  # Of its bearer's turns, how many have yet to begin.
    ends_at: int | None = None
    until: tuple | None = None  # "start" or "end", and whose turn.
    last_turn_begun: bool = False  # The turn that `until=end:` waits for is under way.
    spell: object = None  # The concentration that it hangs on.
    is_reminder: bool = False  # A condition that no rule reads.
    pool: int = 0  # What is left of a form.
    ward: int = 0


class Creature:
    def __init__(self, name, sheet):
        """`sheet` holds the keys of `add`, with each flag as "yes"."""
        self.name = name
        self.sheet = sheet
        self.sheet_hp = self.hp = int(sheet["hp"])
        self.all_dice = []  # The sides of each Hit Die.
        for term in filter(None, sheet.get("hit-dice", "").split("+")):
            count, sides = term.split("d")
            self.all_dice += [int(sides)] * int(count)
        self.dice_left = list(self.all_dice)
        self.level = int(sheet.get("level", len(self.all_dice)))

        self.dead = False
        self.stable = False
        self.successes = self.failures = 0
        self.recovers_at = None
        self.knocked_out_until = None
        self.dying_all_turn = False
        self.temp = 0
        self.temp_from = None
        self.drained = 0
        self.exhaustion = 0
        self.effects = []  # The oldest first.
        self.spell = None
        self.rage_attempts = 0
        self.relentless_used = False
        self.regeneration_stopped = False
        self.may_spend = False
        self.last_long_rest = None

        self.initiative = None
        self.had_turn = False
        self.removed = False

    def has(self, trait):
        return self.sheet.get(trait) == "yes"

    def number(self, field):
        return int(self.sheet.get(field, 0))

    def granting(self, key):
        return [effect for effect in self.effects if key in effect.keys]

    def labelled(self, label):
        return next((effect for effect in self.effects if effect.label == label), None)

    def total(self, key):
        return sum(int(effect.keys[key]) for effect in self.granting(key))

    def max_hp(self, edition):
        """S5-13."""
        maximum = max(self.sheet_hp + self.total("max-hp") - self.drained, 0)
        if edition == 2014 and self.exhaustion >= 4:
            return maximum // 2
        return maximum

    @property
    def makes_death_saves(self):
        return self.sheet.get("death-saves", self.sheet.get("player")) == "yes"

    @property
    def constitution_save(self):
        bonuses = dict(pair.split(":") for pair in listed(self.sheet.get("save-bonus")))
        return int(bonuses["con"]) if "con" in bonuses else self.number("con-mod")

    @property
    def regeneration(self):
        return self.number("regeneration") + self.total("regeneration")

    @property
    def form(self):
        return next(iter(self.granting("form")), None)

    @property
    def can_heal(self):
        return not self.has("swarm") and not self.granting("no-healing")

    @property
    def incapacitated(self):
        return any(effect.label in INCAPACITATING for effect in self.effects)

    @property
    def knocked_out(self):
        return self.knocked_out_until is not None

    @property
    def status(self):
        if self.dead:
            return "dead"
        if self.hp > 0:
            return "unconscious" if self.labelled("unconscious") or self.knocked_out else "ok"
        if self.has("regenerates-at-zero"):
            return "down"
        return "stable" if self.stable else "dying"

    def facts(self, edition):
        facts = {
            "hp": self.hp,
            "max-hp": self.max_hp(edition),
            "status": self.status,
            "dead": self.dead,
            "conscious": self.status == "ok",
            "temp": self.temp,
            "successes": self.successes,
            "failures": self.failures,
            "hit-dice": len(self.dice_left),
            "level": self.level,
            "ward": sum(effect.ward for effect in self.effects),
            "form": self.form.pool if self.form else 0,
            "drained": self.drained,
            "exhaustion": self.exhaustion,
            "concentrating": self.spell is not None,
            "bloodied": not self.dead and self.hp <= self.max_hp(edition) // 2,
        }
        return {fact: "yes" if value is True else "no" if value is False else value for fact, value in facts.items()}
