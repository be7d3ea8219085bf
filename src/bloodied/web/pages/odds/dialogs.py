"""The dialogs of odds: those of a creature, of a fight and of a script."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from msgspec import Struct
from starlette.requests import Request

from bloodied import limits
from bloodied.campaign.fight_odds import fight_from, sweep_fight_from
from bloodied.campaign.script_odds import How
from bloodied.errors import Busy, Invalid, Refused, bare_copy
from bloodied.kit import Dice, Whole
from bloodied.language.line import Line
from bloodied.odds.questions.blows import blow
from bloodied.odds.questions.prospects import prospects
from bloodied.odds.results import Chance
from bloodied.table.table import PreparedEncounter, Table
from bloodied.table.verbs.encounters import prepared_named
from bloodied.web.forms.controls import Control
from bloodied.web.forms.filled_forms import Filled, fields_of_form, in_plain_words, line_for
from bloodied.web.forms.hit_builder import builder_for
from bloodied.web.forms.verb_forms import targets_of
from bloodied.web.live import Moment
from bloodied.web.pages.odds.fight_lacks import lacks_of
from bloodied.web.pages.odds.fight_variations import variations_of
from bloodied.web.rendering import macro
from bloodied.web.requests import Routes, at_this_moment, body_of, ids_in, in_thread, table_of, while_wanted
from bloodied.web.solving import background_odds
from bloodied.web.solving.live_odds import Answer

T = TypeVar("T")
routes = Routes()
EACH_CASE = How(budget=0, samples=2_500)
MOST_COLUMNS = 16


class FightWanted(Struct):
    """With no `fight` it is the one under way. `vary` is the key of a variation, to go from `low` to `high`."""

    fight: str = ""
    vary: str = ""
    low: str = ""
    high: str = ""


class HelpWanted(Struct):
    who: str
    bonus: str = ""
    potion: str = ""
    chart: str = ""


class ScriptWanted(Struct, rename="kebab"):
    """Each row of `vary` is a creature's name or none, a field or an option, and its values."""

    script: str = ""
    vary: list[tuple[str, str, str]] = []
    from_table: str = ""


async def _solved(request: Request, function: Callable[..., T], *arguments: Any) -> T:
    return await while_wanted(request, background_odds.elsewhere(function, *arguments))


def _encounter(table: Table, name: str) -> PreparedEncounter | None:
    return prepared_named(table.prepared, name) if name else None


def _as_far_as_known(moment: Moment, name: str) -> tuple[Table, PreparedEncounter | None, Answer]:
    table = moment.campaign.table()
    answer = moment.odds.of_fight(encounter := _encounter(table, name))
    return table, encounter, Answer() if answer.is_stale else answer


def _fight_dialog(moment: Moment, name: str) -> str:
    table, encounter, answer = _as_far_as_known(moment, name)
    return macro("odds_dialogs", "of_fight", encounter, answer, list(variations_of(table, encounter).values()))


@routes.add("GET", "/odds")
async def dialog(request: Request) -> str:
    if (name := request.query_params.get("fight")) is not None:
        return await at_this_moment(request, partial(_fight_dialog, name=name))
    table = await table_of(request)
    if not (creatures := targets_of(table, ids_in(request)[:1])):
        pieces = [Control("text", it, hint=it) for it in ("Creature, if any", "Field or option", "10 to 20, or a list")]
        row = Control("pieces", "Comparison", children=pieces)
        return macro("odds_dialogs", "of_script", Control("rows", "Compare", [], "vary", new_row=row))
    (creature,) = creatures
    if creature.is_marker:
        raise Invalid(f"{creature.name} is a marker, so it has no odds.")
    is_in_danger = bool(creature.question) or creature.system.in_danger(creature.state)
    regions = creature.system.view(creature.state).regions
    return macro("odds_dialogs", "of_creature", creature, is_in_danger, builder_for(table, creature), regions)


@routes.add("POST", "/odds/fight", only_looks=True)
async def of_fight(request: Request) -> dict[str, str]:
    name = (await body_of(request, FightWanted)).fight
    table, encounter, answer = await at_this_moment(request, partial(_as_far_as_known, name=name))
    try:
        is_known = answer.is_final and not answer.trouble
        odds = answer.value if is_known else await _solved(request, fight_from, table, name, How())
    except Refused as error:
        lacks = [] if isinstance(error, Busy) else list(lacks_of(table, encounter))
        return {"result": macro("odds_dialogs", "no_fight", error.cause, lacks[: limits.FIGHTERS])}
    return {"result": macro("odds_dialogs", "fight", odds)}


@routes.add("POST", "/odds/comparison", only_looks=True)
async def comparison(request: Request) -> dict[str, str]:
    wanted, table = await body_of(request, FightWanted), await table_of(request)
    variations = await in_thread(variations_of, table, _encounter(table, wanted.fight))
    if not (variation := variations.get(wanted.vary)):
        raise Invalid("Choose something to compare.")
    values = variation.values(wanted.low, wanted.high)
    try:
        sweep = await _solved(request, sweep_fight_from, table, wanted.fight, {variation.key: list(values)}, EACH_CASE)
    except Refused as error:
        raise bare_copy(error, error.cause.replace(f"{variation.key}=", f"{variation.field.label} at ")) from None
    cases = zip(values.values(), (each.odds for each in sweep.cases), strict=True)
    return {"result": macro("odds_dialogs", "comparison", variation, list(cases))}


@routes.add("POST", "/odds/help", only_looks=True)
async def of_help(request: Request) -> dict[str, str]:
    wanted, table = await body_of(request, HelpWanted), await table_of(request)
    (creature,) = targets_of(table, [wanted.who])
    potion = str(Dice.parse(wanted.potion.strip() or "0"))
    work = partial(prospects, table, creature, Whole().parse(wanted.bonus.strip() or "0"), potion)
    found, chart = (
        await _solved(request, background_odds.charted, work) if wanted.chart else (await _solved(request, work), "")
    )
    return {"result": macro("odds_dialogs", "prospects", found, chart)}


def _spans(spread: dict[Any, Chance]) -> list[tuple[str, float]]:
    """Neighbouring numbers are put together, so that the columns are few enough to read."""
    least, most = min(spread), max(spread)
    width, spans = (most - least) // MOST_COLUMNS + 1, []
    for low in range(least, most + 1, width):
        high = min(most, low + width - 1)
        share = sum(each.probability for value, each in spread.items() if low <= value <= high)
        spans.append((str(low) if low == high else f"{low} to {high}", min(1, share)))
    return spans


@routes.add("POST", "/odds/blow", only_looks=True)
async def of_blow(request: Request) -> dict[str, str]:
    filled, table = await body_of(request, Filled), await table_of(request)
    if filled.verb != "damage" or len(filled.targets) != 1:
        raise Invalid("Give the amount of one blow on one creature, with no plus before it.")
    (creature,) = targets_of(table, filled.targets)
    with in_plain_words(fields_of_form(table, filled)):
        found = await _solved(request, blow, table, creature, Line(line_for(table, filled).args[2:]))
    return {"result": macro("odds_dialogs", "blow", found, _spans(found.hp))}


@routes.add("POST", "/odds", only_looks=True)
async def of_script(request: Request) -> dict[str, str]:
    wanted = await body_of(request, ScriptWanted, 2 * limits.SCRIPT_BYTES)
    rows = [[each.strip() for each in row] for row in wanted.vary if "".join(row).strip()]
    if not all(field and values for _, field, values in rows):
        raise Invalid("A comparison needs a field or an option, and its values.")
    vary = [f"{name}{'.' * bool(name)}{field}={values.replace(' to ', '..')}" for name, field, values in rows]
    work = partial(background_odds.of_script, await table_of(request), wanted.script, vary, wanted.from_table == "yes")
    try:
        found, chart = await _solved(request, background_odds.charted, work)
    except Refused as error:  # A script is typed, so here the advice on what to type is of use.
        raise bare_copy(error, str(error)) from None
    return {"result": macro("odds_dialogs", "sweep" if vary else "script", found, chart)}
