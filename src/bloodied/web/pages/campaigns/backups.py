"""Seeing, making and restoring backups. All but making one works even if the campaign's file cannot be read."""

from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct
from starlette.requests import Request

from bloodied import Campaign
from bloodied.campaign import collection
from bloodied.campaign.file import NAME, SAMPLE
from bloodied.campaign.summary import summary_of
from bloodied.errors import FileProblem, NotThere
from bloodied.store import Store, backups, mirror
from bloodied.web.pages.campaigns.dates import day_and_hour
from bloodied.web.pages.campaigns.managing import is_open, link_to, open_campaign, path_meant, with_campaign
from bloodied.web.rendering import macro
from bloodied.web.request_ids import RequestId, gms_id
from bloodied.web.requests import Routes, body_of, in_thread, session_of

routes = Routes()
REASONS = {
    "automatic": "Made automatically",
    "by-hand": "Made when you asked",
    "before-restore": "What was there before a restore",
    "before-migration": "Made before an upgrade",
    mirror.OVERWRITTEN: "Has entries that went missing from the file",
}


class Row(NamedTuple):
    """`name` is its file's, which is all that a browser may call it by."""

    name: str
    when: str
    why: str
    entries: str


class BackingUp(Struct):
    id: RequestId = None


class Restoring(Struct):
    backup: str
    campaign: str = ""


def dated_rows(path: Path, identity: str) -> list[Row]:
    """The latest first. Those of another campaign that once had the file's name say so."""
    return [
        Row(
            each.path.name,
            day_and_hour(each.when),
            REASONS.get(each.reason, "A backup") + ", of another campaign" * (identity[:8] not in ("", each.campaign)),
            _entries(each.entries),
        )
        for each in reversed(backups.backups_of(path))
        if each.reason != "unreadable"
    ]


def _entries(number: int) -> str:
    return f"{number:,} {'entry' if number == 1 else 'entries'}"


def _rows(path: Path) -> list[Row]:
    """The backup that follows every command is listed only if it has something that the file has not."""
    identity, last, rows = "", 0, []
    with suppress(FileProblem), closing(Store.open(path, glance=True)) as store, store.reading():
        identity, last = store.identity, store.last_number()
    for campaign, latest in reversed(mirror.mirrors_of(path).items()):
        with suppress(FileProblem, OSError), closing(Store.open(latest, glance=True)) as store, store.reading():
            is_others = identity[:8] not in ("", campaign)
            if is_others or store.last_number() > last or summary_of(path).problem:
                why = "Kept up to date with every command" + ", of another campaign" * is_others
                rows.append(Row(latest.name, day_and_hour(latest.stat().st_mtime), why, _entries(store.last_number())))
    return rows + dated_rows(path, identity)


def _row_named(path: Path, name: str) -> Row:
    for row in _rows(path):
        if row.name == name:
            return row
    raise NotThere("That backup is no longer there. Choose another.")


@routes.add("GET", "/backups")
async def listing(request: Request) -> str:
    path = await path_meant(request, request.query_params.get("campaign", ""))
    name, rows = (await in_thread(summary_of, path)).name, await in_thread(_rows, path)
    return macro("backups", "dialog", collection.id_of(path), name, rows)


@routes.add("POST", "/backups")
async def back_up(request: Request) -> dict[str, Any]:
    id, session = gms_id((await body_of(request, BackingUp)).id), session_of(request)
    async with request.state.host.changing:
        if not id or id not in session.backup_ids:
            await in_thread(session.campaign.backup)
            session.backup_ids.append(id)
    return {"say": "A backup has been made."}


@routes.add("GET", "/backups/restore")
async def ask_before_restoring(request: Request) -> str:
    path = await path_meant(request, request.query_params.get("campaign", ""))
    row = await in_thread(_row_named, path, request.query_params.get("backup", ""))
    return macro("backups", "confirm", collection.id_of(path), (await in_thread(summary_of, path)).name, row)


def _naming(path: Path) -> tuple[str, dict[str, str]]:
    with suppress(FileProblem), closing(Store.open(path)) as store, store.reading():
        return store.identity, {name: store.setting(name) or "" for name in (NAME, SAMPLE)}
    return "", {}


def _keep_name(campaign: Campaign, identity: str, settings: dict[str, str]) -> None:
    """Going back to an earlier entry does not undo a renaming, or make a sample again of one that was kept."""
    for name, value in settings.items() if campaign.identity == identity else ():
        if value != (campaign.setting(name) or ""):
            campaign.change_setting(name, value)


@routes.add("POST", "/backups/restore")
async def restore(request: Request) -> dict[str, Any]:
    wanted, host = await body_of(request, Restoring), request.state.host
    async with host.changing:
        path = await path_meant(request, wanted.campaign)
        row, naming = await in_thread(_row_named, path, wanted.backup), await in_thread(_naming, path)
        await in_thread(Campaign.restore, path, backups.folder_of(path) / row.name)
        if is_open(host, path):
            await open_campaign(host, path)
        await with_campaign(host, path, lambda campaign: _keep_name(campaign, *naming))
        if host.session is not session_of(request):
            return link_to(host)
    return {"say": f"Restored, with {row.entries}. What was there is now among the backups."}
