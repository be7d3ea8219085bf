"""Routines, the days that follow them, and the dialog that lets any other time pass."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct
from starlette.requests import Request

from bloodied import Campaign, Card, Entry
from bloodied.engine.creature import Creature
from bloodied.kit import Routine
from bloodied.kit.fields import fields_of
from bloodied.language.line import Line
from bloodied.table.table import Table
from bloodied.table.verbs.time import Days, Pass
from bloodied.web.forms.controls import Control, field_control, field_text
from bloodied.web.forms.filled_forms import Filled, in_plain_words, line_for
from bloodied.web.forms.verb_forms import targets_of
from bloodied.web.live import Moment, Parts
from bloodied.web.pages.party.dying import with_help
from bloodied.web.rendering import macro
from bloodied.web.request_ids import RequestId, counts_once, done
from bloodied.web.requests import Routes, at_this_moment, table_of

routes = Routes()
FOES_SHOWN = 60


class Wanted(Struct):
    """`routines` are the changed values, by creature id. With no `count` they are only saved."""

    routines: dict[str, dict[str, Any]] = {}
    count: str | None = None
    id: RequestId = None


def _controls(routine: Routine) -> Iterator[Control]:
    for field in fields_of(type(routine)).values():
        control = field_control(field, field.show(getattr(routine, field.attribute)))
        yield control._replace(hint="Left as it is") if control.widget == "menu" and field.default is None else control


@lru_cache(maxsize=256)
def _routine_form(id: str, name: str, routine: Routine) -> str:
    return macro("party_time", "routine", id, name, list(_controls(routine)))


def routine_form(creature: Creature) -> str:
    """It is empty for the dead, and under rules whose days have nothing to arrange."""
    has_one = not creature.dead and fields_of(type(creature.day))
    return _routine_form(creature.id, creature.name, creature.day) if has_one else ""


def _count() -> Control:
    return field_control(fields_of(Days)["count"], "1")


def parts(moment: Moment, party: Sequence[Card]) -> Parts:
    has_routines = any(fields_of(it.routine) for it in moment.systems)
    has_foes = len(moment.view.creatures) > len(party)
    is_stopped = bool(moment.view.time_kept)
    return Parts(days=macro("party_time", "days", _count(), bool(party), has_routines, has_foes, is_stopped))


def _changes_anything(creature: Creature, values: dict[str, Any]) -> bool:
    """A page sends with the days any routine that it is not sure was saved."""
    fields = fields_of(type(creature.day))

    def is_so(name: str) -> bool:
        field, text = fields[name], field_text(fields[name], values[name])
        return bool(getattr(creature.day, field.attribute) == (field.parse(text) if text else field.default))

    return not all(name in fields and is_so(name) for name in values)


def _lines(table: Table, wanted: Wanted) -> Iterator[Line]:
    for creature in targets_of(table, list(wanted.routines)):
        if _changes_anything(creature, values := wanted.routines[creature.id]):
            yield line_for(table, Filled("routine", values, [creature.id]))
    if wanted.count is not None:
        yield line_for(table, Filled("days", {"count": wanted.count}))


def _reply(campaign: Campaign, wanted: Wanted, entry: Entry | None) -> dict[str, Any]:
    forms = {f"routine-{it.id}": routine_form(it) for it in targets_of(campaign.table(), list(wanted.routines))}
    return (done(campaign, entry) if entry else {}) | {"parts": {id: form for id, form in forms.items() if form}}


@routes.posted("/days", Wanted)
@counts_once(again=_reply)
def let_days_pass(campaign: Campaign, wanted: Wanted, id: str | None) -> dict[str, Any]:
    table = campaign.table()
    kinds: list[type[Struct]] = [Days, *{type(each.day) for each in targets_of(table, list(wanted.routines))}]
    with in_plain_words([field for kind in kinds for field in fields_of(kind).values()]):
        entry = campaign.do_together(lines, id=id) if (lines := list(_lines(table, wanted))) else None
    return _reply(campaign, wanted, entry)


@routes.add("GET", "/party/foes")
async def routines_of_foes(request: Request) -> str:
    table = await table_of(request)
    foes = [it for it in table.creatures.values() if not (it.player or it.is_marker or it.dead)]
    forms = [(it.name, form) for it in foes[:FOES_SHOWN] if (form := routine_form(it))]
    return macro("party_dialogs", "foes", forms, max(0, len(foes) - FOES_SHOWN))


@routes.add("GET", "/time")
async def time_form(request: Request) -> str:
    view, dying = await at_this_moment(request, lambda moment: (moment.view, with_help(moment)))
    field = fields_of(Pass)["duration"]
    length = field_control(field, "1 hour")._replace(help="")
    return macro("party_dialogs", "time", view, length, _count()._replace(help=""), dying)
