"""The API's calls for the players' keys, which are those in their links."""

from typing import Any

from msgspec import Struct
from starlette.requests import Request

from bloodied import Campaign
from bloodied.campaign.audience import character_named
from bloodied.web.links import SHARED, Viewer, player_of
from bloodied.web.requests import Routes, body_of, in_thread, session_of

routes = Routes()


class Holder(Struct):
    """`name` is a character's, or null for the shared screen."""

    name: str | None


def _holder(campaign: Campaign, name: str | None) -> tuple[str | None, Viewer]:
    if name is None:
        return None, SHARED
    with campaign.unchanging():
        card = character_named(campaign.view(), name)
        return card.name, player_of(campaign, card)


def _holders(campaign: Campaign) -> list[tuple[str | None, Viewer]]:
    with campaign.unchanging():
        characters = [(card.name, player_of(campaign, card)) for card in campaign.view().creatures if card.player]
    return [*characters, (None, SHARED)]


def _key_json(request: Request, name: str | None, viewer: Viewer) -> dict[str, Any]:
    links = session_of(request).links
    return {"name": name, "key": links.key(viewer), "link": request.state.host.link(viewer)}


async def _holder_in(request: Request) -> tuple[str | None, Viewer]:
    name = (await body_of(request, Holder)).name
    return await in_thread(_holder, session_of(request).campaign, name)


@routes.add("GET", "/api/keys")
async def keys(request: Request) -> dict[str, Any]:
    session = session_of(request)
    holders = await in_thread(_holders, session.campaign)
    return {"keys": [_key_json(request, name, viewer) for name, viewer in holders if session.links.has_key(viewer)]}


@routes.add("POST", "/api/keys")
async def issue(request: Request) -> dict[str, Any]:
    return _key_json(request, *await _holder_in(request))


@routes.add("POST", "/api/keys/revoke")
async def revoke(request: Request) -> dict[str, Any]:
    _, viewer = await _holder_in(request)
    session_of(request).revoke([viewer.slot])
    return {}
