"""All that a system shows may reach a form or a player's phone, so it holds no syntax and guesses no pronoun."""

import re
from contextlib import suppress

import pytest

from bloodied import Refused, system_ids
from bloodied.campaign.cards import card_of
from bloodied.conformance.random_player import Player
from bloodied.engine.dice_sources import SeededDice
from bloodied.engine.narrator import Narrator
from bloodied.engine.verbs import typed_verbs, verbs_of
from bloodied.kit.fields import fields_of
from bloodied.language.line import Line
from bloodied.language.run import play_line

WRONG = re.compile(
    r"\b(?:it|its|itself|he|him|his|she|her)\b"
    r"|\w=|[a-z]:\w|[a-z]/[a-z]"
    r"|\b\d+[rsmh]\b|\b\d+d(?:\b|\d+h)"
    r"|\b(?:MW|DS|BP|NH|S5)-\d"
    r"|\b(?:left|right|max|hit|mortal|cold|con|daily|size)-[a-z]",
    re.IGNORECASE,
)


def faults(texts):
    return sorted({text for text in texts if WRONG.search(text)})


def in_kind(kind):
    yield from (kind.help, kind.label, kind.group, *map(kind.name_of, (*kind.choices, *kind.usual)))
    for part in filter(None, (*kind.pieces, kind.each)):
        yield from in_kind(part)


def declared(system):
    yield from (system.title, system.summary, *(verb.title for verb in system.verbs))
    commands = typed_verbs(system).values()
    yield from (command.__doc__ for command in commands)
    for struct in system.sheet, system.options, system.routine, *commands:
        for field in fields_of(struct).values():
            yield from (field.label, *in_kind(field.kind))


def on_card(creature, table):
    system, state, view = creature.system, creature.state, creature.system.view(creature.state)
    yield from (view.looks, view.ahead, *view.reminders, *view.lasting, *view.defences)
    yield from (each.label for each in (*view.meters, *view.counters, *view.regions))
    yield from (f"{mark.label} {mark.about}" for meter in view.meters for mark in meter.marks)
    yield from (tag.text for tag in view.tags)
    yield from (timer.name for timer in system.timers(state))
    yield from card_of(creature, table).why_not_healing


def from_a_rule(player, creature, table):
    """The notes or the refusal of one verb's rule, run apart from the table so that none of its words mix in."""
    verb = verbs_of(creature.system)[player.random.choice(list(typed_verbs(creature.system)))]
    ctx = Narrator.without_dice(table.options[creature.system_id], 6)
    ctx.supply.source = SeededDice(0)
    if (command := player.built(verb.command, creature, table)) and (verb.dead == "apply" or not creature.state.dead):
        try:
            verb.rule(ctx, creature.state, command)
        except Refused as error:
            yield from [error.cause] * ("DR stops it all" not in error.cause)  # That "it" is the damage.
        yield from (note.text for note in ctx.notes)


def in_play(id, seed):
    player, dice = Player(id, seed), SeededDice(seed)
    table, opening, cites = player.empty, player.opening(), player.system.catalogue.read_text("utf-8")
    for entry in range(1, 70):
        with suppress(Refused):
            play = play_line(table, Line.parse(opening.pop(0) if opening else player.command(table)), dice, entry)
            table, notes = play.table, (note for report in play.runner.reports for note in report.notes)
            yield from (note.text for note in notes if f'id = "{note.rule}"' in cites)
        creature = player.random.choice(list(table.creatures.values()))
        yield from (*on_card(creature, table), *from_a_rule(player, creature, table))
    for fact in player.system.facts(creature.state):
        yield from in_kind(fact.kind)


@pytest.mark.parametrize("id", system_ids())
def test_a_system_speaks_in_plain_words(id):
    said = {*declared(Player(id, 0).system), *(text for seed in range(5) for text in in_play(id, seed))}
    assert len(said) > 200
    assert faults(said) == []


def test_the_pattern_finds_each_kind_of_fault():
    wrong = ["It will bear a scar.", "Give con= and spirit=", "left-arm-zeros", "Void: DS-7", "4d23h58m37s", "for 3r"]
    wrong += ["equipment:2", "slashing/magical", "a rest of 1d"]
    assert faults([*wrong, "2d6+3 fire", "Left arm: 3 of 8 HP", "a knock-out"]) == sorted(wrong)
