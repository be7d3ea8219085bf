"""Bringing foes to the table: a prepared encounter, or some monsters there and then."""

from typing import Any, Literal

from msgspec import Struct
from starlette.requests import Request

from bloodied import Campaign, limits
from bloodied.engine.creature import Creature
from bloodied.kit import Whole
from bloodied.kit.fields import Field
from bloodied.language.line import Arg, Line
from bloodied.language.targets import naming
from bloodied.table.names import highest_number
from bloodied.table.table import Table
from bloodied.table.tactics import some_of
from bloodied.table.verbs.encounters import prepared_named
from bloodied.table.verbs.preparing import in_brief
from bloodied.web.api import gms_id
from bloodied.web.controls import field_control
from bloodied.web.filled_forms import RequestId
from bloodied.web.pages.commands import done
from bloodied.web.pages.prepare.bestiary import monster_args, search_values
from bloodied.web.rendering import macro
from bloodied.web.requests import Routes, body_of, in_thread, session_of

routes = Routes()
HOW_MANY = Field("count", "count", Whole("", 1, limits.COUNT, label="How many"), 1)


class Arrival(Struct):
    """The foes who are there already `leave` or `stay` as a new fight starts, or the newcomers `join` their fight.

    If that is not said and matters, the GM is asked.
    """

    encounter: str
    others: Literal["", "leave", "stay", "join"] = ""
    from_fight: bool = False
    id: RequestId = None


class Monsters(Struct, rename="kebab"):
    monster: str
    bestiary: str = ""
    count: str = ""
    hidden: str = ""
    roll_hp: str = ""
    id: RequestId = None


def _is_under_way(table: Table) -> bool:
    return table.scene.encounter or bool(table.scene.round)


def _arrival_lines(arrival: Arrival, leftovers: list[Creature]) -> list[Line]:
    leaving = [it for it in leftovers if arrival.others != "join" and (it.dead or arrival.others != "stay")]
    edge = Arg("join" if arrival.others == "join" else "start")
    removal = [Line((Arg("remove"), naming(leaving)))] if leaving else []
    return [*removal, Line((Arg("encounter"), edge, Arg(arrival.encounter, literal=True)))]


def _bring_in(campaign: Campaign, arrival: Arrival) -> str:
    """Gives the question for the GM, if there is one. Then nothing has been done."""
    id = gms_id(arrival.id)
    with campaign.together():
        if id and campaign.entry_for(id):
            return ""
        table = campaign.table()
        name = prepared_named(table.prepared, arrival.encounter).name
        leftovers = [each for each in table.creatures.values() if not each.player]
        living = [each.name for each in leftovers if not each.dead]
        if not arrival.others and (living or (leftovers and _is_under_way(table))):
            names, dead = living and some_of(living), len(leftovers) - len(living)
            return macro("adding", "who_stays", name, names, dead, _is_under_way(table), arrival.from_fight)
        campaign.do_together(_arrival_lines(arrival, leftovers), id=id)
    return ""


@routes.add("POST", "/prepare/start")
async def bring_in(request: Request) -> dict[str, Any]:
    arrival = await body_of(request, Arrival)
    if question := await in_thread(_bring_in, session_of(request).campaign, arrival):
        return {"dialog": question}
    return {"open": "/initiative?anew=yes"} if arrival.from_fight else {"go": "/#initiative"}


def _add_form(campaign: Campaign) -> str:
    with campaign.unchanging():
        table, found = campaign.table(), search_values(campaign)
    prepared = [(each.name, in_brief(each.creatures)) for each in reversed(table.prepared.values()) if each.creatures]
    return macro("adding", "add", found, field_control(HOW_MANY, "1"), prepared, _is_under_way(table))


@routes.add("GET", "/add")
async def add_form(request: Request) -> str:
    return await in_thread(_add_form, session_of(request).campaign)


def _add_line(table: Table, wanted: Monsters) -> Line:
    count, names = HOW_MANY.parse(wanted.count.strip() or "1"), [it.name.casefold() for it in table.creatures.values()]
    is_numbered = count > 1 or wanted.monster.casefold() in names or highest_number(names, wanted.monster) > 0
    more = [Arg(str(count), "count")] * is_numbered + [Arg("hidden")] * (wanted.hidden == "yes")
    return Line((*monster_args(table, wanted.monster, wanted.bestiary, wanted.roll_hp == "yes"), *more))


def _add(campaign: Campaign, wanted: Monsters) -> dict[str, Any]:
    id = gms_id(wanted.id)
    with campaign.together():
        if id and (earlier := campaign.entry_for(id)):
            return done(earlier)
        table = campaign.table()
        lines = [_add_line(table, wanted)]
        if _is_under_way(table) and (record := campaign.do(lines[0], dry_run=True).record):
            # The trial tells which ids they will get.
            newcomers = Arg(",".join(record.names.values()), ids=tuple(record.names), group=len(record.names) > 1)
            lines.append(Line((Arg("initiative"), newcomers, Arg("roll"))))
        return done(campaign.do_together(lines, id=id))


@routes.add("POST", "/add")
async def add(request: Request) -> dict[str, Any]:
    return await in_thread(_add, session_of(request).campaign, await body_of(request, Monsters))
