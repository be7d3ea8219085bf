"""A player's forms. Each is made, previewed and read with the character alone at a table, and holds no id."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace
from starlette.requests import Request

from bloodied import Player
from bloodied.campaign.player import at_own_table, counts_at_once
from bloodied.campaign.player_commands import ANSWERS, NOT_YOURS, player_verbs
from bloodied.campaign.reply import Reply
from bloodied.engine.creature import Creature
from bloodied.engine.reports import sentences
from bloodied.engine.verbs import is_a_rest, verbs_of
from bloodied.errors import FileProblem, NotAllowed, Refused
from bloodied.kit import Rolled
from bloodied.kit.fields import Field, fields_of
from bloodied.language.help import Usage
from bloodied.language.line import Arg, Line
from bloodied.language.wording import plain_message
from bloodied.table.table import Table
from bloodied.web.forms.filled_forms import Filled, amount_field, in_plain_words, line_for
from bloodied.web.forms.hit_builder import builder_for
from bloodied.web.forms.hit_previews import previews
from bloodied.web.forms.verb_forms import Form, grouped, names_creatures, usage_of, verb_controls
from bloodied.web.pages.players.phone import own_verbs
from bloodied.web.rendering import macro
from bloodied.web.request_ids import RequestId, players_id
from bloodied.web.requests import Routes, body_of, in_thread, session_of

routes = Routes()
T = TypeVar("T")


class Ending(Struct):
    """The command that a tag of the character's own gives to end it."""

    text: str
    id: RequestId = None


def _player(request: Request) -> Player:
    player: Player = request.state.viewer.player(session_of(request).campaign)
    return player


async def _alone(request: Request, use: Callable[[Table, Creature], T]) -> T:
    return await in_thread(at_own_table, _player(request), use)


def _usage(own: Creature, verb: str) -> Usage:
    """Without the fields that name creatures."""
    if verb not in player_verbs(own.system):
        raise NotAllowed(NOT_YOURS)
    usage = usage_of(verb, own)
    return usage._replace(fields=tuple(each for each in usage.fields if not names_creatures(usage, each)))


def _form(table: Table, own: Creature, verb: str, at_once: bool) -> str:
    usage, system = _usage(own, verb), own.system
    if verb == "damage" and (builder := builder_for(table, own)):
        return macro("phone_dialogs", "hit", builder, system.view(own.state).regions, at_once)
    # A rest starts as the first that is listed, which is the one that a player usually asks for.
    lengths = [each for each in usage.fields if each.required and each.kind.choices] if is_a_rest(system, verb) else []
    controls = verb_controls(table, own, usage, {each.name: each.kind.choices[0] for each in lengths})
    if verb == "condition":
        labels = sorted({*system.usual_conditions, *system.conditions}, key=str.casefold)
        fields = [each for each in controls if each.name in ("for", "shown")]
        return macro("phone_dialogs", "condition", labels, fields, at_once)
    amount = amount_field(usage)
    takes_dice = bool(amount and amount.required and isinstance(amount.kind, Rolled))
    made = Form(verb, usage.title, usage.summary, grouped(controls))
    return macro("phone_dialogs", "form", made, takes_dice, at_once)


@routes.add("GET", "/own/form", players=True)
async def form(request: Request) -> str:
    verb = request.query_params.get("verb", "")
    at_once = await in_thread(counts_at_once, _player(request), verb)
    return await _alone(request, lambda table, own: _form(table, own, verb, at_once))


def _more(table: Table, own: Creature) -> str:
    applying = [name for name, verb in verbs_of(own.system).items() if verb.is_worth_offering(own.state)]
    usages = [usage_of(verb, own) for verb in own_verbs(own.system, applying)]
    sheet = [
        (field.label, field.kind.in_words(value))
        for each in (own.state.sheet, own.stats)
        for field in fields_of(type(each)).values()
        if (value := getattr(each, field.attribute)) != field.default and value is not None
    ]
    return macro("phone_dialogs", "more", usages, sheet, own.stats.actions)


@routes.add("GET", "/own/more", players=True)
async def more(request: Request) -> str:
    return await _alone(request, _more)


@routes.add("GET", "/own/end", players=True)
async def end_form(request: Request) -> str:
    name, text = (request.query_params.get(key, "") for key in ("name", "text"))
    at_once = await in_thread(counts_at_once, _player(request), text.partition(" ")[0])
    return macro("phone_dialogs", "end", name, text, at_once)


def _line(table: Table, own: Creature, filled: Filled) -> tuple[Line, Iterable[Field]]:
    """Whoever the form names, it is for the character. The fields are for wording a refusal."""
    fields = _usage(own, filled.verb).fields
    with in_plain_words(fields):
        line = line_for(table, replace(filled, targets=[own.id], half=[]))
    return Line((*line.args, *[Arg("half")] * bool(filled.half))), fields


@routes.add("POST", "/own/preview", players=True, only_looks=True)
async def preview(request: Request) -> dict[str, Any]:
    filled, campaign = await body_of(request, Filled), session_of(request).campaign

    def shown(table: Table, own: Creature) -> dict[str, Any]:
        if filled.verb not in ("damage", "heal"):
            raise NotAllowed("Only a hit or healing has a preview.")
        try:
            return {"preview": macro("hit", "preview", previews(campaign, table, _line(table, own, filled)[0], [own]))}
        except FileProblem:
            raise
        except Refused as error:
            return {"preview": macro("hit", "refusal", plain_message(error, _usage(own, filled.verb).fields))}

    return await _alone(request, shown)


def _said(reply: Reply) -> dict[str, Any]:
    notes = reply.value if isinstance(reply.value, tuple) else ()
    return {"say": reply.text if "proposal" in reply.data else " ".join(text for _, text in sentences(notes))}


@routes.add("POST", "/own", players=True)
async def send(request: Request) -> dict[str, Any]:
    filled = await body_of(request, Filled)
    line, fields = await _alone(request, lambda table, own: _line(table, own, filled))
    with in_plain_words(fields):
        reply = await in_thread(_player(request).do, line, id=players_id(filled.id), question=filled.question)
    return {} if filled.verb in ANSWERS else _said(reply)  # The outcome of a roll has a place of its own.


@routes.add("POST", "/own/end", players=True)
async def end(request: Request) -> dict[str, Any]:
    ending = await body_of(request, Ending)
    return _said(await in_thread(_player(request).do, ending.text, id=players_id(ending.id)))
