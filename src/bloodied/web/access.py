"""The gate that every request passes: Host, Origin, key, rate and size."""

import re
import secrets
import socket
import time
from asyncio import CancelledError
from contextlib import suppress
from typing import Any
from urllib.parse import quote, urlencode

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bloodied import limits
from bloodied.kit import DAY
from bloodied.web.links import GM, digest
from bloodied.web.notices import KEYLESS, NOT_OPEN, REVOKED, explained, wants_a_page
from bloodied.web.session import Host

_SCREEN = re.compile(r"/screen/[0-9a-f]{12}(?=/)")
LOOPBACK = {"localhost", "127.0.0.1", "[::1]"}
HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; img-src 'self' data:; style-src-attr 'unsafe-inline'; "
        b"base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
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


def _key_of(connection: HTTPConnection, has_screen: bool) -> str:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token.strip()
    return connection.cookies.get("key", "") if has_screen else connection.query_params.get("key", "")


def _screen_of(key: str) -> str:
    return f"/screen/{digest(key).hex()[:12]}/"


def _to_its_screen(connection: HTTPConnection, key: str, query: str = "") -> Response:
    """Sends a browser on from a link to an address with no key, since addresses are shown, printed and remembered.

    The key goes in a cookie for that address alone, so one browser can hold the GM's screen and the players'.
    """
    screen = _screen_of(key)
    response = RedirectResponse(f"{screen}{quote(connection.scope['path'][1:])}?{query}".removesuffix("?"), 303)
    response.set_cookie("key", quote(key), max_age=400 * DAY, path=screen, httponly=True, samesite="lax")
    return response


class Gate:
    def __init__(self, app: ASGIApp, host: Host) -> None:
        self.app, self.host = app, host
        self.allowances: dict[Any, Allowance] = {}
        name = socket.gethostname().lower()
        self.names = LOOPBACK | ({name, f"{name}.local"} if host.lan else set())

    def _admit(self, scope: Scope) -> Response | None:
        """Returns a response if the request is to go no further."""
        if screen := _SCREEN.match(scope["path"]):
            scope["path"] = scope["path"][screen.end() :]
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
            return None
        session = self.host.session
        key = session.links.redeem(_key_of(connection, bool(screen)))
        if wants_a_page(connection) and connection.query_params.get("key"):
            query = urlencode([pair for pair in connection.query_params.multi_items() if pair[0] != "key"])
            return _to_its_screen(connection, key, query)
        viewer = session.links.viewer(key)
        if not viewer and wants_a_page(connection) and self._follows(connection):
            return _to_its_screen(connection, session.links.key(GM))
        waiting = digest(key) if not viewer and digest(key) in self.host.waiting_keys else None
        rate = limits.GM_REQUESTS if viewer and viewer.role == "gm" else limits.PLAYER_REQUESTS
        if not self.allowances.setdefault(viewer or waiting, Allowance(rate)).take():
            raise HTTPException(429, f"Too many requests: the limit is {rate} a second.")
        if not viewer:
            raise HTTPException(401, (NOT_OPEN if waiting else REVOKED if key else KEYLESS).text)
        scope["state"] = {
            "viewer": viewer,
            "key": key,
            "session": session,
            "host": self.host,
            "gm_token": session.gm_token,
        }
        return None

    def _follows(self, connection: HTTPConnection) -> bool:
        """Whether this screen was the GM's before another campaign was opened."""
        token = connection.cookies.get("gm", "").encode(errors="replace")
        return secrets.compare_digest(token, self.host.session.gm_token.encode())

    def _cookies(self, scope: Scope) -> list[tuple[bytes, bytes]]:
        """The token goes to this one screen, so a TV's page in the GM's browser never follows to the GM's.

        It is the token from when the request came, since that very request may have revoked the link.
        """
        state = scope.get("state", {})
        if state.get("viewer") != GM or "key" not in HTTPConnection(scope).cookies:
            return []
        cookie = f"gm={state['gm_token']}; Path={_screen_of(state['key'])}; HttpOnly; SameSite=lax"
        return [(b"set-cookie", cookie.encode())]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                # A stylesheet may be kept, and is checked on each page. Nothing of the table is.
                kept = b"no-cache" if scope["path"].startswith("/static/") else b"no-store"
                message["headers"] = [*message["headers"], *HEADERS, (b"cache-control", kept), *self._cookies(scope)]
            await send(message)

        try:
            response = self._admit(scope)
        except HTTPException as error:
            if scope["type"] == "websocket":
                await send({"type": "websocket.close", "code": 1008})
                return
            response = explained(HTTPConnection(scope), error)
        with suppress(CancelledError):  # Ctrl-C cancels requests, and uvicorn would print a traceback for each.
            await (response or self.app)(scope, receive, send_with_headers)
