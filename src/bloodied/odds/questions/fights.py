"""How deadly a fight is: the one under way, or the party as it stands against a prepared encounter."""

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from string import digits
from typing import Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from bloodied.engine.creature import Creature
from bloodied.engine.dice_sources import SeededDice
from bloodied.engine.dice_supply import DiceSupply
from bloodied.errors import Invalid, Refused, listed
from bloodied.kit import Value
from bloodied.language.combat import with_actions
from bloodied.language.comparisons import Comparison, Condition, Headcount, SceneFact, fact_named
from bloodied.language.line import Arg
from bloodied.odds.program import FIRST_ENTRY, ChanceOf, Do, Dropped, Measured, Program, SpreadOf
from bloodied.odds.questions.asking import do
from bloodied.odds.results import Answer, Chance, Odds, percent
from bloodied.odds.solving import Effort, solve
from bloodied.table import tactics
from bloodied.table.commands import BoundCommand
from bloodied.table.execution import carry_out, execute
from bloodied.table.play import Play
from bloodied.table.table import Table
from bloodied.table.turn_order import restarted
from bloodied.table.verbs.attacks import Fight, refuse_a_crowd
from bloodied.table.verbs.encounters import Encounter, prepared_named
from bloodied.table.verbs.roster import leaving

T = TypeVar("T")
ROUNDS = 100
BUDGET = 150_000
"""Less than a script's, since sampling a fight takes well under a second."""
_DEAD = -1
_AIMS = {
    "weakest": "whoever is up with the fewest HP",
    "random": "anyone who is up, at random",
    "merciless": "anyone who is not dead, the fallen too, at random",
    "none": "nobody",
}


class Fighter(Struct, frozen=True):
    """`hp` is the mean that it has left, counting none for the dead and none under 0."""

    name: str
    player: bool
    drops: Chance
    dies: Chance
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
    undecided: Chance
    """Both sides still have someone up after the last round."""
    creatures: tuple[Fighter, ...]
    rounds: dict[Value, Chance]

    def __getitem__(self, name: str) -> Fighter:
        return {each.name.casefold(): each for each in self.creatures}[name.casefold()]

    @property
    def title(self) -> str:
        return f"The party against {self.encounter}" if self.encounter else "The fight as it stands"

    @property
    def chances(self) -> list[tuple[str, Chance]]:
        return [("party wins", self.party_wins), ("party falls", self.party_falls), ("anyone dies", self.anyone_dies)]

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


def _play(table: Table) -> Play:
    return Play(table, DiceSupply(SeededDice(0)), FIRST_ENTRY)


def _without(table: Table, ids: Sequence[str]) -> Table:
    if not ids:
        return table
    play = _play(table)
    execute(play, leaving(play, ids, list(play.order.still_to_act(play.scene)), play.order.ids))
    return play.table


def _without_the_dead(table: Table) -> Table:
    """One stays if it could rise, or if anything goes by its turn."""
    anchors = {it.anchor.who for each in table.creatures.values() for it in each.effects if it.anchor and not each.dead}
    play = _play(replace(table, creatures={id: replace(it, effects=()) for id, it in table.creatures.items()}))
    staying = anchors.union(play.active(), [table.scene.turn])
    return _without(table, [id for id, each in table.creatures.items() if each.dead and id not in staying])


def _party_alone(table: Table) -> Table:
    table = replace(table, scene=restarted(table.scene))
    table = _without(table, [id for id, each in table.creatures.items() if not each.player])
    return replace(table, creatures={id: replace(it, initiative=None, tie=None) for id, it in table.creatures.items()})


def _require_two_sides(table: Table, encounter: str | None) -> None:
    party, foes = (tactics.members(table.creatures, side) for side in ("party", "foes"))
    if not party:
        raise Refused(
            "There is no party, or none of it is alive. Add its members with player, as in: add Cora hp=20 player."
        )
    if not foes and not encounter:
        names = [each.name for each in table.prepared.values()]
        advice = f"name a prepared encounter: {listed(names[:12], 'or')}" if names else "prepare an encounter with in="
        raise Refused(f"No foe is alive at the table. Add some, or {advice}.")
    if not foes:
        raise Refused(f"{encounter} has no foes. Add some, as in: add Orc count=4 in={encounter}.")
    fitness = {id: tactics.fitness_of(each) for id, each in table.creatures.items()}
    try:
        tactics.require_ready(table.creatures, fitness, with_actions(table, Fight()).commands)
    except Invalid as error:
        raise Invalid(f"{error} For those who are prepared, add in={encounter}." if encounter else str(error)) from None
    for name, side in ("The party has", party), ("The foes have", foes):
        if not any(map(tactics.is_up, side)):
            raise Refused(f"{name} nobody up, so there is no fight to give odds for.")
        fighters = [each for each in side if not each.dead and tactics.aim_of(each) != "none"]
        if fighters and all(it.heals for each in fighters for it in tactics.actions_in_a_fight(each)):
            raise Refused(
                f"{name} nothing to fight with. Give one of them an attack without times=0, "
                f"as in: action {Arg(fighters[0].name)} Strike 1d8+3 to-hit=5."
            )
    if all(each.dead or tactics.aim_of(each) == "none" for each in (*party, *foes)):
        raise Refused("Everyone is a bystander, so there is no fight to give odds for. Give someone another aim=.")


def _left_out(creature: Creature) -> Iterator[str]:
    used = tactics.actions_in_a_fight(creature)
    yield from (f"its action {each.label}" for each in creature.stats.actions if each not in used)
    yield from (f"its counter {each.label}" for each in creature.stats.counters)
    yield from (f"its condition {each.label}" for each in creature.effects if not each.has_mechanics)


def _grouped(creatures: Sequence[Creature], about: Callable[[Creature], str]) -> Iterator[tuple[str, str]]:
    """Each thing that is said of any of them, with whom it is said of. Goblin1 to Goblin6 may be `each Goblin`."""
    kinds: dict[str, dict[str, str]] = {}
    for each in creatures:
        kinds.setdefault(each.name.rstrip(digits), {})[each.name] = about(each)
    names: dict[str, list[str]] = {}
    for stem, said in kinds.items():
        are_alike = stem and stem not in said and len(set(said.values())) == 1
        for name, text in [(f"each {stem.strip()}", *set(said.values()))] if are_alike else said.items():
            names.setdefault(text, []).append(name)
    return ((tactics.some_of(each), text) for text, each in names.items() if text)


def _unusual_aim(creature: Creature) -> str:
    aim = tactics.aim_of(creature)
    return "" if aim == tactics.usual_aim(creature) else _AIMS[aim]


def _assumptions(table: Table, encounter: str | None) -> Iterator[str]:
    living = [each for each in table.creatures.values() if not each.dead]
    if encounter:
        yield f"The party is as it stands, and meets {encounter} alone, in a new encounter with fresh initiatives."
    else:
        yield "It goes on from the next turn, so whoever has the turn now is taken to have acted."
    yield "Each creature uses only its actions: it heals an ally who is down if it can, and then attacks."
    yield f"The party attacks {_AIMS['weakest']}, and the foes {_AIMS['random']}."
    yield from (f"The target of {names} is {aim}." for names, aim in _grouped(living, _unusual_aim))
    yield "Everyone is within reach of everyone. Nobody flees, and nobody gives first aid."
    yield "Left out for all: movement, morale, reactions, and any spell or legendary action not given as an action."
    left_out = _grouped(living, lambda each: ", ".join(_left_out(each)))
    yield from (f"Left out for {names}: {what}." for names, what in left_out)
    if any(each.queue for each in living):
        yield "Open rolls, and all that waits behind them, come first."
    if table.scene.pending:
        yield "The time that was stopped is abandoned, with any rest."
    yield (
        f"It stops once one side has nobody up, or after {ROUNDS} rounds. Those who are dying then are not "
        "counted as dead, even if the party has fallen, and a foe who is down may yet rise."
    )
    yield "Decisions take their defaults."


def _hp_left(creature: Creature) -> int:
    return _DEAD if creature.dead else max(0, int(creature.state.hp))


def _questions(fighters: Sequence[Creature]) -> Program:
    def up(side: str, anyone: bool) -> Comparison:
        return Comparison(Headcount(side, "up"), operator.gt if anyone else operator.eq, 0)

    deaths: Condition = [[Comparison(fact_named(each, "dead"), operator.eq, True)] for each in fighters if each.player]
    chances = (
        [[up("party", True), up("foes", False)]],
        [[up("party", False)]],
        deaths,
        [[up("party", True), up("foes", True)]],
    )
    spreads = [SceneFact("round"), *(it for each in fighters for it in (Dropped(each.id), Measured(each.id, _hp_left)))]
    return [
        *(ChanceOf(partial(_given, each)) for each in chances),
        *(SpreadOf(partial(_given, each)) for each in spreads),
    ]


def _given(value: T, table: Table) -> T:
    return value


def _fighter(creature: Creature, drops: Answer, hp: Answer, odds: Odds) -> Fighter:
    mean = sum(value * each.probability for value, each in hp.spread.items() if isinstance(value, int) and value > 0)
    dropping, dying = drops.spread.get(True, odds.never), hp.spread.get(_DEAD, odds.never)
    return Fighter(creature.name, creature.player, dropping, dying, mean, tuple(_left_out(creature)))


def fight_odds(table: Table, encounter: str | None, effort: Effort) -> FightOdds:
    prepared = None if encounter is None else prepared_named(table.prepared, encounter)
    table = _without_the_dead(_party_alone(table) if prepared else table)
    refuse_a_crowd(len(table.creatures) + (len(prepared.creatures) if prepared else 0))
    name, opening = prepared.name if prepared else None, [Encounter("start", prepared.name)] if prepared else []
    play = _play(table)  # The newcomers get the same ids here as in the solver.
    for command in opening:
        carry_out(play, BoundCommand(command))
    _require_two_sides(play.table, name)
    fighters = [each for each in play.creatures.values() if tactics.side_of(each) and not each.dead]
    fight = Do(lambda then: BoundCommand(with_actions(then, Fight(ROUNDS, notes_drops=True))))
    odds = solve([*map(do, opening), fight, *_questions(fighters)], table, effort)
    if odds.skipped:
        raise Refused("The rules refuse to start that encounter in some outcomes, so no odds can be given.")
    wins, falls, dies, undecided = (each.chance for each in odds.answers if each.chance)
    rounds, *spreads = odds.answers[4:]
    creatures = tuple(_fighter(*each, odds) for each in zip(fighters, spreads[::2], spreads[1::2], strict=True))
    assumptions = tuple(_assumptions(play.table, name))
    how = odds.method, odds.seconds, odds.samples, odds.seed
    return FightOdds(name, *how, assumptions, wins, falls, dies, undecided, creatures, rounds.spread)
