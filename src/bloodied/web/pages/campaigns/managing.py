"""Making, opening, renaming and deleting campaigns."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from bloodied import Campaign, limits
from bloodied.campaign import collection, deleted
from bloodied.campaign.summary import Summary, summary_of
from bloodied.engine.registry import system_named
from bloodied.errors import FileProblem, Invalid, harmless
from bloodied.web.links import GM
from bloodied.web.rendering import macro
from bloodied.web.requests import WITH_A_FILE, Routes, body_of, download, in_thread, session_of
from bloodied.web.session import Host

routes = Routes()
ALL = "/campaigns?all"


class Start(Struct):
    system: str
    name: str = ""
    sample: str = ""


class Chosen(Struct):
    """`campaign` is an id from the list. With none, the open one is meant."""

    campaign: str = ""
    name: str = ""


class Upload(Struct):
    file: bytes = b""
    file_name: str = ""


async def path_meant(request: Request, id: str) -> Path:
    session = session_of(request)
    path = session.campaign.path if session.is_open or not id else None
    if path and id in ("", collection.id_of(path)):
        return path
    return await in_thread(collection.path_with, id)


def is_open(host: Host, path: Path) -> bool:
    now = host.session.campaign.path if host.session.is_open else None
    return now is not None and collection.id_of(now) == collection.id_of(path)


async def _listed(host: Host) -> list[Summary]:
    return await in_thread(collection.summaries, host.session.campaign.path if host.session.is_open else None)


def link_to(host: Host, page: str = "/") -> dict[str, Any]:
    """The reply that takes the GM to a page of the campaign that is open now, which has keys of its own."""
    return {"link": f"{page}{'&' if '?' in page else '?'}key={host.session.links.key(GM)}"}


def _still_works(campaign: Campaign) -> bool:
    with suppress(FileProblem):
        campaign.view()
        return True
    return False


def _opened(path: Path) -> Campaign:
    """One that cannot be shown is refused, so that it does not take the place of one that can."""
    campaign = Campaign.open(path)
    try:
        with campaign.explaining_damage():
            campaign.view()
    except Exception:
        campaign.close()
        raise
    return campaign


async def open_campaign(host: Host, path: Path) -> None:
    """If it is open already, its screens are left alone, unless its file has been replaced under them."""
    if not (is_open(host, path) and await in_thread(_still_works, host.session.campaign)):
        await host.switch_to(await in_thread(_opened, path))


@routes.add("POST", "/campaigns")
async def start(request: Request) -> dict[str, Any]:
    wanted, host = await body_of(request, Start), request.state.host
    if not wanted.system:
        raise Invalid("Choose the rules that you play by.")
    system = system_named(wanted.system)
    async with host.changing:
        if wanted.name.strip():
            collection.refuse_if_taken(wanted.name, await _listed(host))
        if not wanted.sample:
            await host.switch_to(await in_thread(collection.new, wanted.name, system))
            return link_to(host)
        await host.switch_to(sample := await in_thread(collection.new_sample, system, wanted.name))
        if not wanted.name.strip():
            await in_thread(deleted.clear_samples, system.id, sample.path)
        return link_to(host)


@routes.add("POST", "/campaigns/open")
async def open_one(request: Request) -> dict[str, Any]:
    path, host = await path_meant(request, (await body_of(request, Chosen)).campaign), request.state.host
    async with host.changing:
        await open_campaign(host, path)
        return link_to(host)


@routes.add("GET", "/campaigns/upload")
async def upload_form(request: Request) -> str:
    return macro("campaign_dialogs", "upload", limits.UPLOAD_BYTES)


@routes.add("POST", "/campaigns/upload")
async def upload(request: Request) -> dict[str, Any]:
    given, host = await body_of(request, Upload, WITH_A_FILE), request.state.host
    if not given.file:
        raise Invalid(f"{harmless(given.file_name[: limits.NAME])} is empty." if given.file_name else "Choose a file.")
    async with host.changing:
        await host.switch_to(await in_thread(collection.copied_in, given.file, given.file_name, await _listed(host)))
        return link_to(host)


async def _dialog(request: Request, name: str) -> str:
    path = await path_meant(request, request.query_params.get("campaign", ""))
    summary, where = await in_thread(summary_of, path), harmless(str(path.absolute()))
    return macro("campaign_dialogs", name, collection.id_of(path), summary, where, is_open(request.state.host, path))


@routes.add("GET", "/campaigns/manage")
async def manage(request: Request) -> str:
    return await _dialog(request, "manage")


async def with_campaign(host: Host, path: Path, use: Callable[[Campaign], Any]) -> Any:
    """Uses any campaign in the list. One that is not being served is opened only for this."""

    def briefly() -> Any:
        with Campaign.open(path) as campaign:
            return use(campaign)

    return await (in_thread(use, host.session.campaign) if is_open(host, path) else in_thread(briefly))


@routes.add("POST", "/campaigns/rename")
async def rename(request: Request) -> dict[str, Any]:
    wanted, host = await body_of(request, Chosen), request.state.host
    async with host.changing:
        path = await path_meant(request, wanted.campaign)
        others = [each for each in await _listed(host) if collection.id_of(each.path) != collection.id_of(path)]
        collection.refuse_if_taken(wanted.name, others)
        await with_campaign(host, path, lambda it: it.rename(wanted.name))
    return {"say": f"It is now called {wanted.name.strip()}."}


def _as_a_file(campaign: Campaign) -> Response:
    with TemporaryDirectory() as folder:
        name = "".join("-" if letter in '/\\:*?"<>|' else letter for letter in campaign.name)
        return download(f"{name}.bloodied", campaign.backup(Path(folder, "copy")).read_bytes())


@routes.add("GET", "/campaigns/file")
async def file(request: Request) -> Any:
    path = await path_meant(request, request.query_params.get("campaign", ""))
    return await with_campaign(request.state.host, path, _as_a_file)


@routes.add("GET", "/campaigns/delete")
async def ask_before_deleting(request: Request) -> str:
    return await _dialog(request, "delete")


@routes.add("POST", "/campaigns/delete")
async def delete(request: Request) -> dict[str, Any]:
    id, host = (await body_of(request, Chosen)).campaign, request.state.host
    if not id:  # Whichever is open may not be the one that the GM was asked about.
        raise Invalid("Choose the campaign to delete.")
    async with host.changing:
        path = await path_meant(request, id)
        if was_open := is_open(host, path):
            await host.switch_to(None)
        try:
            await in_thread(deleted.delete, path.resolve())
        except FileProblem:
            if was_open:
                await open_campaign(host, path)
            raise
        return link_to(host, ALL) if was_open else {"go": ALL}


@routes.add("POST", "/campaigns/bring-back")
async def bring_back(request: Request) -> dict[str, Any]:
    id = (await body_of(request, Chosen)).campaign
    async with request.state.host.changing:
        await in_thread(deleted.bring_back, id, await _listed(request.state.host))
    return {"go": ALL}
