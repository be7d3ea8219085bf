"""Giving initiatives: by number, by dice, or by putting one creature beside another (T-2, T-3)."""

from bisect import bisect_right
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from bloodied.dice import Dice
from bloodied.engine.actions import RunTableStep
from bloodied.engine.creature import Creature, TableJob, is_initiative_roll
from bloodied.engine.initiative import RollForInitiative, withdrawn_roll
from bloodied.engine.uses import Presumed
from bloodied.errors import Refused
from bloodied.table.operations import GiveInitiative
from bloodied.table.play import Play

D20 = Dice.of(1, 20)


def _without_roll(play: Play, id: str) -> Creature:
    """An initiative that it was still to roll is no longer wanted. All that waited behind that roll goes ahead."""
    play.supersede(id)
    if (creature := play.creatures[id]).owes_initiative:
        play.followed([id], needed=True)
        play.late_initiatives += [(id, origin) for origin in creature.initiatives_owed]
        for job in creature.queue:
            if isinstance(job, TableJob) and isinstance(job.step, RollForInitiative) and job.step.face is None:
                play.dice.take(withdrawn_roll(id, job.origin, play.entry))
        play.change(id, queue=tuple(job for job in creature.queue if not is_initiative_roll(job)))
        if is_initiative_roll(creature.queue[0]):
            play.say("The initiative roll that was owed is withdrawn.", id)
            play.put(play.runner.resume(play.creatures[id]))
    return play.creatures[id]


def give_initiative(play: Play, operation: GiveInitiative) -> None:
    ids, dice = operation.ids, operation.dice
    ctx = play.narrator(ids[0])
    shared = None if dice is None else ctx.roll("", "Initiative", dice) if dice.terms else dice.flat
    play.tell(ctx)
    creatures = [_without_roll(play, id) for id in ids]
    if operation.adds_bonus:
        play.followed(ids, needed=True)
        rolls = ((RunTableStep(RollForInitiative(each.stats.initiative_bonus, shared)), each) for each in creatures)
        play.rank([roll.run(play.runner, each, play.now(each)) for roll, each in rolls])
        for each in creatures:
            if play.entry in play.creatures[each.id].initiatives_owed:
                play.late_initiatives.append((each.id, play.entry))
            if each.question:
                play.defer(each.id)
        return
    play.reorder([replace(each, initiative=shared, tie=None) for each in creatures])
    for id in ids:
        play.say(f"Initiative {shared}.", id)


def put_beside(ids: Sequence[str], other: str, after: bool, play: Play) -> None:
    """They take the other's number and tie-break. Those that already share both are counted afresh around it."""
    if (owing := play.creatures[other]).owes_initiative:
        if play.stops_for_players:
            raise Refused(
                f"{owing.name} has yet to roll initiative, so there is no place to go beside. Answer that first."
            )
        play.followed([other], needed=True)
        play.act(other, RunTableStep(Presumed()))  # A correction has left it owing. The answer plays this again.
    moved = set(ids)
    moving = [_without_roll(play, id) for id in ids]
    neighbour = play.creatures[other]
    score, tie = neighbour.initiative, neighbour.tie_break
    staying = (play.creatures[id] for id in play.order.ids if id not in moved)
    block = [each for each in staying if each.initiative == score and each.tie_break[:2] == tie[:2]]
    at = block.index(neighbour) + after
    block[at:at] = moving
    owner = next((at for at, each in enumerate(block) if not each.tie and each.id not in moved), None)
    play.reorder(
        [
            replace(each, initiative=score, tie=None if at == owner else tie._replace(offset=at - (owner or 0)))
            for at, each in enumerate(block)
        ]
    )
    for id in ids:  # The neighbour is not named to this creature's player, since it may be hidden.
        play.say(f"Goes just {'after' if after else 'before'} {neighbour.name}.", id, gm_only=True)


def untie(play: Play, gone: Collection[str]) -> None:
    """These are about to leave. Whoever has borrowed the place of one borrows the place before it instead.

    That changes no order, and a newcomer that is given the free place does not inherit the ties.
    """
    staying = [each for id, each in play.creatures.items() if id not in gone]
    places = [0, *(each.place for each in staying)]
    furthest = max((each.tie.offset for each in staying if each.tie), default=0)
    ties = sorted((each.tie[1:], each.id, each.tie) for each in staying if each.tie)
    for (place, _), id, tie in ties:
        if (before := places[bisect_right(places, place) - 1]) != place:
            furthest = max(furthest, 0) + 1
            play.change(id, tie=tie._replace(place=before, offset=furthest))
