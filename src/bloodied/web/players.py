"""What a player's key may do: answer their own character's questions, and propose damage or healing for it."""

import re
from typing import Any

from msgspec.structs import replace
from starlette.exceptions import HTTPException

from bloodied import Campaign, FileProblem, Refused
from bloodied.campaign.audience import is_for_player, own_reports
from bloodied.campaign.entries import Entry, explanation
from bloodied.engine.creature import Creature
from bloodied.engine.runner import Endless
from bloodied.errors import Broken
from bloodied.language.binding import Binder
from bloodied.language.line import Arg, Line
from bloodied.language.shortcuts import as_answer
from bloodied.language.targets import Finder
from bloodied.table.commands import BoundCommand
from bloodied.table.table import Table
from bloodied.table.verbs.answers import Roll
from bloodied.web.links import Viewer, player_of
from bloodied.web.proposals import Proposals

GONE = "That character is no longer at the table."
NOT_YOURS = "This link can only answer your own character's rolls, and propose damage or healing for it."


def _own_command(table: Table, who: str, line: Line) -> tuple[Line, BoundCommand]:
    """Binds a player's line at a table with only their character on it, so that no error can mention another.

    The character goes by its alias there, and also answers to its name.
    """
    if who not in table.creatures or not table.creatures[who].player:
        raise HTTPException(403, NOT_YOURS)
    own = table.creatures[who]
    alone = {who: replace(own, name=own.known_as)}
    binder = Binder(Table(table.scene, table.options, alone), Finder(alone, {own.name.casefold(): who}))
    line = as_answer(binder.table, line)
    try:
        line = binder.spelt_out(line)
        allowed = (
            line.verb in ("roll", "choose", "damage", "heal") and line.args[1:] and binder.finder.targets(line.args[1])
        )
    except Refused:
        allowed = False
    if not allowed or any(arg.key in ("rolls", "choose", "chance", "half") for arg in line.args):
        raise HTTPException(403, NOT_YOURS)
    return Line((line.args[0], *line.args[2:])), binder.bind(line)


def _told(entry: Entry, own: Creature) -> dict[str, Any]:
    return {"explanation": list(explanation([replace(it, name=own.known_as) for it in own_reports(entry, own.id)]))}


def _command(
    campaign: Campaign, proposals: Proposals, viewer: Viewer, typed: Line, request: str | None, question: str | None
) -> dict[str, Any]:
    who = viewer.who
    if any(card.id == who and player_of(campaign, card) != viewer for card in campaign.view().creatures):
        raise HTTPException(401, GONE)
    table = campaign.table()
    if request and who in table.creatures and (earlier := campaign.entry_for(request)):
        return _told(earlier, table.creatures[who])
    line, bound = _own_command(table, who, typed)
    if line.verb in ("damage", "heal"):
        proposal = proposals.propose(who, line, request)
        return {"proposal": str(proposal.line), "explanation": ["Sent to the GM."]}
    creature = table.creatures[who]
    if not creature.open_question or not is_for_player(creature.open_question):
        raise Refused("Nothing is asked of you now.")
    # A spare face would go on to whoever rolls next.
    if isinstance(bound.command, Roll) and len(bound.command.faces) > len(creature.open_question.sides) > 0:
        raise Refused(f"Too many faces. {creature.open_question}")
    answer = Line((line.args[0], Arg(creature.name, ids=(who,)), *line.args[1:]))
    try:
        return _told(campaign.do(answer, id=request, question=question), creature)
    except Refused as error:  # The real table words its refusals for the GM.
        error.args = (re.sub(rf"(?<!\w){re.escape(creature.name)}(?!\w)", lambda _: creature.known_as, str(error)),)
        raise


def player_command(
    campaign: Campaign, proposals: Proposals, viewer: Viewer, line: Line, request: str | None, question: str | None
) -> dict[str, Any]:
    try:
        with campaign.together():
            return _command(campaign, proposals, viewer, line, request, question)
    except (Broken, Endless, FileProblem):
        raise Refused("The table cannot take that now. Tell the GM.") from None
