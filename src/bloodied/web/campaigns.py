"""Choosing a campaign, and handing out its links."""

import re
from itertools import count
from pathlib import Path

import segno
from markupsafe import Markup
from msgspec import Struct
from starlette.requests import Request

from bloodied import Campaign, home, rules
from bloodied.engine.registry import installed, system_named
from bloodied.errors import Invalid, cannot_be_made
from bloodied.web.links import GM, SHARED, Viewer, player_of
from bloodied.web.rendering import macro
from bloodied.web.requests import Routes, body_of, in_thread, session_of
from bloodied.web.session import Host

routes = Routes()


class Choice(Struct):
    """A request to open a recent campaign by its path, or to make a new one."""

    recent: str = ""
    name: str = ""
    system: str = ""
    sample: str = ""


class Revocation(Struct):
    slot: str


class Address(Struct):
    address: str


def campaigns_page() -> Markup:
    systems, problems = installed()
    about = [(system, rules(system.id).about) for system in systems]
    return Markup(macro("dialogs", "campaigns", about, problems, home.recent_campaigns(), home.campaigns_folder()))


def _free_path(name: str) -> Path:
    stem, folder = "-".join(re.findall(r"\w+", name))[:50] or "campaign", home.campaigns_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_be_made(folder, error) from None
    paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}.bloodied" for number in count(1))
    return next(path for path in paths if not path.exists())


def _open(wanted: Choice) -> tuple[Campaign, Path]:
    """The browser never names a file: it picks a recent one, or gets a new one in bloodied's own folder."""
    if wanted.recent:
        for path in home.recent_campaigns():
            if str(path) == wanted.recent:
                return Campaign.open(path), path
        raise Invalid("That is not one of the recent campaigns.")
    system = system_named(wanted.system)
    path = _free_path(wanted.name or (f"{system.id}-sample" if wanted.sample else ""))
    campaign = Campaign.new(path, system.id)
    if wanted.sample and system.sample:
        campaign.add_sample()
    return campaign, path


@routes.add("GET", "/campaigns")
async def choices(request: Request) -> str:
    return macro("dialogs", "titled", "Campaigns", campaigns_page())


@routes.add("POST", "/campaigns")
async def switch(request: Request) -> dict[str, str]:
    host: Host = request.state.host
    host.switch_to(*await in_thread(_open, await body_of(request, Choice)))
    return {"go": f"/?key={host.session.links.key(GM)}"}


def _links(host: Host, campaign: Campaign, shown: str = "") -> str:
    """Draws the list of links. Each QR code stays hidden until it is asked for, except the one named by `shown`."""

    def code(name: str, viewer: Viewer) -> tuple[str, str, str, str]:
        link = host.link(viewer)
        return name, viewer.slot, link, segno.make(link).svg_data_uri(scale=4, light="white")

    codes: dict[bool, list[tuple[str, str, str, str]]] = {False: [], True: []}
    for card in campaign.view().creatures:
        if card.player:
            codes[card.settings.hidden].append(code(card.name_for_players, player_of(campaign, card)))
    visible = [*codes[False], code("Shared screen", SHARED)]
    return macro("dialogs", "links", visible, codes[True], shown, host.lan, host.addresses[:-1])


@routes.add("GET", "/links")
async def links(request: Request) -> str:
    return await in_thread(_links, request.state.host, session_of(request).campaign)


@routes.add("POST", "/address")
async def choose_address(request: Request) -> dict[str, str]:
    request.state.host.prefer((await body_of(request, Address)).address)
    return {"dialog": await links(request)}


@routes.add("POST", "/links")
async def revoke(request: Request) -> dict[str, str]:
    slot, session = (await body_of(request, Revocation)).slot, session_of(request)
    session.revoke(session.links.player_slots if slot == "players" else [slot])
    if slot == GM.slot:
        request.state.host.announce(request.state.host)
        return {"go": f"/?key={session.links.key(GM)}"}
    return {"dialog": await in_thread(_links, request.state.host, session.campaign, slot)}
