"""The options of the table and of its systems, as one form."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

from msgspec.structs import replace
from starlette.requests import Request

from bloodied import Campaign
from bloodied.engine.registry import system_named
from bloodied.errors import Refused, unknown
from bloodied.kit import ListOf, Tables
from bloodied.kit.kinds import for_forms
from bloodied.language.house_rules import Ruling, defaults
from bloodied.language.house_rules_writing import write_house_rules
from bloodied.language.line import Arg, Line
from bloodied.table.table import Table
from bloodied.web.forms.controls import field_control, field_text
from bloodied.web.forms.filled_forms import in_plain_words
from bloodied.web.forms.verb_forms import grouped
from bloodied.web.live import Parts
from bloodied.web.pages.settings.sheets_in_use import refuse_if_any_breaks, renaming
from bloodied.web.rendering import macro
from bloodied.web.request_ids import counts_once
from bloodied.web.requests import Routes, in_thread, session_of

routes = Routes()


class NamedTable(NamedTuple):
    name: str
    title: str
    summary: str


def rulings_at(table: Table) -> dict[str, Ruling]:
    """Every option of every system, by its key, as it stands."""
    return {each.key: each.in_force(table) for each in defaults()}


def _title(system: str) -> str:
    return system_named(system).title if system else "Every system"


def _section(system: str, rulings: Sequence[Ruling]) -> str:
    controls, tables = [], []
    for each in rulings:
        if isinstance(kind := each.field.kind, Tables):
            named = (NamedTable(name, kind.name_of(name), kind.table.in_words(it)) for name, it in each.value or ())
            tables.append((each, list(named)))
        else:
            controls.append(field_control(each.field, each.text)._replace(name=each.key))
    return macro("options", "section", system, _title(system), grouped(controls), tables)


def parts(table: Table) -> Parts:
    """A section for each system in play, for any other whose rules have been changed, and for the table."""
    by_system: dict[str, list[Ruling]] = {each.id: [] for each in table.systems}
    in_play = {*by_system, ""}
    for each in sorted(rulings_at(table).values(), key=lambda it: not it.system):
        by_system.setdefault(each.system, []).append(each)
    drawn = Parts()
    drawn.add_list(
        "options",
        (
            (f"options-of-{system}", _section(system, rulings))
            for system, rulings in by_system.items()
            if system in in_play or any(each.value != each.field.default for each in rulings)
        ),
    )
    return drawn


def changed(table: Table, rulings: Iterable[Ruling]) -> list[Ruling]:
    return [each for each in rulings if each != each.in_force(table)]


def put_in_force(
    campaign: Campaign, rulings: Iterable[Ruling], id: str | None, new_names: Mapping[str, str] = {}
) -> str:
    """Makes one entry of those that differ from the table's, and says what changed. Call it inside `together`.

    `new_names` are those of house-rule tables, by their old ones. Any sheet that has the old name gets the new.
    """
    table = campaign.table()
    if not (new := changed(table, rulings)):
        return "Nothing has changed."
    with in_plain_words(each.field for each in new):
        lines = [Line((Arg("option"), *(Arg(each.text, each.key) for each in new)))]
        lines += renaming(table, reduce(_with, new, table), new_names) if new_names else ()
        refuse_if_any_breaks(campaign, table, campaign.try_together(table, lines)[1])
        campaign.do_together(lines, id=id)
    said = [each.change_in_words(table) for each in new]
    return f"Saved. {'. '.join(said[:4])}" + f", and {len(said) - 4} more" * (len(said) > 4) + "."


def _typed(table: Table, values: Mapping[str, Any]) -> Iterator[Ruling]:
    known = rulings_at(table)
    for key, data in values.items():
        if key not in known:
            raise unknown("option", key, known)
        field = known[key].field
        text = field_text(field, data)
        with in_plain_words([field]):
            is_list = isinstance(field.kind, ListOf) or for_forms(field.kind).each
            value = field.parse_or_clear(text) if text or is_list else field.default
        yield known[key]._replace(value=value)


def _as_saved(campaign: Campaign) -> dict[str, Any]:
    """Unlike an update, this takes the place of whatever has been typed."""
    return {"saved": str(parts(campaign.table()).html("options"))}


def _refuse_if_changed_since(table: Table, lists: object) -> None:
    """`lists` are as the form first showed them. Each is sent whole, and would undo another screen's change."""
    known = rulings_at(table)
    for key, shown in lists.items() if isinstance(lists, dict) else ():
        if key in known and field_control(known[key].field, known[key].text).value != shown:
            label = known[key].field.label
            raise Refused(f"{label} has been changed on another screen. Choose Discard to see that change first.")


@routes.posted("/options", dict[str, Any])
@counts_once(again=lambda campaign, *_: {"say": "Saved."} | _as_saved(campaign))
def save(campaign: Campaign, values: dict[str, Any], id: str | None) -> dict[str, Any]:
    """The form sends only what was changed. An option that is left blank goes back to its default."""
    _refuse_if_changed_since(campaign.table(), values.pop("lists_before", {}))
    return {"say": put_in_force(campaign, _typed(campaign.table(), values), id)} | _as_saved(campaign)


@routes.add("GET", "/options")
async def as_saved(request: Request) -> dict[str, Any]:
    return await in_thread(_as_saved, session_of(request).campaign)


def _with(table: Table, ruling: Ruling) -> Table:
    change = {ruling.field.attribute: ruling.value}
    if not ruling.system:
        return replace(table, scene=replace(table.scene, rulings=replace(table.scene.rulings, **change)))
    options = table.options.get(ruling.system) or system_named(ruling.system).options()
    return replace(table, options=table.options | {ruling.system: replace(options, **change)})


@routes.posted("/options/file", dict[str, Any], only_looks=True)
def as_a_file(campaign: Campaign, values: dict[str, Any]) -> dict[str, Any]:
    """The house rules as the form shows them, saved or not."""
    values.pop("id", None)
    table = campaign.table()
    return {"file": write_house_rules(reduce(_with, _typed(table, values), table))}
