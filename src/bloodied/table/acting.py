"""A system's command on one or more creatures. Its dice are rolled once, and then it is fanned out."""

from collections.abc import Sequence

from bloodied.engine.creature import Creature
from bloodied.errors import Broken, Refused
from bloodied.kit import Amount, Command, Turn
from bloodied.table import conditions
from bloodied.table.clock import pass_time
from bloodied.table.orders import Aim, Apply, BoundCommand
from bloodied.table.play import Play


def amounts_of(command: Command) -> list[Amount]:
    amounts: list[Amount] = []

    def collect(amount: Amount) -> Amount:
        amounts.append(amount)
        return amount

    command.with_amounts(collect)
    return amounts


def dealt(command: Command, totals: Sequence[int], half: bool) -> Command:
    """The command with its amounts rolled."""
    left = iter(totals)
    divisor = 2 if half else 1
    return command.with_amounts(lambda amount: Amount(next(left) // divisor, amount.least // divisor, amount.dice))


def _objection(play: Play, order: BoundCommand, id: str, aim: Aim) -> Refused | None:
    """Carries out one creature's share, or says why not."""
    command = aim.command
    if command is None:
        return Refused(aim.objection)
    if play.creatures[id].question and command.takes() and play.pace.for_people:
        return Refused("It has an open question. Answer that first.")
    if isinstance(command, Turn):
        conditions.turn_starts(play, id)
    try:
        play.act(id, command)
    except Broken:
        raise
    except Refused as error:
        return error
    if command.verb() in ("effect", "dispel") and (label := getattr(command, "label", "")):
        conditions.anchor_effect(play, id, label, order.until)
    return None


def _unexplained(before: Creature, after: Creature) -> str:
    """For a step that wrote no note and changed no fact."""
    if after.state != before.state and after.system.view(after.state) != before.system.view(before.state):
        return "Done."
    return "Dead: nothing changes." if before.state.dead else "Nothing changes."


def act_or_pass_over(play: Play, order: BoundCommand, aims: Sequence[Aim]) -> None:
    objections = []
    for id, aim in zip(order.targets, aims, strict=True):
        creature = play.creatures[id]
        told = len(play.runner.reports)
        given = play.dice.unspent
        if objection := _objection(play, order, id, aim):
            objections.append(type(objection)(f"{creature.name}: {objection}"))
            if id not in order.optional or given != play.dice.unspent:
                raise objections[-1]
            play.say(f"Passed over. {objection}", id)
        elif creature.question:
            play.deferred.append(id)
            play.say(f"This waits behind its open question ({creature.question.why}). Undo takes it back.", id)
        elif told == len(play.runner.reports):
            play.say(_unexplained(creature, play.creatures[id]), id, gm_only=True)
    if len(objections) == len(aims):
        raise objections[0]


def apply(play: Play, order: BoundCommand, command: Apply) -> None:
    first = next(aim.command for aim in command.aims if aim.command)
    duration = first.takes()
    if duration and play.scene.pending:
        raise Refused("Time that was stopped is still to pass. Type resume or abandon first.")
    ctx = play.narrator(order.targets[0])
    totals = [
        ctx.roll("", f"Amount {at}" if at > 1 else "Amount", each.dice) if each.dice else each.total
        for at, each in enumerate(amounts_of(first), 1)
    ]
    play.tell(ctx)
    for id, aim in zip(order.targets, command.aims, strict=True):
        if aim.half:
            play.say("Takes half, rounded down.", id)
    aims = [Aim(dealt(aim.command, totals, aim.half)) if aim.command else aim for aim in command.aims]
    act_or_pass_over(play, order, aims)
    if duration:
        pass_time(play, duration.total(play.round_seconds))
