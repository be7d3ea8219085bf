"""What the odds for one creature share: a table to itself, and instructions that are about it."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from bloodied.engine.creature import Creature, Settings
from bloodied.engine.stat_blocks import StatBlock
from bloodied.errors import Invalid
from bloodied.kit import Value
from bloodied.language.comparisons import Comparison, fact_named
from bloodied.language.line import Arg, Line
from bloodied.odds.program import ChanceOf, Do, Program, SpreadOf, bind_line
from bloodied.odds.results import Odds
from bloodied.odds.solving import Effort, solve
from bloodied.table.commands import BoundCommand, TableCommand
from bloodied.table.table import PendingTime, Scene, Table

QUICK = Effort(budget=60_000, samples=2_000)


def alone(table: Table, creature: Creature) -> Table:
    """A table of this creature only, without whatever cannot change its odds."""
    if creature.is_marker:
        raise Invalid(f"{creature.name} is a marker, so it has no odds.")
    rulings, pending = table.scene.rulings, table.scene.pending
    # Only the place in the round matters. Time that is still to pass is broken off, wherever it began.
    clock = table.scene.clock % rulings.round_seconds
    scene = Scene(creature.system_id, rulings, clock, pending=pending and PendingTime(clock, clock))
    effects = tuple(each for each in creature.effects if each.has_mechanics)
    it = replace(
        creature,
        effects=effects,
        settings=Settings(),
        initiative=None,
        postponed=None,
        tie=None,
        stats=StatBlock(),
        used=(),
    )
    return Table(scene, table.options, {creature.id: it})


def ask(table: Table, program: Program) -> Odds:
    return solve(program, table, QUICK)


def do(command: TableCommand) -> Do:
    return Do(lambda _: BoundCommand(command))


def aimed_at(creature: Creature, line: Line) -> Do:
    """`line` is a command with no target, as a user or a system wrote it."""
    verb, *rest = line.args
    return Do(partial(bind_line, line=Line((verb, Arg(creature.name, ids=(creature.id,)), *rest))))


def chance_of(
    creature: Creature, fact: str, value: Value, compare: Callable[[Any, Any], bool] = operator.eq
) -> ChanceOf:
    return ChanceOf(lambda _: [[Comparison(fact_named(creature, fact), compare, value)]])


def spread_of(creature: Creature, fact: str) -> SpreadOf:
    return SpreadOf(lambda _: fact_named(creature, fact))


def assumed(table: Table, creature: Creature) -> list[str]:
    owed = ["The open roll, and all that waits behind it, come first."] if creature.question else []
    stopped = ["The time that was stopped is abandoned, with any rest."] if table.scene.pending else []
    held = ["Whoever else concentrates on an effect keeps it up."] if creature.casters - {creature.id} else []
    return [*owed, *stopped, *held, "Decisions take their defaults."]
