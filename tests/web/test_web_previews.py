"""What a hit's preview says. It follows the rules, and gives away no die."""

import re

import pytest

from bloodied import Campaign

TABLE = """
add Ann hp=20 player
add Bo hp=30 player
add Zombie hp=5 con-mod=3 undead-fortitude
concentrate Bo Bless
set Ann hp=0 failures=2
"""


@pytest.fixture
def table(serve_here, make_campaign):
    return serve_here(make_campaign(TABLE, "srd5"))


def preview(table, name, *parts, verb="damage", **values):
    reply = table.post("/hit", verb=verb, targets=[table.id_of(name)], parts=parts, values=values).json()
    return " ".join(re.sub("<[^>]*>", "", reply["preview"]).split())


def test_a_death_that_every_roll_of_the_dice_brings_is_told(table):
    assert "Dead" in preview(table, "Ann", ["1d8+3"])


def test_dice_give_their_range_and_a_number_after_them_is_a_part_of_its_own(table):
    assert "30 → between 12 and 22 HP" in preview(table, "Bo", ["2d6"], ["6", "fire"])
    table.do("set Bo immune=fire")
    assert "30 → between 18 and 28 HP" in preview(table, "Bo", ["2d6"], ["6", "fire"])
    assert preview(table, "Ann", ["2d4+2"], verb="heal").startswith("0 → between 4 and 10 HP")


def test_it_stops_at_a_check_and_says_what_that_needs(table):
    """Undead Fortitude is a save against 5 and the damage, here 14 with +3."""
    said = preview(table, "Zombie", ["9"])
    assert "Needs 11 or more" in said and "rolled" not in said
    assert "7d6" in preview(table, "Bo", verb="fall", height=["70", "feet"])


def test_the_card_shows_damage_that_waits_only_for_concentration(table):
    table.do("damage Bo 6")
    with Campaign.open(table.path) as campaign:
        assert (campaign["Bo"]["hp"], campaign["Bo"].hp.value) == (30, 24)
    assert "would wait for an answer" in preview(table, "Bo", ["3"])
    table.do("set Zombie dice=ask")
    table.do("damage Zombie 9")
    with Campaign.open(table.path) as campaign:
        assert campaign["Zombie"].question and campaign["Zombie"].hp_so_far is None
