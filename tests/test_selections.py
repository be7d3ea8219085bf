"""Creatures that are picked on a screen behave as a typed group does."""

import pytest
from playing import played

from bloodied import Refused
from bloodied.language.line import Arg, Line
from bloodied.language.targets import naming


@pytest.fixture
def campaign():
    party = (f"add {name} hp=20 ac=1 player" for name in ("Ann", '"Bo Peep"', "Cy"))
    return played("srd5", *party, "add Imp hp=9", "marker Lair", "all 8", "kill Cy")


def picked(campaign, *names, key=""):
    return naming(map(campaign.__getitem__, names), key)


def line(*words):
    return Line(tuple(Arg(word) if isinstance(word, str) else word for word in words))


def hit_points(campaign):
    return [card["hp"] for card in campaign.view().creatures]


@pytest.mark.parametrize(("verb", "word", "hp"), [("heal", "3", 15), ("rest", "long", 20)])
def test_whoever_cannot_take_it_is_passed_over_and_named(campaign, verb, word, hp):
    entry = campaign.do(line(verb, picked(campaign, "Ann", "Bo Peep", "Cy", "Lair"), word))
    assert hit_points(campaign) == [hp, hp, 12, 1]
    assert "Lair: Passed over. A marker has no HP" in str(entry) and "Cy: Passed over." in str(entry)


def test_one_creature_a_typed_list_and_a_group_of_nobody_able_are_refused(campaign):
    for target in picked(campaign, "Cy"), Arg("Ann,Cy"), picked(campaign, "Cy", "Lair"):
        with pytest.raises(Refused, match=r"Cy: .*[Dd]ead"):
            campaign.do(line("heal", target, "3"))


def test_half_and_an_attack_and_set_take_a_selection(campaign):
    campaign.do(line("damage", picked(campaign, "Ann", "Bo Peep"), "4", picked(campaign, "Ann", "Cy", key="half")))
    assert hit_points(campaign)[:2] == [10, 8]
    campaign.do("action Imp Spit 3 acid")
    campaign.do(line("attack", "Imp", picked(campaign, "Ann", "Lair")))
    campaign.do(line("set", picked(campaign, "Bo Peep", "Lair"), Arg("5", "hp")))
    assert hit_points(campaign)[:2] == [7, 5]


def test_one_that_has_left_meanwhile_does_not_stop_a_removal(campaign):
    removal = line("remove", picked(campaign, "Cy", "Imp"))
    campaign.do("remove Imp")
    assert "1 creature that had left the table" in str(campaign.do(removal))
    assert [card.name for card in campaign.view().creatures] == ["Ann", "Bo Peep"]
    with pytest.raises(Refused, match="have left the table"):
        campaign.do(removal)


def test_a_correction_that_saves_one_gives_it_its_share(campaign):
    killing = campaign.version
    campaign.do(line("heal", picked(campaign, "Ann", "Cy"), "3"))
    campaign.strike(killing)
    assert hit_points(campaign) == [15, 12, 15, 1]
