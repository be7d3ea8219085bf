"""What the Prepare page shows: one encounter, how deadly it is, and the others."""

from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import Any, Literal

from bloodied import limits
from bloodied.campaign.confirmation import fingerprint
from bloodied.engine.registry import system_named
from bloodied.language.monsters import Monsters
from bloodied.table.table import PreparedEncounter, Table
from bloodied.table.tactics import members
from bloodied.table.verbs.preparing import in_brief
from bloodied.web.links import Viewer
from bloodied.web.live import Moment, Page, Parts, Query
from bloodied.web.pages.prepare.bestiary import search_values
from bloodied.web.pages.prepare.foe_kinds import (
    FoeKind,
    are_hidden,
    are_rolled,
    figures_of,
    kind_named,
    kinds_of,
    with_count,
)
from bloodied.web.rendering import macro
from bloodied.web.solving.live_odds import Answer
from bloodied.web.solving.odds_questions import ASIDE

OTHERS_AT_ONCE = 12
KINDS_SHOWN = 100
COLUMNS = 6


def unused_name(encounters: Sequence[PreparedEncounter]) -> str:
    taken = {each.name.casefold() for each in encounters}
    return next(name for number in count(len(taken) + 1) if (name := f"Encounter {number}").casefold() not in taken)


def _chosen(encounters: Sequence[PreparedEncounter], name: str, foe: str) -> PreparedEncounter:
    """With no name it is the newest. One that is not stored yet is empty, and its first foe stores it.

    The id of a `foe` in it finds one whose name has changed.
    """
    if not name:
        return encounters[-1] if encounters else PreparedEncounter(unused_name(encounters), ())
    named = (it for it in encounters if it.name.casefold() == name.casefold())
    renamed = (it for it in encounters if foe and any(each.id == foe for each in it.creatures))
    return next(chain(named, renamed), PreparedEncounter(name, ()))


def _keeping(table: Table, kind: FoeKind) -> Literal["keep", "update", ""]:
    """What could be done to have it in the bestiary as it is here."""
    if template := table.templates.get(kind.name.casefold()):
        return "" if kind.is_like(template) else "update"
    return "" if Monsters(table, system_named(kind.model.system_id)).in_any_bestiary(kind.name) else "keep"


def _encounter(moment: Moment, encounter: PreparedEncounter, kinds: list[FoeKind]) -> Parts:
    table, view, name, parts = moment.table, moment.view, encounter.name, Parts()
    figures = [figures_of(table, kind.model) for kind in kinds]
    hp = sum(it.hp * len(kind.members) for kind, it in zip(kinds, figures, strict=True) if it)

    def rows() -> Iterator[tuple[str, str]]:
        for kind, its in zip(kinds[:KINDS_SHOWN], figures, strict=False):
            id, keeping = f"kind-{fingerprint((name, kind.name))}", _keeping(table, kind) if its and table else ""
            yield id, macro("prepare_parts", "kind", id, name, kind, its, keeping)
        if len(kinds) > KINDS_SHOWN:
            yield "more-kinds", macro("prepare_parts", "more_kinds", len(kinds) - KINDS_SHOWN)

    parts.add_list("kinds", [*rows()] or [("no-kinds", macro("prepare_parts", "no_kinds", name))])
    parts["encounter-head"] = macro("prepare_parts", "head", encounter, encounter in view.prepared, hp)
    rolled, under_way = are_rolled(table, encounter) if table else None, view.scene.in_a_fight
    parts["encounter-foot"] = macro("prepare_parts", "foot", encounter, rolled, are_hidden(encounter), under_way)
    return parts


def _counts_around(number: int) -> range:
    """The range moves only in steps, so that a column which is clicked mostly stays where it was."""
    first = max(0, number - 2) // (COLUMNS - 2) * (COLUMNS - 2) + 1
    return range(first, first + COLUMNS)


def _deadly(moment: Moment, encounter: PreparedEncounter, kinds: list[FoeKind], varied: str, has_party: bool) -> Parts:
    if not (has_party and kinds and (table := moment.odds.table)):
        lacking = "system" if not moment.table else "foes" if has_party else "party"
        return Parts(deadly=macro("deadly", "without", lacking), glance=macro("deadly", "glance", encounter, None))
    answer, columns = moment.odds.of_fight(encounter), dict[int, Answer]()
    kind = kind_named(encounter, varied) or max(kinds, key=lambda each: len(each.members))
    if (answer.value or not answer.trouble) and len(encounter.creatures) <= limits.FIGHTERS:
        for number in _counts_around(len(kind.members)):
            columns[number] = moment.odds.of_fight(with_count(encounter, kind, number), (kind.name, number), ASIDE)
    hp = {it.name: "dead" if it.state.dead else f"{it.state.hp} HP" for it in table.creatures.values() if it.player}
    return Parts(
        deadly=macro("deadly", "deadly", encounter, answer, hp, kinds, kind, columns),
        glance=macro("deadly", "glance", encounter, answer),
    )


def _others(moment: Moment, chosen: PreparedEncounter, skipped: int, has_party: bool) -> Iterator[tuple[str, str]]:
    others = [each for each in reversed(moment.view.prepared) if each is not chosen]
    skipped = skipped if skipped < len(others) else 0
    for each in others[skipped : skipped + OTHERS_AT_ONCE]:
        answer = moment.odds.of_fight(each, rank=ASIDE) if has_party and each.creatures else None
        id, who = f"other-{fingerprint(each.name)}", in_brief(each.creatures) if each.creatures else "No foes yet"
        yield id, macro("prepare_parts", "other", id, each.name, who, answer)
    if len(others) > OTHERS_AT_ONCE:
        yield "more-others", macro("prepare_parts", "more_others", chosen.name, skipped, OTHERS_AT_ONCE, len(others))
    elif not others:
        yield "no-others", macro("prepare_parts", "no_others")


def draw(moment: Moment, viewer: Viewer, query: Query) -> Parts:
    encounter = _chosen(moment.view.prepared, query.get("in", "").strip()[: limits.NAME], query.get("foe", ""))
    kinds, table, skip = kinds_of(encounter), moment.odds.table, query.get("skip", "")[:9]
    has_party = bool(table and any(not each.dead for each in members(table.creatures, "party")))
    parts = _encounter(moment, encounter, kinds)
    parts |= _deadly(moment, encounter, kinds, query.get("vary", ""), has_party)
    parts.add_list("others", _others(moment, encounter, int(skip) if skip.isdecimal() else 0, has_party))
    parts["own-foes"] = macro("prepare_parts", "own_foes", encounter.name, moment.campaign.version)
    return parts


def _values(moment: Moment, viewer: Viewer, query: Query) -> dict[str, Any]:
    return {"found": search_values(moment.campaign) if moment.table else None}


PAGE = Page("prepare", draw, _values)
