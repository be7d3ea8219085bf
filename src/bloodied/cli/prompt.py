"""`bloodied play`."""

import os
import sys
from collections.abc import Callable, Iterator

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory
from prompt_toolkit.shortcuts import confirm

from bloodied import Campaign, Refused, home
from bloodied.cli.asides import ASIDES, aside
from bloodied.cli.explaining import print_entry
from bloodied.cli.output import complain, harmless, say
from bloodied.cli.showing import print_table
from bloodied.language.completion import complete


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
        for word, handler in ASIDES.items():
            if word.startswith(text.lower()):
                yield Completion(word, -len(text), display_meta=handler.__doc__)


def respond(campaign: Campaign, text: str) -> None:
    words = text.split()
    if not words:
        print_table(campaign.view(), set())
        return
    if words[0].startswith("#") or aside(campaign, text):
        return
    if words[0].lower() in ("amend", "strike", "insert") and sys.stdin.isatty():
        print_entry(campaign.do(text, dry_run=True))
        if not confirm("Make this correction?"):
            return
        entry = campaign.do(text)
    else:
        print_entry(entry := campaign.do(text))
    click.echo()
    print_table(campaign.view(), {report.name for report in entry.reports if len(entry.reports) <= 3})


def reader(campaign: Campaign) -> Callable[[], str]:
    if not sys.stdin.isatty():
        return input
    kept = home.state_file("history")
    history = FileHistory(kept) if os.access(kept.parent, os.W_OK) else None
    session: PromptSession[str] = PromptSession("> ", history=history, completer=Commands(campaign))
    return session.prompt


def play(campaign: Campaign) -> None:
    print_table(campaign.view())
    say("Type help for the verbs, or quit. Tab completes.")
    next_line = reader(campaign)
    while True:
        try:
            respond(campaign, next_line())
        except Refused as error:
            complain(error)
        except KeyboardInterrupt:
            continue
        except (EOFError, BrokenPipeError):
            return
