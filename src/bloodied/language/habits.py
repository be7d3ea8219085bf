"""What people type out of habit: the forms that can only mean one thing, and the way on from those that cannot."""

import re
from collections.abc import Collection

from bloodied.errors import Invalid, quoted, unknown
from bloodied.language.line import Arg, Line
from bloodied.table.table import Table

# For a word that is no verb here, the verbs that might be meant, the likeliest first.
MEANT = {
    "aid stabilise stabilize medicine first-aid bandage": ("aid", "treat", "heal"),
    "rest sleep camp short long short-rest long-rest": ("rest", "days"),
    "wait travel": ("pass",),
    "hit hurt dmg attack": ("damage",),
    "init": ("initiative",),
    "delete": ("remove",),
}


def unknown_verb(word: str, verbs: Collection[str]) -> Invalid:
    for words, meant in MEANT.items():
        if word.lower() in words.split() and (verb := next((each for each in meant if each in verbs), None)):
            return Invalid(f"Unknown command {quoted(word)}. Did you mean {quoted(verb)}?")
    return unknown("command", word, verbs)


def as_answer(table: Table, line: Line) -> Line:
    """While only one roll is owed, `14` and `roll 14` answer it."""
    words = line.args[1:] if line.verb == "roll" else line.args
    if len(words) != 1 or words[0].key or not re.fullmatch(r"[0-9]+(,[0-9]+)*", words[0].text):
        return line
    owing = [each for each in table.creatures.values() if each.question and each.question.sides]
    return Line((Arg("roll"), Arg(owing[0].name), *words)) if len(owing) == 1 else line
