"""How deadly a fight is: the one under way, or the party as it stands against a prepared encounter."""

import operator
from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from bloodied.engine.creature import Creature
from bloodied.errors import Invalid, Refused, listed
from bloodied.language.combat import with_actions
from bloodied.language.comparisons import Comparison, Condition, Headcount, Measured, SceneFact, fact_named
from bloodied.language.line import Arg
from bloodied.odds.program import FIRST_ENTRY, Asked, ChanceOf, Do, Dropped, Program, SpreadOf
from bloodied.odds.questions.asking import do
from bloodied.odds.questions.fight_assumptions import assumptions_of, left_out_of
from bloodied.odds.questions.fight_ratings import rating_of
from bloodied.odds.questions.fight_results import Fighter, FightOdds
from bloodied.odds.results import Answer, Odds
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


def _without(table: Table, ids: Sequence[str]) -> Table:
    if not ids:
        return table
    play = Play.scratch(table, FIRST_ENTRY)
    execute(play, leaving(play, ids, list(play.order.still_to_act(play.scene)), play.order.ids))
    return play.table


def idle_dead(table: Table) -> list[str]:
    """The ids of the dead who cannot rise, and to whom turns and time do nothing more."""
    play = Play.scratch(replace(table, creatures={id: replace(it, effects=()) for id, it in table.creatures.items()}))
    active = set(play.active())
    return [id for id, each in table.creatures.items() if each.dead and id not in active]


def _without_the_dead(table: Table) -> Table:
    """One stays if it could rise, or if anything goes by its turn."""
    anchors = {it.anchor.who for each in table.creatures.values() for it in each.effects if it.anchor and not each.dead}
    return _without(table, [id for id in idle_dead(table) if id not in anchors and id != table.scene.turn])


def _party_alone(table: Table) -> Table:
    table = replace(table, scene=restarted(table.scene))
    table = _without(table, [id for id, each in table.creatures.items() if not each.player])
    return replace(table, creatures={id: replace(it, initiative=None, tie=None) for id, it in table.creatures.items()})


def _require_two_sides(table: Table, encounter: str | None) -> None:
    party, foes = (tactics.members(table.creatures, side) for side in ("party", "foes"))
    if not party:
        advice = "Add its members with player, as in: add Cora hp=20 player."
        raise Refused("There is no party, or none of it is alive.", advice=advice)
    if not foes and encounter:
        raise Refused(f"{encounter} has no foes.", advice=f"Add some, as in: add Orc count=4 {Arg(encounter, 'in')}.")
    if not foes:
        names = [each.name for each in table.prepared.values()]
        advice = f"name a prepared encounter: {listed(names[:12], 'or')}" if names else "prepare an encounter with in="
        raise Refused("No foe is alive at the table.", advice=f"Add some, or {advice}.")
    fitness = {id: tactics.fitness_of(each) for id, each in table.creatures.items()}
    try:
        tactics.require_ready(table.creatures, fitness, with_actions(table, Fight()).commands)
    except Invalid as error:
        if not encounter:
            raise
        advice = f"{error.advice} For those who are prepared, add {Arg(encounter, 'in')}."
        raise Invalid(error.cause, advice=advice.strip()) from None
    for name, side in ("The party has", party), ("The foes have", foes):
        if not tactics.anyone_up(side):
            raise Refused(f"{name} nobody up, so there is no fight to give odds for.")
        fighters = [each for each in side if not each.dead and tactics.aim_of(each) != "none"]
        if fighters and all(it.heals for each in fighters for it in tactics.actions_in_a_fight(each)):
            raise Refused(
                f"{name} nothing to fight with.",
                advice="Give one of them an attack without times=0, "
                f"as in: action {Arg(fighters[0].name)} Strike 1d8+3 to-hit=5.",
            )
    if all(each.dead or tactics.aim_of(each) == "none" for each in (*party, *foes)):
        raise Refused(
            "Everyone is a bystander, so there is no fight to give odds for.", advice="Give someone another aim=."
        )


def _hp_left(creature: Creature) -> int:
    return _DEAD if creature.dead else max(0, int(creature.state.hp))


def _in_danger(creature: Creature) -> bool:
    return creature.system.in_danger(creature.state)


def _questions(fighters: Sequence[Creature]) -> Program:
    def up(side: str, anyone: bool) -> Comparison:
        return Comparison(Headcount(side, "up"), operator.gt if anyone else operator.eq, 0)

    party = [each for each in fighters if each.player]
    deaths: Condition = [[Comparison(fact_named(each, "dead"), operator.eq, True)] for each in party]
    dangers: Condition = [[Comparison(Measured(each.id, _in_danger), operator.eq, True)] for each in party]
    chances = (
        [[up("party", True), up("foes", False)]],
        [[up("party", False)]],
        deaths,
        deaths + dangers,
        [[up("party", True), up("foes", True)]],
    )
    spreads: list[Asked] = [SceneFact("round")]
    for each in fighters:
        spreads += Dropped(each.id), Measured(each.id, _hp_left), Measured(each.id, _in_danger)
    return [
        *(ChanceOf(partial(_given, each)) for each in chances),
        *(SpreadOf(partial(_given, each)) for each in spreads),
    ]


def _given(value: T, table: Table) -> T:
    return value


def _fighter(creature: Creature, drops: Answer, hp: Answer, danger: Answer, odds: Odds) -> Fighter:
    mean = sum(value * each.probability for value, each in hp.spread.items() if isinstance(value, int) and value > 0)
    fates = (each.spread.get(value, odds.never) for each, value in ((drops, True), (hp, _DEAD), (danger, True)))
    dropping, dies, left_dying = fates
    return Fighter(creature.name, creature.player, dropping, dies, left_dying, mean, tuple(left_out_of(creature)))


def fight_odds(table: Table, encounter: str | None, effort: Effort) -> FightOdds:
    prepared = None if encounter is None else prepared_named(table.prepared, encounter)
    table = _without_the_dead(_party_alone(table) if prepared else table)
    refuse_a_crowd(len(table.creatures) + (len(prepared.creatures) if prepared else 0))
    name, opening = prepared.name if prepared else None, [Encounter("start", prepared.name)] if prepared else []
    play = Play.scratch(table, FIRST_ENTRY)  # The newcomers get the same ids here as in the solver.
    for command in opening:
        carry_out(play, BoundCommand(command))
    _require_two_sides(play.table, name)
    fighters = [each for each in play.creatures.values() if tactics.side_of(each) and not each.dead]
    fight = Do(lambda then: BoundCommand(with_actions(then, Fight(ROUNDS, notes_drops=True))))
    odds = solve([*map(do, opening), fight, *_questions(fighters)], table, effort)
    if odds.skipped:
        raise Refused("The rules refuse to start that encounter in some outcomes, so no odds can be given.")
    wins, falls, dies, dead_or_dying, undecided = (each.chance for each in odds.answers if each.chance)
    rounds, *spreads = odds.answers[5:]
    own = zip(fighters, spreads[::3], spreads[1::3], spreads[2::3], strict=True)
    creatures = tuple(_fighter(*each, odds) for each in own)
    assumptions = tuple(assumptions_of(play.table, name, ROUNDS))
    how = odds.method, odds.seconds, odds.samples, odds.seed
    chances = wins, falls, dies, dead_or_dying, undecided
    return FightOdds(name, *how, assumptions, *chances, creatures, rounds.spread, rating_of(fighters))
