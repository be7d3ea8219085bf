"""What needs a campaign: answers to questions, abandoned rests and the sample fights."""

import pytest
from playing import played

from bloodied import Refused


@pytest.mark.parametrize("system", ["body-parts", "death-saves", "mortal-wounds", "negative-hp", "srd5"])
def test_the_sample_is_a_fight_with_two_sides(system):
    campaign = played(system)
    campaign.add_sample()
    assert {card.player for card in campaign.view().creatures} == {True, False}


@pytest.mark.parametrize(("verdict", "counts"), [("pass", (1, 0)), ("fail", (0, 1))])
@pytest.mark.parametrize("system", ["death-saves", "srd5"])
def test_a_death_save_can_be_called(system, verdict, counts):
    card = played(system, "add Ann hp=9 player", "set Ann hp=0", "turn Ann", f"roll Ann {verdict}")["Ann"]
    assert (card["successes"], card["failures"]) == counts


def test_ds9_says_what_the_roll_was_against():
    campaign = played("death-saves", "add Ann hp=9", "set Ann hp=0")
    assert "11 against 12" in str(campaign.do("aid Ann total=11"))


@pytest.mark.parametrize(
    ("system", "sheet", "rest"),
    [
        ("death-saves", "hp=90", "rest Ann 3h"),
        ("mortal-wounds", "con=10 spirit=10 hp=90", "rest Ann long"),
        ("srd5", "hp=90", "rest Ann long"),
    ],
)
def test_an_abandoned_rest_heals_nothing(system, sheet, rest):
    party = f"add Ann {sheet}", "Ann 5", "system srd5", "add Bo hp=9 player", "Bo 9"
    assert played(system, *party, rest, "abandon", "roll Bo 20", "pass 9h")["Ann"]["hp"] == 85


def test_a_creature_bears_100_effects_and_any_of_them_can_be_replaced():
    campaign = played("mortal-wounds", "add Ann con=10 spirit=10 hp=9", *(f"effect Ann e{n}" for n in range(100)))
    campaign.do("effect Ann e0 temp=1")
    with pytest.raises(Refused, match="at most 100"):
        campaign.do("effect Ann another")


@pytest.mark.parametrize(("con", "asked"), [(-1, (8, 8)), (-2, (8,))])
def test_s58_asks_for_hit_dice_together_unless_one_could_come_to_less_than_0(con, asked):
    campaign = played("srd5", f"add Ann hp=30 player hit-dice=2d8 con-mod={con}", "Ann 20", "rest Ann short spend=2")
    assert campaign["Ann"].question.sides == asked
