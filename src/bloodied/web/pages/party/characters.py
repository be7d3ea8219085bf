"""Each player's character as a card, a hit or healing between fights, and the party to print."""

from collections.abc import Sequence

from starlette.requests import Request

from bloodied import Card
from bloodied.campaign.cards import card_of
from bloodied.campaign.trust import is_trusted
from bloodied.engine.creature import Creature
from bloodied.engine.unhealed import why_not_healing
from bloodied.errors import Refused
from bloodied.kit import BaseSheet
from bloodied.kit.fields import fields_in_words, fields_of
from bloodied.table.table import Table
from bloodied.web.forms.hit_builder import builder_for
from bloodied.web.forms.verb_forms import leader, targets_of
from bloodied.web.live import Moment, Parts
from bloodied.web.pages.party.days import routine_form
from bloodied.web.pages.party.rests import offers_but_rests
from bloodied.web.rendering import kept_macro, macro, page
from bloodied.web.requests import Routes, ids_in, in_thread, session_of, table_of

routes = Routes()


def _sheet(creature: Creature) -> tuple[tuple[str, str], ...]:
    goes_without_saying = fields_of(BaseSheet)["player"].label
    return tuple(each for each in fields_in_words(creature.state.sheet).items() if each[0] != goes_without_saying)


def _stuck(table: Table, creature: Creature, card: Card) -> tuple[str, ...]:
    """The reasons that hold even under its routine. A card has others too, which a night's rest would end."""
    if not card.why_not_healing:
        return ()
    rulings = table.options[creature.system_id], table.scene.rulings.round_seconds
    return tuple(note.text for note in why_not_healing(creature.system, creature.state, creature.day, *rulings))


def parts(moment: Moment, party: Sequence[Card]) -> Parts:
    table, chances = moment.table, moment.odds.party_chances_of_dying

    def row(card: Card) -> tuple[str, str]:
        player = card.id in moment.joined, is_trusted(moment.campaign, card)
        danger = card.id in chances, chances.get(card.id)
        rules: tuple[object, ...] = ()
        if table:
            creature = table.creatures[card.id]
            at_hand = offers_but_rests(creature, card)
            rules = at_hand, _sheet(creature), routine_form(creature), _stuck(table, creature, card)
        return f"character-{card.id}", kept_macro("party_cards", "character", card, *player, *danger, *rules)

    made = Parts()
    made.add_list("characters", [*map(row, party)] or [("nobody", macro("party_cards", "nobody"))])
    return made


@routes.add("GET", "/party/hit")
async def hit_form(request: Request) -> str:
    table = await table_of(request)
    creatures = targets_of(table, ids_in(request))
    if not (first := leader(creatures)):
        raise Refused("Tick at least one character.")
    if not (builder := builder_for(table, first)):
        raise Refused(f"{first.name} cannot be hurt or healed here.")
    return macro("party_dialogs", "hit_form", [card_of(each, table) for each in creatures], builder)


@routes.add("GET", "/party-sheet")
async def to_print(request: Request) -> str:
    gm = request.query_params.get("gm") == "yes"
    return page("party_sheet", sheet=await in_thread(session_of(request).campaign.party_sheet, gm=gm), gm=gm)
