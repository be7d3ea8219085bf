"""Letting time pass, by the clock or by the day."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

from msgspec.structs import replace

from bloodied import limits
from bloodied.engine.actions import RunCommand
from bloodied.engine.dice_sources import CampaignDice
from bloodied.engine.routines import daily_commands
from bloodied.engine.verbs import Interrupt, command_in_words
from bloodied.errors import Invalid, Refused, listed
from bloodied.kit import DAY, Duration, Lasting, Whole, YesNo, time_in_words
from bloodied.kit.fields import fields_of
from bloodied.table.commands import BoundCommand, TableCommand
from bloodied.table.operations import Edit, ForEach, PassTime, Plan, Say, SetScene
from bloodied.table.play import Play
from bloodied.table.table import PendingTime


def refuse_if_time_is_stopped(play: Play) -> None:
    if play.scene.pending:
        raise Refused("Time that was stopped is still to pass.", advice="Type resume or abandon first.")


def _stopped_time(play: Play) -> PendingTime:
    if not play.scene.pending:
        raise Refused("No time is waiting to pass.")
    return play.scene.pending


class Pass(TableCommand, frozen=True):
    """Time passes for everyone. Each full round is a turn for each creature."""

    title = "Pass time"
    duration: Annotated[Duration, Lasting("how much time passes", positional=True, label="How long")]

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        yield PassTime(self.duration.total(play.round_seconds))


class Days(TableCommand, frozen=True):
    """Whole days pass, and everyone follows their routine."""

    title = "Pass days"
    count: Annotated[int, Whole("how many days", 1, limits.DAYS, positional=True, label="Days")] = 1

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        refuse_if_time_is_stopped(play)
        yield PassTime(self.count * DAY, routines=True)


class Routine(TableCommand, frozen=True):
    """Sets how a creature spends each day, from now on.

    Takes KEY=VALUE for each of its system's routine fields.
    """

    title = "Daily routine"
    targeted = True

    changes: tuple[tuple[str, str], ...] = ()

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        yield Edit(partial(self._set, bound.targets))

    def _set(self, ids: Sequence[str], play: Play) -> None:
        for id in ids:
            creature = play.creatures[id]
            fields = fields_of(creature.system.routine)
            changes = {
                fields[name].attribute: fields[name].parse(text) if text else fields[name].default
                for name, text in self.changes
                if name in fields
            }
            routine = replace(creature.day, **changes)
            try:
                commands = daily_commands(routine, play.options_of(creature.system), play.round_seconds)
            except Invalid as error:
                raise error.prefixed(f"{creature.name}:") from None
            play.change(id, routine=routine)
            day = "; ".join(command_in_words(creature.system, each.command) for each in commands)
            play.say(f"Each day: {day or 'nothing but time passing'}.", id)


def roll_for_the_players(play: Play) -> None:
    if isinstance(play.dice.source, CampaignDice):
        play.dice.source.asking = False
        for creature in play.asking:
            play.resume(creature.id)


class Resume(TableCommand, frozen=True):
    """Lets the rest of the time pass, after it stopped."""

    title = "Let time go on"
    campaign_only = True

    auto: Annotated[bool, YesNo("rolls for the players, to the end of that time", label="Roll for the players")] = False

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        _stopped_time(play)
        if play.stops_for_players:
            yield Edit(self._settle_questions, reads=tuple(each.id for each in play.asking))
        yield PassTime(0)

    def _settle_questions(self, play: Play) -> None:
        if self.auto:
            roll_for_the_players(play)
        if play.asking:
            names = listed(each.name for each in play.asking)
            raise Refused(f"Time waits for {names}.", advice="Answer first, or say: resume auto.")


class Abandon(TableCommand, frozen=True):
    """Drops the time that was still to pass, and breaks off any rest."""

    title = "Stop here"
    campaign_only = True

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        yield Say(f"The remaining {time_in_words(_stopped_time(play).until - play.scene.clock)} will not pass.")
        yield SetScene(replace(play.scene, pending=None))
        yield ForEach(RunCommand(Interrupt()))
