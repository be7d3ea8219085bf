"""The first page, and the list of all campaigns."""

from pathlib import Path
from typing import NamedTuple

from starlette.requests import Request

from bloodied import home
from bloodied.campaign import collection, deleted
from bloodied.campaign.cards import day_and_time
from bloodied.campaign.summary import Summary
from bloodied.engine.registry import installed
from bloodied.errors import harmless
from bloodied.web.pages.campaigns.dates import how_long_ago
from bloodied.web.rendering import macro, page
from bloodied.web.requests import Routes, in_thread, session_of

routes = Routes()


class Row(NamedTuple):
    id: str
    summary: Summary
    system: str
    standing: str
    is_open: bool = False


def _system(summary: Summary) -> str:
    return next((each.title for each in installed()[0] if each.id == summary.system), summary.system)


def _standing(summary: Summary) -> str:
    now = f"in a fight, round {summary.round}" if summary.round else day_and_time(summary.clock)[0].lower()
    return f"{how_long_ago(summary.played)} · {now}"


def first_page(open_now: Path | None = None, everything: bool = False) -> str:
    open_id = collection.id_of(open_now) if open_now else ""
    rows = [
        Row(id := collection.id_of(each.path), each, _system(each), _standing(each), id == open_id)
        for each in collection.summaries(also=open_now)
    ]
    rows.sort(key=lambda row: not row.is_open)
    gone = deleted.all_deleted()
    if everything:
        gone_rows = [
            Row(it.folder.name, it.summary, _system(it.summary), f"Deleted · {how_long_ago(it.when)}") for it in gone
        ]
        return page("campaigns", rows=rows, deleted=gone_rows)
    systems, problems = installed()
    systems.sort(key=lambda each: (not each.bestiaries, each.title))  # One with monsters is the quickest to start.
    last = next((row.summary.system for row in rows if row.summary.system), "")
    chosen = next((each for each in systems if each.id == last), systems[0] if systems else None)
    return page("welcome", rows=rows, any_deleted=bool(gone), systems=systems, chosen=chosen, problems=problems)


@routes.add("GET", "/campaigns")
async def campaigns(request: Request) -> str:
    session = session_of(request)
    return await in_thread(
        first_page, session.campaign.path if session.is_open else None, "all" in request.query_params
    )


@routes.add("GET", "/campaigns/key")
async def key_still_works(request: Request) -> dict[str, str]:
    """These pages have no socket, so they ask this to learn that another screen has opened a campaign."""
    return {}


@routes.add("GET", "/campaigns/where")
async def where(request: Request) -> str:
    return macro("campaign_dialogs", "where", harmless(str(home.campaigns_folder())), harmless(str(deleted.folder())))


def _credits() -> str:
    bestiaries = [each for system in installed()[0] for each in system.bestiaries]
    texts = [each.credit for each in bestiaries]
    texts += [each.full_credit.read_text("utf-8") for each in bestiaries if each.full_credit]
    paragraphs = dict.fromkeys(" ".join(each.split()) for text in texts for each in text.split("\n\n") if each.strip())
    return macro("campaign_dialogs", "credits", list(paragraphs))


@routes.add("GET", "/credits")
async def credits(request: Request) -> str:
    return await in_thread(_credits)
