"""The HTTP status and the code that each error is answered with."""

import msgspec
from starlette.exceptions import HTTPException
from starlette.responses import Response

from bloodied.errors import ExpectationFailed, FileProblem, Gone, NotAllowed, NotThere, Refused, Unforeseen, error_json

STATUSES = {Gone.code: 401, NotAllowed.code: 403, Unforeseen.code: 500, FileProblem.code: 503}
"""Any other refusal is a 400."""
CODES = {
    401: "no-key",
    403: NotAllowed.code,
    404: NotThere.code,
    405: "wrong-method",
    413: "too-large",
    429: "too-many-requests",
}
"""For what is refused before it reaches the campaign."""


def error_response(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        code = CODES.get(error.status_code, Refused.code)
        return json_response({"error": error.detail, "code": code}, error.status_code)
    refusal = error if isinstance(error, Refused | ExpectationFailed) else Refused("The request was cut off.")
    return json_response(error_json(refusal), STATUSES.get(refusal.code, 400))


def json_response(document: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(document), status, media_type="application/json")
