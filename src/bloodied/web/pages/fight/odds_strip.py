"""The odds at the top of the Fight page, which follow the table."""

from typing import Any

from msgspec import Struct
from starlette.requests import Request

from bloodied.table.tactics import anyone_up, members
from bloodied.web.live import Moment
from bloodied.web.rendering import macro
from bloodied.web.requests import Routes, body_of, in_thread, session_of

routes = Routes()
SETTING = "fight-odds"


class Switch(Struct):
    on: bool


def strip(moment: Moment) -> str:
    if moment.campaign.setting(SETTING) == "off":
        return macro("odds", "strip_off")
    if not (table := moment.odds.table):
        return macro("odds", "strip_without", "system")
    party, foes = (members(table.creatures, side) for side in ("party", "foes"))
    if not anyone_up(party):
        return macro("odds", "strip_without", "fallen" if party else "party")
    if not anyone_up(foes):
        has_dead_foes = len(moment.view.cards) > len(table.creatures)  # This table leaves them out.
        return macro("odds", "strip_without", "won" if foes or has_dead_foes else "foes")
    return macro("odds", "strip", moment.odds.of_fight())


@routes.add("POST", "/odds/shown")
async def switch(request: Request) -> dict[str, Any]:
    wanted = await body_of(request, Switch)
    await in_thread(session_of(request).campaign.change_setting, SETTING, "on" if wanted.on else "off")
    return {}
