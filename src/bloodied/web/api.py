"""The JSON API, for bots and for the pages. docs/api.md describes it."""

import asyncio
from contextlib import suppress
from typing import Annotated, Any

from msgspec import Meta, Struct
from starlette.requests import Request
from starlette.websockets import WebSocket, WebSocketDisconnect

from bloodied import Campaign, limits
from bloodied.campaign.gm_replies import start_reply, verdict_reply
from bloodied.campaign.json_output import entry_json
from bloodied.campaign.lookups import Solve
from bloodied.campaign.player import at_own_table
from bloodied.campaign.player_commands import NOT_YOURS, VERBS
from bloodied.campaign.reply import Reply, entry_reply
from bloodied.errors import NotAllowed
from bloodied.kit import Whole
from bloodied.language.line import Line
from bloodied.language.targets import Finder
from bloodied.odds.json_output import result_json
from bloodied.web import background_odds
from bloodied.web.broadcast import Client
from bloodied.web.filled_forms import line_for
from bloodied.web.forms import EDITS
from bloodied.web.links import Viewer
from bloodied.web.requests import Routes, body_of, in_thread, session_of, while_wanted
from bloodied.web.screens import Audience
from bloodied.web.session import Session

routes = Routes()
HEARTBEAT = 5.0
RequestId = Annotated[str, Meta(max_length=200)] | int | None


class Typed(Struct):
    text: str
    id: RequestId = None
    dry_run: bool = False
    question: str | None = None


class Filled(Struct):
    """A form as the browser sends it. Its targets are creature ids."""

    verb: str
    values: dict[str, str] = {}
    targets: list[str] = []
    half: list[str] = []
    id: RequestId = None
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


def gms_id(id: RequestId) -> str | None:
    """The GM's ids are kept apart from the players'."""
    return None if id in (None, "") else f"gm {id}"


def _text_of(id: RequestId) -> str | None:
    return None if id is None else str(id)


@routes.add("GET", "/api/table", players=True)
async def table(request: Request) -> dict[str, Any]:
    session = session_of(request)
    return await in_thread(lambda: session.screens.document(request.state.viewer, session.campaign.view()))


def _gms_command(campaign: Campaign, line: Line, sent: Typed | Filled, dry_run: bool = False) -> Reply:
    return entry_reply(campaign.do(line, id=gms_id(sent.id), dry_run=dry_run, question=sent.question))


def _start_command(campaign: Campaign, viewer: Viewer, typed: Typed) -> Reply | Solve:
    line = Line.parse(typed.text)
    if viewer.role == "gm":
        started = start_reply(campaign, line, typed.dry_run, gms_id(typed.id))
        return started or _gms_command(campaign, line, typed, typed.dry_run)
    if typed.dry_run:
        raise NotAllowed("Only the GM may make a dry run.")
    return viewer.player(campaign).reply(line, id=_text_of(typed.id), question=typed.question)


@routes.add("POST", "/api/commands", players=True)
async def command(request: Request) -> dict[str, Any]:
    typed = await body_of(request, Typed)
    reply = await in_thread(_start_command, session_of(request).campaign, request.state.viewer, typed)
    return (await while_wanted(request, background_odds.elsewhere(reply)) if callable(reply) else reply).json()


def _send_form(campaign: Campaign, viewer: Viewer, filled: Filled) -> dict[str, Any]:
    if viewer.role == "gm":
        if filled.verb in EDITS and not filled.values:
            return {}
        line = line_for(campaign.table(), filled.verb, filled.targets, filled.half, filled.values)
        return _gms_command(campaign, line, filled).json()
    if filled.verb not in VERBS:
        raise NotAllowed(NOT_YOURS)
    player = viewer.player(campaign)
    line = at_own_table(player, lambda table, own: line_for(table, filled.verb, [own.id], [], filled.values))
    return player.do(line, id=_text_of(filled.id), question=filled.question).json()


@routes.add("POST", "/forms", players=True)
async def form(request: Request) -> dict[str, Any]:
    filled = await body_of(request, Filled)
    return await in_thread(_send_form, session_of(request).campaign, request.state.viewer, filled)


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


async def odds_call(session: Session, wanted: OddsWanted) -> tuple[Any, ...]:
    """Gives the function that answers a request for odds, and its arguments."""
    table = await in_thread(session.campaign.table)
    if wanted.fight:
        return background_odds.of_fight, table, None if wanted.fight is True else wanted.fight, wanted.vary
    if wanted.name:
        id = Finder(table.creatures).only(wanted.name)
        return background_odds.of_creature, table, id, wanted.bonus, wanted.potion, wanted.blow
    return background_odds.of_script, table, wanted.script, wanted.vary, wanted.from_table


@routes.add("POST", "/api/odds")
async def odds(request: Request) -> dict[str, Any]:
    wanted = await body_of(request, OddsWanted, 2 * limits.SCRIPT_BYTES)
    return result_json(
        await while_wanted(request, background_odds.elsewhere(*await odds_call(session_of(request), wanted)))
    )


async def _send_updates(socket: WebSocket, client: Client) -> None:
    """The heartbeat lets a page tell a quiet table from a lost one."""
    while True:
        with suppress(TimeoutError):
            async with asyncio.timeout(HEARTBEAT):
                await client.wake.wait()
        if client.dismissed:
            await socket.close(1008)
            return
        message = client.newest if client.wake.is_set() else None
        client.wake.clear()
        await socket.send_text(message or "{}")


async def _until_closed(socket: WebSocket) -> None:
    while (await socket.receive())["type"] != "websocket.disconnect":
        pass


async def updates(socket: WebSocket) -> None:
    session: Session = socket.state.session
    client = Client(Audience(socket.state.viewer, bot=socket.url.path.startswith("/api/")))
    if (
        not session.is_open
        or sum(each.audience.viewer == socket.state.viewer for each in session.hub.clients) >= limits.SOCKETS
    ):
        await socket.close(1013)
        return
    session.hub.join(client)
    tasks: list[asyncio.Task[None]] = []
    try:
        with suppress(WebSocketDisconnect):
            await socket.accept()
            tasks = [asyncio.create_task(_send_updates(socket, client)), asyncio.create_task(_until_closed(socket))]
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        session.hub.clients.discard(client)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
