"""The gate that every request passes: Host, Origin, key, rate and size."""

import socket
import time
from asyncio import CancelledError
from contextlib import suppress
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bloodied import limits
from bloodied.web.hosting import Host

NO_KEY = "This link has no key, or has been revoked. Ask the GM for a new one."
LOOPBACK = {"localhost", "127.0.0.1", "[::1]"}
HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; img-src 'self' data:; style-src-attr 'unsafe-inline'; "
        b"base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-store"),
]


class Allowance:
    """A token bucket that holds ten seconds' worth."""

    def __init__(self, rate: int) -> None:
        self.rate, self.left, self.at = rate, 10.0 * rate, time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self.left, self.at = min(10.0 * self.rate, self.left + (now - self.at) * self.rate), now
        if self.left < 1:
            return False
        self.left -= 1
        return True


def key_of(connection: HTTPConnection) -> str:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else connection.query_params.get("key", "")


class Gate:
    def __init__(self, app: ASGIApp, host: Host) -> None:
        self.app, self.host = app, host
        self.allowances: dict[Any, Allowance] = {}
        name = socket.gethostname().lower()
        self.names = LOOPBACK | ({name, f"{name}.local"} if host.lan else set())

    def _admit(self, scope: Scope) -> None:
        connection = HTTPConnection(scope)
        address = connection.headers.get("host", "").lower()
        name, _, port = address.rpartition(":")
        # Any other name could be a stranger's, pointed here so that their page may read the table.
        if (name if port.isdigit() else address) not in {*self.names, scope["server"][0]}:
            raise HTTPException(403, "This table does not answer to that address.")
        if connection.headers.get("origin", f"http://{address}").lower() != f"http://{address}":
            raise HTTPException(403, "Another site may not use this table.")
        if scope["path"].startswith("/static/"):
            if scope["type"] != "http":
                raise HTTPException(404)
            return
        session = self.host.session
        viewer = session.links.viewer(key_of(connection))
        rate = limits.GM_REQUESTS if viewer and viewer.role == "gm" else limits.PLAYER_REQUESTS
        if not self.allowances.setdefault(viewer, Allowance(rate)).take():
            raise HTTPException(429, f"Too many requests: the limit is {rate} a second.")
        if not viewer:
            raise HTTPException(401, NO_KEY)
        scope["state"] = {"viewer": viewer, "session": session, "host": self.host}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *HEADERS]
            await send(message)

        try:
            self._admit(scope)
        except HTTPException as error:
            if scope["type"] == "websocket":
                await send({"type": "websocket.close", "code": 1008})
                return
            plain = scope["path"] == "/"
            response = (PlainTextResponse if plain else JSONResponse)(
                error.detail if plain else {"error": error.detail}, error.status_code
            )
            await response(scope, receive, send_with_headers)
            return
        with suppress(CancelledError):  # Ctrl-C cancels requests, and uvicorn would print a traceback for each.
            await self.app(scope, receive, send_with_headers)
