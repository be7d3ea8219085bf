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
from bloodied.web.forms.controls import field_control
from bloodied.web.pages.prepare.bestiary import monster_args, search_values
from bloodied.web.rendering import macro
from bloodied.web.request_ids import RequestId, counts_once, done
from bloodied.web.requests import Routes, in_thread, session_of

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


def _arrival_lines(arrival: Arrival, leftovers: list[Creature]) -> list[Line]:
    leaving = [it for it in leftovers if arrival.others != "join" and (it.dead or arrival.others != "stay")]
    edge = Arg("join" if arrival.others == "join" else "start")
    removal = [Line((Arg("remove"), naming(leaving)))] if leaving else []
    return [*removal, Line((Arg("encounter"), edge, Arg(arrival.encounter, literal=True)))]


def _on_to_initiative(arrival: Arrival) -> dict[str, Any]:
    return {"open": "/initiative?anew=yes"} if arrival.from_fight else {"go": "/#initiative"}


@routes.posted("/prepare/start", Arrival)
@counts_once(again=lambda campaign, arrival, earlier: _on_to_initiative(arrival))
def bring_in(campaign: Campaign, arrival: Arrival, id: str | None) -> dict[str, Any]:
    """If the reply is a question for the GM, nothing has been done."""
    table = campaign.table()
    name, in_a_fight = prepared_named(table.prepared, arrival.encounter).name, table.scene.in_a_fight
    leftovers = [each for each in table.creatures.values() if not each.player]
    living = [each.name for each in leftovers if not each.dead]
    if not arrival.others and (living or (leftovers and in_a_fight)):
        names, dead = living and some_of(living), len(leftovers) - len(living)
        return {"dialog": macro("adding", "who_stays", name, names, dead, in_a_fight, arrival.from_fight)}
    campaign.do_together(_arrival_lines(arrival, leftovers), id=id)
    return _on_to_initiative(arrival)


def _add_form(campaign: Campaign) -> str:
    with campaign.unchanging():
        table, found = campaign.table(), search_values(campaign)
    prepared = [(each.name, in_brief(each.creatures)) for each in reversed(table.prepared.values()) if each.creatures]
    return macro("adding", "add", found, field_control(HOW_MANY, "1"), prepared, table.scene.in_a_fight)


@routes.add("GET", "/add")
async def add_form(request: Request) -> str:
    return await in_thread(_add_form, session_of(request).campaign)


def _add_line(table: Table, wanted: Monsters) -> Line:
    count, names = HOW_MANY.parse(wanted.count.strip() or "1"), [it.name.casefold() for it in table.creatures.values()]
    is_numbered = count > 1 or wanted.monster.casefold() in names or highest_number(names, wanted.monster) > 0
    more = [Arg(str(count), "count")] * is_numbered + [Arg("hidden")] * (wanted.hidden == "yes")
    return Line((*monster_args(table, wanted.monster, wanted.bestiary, wanted.roll_hp == "yes"), *more))


@routes.posted("/add", Monsters)
@counts_once()
def add(campaign: Campaign, wanted: Monsters, id: str | None) -> dict[str, Any]:
    table = campaign.table()
    lines = [_add_line(table, wanted)]
    if table.scene.in_a_fight and (record := campaign.do(lines[0], dry_run=True).record):
        # The trial tells which ids they will get.
        newcomers = Arg(",".join(record.names.values()), ids=tuple(record.names), group=len(record.names) > 1)
        lines.append(Line((Arg("initiative"), newcomers, Arg("roll"))))
    return done(campaign, campaign.do_together(lines, id=id))
