"""The WebSocket that keeps a page, or a bot, up to date."""

import asyncio
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from bloodied import limits
from bloodied.web.broadcast import Client
from bloodied.web.live import Page
from bloodied.web.screens import Audience
from bloodied.web.session import Session

HEARTBEAT = 5.0


async def _send_updates(socket: WebSocket, client: Client) -> None:
    """The heartbeat lets a page tell a quiet table from a lost one."""
    while True:
        with suppress(TimeoutError):
            async with asyncio.timeout(HEARTBEAT):
                await client.wake.wait()
        if client.dismissed:
            await socket.close(1008)
            return
        await socket.send_text(client.next_message() or "{}")


async def _until_closed(socket: WebSocket) -> None:
    while (await socket.receive())["type"] != "websocket.disconnect":
        pass


async def updates(socket: WebSocket, page: Page | None = None) -> None:
    session: Session = socket.state.session
    viewer = socket.state.viewer
    if not session.is_open or sum(each.audience.viewer == viewer for each in session.hub.clients) >= limits.SOCKETS:
        await socket.close(1013)
        return
    # Only the GM's pages read a query. Each different one is drawn apart, which would let a player slow the table.
    has_query = page and viewer.role == "gm"
    query = tuple(sorted(pair for pair in socket.query_params.items() if pair[0] != "key")) if has_query else ()
    client = Client(Audience(viewer, page, query))
    session.hub.join(client)
    tasks: list[asyncio.Task[None]] = []
    try:
        with suppress(WebSocketDisconnect):
            await socket.accept()
            tasks = [asyncio.create_task(_send_updates(socket, client)), asyncio.create_task(_until_closed(socket))]
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        session.hub.leave(client)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
