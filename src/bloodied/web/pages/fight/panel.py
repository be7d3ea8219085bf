"""The panel for the selected creatures: what can be done to them now, their attacks, and what to keep in mind."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from starlette.requests import Request

from bloodied import Card
from bloodied.campaign.cards import card_of
from bloodied.engine.creature import Creature
from bloodied.engine.stat_blocks import CombatAction
from bloodied.engine.strikes import chance_to_hit
from bloodied.engine.verbs import typed_verbs, verbs_of
from bloodied.errors import Refused
from bloodied.language.help import system_usage
from bloodied.table.attacks import readiness, strike_on
from bloodied.table.table import Table
from bloodied.web.forms.hit_builder import builder_for
from bloodied.web.forms.verb_forms import in_reach, leader
from bloodied.web.live import Moment, Query
from bloodied.web.rendering import macro
from bloodied.web.requests import Routes, at_this_moment, ids_in

routes = Routes()
IN_THE_BUILDER = ("hit", "healing")


class Offer(NamedTuple):
    """A button for a verb. One that `asks` opens the verb's form, and any other is carried out at once."""

    verb: str
    title: str
    about: str
    asks: bool
    at_hand: bool


class Attack(NamedTuple):
    """With no `action` it is the usual turn. `left` is None if its uses are not limited."""

    title: str
    action: CombatAction | None
    chance: float | None = None
    left: int | None = None


def offers(creatures: Sequence[Creature], cards: Sequence[Card]) -> list[Offer]:
    """Their systems' verbs that could do something for any of them now, apart from those of the hit builder."""
    found: dict[str, Offer] = {}
    for creature, card in zip(creatures, cards, strict=True):
        system, suggested = creature.system, [each.split()[0] for each in card.view.suggestions]
        for name, command in () if creature.is_marker else typed_verbs(system).items():
            verb = verbs_of(system)[name]
            # While a question is open the card cannot know what will apply, so this goes by how things stand.
            applies = verb.is_worth_offering(creature.state) if card.verbs is None else card.offers(name)
            if applies and verb.role not in IN_THE_BUILDER:
                usage = system_usage(system, command)
                at_hand = verb.at_hand or name in suggested or (name in found and found[name].at_hand)
                found[name] = Offer(name, verb.title, usage.summary, bool(usage.fields), at_hand)
    return list(found.values())


def _chance(attacker: Creature, action: CombatAction, target: Creature | None, edge: str) -> float | None:
    modifier = readiness(attacker).modifier.with_edge(edge == "advantage", edge == "disadvantage")
    with suppress(Refused):  # The target has no AC.
        if target and action.rolls_to_hit:
            return chance_to_hit(strike_on(target, action, modifier), target.system.exposure(target.state))
    return None


def _attacks(attacker: Creature, card: Card, target: Creature | None, edge: str) -> list[Attack]:
    usual = Counter(each.label for each in attacker.stats.usual_attacks)
    title = " + ".join(f"{label} ×{times}" if times > 1 else label for label, times in usual.items())
    own = (
        Attack(it.label, it, _chance(attacker, it, target, edge), card.uses_left(it.label)) for it in card.stats.actions
    )
    return [*[Attack(title, None)] * (usual.total() > 1), *own]


def _attack_section(table: Table, attacker: Creature, card: Card, query: Query) -> str:
    if not card.stats.actions or attacker.system.why_not_able(attacker.state):
        return ""
    others = [each for each in in_reach(table, attacker) if each is not attacker and not each.dead]
    opponents = {each.id: each for each in others if each.player != attacker.player}
    # The last target is kept from one attacker to the next, but is never turned on an ally without being chosen.
    chosen = next((each for each in others if each.id == query.get("target")), None)
    last = next((opponents[id] for id in query.get("recent", "").split() if id in opponents), None)
    target, edge = chosen or last or next(iter(opponents.values()), None), query.get("edge", "")
    return macro("panel", "attacks", card, _attacks(attacker, card, target, edge), others, target, edge)


def _panel(moment: Moment, ids: list[str], query: Query) -> dict[str, Any]:
    table = moment.table
    if not table:
        cards = [card for card in moment.view.cards if card.id in ids]
        return {"parts": {"chosen": macro("panel", "head", cards), "about": macro("panel", "about", cards, [], "", [])}}
    creatures = [table.creatures[id] for id in ids if id in table.creatures]
    cards, first = [card_of(each, table) for each in creatures], leader(creatures)
    if not first:
        return {"ids": []}
    builder, is_alone = builder_for(table, first), len(cards) == 1
    attacks = _attack_section(table, first, cards[0], query) if is_alone else ""
    endings = moment.view.endings(cards[0]) if is_alone else []
    parts = {
        "chosen": macro("panel", "head", cards),
        "about": macro(
            "panel", "about", cards, [it for it in offers(creatures, cards) if it.at_hand], attacks, endings
        ),
        "panel-links": macro("panel", "links", cards),
    }
    if builder:
        parts["hit-picks"] = macro("hit", "picks", builder, cards[0].view.regions if is_alone else ())
        parts["hit-flags"] = macro("hit", "flags", builder)
        parts["hit-more"] = macro("hit", "more", builder)
    return {"ids": [card.id for card in cards], "parts": parts, "hits": bool(builder)}


@routes.add("GET", "/panel")
async def panel(request: Request) -> dict[str, Any]:
    return await at_this_moment(request, lambda moment: _panel(moment, ids_in(request), request.query_params))


def _all_actions(moment: Moment, ids: list[str]) -> str:
    table = moment.campaign.table()
    creatures = [table.creatures[id] for id in ids if id in table.creatures]
    if not creatures:
        raise Refused("That creature has left the table.")
    cards = [card_of(each, table) for each in creatures]
    return macro("panel", "all_actions", cards, offers(creatures, cards))


@routes.add("GET", "/actions")
async def all_actions(request: Request) -> str:
    return await at_this_moment(request, lambda moment: _all_actions(moment, ids_in(request)))
