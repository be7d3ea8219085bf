"""A recap is true of its own stretch, and is safe to show to players."""

import pytest
from playing import call, played

from bloodied import plot

PARTY = "add Cora hp=18 armor=3 player dice=auto", "add Ogre hp=7331"
HIT = "Cora 10 fire rolls=4"  # Armor takes 3, and the 7 left reach her Wound Threshold of 6.
AS_THE_FIGHT_LEFT_HER = "| Cora | 7 | 0 | 0 | 11/18 HP, hurt | 3 by armor |"


@pytest.mark.parametrize("opening", ["encounter start", "next", "Ogre 1"])
@pytest.mark.parametrize(
    "since",
    [["sleep party 8h"], ["days 5"], ["pass 1h", "Cora +5"], ["encounter end", "Cora +5", "days 5", "remove Cora"]],
)
def test_a_fight_is_told_as_it_left_them(opening, since):
    text = played("death-saves", *PARTY, opening, HIT, *since).recap().markdown()
    assert AS_THE_FIGHT_LEFT_HER in text and "Wound: fire 4" in text


def test_a_rest_that_stops_for_rolls_is_no_part_of_the_fight():
    moves = "add Dov hp=9 player", "add Eda hp=9 player", "next", "Dov 9", "rest Eda short", "roll Dov 20"
    assert "| Dov | 9 | 0 | 1 | 0/9 HP, dying |" in played("srd5", *moves).recap().markdown()


def test_the_last_fight_may_begin_with_next_and_a_few_rounds_do_not_end_it():
    earlier = "encounter start", "Cora 1 ignore-armor", "encounter end", "Cora +1"
    campaign = played("death-saves", *PARTY, *earlier, "next", HIT, "pass 1m", "next")
    assert AS_THE_FIGHT_LEFT_HER in campaign.recap().markdown()


def test_a_correction_changes_what_the_fight_left():
    campaign = played("death-saves", *PARTY, "next", "Cora 4", "encounter end", "days 5", f"amend 4 {HIT}")
    assert AS_THE_FIGHT_LEFT_HER in campaign.recap().markdown() and "fire 4" in campaign.recap().markdown()
    campaign.amend(4, "Cora 4")
    assert "Wound" not in campaign.recap().markdown()


def test_a_struck_end_ends_nothing():
    campaign = played("death-saves", *PARTY, "encounter start", "encounter end", HIT, "strike 4")
    assert AS_THE_FIGHT_LEFT_HER in campaign.recap().markdown()


def test_one_who_was_already_down_and_dies_during_days_is_named():
    campaign = played("srd5", "add Dov hp=9 player dice=auto", "Dov 9", "days 2 rolls=2,2,2", "add Imp hp=1", "Imp 1")
    text = campaign.recap("days").markdown()
    assert "**Fell:** Dov (dead)." in text and "Imp" not in text


def test_a_blow_whose_roll_comes_after_the_end_is_part_of_the_fight():
    moves = "add Ann hp=20 player", "encounter start", "Ann 20", "encounter end", "add Imp hp=3", "Imp 1", "roll Ann 4"
    text = played("death-saves", *moves).recap(gm=True).markdown()
    assert "| Ann | 20 | 0 | 1 | 0/20 HP, dying |" in text and "Imp" not in text


def test_harm_after_a_long_pause_is_the_last_fight_unless_the_encounter_had_ended():
    for ending, damage in ([], 15), (["encounter end"], 5):
        campaign = played("srd5", "add Ann hp=20 player", "encounter start", "Ann 5", *ending, "pass 10m", "Ann 15")
        assert [each.damage for each in campaign.recap().creatures] == [damage]


@pytest.mark.parametrize(
    ("moves", "row"),
    [
        (["Ann 9 nonlethal"], "| Ann | 0 | 0 | 0 | 40/40 HP, unhurt |"),
        (["kill Ann"], "| Ann | 0 | 0 | 1 | dead |"),
        (["effect Ann Burn continuous=3:fire fast-healing=3", "Ann 10", "next", "next"], "| Ann | 16 | 6 | 0 | 30/40"),
    ],
)
def test_harm_that_hp_alone_would_not_show(moves, row):
    assert row in played("mortal-wounds", "add Ann con=9 spirit=9 hp=40 player", *moves).recap().markdown()


@pytest.mark.parametrize("correction", ["amend 1 add Spy hp=9 hidden", "insert 2 set Spy hidden"])
def test_a_correction_hides_one_that_has_left_the_table(correction):
    assert "Spy" not in played("srd5", "add Spy hp=9", "Spy 3", "remove Spy", correction).recap().markdown()


def test_a_players_chart_with_nothing_in_it_still_replaces_the_gms(tmp_path):
    campaign, chart = played("srd5", "add Spy hp=9 hidden", "Spy 3"), tmp_path / "chart.svg"
    for gm in True, False:
        plot(campaign.recap(gm=gm), chart)
        assert ("Spy" in chart.read_text("utf-8")) == gm


@pytest.fixture
def traitor():
    secrets = "add Traitor hp=9 player hidden", "add Lurker hp=9 hidden", "add Troll hp=84 revealed"
    return played(
        "srd5", *secrets, "add Ogre hp=7331", "add Cora hp=20 player", "next", "damage all 9", "remove Lurker"
    )


def test_the_players_version_comes_by_default(traitor, tmp_path):
    file, chart = traitor.backup(tmp_path / "game"), tmp_path / "chart.svg"
    plot(traitor.recap(), chart)
    texts = [traitor.recap().markdown(), repr(traitor.recap()), traitor.party_sheet(), chart.read_text("utf-8")]
    texts += [call(*words).stdout for words in (("recap", file), ("party", file), ("do", file, "recap"))]
    for text in texts:
        assert "Cora" in text and not any(secret in text for secret in ("Traitor", "Lurker", "7331", "7322"))
    assert "75/84" in texts[0] and "Ogre (hurt)" in texts[0]


def test_the_gms_comes_on_request(traitor, tmp_path):
    file = traitor.backup(tmp_path / "game")
    for text in (
        traitor.recap(gm=True).markdown(),
        call("recap", file, "--gm").stdout,
        call("do", file, "recap gm").stdout,
    ):
        assert all(secret in text for secret in ("Traitor", "Lurker", "7322/7331"))
    assert "Traitor" in traitor.party_sheet(gm=True) and "Traitor" in call("party", file, "--gm").stdout


def test_a_creature_goes_by_the_name_that_players_know():
    moves = "add Doppelganger hp=9 player hidden", "Doppelganger 2", "set Dop name=Mira hidden=no", "remove Mira"
    recap = played("srd5", *moves).recap()
    assert "Mira" in recap.markdown() and "Doppelganger" not in repr(recap)


@pytest.mark.parametrize(
    ("commands", "damage", "healed"),
    [
        (["Dov 9 drain"], 9, 0),
        (["temp Dov 9", "Dov 9 drain"], 9, 0),
        (["Dov 9", "effect Dov Aid", "level-up Dov die=d8 average", "dispel Dov Aid"], 9, 0),
        (["Dov 9", "drain Dov 4", "rest Dov long"], 9, 5),
    ],
)
def test_hp_that_only_move_with_the_maximum_are_not_healing(commands, damage, healed):
    (dov,) = played("srd5", "add Dov hp=38 player", *commands).recap("all").creatures
    assert (dov.damage, dov.healed) == (damage, healed)
