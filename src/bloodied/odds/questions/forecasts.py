"""How a creature that keeps to its routine fares, day by day."""

from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from bloodied.engine.creature import Creature
from bloodied.engine.facts import facts_of
from bloodied.engine.time_actions import next_instant
from bloodied.errors import Refused
from bloodied.kit import HOUR, MINUTE, Duration
from bloodied.odds.program import Program
from bloodied.odds.questions.asking import ask, chance_of, do, spread_of
from bloodied.odds.results import Chance, percent
from bloodied.table.execution import execute
from bloodied.table.operations import PassTime
from bloodied.table.play import Play
from bloodied.table.table import Table
from bloodied.table.verbs.time import Days, Pass

SETTLED = 10 * MINUTE
"""By this time the dying have nearly always died or stopped dying."""
HORIZONS = (12, 120)
"""Days to look ahead: the second only if the first leaves anything open."""


class Forecast(NamedTuple):
    """The chances of being `dead` and of being `whole`, now and at the end of each day."""

    sampled: bool
    dead: list[Chance]
    whole: list[Chance]
    words: str


def _span(what: str, by_day: list[Chance]) -> str:
    days = [day for day, (before, after) in enumerate(pairwise(by_day), 1) if after.probability > before.probability]
    if by_day[0].probability:
        days.insert(0, 0)
    if not days:
        return ""
    if days == [0]:
        return f"{what} now"
    if len(days) == 1:
        return f"{what} on day {days[0]}"
    return f"{what} by day {days[-1]}"


def _share(chance: Chance) -> Fraction | float:
    return chance.fraction or chance.probability


def _in_words(endings: dict[str, Fraction | float]) -> str:
    likely = sorted(((share, ending) for ending, share in endings.items() if share), reverse=True)
    return "; ".join(ending if share == 1 else f"{ending} ({percent(share, 1)})" for share, ending in likely)


def _never_settles(table: Table, creature: Creature) -> bool:
    """Whether something still happens to it every round after an hour, as to a troll that bleeds and regenerates.

    Days of that take far too long to follow. One run of real play is enough to tell.
    """
    if not creature.system.failing(creature.state):
        return False
    left_alone = {creature.id: replace(creature, queue=(), question=None)}
    play = Play.scratch(replace(table, scene=replace(table.scene, pending=None), creatures=left_alone))
    with suppress(Refused):
        execute(play, [PassTime(HOUR)])
    it = play.creatures[creature.id]
    return (
        play.runner.steps_taken >= HOUR // play.round_seconds
        and next_instant(it, play.now(it), True) <= play.round_seconds
    )


def forecast(table: Table, creature: Creature, start: Program) -> Forecast:
    """`start` is played before the first day."""
    asking = [chance_of(creature, "dead", True), chance_of(creature, "mended", True)]
    if _never_settles(table, creature):
        odds = ask(table, [*start, do(Pass(Duration(SETTLED))), *asking])
        dead, whole = ([answer.chance] for answer in odds.answers if answer.chance)
        return Forecast(bool(odds.samples), dead, whole, "never settles, so only ten minutes are followed")
    standing = [spread_of(creature, fact) for fact in facts_of(creature.system, creature.state)]
    day = [do(Days(1)), *asking]
    for horizon in HORIZONS:
        odds = ask(table, [*start, *asking, *day * (horizon - 1), *standing, *day, *standing])
        chances = [answer.chance for answer in odds.answers if answer.chance]
        spreads = [answer.spread for answer in odds.answers if not answer.chance]
        dead, whole = chances[::2], chances[1::2]
        left = 1 - _share(dead[-1]) - _share(whole[-1])
        if odds.samples and left <= 1e-9:  # Only rounding is left.
            left = 0
        stuck = spreads[: len(standing)] == spreads[len(standing) :]
        if not left or stuck:
            break
    endings = {
        _span("dies", dead): _share(dead[-1]),
        _span("whole", whole): _share(whole[-1]),
        "never heals" if stuck else f"not whole within {horizon} days": left,
    }
    changes = [day for day in range(1, horizon + 1) if (dead[day], whole[day]) != (dead[day - 1], whole[day - 1])]
    shown = max(changes, default=1) + 1
    return Forecast(bool(odds.samples), dead[:shown], whole[:shown], _in_words(endings))
