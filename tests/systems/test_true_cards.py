"""What a card, a note or a form says is what the rules then do."""

from fractions import Fraction

import pytest
from playing import played

from bloodied import Invalid, Refused
from bloodied.conformance.form_checks import through_a_form
from bloodied.engine.registry import system_named
from bloodied.kit.fields import fields_of

SHEETS = {
    "srd5": "hp=24",
    "death-saves": "hp=24",
    "negative-hp": "hp=24 wis=9",
    "body-parts": "hp=24",
    "mortal-wounds": "con=12 spirit=10 multiplier=2",
}


def said(entry):
    return [note.text for report in entry.reports for note in report.notes]


def game(system, *commands, more=""):
    return played(system, f"add A {SHEETS[system]} {more}", *commands)


@pytest.mark.parametrize("system", SHEETS)
def test_healing_past_the_maximum_says_what_was_regained(system):
    assert said(game(system, "set A hp=16").do("heal A 99"))[0].startswith("Regains 8 of the 99")


@pytest.mark.parametrize("system", SHEETS)
def test_the_dead_show_no_hp(system):
    view = game(system, "set A hp=11", "kill A")["A"].view
    assert (view.meters[0].value, view.looks, view.ahead, view.defences) == (0, "dead", "", ())


@pytest.mark.parametrize("system", SHEETS)
def test_a_new_creature_is_told_its_hp_once_and_has_a_sentence_for_each_threshold(system):
    campaign = played(system)
    notes = said(campaign.do(f"add A {SHEETS[system]}"))
    assert "24 HP" in notes[0] and " ".join(notes).count("24 HP") == 1 and notes[-1].startswith("Joins the table")
    assert all(mark.about.endswith(".") for mark in campaign["A"].view.meters[0].marks)


@pytest.mark.parametrize(("amount", "dead"), [(5, False), (6, True)])
def test_the_hit_to_the_head_that_kills_allows_for_protection(amount, dead):
    campaign = game("body-parts", more="protection=2")  # The head has 15% of 24 HP, which is shared out as 4.
    assert "6 to the head kills" in campaign["A"].view.ahead
    campaign.do(f"A {amount} head")
    assert campaign["A"]["dead"] is dead


@pytest.mark.parametrize(("amount", "wounds"), [(10, 0), (11, 1)])
def test_the_hit_that_deals_a_wound_allows_for_armor(amount, wounds):
    campaign = game("death-saves", more="armor=3")
    assert "a hit of 11 of one type deals a Wound" in campaign["A"].view.ahead
    campaign.do(f"A {amount} fire")
    assert campaign["A"]["wounds"] == wounds


def test_a_blow_on_the_dying_tells_of_the_failed_save():
    campaign = game("srd5", more="player")
    assert campaign.blow("A", "3").fails is None
    campaign.do("A 24")
    assert dict(campaign.blow("A", "1d4-1").chances)["costs a death save"].fraction == Fraction(3, 4)
    assert said(campaign.do("A 3"))[-2:] == ["A hit at 0 HP is a failed death save.", "Failed death saves 0 → 1."]


def test_a_resistance_says_what_gets_past():
    view = game("srd5", more="resist=slashing/silver/magical,piercing/silver/magical")["A"].view
    assert view.defences == ("Takes half from slashing and piercing, unless the hit counts as silver or magical.",)
    assert view.tags == ()


def test_mortal_wounds_defences_are_added_up_as_the_rules_do():
    sheet = "dr=equipment:2,material:5/cold-iron,material:3/silver,typed:1/piercing resist=fire:5 vulnerable=cold:4"
    effect = "effect A Ward dr=equipment:1,material:4/silver resist=fire:2 vulnerable=cold:3"
    assert game("mortal-wounds", effect, more=f"{sheet} regeneration=3 weakness=fire,acid")["A"].view.defences == (
        "Takes 3 less from physical damage, except precision damage (equipment DR).",
        "Takes 5 less from physical damage, unless the hit counts as cold iron (material DR).",
        "Takes 4 less from physical damage, unless the hit counts as silver (material DR).",
        "Only the best material DR that is not bypassed counts.",
        "Takes 1 less from physical damage, except piercing (typed DR).",
        "Takes 4 more from cold.",
        "Takes 7 less from fire.",
        "Regenerates 3 HP as each turn starts, even after death.",
        "Fire or acid damage stops that for one turn, or for good once dead.",
    )


@pytest.mark.parametrize(
    ("system", "command", "name", "left"),
    [
        ("srd5", "concentrate A Bless", "Concentrating: Bless", ""),
        ("srd5", 'effect A "Odd mark"', "Odd mark", ""),
        ("srd5", "effect A Rage", "Rage", "10 rounds"),
        ("mortal-wounds", 'effect A "Acid burn" continuous=1:acid for=3r', "Acid burn", "3 rounds"),
        ("mortal-wounds", "effect A Ward temp=3", "Ward", ""),
    ],
)
def test_a_tag_holds_the_command_that_ends_it(system, command, name, left):
    campaign = game(system, command)
    (tag,) = campaign["A"].view.tags
    assert (tag.name, tag.left) == (name, left)
    campaign.do(tag.ends.replace(" ", " A ", 1))
    assert campaign["A"].view.tags == ()


def test_only_those_who_spend_hit_dice_show_them():
    def shown(*commands, more=""):
        return "Hit Dice" in [it.label for it in game("srd5", *commands, more=f"hit-dice=3d8 {more}")["A"].view.meters]

    assert shown(more="player") and shown("A 5", "rest A short") and shown("set A hit-dice=2")
    assert not shown() and not shown("A 5") and not shown("rest A short")


@pytest.mark.parametrize(
    ("change", "total"), [("max-hp=40", 40), ("base-hp=40", 46), ("base-hp=40 max-hp=46", 46), ("race=1 max-hp=40", 40)]
)
def test_either_maximum_of_a_body_can_be_set(change, total):
    assert game("body-parts", f"set A {change}", more="race=6")["A"]["max-hp"] == total


def test_two_maxima_that_disagree_are_refused():
    with pytest.raises(Refused, match="Base HP of 40 give 46 in all, not 50"):
        game("body-parts", "set A base-hp=40 max-hp=50", more="race=6")


@pytest.mark.parametrize(
    ("system", "name", "parts", "text"),
    [
        ("mortal-wounds", "dr", ["material", "5", "cold iron"], "material:5/cold-iron"),
        ("mortal-wounds", "dr", ["equipment", "2", ""], "equipment:2"),
        ("srd5", "resist", ["slashing", "silver,magical"], "slashing/silver/magical"),
        ("srd5", "resist", ["fire", ""], "fire"),
        ("srd5", "hit-dice", ["5", "d10"], "5d10"),
        ("srd5", "save-bonus", ["con", "-1"], "con:-1"),
        ("srd5", "relentless", ["up-to", "7"], "7"),
        ("srd5", "relentless", ["yes", "7"], "yes"),
        ("srd5", "relentless", ["no", "7"], ""),
    ],
)
def test_a_row_of_controls_is_joined_as_it_would_be_typed(system, name, parts, text):
    kind = fields_of(system_named(system).sheet)[name].kind
    assert (kind.each or kind).join(parts) == text == through_a_form(kind, text)


def test_a_row_that_is_half_filled_in_says_what_it_lacks():
    with pytest.raises(Invalid, match="Give the amount too"):
        fields_of(system_named("mortal-wounds").sheet)["dr"].kind.each.join(["natural", "", ""])
    wounds = fields_of(system_named("death-saves").options)["wound-table"].kind.table
    assert wounds.split("") == [""] * 10
    with pytest.raises(Invalid, match="Row 10 is blank"):
        wounds.join([*"abcdefghi", ""])


def test_the_roll_to_wake_is_stored_as_it_always_was():
    campaign = game("srd5", "A 24 knock-out", "pass 1m", more="player")
    assert campaign["A"].question.why == "Hours until waking"
    assert [throw.purpose for throw in campaign.do("roll A 3").throws] == ["S5-6 Hours until it wakes"]


def test_an_effect_that_the_system_times_by_the_clock_says_how_long_it_has_left():
    campaign = played("mortal-wounds", "add A con=10 spirit=10 hp=20", "effect A Ward temp=5 for=3h", "pass 1h")
    assert [(tag.name, tag.left) for tag in campaign["A"].view.tags] == [("Ward", "2 hours")]
