"""The preview of the hit that the GM is building."""

from typing import Any

from starlette.requests import Request

from bloodied import Campaign
from bloodied.errors import FileProblem, Refused
from bloodied.language.wording import plain_message
from bloodied.web.filled_forms import Filled, fields_of_form, line_for
from bloodied.web.forms import targets_of
from bloodied.web.hit_previews import previews
from bloodied.web.rendering import macro
from bloodied.web.requests import Routes, body_of, in_thread, session_of

routes = Routes()


def _preview(campaign: Campaign, filled: Filled) -> dict[str, Any]:
    with campaign.unchanging():
        table = campaign.table()
        fields = fields_of_form(table, filled)
        try:
            found = previews(campaign, table, line_for(table, filled), targets_of(table, filled.targets))
        except FileProblem:
            raise
        except Refused as error:
            return {"preview": macro("hit", "refusal", plain_message(error, fields)), "each": {}}
    return {"preview": macro("hit", "preview", found), "each": {it.id: macro("hit", "in_short", it) for it in found}}


@routes.add("POST", "/hit", only_looks=True)
async def preview(request: Request) -> dict[str, Any]:
    return await in_thread(_preview, session_of(request).campaign, await body_of(request, Filled))
