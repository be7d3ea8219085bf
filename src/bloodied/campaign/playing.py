"""A command played in a campaign, where real dice are asked for and kept."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from bloodied.campaign.entries import Deed
from bloodied.campaign.journal import Change, Journal
from bloodied.engine.sources import Fated
from bloodied.engine.tray import Throw, Tray
from bloodied.language.binding import Binder
from bloodied.language.line import Line
from bloodied.language.versions import GRAMMAR
from bloodied.table.play import Pace, Play
from bloodied.table.table import Table
from bloodied.table.verbs import carry_out


def fate_of(journal: Journal, table: Table) -> Fated:
    return Fated(journal.store.setting("seed") or "", {id: each.rolled for id, each in table.creatures.items()})


def put_away(play: Play, fate: Fated, unused: Iterable[Throw]) -> list[Throw]:
    """Leaves each creature the dice for its waiting steps. Returns the others, which are void."""
    waiting = {(id, job.origin) for id, creature in play.creatures.items() for job in creature.queue}
    kept, void = defaultdict(list), []
    for throw in unused:
        if (throw.who, throw.origin) in waiting:
            kept[throw.who].append(throw)
        elif not throw.blank:
            void.append(throw)
    for id, creature in play.creatures.items():
        if kept[id] or creature.kept or creature.rolled != fate.rolled.get(id, 0):
            play.change(id, kept=tuple(kept[id]), rolled=fate.rolled.get(id, 0))
    return void


def play_lines(journal: Journal, text: str, lines: Sequence[Line], answering: Collection[str] | None = None) -> Change:
    """The lines make one entry. Each is bound to the table as it stood before any of them."""
    table = journal.table()
    fate, binder = fate_of(journal, table), Binder(table)
    tray = Tray(fate, (throw for creature in table.creatures.values() for throw in creature.kept))
    tray.entry = journal.store.last_number() + 1
    play = Play(table, tray, tray.entry, Pace(for_people=True))
    play.answering = answering
    for line in lines:
        carry_out(play, binder.bind(line))
    for throw in put_away(play, fate, tray.unused()):
        play.say(f"Void, as it is no longer needed: {throw}.", throw.who)
    elapsed = play.scene.clock - table.scene.clock
    began = (table.scene.passage.began if table.scene.passage else table.scene.clock) if elapsed else None
    stopped = play.scene.passage is not None
    deed = Deed(tuple(lines), binder.finder.pins, tuple(play.deferred), elapsed, stopped, play.went_on, began, GRAMMAR)
    reports = tuple(play.runner.reports)
    return journal.change(text, "command", table, play.table, reports=reports, throws=tuple(tray.fresh), deed=deed)
