"""The pages, and the pieces of the GM's screen that are fetched when wanted."""

from contextlib import suppress
from typing import Any

from msgspec import Struct
from starlette.requests import Request

from bloodied import Campaign, Card, limits
from bloodied.campaign.cards import card_of
from bloodied.campaign.gm_replies import verdict_reply
from bloodied.campaign.player import at_own_table
from bloodied.engine.registry import TABLE_RULES, find_rule, installed, rulebook
from bloodied.errors import NotThere, Refused
from bloodied.kit import Whole
from bloodied.language.completion import complete
from bloodied.language.help import Usage, system_usages, usages
from bloodied.language.reference import rule_text, system_text
from bloodied.language.targets import Finder
from bloodied.table.table import Table
from bloodied.table.tactics import members
from bloodied.table.verbs.encounters import prepared_named
from bloodied.web import background_odds, forms
from bloodied.web.api import OddsWanted, odds_call
from bloodied.web.campaigns import campaigns_page
from bloodied.web.filled_forms import line_for
from bloodied.web.links import Viewer
from bloodied.web.rendering import macro, page
from bloodied.web.requests import Routes, body_of, in_thread, session_of, while_wanted
from bloodied.web.session import Session

routes = Routes()
LOG_PAGE = 100


class Verdict(Struct):
    proposal: str
    approve: str = ""


def ids_in(request: Request) -> list[str]:
    return request.query_params.get("ids", "").split()


def _why_unplayable(campaign: Campaign) -> str:
    try:
        campaign.table()
    except Refused as error:
        return str(error)
    return ""


def _screen(session: Session, viewer: Viewer) -> str:
    campaign = session.campaign
    view = campaign.view()
    parts = session.screens.parts(viewer, view)
    if viewer.role == "gm":
        title = campaign.path.stem if campaign.path else "Sample"
        return page("gm", parts=parts, title=title, unplayable=_why_unplayable(campaign))
    picks: tuple[str, list[str]] = "", []
    if viewer.who:
        with suppress(Refused):  # A campaign whose system is missing can still be read.
            picks = at_own_table(viewer.player(campaign), forms.quick_picks)
    return page("player", parts=parts, picks=picks)


@routes.add("GET", "/", players=True)
async def front(request: Request) -> str:
    session = session_of(request)
    if session.is_open:
        return await in_thread(_screen, session, request.state.viewer)
    return page("welcome", choices=campaigns_page()) if request.state.viewer.role == "gm" else page("waiting")


def _combat_verbs(cards: list[Card]) -> list[str]:
    """The table's verbs for actions and counters that could do something for them."""
    applies = {
        "attack": len(cards) == 1 and bool(cards[0].stats.actions),
        "use": all(card.stats.counters for card in cards),
    }
    return [verb for verb in ("attack", "use", "action", "counter") if applies.get(verb, True)]


@routes.add("GET", "/panel")
async def panel(request: Request) -> dict[str, str]:
    campaign = session_of(request).campaign
    table, view = await in_thread(campaign.table), await in_thread(campaign.view)
    creatures = forms.targets_of(table, ids_in(request) or [""])
    first = forms.leader(creatures)
    assert first
    cards = [card_of(each, table) for each in table.creatures.values() if each.id in ids_in(request)]
    own: dict[str, Usage] = {usage.verb: usage for usage in system_usages(first.system)}
    offered = [forms.usage_of(verb, first) for verb in _combat_verbs(cards) if verb not in own]
    offered += [usage for usage in own.values() if any(card.offers(usage.verb) for card in cards)]
    return {
        "picks": macro("gm_parts", "picks", *forms.quick_picks(table, first), cards if cards[1:] else []),
        "about": macro("gm_parts", "about", cards, offered, view.endings(cards[0])),
    }


@routes.add("GET", "/form")
async def form(request: Request) -> str:
    table, query = await in_thread(session_of(request).campaign.table), request.query_params
    ids, verb = ids_in(request), query.get("verb", "")
    if "in" in query:
        return macro("dialogs", "form", forms.form_for_prepared(table, verb, query["in"], query.get("who", "")), [])
    made = forms.form_for(table, verb, ids, query.get("system", ""), query.get("like", ""), bool(query.get("player")))
    return macro("dialogs", "form", made, forms.targets_of(table, ids))


@routes.add("GET", "/initiative")
async def initiative_form(request: Request) -> str:
    view = await in_thread(session_of(request).campaign.view)
    return macro("dialogs", "initiative", sorted(view.cards, key=lambda card: not card.player))


def _give_initiative(campaign: Campaign, values: dict[str, str]) -> None:
    """The form names each score `CREATURE-ID score`.

    Its `others` field is for the foes that were left blank, and with `roll` all the living who are still blank roll.
    """
    with campaign.together():
        table, view = campaign.table(), campaign.view()
        # Whose turn it is comes first, since a newcomer's place is judged against that one's.
        blank = []
        for card in sorted(view.cards, key=lambda card: card.name != view.turn):
            is_foe = not (card.player or card.is_marker)
            if score := values.get(f"{card.id} score") or (values.get("others") if is_foe else ""):
                campaign.do(line_for(table, "initiative", [card.id], [], {"score": score}))
            elif not (card.is_marker or card.dead):
                blank.append(card.id)
        if blank and values.get("roll") == "yes":
            campaign.do(line_for(table, "initiative", blank, [], {"roll": "yes"}))


@routes.add("POST", "/initiative")
async def initiative(request: Request) -> dict[str, str]:
    await in_thread(_give_initiative, session_of(request).campaign, await body_of(request, dict[str, str]))
    return {}


@routes.add("GET", "/complete")
async def completions(request: Request) -> dict[str, Any]:
    table = await in_thread(session_of(request).campaign.table)
    return {"offers": [each._asdict() for each in complete(table, request.query_params.get("text", "")[:500])[:12]]}


@routes.add("GET", "/rule", players=True)
async def rule(request: Request) -> str:
    """The rules as published. They hold none of this campaign's options."""
    query = request.query_params
    if "system" in query or query.get("id", "").lower() == TABLE_RULES.id:
        return macro("dialogs", "prose", "Rules", system_text(rulebook(query.get("system") or TABLE_RULES.id)))
    system, found = find_rule(installed()[0], query.get("id", ""))
    return macro("dialogs", "prose", system.title, rule_text(system, found))


@routes.add("GET", "/help")
async def help(request: Request) -> str:
    systems = (await in_thread(session_of(request).campaign.table)).systems
    return macro("dialogs", "help", usages(systems), [*systems, TABLE_RULES])


@routes.add("GET", "/log")
async def log(request: Request) -> str:
    last = Whole(least=1).parse(request.query_params.get("last", str(LOG_PAGE)))
    entries = await in_thread(session_of(request).campaign.log, last)
    return macro("dialogs", "log", entries[:LOG_PAGE][::-1], last + LOG_PAGE)


@routes.add("POST", "/proposals")
async def settle(request: Request) -> dict[str, Any]:
    verdict = await body_of(request, Verdict)
    with suppress(NotThere):  # Another of the GM's screens has just settled it.
        await in_thread(verdict_reply, session_of(request).campaign, verdict.proposal, bool(verdict.approve))
    return {}


def _fight_odds_form(table: Table, encounter: str) -> str:
    """With no foe alive, the fight that is meant is more likely the first prepared one."""
    names = [each.name for each in table.prepared.values()]
    if encounter:
        return macro("odds", "of_fight", names, prepared_named(table.prepared, encounter).name)
    has_foes = any(not each.dead for each in members(table.creatures, "foes"))
    return macro("odds", "of_fight", names, "" if has_foes else next(iter(names), ""))


@routes.add("GET", "/odds")
async def odds_form(request: Request) -> str:
    table = await in_thread(session_of(request).campaign.table)
    query, finder = request.query_params, Finder(table.creatures)
    word, _, rest = (name := query.get("name", "")).partition(" ")
    if "fight" in query or (word.lower() == "fight" and not (finder.is_name(word) or finder.is_name(name))):
        return _fight_odds_form(table, query.get("fight", rest))
    creatures = forms.targets_of(table, [finder.only(name)] if name else ids_in(request))
    return macro("odds", "of_creature", creatures[0].name) if creatures else macro("odds", "of_script")


@routes.add("POST", "/odds")
async def odds(request: Request) -> dict[str, str]:
    values = await body_of(request, dict[str, Any], 2 * limits.SCRIPT_BYTES)
    text = {
        name: str(values.get(name, "")).strip()
        for name in ("name", "script", "vary", "from-table", "bonus", "potion", "blow", "fight")
    }
    wanted = OddsWanted(
        text["script"],
        text["vary"].split(),
        text["from-table"] == "yes",
        text["name"],
        Whole().parse(text["bonus"] or "0"),
        text["potion"] or "2d4+2",
        text["blow"],
        text["fight"] or "fight" in values,
    )
    result, chart = await while_wanted(
        request, background_odds.elsewhere(background_odds.charted, *await odds_call(session_of(request), wanted))
    )
    return {"result": macro("odds", type(result).__name__.lower(), result, chart)}
