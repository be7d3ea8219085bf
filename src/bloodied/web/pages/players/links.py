"""The players' links and their QR codes, and what each player is trusted with."""

from typing import Any, NamedTuple

import segno
from msgspec import Struct
from starlette.requests import Request

from bloodied import Campaign, Card
from bloodied.campaign.trust import is_trusted, trust
from bloodied.errors import Refused
from bloodied.web.links import GM, SHARED, player_of
from bloodied.web.live import Moment
from bloodied.web.rendering import macro
from bloodied.web.requests import Routes, at_this_moment, body_of, session_of
from bloodied.web.session import Host

routes = Routes()


class Revocation(Struct):
    """`slot` is a character's id, or `shared`, `gm`, or `players` for all but the GM's."""

    slot: str


class Address(Struct):
    """`slot` is that of the link whose code is shown."""

    address: str
    slot: str = ""


class Trust(Struct):
    character: str
    on: bool


class Code(NamedTuple):
    """With no `card` it is the shared screen's."""

    card: Card | None
    link: str
    image: str
    trusted: bool


def _dialog(host: Host, moment: Moment, slot: str) -> str:
    """Only the link in that slot is on the page, so that no player can scan another's."""
    campaign, party = moment.campaign, [card for card in moment.view.creatures if card.player]
    card, code = next((each for each in party if each.id == slot), None), None
    if card or slot == SHARED.slot:
        link = host.link(player_of(campaign, card) if card else SHARED)
        image = segno.make(link).svg_data_uri(scale=4, light="white")
        code = Code(card, link, image, bool(card and is_trusted(campaign, card)))
    return macro("links", "dialog", party, moment.joined, slot if code else "", code, host.lan, host.addresses[:-1])


async def _links(request: Request, slot: str) -> str:
    return await at_this_moment(request, lambda moment: _dialog(request.state.host, moment, slot))


@routes.add("GET", "/links")
async def links(request: Request) -> str:
    return await _links(request, request.query_params.get("id", ""))


@routes.add("POST", "/address")
async def choose_address(request: Request) -> dict[str, str]:
    wanted = await body_of(request, Address)
    request.state.host.prefer(wanted.address)
    return {"dialog": await _links(request, wanted.slot)}


@routes.add("POST", "/links")
async def revoke(request: Request) -> dict[str, str]:
    slot, session = (await body_of(request, Revocation)).slot, session_of(request)
    session.revoke(session.links.player_slots if slot == "players" else [slot])
    if slot == GM.slot:
        request.state.host.announce(request.state.host)
        return {"link": f"/?key={session.links.key(GM)}", "say": "Your old link no longer works."}
    said = "The old links no longer work." if slot == "players" else "The old link no longer works."
    return {"dialog": await _links(request, slot), "say": said}


@routes.posted("/trust", Trust)
def set_trust(campaign: Campaign, wanted: Trust) -> dict[str, Any]:
    with campaign.together():
        card = next((it for it in campaign.view().creatures if it.player and it.id == wanted.character), None)
        if not card:
            raise Refused("That character has left the party.")
        trust(campaign, card, wanted.on)
    return {"parts": {(id := f"link-trust-{card.id}"): macro("links", "trust", card, wanted.on, id)}}
