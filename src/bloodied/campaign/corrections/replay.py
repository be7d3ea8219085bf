"""Plays a stretch of history again: the same creatures are meant, the same turns given, and the same dice used.

Nothing waits here. A creature that owes a roll falls behind, with its share of later commands and time in its queue.
"""

from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from bloodied.campaign.corrections.reach import NarrowPlay
from bloodied.campaign.corrections.targets import RecordedFinder
from bloodied.campaign.corrections.timeline import Event
from bloodied.campaign.corrections.turns import ReplayedTurns
from bloodied.campaign.entries import FIRST_TO_LENGTHEN_RESTS, FIRST_TO_NUMBER_ON, CommandRecord
from bloodied.campaign.recording import bind_in_a_campaign, names_given, require_still, store_unused, turn_change
from bloodied.engine.creature import Creature
from bloodied.engine.dice_sources import CampaignDice
from bloodied.engine.dice_supply import DiceSupply, Throw
from bloodied.engine.narrator import Paused
from bloodied.engine.reports import Report
from bloodied.errors import Broken, Invalid, Refused, damaged_at
from bloodied.language.binding import Binder
from bloodied.language.line import Line
from bloodied.language.shortcuts import refuse_if_an_answer
from bloodied.language.targets import Aliases, Finder
from bloodied.table.commands import BoundCommand, DiceOptions
from bloodied.table.execution import carry_out, execute
from bloodied.table.operations import PassTime
from bloodied.table.table import Table
from bloodied.table.turn_order import TurnChange
from bloodied.table.verbs import TABLE_VERBS
from bloodied.table.verbs.attacks import Attack
from bloodied.table.verbs.encounters import Encounter
from bloodied.table.verbs.roster import Add


def is_answer(line: Line) -> bool:
    return line.verb in TABLE_VERBS and TABLE_VERBS[line.verb].is_answer


def _as_recorded(bound: BoundCommand, record: CommandRecord, turn: TurnChange | None, play: NarrowPlay) -> BoundCommand:
    """The command with its turn, less its faces, and as the release that first played it understood it."""
    command = bound.command
    if isinstance(command, Add) and record.version < FIRST_TO_NUMBER_ON:
        command = replace(command, from_=command.from_ or 1)
    if isinstance(command, Encounter) and command.edge == "start" and command.name.casefold() not in play.prepared:
        command = replace(command, name="")  # Nobody is left to come in, but the encounter did start.
    chance_alone = DiceOptions(chance=bound.dice_options.chance)
    may_lengthen = record.version >= FIRST_TO_LENGTHEN_RESTS
    return replace(bound, command=command, dice_options=chance_alone, turn=turn, may_lengthen=may_lengthen)


class Replay:
    def __init__(
        self,
        table: Table,
        source: CampaignDice,
        throws: Iterable[Throw],
        following: frozenset[str] | None,
        arrived: Iterable[str],
        names: Mapping[str, str],
    ) -> None:
        self.source = source
        self.dice = DiceSupply(source, [*(throw for each in table.creatures.values() for throw in each.kept), *throws])
        self.play = NarrowPlay(table, self.dice, following)
        self.names = dict(names)
        self.arrived = set(arrived)
        self.upcoming: set[int] = set()
        """The numbers of the entries that are still to be played."""
        self.late: dict[tuple[str, int], int] = {}
        self.newcomers: dict[str, Creature] = {}
        """Those that the latest entry added."""
        self.reports: dict[int, list[Report]] = {}
        self.involved: dict[int, dict[str, Creature]] = {}
        """The creatures in each entry's reports, as it left them. One that it removed is as it was before."""
        self.refusals: dict[int, str] = {}
        self.turns = ReplayedTurns()
        self.surroundings: list[tuple[int, object]] = [(0, self._surroundings())]
        """Each change to what all creatures share, by entry. If two replays differ here, everyone is reached."""

    def expect(self, events: Iterable[Event]) -> None:
        """These entries are still to be played."""
        for number, _, record in events:
            self.upcoming.add(number)
            for roll in record.late_initiatives:
                if roll[1] == number:
                    self.late[roll] = 0
                elif self.late.get(roll) == 0:  # If a correction left it owing again, that did not make it late.
                    self.late[roll] = number

    def _surroundings(self) -> object:
        return self.play.scene, self.play.options, self.play.order.ids

    def _still_owes(self, id: str, play: NarrowPlay) -> bool:
        """Whether, at this point, the creature has a question that was answered only in a later entry."""
        asked_now = id in play.creatures and play.creatures[id].queue
        return bool(asked_now) or any(throw.who == id and throw.entry in self.upcoming for throw in self.dice.used)

    def _start(self, event: Event, is_the_correction: bool) -> NarrowPlay:
        self.dice.entry = event.number
        self.upcoming.discard(event.number)
        self.newcomers = {}
        play = self.play.next_entry(event.number)
        play.stop_after = event.record.elapsed if event.record.stopped else None
        play.busy = [id for id in event.record.too_busy if self._still_owes(id, play)]
        play.is_the_correction = is_the_correction
        play.given_names, play.upcoming, play.late = self.names, self.upcoming, self.late
        return play

    def _carry_out(self, play: NarrowPlay, bound: BoundCommand, is_alone: bool = True) -> None:
        if is_alone and isinstance(bound.command, Attack):  # Beside other attacks, the other targets' dice are theirs.
            self.dice.hand_over(play.entry, bound.targets)
        carry_out(play, bound)

    def _finish(self, play: NarrowPlay, event: Event, turn: TurnChange | None) -> None:
        play.is_the_correction = False
        play.bring_in_initiatives()
        if event.record.went_on and play.scene.pending:
            execute(play, [PassTime(0)])
        ids = {report.who for report in play.runner.reports if report.who}
        known = ChainMap(play.creatures, self.newcomers, self.play.creatures)
        self.involved[event.number] = {id: known[id] for id in ids}
        self.reports[event.number] = play.runner.reports
        self.newcomers = {id: known[id] for id in ids if id not in self.play.creatures}
        self.turns.note(event.number, turn, self.play, play)
        self.play = play
        if (surroundings := self._surroundings()) != self.surroundings[-1][1]:
            self.surroundings.append((event.number, surroundings))

    def _lines_again(
        self, play: NarrowPlay, before: NarrowPlay, event: Event, lines: Sequence[Line], recorded: TurnChange | None
    ) -> TurnChange | None:
        """Plays lines that are bound to the table of the play `before`. Returns the turn that they gave."""
        arrived = self.arrived
        if event.record.in_order:  # An earlier line may now bring in more than it did.
            arrived = arrived | (before.creatures.keys() - self.play.creatures.keys() - event.record.names.keys())
        finder = RecordedFinder(before.creatures, arrived)
        turn = recorded and self.turns.left_to_give(event.number, recorded, play, finder.arrived)
        binder = Binder(before.table, finder)
        for line in lines if turn or not recorded else ():
            verb = TABLE_VERBS.get(line.verb)
            if verb and verb.campaign_only and (verb.is_answer or not play.scene.pending):
                continue
            bound = _as_recorded(binder.bind_accepted(line), event.record, turn, play)
            self._carry_out(play, bound, is_alone=not event.record.in_order)
        return turn

    def _in_order_again(self, play: NarrowPlay, event: Event) -> tuple[NarrowPlay, TurnChange | None]:
        """A line that is now refused is left out, and the others stand."""
        lines, turn, refusals = event.record.lines, None, []
        for at, line in enumerate(lines, 1):
            self.turns.note(event.number, None, play, play)
            following, rewind = play.continued(), play.bookmark()
            following.busy = [id for id in event.record.too_busy if self._still_owes(id, play)]
            try:
                turn = self._lines_again(
                    following, play, event, [line], event.record.turn if at == len(lines) else None
                )
                play = following
                # A later line may remove them again.
                self.newcomers |= {id: each for id, each in play.creatures.items() if id not in self.play.creatures}
            except Broken:
                raise
            except Refused as error:
                rewind()
                refusals.append(error)
        if len(refusals) == len(lines):
            raise refusals[0]
        if refusals:
            share = f"That goes for {len(refusals)} of {len(lines)} parts, and the rest stand."
            self.refusals[event.number] = f"{refusals[0].cause} {share}"
        return play, turn

    def again(self, event: Event, is_the_correction: bool = False) -> None:
        """Its faces and answers are already in the supply of dice, under what they were for."""
        play, rewind = self._start(event, is_the_correction), self.dice.bookmark()
        try:
            if event.record.in_order:
                play, turn = self._in_order_again(play, event)
            else:
                turn = self._lines_again(play, self.play, event, event.record.lines, event.record.turn)
            self._finish(play, event, turn)
        except Broken:
            raise
        except Paused:  # A command's own dice are never asked for, unless a stored face has gone.
            raise damaged_at(event.number) from None
        except Refused as error:
            rewind()
            self.refusals[event.number] = error.cause

    def anew(self, event: Event, aliases: Aliases, spare_faces: bool) -> CommandRecord:
        """Plays the corrected command, whose own faces displace those kept. Returns the record of what it did."""
        table, dice = self.play.table, self.dice
        play, binder = self._start(event, is_the_correction=True), Binder(table, Finder(table.creatures, aliases))
        answering, fresh = any(map(is_answer, event.record.lines)), len(dice.fresh)
        owed = {throw.key for throw in dice.unused() if throw.blank and throw.entry == event.number}
        dice.overrules, dice.may_spare = not answering, spare_faces
        play.followed(play.sheets_edited)  # Its words are bound afresh, and `party` goes by the sheets.
        meant: list[Line] = []
        before, names = table, dict[str, str]()
        for line in event.record.lines:
            if meant:
                require_still(before, play)
                names |= names_given(before, play)
                self.turns.note(event.number, None, play, play)
                self.newcomers |= {id: each for id, each in play.creatures.items() if id not in table.creatures}
                before, play = play.table, play.continued()
                play.is_the_correction = True
                play.busy = [id for id in event.record.too_busy if self._still_owes(id, play)]
                binder = Binder(before, Finder(before.creatures, aliases))
            if binder.finder.may_mean_the_dead(line):
                play.followed()
            bound = bind_in_a_campaign(binder, line)
            if getattr(bound.command, "only_looks", False):
                raise Invalid(f"{line.verb} changes nothing, so it cannot be put in the past.")
            play.followed(bound.targets)
            refuse_if_an_answer(play.table, line)
            self._carry_out(play, bound, is_alone=not event.record.in_order)
            meant.append(binder.as_meant(line))
        if answering and owed and next(each for each in dice.fresh[fresh:] if each.who).key not in owed:
            raise Refused("An earlier roll is owed first. Answer that, and then correct this one.")
        dice.overrules = dice.may_spare = False
        turn = turn_change(before, play)
        self._finish(play, event, turn)
        lines, names = tuple(meant), names | names_given(before, play)
        # A roll that only the correction leaves owing kept nobody waiting at the table.
        late = tuple(roll for roll in play.late_initiatives if roll[1] != event.number or roll in self.late)
        return replace(event.record, lines=lines, turn=turn, names=names, late_initiatives=late)

    def result(self) -> tuple[Table, list[Throw]]:
        """The table as the entries so far have left it, and the throws that nothing needed."""
        play = self.play.next_entry(0)
        play.bring_in_initiatives()
        void = store_unused(play, self.source, self.dice.unused())
        return play.table, void + self.dice.displaced
