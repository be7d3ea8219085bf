"""A creature's present scores and defences: its sheet, plus effects, less lost points (MW-1, MW-28, MW-31)."""

from functools import cached_property, lru_cache

from bloodied.kit import Frozen, OngoingDamage
from bloodied.systems.mortal_wounds.sheet import ByType, Reduction, Sheet

GM_TEMP = "Temporary HP"
"""The label of the effect that holds temporary HP given with `set`. The effect ends when they are used up."""


class ActiveEffect(Frozen, frozen=True):
    """An effect on a creature. It lasts `rounds` more turns, or `seconds` in all, or with neither until dispelled."""

    label: str
    rounds: int = 0
    seconds: int = 0
    temp: int = 0
    con: int = 0
    spirit: int = 0
    attributes: ByType = ()
    dr: tuple[Reduction, ...] = ()
    resist: ByType = ()
    absorb: ByType = ()
    vulnerable: ByType = ()
    greater_vulnerable: ByType = ()
    fast_healing: int = 0
    regeneration: int = 0
    continuous: tuple[OngoingDamage, ...] = ()

    def change_to(self, attribute: str) -> int:
        changes = ("con", self.con), ("spirit", self.spirit), *self.attributes
        return sum(points for name, points in changes if name == attribute)


class Loss(Frozen, frozen=True):
    attribute: str
    damage: int = 0
    drain: int = 0


def modifier(score: int) -> int:
    return (score - 10) // 2


class Traits(Frozen, frozen=True, cache_hash=True, dict=True):
    """The part of a state that seldom changes. It is immutable, so the values derived from it can be cached."""

    sheet: Sheet
    effects: tuple[ActiveEffect, ...] = ()
    losses: tuple[Loss, ...] = ()

    def with_effects(self, effects: tuple[ActiveEffect, ...]) -> "Traits":
        return _cached_traits(self.sheet, effects, self.losses)

    @cached_property
    def scores(self) -> dict[str, int]:
        scores = {"con": self.sheet.con or 0, "spirit": self.sheet.spirit or 0, **dict(self.sheet.attributes)}
        for attribute in scores:
            scores[attribute] += self.change_by_effects(attribute)
        for loss in self.losses:
            scores[loss.attribute] -= loss.damage + loss.drain
        return scores

    def change_by_effects(self, attribute: str) -> int:
        return sum(effect.change_to(attribute) for effect in self.effects)

    def loss(self, attribute: str) -> Loss:
        return next((loss for loss in self.losses if loss.attribute == attribute), Loss(attribute))

    def with_loss(self, loss: Loss) -> "Traits":
        losses = (loss if name == loss.attribute else self.loss(name) for name in self.scores)
        return _cached_traits(self.sheet, self.effects, tuple(each for each in losses if each.damage or each.drain))

    @cached_property
    def con_modifier(self) -> int:
        return modifier(self.scores["con"])

    @cached_property
    def spirit_modifier(self) -> int:
        return modifier(self.scores["spirit"])

    @cached_property
    def max_hp(self) -> int:
        """MW-1."""
        return max(1, self.scores["con"] * (self.sheet.multiplier or 0) + self.sheet.hp_bonus)

    @cached_property
    def mortal_line(self) -> int:
        """MW-13: minus the sum of Constitution and Spirit."""
        return -(self.scores["con"] + self.scores["spirit"])

    @cached_property
    def knock_out_line(self) -> int:
        """MW-11: half the mortal line, rounded down. At these HP or lower, a creature is knocked out."""
        return self.mortal_line // 2

    @cached_property
    def free_knockouts(self) -> int:
        """MW-12."""
        return max(1, self.con_modifier)

    @cached_property
    def mortal_limit(self) -> int:
        given = self.sheet.mortal_limit
        return (3 if self.sheet.player else 0) if given is None else given

    @cached_property
    def body_save(self) -> int:
        return self.con_modifier if self.sheet.body_save is None else self.sheet.body_save

    @cached_property
    def sources(self) -> tuple[Sheet | ActiveEffect, ...]:
        return (self.sheet, *self.effects)

    @cached_property
    def dr(self) -> tuple[Reduction, ...]:
        return tuple(entry for source in self.sources for entry in source.dr)

    def against(self, defence: str, energy: str) -> list[int]:
        """Every entry of one energy defence, such as `resist`, for one type."""
        return [points for source in self.sources for kind, points in getattr(source, defence) if kind == energy]

    @cached_property
    def fast_healing(self) -> int:
        return sum(source.fast_healing for source in self.sources)

    @cached_property
    def regeneration(self) -> int:
        return sum(source.regeneration for source in self.sources)

    @cached_property
    def continuous(self) -> tuple[tuple[str, OngoingDamage], ...]:
        return tuple((effect.label, each) for effect in self.effects for each in effect.continuous)

    @cached_property
    def temp(self) -> int:
        return sum(effect.temp for effect in self.effects)

    @cached_property
    def counts_rounds(self) -> bool:
        return any(effect.rounds for effect in self.effects)


_cached_traits = lru_cache(maxsize=4096)(Traits)
