"""House-rule tables, such as Wound Tables, each in a form of its own; and loading a file of house rules."""

from typing import Any, cast

from msgspec import Struct
from starlette.requests import Request

from bloodied import Campaign, limits
from bloodied.campaign.confirmation import previewable
from bloodied.errors import Invalid, NotThere, Refused, harmless
from bloodied.files import decoded
from bloodied.kit import Kind, Tables
from bloodied.language.house_rules import Ruling, all_rulings, rulings_added
from bloodied.table.table import Table
from bloodied.web.forms.confirming import previewed
from bloodied.web.forms.controls import Control, Data, control_of, text_of
from bloodied.web.pages.settings.options import changed, put_in_force, rulings_at
from bloodied.web.rendering import macro
from bloodied.web.request_ids import RequestId, counts_once, gms_id
from bloodied.web.requests import Routes, table_of

routes = Routes()


class Edited(Struct):
    """`was` is the name that the table had, unless it is new. `rows` is a control's `Data`.

    `rows_before` are those that the form began with.
    """

    option: str
    was: str = ""
    name: str = ""
    rows: Any = ""
    rows_before: list[Any] | None = None
    remove: str = ""
    id: RequestId = None


class Upload(Struct):
    file: bytes = b""
    file_name: str = ""
    replace: str = ""
    confirm: str = ""
    id: RequestId = None


def _one_of(kind: Tables[Any]) -> Kind[tuple[str, Any]]:
    """A name and its table."""
    return cast("Kind[tuple[str, Any]]", kind.each)


def _tables(table: Table, key: str) -> tuple[Ruling, Tables[Any]]:
    ruling = rulings_at(table).get(key)
    if not ruling or not isinstance(ruling.field.kind, Tables):
        raise NotThere("There are no such tables.")
    return ruling, ruling.field.kind


def _rows(kind: Tables[Any], table: object) -> Control:
    return control_of(kind.table, kind.table.label or "Entries", "" if table is None else kind.table.show(table))


@routes.add("GET", "/house-rules/table")
async def table_form(request: Request) -> str:
    query = request.query_params
    ruling, kind = _tables(await table_of(request), query.get("option", ""))
    tables, name = dict(ruling.value or ()), query.get("name", "")
    if name and name not in tables:
        raise NotThere("That table has been removed.")
    naming = _one_of(kind).pieces[0]
    unused = [each for each in naming.usual if each not in tables]
    named = control_of(naming, naming.label, name, lambda _: unused)._replace(name="name")
    if named.widget == "text":
        named = named._replace(value=name.replace("-", " ").capitalize())
    rows = _rows(kind, tables.get(name))
    if rows.new_row and not rows.children:
        rows = rows._replace(children=[rows.new_row], value=[rows.new_row.value])
    return macro("options", "table_form", ruling, name, named, rows._replace(name="rows"))


def _merged(before: list[Any] | None, mine: Any, now: Data) -> Any:
    """A row that was left alone here keeps what another screen has made of it since the form was opened."""
    if before is None or before == now:
        return mine
    if isinstance(mine, list) and len(before) == len(mine) == len(now):
        rows = list(zip(before, mine, now, strict=True))
        if all(old in (ours, theirs) or ours == theirs for old, ours, theirs in rows):
            return [theirs if ours == old else ours for old, ours, theirs in rows]
    raise Refused("Another screen has changed the same rows meanwhile. Cancel, and edit the table again.")


def _edited(table: Table, edited: Edited) -> tuple[Ruling, dict[str, str]]:
    """Only this one table changes, whatever has become of the others. If it is renamed, its two names come too."""
    ruling, kind = _tables(table, edited.option)
    tables = list(ruling.value or ())
    at = next((at for at, (name, _) in enumerate(tables) if name == edited.was), len(tables))
    now, new_names = _rows(kind, dict(tables).get(edited.was)).value, {}
    if edited.was and at == len(tables) and not edited.remove:
        raise Refused("Another screen has removed or renamed this table meanwhile.")
    del tables[at : at + 1]
    if not edited.remove:
        if not (name := edited.name.strip()):
            raise Invalid(f"Give the {_one_of(kind).pieces[0].label.lower()}.")
        if not (
            rows := text_of(kind.table, _merged(edited.rows_before, edited.rows, now) if edited.was else edited.rows)
        ):
            raise Invalid("Fill in the table first.")
        one = _one_of(kind).parse(_one_of(kind).join([name, rows]))
        if one[0] in dict(tables):
            raise Invalid(f"There is already one for {kind.name_of(one[0])}. Choose another name, or edit that one.")
        tables.insert(at, one)
        new_names = {edited.was: one[0]} if edited.was not in ("", one[0]) else {}
    return ruling._replace(value=tuple(tables)), new_names


@routes.posted("/house-rules/table", Edited)
@counts_once(again=lambda *_: {"say": "Saved."})
def save_table(campaign: Campaign, edited: Edited, id: str | None) -> dict[str, Any]:
    ruling, new_names = _edited(campaign.table(), edited)
    return {"say": put_in_force(campaign, [ruling], id, new_names)}


@routes.add("GET", "/house-rules")
async def file_form(request: Request) -> str:
    return macro("options", "file_form", limits.SCRIPT_BYTES)


@routes.posted("/house-rules", Upload, 2 * limits.SCRIPT_BYTES)
def load(campaign: Campaign, upload: Upload) -> dict[str, Any]:
    id = gms_id(upload.id)
    if upload.confirm and id and campaign.entry_for(id):
        return {"say": "Saved."}
    if not (upload.file or upload.file_name):
        raise Invalid("Choose a file.")
    text, encoding = decoded(upload.file, harmless(upload.file_name[: limits.NAME]) or "The file")
    said = {}

    def change(dry_run: bool) -> list[tuple[str, str]]:
        """Each change in words, and in full for the fingerprint."""
        table = campaign.table()
        rulings = changed(table, all_rulings(text) if upload.replace == "yes" else rulings_added(table, text))
        if not dry_run:
            said["say"] = put_in_force(campaign, rulings, id)
        return [(each.change_in_words(table), each.text) for each in rulings]

    def draw(changes: list[tuple[str, str]]) -> str:
        return macro("options", "file_preview", changes, encoding)

    return previewed(previewable(campaign, change), upload.confirm, draw) or said
