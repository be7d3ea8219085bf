"""Plays a command in a campaign, where real dice are asked for, and records what happened."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from bloodied import limits
from bloodied.campaign.entries import RECORD_VERSION, CommandRecord
from bloodied.campaign.journal import Change, Journal, change_after
from bloodied.engine.dice_sources import CampaignDice
from bloodied.engine.dice_supply import DiceSupply, Throw
from bloodied.errors import Invalid, Refused
from bloodied.kit import counted
from bloodied.language.binding import Binder
from bloodied.language.help import HISTORY
from bloodied.language.line import Line
from bloodied.table.commands import BoundCommand
from bloodied.table.execution import carry_out, execute
from bloodied.table.operations import PassTime
from bloodied.table.play import Play
from bloodied.table.table import Table
from bloodied.table.turn_order import TurnChange
from bloodied.table.verbs import TABLE_VERBS
from bloodied.table.verbs.time import roll_for_the_players


def dice_of(journal: Journal, table: Table) -> CampaignDice:
    return CampaignDice(journal.store.setting("seed") or "", {id: each.rolled for id, each in table.creatures.items()})


def store_unused(play: Play, source: CampaignDice, unused: Iterable[Throw]) -> list[Throw]:
    """Stores with each creature the unused dice that its queued jobs will need. Returns the others, which are void."""
    waiting = {(id, origin) for id, each in play.creatures.items() if each.open_question for origin in each.origins}
    kept, void = defaultdict(list), []
    for throw in unused:
        if (throw.who, throw.origin) in waiting:
            kept[throw.who].append(throw)
        elif not throw.blank:
            void.append(throw)
    for id, creature in play.creatures.items():
        if id in kept or creature.kept or creature.rolled != source.rolled.get(id, 0):
            play.change(id, kept=tuple(kept[id]), rolled=source.rolled.get(id, 0))
    return void


def with_who_would_die(table: Table, source: CampaignDice) -> Table:
    """Time that is held goes through its next second with no warning, so this tries that second out.

    It is asked after every entry, since healing or a correction can change the answer.
    """
    if not (pending := table.scene.pending):
        return table
    doomed: tuple[str, ...] = ()
    if pending.held:
        kept = (throw for creature in table.creatures.values() for throw in creature.kept)
        trial = Play(table, DiceSupply(CampaignDice(source.secret, dict(source.rolled)), kept), 0, True)
        trial.stop_after = 1
        with suppress(Refused):  # It is for `resume` to report.
            if trial.asking:  # Time can go on past an open question only by `resume auto`.
                roll_for_the_players(trial)
            living = [id for id, each in trial.creatures.items() if each.player and not each.dead]
            execute(trial, [PassTime(0)])
            doomed = tuple(id for id in living if trial.creatures[id].dead)
    return replace(table, scene=replace(table.scene, pending=replace(pending, about_to_die=doomed)))


def turn_change(before: Table, play: Play) -> TurnChange | None:
    were = before.creatures
    if before.scene == play.scene or were.keys() != play.creatures.keys():
        return None
    return play.order.change_between(before.scene, play.scene, lambda id: were[id].name, lambda id: were[id].state.dead)


def names_given(before: Table, play: Play) -> dict[str, str]:
    return {id: each.name for id, each in play.creatures.items() if id not in before.creatures}


def bind_in_a_campaign(binder: Binder, line: Line) -> BoundCommand:
    if (verb := binder.table_verb(line)) and verb.script_only:
        raise Invalid(f"{line.verb} works in a script, not in a campaign. For the odds of this fight, use: odds fight.")
    return binder.bind(line)


def refuse_if_not_for_a_sequence(lines: Sequence[Line]) -> None:
    if not 0 < len(lines) <= limits.COUNT:
        raise Invalid(f"Give from 1 to {limits.COUNT:,} commands together.")
    for line in lines:
        verb = TABLE_VERBS.get(line.verb)
        if line.verb in HISTORY or (verb and (verb.campaign_only or verb.only_looks)):
            raise Invalid(f"{line.verb} must be given by itself.")


def require_still(before: Table, play: Play) -> None:
    """An entry records one change of turn and one stretch of time, and a replay gives both to its last line."""
    was, now = ((it.clock, it.pending and it.pending.until) for it in (before.scene, play.scene))
    if was != now or turn_change(before, play):
        raise Refused("Of commands that are given together, only the last may move the turn or let time pass.")


def play_lines(
    journal: Journal,
    text: str,
    lines: Sequence[Line],
    answering: Collection[str] | None = None,
    table: Table | None = None,
    in_order: bool = False,
) -> tuple[Change, Play]:
    """The lines make one entry. Unless they are `in_order`, each is bound to the table as it stood before them all."""
    table = before = table or journal.table()
    source, binder = dice_of(journal, table), Binder(table)
    dice = DiceSupply(source, (throw for creature in table.creatures.values() for throw in creature.kept))
    dice.entry = journal.store.last_number() + 1
    play = Play(table, dice, dice.entry, stops_for_players=True)
    play.answering = answering
    meant: list[Line] = []
    gone: set[str] = set()
    names: dict[str, str] = {}
    for line in lines:
        if in_order and meant:
            require_still(before, play)
            names |= names_given(before, play)  # A later line may remove them, or rename them.
            before, play = play.table, play.continued()
            binder = Binder(before)
        carry_out(play, bind_in_a_campaign(binder, line))
        meant.append(binder.as_meant(line))
        gone |= binder.finder.gone
    if gone:
        play.say(f"Passed over: {counted(len(gone), 'creature')} that had left the table.")
    for throw in store_unused(play, source, dice.unused()):
        play.say(f"No longer needed: {throw.in_words()}.", throw.who, gm_only=throw.against)
    elapsed = play.scene.clock - table.scene.clock
    record = CommandRecord(
        tuple(meant),
        in_order,
        turn=turn_change(before, play),
        too_busy=tuple(play.too_busy),
        names=names | names_given(before, play),
        late_initiatives=tuple(play.late_initiatives),
        elapsed=elapsed,
        stopped=play.scene.pending is not None,
        went_on=play.went_on,
        began=(table.scene.pending.began if table.scene.pending else table.scene.clock) if elapsed else None,
        version=RECORD_VERSION,
    )
    details = {"reports": tuple(play.runner.reports), "throws": tuple(dice.fresh), "record": record}
    return change_after(journal.last(), text, "command", table, with_who_would_die(play.table, source), **details), play
