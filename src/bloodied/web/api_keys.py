"""The API's calls for the players' keys, which are those in their links."""

from typing import Any

from msgspec import UNSET, Struct, UnsetType
from starlette.requests import Request

from bloodied import Campaign
from bloodied.campaign.audience import character_named
from bloodied.errors import Invalid, NotThere
from bloodied.web.links import GM, SHARED, Viewer, player_of
from bloodied.web.requests import Routes, body_of, in_thread, session_of

routes = Routes()


class Holder(Struct):
    """`name` is a character's, or null for the shared screen."""

    name: str | None


class Revoking(Struct):
    """A character that has been removed has no name at the table, but an undo would bring its key back to life."""

    name: str | UnsetType | None = UNSET
    key: str | UnsetType = UNSET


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


@routes.add("GET", "/api/keys")
async def keys(request: Request) -> dict[str, Any]:
    session = session_of(request)
    holders = await in_thread(_holders, session.campaign)
    return {"keys": [_key_json(request, name, viewer) for name, viewer in holders if session.links.has_key(viewer)]}


@routes.add("POST", "/api/keys")
async def issue(request: Request) -> dict[str, Any]:
    name = (await body_of(request, Holder)).name
    return _key_json(request, *await in_thread(_holder, session_of(request).campaign, name))


@routes.add("POST", "/api/keys/revoke")
async def revoke(request: Request) -> dict[str, Any]:
    session, wanted = session_of(request), await body_of(request, Revoking)
    if (wanted.name is UNSET) == (wanted.key is UNSET):
        raise Invalid("Give either a name or a key.")
    if wanted.name is not UNSET:
        _, viewer = await in_thread(_holder, session.campaign, wanted.name)
    elif (viewer := session.links.viewer(str(wanted.key)) or GM) == GM:
        raise NotThere("No player has that key.")
    session.revoke([viewer.slot])
    return {}
