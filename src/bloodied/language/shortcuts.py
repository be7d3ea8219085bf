"""What people type out of habit. A short form with one meaning is accepted, and any other gets a suggestion."""

import re
from collections.abc import Collection

from bloodied.dice import Dice
from bloodied.errors import Invalid, Misspelt, Refused, quoted, unknown
from bloodied.language.line import Arg, Line
from bloodied.language.targets import Finder
from bloodied.language.whole_names import with_whole_names
from bloodied.table.table import Table
from bloodied.table.verbs import TABLE_VERBS

# For a word that is no verb here, the verbs that might be meant, the likeliest first.
MEANT = {
    "aid stabilise stabilize medicine first-aid bandage": ("aid", "treat", "heal"),
    "rest sleep camp short long short-rest long-rest": ("rest", "days"),
    "wait travel": ("pass",),
    "hit hurt dmg": ("damage",),
    "attacks strikes swing": ("attack",),
    "heals healed healing health hael heel cure cured": ("heal",),
    "init": ("initiative",),
    "delete": ("remove",),
}


def verb_meant(word: str, verbs: Collection[str]) -> str | None:
    meant = next((each for words, each in MEANT.items() if word.lower() in words.split()), ())
    return next((verb for verb in (word.lower(), *meant) if verb in verbs), None)


def unknown_verb(word: str, verbs: Collection[str]) -> Invalid:
    if verb := verb_meant(word, verbs):
        return Misspelt(f"Unknown command {quoted(word)}. Did you mean {quoted(verb)}?")
    return unknown("command", word, verbs)


def starts_with_a_table_verb(finder: Finder, line: Line) -> bool:
    """`Use 5` is a hit if a creature is called Use: the verbs that yield to a system yield to a whole name too."""
    if not (verb := TABLE_VERBS.get(line.verb)):
        return False
    amount = line.args[1].text if line.args[1:] and not line.args[1].key else ""
    return not (verb.yields_to_systems and finder.is_name(line.verb) and Dice.fits(amount)) or finder.is_name(amount)


def is_faces(arg: Arg) -> bool:
    return not arg.key and bool(re.fullmatch(r"[0-9]{1,9}(,[0-9]{1,9})*", arg.text))


def refuse_if_an_answer(table: Table, line: Line) -> None:
    """`Dov 14` is a hit, but while Dov owes a d20 it may as well be its face."""
    finder = Finder(table.creatures)
    if len(line.args) > 2 and any(each.open_question for each in table.creatures.values()):
        line = with_whole_names(line, table.creatures.values())
    if len(line.args) != 2 or line.args[0].key or not is_faces(line.args[1]) or starts_with_a_table_verb(finder, line):
        return
    target, number = line.args[0], line.args[1].text
    try:
        creatures = [table.creatures[id] for id in finder.find(target.text).ids]
    except Refused:
        return
    for creature in creatures:
        question, name = creature.open_question, Arg(creature.name)
        if question and question.kind == "number":
            advice = f"Write choose {name} {number} or damage {target} {number}."
            raise Invalid(f"{creature.name} has a question open.", advice=advice)
        if question and ("," in number or 0 < int(number) <= sum(question.sides)):
            advice = f"Write roll {name} {number} or damage {target} {number}."
            raise Invalid(f"{creature.name} owes a roll.", advice=advice)


def as_answer(table: Table, line: Line) -> Line:
    """While only one roll is owed, `14`, `14 bonus=2` and `roll 14` answer it."""
    refuse_if_an_answer(table, line)
    words = line.args[1:] if line.verb == "roll" else line.args
    if not words or not is_faces(words[0]) or not all(word.key for word in words[1:]):
        return line
    owing = [each for each in table.creatures.values() if each.open_question and each.open_question.sides]
    return Line((Arg("roll"), Arg(owing[0].name, ids=(owing[0].id,)), *words)) if len(owing) == 1 else line
