"""The time that a rest takes, which is longer if any of those who take it must wait for a timer."""

from collections.abc import Mapping

from bloodied.engine.creature import Creature
from bloodied.engine.time_actions import LengthenRest
from bloodied.kit import REST, time_in_words
from bloodied.table.operations import ForEach, Measure, PassTime, Plan, Say


def time_of_rest(seconds: int, waits_for: Mapping[str, str]) -> Plan:
    """`waits_for` gives each target's id the id of its timer, or "". It follows the start of the rest."""
    timers = {timer for timer in waits_for.values() if timer}

    def seconds_short(creature: Creature) -> int:
        left = dict(creature.timers)
        return max(0, *(left.get(timer, 0) - seconds for timer in timers)) if REST in left else 0

    def passing(more: int) -> Plan:
        if more:
            was, now = time_in_words(seconds), time_in_words(seconds + more)
            yield Say(f"Another such rest would come too soon, so this one is lengthened from {was} to {now}.")
            yield ForEach(LengthenRest(seconds + more), tuple(waits_for))
        yield PassTime(seconds + more)

    return [Measure(tuple(filter(waits_for.get, waits_for)), seconds_short, passing)] if timers else passing(0)
