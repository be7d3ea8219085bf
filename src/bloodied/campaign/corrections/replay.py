"""Plays a stretch of history again, with the dice that were rolled.

Nothing waits here. A creature that owes a roll falls behind, with its share of later commands and time in its queue.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from bloodied.campaign.corrections.timeline import Event
from bloodied.campaign.recording import put_away
from bloodied.engine.creature import Creature
from bloodied.engine.dice_sources import CampaignDice
from bloodied.engine.dice_supply import DiceSupply, Throw
from bloodied.engine.narrator import Paused
from bloodied.engine.reports import Report
from bloodied.errors import Broken, Refused, damaged_at
from bloodied.language.binding import Binder
from bloodied.language.old_grammar import in_todays_grammar
from bloodied.language.shortcuts import refuse_if_an_answer
from bloodied.language.targets import Pins
from bloodied.table.clock import go_on
from bloodied.table.orders import DiceOptions
from bloodied.table.play import Pace, Play
from bloodied.table.table import Table
from bloodied.table.verbs import carry_out

ANSWERS = ("roll", "choose")


class Replay:
    def __init__(self, table: Table, source: CampaignDice, throws: Iterable[Throw]) -> None:
        self.table, self.source = table, source
        self.dice = DiceSupply(
            source, [*(throw for creature in table.creatures.values() for throw in creature.kept), *throws]
        )
        self.reports: dict[int, list[Report]] = {}
        self.involved: dict[int, dict[str, Creature]] = {}
        """The creatures in each entry's reports, as it left them. One that it removed is as it was before."""
        self.refusals: dict[int, str] = {}

    def _start(self, event: Event) -> Play:
        self.dice.entry = event.number
        return Play(
            self.table, self.dice, event.number, Pace(stop_after=event.record.elapsed if event.record.stopped else None)
        )

    def _finish(self, play: Play, event: Event) -> None:
        if event.record.went_on and play.scene.pending:
            go_on(play)
        ids = {report.who for report in play.runner.reports if report.who}
        self.involved[event.number] = {id: play.creatures.get(id) or self.table.creatures[id] for id in ids}
        self.table, self.reports[event.number] = play.table, play.runner.reports

    def again(self, event: Event) -> None:
        """Its faces and answers are already in the tray, under what they were for."""
        play, rewind = self._start(event), self.dice.bookmark()
        try:
            binder = Binder(self.table, event.record.pins)
            for line in event.record.lines:
                if line.verb in ANSWERS or (line.verb in ("resume", "abandon") and not play.scene.pending):
                    continue
                order = binder.bind_accepted(in_todays_grammar(line, event.record.grammar))
                # A share that waited behind a question could not have stopped the others' shares.
                optional = order.optional | set(event.record.deferred)
                carry_out(
                    play, replace(order, dice_options=DiceOptions(chance=order.dice_options.chance), optional=optional)
                )
            self._finish(play, event)
        except Broken:
            raise
        except Paused:  # A command's own dice are never asked for, unless a stored face has gone.
            raise damaged_at(event.number) from None
        except Refused as error:
            rewind()
            self.refusals[event.number] = str(error)

    def anew(self, event: Event, pins: Pins, spare_faces: bool) -> Pins:
        """The corrected command, whose own faces displace those kept. Returns whom its words meant."""
        play, binder, dice = self._start(event), Binder(self.table, pins), self.dice
        answering, fresh = any(line.verb in ANSWERS for line in event.record.lines), len(dice.fresh)
        owed = {throw.key for throw in dice.unused() if throw.blank and throw.entry == event.number}
        dice.overrules, dice.may_spare = not answering, spare_faces
        for line in event.record.lines:
            refuse_if_an_answer(play.table, line)
            carry_out(play, binder.bind(line))
        if answering and owed and next(each for each in dice.fresh[fresh:] if each.who).key not in owed:
            raise Refused("An earlier roll is owed first. Answer that, and then correct this one.")
        dice.overrules = dice.may_spare = False
        self._finish(play, event)
        return binder.finder.pins

    def close(self) -> list[Throw]:
        """Returns the void throws."""
        play = Play(self.table, self.dice, 0, Pace())
        void = put_away(play, self.source, self.dice.unused())
        self.table = play.table
        return void + self.dice.displaced
