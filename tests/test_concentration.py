"""Concentration ties creatures together, so the table, corrections, exports and the odds must each follow it."""

import csv
import io
from fractions import Fraction

import pytest
from playing import played

from bloodied import Campaign, Refused, solve_script
from bloodied.conformance.brute_force import BruteForce
from bloodied.language.line import Arg, Line

CAST = (
    "srd5",
    "add Dov hp=20 player",
    "add Cora hp=30 player",
    "concentrate Dov Stoneskin",
    "effect Cora Stoneskin resist=all by=Dov",
)


def tags(card):
    return [tag.text for tag in card.view.tags]


def test_the_player_is_asked_for_the_save_and_its_failure_ends_the_spell():
    campaign = played(*CAST, "damage Dov 4")
    assert (campaign["Dov"].question.rule, campaign["Dov"].question.need) == ("S5-16", "Needs 10 or more")
    assert tags(campaign["Cora"]) == ["Stoneskin"]
    entry = campaign.do("roll Dov 9")
    assert (campaign["Dov"]["concentrating"], tags(campaign["Cora"]), entry.revision) == (False, [], None)


@pytest.mark.parametrize(("face", "hp"), [(9, 30 - 10), (10, 30 - 5)])
def test_a_late_save_counts_from_the_hit_that_called_for_it(face, hp):
    campaign = played(*CAST, "damage Dov 4", "Cora 10")
    assert campaign["Cora"]["hp"] == 25
    told = str(campaign.do(f"roll Dov {face}"))
    assert (campaign["Cora"]["hp"], "Cora: 25 HP → 20 HP." in told) == (hp, hp == 20)
    campaign.undo()
    assert (campaign["Cora"]["hp"], list(campaign.view().questions)) == (25, ["Dov"])


def test_what_was_cast_while_a_save_was_owed_is_refused_after_all_if_it_fails():
    campaign = played(*CAST, "Cora 10", "damage Dov 4", "effect Cora Aid by=Dov")
    assert "is now refused. Dov is not concentrating" in str(campaign.do("roll Dov 9"))
    assert (campaign["Cora"]["hp"], campaign["Cora"]["max-hp"]) == (25, 30)


def test_owing_some_other_roll_does_not_make_a_creature_a_caster():
    with pytest.raises(Refused, match="Dov is not concentrating"):
        played(*CAST, "damage Dov 20", "turn Dov", "effect Cora Aid by=Dov")


def test_a_new_spell_cast_while_a_save_was_owed_outlasts_its_failure():
    campaign = played(*CAST, "damage Dov 4", "Cora 10", "concentrate Dov Haste", "effect Cora Haste by=Dov")
    campaign.do("roll Dov 9")
    assert (campaign["Cora"]["hp"], tags(campaign["Cora"]), campaign["Dov"]["concentrating"]) == (20, ["Haste"], True)


@pytest.mark.parametrize(
    ("correction", "hp"),
    [("amend 6 roll Dov 9", 20), ("amend 5 damage Dov 0", 25), ("strike 3", 20), ("insert 7 remove Dov", 20)],
)
def test_correcting_the_caster_reaches_whoever_bore_the_spell(correction, hp):
    campaign = played(*CAST, "damage Dov 4", "roll Dov 10", "Cora 10")
    campaign.do(correction)
    assert campaign["Cora"]["hp"] == hp


def test_correcting_the_bearer_keeps_the_moment_at_which_the_spell_ended():
    campaign = played(*CAST, "Cora 10", "damage Dov 4 rolls=9", "Cora 6")
    campaign.do("amend 5 Cora 12")
    assert campaign["Cora"]["hp"] == 30 - 6 - 6


def test_a_save_that_a_correction_calls_for_is_owed_and_then_settles_the_later_hits():
    campaign = played(*CAST, "damage Dov 0", "Cora 10")
    campaign.do("amend 5 damage Dov 4")
    campaign.do("roll Dov 9")
    assert campaign["Cora"]["hp"] == 20


def test_only_the_gm_is_told_whose_spell_it_is():
    campaign = played(*CAST, "set Dov hidden")
    view = campaign.view()
    assert view.endings(view["Cora"]) == ["Stoneskin ends with Dov's concentration."]
    assert view.endings(view["Dov"]) == ["Concentration holds Stoneskin on Cora."]
    own = [report for report in campaign.do("concentrate Dov off").reports if report.name == "Cora"]
    assert own and "Dov" not in repr(own) + repr(view["Cora"].view)


def test_a_creature_of_another_system_can_bear_a_condition_but_cannot_concentrate():
    campaign = played(*CAST, "add Rat hp=9 wis=9 system=negative-hp", "condition Rat Held by=Dov")
    with pytest.raises(Refused, match="Rat is not concentrating"):
        campaign.do("condition Cora Held by=Rat")
    campaign.do("kill Dov")
    assert tags(campaign["Rat"]) == []


def test_an_export_keeps_what_hangs_on_whom_even_if_the_caster_comes_later():
    first = played("srd5", "add Cora hp=30", "add Dov hp=20", *CAST[3:])
    with Campaign("srd5") as again:
        again.import_roster(first.export())
        assert tags(again["Cora"]) == ["Stoneskin"]
        again.do("concentrate Dov off")
        assert tags(again["Cora"]) == []


def chance(*lines):
    odds = solve_script("\n".join(["system srd5", *CAST[1:], *lines]))
    assert odds.method == "exact"
    return odds.answers[0].chance.fraction


def test_the_odds_follow_the_caster_when_asked_only_of_the_bearer():
    assert chance("damage Dov 4", "damage Dov 4", "Cora 10", "chance-of Cora hp=25") == Fraction(11, 20) ** 2


def test_the_odds_end_the_spell_at_the_right_turn_of_passing_time():
    """Cora's third burn is halved only if Dov has passed his first two saves. Each turn's spell outlasts that turn."""
    burning = "effect Dov,Cora Fire ongoing=2 for=3r", "pass 3r"
    assert chance(*burning, "chance-of Cora hp=27") == Fraction(11, 20) ** 2
    assert chance(*burning, "chance-of Cora hp=25") == Fraction(9, 20)


@pytest.mark.parametrize(
    "lines",
    [
        ["damage Dov,Cora d2+3", "Cora 10", "effect Cora Aid by=Dov", "Cora 4"],
        ["effect Dov Fire ongoing=1", "next", "next", "Cora 4", "next", "Cora 4"],
        ["damage Dov 4 chance=50%", "concentrate Dov Haste", "Cora 4"],
        ["damage Dov 4", "damage Dov d2 rolls=1,20", "Cora 4", "remove Dov", "Cora 4"],
        ["concentrate Cora Hold", "condition Dov Stunned by=Cora chance=50%", "Cora 4", "Cora 4"],
    ],
)
def test_the_odds_equal_real_play(lines):
    script = ["system srd5", *CAST[1:], *lines, "spread-of Cora hp"]
    (answer,) = solve_script("\n".join(script)).answers
    assert {hp: each.fraction for hp, each in answer.spread.items()} == BruteForce().then(script, 10**5).answers[0]


@pytest.mark.parametrize("answer", ["set Dov dice=auto", "roll Dov auto"])
def test_a_late_save_that_is_rolled_for_the_player_counts_from_the_hit_too(answer):
    campaign = played(*CAST, "set Dov con-mod=-9", "damage Dov 4", "Cora 10", answer)
    assert campaign["Cora"]["hp"] == (25 if campaign["Dov"]["concentrating"] else 20)


def test_a_caster_can_be_added_from_a_roster_with_its_save_still_to_roll():
    roster = played(*CAST, "set Dov con-mod=-9", "damage Dov 4").export()
    cell = next(csv.DictReader(io.StringIO(roster)))["saved-state"]
    with Campaign("srd5", seed=1) as again:
        again.do(Line((Arg("add"), Arg("Dov"), Arg("auto", "dice"), Arg(cell, "saved-state"))))
        assert (again["Dov"]["hp"], again["Dov"].question) == (16, None)
