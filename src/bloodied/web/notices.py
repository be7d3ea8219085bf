"""What is sent in place of a page that cannot be shown. It says why, and comes back by itself when it can."""

from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, Response

from bloodied.errors import FileProblem, Gone, Refused, Unforeseen, bare_copy, harmless
from bloodied.web.links import GM
from bloodied.web.rendering import page
from bloodied.web.statuses import error_response


class Notice(NamedTuple):
    """A page asks now and then for its own address, and loads it again once the answer is of another `kind`."""

    kind: str
    title: str
    text: str


KEYLESS = Notice("keyless", "This table needs a link", "This browser has no key for the table. Ask the GM for a link.")
REVOKED = Notice(
    "revoked",
    "This link no longer works",
    "This link has been revoked, or is not for this table. Ask the GM for a new one.",
)
NOT_OPEN = Notice(
    "not-open",
    "Waiting for the GM",
    "The campaign that this link is for is not open. This screen comes back by itself when it is. "
    "To join another campaign, ask the GM for its link.",
)
NO_CAMPAIGN = Notice(
    "no-campaign", "Waiting for the GM", "The GM has not opened a campaign yet. Each campaign has links of its own."
)
GONE = Notice(
    "gone",
    "Your character is away from the table",
    "If the GM brings your character back, this screen comes back by itself.",
)


def wants_a_page(connection: HTTPConnection) -> bool:
    return connection.scope.get("method") == "GET" and "text/html" in connection.headers.get("accept", "")


def notice_page(notice: Notice, status: int = 200, is_gm: bool = False) -> Response:
    return HTMLResponse(page("notice", notice=notice, is_gm=is_gm), status, {"notice": notice.kind})


def _notice_of(error: Exception, is_gm: bool) -> Notice:
    if isinstance(error, Gone):
        return GONE
    if not isinstance(error, HTTPException):
        if not isinstance(error, FileProblem | Unforeseen):
            return Notice("refused", "That page cannot be shown", harmless(str(error)))
        if is_gm:
            return Notice("trouble", "The campaign cannot be shown", harmless(str(error)))
        return Notice("trouble", "Waiting for the GM", f"{error} This screen comes back by itself once it is mended.")
    if error.status_code == 404:
        return Notice("not-found", "There is no such page", "Its address may have been mistyped.")
    kind = "busy" if error.status_code == 429 else "refused"
    otherwise = Notice(kind, "That page cannot be shown", error.detail)
    return next((each for each in (KEYLESS, REVOKED, NOT_OPEN) if each.text == error.detail), otherwise)


def explained(connection: HTTPConnection, error: Exception) -> Response:
    """A page for a person who asked for one, and JSON for a program or a page's script."""
    if connection.scope["path"].startswith("/api/"):
        return error_response(error)
    if isinstance(error, Refused):  # A page has no use for advice on what to type.
        error = bare_copy(error, error.cause)
    response, is_gm = error_response(error), connection.scope.get("state", {}).get("viewer") == GM
    return notice_page(_notice_of(error, is_gm), response.status_code, is_gm) if wants_a_page(connection) else response
