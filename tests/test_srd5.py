"""The odds of `srd5` against published figures, and what its scripts cannot show."""

from fractions import Fraction

import pytest

from bloodied import Campaign, Invalid, solve_script
from bloodied.engine.registry import system_named


def survival(traits):
    odds = solve_script(f"system srd5\nadd Ann hp=9 player {traits}\ndamage Ann 9\npass 1m\nchance-of Ann dead=no")
    assert odds.method == "exact"
    return odds.answers[0].chance.fraction


def played(*commands):
    campaign = Campaign("srd5", seed=1)
    for command in commands:
        campaign.do(command)
    return campaign


def test_unaided_survival_is_as_published():
    """rpg.stackexchange.com/questions/76958"""
    assert survival("") == Fraction("0.595125")


def test_lucky_survival_is_as_published():
    """rpg.stackexchange.com/questions/100799"""
    assert round(100 * survival("lucky"), 9) == Fraction("67.877607328")


def test_lucky_with_advantage_agrees_with_a_direct_calculation():
    def at_most(face):
        """Both dice show 2 to `face`; or neither is higher and one is a 1, and the reroll is no higher either."""
        return Fraction((face - 1) ** 2, 400) + Fraction(2 * face - 1, 400) * Fraction(face, 20)

    one, fail, succeed = at_most(1), at_most(9) - at_most(1), at_most(19) - at_most(9)
    assert (one, fail, succeed) == (Fraction(1, 8000), Fraction(1432, 8000), Fraction(5750, 8000))

    def among_successes(rolls):
        """The orders in which up to two successes can come before the last of that many bad rolls."""
        return 1 + rolls * succeed + rolls * (rolls + 1) // 2 * succeed**2

    in_two = one * one + 2 * one * fail
    in_three = fail * fail * (fail + one)
    assert survival("lucky save-advantage") == 1 - in_two * among_successes(2) - in_three * among_successes(3)


@pytest.mark.parametrize(
    ("roll", "counts"),
    [
        ("18 bonus=2", (0, 1, 0)),
        ("8 bonus=2", (0, 1, 0)),
        ("2 bonus=-1", (0, 0, 1)),
        ("1 bonus=9", (0, 0, 2)),
        ("20 bonus=-15", (1, 0, 0)),
    ],
)
def test_only_the_face_makes_a_1_or_a_20(roll, counts):
    card = played("add Ann hp=9 player", "Ann 9", "turn Ann", f"roll Ann {roll}")["Ann"]
    assert (card["hp"], card["successes"], card["failures"]) == counts


def test_an_abandoned_rest_gives_and_spends_nothing():
    party = "add Ann hp=9 hit-dice=1d8", "add Bo hp=9 player", "Ann 5", "Bo 9"
    card = played(*party, "rest Ann short spend=1", "abandon", "roll Bo 20", "pass 2h")["Ann"]
    assert (card["hp"], card["hit-dice"]) == (4, 1)


def test_a_rosters_constitution_becomes_its_modifier():
    field, convert = system_named("srd5").readings["con"]
    assert (field, [convert(score) for score in ("1", "9", "10", "11", "18")]) == (
        "con-mod",
        ["-5", "-1", "0", "0", "4"],
    )
    with pytest.raises(Invalid):
        convert("tough")
