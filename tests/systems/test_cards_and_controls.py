"""What `body-parts` and `death-saves` work out for the screens: sentences, offers, and rows of controls."""

import pytest
from playing import played

from bloodied import Invalid
from bloodied.engine.registry import system_named
from bloodied.kit.fields import fields_of

TEN = [f"Wound {letter}" for letter in "ABCDEFGHIJ"]


def after(system, *commands):
    """Ash's card and state, and what the last command said."""
    campaign = played(system, *commands[:-1])
    said = " ".join(note.text for report in campaign.do(commands[-1]).reports for note in report.notes)
    return campaign["Ash"].view, campaign.table().creatures[campaign["Ash"].id].state, said


def verb_field(system, verb, name):
    return fields_of(next(each.command for each in system_named(system).verbs if each.command.verb() == verb))[name]


@pytest.mark.parametrize(("sheet", "words"), [("", []), ("protection=2", ["2 less"]), ("armor=heavy", ["Heavy armor"])])
def test_a_body_lists_only_the_defences_that_it_has(sheet, words):
    defences = after("body-parts", f"add Ash hp=50 {sheet}")[0].defences
    assert len(defences) == len(words)
    assert all(word in sentence for word, sentence in zip(words, defences, strict=True))


@pytest.mark.parametrize(("armor", "words"), [("none", "with no armor"), ("heavy", "with heavy armor")])
def test_a_fall_names_the_armor(armor, words):
    assert words in after("body-parts", f"add Ash hp=50 armor={armor}", "fall Ash 1m")[2]


def test_a_body_with_bonuses_shows_their_sum_and_then_the_shares():
    said = after("body-parts", "add Ash hp=50 race=10")[2]
    assert "Base 50" in said and "60 HP. Shared out" in said


@pytest.mark.parametrize(("armor", "hit", "words"), [(0, 3, ()), (5, 3, ("next 2 damage",)), (5, 5, ("used up",))])
def test_an_armor_pool_says_what_is_left(armor, hit, words):
    defences = after("death-saves", f"add Ash hp=20 armor={armor}", f"damage Ash {hit}")[0].defences
    assert len(defences) == len(words)
    assert all(word in sentence for word, sentence in zip(words, defences, strict=True))


@pytest.mark.parametrize(("saves", "words"), [(1, "One failure kills"), (2, "2 failures kill")])
def test_the_mark_at_0_says_how_many_failures_kill(saves, words):
    view = after("death-saves", f"add Ash hp=20 player death-saves={saves}")[0]
    assert words in str(view.meters[0].marks[0])


def test_a_repair_starts_at_what_the_armor_has_lost():
    you = after("death-saves", "add Ash hp=20 armor=5", "damage Ash 3")[1]
    assert verb_field("death-saves", "repair", "amount").kind.initial(you) == 3


def test_only_the_points_that_a_creature_has_are_offered():
    you = after("death-saves", "add Ash hp=20 stamina=2")[1]
    assert list(verb_field("death-saves", "spend", "pool").kind.offers(you, None)) == ["stamina"]


def wound_table():
    from bloodied.systems.death_saves.creature import WoundTable  # tools/mutate.py needs systems loaded late.

    return WoundTable()


@pytest.mark.parametrize("rows", [TEN, [""] * 10])
def test_a_wound_table_goes_to_its_rows_and_back(rows):
    text = wound_table().join(rows)
    assert (bool(text), list(wound_table().split(text))) == (rows == TEN, rows)


def test_a_wound_table_is_numbered_by_the_faces_of_the_die():
    assert wound_table().in_words(tuple(TEN)).startswith("1: Wound A; 2: Wound B")


@pytest.mark.parametrize(("letters", "name"), [(30, "a" * 30), (31, "a" * 29 + "…")])
def test_a_long_wound_is_cut_to_fit_a_tag(letters, name):
    from bloodied.systems.death_saves.creature import Wound

    assert Wound("fire", 1, "a" * letters).name == name


@pytest.mark.parametrize(
    ("row", "text"),
    [
        (("left-head", "20", ""), "left-head:20:head"),
        (("tail", "20", ""), "tail:20:limb"),
        (("tail", "20", "torso"), "tail:20:torso"),
    ],
)
def test_a_body_part_counts_as_its_name_suggests_unless_told(row, text):
    from bloodied.systems.body_parts.body import ShareKind

    assert ShareKind().join(row) == text
    with pytest.raises(Invalid):
        ShareKind().join((row[0], "", row[2]))
