"""The JSON API, for bots. docs/api.md describes it."""

from typing import Any

from msgspec import Struct
from starlette.requests import Request
from starlette.routing import WebSocketRoute

from bloodied import Campaign, limits
from bloodied.campaign.gm_replies import start_reply, verdict_reply
from bloodied.campaign.json_output import entry_json
from bloodied.campaign.lookups import Solve
from bloodied.campaign.reply import Reply, entry_reply
from bloodied.errors import NotAllowed
from bloodied.kit import Whole
from bloodied.language.line import Line
from bloodied.language.targets import Finder
from bloodied.odds.json_output import result_json
from bloodied.table.table import Table
from bloodied.web.links import Viewer
from bloodied.web.request_ids import RequestId, gms_id, players_id
from bloodied.web.requests import Routes, at_this_moment, body_of, in_thread, session_of, table_of, while_wanted
from bloodied.web.screens import document
from bloodied.web.sockets import updates
from bloodied.web.solving import background_odds

routes = Routes([WebSocketRoute("/api/updates", updates)])


class Typed(Struct):
    text: str
    id: RequestId = None
    dry_run: bool = False
    question: str | None = None


class Verdict(Struct):
    id: str
    approve: bool


class OddsWanted(Struct):
    script: str = ""
    vary: list[str] = []
    from_table: bool = False
    name: str = ""
    bonus: int = 0
    potion: str = "2d4+2"
    blow: str = ""
    fight: bool | str = False
    """True for the fight under way, or a prepared encounter's name."""


@routes.add("GET", "/api/table", players=True)
async def table(request: Request) -> dict[str, Any]:
    return await at_this_moment(request, lambda moment: document(moment, request.state.viewer))


def _start_command(campaign: Campaign, viewer: Viewer, typed: Typed) -> Reply | Solve:
    line = Line.parse(typed.text)
    if viewer.role == "gm":
        id, dry_run = gms_id(typed.id), typed.dry_run
        started = start_reply(campaign, line, dry_run, id)
        return started or entry_reply(campaign.do(line, id=id, dry_run=dry_run, question=typed.question))
    if typed.dry_run:
        raise NotAllowed("Only the GM may make a dry run.")
    return viewer.player(campaign).reply(line, id=players_id(typed.id), question=typed.question)


@routes.add("POST", "/api/commands", players=True)
async def command(request: Request) -> dict[str, Any]:
    typed = await body_of(request, Typed)
    reply = await in_thread(_start_command, session_of(request).campaign, request.state.viewer, typed)
    return (await while_wanted(request, background_odds.elsewhere(reply)) if callable(reply) else reply).json()


@routes.add("GET", "/api/proposals")
async def proposals(request: Request) -> dict[str, Any]:
    return {"proposals": await in_thread(session_of(request).campaign.proposals)}


@routes.add("POST", "/api/proposals")
async def settle(request: Request) -> dict[str, Any]:
    verdict = await body_of(request, Verdict)
    return (await in_thread(verdict_reply, session_of(request).campaign, verdict.id, verdict.approve)).json()


@routes.add("GET", "/api/log")
async def log(request: Request) -> dict[str, Any]:
    last = Whole(least=1, most=10_000).parse(request.query_params.get("last", "100"))
    return {"entries": list(map(entry_json, await in_thread(session_of(request).campaign.log, last)))}


def _odds_call(table: Table, wanted: OddsWanted) -> tuple[Any, ...]:
    """Gives the function that answers a request for odds, and its arguments."""
    if wanted.fight:
        return background_odds.of_fight, table, None if wanted.fight is True else wanted.fight, wanted.vary
    if wanted.name:
        id = Finder(table.creatures).only(wanted.name)
        return background_odds.of_creature, table, id, wanted.bonus, wanted.potion, wanted.blow
    return background_odds.of_script, table, wanted.script, wanted.vary, wanted.from_table


@routes.add("POST", "/api/odds")
async def odds(request: Request) -> dict[str, Any]:
    wanted = await body_of(request, OddsWanted, 2 * limits.SCRIPT_BYTES)
    call = _odds_call(await table_of(request), wanted)
    return result_json(await while_wanted(request, background_odds.elsewhere(*call)))
