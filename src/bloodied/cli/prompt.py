"""`bloodied play`."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory
from prompt_toolkit.shortcuts import confirm

from bloodied import Campaign, Entry, FileProblem, Refused, home
from bloodied.campaign.gm_replies import reply_unless_a_command
from bloodied.campaign.lookups import LOOKUPS, VERDICTS
from bloodied.cli.confirming import confirmed, saying_if_saved
from bloodied.cli.entry_output import print_entry
from bloodied.cli.output import complain, harmless, say
from bloodied.cli.reply_output import print_reply
from bloodied.cli.table_output import print_table
from bloodied.language.completion import complete
from bloodied.language.help import CORRECTIONS
from bloodied.language.line import Line
from bloodied.language.shortcuts import refuse_if_an_answer
from bloodied.table.table import Table


class Commands(Completer):
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        text = document.text_before_cursor
        try:
            offers = complete(self.campaign.table(), text)
        except Refused:
            return
        for offer in offers:
            yield Completion(harmless(offer.text), -offer.replaces, display_meta=harmless(offer.about))
        lookups = {word: each.__doc__ for word, each in LOOKUPS.items()}
        for word, about in (lookups | VERDICTS | {"quit": "Leaves. Everything is already saved."}).items():
            if word.startswith(text.lower()):
                yield Completion(word, -len(text), display_meta=about)


class Prompt:
    """It remembers the table that it last showed, since players and the browser may have changed it meanwhile."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.show(None)

    def show(self, in_full: set[str] | None) -> None:
        with self.campaign.unchanging():
            self.version, self.shown = self.campaign.version, self.campaign.view()
            self.table = Table()
            with suppress(Refused):  # A campaign whose system is missing can still be read.
                self.table = self.campaign.table()
        print_table(self.shown, in_full)
        self.campaign.warnings()

    def respond(self, text: str) -> None:
        words = text.split()
        if not words:
            self.show(set())
        elif not words[0].startswith("#"):
            try:
                self._carry_out(Line.parse(text))
            except Refused as error:
                complain(error)
                self._catch_up()

    def _carry_out(self, line: Line) -> None:
        campaign, verb = self.campaign, line.verb
        if verb == "show" and len(line.args) == 1:
            self.show(None)
        elif verb in ("quit", "exit"):
            raise EOFError
        elif reply := reply_unless_a_command(campaign, line):
            print_reply(reply)
            if isinstance(reply.value, Entry):
                self._show_after(reply.value)
        elif verb in CORRECTIONS and sys.stdin.isatty():
            if entry := confirmed(lambda seen: campaign.correct(line, dry_run=not seen, previewed=seen), _agrees):
                self._show_after(entry)
        else:
            refuse_if_an_answer(self.table, line)
            steps_back = verb in ("undo", "redo")
            with campaign.together() if steps_back else nullcontext():
                if steps_back and campaign.version != self.version:
                    raise Refused(
                        f"Another screen has changed the table. Look at it, and then {verb} if you still wish."
                    )
                entry = campaign.do(line, question=[each.id for each in self.shown.questions.values()] or None)
            print_entry(entry)
            self._show_after(entry)

    def _show_after(self, entry: Entry) -> None:
        click.echo()
        self.show({report.name for report in entry.reports if len(entry.reports) <= 3})

    def _catch_up(self) -> None:
        """A command may have been refused because of entries that the prompt has not shown."""
        with suppress(FileProblem):
            if self.campaign.version != self.version:
                for entry in self.campaign.log(min(5, max(1, self.campaign.version - self.version))):
                    print_entry(entry)
                self.show(set())


def _agrees(preview: Entry) -> bool:
    print_entry(preview)
    return confirm("Make this correction?")


def reader(campaign: Campaign) -> Callable[[], str]:
    if not sys.stdin.isatty():
        return input
    kept = home.state_file("history")
    history = FileHistory(kept) if os.access(kept.parent, os.W_OK) else None
    session: PromptSession[str] = PromptSession("> ", history=history, completer=Commands(campaign))
    return session.prompt


def play(campaign: Campaign) -> None:
    prompt = Prompt(campaign)
    say("Type help for the verbs, such as attack and odds fight, or quit. Tab completes.")
    next_line = reader(campaign)
    while True:
        try:
            with saying_if_saved(campaign):
                prompt.respond(next_line())
        except Refused as error:
            complain(error)
        except KeyboardInterrupt:
            continue
        except (EOFError, BrokenPipeError):
            return
