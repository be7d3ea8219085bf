"""What a creature has used of its limited actions and its counters, and how that comes back (A-4, T-6)."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from bloodied.engine.stat_blocks import CombatAction, NamedCounter
from bloodied.engine.timers import NEVER
from bloodied.errors import Refused
from bloodied.kit import DAY, Check, Context

if TYPE_CHECKING:
    from bloodied.engine.creature import Creature

Changes = dict[str, Any]
"""New values for some of a creature's fields."""


class Used(Struct, frozen=True, omit_defaults=True):
    """How much of one thing is used up. It says how that comes back, so that a turn needs no stat block."""

    label: str
    count: int
    most: int
    refill: Literal["", "turn", "day", "encounter"] = ""
    """Actions come back with an encounter, and counters never do."""
    recharge: int = 0
    seconds: int = 0
    """The time until it refills, if it does so each day."""

    @classmethod
    def of(cls, limited: CombatAction | NamedCounter, count: int = 1) -> "Used":
        if isinstance(limited, CombatAction):
            return cls(limited.label, count, limited.limit or 0, "encounter", limited.recharge or 0)
        return cls(limited.label, count, limited.most, limited.refill, seconds=DAY * (limited.refill == "day"))

    @property
    def key(self) -> tuple[str, bool]:
        """An action and a counter may share a label."""
        return self.label.casefold(), self.refill == "encounter"

    def left(self, used: Iterable["Used"]) -> int:
        """How much of this thing is left, given all that a creature has used."""
        return self.most - sum(each.count for each in used if each.key == self.key)


def _rule(used: Used) -> str:
    return "A-4" if used.refill == "encounter" else "T-6"


class Spend(Struct, frozen=True, tag="spend"):
    more: Used

    def run(self, ctx: Context[Any], creature: "Creature") -> Changes:
        more, left = self.more, self.more.left(creature.used)
        if more.count > left:
            raise Refused(f"{more.label} has {left} left, of {more.most}.")
        ctx.note(_rule(more), "{}: {} → {} left.", more.label, left, left - more.count)
        earlier = next((each for each in creature.used if each.key == more.key), replace(more, count=0))
        used = [
            *(each for each in creature.used if each != earlier),
            replace(earlier, count=earlier.count + more.count),
        ]
        return {"used": tuple(sorted(used, key=lambda each: each.key))}


class Presumed(Struct, frozen=True, tag="presumed"):
    """It changes nothing. Behind an open question it marks an entry, such as an attack, that presumed the answer."""

    def run(self, ctx: Context[Any], creature: "Creature") -> Changes:
        return {}


class Reset(Struct, frozen=True, tag="reset"):
    """The action or the counter has been replaced or taken away."""

    key: tuple[str, bool]

    def run(self, ctx: Context[Any], creature: "Creature") -> Changes:
        return {"used": tuple(each for each in creature.used if each.key != self.key)}


def _recharges(ctx: Context[Any], used: Used) -> bool:
    grades = (False, True)
    return ctx.check("A-4", f"Recharge of {used.label}", Check((used.recharge,), grades, verdicts=grades, sides=6))


def _may_recharge(creature: "Creature", used: Used) -> bool:
    return bool(used.recharge) and not creature.system.why_not_able(creature.state)


def turn_may_refill(creature: "Creature") -> bool:
    return any(each.refill == "turn" or _may_recharge(creature, each) for each in creature.used)


def seconds_to_refill(creature: "Creature") -> int:
    return min((each.seconds for each in creature.used if each.refill == "day"), default=NEVER)


def after_seconds(used: tuple[Used, ...], seconds: int) -> tuple[Used, ...]:
    return tuple(replace(each, seconds=each.seconds - seconds) if each.refill == "day" else each for each in used)


class Refill(Struct, frozen=True, tag="refill"):
    """Its turn has started, a day's countdown has run out, or an encounter starts or ends."""

    when: Literal["turn", "day", "encounter"]

    def run(self, ctx: Context[Any], creature: "Creature") -> Changes:
        still = []
        for each in creature.used:
            if each.refill == self.when and each.seconds <= 0:
                ctx.note(_rule(each), "{} is full again.", each.label)
            elif not (self.when == "turn" and _may_recharge(creature, each) and _recharges(ctx, each)):
                still.append(each)
        return {"used": tuple(still)}
