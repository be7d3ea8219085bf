"""A recap, for the History page and as a file. It is the players' version unless the GM's is asked for."""

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from bloodied import Campaign
from bloodied.campaign.reports.day_summaries import accounts
from bloodied.campaign.reports.recap import Recap, Tally
from bloodied.web.rendering import macro
from bloodied.web.requests import Routes, body_of, download, in_thread, session_of

routes = Routes()
MOST_POINTS = 200


class Span(Struct):
    span: str = "fight"
    gm: str = "no"


def _chart(recap: Recap, tally: Tally) -> tuple[str, float]:
    """Its HP as steps in a box 100 by 100, and the height of 0 there. In a fight the blows are spaced evenly."""
    changes = tally.hp[:: len(tally.hp) // MOST_POINTS + 1][: len(tally.hp) - 1] + tally.hp[-1:]
    if tally.end.status == "dead":  # The line falls to 0, whatever HP the body has left.
        changes = [*changes, (tally.steps[-1].clock, min(0, tally.end.hp))]
    values = [hp for _, hp in changes]
    top, bottom = max(1, tally.end.max_hp, *values), min(0, *values)

    def height(hp: int) -> float:
        return round(100 * (top - hp) / (top - bottom), 1)

    points = [f"0,{height(values[0])}"]
    for at, (clock, hp) in enumerate(changes[1:], 1):
        share = (clock - recap.began) / (recap.ended - recap.began) if recap.is_long else at / len(changes)
        points += [f"{2 + 96 * share:.1f},{height(each)}" for each in (values[at - 1], hp)]
    return " ".join([*points, f"100,{height(values[-1])}"]), height(0)


def _drawn(campaign: Campaign, wanted: Span) -> str:
    recap = campaign.recap(wanted.span, gm=wanted.gm == "yes")
    days = accounts([step for each in recap.creatures for step in each.steps], recap.began) if recap.is_long else {}
    return macro("recaps", "recap", recap, [(each, *_chart(recap, each)) for each in recap.creatures], days)


@routes.add("POST", "/recap", only_looks=True)
async def recap(request: Request) -> dict[str, str]:
    return {"result": await in_thread(_drawn, session_of(request).campaign, await body_of(request, Span))}


@routes.add("GET", "/recap.md")
async def recap_file(request: Request) -> Response:
    query = request.query_params
    gm = query.get("gm") == "yes"
    summary = await in_thread(session_of(request).campaign.recap, query.get("span", "fight"), gm=gm)
    return download("recap-for-the-gm.md" if gm else "recap.md", summary.markdown())
