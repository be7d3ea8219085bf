"""The JSON API, for bots and for the pages. docs/api.md describes it."""

import asyncio
from contextlib import suppress
from typing import Annotated, Any

from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.websockets import WebSocket, WebSocketDisconnect

from bloodied import limits
from bloodied.campaign.json_output import entry_json
from bloodied.kit import Whole
from bloodied.language.line import Line
from bloodied.language.targets import Finder
from bloodied.odds.json_output import result_json
from bloodied.web import background_odds
from bloodied.web.broadcast import Client
from bloodied.web.filled_forms import line_for
from bloodied.web.forms import EDITS
from bloodied.web.links import Viewer
from bloodied.web.players import GONE, NOT_YOURS, player_command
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


def own_id(viewer: Viewer, id: RequestId) -> str | None:
    """Each viewer has ids of their own, so that guessing one cannot fetch another's result."""
    return None if id in (None, "") else f"{viewer.slot} {id}"


def carry_out(session: Session, viewer: Viewer, line: Line, sent: Typed | Filled) -> dict[str, Any]:
    request, dry_run = own_id(viewer, sent.id), isinstance(sent, Typed) and sent.dry_run
    if viewer.role == "gm":
        return entry_json(session.campaign.do(line, id=request, dry_run=dry_run, question=sent.question))
    if dry_run:
        raise HTTPException(403, NOT_YOURS)
    return player_command(session.campaign, session.proposals, viewer, line, request, sent.question)


@routes.add("GET", "/api/table", players=True)
async def table(request: Request) -> dict[str, Any]:
    session = session_of(request)
    document = await in_thread(lambda: session.screens.document(request.state.viewer, session.campaign.view()))
    if document is None:
        raise HTTPException(401, GONE)
    return document


@routes.add("POST", "/api/commands", players=True)
async def command(request: Request) -> dict[str, Any]:
    typed = await body_of(request, Typed)
    return await in_thread(carry_out, session_of(request), request.state.viewer, Line.parse(typed.text), typed)


@routes.add("POST", "/forms", players=True)
async def form(request: Request) -> dict[str, Any]:
    filled, session, viewer = await body_of(request, Filled), session_of(request), request.state.viewer
    if viewer.role != "gm":
        if not viewer.who or filled.verb not in ("roll", "choose", "damage", "heal"):
            raise HTTPException(403, NOT_YOURS)
        filled.targets, filled.half = [viewer.who], []
    if filled.verb in EDITS and not filled.values:
        return {}
    line = await in_thread(
        lambda: line_for(session.campaign.table(), filled.verb, filled.targets, filled.half, filled.values)
    )
    return await in_thread(carry_out, session, viewer, line, filled)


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
