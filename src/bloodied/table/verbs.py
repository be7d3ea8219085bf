"""The table's own verbs, and carrying out an order."""

from collections.abc import Callable
from typing import Any, NamedTuple

from bloodied.errors import Refused
from bloodied.kit import Command, at_most
from bloodied.table import acting, answers, bestiary, clock, conditions, days, orders, roster, turns
from bloodied.table.orders import BoundCommand
from bloodied.table.play import Play


class TableVerb(NamedTuple):
    command: type[Command]
    run: Callable[[Play, BoundCommand, Any], None]
    targeted: bool = False
    campaign_only: bool = False


TABLE_VERBS = {
    verb.command.verb(): verb
    for verb in (
        TableVerb(orders.System, roster.choose_system),
        TableVerb(orders.Option, roster.change_options),
        TableVerb(orders.Add, roster.add),
        TableVerb(orders.Template, bestiary.define),
        TableVerb(orders.Save, bestiary.save, targeted=True),
        TableVerb(orders.Forget, bestiary.forget),
        TableVerb(orders.Remove, roster.remove, targeted=True),
        TableVerb(orders.Set, roster.override, targeted=True),
        TableVerb(orders.Initiative, turns.initiative, targeted=True),
        TableVerb(orders.Next, turns.next_turn),
        TableVerb(orders.Encounter, turns.encounter),
        TableVerb(orders.Pass, clock.pass_duration),
        TableVerb(orders.Days, clock.pass_days),
        TableVerb(orders.Routine, days.set_routine, targeted=True),
        TableVerb(orders.Condition, conditions.condition, targeted=True),
        TableVerb(orders.Resume, clock.resume, campaign_only=True),
        TableVerb(orders.Abandon, clock.abandon, campaign_only=True),
        TableVerb(orders.Roll, answers.roll, targeted=True, campaign_only=True),
        TableVerb(orders.Choose, answers.choose, targeted=True, campaign_only=True),
    )
}


def happens(play: Play, order: BoundCommand) -> bool:
    if order.dice_options.chance == 100:
        return True
    ctx = play.narrator(order.targets[0] if order.targets else f"entry {play.entry}")
    hit = ctx.check("", "Chance", at_most(order.dice_options.chance, 100))
    play.tell(ctx)
    return hit


def carry_out(play: Play, order: BoundCommand) -> None:
    dice = play.dice
    command = order.command
    was_asking = bool(play.pace.for_people and play.scene.pending and play.asking)
    dice.faces.extend(order.dice_options.rolls)
    dice.choices.extend(order.dice_options.choose)
    if not happens(play, order):
        play.say("Nothing happens.")
    elif isinstance(command, orders.Apply):
        acting.apply(play, order, command)
    else:
        TABLE_VERBS[command.verb()].run(play, order, command)
    if was_asking and play.scene.pending and not play.scene.pending.held and not play.asking:
        play.went_on = True
        clock.go_on(play)
    if play.deferred and (dice.faces or dice.choices):
        name = play.creatures[play.deferred[0]].name
        raise Refused(f"{name} has an open question. Answer that before giving faces for a later roll.")
    dice.refuse_leftovers()
