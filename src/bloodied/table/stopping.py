"""Passes time at the table, where it stops for a player's roll, and just before a player's character would die.

It jumps from one instant at which something is due to the next, so a quiet month costs nothing.
"""

from collections.abc import Callable

from msgspec.structs import replace

from bloodied import limits
from bloodied.engine.creature import Creature
from bloodied.engine.time_actions import Elapse, next_instant
from bloodied.engine.timers import NEVER
from bloodied.engine.verbs import may_reach_the_dead
from bloodied.errors import Refused, listed
from bloodied.kit import DAY, time_in_words
from bloodied.table.concentration import end_lapsed_effects, lapsed_effects
from bloodied.table.operations import PassTime, Plan
from bloodied.table.play import Play
from bloodied.table.table import PendingTime
from bloodied.table.time import pending_after, stages
from bloodied.table.unhealed import tell_unhealed

STEPS_FOR_A_DAILY_COMMAND = 30


def _keeping_routines(play: Play) -> list[Creature]:
    """The creatures whose routine could do anything. The dead are left out, unless a command of theirs applies."""
    active = set(play.active())

    def keeps_routine(creature: Creature) -> bool:
        commands = creature.day.day()
        if creature.state.dead and creature.id not in active:
            return any(may_reach_the_dead(creature.system, command.verb()) for command in commands)
        return bool(commands)

    return list(filter(keeps_routine, map(play.creatures.__getitem__, play.followed())))


def pass_time(play: Play, operation: PassTime, execute: Callable[[Play, Plan], None]) -> None:
    start, entry = play.scene.clock, play.entry
    pending = pending_after(play.scene, operation, entry)
    creatures = _keeping_routines(play) if start < pending.routine_until else []
    if operation.routines and operation.seconds // DAY * len(creatures) > limits.CREATURE_DAYS:
        raise Refused(f"At most {limits.CREATURE_DAYS:,} days of routine can pass at once, counting each creature's.")
    goal = pending.until if play.stop_after is None else min(pending.until, start + play.stop_after)
    play.entry = pending.origin or entry
    before = dict(play.creatures) if pending.until - pending.began >= DAY else None
    doomed: list[str] = []
    for stage in stages(play.table, pending, goal, creatures, starts_day=operation.routines):
        if not isinstance(stage.action, Elapse):
            play.runner.steps_left += STEPS_FOR_A_DAILY_COMMAND
            execute(play, [stage])
            continue
        if play.stops_for_players and play.asking:
            break
        end = play.scene.clock + stage.action.seconds
        doomed = _advance(play, end, warned=pending.held and play.scene.clock == start)
        if play.scene.clock < end:
            break
    play.entry = entry
    play.change_scene(pending=replace(pending, held=bool(doomed)) if play.scene.clock < pending.until else None)
    if before and not play.scene.pending:
        tell_unhealed(play, before, start, routines=pending.routine_until == pending.until)
    _tell_passing(play, pending, start, doomed)


def still_to_pass(seconds: int) -> str:
    return f"Still to pass: {time_in_words(seconds)}. You can resume, or abandon that time."


def _tell_passing(play: Play, pending: PendingTime, start: int, doomed: list[str]) -> None:
    clock = play.scene.clock
    left = pending.until - clock
    if clock > start or left == 0:
        play.say(f"{time_in_words(clock - start).capitalize()} passed.")
    if doomed:
        play.say(f"Time stops, as {listed(doomed)} would die next. {still_to_pass(left)}")
    elif left > 0:
        way_back = " To help first, undo." if pending.began == start < clock else ""
        play.say(f"Time waits for an answer, with {time_in_words(left)} to go.{way_back}")


def _next_due(play: Play, id: str, since: int) -> int:
    creature = play.creatures[id]
    return NEVER if creature.queue else since + next_instant(creature, play.now(creature, since), turns=True)


def _bring_to(play: Play, instant: int, reached: dict[str, int], spare_players: bool) -> list[str]:
    """Passes time for these creatures up to the instant, each from the clock that it has `reached`.

    With `spare_players`, if that kills any player's character, it is all taken back and their names are returned.
    """
    before = [play.creatures[id] for id in reached]
    rewind = play.bookmark() if spare_players and any(each.player for each in before) else None
    for id, since in reached.items():
        play.act(id, Elapse(instant - since), since)
    if not rewind:
        return []
    doomed = [each.name for each in before if each.player and play.creatures[each.id].state.dead > each.state.dead]
    if doomed:
        rewind()
        for each in before:
            play.put(each)
    return doomed


def _advance(play: Play, goal: int, warned: bool) -> list[str]:
    """Moves the clock toward the goal, in time order. Returns the players whose death it stopped short of.

    If the GM has been `warned` of a death in the very next second, that one goes ahead.
    """
    start = play.scene.clock
    reached = dict.fromkeys(play.active(), start)
    due = {id: _next_due(play, id, start) for id in reached}
    doomed: list[str] = []
    while (instant := min(due.values(), default=NEVER)) <= goal:
        movers = {id: reached[id] for id, when in due.items() if when == instant}
        # Whoever has typed the faces knows what is coming.
        expected = play.dice.faces or (warned and instant <= start + 1)
        doomed = _bring_to(play, instant, movers, spare_players=play.stops_for_players and not expected)
        if doomed:
            goal = instant - 1
            break
        reached |= dict.fromkeys(movers, instant)
        if lapsed_effects(play):  # Those that it ends for must first catch up with this instant.
            movers |= (bearers := {each.id: reached[each.id] for each in play.bearers() if each.id in reached})
            _bring_to(play, instant, bearers, spare_players=False)
            reached |= dict.fromkeys(bearers, instant)
            end_lapsed_effects(play, instant)
        due |= {id: _next_due(play, id, instant) for id in movers}
        if play.stops_for_players and any(play.creatures[id].stops_time for id in movers):
            goal = instant
            break
    for id, since in reached.items():
        play.act(id, Elapse(goal - since), since)
    play.change_scene(clock=goal)
    return doomed
