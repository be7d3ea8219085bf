"""The named paragraphs of a stat block, and the actions that are made of them."""

import re
from dataclasses import dataclass, field
from typing import Literal

from bloodied import limits
from bloodied.dice import Dice
from bloodied.errors import Invalid
from bloodied.language.line import plain
from bloodied.rosters.defences import TYPES

DAMAGE_TYPES = TYPES.split("|")
Section = Literal["trait", "action", "bonus", "reaction", "legendary", "lair", "spell"]
Part = tuple[str, str]
"""An amount such as `2d6+4`, and its type of damage if it has one."""
_FEET_FOR_EACH_TARGET = {"cone": 10, "line": 30}
_MOST_TARGETS = 6
_USUAL_AC = 13


def as_label(name: str) -> str:
    """A name that is safe in a list of actions and in `not-run`."""
    name = "".join(letter for letter in plain(name) if letter.isprintable() and letter not in ",;=<>#!\\")
    return plain(name.replace('"', "'"))[: limits.NAME].strip(" .:")


def targets_in(shape: str, feet: int) -> int:
    """How many creatures an area is taken to hold. `feet` is its length, radius or side."""
    return max(1, min(_MOST_TARGETS, -(-feet // _FEET_FOR_EACH_TARGET.get(shape, 5))))


@dataclass
class Action:
    label: str
    parts: list[Part]
    to_hit: int | None = None
    save: tuple[str, int] | None = None
    half: bool = False
    heals: bool = False
    targets: int = 1
    uses: int | None = None
    recharge: int | None = None
    tags: list[str] = field(default_factory=list)
    kind: str = ""
    """Such as `melee weapon` or `melee or ranged spell`."""
    conditional: bool = False
    """It needs something that a fight does not track, such as a grappled target or a weapon that is not in hand."""
    loading: bool = False
    times: int = 0

    @property
    def is_limited(self) -> bool:
        return bool(self.uses or self.recharge)

    @property
    def mean(self) -> float:
        """Its average damage to all its targets, if it hits. Raises `Invalid` if it could not be typed."""
        numbers = self.to_hit, self.save and self.save[1], self.uses
        if not 0 < len(self.parts) <= limits.LIST or any(abs(each or 0) > limits.NUMBER for each in numbers):
            raise Invalid("It is out of range.")
        dice = Dice.parse("+".join(amount for amount, _ in self.parts).replace("+-", "-"))
        rolled = sum(term.sign * term.count * (term.sides + 1) / 2 for term in dice.terms)
        return (rolled + dice.flat) * self.targets

    @property
    def worth(self) -> float:
        """Its average damage when misses are counted, to rank it among a creature's own actions."""
        bonus = self.to_hit if self.to_hit is not None else self.save[1] - 8 if self.save else 0
        return self.mean * min(max(21 + bonus - _USUAL_AC, 1), 19) / 20

    def __str__(self) -> str:
        """As it is typed in `action-list`."""
        keys = {
            "to-hit": self.to_hit,
            "save": self.save and f"{self.save[0]}:{self.save[1]}",
            "tags": ",".join(dict.fromkeys(self.tags)) or None,
            "targets": self.targets if self.targets > 1 else None,
            "uses": None if self.recharge else self.uses,
            "recharge": self.recharge,
            "times": self.times if self.times != 1 else None,
        }
        words = [f'"{self.label}"', " + ".join(" ".join(part).strip() for part in self.parts)]
        words += ["half"] * self.half + ["heals"] * self.heals
        return " ".join(words + [f"{key}={value}" for key, value in keys.items() if value is not None])


@dataclass
class Feature:
    """A trait, an action or the like. Its name may end with its limit, as in `Fire Breath (Recharge 5-6)`."""

    section: Section
    name: str
    text: str = ""
    actions: list[Action] = field(default_factory=list)
    """What the file gives as numbers. These win over the text."""

    @property
    def label(self) -> str:
        return as_label(re.sub(r" ?\([^()]*\)", "", self.name[: limits.TEXT])) or as_label(self.name)

    @property
    def recharge(self) -> int | None:
        found = re.search(r"(?i)\brecharges?:? (?:on )?([1-6])", plain(self.name))
        return int(found[1]) if found else None

    @property
    def uses(self) -> int | None:
        if found := re.search(r"(?i)\b([1-9][0-9]?) ?(?:/|per) ?(?:day|short|long|rest|week|hour)", self.name):
            return int(found[1])
        return 1 if not self.recharge and re.search(r"(?i)\(recharges?\b", self.name) else None
