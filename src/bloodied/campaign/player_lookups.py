"""A player's lookups. They are given only what the player may see of the campaign, so they have nothing to leak."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from msgspec import to_builtins

from bloodied.campaign import lookups
from bloodied.campaign.audience import PlayerView
from bloodied.campaign.json_output import player_json
from bloodied.campaign.lookups import first_word, is_a_quick_form, phrase, rules_reply
from bloodied.campaign.player_commands import ME, player_verbs
from bloodied.campaign.reply import Reply
from bloodied.campaign.reports.table_text import seen_text
from bloodied.engine.registry import TABLE_RULES, AnySystem, installed, system_named
from bloodied.engine.reports import sentences
from bloodied.errors import NoSuchCreature, NotAllowed, Refused, unknown
from bloodied.kit import Whole
from bloodied.language import reference
from bloodied.language.help import usage_for
from bloodied.language.line import Arg, Line

EXAMPLES = {
    "roll": "roll 14, or just 14, answers your open roll. Also: roll 14 bonus=2, roll total=17, roll auto.",
    "choose": "choose ANSWER, or just the answer, makes your open decision.",
    "damage": "damage 5 asks the GM to approve damage to your character.",
    "heal": "heal 4 asks the GM to approve healing.",
    "condition": "condition Prone asks the GM to approve a condition, and condition Prone off its end.",
    "initiative": "initiative 17, or initiative roll, gives your initiative if a fight has started and you have none.",
}


class Looker(NamedTuple):
    """`system_id` is that of the player's own character."""

    seen: PlayerView
    system_id: str

    @property
    def system(self) -> AnySystem:
        """The shared screen has only the rules that are the same in every system."""
        with suppress(Refused):
            return system_named(self.system_id) if self.system_id else TABLE_RULES
        return TABLE_RULES


def show(looker: Looker, words: Sequence[Arg]) -> Reply:
    """Shows the table. Or: show me, show NAME."""
    seen, name = looker.seen, phrase(words).casefold()
    named = [each for each in seen.creatures if each.name.casefold() == name or (each.own and name == ME)]
    named = named or [each for each in seen.creatures if each.name.casefold().startswith(name)]
    if name and not named:
        raise NoSuchCreature(str(unknown("creature", phrase(words), [each.name for each in seen.creatures])))
    return Reply(seen_text(seen, named if name else None), player_json(seen))


def log(looker: Looker, count: Sequence[Arg]) -> Reply:
    """Tells what lately happened to your character. Or: log 3."""
    latest = looker.seen.story[: Whole(least=1).parse(phrase(count) or "10")]
    story = [" ".join(text for _, text in sentences(notes)) for notes in reversed(latest)]
    return Reply("\n".join(story) or "Nothing has happened to you.", {"story": story})


def proposals(looker: Looker, _: Sequence[Arg]) -> Reply:
    """Tells what became of your proposals."""
    own = looker.seen.proposals
    text = "\n".join(f"{each.text}: {each.status}" for each in own)
    return Reply(text or "You have proposed nothing.", {"proposals": to_builtins(own)})


def rules(looker: Looker, words: Sequence[Arg]) -> Reply:
    """Shows one rule by its id, or all of a system's, or with `table` those for turns and attacks."""
    # To search only the systems in use would tell which the hidden creatures play by.
    return rules_reply(looker.system, [*installed()[0], looker.system], phrase(words))


def _verbs(looker: Looker) -> dict[str, str]:
    """A line on each verb that the player may give."""
    if not looker.seen.own:
        return {}
    usages = ((verb, how, usage_for(verb, looker.system)) for verb, how in player_verbs(looker.system).items())
    return EXAMPLES | {
        verb: f"{verb}: {usage.summary}" + " It goes to the GM." * (how == "proposed")
        for verb, how, usage in usages
        if usage and verb not in EXAMPLES
    }


def help(looker: Looker, words: Sequence[Arg]) -> Reply:
    """Lists what you can type, or explains one verb."""
    verbs = _verbs(looker)
    known = verbs | {word: f"{word}: {it.__doc__}" for word, it in LOOKUPS.items()}
    if not (verb := phrase(words).lower()):
        return Reply("\n".join(known.values()), {"verbs": list(known)})
    if verb not in known:
        raise unknown("command", phrase(words), known)
    usage = usage_for(verb, looker.system) if verb in verbs else None
    return Reply(reference.paragraphs(known[verb], reference.usage_text(usage) if usage else ""), markdown=True)


LOOKUPS: dict[str, Callable[[Looker, Sequence[Arg]], Reply]] = {
    each.__name__: each for each in (show, log, proposals, rules, help)
}


def look_up(line: Line, look: Callable[[], Looker]) -> Reply | None:
    """None if the line is no lookup."""
    word = first_word(line)
    if word not in (*LOOKUPS, *lookups.LOOKUPS):
        return None
    looker = look()
    if is_a_quick_form(line, (each.name for each in looker.seen.creatures if each.own)):
        return None
    if word not in LOOKUPS:
        raise NotAllowed(f"Only the GM may ask for {word}.")
    return replace(LOOKUPS[word](looker, line.args[1:]), lookup=word)
