"""What every endpoint needs of a request."""

import asyncio
import os
import re
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar
from urllib.parse import quote

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Route

from bloodied import Campaign, limits
from bloodied.errors import ExpectationFailed, Invalid, NotAllowed, Refused
from bloodied.table.table import Table
from bloodied.web.forms.controls import UNREADABLE
from bloodied.web.live import Moment
from bloodied.web.notices import REVOKED
from bloodied.web.screens import trouble
from bloodied.web.session import Session
from bloodied.web.statuses import json_response

T = TypeVar("T")
Endpoint = Callable[[Request], Awaitable[Any]]
EXPECTED = (Refused, ExpectationFailed, HTTPException, ClientDisconnect)
WITH_A_FILE = limits.UPLOAD_BYTES * 4 // 3 + limits.REQUEST_BYTES
"""The limit for a form that holds a file, which is sent in base 64."""
HALF_A_CHARACTER = "Some of the text holds a broken character, such as half of an emoji. Type it again."
_SURROGATE = re.compile(rb"\\ud[89a-f]")
"""A browser escapes a surrogate only if it is alone."""


class Routes(list[BaseRoute]):
    """An endpoint is the GM's alone unless it says otherwise. It returns HTML as text, or JSON as a dict."""

    def add(
        self, method: str, path: str, *, players: bool = False, only_looks: bool = False
    ) -> Callable[[Endpoint], Endpoint]:
        """After a POST every screen is drawn again, unless it `only_looks`, as a preview does."""

        def register(endpoint: Endpoint) -> Endpoint:
            async def respond(request: Request) -> Response:
                if not players and request.state.viewer.role != "gm":
                    raise NotAllowed("Only the GM may do that.")
                try:
                    result = await endpoint(request)
                except EXPECTED:
                    raise
                except Exception as error:
                    session = session_of(request)
                    if session.is_open and (damage := await in_thread(session.campaign.damage_behind, error)):
                        raise damage from error
                    if os.environ.get("BLOODIED_TRACEBACK"):
                        raise
                    raise trouble(request.state.viewer, error) from None
                if method == "POST" and not only_looks:
                    request.state.session.hub.poke()
                if isinstance(result, Response):
                    return result
                return HTMLResponse(result) if isinstance(result, str) else json_response(result)

            self.append(Route(path, respond, methods=[method]))
            return endpoint

        return register

    def posted(
        self, path: str, type: type[T], limit: int = limits.REQUEST_BYTES, *, only_looks: bool = False
    ) -> Callable[[Callable[[Campaign, T], Any]], None]:
        """A POST of the GM's that needs only the campaign and the body. The function runs in a thread."""

        def register(use: Callable[[Campaign, T], Any]) -> None:
            @self.add("POST", path, only_looks=only_looks)
            async def endpoint(request: Request) -> Any:
                return await in_thread(use, session_of(request).campaign, await body_of(request, type, limit))

        return register


def download(name: str, content: str | bytes) -> Response:
    named = f"filename={name}" if quote(name) == name else f"filename*=UTF-8''{quote(name, safe='')}"
    headers = {"content-disposition": f"attachment; {named}"}
    return Response(content, media_type="application/octet-stream", headers=headers)


def session_of(request: Request) -> Session:
    session: Session = request.state.session
    return session


def ids_in(request: Request) -> list[str]:
    return request.query_params.get("ids", "").split()


async def table_of(request: Request) -> Table:
    return await in_thread(session_of(request).campaign.table)


async def at_this_moment(request: Request, read: Callable[[Moment], T]) -> T:
    session = session_of(request)
    moment = session.screens.moment(session.hub.audiences)

    def while_unchanging() -> T:
        with session.campaign.unchanging():
            return read(moment)

    return await in_thread(while_unchanging)


async def body_of(request: Request, type: type[T], limit: int = limits.REQUEST_BYTES) -> T:
    too_large = HTTPException(413, f"The request is too large: the limit is {limit:,} bytes.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    # A body can be held back for as long as its sender likes.
    if request.state.host.session.links.viewer(request.state.key) != request.state.viewer:
        raise HTTPException(401, REVOKED.text)
    try:
        return msgspec.json.decode(body, type=type)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        if request.scope["path"].startswith("/api/"):
            raise Invalid(f"The request cannot be read: {error}.") from None
        raise Invalid(HALF_A_CHARACTER if _SURROGATE.search(body) else UNREADABLE) from None


async def while_wanted(request: Request, work: Coroutine[Any, Any, T]) -> T:
    """Gives the work up if the client leaves. The body must have been read."""
    task, leaving = asyncio.create_task(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([task, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not task.done():
            raise ClientDisconnect
        return task.result()
    finally:
        task.cancel()
        leaving.cancel()
        await asyncio.gather(task, leaving, return_exceptions=True)


in_thread = run_in_threadpool
"""The campaign file may be locked for seconds, so it is never touched on the event loop."""
