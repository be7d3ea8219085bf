"""Importing creatures, and exporting. Files come and go only as uploads and downloads."""

from base64 import b64decode
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from bloodied import Campaign, limits
from bloodied.campaign.confirmation import previewable
from bloodied.errors import Invalid, unknown
from bloodied.kit.fields import Field, fields_of
from bloodied.rosters.preview import Roster
from bloodied.web.forms.confirming import previewed
from bloodied.web.forms.controls import field_text
from bloodied.web.forms.filled_forms import in_plain_words
from bloodied.web.pages.settings.roster_words import preview_of
from bloodied.web.rendering import macro
from bloodied.web.request_ids import gms_id
from bloodied.web.requests import WITH_A_FILE, Routes, download, in_thread, session_of

routes = Routes()
Export = Literal["roster", "templates", "campaign"]
EXPORTS: dict[str, Export] = {"roster.csv": "roster", "bestiary.csv": "templates", "campaign.json": "campaign"}


class Choices(NamedTuple):
    """What the controls in a preview hold. `columns` has the field chosen for a heading, or nothing to leave it out."""

    columns: dict[str, str]
    for_all: dict[str, str]
    skip_bad: bool
    everything: bool


def _prefixed(values: Mapping[str, Any], prefix: str) -> dict[str, Any]:
    return {name.removeprefix(prefix): data for name, data in values.items() if name.startswith(prefix)}


def _choices(values: Mapping[str, Any], sheet: Mapping[str, Field]) -> Choices:
    given = _prefixed(values, "all.")
    for name in given.keys() - sheet.keys():
        raise unknown("field", name, sheet)
    return Choices(
        {heading: str(field) for heading, field in _prefixed(values, "column ").items() if field != "?"},
        {name: text for name, data in given.items() if (text := field_text(sheet[name], data))},
        values.get("skip-bad") == "yes",
        values.get("everything") == "yes",
    )


def _source(values: Mapping[str, Any]) -> bytes | str:
    if ("file" in values) == ("pasted" in values):
        raise Invalid("Either choose a file or paste some rows.")
    try:
        return str(values["pasted"]) if "pasted" in values else b64decode(str(values["file"]), validate=True)
    except ValueError:
        raise Invalid("The file cannot be read. Choose it again.") from None


@routes.posted("/import", dict[str, Any], WITH_A_FILE)
def import_roster(campaign: Campaign, values: dict[str, Any]) -> dict[str, Any]:
    id, confirm = gms_id(values.get("id")), str(values.get("confirm", ""))
    if confirm and id and (earlier := campaign.entry_for(id)):
        return {"say": f"Imported {earlier.text.removeprefix('import ')}."}
    table, source, side = campaign.table(), _source(values), values.get("side")
    sheet = fields_of(table.systems[0].sheet)
    wanted, last = _choices(values, sheet), []

    def read(dry_run: bool) -> Roster:
        with in_plain_words(sheet.values()):
            roster = campaign.import_roster(
                source,
                templates=side == "templates",
                columns=wanted.columns,
                values=wanted.for_all | ({"player": "yes"} if side == "party" else {}),
                sheet=str(values.get("sheet", "")),
                encoding=str(values.get("encoding", "")),
                skip_bad=wanted.skip_bad,
                dry_run=dry_run,
                id=id,
            )
        last.append(roster)
        return roster

    def draw(roster: Roster) -> str:
        return macro("rosters", "preview", roster, preview_of(table, roster, wanted.for_all, wanted.everything), wanted)

    reply = previewed(previewable(campaign, read), confirm, draw)
    return reply or {"say": f"Imported {last[-1].what}."}


@routes.add("GET", "/import")
async def form(request: Request) -> str:
    return macro("rosters", "form", limits.UPLOAD_BYTES)


@routes.add("GET", "/export")
async def export(request: Request) -> Response:
    name = request.query_params.get("file", "")
    if name not in EXPORTS:
        raise unknown("file", name, EXPORTS)
    text = await in_thread(session_of(request).campaign.export, EXPORTS[name])
    return download(name, "\ufeff" * name.endswith(".csv") + text)  # The mark tells a spreadsheet that it is UTF-8.
