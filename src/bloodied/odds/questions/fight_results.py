"""The odds of a fight, as they are returned."""

from itertools import accumulate
from typing import Literal

from msgspec import Struct

from bloodied.errors import NotThere, unknown
from bloodied.kit import Value
from bloodied.odds.questions.fight_ratings import Rating
from bloodied.odds.results import Answer, Chance, percent


class Fighter(Struct, frozen=True):
    """`hp` is the mean that it has left, counting none for the dead and none under 0."""

    name: str
    player: bool
    drops: Chance
    dies: Chance
    left_dying: Chance
    """It is alive, but down or otherwise in danger if left alone."""
    hp: float
    left_out: tuple[str, ...]
    """What it has that the fight made no use of."""


class FightOdds(Struct, frozen=True):
    """All are as of the moment that the fight stops. `rounds` is the round that it stops in."""

    encounter: str | None
    method: Literal["exact", "sampled"]
    seconds: float
    samples: int
    seed: int
    assumptions: tuple[str, ...]
    party_wins: Chance
    party_falls: Chance
    anyone_dies: Chance
    anyone_dead_or_dying: Chance
    """One of the party has died or is `left_dying`. That is certain if the party has fallen."""
    undecided: Chance
    """Both sides still have someone up after the last round."""
    creatures: tuple[Fighter, ...]
    rounds: dict[Value, Chance]
    rating: Rating | None
    """What the system's book makes of the fight, for comparison."""

    def __getitem__(self, name: str) -> Fighter:
        for each in self.creatures:
            if each.name.casefold() == name.casefold():
                return each
        raise NotThere(str(unknown("creature", name, [each.name for each in self.creatures])))

    @property
    def title(self) -> str:
        return f"The party against {self.encounter}" if self.encounter else "The fight as it stands"

    @property
    def chances(self) -> list[tuple[str, Chance]]:
        sides = [("party wins", self.party_wins), ("party falls", self.party_falls)]
        return [*sides, ("anyone dies", self.anyone_dies), ("dead or dying", self.anyone_dead_or_dying)]

    @property
    def left_dying(self) -> Chance:
        """None of the party has died, but one is left dying."""
        either, dead = self.anyone_dead_or_dying, self.anyone_dies
        if either.fraction is not None and dead.fraction is not None:
            return Chance.exact(either.fraction - dead.fraction)
        return Chance.sampled(round((either.probability - dead.probability) * self.samples), self.samples)

    @property
    def answers(self) -> tuple[Answer, ...]:
        """In the form of a script's, for tables and charts."""
        return (*(Answer(*each) for each in self.chances), Answer("rounds", spread=self.rounds))

    @property
    def rounds_in_brief(self) -> list[tuple[str, float]]:
        """At most a dozen spans of rounds with their chances. The last takes in the unlikeliest one in a hundred."""
        shares = {int(round): each.probability for round, each in self.rounds.items()}
        first, so_far = min(shares), zip(shares, accumulate(shares.values()), strict=True)
        last = next(round for round, share in so_far if share >= 0.99)
        width, spans = (last - first) // 12 + 1, []
        for low in range(first, last + 1, width):
            high = max(shares) if low + width > last else low + width - 1
            label = str(low) if high == low else f"{low}+" if high > low + width - 1 else f"{low}–{high}"
            spans.append((label, min(1, sum(share for round, share in shares.items() if low <= round <= high))))
        return spans

    @property
    def likely_rounds(self) -> list[int]:
        """The rounds by which a tenth of the fights have stopped, and half of them, and nine tenths."""
        so_far = list(zip(self.rounds, accumulate(each.probability for each in self.rounds.values()), strict=True))
        return [next(int(round) for round, share in so_far if share >= part) for part in (0.1, 0.5, 0.9)]

    @property
    def margin(self) -> float:
        """In points, half the widest 95% interval that any of its chances could have. It is 0 if they are exact."""
        widest = Chance.sampled(self.samples // 2, self.samples) if self.samples else self.party_wins
        return 50 * (widest.high - widest.low)

    @property
    def summaries(self) -> list[str]:
        """A cell for each of its `answers`, and one for its method."""
        chances = (percent(each.probability, 1) for _, each in self.chances)
        return [
            *chances,
            f"mean {self.answers[-1].mean:.1f}",
            f"sampled, ±{self.margin:.1f}" if self.samples else "exact",
        ]

    @property
    def how(self) -> str:
        fights = f"Sampled: {self.samples:,} fights with seed {self.seed}."
        return (
            f"{fights} Each chance is within ±{self.margin:.1f} points, 19 times in 20." if self.samples else "Exact."
        )
