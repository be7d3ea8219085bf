"""Days that pass by routine."""

from contextlib import suppress

from msgspec.structs import replace

from bloodied import limits
from bloodied.engine.routines import daily_commands
from bloodied.engine.timers import NEVER
from bloodied.errors import Invalid, Refused
from bloodied.kit import DAY
from bloodied.kit.fields import fields_of
from bloodied.table.orders import BoundCommand, Routine
from bloodied.table.play import Play

STEPS_FOR_A_CHORE = 30


def set_routine(play: Play, order: BoundCommand, command: Routine) -> None:
    for id in order.targets:
        creature = play.creatures[id]
        fields = fields_of(creature.system.routine)
        changes = {
            fields[name].attribute: fields[name].parse(text) if text else fields[name].default
            for name, text in command.changes
            if name in fields
        }
        routine = replace(creature.day, **changes)
        try:
            day = ", ".join(chore.command.typed() for chore in daily_commands(routine, play.round_seconds))
        except Invalid as error:
            raise Invalid(f"{creature.name}: {error}") from None
        play.change(id, routine=routine)
        play.say(f"Each day: {day or 'nothing but time passing'}.", id)


def check_days(play: Play, count: int) -> None:
    if play.scene.pending:
        raise Refused("Time that was stopped is still to pass. Type resume or abandon first.")
    if count * sum(bool(creature.day.day()) for creature in play.creatures.values()) > limits.CREATURE_DAYS:
        raise Refused(f"At most {limits.CREATURE_DAYS:,} days of routine can pass at once, counting each creature's.")


def next_chore(play: Play) -> int:
    """Seconds until the next of anyone's chores, after those due now."""
    pending = play.scene.pending
    if not pending or play.scene.clock >= pending.routine_until:
        return NEVER
    now = (play.scene.clock - pending.began) % DAY
    times = {
        chore.at for creature in play.creatures.values() for chore in daily_commands(creature.day, play.round_seconds)
    }
    return min(((at - now - 1) % DAY + 1 for at in times), default=NEVER)


def do_chores(play: Play) -> None:
    """Starts those due now. One that the rules refuse, as they do for the dead, is left out."""
    pending = play.scene.pending
    if not pending or play.scene.clock >= pending.routine_until:
        return
    now = (play.scene.clock - pending.began) % DAY
    for id, creature in play.creatures.items():
        for chore in daily_commands(creature.day, play.round_seconds):
            if chore.at == now:
                play.runner.steps_left += STEPS_FOR_A_CHORE
                with suppress(Refused):
                    play.act(id, chore.command)
