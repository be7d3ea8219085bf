"""Rosters and house rules in the browser. Files come and go only as uploads and downloads."""

from base64 import b64decode
from functools import partial
from typing import Any, Literal

from starlette.requests import Request
from starlette.responses import Response

from bloodied import Campaign, limits
from bloodied.campaign.confirmation import previewable
from bloodied.errors import Invalid
from bloodied.files import decoded
from bloodied.kit.fields import fields_of
from bloodied.rosters.columns import SCORES
from bloodied.rosters.preview import Roster
from bloodied.rosters.values import HEADINGS, described
from bloodied.table.commands import STATS
from bloodied.web import forms
from bloodied.web.previews import previewed
from bloodied.web.rendering import macro
from bloodied.web.requests import Routes, body_of, download, in_thread, session_of

routes = Routes()
Export = Literal["roster", "templates", "campaign"]
EXPORTS: dict[str, Export] = {"roster.csv": "roster", "bestiary.csv": "templates", "campaign.json": "campaign"}


def _uploaded(values: dict[str, str]) -> bytes:
    try:
        return b64decode(values.get("file", ""), validate=True)
    except ValueError:
        raise Invalid("The upload cannot be read.") from None


def _prefixed(values: dict[str, str], prefix: str) -> dict[str, str]:
    return {name.removeprefix(prefix): text for name, text in values.items() if name.startswith(prefix)}


@routes.add("GET", "/import")
async def import_form(request: Request) -> str:
    return macro("exchange", "roster_form")


def _import(campaign: Campaign, values: dict[str, str]) -> dict[str, Any]:
    """Previews or imports a roster.

    The form's `column HEADING` maps a column to a field, or with `?` leaves that to us. `all FIELD` is a value for all
    rows.
    """
    columns = {heading: field for heading, field in _prefixed(values, "column ").items() if field != "?"}
    for_all = {name: text for name, text in _prefixed(values, "all ").items() if text}
    if values.get("party") == "yes":
        for_all["player"] = "yes"
    read = partial(
        campaign.import_roster,
        _uploaded(values) or values.get("pasted", ""),
        templates=values.get("templates") == "yes",
        columns=columns,
        values=for_all,
        sheet=values.get("sheet", ""),
        encoding=values.get("encoding", ""),
        skip_bad=values.get("skip-bad") == "yes",
    )
    return previewed(
        previewable(campaign, lambda dry_run: read(dry_run=dry_run)),
        values.get("confirm", ""),
        lambda roster: _roster_preview(campaign, roster, columns, for_all, values.get("everything") == "yes"),
    )


def _roster_preview(
    campaign: Campaign, roster: Roster, columns: dict[str, str], for_all: dict[str, str], everything: bool
) -> str:
    table = campaign.table()
    fields = fields_of(table.systems[0].sheet)
    unfilled = {name: field for name, field in fields.items() if name not in ("player", *roster.columns.values())}
    controls = [
        each._replace(
            value=for_all.get(each.name, ""),
            required=False,
            flag=False,
            choices=("", *filter(None, each.choices)) if each.choices else (),
        )
        for each in forms.controls(table, None, unfilled)
    ]
    scores = [each for each in SCORES.values() if table.systems[0].readings]
    modifiers = [f"{each}-mod" for each in scores]
    standing = [f"current-{fact}" for fact in ("hp", "temp", "successes", "failures")]
    mappable = ["name", *standing, *fields, *scores, *modifiers, "initiative", *STATS, "alias"]
    rows = {name: described(values) for name, values in roster.shown(everything).items()}
    headings = [heading for heading in HEADINGS if any(heading in row for row in rows.values())]
    shown = macro("exchange", "roster_values", roster, headings, rows, everything)
    return shown + macro("exchange", "roster_choices", roster, list(dict.fromkeys(mappable)), columns, controls)


@routes.add("POST", "/import")
async def import_roster(request: Request) -> dict[str, Any]:
    values = await body_of(request, dict[str, str], limits.UPLOAD_BYTES * 4 // 3 + limits.REQUEST_BYTES)
    return await in_thread(_import, session_of(request).campaign, values)


@routes.add("GET", "/export")
async def export(request: Request) -> Response:
    name, campaign = request.query_params.get("file", ""), session_of(request).campaign
    if name == "house-rules.toml":
        return download(name, await in_thread(campaign.house_rules))
    if name not in EXPORTS:
        raise Invalid(f"The files to export are {', '.join(EXPORTS)} and house-rules.toml.")
    return download(name, "\ufeff" * name.endswith(".csv") + await in_thread(campaign.export, EXPORTS[name]))


@routes.add("GET", "/house-rules")
async def house_rules_form(request: Request) -> str:
    return macro("exchange", "house_rules", await in_thread(session_of(request).campaign.house_rules))


@routes.add("POST", "/house-rules")
async def house_rules(request: Request) -> dict[str, Any]:
    """Only what was edited changes, and a ruling deleted in the editor returns to its default. A file only adds."""
    values, campaign = await body_of(request, dict[str, str], 2 * limits.SCRIPT_BYTES), session_of(request).campaign
    encoding = ""
    if uploaded := _uploaded(values):
        text, encoding = decoded(uploaded, "The upload")
        apply = partial(campaign.apply_house_rules, text)
    else:
        apply = partial(campaign.edit_house_rules, values.get("before", ""), values.get("text", ""))
    return await in_thread(
        previewed,
        previewable(campaign, lambda dry_run: apply(dry_run=dry_run)),
        values.get("confirm", ""),
        lambda changes: macro("exchange", "rulings_preview", changes, encoding),
    )
