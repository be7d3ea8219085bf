"""Correcting the log, letting days pass, and looking back."""

from typing import Any, Literal

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from bloodied import Campaign, Entry, compose
from bloodied.campaign.command_methods import correction
from bloodied.campaign.reports.day_summaries import Day, accounts
from bloodied.campaign.reports.recap import SPANS, Recap
from bloodied.kit import Whole
from bloodied.web import background_odds, forms
from bloodied.web.api import RequestId, gms_id
from bloodied.web.filled_forms import line_for
from bloodied.web.previews import previewed
from bloodied.web.rendering import macro, page
from bloodied.web.requests import Routes, body_of, download, in_thread, session_of, while_wanted

routes = Routes()


class Correction(Struct):
    """`confirm` is the fingerprint of the preview that the GM has just read."""

    entry: str
    action: Literal["amend", "strike", "insert"]
    text: str = ""
    confirm: str = ""
    id: RequestId = None


class Span(Struct):
    span: str = "fight"
    gm: str = "no"


def _as_it_reads_now(campaign: Campaign, number: int) -> tuple[int, str]:
    """The entry that a correction should aim at, and its text after any earlier correction."""
    later = campaign.log_from(number)[::-1]
    revision = later[-1].revision if later else None
    if revision and revision.action in ("amend", "strike"):
        return _as_it_reads_now(campaign, revision.target)
    for entry in later:
        if entry.revision and not entry.undone and entry.revision.target == number and entry.revision.action == "amend":
            return number, entry.revision.text
    return number, revision.text if revision and revision.action == "insert" else later[-1].text if later else ""


@routes.add("GET", "/correct")
async def correction_form(request: Request) -> str:
    number = Whole(least=1, most=10**12).parse(request.query_params.get("entry", ""))
    return macro("history", "correct", *await in_thread(_as_it_reads_now, session_of(request).campaign, number))


@routes.add("POST", "/correct")
async def correct(request: Request) -> dict[str, Any]:
    wanted, campaign = await body_of(request, Correction), session_of(request).campaign
    line = correction(wanted.action, wanted.entry, None if wanted.action == "strike" else wanted.text)
    id = gms_id(wanted.id)
    return await in_thread(
        previewed,
        lambda seen: campaign.correct(line, id=id if seen else None, dry_run=not seen, previewed=seen),
        wanted.confirm,
        lambda entry: macro("history", "preview", entry),
    )


@routes.add("GET", "/days")
async def days_form(request: Request) -> str:
    table = await in_thread(session_of(request).campaign.table)
    living = sorted(
        (each for each in table.creatures.values() if not each.state.dead), key=lambda each: not each.player
    )
    return macro(
        "history", "days", [(each, controls) for each in living if (controls := forms.routine_controls(table, each))]
    )


def _let_days_pass(campaign: Campaign, values: dict[str, str]) -> Entry:
    """Saves the changed routines, and then passes the days. The form names a changed field `CREATURE-ID FIELD`."""
    request = gms_id(values.get("id"))
    with campaign.together():
        if request and (earlier := campaign.entry_for(request)):
            return earlier
        table, changes = campaign.table(), dict[str, dict[str, str]]()
        for name, text in values.items():
            if " " in name:
                changes.setdefault(name.partition(" ")[0], {})[name.partition(" ")[2]] = text
        for id, fields in changes.items():
            campaign.do(line_for(table, "routine", [id], [], fields))
        return campaign.do(compose("days", None, values.get("count", "")), id=request)


@routes.add("POST", "/days")
async def days(request: Request) -> dict[str, str]:
    entry = await in_thread(_let_days_pass, session_of(request).campaign, await body_of(request, dict[str, str]))
    return {} if entry.record and entry.record.stopped else {"dialog": macro("history", "look_back", SPANS, "days")}


@routes.add("GET", "/recap")
async def recap_form(request: Request) -> str:
    return macro("history", "look_back", SPANS, request.query_params.get("span", "fight"))


def _day_by_day(recap: Recap) -> dict[str, list[Day]]:
    return accounts([step for each in recap.creatures for step in each.steps], recap.began) if recap.is_long else {}


@routes.add("POST", "/recap")
async def recap(request: Request) -> dict[str, str]:
    wanted = await body_of(request, Span)
    summary = await in_thread(session_of(request).campaign.recap, wanted.span, gm=wanted.gm == "yes")
    charted = summary.creatures and summary.ended > summary.began
    chart = await while_wanted(request, background_odds.elsewhere(background_odds.chart_of, summary)) if charted else ""
    return {"result": macro("history", "recap", summary, _day_by_day(summary), chart, wanted.span, wanted.gm)}


@routes.add("GET", "/recap.md")
async def recap_file(request: Request) -> Response:
    query = request.query_params
    gm = query.get("gm") == "yes"
    summary = await in_thread(session_of(request).campaign.recap, query.get("span", "fight"), gm=gm)
    return download("recap-for-the-gm.md" if gm else "recap.md", summary.markdown())


@routes.add("GET", "/party")
async def party(request: Request) -> str:
    gm = request.query_params.get("gm") == "yes"
    return page("party", sheet=await in_thread(session_of(request).campaign.party_sheet, gm=gm), gm=gm)
