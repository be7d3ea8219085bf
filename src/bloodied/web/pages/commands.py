"""The GM's commands: those of any verb's form, of the command bar, and the verdict on a proposal."""

from contextlib import suppress
from typing import Any

from msgspec import Struct
from starlette.requests import Request

from bloodied import Campaign
from bloodied.campaign import proposals
from bloodied.campaign.player_commands import aimed_at
from bloodied.engine.verbs import is_a_rest, typed_verbs
from bloodied.errors import NotThere
from bloodied.language.completion import complete
from bloodied.language.line import Line
from bloodied.web.forms.filled_forms import EDITS, Filled, fields_of_form, in_plain_words, line_for
from bloodied.web.forms.verb_forms import form_for, targets_of
from bloodied.web.rendering import macro
from bloodied.web.request_ids import RequestId, counts_once, done, gms_id
from bloodied.web.requests import Routes, ids_in, in_thread, table_of

routes = Routes()


class Offered(Struct):
    """A command that a creature's own card gave, such as the one that ends a condition. It has no target."""

    target: str
    text: str
    id: RequestId = None


class Verdict(Struct):
    proposal: str
    approve: bool
    id: RequestId = None


@routes.posted("/forms", Filled)
@counts_once()
def send(campaign: Campaign, filled: Filled, id: str | None) -> dict[str, Any]:
    if filled.verb in EDITS and not filled.values:
        return {}
    table = campaign.table()
    with in_plain_words(fields_of_form(table, filled)):
        return done(campaign, campaign.do(line_for(table, filled), id=id, question=filled.question))


@routes.add("GET", "/form")
async def form(request: Request) -> str:
    """Any other key in the query is a value to start from."""
    table, query = await table_of(request), request.query_params
    made = form_for(table, query.get("verb", ""), ids_in(request), query)
    targets = targets_of(table, ids_in(request))
    # A system's verb can be previewed as a hit is, unless it lets time pass.
    system = targets[0].system if len(targets) == 1 else None
    previewed = system and made.verb in typed_verbs(system) and not is_a_rest(system, made.verb)
    return macro("controls", "dialog", made, targets, previewed)


@routes.posted("/offered", Offered)
@counts_once()
def take_up(campaign: Campaign, offered: Offered, id: str | None) -> dict[str, Any]:
    (creature,) = targets_of(campaign.table(), [offered.target])
    return done(campaign, campaign.do(aimed_at(creature, creature.name, Line.parse(offered.text)), id=id))


@routes.posted("/proposals", Verdict)
def settle(campaign: Campaign, verdict: Verdict) -> dict[str, Any]:
    with suppress(NotThere):  # Another of the GM's screens has just settled it.
        if verdict.approve:
            return done(campaign, proposals.approve(campaign, verdict.proposal, gms_id(verdict.id)))
        proposals.decline(campaign, verdict.proposal, gms_id(verdict.id))
    return {}


@routes.add("GET", "/complete")
async def completions(request: Request) -> dict[str, Any]:
    """A monster's name may come from a bestiary's file, which is read on first use."""
    offers = await in_thread(complete, await table_of(request), request.query_params.get("text", "")[:500])
    return {"offers": [each._asdict() for each in offers[:12]]}
