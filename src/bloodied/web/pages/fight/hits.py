"""The preview of the hit that the GM is building."""

from typing import Any

from bloodied import Campaign
from bloodied.errors import FileProblem, Refused
from bloodied.language.wording import plain_message
from bloodied.web.forms.filled_forms import Filled, fields_of_form, line_for
from bloodied.web.forms.hit_previews import previews
from bloodied.web.forms.verb_forms import targets_of
from bloodied.web.rendering import macro
from bloodied.web.requests import Routes

routes = Routes()


@routes.posted("/hit", Filled, only_looks=True)
def preview(campaign: Campaign, filled: Filled) -> dict[str, Any]:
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
