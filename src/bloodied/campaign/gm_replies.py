"""Answers the GM's lines that are no command of the table's: lookups, and verdicts on proposals."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from bloodied.campaign import proposals
from bloodied.campaign.lookups import LOOKUPS, VERDICTS, Solve, first_word, is_a_quick_form, phrase
from bloodied.campaign.reply import Reply, entry_reply
from bloodied.errors import Invalid, Refused
from bloodied.language.binding import Binder
from bloodied.language.line import Line

if TYPE_CHECKING:
    from bloodied.campaign.campaign import Campaign


def verdict_reply(campaign: "Campaign", id: str, approve: bool, request: str | None = None) -> Reply:
    if approve:
        return entry_reply(proposals.approve(campaign, id, request))
    proposals.decline(campaign, id, request)
    return Reply("Declined.")


def _is_a_command(campaign: "Campaign", line: Line) -> bool:
    """Its first word may be a creature's name or a plug-in's verb as well, as in `Log 5` and `help Kara`."""
    with suppress(Refused):  # A campaign whose system is missing can still be read.
        binder = Binder(campaign.table())
        is_verb = line.verb in binder.system_verbs
        return bool(binder.finder.peek(line.args[1])) if is_verb else is_a_quick_form(line, binder.finder.by_name)
    return False


def start_reply(campaign: "Campaign", line: Line, dry_run: bool = False, id: str | None = None) -> Reply | Solve | None:
    """None if the line is for `Campaign.do`."""
    if campaign.only_looks(line):
        return replace(entry_reply(campaign.do(line)), lookup=line.verb, value=None)
    word = first_word(line)
    if word not in (*LOOKUPS, *VERDICTS) or (line.args[1:] and _is_a_command(campaign, line)):
        return None
    if word in LOOKUPS:
        reply = LOOKUPS[word](campaign, line.args[1:])
        return replace(reply, lookup=word) if isinstance(reply, Reply) else reply
    if dry_run:
        raise Invalid(f"{word} has no dry run.")
    if not line.args[1:]:
        raise Invalid(f"{word} needs the id of a proposal. See: proposals.")
    return verdict_reply(campaign, phrase(line.args[1:]).lower(), word == "approve", id)


def reply_unless_a_command(
    campaign: "Campaign", line: Line, dry_run: bool = False, id: str | None = None
) -> Reply | None:
    """The same, with any odds worked out here and now."""
    with campaign.explaining_damage():
        reply = start_reply(campaign, line, dry_run, id)
        return reply() if callable(reply) else reply
