"""Ends a day or more of passing time by saying why anyone has not healed."""

from collections.abc import Mapping

from msgspec.structs import replace

from bloodied.engine.creature import Creature
from bloodied.engine.reports import Report
from bloodied.engine.unhealed import why_not_healing
from bloodied.table.play import Play


def tell_unhealed(play: Play, before: Mapping[str, Creature], since: int, routines: bool) -> None:
    """`before` holds the creatures as they were at the clock `since`."""
    for id in play.followed():
        creature = play.creatures[id]
        if creature.queue:  # How it ends up waits on a roll.
            continue
        state, routine = creature.state, creature.day if routines else None
        if resting := getattr(before[id].state, "resting", None):  # Its rest is over, but it spent the time resting.
            state = replace(state, resting=resting)
        options = play.options[creature.system_id]
        if notes := why_not_healing(creature.system, state, routine, options, play.round_seconds):
            now = creature.standing
            report = Report(id, creature.name, play.scene.clock, notes, now, now, unhealed_since=since)
            play.runner.reports.append(report)
