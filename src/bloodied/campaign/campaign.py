"""`Campaign`, the library's main class: it enters commands, shows the table and answers questions about it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack

from msgspec import structs

from bloodied import limits
from bloodied.campaign import proposals
from bloodied.campaign.audience import (
    PlayerView,
    character_named,
    clock_for_players,
    party,
    recap_for_players,
)
from bloodied.campaign.cards import Card, TableView
from bloodied.campaign.command_methods import CommandMethods, Given, QuestionIds, compose
from bloodied.campaign.confirmation import fingerprint, require_as_previewed
from bloodied.campaign.entries import Entry, Heading
from bloodied.campaign.file import CampaignFile
from bloodied.campaign.format import decode
from bloodied.campaign.gm_replies import reply_unless_a_command
from bloodied.campaign.journal import Change
from bloodied.campaign.player_memory import PlayerMemory
from bloodied.campaign.proposals import Proposal
from bloodied.campaign.recording import play_lines, refuse_if_not_for_a_sequence
from bloodied.campaign.reply import Reply, entry_reply
from bloodied.engine.creature import entry_that_added
from bloodied.engine.registry import system_named
from bloodied.errors import Invalid
from bloodied.files import as_csv, read_bytes
from bloodied.kit import Value
from bloodied.language.binding import Binder
from bloodied.language.help import CORRECTIONS
from bloodied.language.line import Line
from bloodied.language.shortcuts import as_answer
from bloodied.language.targets import Finder
from bloodied.table.table import Table
from bloodied.table.verbs import TABLE_VERBS

if TYPE_CHECKING:
    from bloodied.campaign.bestiary.monster import Monster
    from bloodied.campaign.player import Player
    from bloodied.campaign.reports.recap import Recap
    from bloodied.campaign.script_odds import How
    from bloodied.odds.questions.blows import Blow
    from bloodied.odds.questions.fight_results import FightOdds
    from bloodied.odds.questions.prospects import Prospects
    from bloodied.odds.questions.sweeps import Sweep
    from bloodied.odds.results import Odds
    from bloodied.rosters.preview import Roster

CATCH_UPS = 3
"""How often a correction takes in other writers' entries before it makes them wait, so that it cannot starve."""


class Campaign(CampaignFile, CommandMethods):
    """A table that is saved at every command. `Campaign("death-saves")` is in memory; see also `new` and `open`.

    The same `seed` makes the same automatic rolls.
    """

    def do(
        self, command: str | Line, *, id: str | None = None, dry_run: bool = False, question: QuestionIds = None
    ) -> Entry:
        """Carries out one command. A repeated `id` returns the first result, and a `dry_run` saves nothing.

        An answer that gives its `question`'s id, or a list of them, is refused if another is open instead.
        """
        line = Line.parse(command) if isinstance(command, str) else command
        if line.verb in CORRECTIONS:
            return self.correct(line, id=id, dry_run=dry_run)
        answering = [question] if isinstance(question, str) else question
        return self._enter(lambda: self._change(line, answering), id, dry_run or self.only_looks(line))

    def do_together(self, commands: Sequence[str | Line], *, id: str | None = None, dry_run: bool = False) -> Entry:
        """Carries out several commands in order, as one entry: all of them, or if any is refused, none.

        Each may refer to what those before it made. Only the last may move the turn or let time pass.
        """
        if len(commands) == 1:
            return self.do(commands[0], id=id, dry_run=dry_run)
        lines = [Line.parse(each) if isinstance(each, str) else each for each in commands]
        refuse_if_not_for_a_sequence(lines)
        return self._enter(lambda: self._played(lines), id, dry_run)

    def _enter(self, make: Callable[[], Change], id: str | None, dry_run: bool) -> Entry:
        with self.unchanging() if dry_run else self.together():
            if id is not None and (earlier := self.entry_for(id)):
                return earlier
            change = make()
            if not dry_run:
                self._journal.record(change, id)
        return change[0]

    def reply(
        self, text: str | Line, *, id: str | None = None, dry_run: bool = False, question: QuestionIds = None
    ) -> Reply:
        """Answers any line of the GM's: a lookup such as `odds fight`, `approve ID`, or whatever `do` takes."""
        line = Line.parse(text) if isinstance(text, str) else text
        return reply_unless_a_command(self, line, dry_run, id) or entry_reply(
            self.do(line, id=id, dry_run=dry_run, question=question)
        )

    def player(self, name: str | None = None) -> "Player":
        """What the player of that character may do and see, or with no name the shared screen."""
        from bloodied.campaign.player import Player

        if name is None:
            return Player(self)
        with self._store.reading():
            card = character_named(self.view(), name)
            return Player(self, card.id, self.stamp(card))

    def proposals(self) -> list[Proposal]:
        """What players have proposed, and that waits for the GM."""
        with self._store.reading():
            return proposals.waiting(self, self.view())

    def approve(self, id: str) -> Entry:
        """Carries out the proposal with that id."""
        return proposals.approve(self, id)

    def decline(self, id: str) -> None:
        proposals.decline(self, id)

    def only_looks(self, line: Line) -> bool:
        """Whether it is one of the table's verbs that make no entry."""
        verb = TABLE_VERBS.get(line.verb)
        return bool(verb and verb.only_looks and Binder(self.table()).table_verb(line))

    def try_at(self, table: Table, line: Line, question: str | None = None) -> Entry:
        """Plays a line at another table and saves nothing, to see what it does there."""
        with self._store.reading():
            (entry, _), _ = play_lines(
                self._journal, str(line), [line], None if question is None else [question], table
            )
        return entry

    def try_together(self, table: Table, lines: Sequence[Line]) -> tuple[Entry, Table]:
        """The same for several lines in order. It also gives the table that they would leave."""
        with self._store.reading():
            (entry, _), play = play_lines(self._journal, "", lines, table=table, in_order=True)
        return entry, play.table

    def _change(self, line: Line, answering: Collection[str] | None = None) -> Change:
        if line.verb in ("undo", "redo"):
            if len(line.args) > 1:
                raise Invalid(f"{line.verb} takes nothing after it. Repeat it to go further.")
            return self._journal.undo() if line.verb == "undo" else self._journal.redo()
        return self._played([as_answer(self._journal.table(), line)], answering)

    def _played(self, lines: Sequence[Line], answering: Collection[str] | None = None) -> Change:
        change, play = play_lines(self._journal, "; ".join(map(str, lines)), lines, answering, in_order=len(lines) > 1)
        if origins := [origin for origin in play.runner.too_late if origin < play.entry]:
            from bloodied.campaign.corrections.amending import as_if_answered_in_time

            return as_if_answered_in_time(self._journal, change, play.table, min(origins))
        return change

    def correct(
        self,
        line: Line,
        *,
        then: Sequence[Line] = (),
        id: str | None = None,
        dry_run: bool = False,
        previewed: str = "",
    ) -> Entry:
        """An `amend`, `strike` or `insert`. Other writers wait only while it is saved, not while it is worked out.

        Given the fingerprint of what was `previewed`, it is saved only if it still does just that.
        An amended entry goes on with the commands in `then`, as one made by `do_together` does.
        """
        from bloodied.campaign.corrections.amending import Correction

        if id is not None and (earlier := self.entry_for(id)):
            return earlier
        with self.explaining_damage():
            correction = Correction(self._journal, line, then)
            if dry_run:
                return correction.change[0]
            for _ in range(CATCH_UPS):
                if not correction.catch_up():
                    break
        with self.together():
            if id is not None and (earlier := self.entry_for(id)):
                return earlier
            correction.catch_up()
            if previewed:
                require_as_previewed(correction.change[0], previewed)
            self._journal.record(correction.change, id)
        return correction.change[0]

    def add_sample(self) -> None:
        """Sets up the chosen system's ready-made fight."""
        from bloodied.language.script import parse_script

        system = system_named(self.view().system)
        if not system.sample:
            raise Invalid(f"The system {system.id} has no sample fight.")
        with self.together():
            for statement in parse_script(system.sample.read_text("utf-8")):
                self._journal.record(self._change(statement.line), None)

    def view(self) -> TableView:
        """The table now, read from the file. No rule runs."""
        with self._store.reading():
            return self._journal.view()

    def player_view(self, name: str | None = None) -> PlayerView:
        """What the player of that character may see, or with no name what everyone may."""
        with self._store.reading():
            table = self.view()
            return self.seen_from(table, table[name].id if name else "")

    @cached_property
    def _players(self) -> PlayerMemory:
        return PlayerMemory(self._journal)

    def seen_from(self, table: TableView, who: str) -> PlayerView:
        with self._store.reading():
            own = table.by_id.get(who)
            seen = self._players.seen_table(table, own).view(own.id if own else "")
            if not own:
                return seen
            return structs.replace(seen, story=self._players.story(who).steps, proposals=proposals.made_by(self, own))

    def stamp(self, card: Card) -> str:
        """A value that tells this creature from another that gets the same id after a restore or a correction."""
        with self._store.reading():
            added = decode(self._store.entry(int(entry_that_added(card.id))), Heading)
        return fingerprint((added.when, added.text, card.first_name or card.name))

    def __getitem__(self, name: str) -> Card:
        return self.view()[name]

    def log(self, last: int | None = None) -> list[Entry]:
        """The entries in order, or only the `last` few."""
        return list(islice(self._journal.backwards(), last))[::-1]

    def bestiary(self, words: str = "") -> "list[Monster]":
        """Searches what `add` can start from here, by name, kind and challenge rating."""
        from bloodied.campaign.bestiary.search import bestiary_at

        return bestiary_at(self.table(), words)

    def import_roster(
        self,
        roster: bytes | str | Path,
        *,
        templates: bool = False,
        columns: Mapping[str, str] | None = None,
        values: Mapping[str, Given] | None = None,
        sheet: str = "",
        encoding: str = "",
        skip_bad: bool = False,
        dry_run: bool = False,
        id: str | None = None,
    ) -> "Roster":
        """Imports a `Path`, a file's bytes or pasted text, as one entry. A `dry_run` only returns the preview.

        A repeated `id` imports nothing more.
        """
        from bloodied.campaign.import_export import record_roster
        from bloodied.rosters.importing import read_roster

        data = read_bytes(roster, limits.UPLOAD_BYTES) if isinstance(roster, Path) else roster
        for_all = {arg.key.lower(): arg.text for arg in compose("", None, **(values or {})).args[1:]}
        read = read_roster(self.table(), data, templates, columns or {}, for_all, sheet, encoding, skip_bad)
        if not dry_run:
            if read.problems:
                raise Invalid(" ".join([*read.problems, "Nothing was imported."]))
            with self.together():
                if id is None or not self.entry_for(id):
                    record_roster(self._journal, read, id)
        return read

    def export(self, what: Literal["roster", "templates", "campaign"] = "roster") -> str:
        """The roster or the templates as CSV, or the whole campaign as JSON."""
        from bloodied.rosters.exporting import creature_rows, template_rows

        if what == "campaign":
            return "".join(self.export_in_pieces())
        with self.explaining_damage():
            return as_csv((creature_rows if what == "roster" else template_rows)(self.table()))

    def house_rules(self) -> str:
        """The campaign's rulings, as a commented TOML file."""
        from bloodied.language.house_rules_writing import write_house_rules

        return write_house_rules(self.table())

    def apply_house_rules(
        self, text: str, *, replace: bool = False, dry_run: bool = False, in_words: bool = False
    ) -> list[str]:
        """Copies a TOML file's rulings in. With `replace`, all others return to default.

        It says what changed, by the file's keys or `in_words`.
        """
        from bloodied.campaign.import_export import apply_rulings
        from bloodied.language.house_rules import all_rulings, rulings_added

        with self.unchanging() if dry_run else self.together():
            rulings = all_rulings(text) if replace else rulings_added(self.table(), text)
            return apply_rulings(self._journal, rulings, dry_run, in_words)

    def recap(self, span: str | int = "fight", *, gm: bool = False) -> "Recap":
        """Sums up the last `fight`, `evening` or `days`, or `all`, or everything from an entry's number on.

        It holds only what players may see, unless it is for the `gm`.
        """
        from bloodied.campaign.reports.recap import recap

        span = int(span) if str(span).isdecimal() and len(str(span)) < 20 else span
        whole = recap(self._journal, self.view(), span, with_hidden=gm)
        return whole if gm else recap_for_players(whole)

    def party_sheet(self, *, gm: bool = False) -> str:
        """The party's state on one page, as Markdown. Only the `gm`'s has the hidden characters."""
        from bloodied.campaign.reports.markdown import party_sheet

        view = self.view()
        if gm:
            return party_sheet([card for card in view.creatures if card.player], view.clock, gm)
        return party_sheet(party(view), clock_for_players(view), gm)

    def prospects(self, name: str, *, bonus: int = 0, potion: str = "2d4+2") -> "Prospects":
        """What becomes of a creature if left alone, and with each kind of help that its system names."""
        from bloodied.odds.questions.prospects import prospects

        table = self.table()
        with self.explaining_damage():
            return prospects(table, table.creatures[Finder(table.creatures).only(name)], bonus, potion)

    def blow(self, name: str, hit: str | Line) -> "Blow":
        """What a hit such as `2d6+4 slashing` would do to a creature."""
        from bloodied.odds.questions.blows import blow

        table = self.table()
        with self.explaining_damage():
            return blow(table, table.creatures[Finder(table.creatures).only(name)], hit)

    def solve(self, script: str, **how: "Unpack[How]") -> "Odds":
        """Answers a script that starts from the table as it stands."""
        from bloodied.campaign.script_odds import solve_from

        with self.explaining_damage():
            return solve_from(self.table(), script, how)

    def fight_odds(self, encounter: str | None = None, **how: "Unpack[How]") -> "FightOdds":
        """How deadly the fight under way is, or a prepared encounter for the party as it stands."""
        from bloodied.campaign.fight_odds import fight_from

        with self.explaining_damage():
            return fight_from(self.table(), encounter, how)

    def sweep_fight(
        self, vary: Mapping[str, Iterable[Value]], encounter: str | None = None, **how: "Unpack[How]"
    ) -> "Sweep":
        """The same for each combination of values. A key is an option, or `NAME.FIELD` such as `Goblin.count`."""
        from bloodied.campaign.fight_odds import sweep_fight_from

        with self.explaining_damage():
            return sweep_fight_from(self.table(), encounter, vary, how)

    def compare_fight(self, encounter: str | None = None, **how: "Unpack[How]") -> "Sweep":
        """The same without its `house_rules`, and with them."""
        from bloodied.campaign.fight_odds import compare_fight_from

        with self.explaining_damage():
            return compare_fight_from(self.table(), encounter, how)

    def table(self) -> Table:
        """The table as the rules see it. Unlike `view`, its shape may change between releases."""
        with self._store.reading():
            return self._journal.table()
