"""Commands that could be carried out as typed, but more likely mean something else. Each is refused."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from bloodied.engine.creature import Creature
from bloodied.engine.facts import present_values, settable
from bloodied.engine.verbs import accepted_verbs, command_for, typed_verbs
from bloodied.errors import Invalid, listed, nearest, quoted
from bloodied.kit import Dice, Kind, ListOf, Pair, Parts, Whole
from bloodied.kit.fields import Field, fields_of
from bloodied.language.arguments import bare_words
from bloodied.language.line import Arg, Line
from bloodied.language.shortcuts import verb_meant
from bloodied.language.targets import Finder
from bloodied.table.table import Table
from bloodied.table.verbs import TABLE_VERBS

# Words that change a hit in some game. Where any word is a type of damage, they would be taken for one.
NOT_TYPES = {"temp", "temporary", "thp", "crit", "critical", "nonlethal", "non-lethal", "knock-out", "knockout"}
NOT_TYPES |= {"hp", "halve", "halved", "saved", "resisted", "double", "x2"}
_NO_PLUS = "give the new value, not a change, and without the plus."
_HP = ("hp", "max-hp")
_PLUS_A_NUMBER = re.compile(r"\+[0-9]{1,30}%?")


def _targets(table: Table, finder: Finder, line: Line) -> Iterator[Creature]:
    return (table.creatures[id] for id in finder.targets(line.args[1]).ids)


def _is_modifier(kind: Kind[Any]) -> bool:
    if isinstance(kind, ListOf) and isinstance(kind.each, Pair):
        return _is_modifier(kind.each.value)
    return isinstance(kind, Whole) and kind.least < 0


def _refuse_a_change(arg: Arg, keys: Collection[str]) -> None:
    if arg.key in keys and _PLUS_A_NUMBER.fullmatch(arg.text):
        raise Invalid(f"{arg.key}: {_NO_PLUS}")


def _set(table: Table, finder: Finder, line: Line) -> None:
    """`hp=+5` could be 5 more, or 5. A field that may be negative is a modifier, whose sign is only a sign."""
    for arg in line.args[2:]:
        for creature in _targets(table, finder, line) if "+" in arg.text else ():
            stored, sheet = settable(creature.system, creature.state)
            if arg.key not in stored | sheet:
                _refuse_a_change(arg, ("ac",))
            if not (field := (stored | sheet).get(arg.key)) or (_is_modifier(field.kind) and arg.key not in _HP):
                continue
            if re.search(r":\+[0-9]", arg.text):
                raise Invalid(f"{field.label}: {_NO_PLUS}")
            if isinstance(field.kind, Whole) and _PLUS_A_NUMBER.fullmatch(arg.text):
                now = int(present_values(creature.system, creature.state)[arg.key] or 0)
                given = int(arg.text.rstrip("%"))
                readings = dict.fromkeys(f"{arg.key}={each}" for each in (now + given, given))
                raise Invalid(f"{field.label}: {_NO_PLUS}", advice=f"For {creature.name}: {listed(readings, 'or')}.")


def _fields_of_a_hit(creature: Creature) -> list[Field]:
    command = command_for(creature.system, "hit")
    return list(fields_of(command).values()) if command else []


def _flags(creature: Creature) -> list[str]:
    return ["half", *bare_words(_fields_of_a_hit(creature))]


def _words_of_a_hit(table: Table, creature: Creature) -> Iterator[str]:
    """The words that are known to belong in a hit on this creature."""
    yield from _flags(creature)
    for name, _, kind, _ in _fields_of_a_hit(creature):
        yield from (name, *kind.choices, *(kind.marks if isinstance(kind, Parts) else ()))
        yield from kind.offers(creature.state, table.options[creature.system_id]) if kind.offers else ()


def _refuse_as_a_type(word: str, creature: Creature, target_and_amount: str) -> None:
    verb = verb_meant(word, [*TABLE_VERBS, *typed_verbs(creature.system)])
    if verb and verb != "damage":
        raise Invalid(f"{quoted(word)} is not a type of damage.", advice=f"Did you mean: {verb} {target_and_amount}")
    if near := nearest(word, _flags(creature), 0.8):
        raise Invalid(f"{quoted(word)} is not a type of damage. Did you mean {quoted(near)}?")
    if word in NOT_TYPES:
        raise Invalid(f"{quoted(word)} is not a type of damage, and means nothing in a hit under these rules.")


def _damage(table: Table, finder: Finder, line: Line) -> None:
    """In `Cora 5 heal`, the last word is no type of damage."""
    _, target, amount, *rest = line.args
    if not amount.key and amount.text.startswith("+"):
        advice = f"Write heal {target} {amount.text[1:]} or damage {target} {amount.text[1:]}."
        raise Invalid("A plus means healing.", advice=advice)
    words = [arg.text.lower() for arg in rest if not (arg.key or arg.literal or arg.text == "+" or Dice.fits(arg.text))]
    if not words:
        return
    one_of_each = {creature.system_id: creature for creature in _targets(table, finder, line)}.values()
    known = {word for creature in one_of_each for word in _words_of_a_hit(table, creature)}
    for word in dict.fromkeys(words):
        for creature in one_of_each if word not in known else ():
            _refuse_as_a_type(word, creature, f"{target} {amount}")


def _initiative(table: Table, finder: Finder, line: Line) -> None:
    _, target, score, *_ = line.args
    if not score.key and _PLUS_A_NUMBER.fullmatch(score.text):
        advice = f"Write initiative {target} d20{score.text} to roll, or initiative {target} {score.text[1:]}."
        raise Invalid("An initiative has no plus.", advice=advice)


def _roll(table: Table, finder: Finder, line: Line) -> None:
    if not line.args[2].key and "+" in line.args[2].text:
        raise Invalid("A face has no plus.", advice=f"A bonus goes beside it, as in: roll {line.args[1]} 14 bonus=2.")


def _option(line: Line) -> None:
    for arg in line.args[1:]:
        if arg.key and _PLUS_A_NUMBER.fullmatch(arg.text):
            raise Invalid(f"{arg.key}: {_NO_PLUS}")


def _is_hit(creature: Creature, verb: str) -> bool:
    hit = command_for(creature.system, "hit")
    return hit is not None and accepted_verbs(creature.system).get(verb) is hit


_CHECKS = {"set": _set, "initiative": _initiative, "roll": _roll}


def refuse_slips(table: Table, finder: Finder, line: Line, is_the_tables: bool) -> None:
    """`is_the_tables` says whether its verb is one of the table's own."""
    if line.verb == "option":
        _option(line)
    elif is_the_tables and any(arg.key == "in" for arg in line.args):  # Its target may not be at the table.
        for arg in line.args if line.verb == "set" else ():
            _refuse_a_change(arg, (*_HP, "ac"))
    elif len(line.args) > 2 and not line.args[1].key:
        if line.verb in _CHECKS:
            _CHECKS[line.verb](table, finder, line)
        elif not is_the_tables and any(_is_hit(each, line.verb) for each in _targets(table, finder, line)):
            _damage(table, finder, line)
