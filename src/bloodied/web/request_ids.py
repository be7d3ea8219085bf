"""The id that comes with a request, so that one which is sent again after a lost reply counts once."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from msgspec import Meta, ValidationError, convert

from bloodied import Campaign, Entry
from bloodied.errors import Invalid
from bloodied.web.forms.controls import UNREADABLE
from bloodied.web.log.entry_words import in_brief

RequestId = Annotated[str, Meta(max_length=200)] | int | None
Json = dict[str, Any]
B = TypeVar("B")


def gms_id(id: RequestId) -> str | None:
    """The GM's ids are kept apart from the players'. One is checked here, since a form may hold it among its values."""
    try:
        convert(id, RequestId)
    except ValidationError:
        raise Invalid(UNREADABLE) from None
    return None if id in (None, "") else f"gm {id}"


def players_id(id: RequestId) -> str | None:
    """`Player` keeps each character's ids apart."""
    return None if id is None else str(id)


def done(campaign: Campaign, entry: Entry) -> Json:
    """The reply to a command. A page that has no log in sight shows what was `said`."""
    return {"said": in_brief(entry, campaign.table().systems)}


def counts_once(
    again: Callable[[Campaign, Any, Entry], Json] = lambda campaign, body, earlier: done(campaign, earlier),
) -> Callable[[Callable[[Campaign, B, str | None], Json]], Callable[[Campaign, B], Json]]:
    """For a function that makes an entry from a request's body. It runs inside `together`, and is given the id to use.

    If an entry has that id already, `again` replies instead: the body may no longer fit the table.
    """

    def wrap(enter: Callable[[Campaign, B, str | None], Json]) -> Callable[[Campaign, B], Json]:
        def once(campaign: Campaign, body: Any) -> Json:
            id = gms_id(body.pop("id", None) if isinstance(body, dict) else body.id)
            with campaign.together():
                earlier = campaign.entry_for(id) if id else None
                return again(campaign, body, earlier) if earlier else enter(campaign, body, id)

        return once

    return wrap
