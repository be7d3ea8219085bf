"""One creature's initiative: rolling it, and what breaks a tie (T-2, T-3)."""

from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import Struct

from bloodied.engine.dice_supply import WITHDRAWN, Throw
from bloodied.engine.uses import Changes
from bloodied.kit import Context, signed

if TYPE_CHECKING:
    from bloodied.engine.creature import Creature

INITIATIVE_RULE = "T-3"


class TieBreak(NamedTuple):
    """Among equal initiatives the lowest of these goes first.

    A creature that is put beside another borrows that one's first two, and the `offset` says on which side it stands.
    """

    minus_bonus: int
    place: int
    offset: int = 0


def initiative_modifier(creature: "Creature") -> tuple[tuple[str, int], ...]:
    return creature.system.modifier(creature.state, "initiative").terms


def withdrawn_roll(who: str, origin: int, entry: int) -> Throw:
    """It stands for the d20 that the `origin` entry asked for."""
    return Throw(who, origin, f"{INITIATIVE_RULE} Initiative", sides=20, entry=entry, word=WITHDRAWN, given=True)


class RollForInitiative(Struct, frozen=True, tag="initiative"):
    """`face` is given if one die serves several. The bonus is fixed now, so that an open question does not change."""

    bonus: int
    face: int | None = None

    def run(self, ctx: Context[Any], creature: "Creature") -> Changes:
        terms = (("bonus", self.bonus), *initiative_modifier(creature))
        if self.face is None:
            return {"initiative": ctx.d20_total(INITIATIVE_RULE, "Initiative", terms), "tie": None}
        score = self.face + sum(value for _, value in terms)
        working = "".join(f" {signed(value)} {name}" for name, value in terms if value)
        ctx.note(INITIATIVE_RULE, "Initiative{} {}.", f": {self.face}{working} =" if working else "", score)
        return {"initiative": score, "tie": None}
