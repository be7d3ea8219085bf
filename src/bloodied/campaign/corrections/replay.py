"""Plays a stretch of history again, with the dice that were rolled.

Nothing waits here. A creature that owes a roll falls behind, with its share of later commands and time in its queue.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from bloodied.campaign.corrections.timeline import Event
from bloodied.campaign.playing import put_away
from bloodied.engine.creature import Creature
from bloodied.engine.narrator import Paused
from bloodied.engine.reports import Report
from bloodied.engine.sources import Fated
from bloodied.engine.tray import Throw, Tray
from bloodied.errors import Broken, Refused, damaged_at
from bloodied.language.binding import Binder
from bloodied.language.habits import refuse_if_an_answer
from bloodied.language.targets import Pins
from bloodied.language.versions import in_todays_grammar
from bloodied.table.clock import go_on
from bloodied.table.orders import Luck
from bloodied.table.play import Pace, Play
from bloodied.table.table import Table
from bloodied.table.verbs import carry_out

ANSWERS = ("roll", "choose")


class Replay:
    def __init__(self, table: Table, fate: Fated, throws: Iterable[Throw]) -> None:
        self.table, self.fate = table, fate
        self.tray = Tray(fate, [*(throw for creature in table.creatures.values() for throw in creature.kept), *throws])
        self.reports: dict[int, list[Report]] = {}
        self.involved: dict[int, dict[str, Creature]] = {}
        """The creatures in each entry's reports, as it left them. One that it removed is as it was before."""
        self.refusals: dict[int, str] = {}

    def _start(self, event: Event) -> Play:
        self.tray.entry = event.number
        return Play(
            self.table, self.tray, event.number, Pace(stop_after=event.deed.elapsed if event.deed.stopped else None)
        )

    def _finish(self, play: Play, event: Event) -> None:
        if event.deed.went_on and play.scene.passage:
            go_on(play)
        ids = {report.who for report in play.runner.reports if report.who}
        self.involved[event.number] = {id: play.creatures.get(id) or self.table.creatures[id] for id in ids}
        self.table, self.reports[event.number] = play.table, play.runner.reports

    def again(self, event: Event) -> None:
        """Its faces and answers are already in the tray, under what they were for."""
        play, rewind = self._start(event), self.tray.bookmark()
        try:
            binder = Binder(self.table, event.deed.pins)
            for line in event.deed.lines:
                if line.verb in ANSWERS or (line.verb in ("resume", "abandon") and not play.scene.passage):
                    continue
                order = binder.bind_accepted(in_todays_grammar(line, event.deed.grammar))
                # A share that waited behind a question could not have stopped the others' shares.
                optional = order.optional | set(event.deed.deferred)
                carry_out(play, replace(order, luck=Luck(chance=order.luck.chance), optional=optional))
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
        play, binder, tray = self._start(event), Binder(self.table, pins), self.tray
        answering, fresh = any(line.verb in ANSWERS for line in event.deed.lines), len(tray.fresh)
        owed = {throw.key for throw in tray.unused() if throw.blank and throw.entry == event.number}
        tray.overrules, tray.may_spare = not answering, spare_faces
        for line in event.deed.lines:
            refuse_if_an_answer(play.table, line)
            carry_out(play, binder.bind(line))
        if answering and owed and next(each for each in tray.fresh[fresh:] if each.who).key not in owed:
            raise Refused("An earlier roll is owed first. Answer that, and then correct this one.")
        tray.overrules = tray.may_spare = False
        self._finish(play, event)
        return binder.finder.pins

    def close(self) -> list[Throw]:
        """Returns the void throws."""
        play = Play(self.table, self.tray, 0, Pace())
        void = put_away(play, self.fate, self.tray.unused())
        self.table = play.table
        return void + self.tray.displaced
