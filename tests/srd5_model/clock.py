"""Passing time, instant by instant."""

from . import life, turns
from .errors import TooLong
from .words import HOUR, ROUND

MOST_INSTANTS = 400


def advance(table, duration, with_turns=True, at_end=lambda creature: None):
    """`at_end` is the end of a rest: the last thing to happen to each creature."""
    turns.close(table)
    end = table.clock + duration
    for _ in range(MOST_INSTANTS):
        for creature in table.creatures:
            if creature.stable and creature.recovers_at is None:
                creature.recovers_at = table.clock + table.dice.roll(4) * HOUR
        table.clock = min([end, *due_times(table, with_turns)])
        for creature in table.creatures:
            if with_turns and table.clock % ROUND == 0:
                turns.whole(table, creature)
            run_timers(table, creature)
            if table.clock == end:
                at_end(creature)
        life.end_lost_spells(table)
        if table.clock == end:
            return
    raise TooLong


def due_times(table, with_turns):
    times = []
    for creature in table.creatures:
        times += [creature.recovers_at, creature.knocked_out_until, *(effect.ends_at for effect in creature.effects)]
        if with_turns and turn_matters(table, creature):
            times.append((table.clock // ROUND + 1) * ROUND)
    return [time for time in times if time is not None]


def turn_matters(table, creature):
    """False only if a turn would surely change nothing, so that quiet hours can be skipped."""
    if creature.may_spend or creature.regeneration_stopped:
        return True
    if any(effect.turns_left is not None or effect.until for effect in creature.effects):
        return True
    if creature.dead:
        return False
    if creature.status in ("dying", "down") or creature.granting("ongoing"):
        return True
    form = creature.form
    hurt = form.pool < int(form.keys["form"]) if form else 0 < creature.hp < creature.max_hp(table.edition)
    return hurt and creature.regeneration > 0 and creature.can_heal


def run_timers(table, creature):
    if creature.recovers_at == table.clock:
        creature.recovers_at += HOUR  # If it cannot heal, it tries again each hour.
        life.heal(table, creature, 1)
    if creature.knocked_out_until == table.clock:
        life.wake(table, creature)
    for effect in list(creature.effects):
        if effect.ends_at == table.clock:
            life.end_effect(table, creature, effect)
