"""A player's phone: whose turn it is, their character, their rolls, and what happened to them."""

from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from bloodied.campaign.player import on_screen
from bloodied.campaign.player_commands import player_verbs
from bloodied.campaign.proposals import OwnProposal
from bloodied.campaign.story import Happening
from bloodied.engine.registry import AnySystem, system_named
from bloodied.engine.verbs import is_a_rest, typed_verbs, verbs_of
from bloodied.errors import NotAllowed, Refused
from bloodied.language.line import Arg, Line
from bloodied.language.wording import line_in_words
from bloodied.web.links import Viewer
from bloodied.web.live import Moment, Page, Parts, Query
from bloodied.web.pages.players import tv
from bloodied.web.rendering import kept_macro, macro

LONGEST_UNDER_THE_THUMB = 8
"""How many letters of a verb's title fit beside the three buttons that every phone has there."""


def own_verbs(system: AnySystem, applying: Collection[str]) -> list[str]:
    """Those of the system's verbs that a player may give, apart from hits and healing."""
    allowed, verbs = player_verbs(system), verbs_of(system)
    return [
        name
        for name in typed_verbs(system)
        if name in applying and name in allowed and verbs[name].role not in ("hit", "healing")
    ]


def _if_installed(system_id: str) -> list[AnySystem]:
    with suppress(Refused):
        return [system_named(system_id)]
    return []


Buttons = tuple[tuple[str, str], ...]
"""The verb and the title of each."""


class Offers(NamedTuple):
    """Every verb that is `allowed`, and those that are kept in sight. The `others` are beside the conditions."""

    allowed: tuple[str, ...] = ()
    under_the_thumb: Buttons = ()
    spending: Buttons = ()
    rests: Buttons = ()
    others: Buttons = ()


@lru_cache(maxsize=256)
def _offers(system_id: str, applying: tuple[str, ...] | None) -> Offers:
    """With no word of what is `applying`, as while a roll is owed, only the thumb keeps its button."""
    for system in _if_installed(system_id):
        verbs = {name: verbs_of(system)[name] for name in own_verbs(system, typed_verbs(system))}
        rests = [name for name in verbs if is_a_rest(system, name) and verbs[name].player != "done"]
        spending = [name for name, it in verbs.items() if it.player == "done"]
        at_hand = [name for name, it in verbs.items() if it.at_hand and name not in (*rests, *spending)]
        thumb = [name for name in at_hand if len(verbs[name].title) <= LONGEST_UNDER_THE_THUMB][:1]
        offered = thumb if applying is None else applying
        groups = thumb, spending, rests, [name for name in at_hand if name not in thumb]
        buttons = (tuple((it, verbs[it].title) for it in each if it in offered) for each in groups)
        return Offers(tuple(player_verbs(system)), *buttons)
    return Offers()


@lru_cache(maxsize=256)
def _proposals(proposals: tuple[OwnProposal, ...], name: str, system_id: str) -> Parts:
    def in_words(text: str) -> str:
        verb, *rest = Line.parse(text).args
        return line_in_words(Line((verb, Arg(name, ids=(name,)), *rest)), _if_installed(system_id))

    worded = [(in_words(each.text), each.status) for each in reversed(proposals)]
    return Parts(waiting=macro("phone_parts", "waiting", worded), verdicts=macro("phone_parts", "verdicts", worded))


@lru_cache(maxsize=1024)
def _happening(each: Happening, earlier: tuple[Happening, ...], is_latest: bool) -> str:
    return macro("phone_parts", "happening", each, earlier, is_latest)


@lru_cache(maxsize=256)
def _story(happenings: tuple[Happening, ...]) -> str:
    """A new happening moves the others down, and they are not drawn again."""
    rows = [_happening(each, happenings[at + 1 : at + 2], not at) for at, each in enumerate(happenings)]
    return macro("phone_parts", "story", rows)


def draw(moment: Moment, viewer: Viewer, query: Query) -> Parts:
    seen, character = on_screen(viewer.player(moment.campaign), moment.view)
    if not character:
        raise NotAllowed("This page is for a player's own link.")
    own, story = character.creature, character.story
    offers = _offers(character.system, character.verbs)
    parts = Parts(
        tv.order(seen) | _proposals(character.proposals, own.name, character.system),
        whose=kept_macro(
            "phone_parts", "whose", None, seen.round, seen.turn, seen.next, character.when, seen.to_roll is not None
        ),
        vital=kept_macro("phone_parts", "vital", own, offers),
        pools=kept_macro("phone_parts", "pools", own, offers, character.may_enter_initiative),
        thumb=kept_macro("phone_parts", "thumb", None, offers.under_the_thumb),
        story=_story(story.happenings),
        notes=kept_macro("phone_parts", "notes", own),
        brief=kept_macro("phone_roll", "brief", own),
        tally=kept_macro("phone_roll", "tally", own),
        answered=kept_macro("phone_roll", "answered", None, story.outcome),
        outcome=kept_macro("phone_roll", "outcome", None, story.outcome),
    )
    asked = [own.question] if own.question else []
    parts.add_list("asked", ((f"ask-{it.id}", kept_macro("phone_roll", "question", it)) for it in asked))
    return parts


PAGE = Page("phone", draw)
