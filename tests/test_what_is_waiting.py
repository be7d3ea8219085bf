"""What the screens are told of an open question, the commands behind it, and time that has stopped."""

import shutil
from pathlib import Path

import pytest
from playing import played

from bloodied import Campaign
from bloodied.engine.check_wording import bands_of
from bloodied.kit import Check, at_most


def bands(asked):
    return [(each.low, each.high, each.result, each.tone) for each in asked]


def test_a_death_save_tells_its_naturals_apart():
    campaign = played("srd5", "add Eda hp=9 player", "Eda 9", "turn Eda")
    assert bands(campaign["Eda"].question.bands) == [
        (1, 1, "two failures", "bad"),
        (2, 9, "failure", "bad"),
        (10, 19, "success", "good"),
        (20, 20, "1 HP", "good"),
    ]


def test_a_save_counts_its_bonus_and_initiative_has_no_bands():
    setup = "add Ann hp=30 player save-bonus=dex:3", "add Imp hp=5", "action Imp Spit 4 acid save=dex:15"
    assert bands(played("srd5", *setup, "attack Imp Ann")["Ann"].question.bands) == [
        (1, 11, "failure", "bad"),
        (12, 20, "success", "good"),
    ]
    assert played("srd5", *setup, "initiative Ann roll")["Ann"].question.bands == ()


@pytest.mark.parametrize(
    ("check", "tones"),
    [
        (at_most(9), ["good", "bad"]),
        (
            Check((10,), (True, False), naturals=((1, "best"), (20, "worst")), verdicts=(False, True)),
            ["good", "good", "bad", "bad"],
        ),
        (Check((6, 10), ("worse", "failure", "success"), verdicts=("failure", "success")), ["bad", "bad", "good"]),
        (Check((51,), ("head", "torso"), sides=100), ["plain", "plain"]),
    ],
)
def test_a_tone_goes_by_which_way_the_check_is_passed(check, tones):
    assert [each.tone for each in bands_of(check)] == tones


def test_a_1_that_is_rerolled_decides_nothing():
    assert bands(bands_of(at_most(9), rerolls_a_1=True))[:2] == [
        (1, 1, "roll again", "plain"),
        (2, 9, "success", "good"),
    ]


def test_a_card_says_what_waits_behind_its_question():
    campaign = played("srd5", "add Eda hp=9 player", "Eda 9", "turn Eda", "heal Eda 5", "damage Eda 2d6 fire rolls=1,2")
    assert campaign["Eda"].queued == ("Heal 5", "Damage 3 fire")
    campaign.do("roll Eda 12")
    assert campaign["Eda"].queued == ()


def about_to_die(campaign):
    return [card.name for card in campaign.view().about_to_die]


def test_stopped_time_names_whoever_would_die_for_as_long_as_that_is_true():
    # Al has two failures, and the seed's next face is under 20.
    setup = "add Al hp=5 player dice=auto", "add Bo hp=5 player", "Al 5", "set Al failures=2", "option death-save-dc=20"
    campaign = played("srd5", *setup, "pass 1h")
    assert about_to_die(campaign) == ["Al"]
    campaign.do("Bo 1")
    assert about_to_die(campaign) == ["Al"]
    campaign.do("heal Al 20")
    assert about_to_die(campaign) == []
    campaign.strike(campaign.version)
    assert about_to_die(campaign) == ["Al"]
    campaign.resume()
    assert campaign["Al"].dead and about_to_die(campaign) == []


def test_a_question_in_older_words_keeps_its_id_through_a_correction(tmp_path):
    with Campaign.open(
        shutil.copy(Path(__file__).with_name("formats") / "4-in-a-fight.bloodied", tmp_path)
    ) as campaign:
        asked = campaign["Bo"].question
        correction = campaign.insert(26, "set Bo note=late")  # Entry 26 had Bo roll initiative.
        assert campaign["Bo"].question.need != asked.need
        assert (correction.questions, correction.revision.changed) == ({}, (correction.number,))
        campaign.roll("Bo", 12, question=asked.id)
        assert campaign["Bo"].initiative == 12
