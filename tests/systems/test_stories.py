"""What scripts cannot check: explanations, cards, remedies, routines and the words offered for a command.

stories/SYSTEM.txt holds stories, with a blank line between them. Each is a title and then lines of a script, among
which are checks on the last command and the last creature added:

    says: 5 fire | -3 Armor 3 0 | 10 8 HP    each sentence or row of the explanation, except those that report dice
    meters: HP 8 10 0                        each item of that part of the card; a meter is its value, most and least
    no: tags reminders                       those parts are empty
    offers rest attribute: con | spirit      the words offered for that field of a command, or of the sheet
    refusal spend A might 3: only 2          the command is refused, in these words
    option bodies: {"blob": "..."}           not a check: an option that only a house-rules file could give

Items are parted by `|`. An item's numbers must be exactly those given, in order. Its words need only include those
given, and not those given after a `!`, so most rewording breaks no story.
"""

import re
from pathlib import Path

import pytest

from bloodied import Refused
from bloodied.campaign.cards import card_of
from bloodied.engine.dice_supply import DiceSource
from bloodied.engine.verbs import typed_verbs
from bloodied.kit import Offer
from bloodied.kit.fields import fields_of
from bloodied.language.line import Arg, Line
from bloodied.language.run import Run, play_line
from bloodied.language.script import parse_script
from bloodied.table.table import Table

STORIES = {
    f"{path.stem}: {title.removeprefix('# ')}": [f"system {path.stem}", *lines]
    for path in sorted(Path(__file__).with_name("stories").glob("*.txt"))
    for title, *lines in map(str.splitlines, path.read_text("utf-8").split("\n\n"))
}
NUMBER = re.compile(r"(?<![\w-])-?\d+(?:\.\d+)?")
NOT_THE_SYSTEMS = re.compile(
    r":( \S+)? rolled | is a sure |: a total of |^The GM sets |^Joins the table|othing changes"
)


def fits(pattern, text):
    text = text.replace("−", "-").casefold()
    words = NUMBER.sub(" ", pattern).casefold().split()
    return NUMBER.findall(pattern) == NUMBER.findall(text) and all(
        word[1:] not in text if word[0] == "!" else word in text for word in words
    )


def check(expected, found):
    patterns = expected.split("|") if expected else []
    assert len(patterns) == len(found) and all(map(fits, patterns, found)), f"{expected} ≠ {' | '.join(found)}"


def meter(each):
    beside = "".join(f" {mark.label} {mark.at}" for mark in (each.extra, each.shaded) if mark)
    return f"{each.label} {each.value} {each.most} {each.least}{beside}"


def parts_of(creature, table):
    card = card_of(creature, table)
    view = card.view
    return {
        "looks": [view.looks],
        "meters": [meter(each) for each in view.meters],
        "marks": [f"{mark.label} {mark.at}" for mark in view.meters[0].marks],
        "ahead": view.ahead.split("; ") if view.ahead else [],
        "counters": [f"{each.label} {each.value} {each.most}" for each in view.counters],
        "tags": [f"{tag.text} {tag.tone}" for tag in view.tags],
        "regions": [f"{each.name} {each.value} {each.most} {each.note}" for each in view.regions],
        "reminders": view.reminders,
        "defences": view.defences,
        "unhealed": card.why_not_healing,
        "suggestions": view.suggestions,
        "lasting": view.lasting,
        "upcoming": [f"{name} {seconds}" for name, seconds in card.upcoming],
        "timers": [timer.name for timer in creature.system.timers(creature.state)],
        "routine": [command.typed() for command in creature.day.day()],
        "remedies": [" ".join(each.commands) for each in creature.system.remedies(creature.state, Offer(3, "7"))],
        "danger": ["in danger"] * creature.system.in_danger(creature.state),
    }


@pytest.mark.parametrize("story", STORIES)
def test_the_story_holds(story):
    said = []

    def listen(number, line, clock, reports):
        notes = [note for report in reports if report.who for note in report.notes]
        said[:] = [
            f"{'' if note.amount is None else note.amount} {note.text} {note.rule}"
            for note in notes
            if not NOT_THE_SYSTEMS.search(note.text)
        ]

    run = Run(DiceSource(), Table(), listen)
    for line in STORIES[story]:
        if not (match := re.fullmatch(r"(.*?):(?: (.*))?", line)):
            run.block(parse_script(line))
            continue
        (what, *words), expected = match[1].split(), match[2] or ""
        creature = next(reversed(run.table.creatures.values()), None)
        if what == "says":
            check(expected, said)
        elif what == "option":
            run.table = play_line(run.table, Line((Arg("option"), Arg(expected, words[0]))), run.source, 0).table
        elif what == "refusal":
            with pytest.raises(Refused) as refusal:
                run.block(parse_script(" ".join(words)))
            check(expected, [str(refusal.value).removeprefix("Line 1: ")])
        elif what == "offers":
            system = creature.system
            field = fields_of({"sheet": system.sheet, **typed_verbs(system)}[words[0]])[words[1]]
            check(expected, list(field.kind.offers(creature.state, run.table.options[system.id])))
        elif what == "no":
            parts = parts_of(creature, run.table)
            assert not {name: parts[name] for name in expected.split() if parts[name]}
        else:
            check(expected, parts_of(creature, run.table)[what])
