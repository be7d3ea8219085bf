"""A command played in a campaign, where real dice are asked for and kept."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from bloodied.campaign.entries import CommandRecord
from bloodied.campaign.journal import Change, Journal
from bloodied.engine.dice_sources import CampaignDice
from bloodied.engine.dice_supply import DiceSupply, Throw
from bloodied.language.binding import Binder
from bloodied.language.line import Line
from bloodied.language.old_grammar import GRAMMAR
from bloodied.table.play import Pace, Play
from bloodied.table.table import Table
from bloodied.table.verbs import carry_out


def dice_of(journal: Journal, table: Table) -> CampaignDice:
    return CampaignDice(journal.store.setting("seed") or "", {id: each.rolled for id, each in table.creatures.items()})


def put_away(play: Play, source: CampaignDice, unused: Iterable[Throw]) -> list[Throw]:
    """Leaves each creature the dice for its waiting steps. Returns the others, which are void."""
    waiting = {(id, job.origin) for id, creature in play.creatures.items() for job in creature.queue}
    kept, void = defaultdict(list), []
    for throw in unused:
        if (throw.who, throw.origin) in waiting:
            kept[throw.who].append(throw)
        elif not throw.blank:
            void.append(throw)
    for id, creature in play.creatures.items():
        if kept[id] or creature.kept or creature.rolled != source.rolled.get(id, 0):
            play.change(id, kept=tuple(kept[id]), rolled=source.rolled.get(id, 0))
    return void


def play_lines(journal: Journal, text: str, lines: Sequence[Line], answering: Collection[str] | None = None) -> Change:
    """The lines make one entry. Each is bound to the table as it stood before any of them."""
    table = journal.table()
    source, binder = dice_of(journal, table), Binder(table)
    dice = DiceSupply(source, (throw for creature in table.creatures.values() for throw in creature.kept))
    dice.entry = journal.store.last_number() + 1
    play = Play(table, dice, dice.entry, Pace(for_people=True))
    play.answering = answering
    for line in lines:
        carry_out(play, binder.bind(line))
    for throw in put_away(play, source, dice.unused()):
        play.say(f"Void, as it is no longer needed: {throw}.", throw.who)
    elapsed = play.scene.clock - table.scene.clock
    began = (table.scene.pending.began if table.scene.pending else table.scene.clock) if elapsed else None
    stopped = play.scene.pending is not None
    record = CommandRecord(
        tuple(lines), binder.finder.pins, tuple(play.deferred), elapsed, stopped, play.went_on, began, GRAMMAR
    )
    reports = tuple(play.runner.reports)
    return journal.change(text, "command", table, play.table, reports=reports, throws=tuple(dice.fresh), record=record)
