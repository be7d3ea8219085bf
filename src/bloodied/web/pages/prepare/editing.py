"""Changes to a prepared encounter. Each is read against the encounter as it is by then, so quick clicks all count."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Struct
from starlette.requests import Request

from bloodied import Campaign
from bloodied.errors import Refused
from bloodied.language.help import IN
from bloodied.language.line import Arg, Line
from bloodied.language.preparing import prepared_meant
from bloodied.language.setting import COUNT
from bloodied.table.saved_state import LISTS, packed
from bloodied.table.table import PreparedEncounter, Table
from bloodied.table.verbs.encounters import prepared_named, require_free
from bloodied.web.pages.prepare.bestiary import monster_args
from bloodied.web.pages.prepare.foe_kinds import FoeKind, are_hidden, are_rolled, kind_named, kinds_of
from bloodied.web.pages.prepare.page import unused_name
from bloodied.web.rendering import macro
from bloodied.web.request_ids import RequestId, counts_once
from bloodied.web.requests import Routes, at_this_moment

routes = Routes()


class Edit(Struct, kw_only=True):
    encounter: str
    id: RequestId = None


class OneMore(Edit):
    monster: str
    bestiary: str = ""


class OfKind(Edit):
    kind: str


class Recount(OfKind):
    """The count is as typed. With none, it changes `by` that many."""

    count: str | None = None
    by: int = 0


class Tick(Edit):
    on: bool


class Naming(Edit):
    """With no `encounter`, it names a new one."""

    name: str


E = TypeVar("E", bound=Edit)


def _edits(path: str, type: type[E]) -> Callable[[Callable[[Table, E], list[Line]]], None]:
    """Serves a function that gives the lines for an edit. They make one entry, or none if there are none."""

    def register(lines_for: Callable[[Table, E], list[Line]]) -> None:
        @routes.posted(f"/prepare/{path}", type)
        @counts_once(again=lambda *_: {})
        def carry_out(campaign: Campaign, edit: E, id: str | None) -> dict[str, Any]:
            if lines := lines_for(campaign.table(), edit):
                campaign.do_together(lines, id=id)
            return {}

    return register


def _set(table: Table, encounter: PreparedEncounter, kind: FoeKind, change: Arg) -> Line:
    """They go by the kind's name, unless that would mean others too, or fewer."""
    target, names = Arg(kind.name, literal=True), [each.name for each in kind.members]
    try:
        is_clear = prepared_meant(table, encounter.name, target).names == set(map(str.casefold, names))
    except Refused:
        is_clear = False
    return Line((Arg("set"), target if is_clear else Arg(",".join(names)), change, Arg(encounter.name, IN.name)))


@_edits("add", OneMore)
def _one_more(table: Table, edit: OneMore) -> list[Line]:
    """Another of a kind is like those who are there, with whatever the GM has changed in them."""
    encounter = table.prepared.get(edit.encounter.casefold()) or PreparedEncounter(edit.encounter, ())
    if kind := kind_named(encounter, edit.monster):
        return [_set(table, encounter, kind, Arg(str(len(kind.members) + 1), COUNT.name))]
    args = monster_args(table, edit.monster, edit.bestiary, bool(are_rolled(table, encounter)))
    return [Line((*args, *[Arg("hidden")] * are_hidden(encounter), Arg(encounter.name, IN.name)))]


@_edits("count", Recount)
def _recount(table: Table, edit: Recount) -> list[Line]:
    encounter = prepared_named(table.prepared, edit.encounter)
    if not (kind := kind_named(encounter, edit.kind)):
        if edit.by < 0:  # It was clicked once too often.
            return []
        raise Refused(f"{encounter.name} no longer has any {edit.kind}.")
    typed = str(len(kind.members) + edit.by) if edit.count is None else edit.count.strip()
    count = COUNT.parse(typed)
    return [_set(table, encounter, kind, Arg(str(count), COUNT.name))] * (count != len(kind.members))


@_edits("hidden", Tick)
def _hide(table: Table, edit: Tick) -> list[Line]:
    return [Line((Arg("set"), Arg("all"), Arg("yes" if edit.on else "no", "hidden"), Arg(edit.encounter, IN.name)))]


@_edits("rolled", Tick)
def _roll_hp(table: Table, edit: Tick) -> list[Line]:
    encounter = prepared_named(table.prepared, edit.encounter)
    wanted = ((kind, choices[edit.on]) for kind in kinds_of(encounter) if (choices := kind.hp_choices(table)))
    return [_set(table, encounter, kind, Arg(hp, "hp")) for kind, hp in wanted if hp != kind.sheet("hp")]


@_edits("keep", OfKind)
def _keep_as_a_template(table: Table, edit: OfKind) -> list[Line]:
    kind = kind_named(prepared_named(table.prepared, edit.encounter), edit.kind)
    if not kind or ((old := table.templates.get(kind.name.casefold())) and kind.is_like(old)):
        return []
    model, name = kind.model, Arg(kind.name, literal=True)
    fields = (
        Arg(text, key) for key, text in (("system", model.system_id), *model.fields, (LISTS, packed(model.stats)))
    )
    # A template that is only replaced keeps its actions if the new one has none.
    return [Line((Arg("forget"), name))] * bool(old) + [Line((Arg("template"), name, *fields))]


@_edits("name", Naming)
def _name(table: Table, edit: Naming) -> list[Line]:
    """One that has no foes yet is not stored, so its name is only checked."""
    name = IN.parse(edit.name.strip())
    if edit.encounter.casefold() not in table.prepared:
        require_free(table.prepared, name)
        return []
    line = Line((Arg("encounter"), Arg("rename"), Arg(edit.encounter, literal=True), Arg(name, "as")))
    return [line] * (name != edit.encounter)


@routes.add("GET", "/prepare/name")
async def name_form(request: Request) -> str:
    old = request.query_params.get("in", "")
    name = old or await at_this_moment(request, lambda moment: unused_name(moment.view.prepared))
    return macro("prepare_parts", "name_form", old, name)
