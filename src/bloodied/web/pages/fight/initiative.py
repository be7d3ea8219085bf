"""Everyone's initiative in one form, which also starts a fight."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from starlette.requests import Request

from bloodied import Campaign
from bloodied.engine.creature import Creature
from bloodied.errors import Invalid
from bloodied.kit import DiceToRoll
from bloodied.language.line import Line
from bloodied.table.table import Table
from bloodied.web.forms.filled_forms import Filled, line_for
from bloodied.web.forms.verb_forms import targets_of
from bloodied.web.rendering import macro
from bloodied.web.request_ids import RequestId, counts_once
from bloodied.web.requests import Routes, at_this_moment

routes = Routes()


class Initiatives(Struct):
    """`scores` are by creature id. `rolled` are those who roll if they are given none."""

    scores: dict[str, str] = {}
    rolled: list[str] = []
    start: bool = False
    id: RequestId = None


@routes.add("GET", "/initiative")
async def form(request: Request) -> str:
    view = await at_this_moment(request, lambda moment: moment.view)
    cards = sorted((card for card in view.cards if not card.dead), key=lambda card: not card.player)
    anew = not view.round and (not view.encounter or "anew" in request.query_params)
    return macro("fight_dialogs", "initiative", cards, anew)


def _score(table: Table, creature: Creature, score: str) -> Line:
    try:
        DiceToRoll().parse(score)
    except Invalid as error:
        raise error.prefixed(f"{creature.name}:") from None
    return line_for(table, Filled("initiative", {"score": score}, [creature.id]))


def _lines(table: Table, wanted: Initiatives) -> Iterator[Line]:
    if wanted.start and not table.scene.in_a_fight:
        yield Line.parse("encounter start")
    scores = {id: score for id, score in wanted.scores.items() if score.strip()}
    # Whose turn it is comes first, since a newcomer's place is judged against that one's.
    for creature in sorted(targets_of(table, list(scores)), key=lambda each: each.id != table.scene.turn):
        yield _score(table, creature, scores[creature.id])
    if rolling := [id for id in wanted.rolled if id not in scores]:
        yield line_for(table, Filled("initiative", {"roll": "yes"}, rolling))


@routes.posted("/initiative", Initiatives)
@counts_once(again=lambda *_: {})
def give(campaign: Campaign, wanted: Initiatives, id: str | None) -> dict[str, Any]:
    if lines := list(_lines(campaign.table(), wanted)):
        campaign.do_together(lines, id=id)
    return {}
