"""Carries out a command's operations at the table, with real dice and an explanation."""

from collections.abc import Sequence
from typing import assert_never

from bloodied.engine.creature import Creature
from bloodied.engine.time_actions import Elapse, Passive
from bloodied.errors import Broken, Refused
from bloodied.kit import at_most
from bloodied.table.commands import BoundCommand
from bloodied.table.concentration import end_lapsed_effects
from bloodied.table.fighting import play_out
from bloodied.table.initiative import give_initiative
from bloodied.table.operations import (
    Apply,
    Edit,
    ForEach,
    GiveInitiative,
    If,
    Measure,
    PassTime,
    Plan,
    PlayOut,
    Read,
    Say,
    SetScene,
    Target,
)
from bloodied.table.play import Play
from bloodied.table.stopping import pass_time


def carry_out(play: Play, bound: BoundCommand) -> None:
    dice = play.dice
    was_asking = bool(play.stops_for_players and play.scene.pending and play.asking)
    if bound.by:  # A correction that reaches the caster or a target must now reach the others.
        play.follows_together((bound.by, *bound.targets))
    dice.faces.extend(bound.dice_options.rolls)
    dice.choices.extend(bound.dice_options.choose)
    execute(play, bound.plan(play) if _happens(play, bound) else [Say("Nothing happens.")])
    if was_asking and play.scene.pending and not play.scene.pending.held and not play.asking:
        play.went_on = True
        execute(play, [PassTime(0)])
    if play.deferred and (dice.faces or dice.choices):
        name = play.creatures[play.deferred[0]].name
        raise Refused(f"{name} has an open question. Answer that before giving faces for a later roll.")
    dice.refuse_leftovers()
    _drop_belied_lines(play)


def _drop_belied_lines(play: Play) -> None:
    """`Nothing changes.` stays only if it is the last word on that creature."""
    if play.uneventful:
        reports, uneventful = play.runner.reports, set(map(id, play.uneventful))
        last = {each.who: each for each in reports}
        reports[:] = [each for each in reports if id(each) not in uneventful or each is last[each.who]]
        play.uneventful = []


def _happens(play: Play, bound: BoundCommand) -> bool:
    if bound.dice_options.chance == 100:
        return True
    ctx = play.narrator(bound.targets[0] if bound.targets else f"entry {play.entry}")
    hit = ctx.check("", "Chance", at_most(bound.dice_options.chance, 100))
    play.tell(ctx)
    return hit


def execute(play: Play, plan: Plan) -> None:
    waiting = list(plan)[::-1]  # A stack, not recursion: `next living` may go through a thousand branches.
    while waiting:
        match operation := waiting.pop():
            case Apply():
                _apply(play, operation)
            case ForEach():
                _for_each(play, operation)
            case PassTime():
                pass_time(play, operation, execute)
            case SetScene():
                play.scene = operation.scene
            case Edit():
                play.followed(operation.reads, needed=True)
                operation.function(play)
            case If():
                play.followed([operation.who], needed=True)
                holds = operation.test(play.creatures[operation.who].state)
                waiting += list((operation.then if holds else operation.otherwise)(play))[::-1]
            case Measure():
                measured = (play.creatures[id] for id in play.followed(operation.ids))
                waiting += list(operation.then(max(map(operation.measure, measured), default=0)))[::-1]
            case Read():
                if play.follows_together((operation.who, *operation.reaches)):
                    waiting += list(operation.then(operation.read(play.creatures[operation.who])))[::-1]
            case GiveInitiative():
                give_initiative(play, operation)
            case PlayOut():
                play_out(play, operation, execute)
            case Say():
                play.say(operation.text, operation.who)
            case _:
                assert_never(operation)
        end_lapsed_effects(play)


def _for_each(play: Play, operation: ForEach) -> None:
    action = operation.action
    if operation.only is None and isinstance(action, Passive):
        ids = play.active() if isinstance(action, Elapse) else play.timed()
    else:
        ids = play.followed(operation.only)
    for id in ids:
        play.act(id, action)
    if isinstance(action, Elapse):
        play.change_scene(clock=play.scene.clock + action.seconds)


def _apply(play: Play, operation: Apply) -> None:
    followed = set(play.followed([target.id for target in operation.targets], needed=operation.is_rest))
    if operation.edits_sheets:
        play.sheets_edited.update(target.id for target in operation.targets)
    ctx = play.narrator(operation.targets[0].id)
    totals = [
        ctx.roll("", f"Amount {at}" if at > 1 else "Amount", each.dice) if each.dice else each.total
        for at, each in enumerate(operation.amounts, 1)
    ]
    play.tell(ctx)
    targets = [target for target in operation.targets if target.id in followed]
    for target in targets:
        if target.half:
            play.say("Takes half, rounded down.", target.id)
    refusals = []
    for target in targets:
        creature, told, given = play.creatures[target.id], len(play.runner.reports), play.dice.unspent
        if objection := _objection(play, operation, target, totals):
            refusals.append(objection.prefixed(f"{creature.name}:"))
            if not target.optional or given != play.dice.unspent:
                raise refusals[-1]
            del play.runner.reports[told:]
            play.say(f"Passed over. {objection.cause}", target.id)
        elif creature.question and play.creatures[target.id].queue != creature.queue:
            play.defer(target.id)
        elif told == len(play.runner.reports):
            play.say(_unexplained(creature, play.creatures[target.id]), target.id, gm_only=True)
            play.uneventful += play.runner.reports[-1:]
    if len(refusals) == len(operation.targets) and not operation.may_miss_all:
        raise refusals[0]


def _objection(play: Play, operation: Apply, target: Target, totals: Sequence[int]) -> Refused | None:
    """Carries out one target's action, or says why not."""
    if target.action is None:
        return Refused(target.objection)
    if operation.is_rest and play.is_busy(target.id):
        play.too_busy.append(target.id)
        return Refused("Has an open question. Answer that first.")
    try:
        play.act(target.id, target.given(totals))
    except Broken:
        raise
    except Refused as error:
        return error
    return None


def _unexplained(before: Creature, after: Creature) -> str:
    """For a step that wrote no note and changed no fact."""
    if after.state != before.state and after.system.view(after.state) != before.system.view(before.state):
        return "Done."
    return "Dead: nothing changes." if before.state.dead else "Nothing changes."
