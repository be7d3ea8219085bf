"""What srd5's rests and its roll to wake do at a table with real dice, in corrections and in the odds."""

from fractions import Fraction

import pytest
from playing import played

from bloodied import Refused, solve_script

HOUR = 3600
STABLE = "srd5", "add Ann hp=9 player", "add Bo hp=9 hit-dice=2d8 player", "Ann 9 knock-out"


def test_a_partys_short_rest_takes_one_hour_and_each_player_is_asked_for_each_die():
    campaign = played("srd5", "add P hp=30 hit-dice=2d8 player count=3", "party 20", "rest party short", "spend P2")
    assert (campaign.view().clock, campaign["P2"].question.sides) == (HOUR, (8,))
    for command in "roll P2 3", "spend P2", "roll P2 8", "spend P1 rolls=5":
        campaign.do(command)
    assert ([card["hp"] for card in campaign.view().creatures], campaign.view().clock) == ([15, 21, 10], HOUR)


@pytest.mark.parametrize(
    ("between", "hours"), [("pass 0s", 24), ("pass 15h", 9), ("pass 16h", 8), ("option long-rests=any", 8)]
)
def test_a_second_long_rest_is_lengthened_and_says_so(between, hours):
    campaign = played("srd5", "add Ann hp=9", "rest Ann long", between)
    clock, told = campaign.view().clock, str(campaign.do("rest Ann long"))
    assert (campaign.view().clock - clock, "lengthened" in told) == (hours * HOUR, hours > 8)


def test_striking_the_first_long_rest_shortens_the_second():
    campaign = played("srd5", "add Ann hp=9", "add Bo hp=9", "rest Ann long", "rest all long")
    campaign.strike(3)
    assert campaign.view().clock == 8 * HOUR


def test_a_rest_behind_a_roll_that_a_correction_calls_for_has_its_length_once_that_is_answered():
    start = "srd5", "add Ann hp=9 player", "concentrate Ann Bless", "Ann 0"
    campaign = played(*start, "rest Ann long", "Ann 0", "rest Ann long")
    campaign.amend(3, "Ann 1")
    campaign.do("roll Ann 15")
    assert campaign.view().clock == 32 * HOUR


def test_the_odds_lengthen_a_rest_for_everyone_in_just_the_outcomes_in_which_it_is_too_soon():
    lines = "add Ann hp=9", "add Bo hp=9", "add Cy hp=9", "effect Cy Aid for=20h", "rest Ann long chance=25%"
    odds = solve_script("\n".join(["system srd5", *lines, "rest Ann,Bo long", "chance-of Cy max-hp=9"]))
    assert (odds.method, odds.answers[0].chance.fraction) == ("exact", Fraction(1, 4))


def test_the_roll_to_wake_is_asked_for_once_time_passes_and_holds_up_neither_time_nor_commands():
    campaign = played(*STABLE)
    assert not campaign.view().questions
    for command in "pass 10m", "temp Ann 3", "next", "rest Bo short spend=0 chance=0%":
        campaign.do(command)
    assert (campaign.view().clock, campaign["Ann"]["temp"], campaign["Ann"].question.sides) == (600, 3, (4,))
    campaign.do("roll Ann 2")
    campaign.do("pass 1h49m59s")
    assert campaign["Ann"]["hp"] == 0
    campaign.do("pass 1s")
    assert campaign["Ann"]["hp"] == 1


@pytest.mark.parametrize("wait", ["pass 1r", "pass 3h"])
@pytest.mark.parametrize(("command", "status"), [("heal Ann 2", "ok"), ("kill Ann", "dead")])
def test_the_roll_to_wake_is_withdrawn_and_any_time_goes_on(wait, command, status):
    campaign = played(*STABLE, wait)
    assert "withdrawn" in str(campaign.do(command))
    assert (campaign["Ann"]["status"], campaign.view().questions, campaign.view().time_kept) == (status, {}, 0)
    with pytest.raises(Refused, match="no open question"):
        campaign.do("roll Ann 2")


def test_a_hit_withdraws_the_roll_to_wake_and_the_next_is_a_new_one():
    campaign = played(*STABLE, "pass 30m", "damage Ann 1")
    assert (campaign["Ann"]["failures"], campaign.view().questions) == (1, {})
    for command in "aid Ann kit", "pass 59m rolls=1":
        campaign.do(command)
    assert campaign["Ann"]["hp"] == 0


@pytest.mark.parametrize(("answer", "hp"), [("roll Ann 1", 1), ("roll Ann 3", 0), ("resume auto", None)])
def test_time_waits_for_the_roll_to_wake_only_when_it_could_matter(answer, hp):
    campaign = played(*STABLE, "pass 2h")
    assert (campaign.view().clock, campaign.view().time_kept) == (HOUR - 1, HOUR + 1)
    campaign.do(answer)
    assert (campaign.view().clock, campaign.view().questions) == (2 * HOUR, {})
    assert hp in (None, campaign["Ann"]["hp"])


def test_the_roll_to_wake_can_be_corrected_and_is_owed_again_if_struck():
    campaign = played(*STABLE, "pass 1m", "pass 1m", "roll Ann 4", "pass 1h")
    campaign.amend(6, "roll Ann 1")
    assert campaign["Ann"]["hp"] == 1
    campaign.strike(6)
    assert (campaign["Ann"]["hp"], campaign["Ann"].question.sides) == (0, (4,))
    campaign.do("roll Ann 1")
    assert (campaign["Ann"]["hp"], campaign.view().questions) == (1, {})
