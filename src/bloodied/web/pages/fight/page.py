"""The Fight page: the turn order, and what starts, moves on and ends a fight."""

from itertools import chain
from typing import Any

from msgspec import Struct
from starlette.requests import Request

from bloodied import Campaign, Card, TableView
from bloodied.errors import Refused
from bloodied.language.line import Line
from bloodied.table.table import Scene
from bloodied.web.links import Viewer
from bloodied.web.live import Moment, Page, Parts, Query
from bloodied.web.log.rows import rows_of
from bloodied.web.pages import owed
from bloodied.web.pages.fight import odds_strip
from bloodied.web.rendering import kept_macro, macro
from bloodied.web.request_ids import RequestId, counts_once, done, gms_id
from bloodied.web.requests import Routes, table_of

routes = Routes()
DEAD_SHOWN = 100


class Turn(Struct):
    """`seen` says whose turn the screen showed, so that two screens cannot pass one turn twice."""

    seen: str
    id: RequestId = None


def _turn_of(scene: Scene) -> str:
    return f"{scene.round} {scene.turn} {scene.turn_begun}"


def _next_to_act(view: TableView, living: list[Card]) -> Card | None:
    by_id = {card.id: card for card in living}
    return next((by_id[id] for id in chain(view.order.still_to_act(view.scene), by_id) if id in by_id), None)


def _folds_away(card: Card, view: TableView) -> bool:
    """A dead foe stays in the order while something may still happen to it, as to a troll that regenerates."""
    if card.player or not card.dead or card.question or card.name == view.turn:
        return False
    return not any(tag.tone == "warning" and not tag.ends for tag in card.view.tags)


def draw(moment: Moment, viewer: Viewer, query: Query) -> Parts:
    view, chances = moment.view, moment.odds.chances_of_dying
    standing, dead = list[Card](), list[Card]()
    for card in view.turn_order:
        (dead if _folds_away(card, view) else standing).append(card)
    coming, unfolded = _next_to_act(view, [card for card in standing if not card.dead]), "dead" in query

    def row(card: Card) -> tuple[str, str]:
        when = "now" if card.name == view.turn else "next" if card is coming and view.round else ""
        return f"row-{card.id}", kept_macro("fight_parts", "row", card, when, card.id in chances, chances.get(card.id))

    rows = [*map(row, standing)] or [("nobody", macro("fight_parts", "nobody"))]
    if dead:
        rows.append(("dead-foes", macro("fight_parts", "dead", len(dead), [it.name for it in dead[-3:]], unfolded)))
        rows += map(row, dead[-DEAD_SHOWN:] if unfolded else ())
    parts = owed.parts(moment)
    parts.add_list("turns", rows)
    parts.add_list("latest", rows_of(moment, moment.latest))
    parts["next"] = macro("fight_parts", "next", view, coming, _turn_of(view.scene))
    parts["tools"] = macro("fight_parts", "tools", view.scene.in_a_fight, bool(standing))
    parts["fight-odds"] = odds_strip.strip(moment)
    return parts


PAGE = Page("fight", draw)


@routes.posted("/next", Turn)
@counts_once()
def next_turn(campaign: Campaign, turn: Turn, id: str | None) -> dict[str, Any]:
    if turn.seen != _turn_of(campaign.table().scene):
        raise Refused("The turn has just moved on, so nothing more was done.")
    return done(campaign, campaign.do(Line.parse("next living"), id=id))


@routes.posted("/clear", dict[str, str])
def clear_away(campaign: Campaign, body: dict[str, str]) -> dict[str, Any]:
    return done(campaign, campaign.do("remove dead", id=gms_id(body.get("id"))))


@routes.add("GET", "/end")
async def end_form(request: Request) -> str:
    creatures = (await table_of(request)).creatures.values()
    others = [each for each in creatures if not each.player]
    living = [each.name for each in others if not (each.dead or each.is_marker)]
    in_danger = [each.name for each in creatures if each.player and each.system.in_danger(each.state)]
    return macro("fight_dialogs", "end", bool(others), living, in_danger)
