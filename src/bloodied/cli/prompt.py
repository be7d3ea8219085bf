"""`bloodied play`."""

import os
import sys
from collections.abc import Callable, Iterator
from typing import Annotated

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory
from prompt_toolkit.shortcuts import confirm

from bloodied import Campaign, Refused, home
from bloodied.cli.explaining import print_entry
from bloodied.cli.output import complain, harmless, print_markdown, say
from bloodied.cli.showing import print_table
from bloodied.engine.catalogue import find_rule
from bloodied.errors import unknown
from bloodied.kit import Frozen, Text, Whole
from bloodied.kit.fields import fields_of
from bloodied.language import reference
from bloodied.language.arguments import read
from bloodied.language.completion import complete
from bloodied.language.help import usages
from bloodied.language.line import Line
from bloodied.language.targets import Finder


class Help(Frozen, frozen=True):
    bonus: Annotated[int, Whole()] = 0
    potion: Annotated[str, Text()] = "2d4+2"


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


def show(campaign: Campaign, target: str) -> None:
    """Shows every card in full, or only those named."""
    table = campaign.table()
    named = {table.creatures[id].name for id in Finder(table).find(target.replace('"', "")).ids} if target else None
    print_table(campaign.view(), named)


def log(campaign: Campaign, count: str) -> None:
    """Shows the last ten entries, or as many as you say."""
    for entry in campaign.log(Whole(least=1).parse(count or "10")):
        print_entry(entry)


def rules(campaign: Campaign, id: str) -> None:
    """Shows one rule by its id, or all of them."""
    systems = campaign.table().systems
    print_markdown(reference.rule_text(*find_rule(systems, id)) if id else reference.system_text(systems[0]))


def help(campaign: Campaign, verb: str) -> None:
    """Lists the verbs, or explains one."""
    systems = campaign.table().systems
    known = usages(systems)
    if not verb:
        rows = [(usage.verb, usage.about) for usage in known] + [
            (word, each.__doc__ or "") for word, each in ASIDES.items()
        ]
        say("\n".join(f"{word:<17}{about}" for word, about in dict(rows).items()))
        say("Quick forms: 'g2 12' is a hit, and 'g2 +5' is healing.")
    elif fitting := [reference.usage_text(usage) for usage in known if usage.verb == verb.lower()]:
        sheet = reference.fields_table(fields_of(systems[0].sheet).values()) * (verb.lower() == "add")
        print_markdown(reference.paragraphs(*fitting, sheet))
    else:
        raise unknown("command", verb, [usage.verb for usage in known])


def odds(campaign: Campaign, words: str) -> None:
    """A creature's odds: odds Kara, odds Kara bonus=3 potion=2d8, or for a blow, odds Kara 2d6+4."""
    from bloodied.cli.odds_report import print_result

    target, *rest = Line.parse(words or '""').args
    if rest and not rest[0].key:
        print_result(campaign.blow(target.text, str(Line(tuple(rest)))))
        return
    offer = read(Help, rest)
    print_result(campaign.prospects(target.text, bonus=offer.bonus, potion=offer.potion))


def recap(campaign: Campaign, span: str) -> None:
    """Sums up the last fight, or: recap evening, recap days, recap ENTRY."""
    print_markdown(campaign.recap(span or "fight").markdown())


def quit(campaign: Campaign, _: str) -> None:
    """Leaves. Everything is already saved."""
    raise EOFError


ASIDES: dict[str, Callable[[Campaign, str], None]] = {
    each.__name__: each for each in (show, log, odds, recap, rules, help, quit)
}


def respond(campaign: Campaign, text: str) -> None:
    word, _, rest = text.strip().partition(" ")
    if aside := ASIDES.get({"exit": "quit", "?": "help"}.get(word.lower(), word.lower())):
        aside(campaign, rest.strip())
    elif not word:
        print_table(campaign.view(), set())
    elif not word.startswith("#"):
        if word.lower() in ("amend", "strike", "insert") and sys.stdin.isatty():
            print_entry(campaign.do(text, dry_run=True))
            if not confirm("Make this correction?"):
                return
        entry = campaign.do(text)
        print_entry(entry)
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
