"""What the odds for one creature share: a table to itself, and scripts that call it `it`."""

from msgspec.structs import replace

from bloodied.engine.creature import Creature, Settings
from bloodied.language.script import parse_script
from bloodied.odds.results import Odds
from bloodied.odds.solving import Effort, solve
from bloodied.table.saved_state import with_anchors
from bloodied.table.table import PendingTime, Scene, Table

QUICK = Effort(budget=60_000, samples=2_000)


def alone(table: Table, creature: Creature) -> Table:
    """A table of this creature only, under the name `it`."""
    rulings, pending = table.scene.rulings, table.scene.pending
    # Only the place in the round matters. Time that is still to pass is broken off, wherever it began.
    clock = table.scene.clock % rulings.round_seconds
    scene = Scene(creature.system_id, rulings, clock, pending=pending and PendingTime(clock, clock))
    effects = tuple(each for each in creature.conditions if each.effect and each.anchor)
    it = replace(creature, name="it", conditions=effects, presence=Settings(), initiative=None)
    return Table(scene, table.options, {creature.id: with_anchors(it, lambda _: creature.id)})


def ask(table: Table, lines: list[str]) -> Odds:
    return solve(parse_script("\n".join(lines)), table, QUICK)


def aimed(command: str) -> str:
    verb, _, rest = command.partition(" ")
    return f"{verb} it {rest}"


def assumed(creature: Creature) -> list[str]:
    owed = ["Its open roll, and all that waits behind it, come first."] if creature.question else []
    return [*owed, "Decisions take their defaults."]
