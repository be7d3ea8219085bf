"""Notes say what kind they are, and a day's summary goes by that and not by their wording."""

import json

import pytest
from playing import played

from bloodied import run_script, system_ids
from bloodied.campaign.json_output import entry_json, table_json
from bloodied.campaign.reports.day_summaries import accounts
from bloodied.conformance.random_player import random_script
from bloodied.engine.dice_supply import DiceSource, DiceSupply
from bloodied.engine.narrator import Narrator
from bloodied.engine.reports import Note, Report, Standing
from bloodied.kit import Check, Dice, at_least


def narrator(*faces):
    supply = DiceSupply(DiceSource())
    supply.faces.extend(faces)
    return Narrator(None, 6, supply, "1", 1, asks=False)


def told(notes):
    standing = Standing(5, 9, "ok", True)
    days = accounts([Report("1", "Ann", 1, tuple(notes), standing, standing)], 0)
    return days["Ann"][0].events if days else []


@pytest.mark.parametrize(
    ("template", "values", "kind"),
    [
        ("Wakes.", (), "event"),
        ("Dead, at {} or lower.", (-10,), "event"),
        ("Failure {} of {}.{}", (3, 3, " Dead."), "event"),
        ("{} ends.", ("Sword +1",), "event"),
        ("It is rolled over.", (), "event"),
        ("Failure {} of {}.{}", (1, 3, ""), "figures"),
        ("Success {} of 3.", (1,), "figures"),
        ("{}: {} → {} HP.", ("head", 3, 4), "change"),
        ("Sleeps for {}.", ("8h",), "figures"),
        ("{}: {}.", ("2 Wounds", "no penalty"), "figures"),
        ("{}.", ("hp 7 → 9, status down → ok",), "change"),
    ],
)
def test_a_note_knows_whether_it_gives_figures(template, values, kind):
    ctx = narrator()
    ctx.note("", template, *values)
    assert [note.kind for note in ctx.notes] == [kind]


def test_checks_are_gathered_however_they_were_made_and_whatever_they_are_called():
    ctx, why = narrator(15, 3), "Save: poison"
    ctx.check("", why, at_least(10))
    ctx.check("", why, at_least(10))
    ctx.called("", why, at_least(10), 12)
    ctx.check("", why, at_least(10, bonus=30))
    assert told(ctx.notes) == ["Save: poison: success ×3, failure."]


def test_dice_that_give_only_a_number_are_left_out():
    ctx = narrator(2, 5, 7)
    ctx.roll("", "Healing", Dice.of(1, 4))
    ctx.record("", "Wound Table", 10)
    ctx.check("", "Bleeding", Check((10,), (1, 2)))
    assert len(ctx.notes) == 3
    assert told(ctx.notes) == []


def test_notes_that_were_stored_without_a_kind_are_told_as_they_were():
    texts = [
        "Death Saving Throw: rolled 12 against 10: success.",
        "Success 1 of 3.",
        "Death Saving Throw: rolled 14 against 10: success.",
        "Hours: 1d4 rolled 2: 2.",
        "Sleeps for 8h.",
        "Regains 1: 0 → 1 HP, out of 18.",
        "First aid: a total of 14 against 10: success.",
        "Conscious again.",
    ]
    assert told(Note("", text) for text in texts) == ["Death Saving Throw: success ×2.", *texts[-2:]]


@pytest.mark.parametrize("system", system_ids())
def test_every_sentence_of_a_new_step_has_a_kind(system):
    entries = []
    run_script("\n".join(random_script(system, 0, 40)), seed=0, on_entry=entries.append)
    steps = [report for entry in entries for report in entry.reports if report.before and report.after]
    kinds = {note.kind for step in steps for note in step.notes if note.amount is None}
    assert "" not in kinds and "change" in kinds


def test_the_documented_json_has_no_kinds():
    campaign = played("negative-hp", "add Al hp=10 level=1 wis=10 player")
    entry = campaign.do("damage Al 16")
    assert any(note.kind for note in entry.questions["Al"].notes)
    document = json.loads(json.dumps([entry_json(entry), table_json(campaign.view())]))
    notes = [*document[0]["reports"][0]["notes"], *document[1]["creatures"][0]["question"]["notes"]]
    assert {key for note in notes for key in note} == {"rule", "text", "amount"}
