"""The dialog that lists the prepared encounters, and starts or ends one."""

from starlette.requests import Request

from bloodied.table.table import Prepared, PreparedEncounter
from bloodied.web import forms
from bloodied.web.rendering import macro
from bloodied.web.requests import Routes, in_thread, session_of

routes = Routes()


def _kinds(encounter: PreparedEncounter) -> dict[str, list[Prepared]]:
    kinds: dict[str, list[Prepared]] = {}
    for each in encounter.creatures:
        kinds.setdefault(each.stem or each.name, []).append(each)
    return kinds


@routes.add("GET", "/encounters")
async def encounters(request: Request) -> str:
    table = await in_thread(session_of(request).campaign.table)
    prepared = [(each.name, _kinds(each)) for each in table.prepared.values()]
    return macro("encounters", "encounters", forms.form_for(table, "encounter", []), prepared)
