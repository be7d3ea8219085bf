"""Passing time. It jumps from one instant at which something is due to the next, so a quiet month costs nothing."""

from msgspec.structs import replace

from bloodied import limits
from bloodied.engine.dice_sources import CampaignDice
from bloodied.engine.runner import quiet_for
from bloodied.engine.timers import NEVER
from bloodied.engine.verbs import Interrupt
from bloodied.errors import Refused, listed
from bloodied.kit import DAY, spell_time
from bloodied.table import conditions, days
from bloodied.table.orders import Abandon, BoundCommand, Days, Pass, Resume
from bloodied.table.play import Play
from bloodied.table.table import PendingTime


def pass_duration(play: Play, order: BoundCommand, command: Pass) -> None:
    pass_time(play, command.duration.total(play.round_seconds))


def pass_time(play: Play, seconds: int) -> None:
    """Any time that was kept from before passes first."""
    pending = play.scene.pending
    if seconds > limits.DAYS * DAY:
        raise Refused(f"At most {limits.DAYS:,} days can pass at once.")
    begun = pending or PendingTime(play.scene.clock, play.scene.clock, origin=play.entry)
    play.change_scene(pending=replace(begun, until=begun.until + seconds))
    go_on(play, past_a_death=bool(pending and pending.held))


def pass_days(play: Play, order: BoundCommand, command: Days) -> None:
    days.check_days(play, command.count)
    until = play.scene.clock + command.count * DAY
    play.change_scene(pending=PendingTime(play.scene.clock, until, routine_until=until, origin=play.entry))
    days.do_chores(play)
    go_on(play)


def require_passage(play: Play) -> PendingTime:
    if not play.scene.pending:
        raise Refused("No time is waiting to pass.")
    return play.scene.pending


def resume(play: Play, order: BoundCommand, command: Resume) -> None:
    pending = require_passage(play)
    if command.auto and isinstance(play.dice.source, CampaignDice) and play.pace.for_people:
        play.dice.source.asking = False
        for creature in play.asking:
            play.creatures[creature.id] = play.runner.resume(creature)
    if play.asking and play.pace.for_people:
        raise Refused(f"Time waits for {listed(each.name for each in play.asking)}. Answer first, or say: resume auto.")
    go_on(play, past_a_death=pending.held)


def abandon(play: Play, order: BoundCommand, command: Abandon) -> None:
    play.say(f"The remaining {spell_time(require_passage(play).until - play.scene.clock)} will not pass.")
    play.change_scene(pending=None)
    for id in play.creatures:
        play.act(id, Interrupt())


def go_on(play: Play, past_a_death: bool = False) -> None:
    """Lets the passage's time pass, as far as the pace allows."""
    entry = play.entry
    play.entry = require_passage(play).origin or entry
    _go_on(play, past_a_death)
    play.entry = entry


def _go_on(play: Play, past_a_death: bool) -> None:
    start = play.scene.clock
    pending = require_passage(play)
    until = pending.until
    goal = until if play.pace.stop_after is None else min(until, start + play.pace.stop_after)
    doomed: list[str] = []
    if goal > start:
        conditions.turn_ends(play)
    while not (play.pace.for_people and play.asking):
        since = play.scene.clock
        stage = min(goal, since + min(conditions.next_ending(play), days.next_chore(play)))
        reached, doomed = _advance(play, stage, past_a_death and since == start)
        play.change_scene(clock=reached)
        if reached > since:
            conditions.time_passed(play, since, turns=True)
            days.do_chores(play)
        if doomed or reached == goal:
            break
    clock = play.scene.clock
    play.change_scene(pending=replace(pending, held=bool(doomed)) if clock < until else None)
    _tell_passing(play, pending, start, doomed)


def _tell_passing(play: Play, pending: PendingTime, start: int, doomed: list[str]) -> None:
    clock = play.scene.clock
    left = pending.until - clock
    if clock > start or left == 0:
        play.say(f"{spell_time(clock - start)} passed.")
    if doomed:
        play.say(f"Time stops, as {listed(doomed)} would die next. {spell_time(left)} are left: resume or abandon.")
    elif left > 0:
        way_back = " To help first, undo." if pending.began == start < clock else ""
        play.say(f"Time waits for an answer, with {spell_time(left)} to go.{way_back}")


def _next_due(play: Play, id: str, since: int) -> int:
    creature = play.creatures[id]
    if creature.queue:
        return NEVER
    return since + quiet_for(creature, play.waiting(id, since, 0, True), turns=True)


def _bring_to(play: Play, instant: int, reached: dict[str, int], spare_players: bool) -> list[str]:
    """Brings these creatures from their clocks to the instant. If a spared player dies, undoes that and names them."""
    before = {id: play.creatures[id] for id in reached}
    rewind = None
    if spare_players and any(each.player for each in before.values()):
        rewind = play.bookmark()
    for id, since in reached.items():
        play.wait(id, since, instant - since, turns=True)
    if not rewind:
        return []
    after = [play.creatures[id] for id in before]
    doomed = [each.name for each in after if each.player and each.state.dead and not before[each.id].state.dead]
    if doomed:
        rewind()
        play.creatures.update(before)
    return doomed


def _advance(play: Play, goal: int, past_a_death: bool) -> tuple[int, list[str]]:
    """Returns the clock reached, and the players whose death it stopped short of."""
    start = play.scene.clock
    reached = dict.fromkeys(play.creatures, start)
    due = {id: _next_due(play, id, start) for id in play.creatures}
    doomed: list[str] = []
    while (instant := min(due.values(), default=NEVER)) <= goal:
        movers = {id: reached[id] for id, when in due.items() if when == instant}
        # Whoever has typed the faces knows what is coming.
        warned = play.dice.faces or (past_a_death and instant <= start + 1)
        doomed = _bring_to(play, instant, movers, spare_players=play.pace.for_people and not warned)
        if doomed:
            goal = instant - 1
            break
        for id in movers:
            reached[id] = instant
            due[id] = _next_due(play, id, instant)
        if play.pace.for_people and any(play.creatures[id].question for id in movers):
            goal = instant
            break
    for id, since in reached.items():
        if since < goal:
            play.wait(id, since, goal - since, turns=True)
    return goal, doomed
