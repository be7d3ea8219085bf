"""Searching the monsters and templates, for the Prepare page and for the dialog that adds some to the table."""

from fractions import Fraction
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from starlette.requests import Request

from bloodied import Campaign
from bloodied.campaign.bestiary.monster import Monster
from bloodied.campaign.bestiary.search import rating
from bloodied.engine.registry import system_named
from bloodied.errors import Invalid
from bloodied.language.line import Arg
from bloodied.language.monsters import HP_DICE, Monsters
from bloodied.table.table import Table
from bloodied.web.pages.prepare.foe_kinds import figures_of
from bloodied.web.rendering import macro
from bloodied.web.requests import Routes, body_of, in_thread, session_of

routes = Routes()
MOST_ROWS = 400
RATINGS = {"0 to 1": (0, 1), "2 to 4": (2, 4), "5 to 10": (5, 10), "11 to 16": (11, 16), "17 and up": (17, 999)}


class Search(Struct):
    """With no `sort`, the campaign's own come first, and then the bestiary's in the order of its search."""

    words: str = ""
    cr: str = ""
    sort: Literal["", "name", "cr", "hp", "ac"] = ""
    order: Literal["ascending", "descending"] = "ascending"


class Row(NamedTuple):
    monster: Monster
    cr: Fraction | None
    hp: int | None
    ac: int | None

    @property
    def name(self) -> str:
        return self.monster.name.casefold()


def _row(table: Table, monster: Monster) -> Row:
    hp, ac = monster.sheet.get("hp", ""), monster.stats.ac
    if not (monster.bestiary or hp.isdecimal()) and (
        figures := figures_of(table, table.templates[monster.name.casefold()])
    ):
        return Row(monster, rating(monster.cr), figures.hp, figures.ac)
    return Row(monster, rating(monster.cr), int(hp) if hp.isdecimal() else None, ac)


def _sorted(rows: list[Row], search: Search) -> list[Row]:
    if not search.sort:
        return rows if search.words.strip() else sorted(rows, key=lambda row: bool(row.monster.bestiary))
    known = [row for row in rows if getattr(row, search.sort) is not None]
    known.sort(key=lambda row: getattr(row, search.sort), reverse=search.order == "descending")
    return known + [row for row in rows if getattr(row, search.sort) is None]


def search_values(campaign: Campaign, search: Search | None = None) -> dict[str, Any]:
    """What the macros of bestiary.html need."""
    search = search or Search()
    with campaign.unchanging():
        table = campaign.table()
        monsters, trouble, found = Monsters(table, system_named(table.scene.system_id)), "", []
        try:
            total = len(monsters.names())
            found = campaign.bestiary(search.words) if total else []
        except Invalid as error:
            total, trouble = len(table.templates), error.cause
    rows, (least, most) = [_row(table, each) for each in found], RATINGS.get(search.cr, (None, 0))
    has_cr = any(row.cr is not None for row in rows) or (bool(search.words) and bool(monsters.bestiaries))
    rows = [row for row in rows if least is None or (row.cr is not None and least <= row.cr <= most)]
    return {
        "search": search,
        "rows": _sorted(rows, search)[:MOST_ROWS],
        "count": len(rows),
        "total": total,
        "trouble": trouble,
        "has_cr": has_cr,
        "ratings": RATINGS,
        "lacking": "" if monsters.bestiaries else monsters.system.title,
        "credits": list(dict.fromkeys(each.credit for each in monsters.bestiaries if each.credit)),
    }


@routes.add("POST", "/bestiary", only_looks=True)
async def search(request: Request) -> dict[str, Any]:
    found = await in_thread(search_values, session_of(request).campaign, await body_of(request, Search))
    return {"list": macro("bestiary", "results", found), "count": macro("bestiary", "count", found)}


def monster_args(table: Table, name: str, bestiary: str, roll_hp: bool) -> list[Arg]:
    """The start of an `add` for one that a search found. Its HP are rolled only if it has dice for them."""
    monsters = Monsters(table, system_named(table.scene.system_id))
    row = monsters.find(f"{name} {bestiary}") if bestiary else None
    is_usual = not row or (row is monsters.find(name) and name.casefold() not in table.templates)
    like = [] if is_usual or not row else [Arg(row.full_name, "like")]
    rolled = [Arg("roll-hp")] if roll_hp and row and "d" in row.cells.get(HP_DICE, "") else []
    return [Arg("add"), Arg(name, literal=True), *like, *rolled]
