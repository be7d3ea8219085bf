"""The odds at the top of the Fight page, which follow the table."""

from typing import Any

from msgspec import Struct
from starlette.requests import Request

from bloodied.table.table import Table
from bloodied.table.tactics import members
from bloodied.web.live import Moment
from bloodied.web.rendering import macro
from bloodied.web.requests import Routes, body_of, in_thread, session_of

routes = Routes()
SETTING = "fight-odds"


class Switch(Struct):
    on: bool


def has_living(table: Table, side: str) -> bool:
    return any(not each.dead for each in members(table.creatures, side))


def strip(moment: Moment) -> str:
    if moment.campaign.setting(SETTING) == "off":
        return macro("odds", "strip_off")
    if not (table := moment.odds.table):
        return macro("odds", "strip_without", "system")
    for side in "party", "foes":
        if not has_living(table, side):
            return macro("odds", "strip_without", side)
    return macro("odds", "strip", moment.odds.of_fight())


@routes.add("POST", "/odds/shown")
async def switch(request: Request) -> dict[str, Any]:
    wanted = await body_of(request, Switch)
    await in_thread(session_of(request).campaign.change_setting, SETTING, "on" if wanted.on else "off")
    return {}
