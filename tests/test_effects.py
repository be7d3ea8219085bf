"""The table times a system's effects as it times conditions, and the card says how long they have left."""

import pytest
import toy_systems as toys
from playing import played

from bloodied.kit import Meter, Tag, View


def tags(campaign):
    return [tag.text for tag in campaign["Ann"].view.tags]


def with_tags(you):
    return View("fine", (Meter("HP", you.hp, you.max_hp),), tags=tuple(Tag(label, "plain") for label in you.effects))


@pytest.fixture(params=[toys.WARDS, toys.changed(toys.WARDS, view=with_tags)], ids=["no tags", "its own tags"])
def campaign(request, monkeypatch):
    return played(toys.register(monkeypatch, request.param), "add Ann hp=10", "add Bob hp=10")


def test_a_card_counts_down_the_rounds_of_an_effect(campaign):
    campaign.do("effect Ann Ward")
    shown = [tags(campaign)] + [tags(played("", "next", campaign=campaign)) for _ in range(4)]
    assert shown == [["Ward (2 rounds)"], ["Ward (1 round)"], ["Ward (1 round)"], ["Ward (this turn)"], []]
    assert campaign["Ann"]["hp"] == 7  # A Ward that runs out costs 3 HP.


def test_a_card_counts_down_the_time_of_a_condition_that_the_rules_read(campaign):
    played("", "condition Ann Stunned for=10m", "pass 4m", "Ann 1", campaign=campaign)
    assert (campaign["Ann"].upcoming, campaign["Ann"]["hp"]) == ((("Stunned ends", 360),), 8)
    played("", "pass 6m", "Ann 1", campaign=campaign)
    assert (campaign["Ann"].upcoming, tags(campaign), campaign["Ann"]["hp"]) == ((), [], 7)


def test_an_effect_that_a_rule_ends_is_no_longer_timed(campaign):
    played("", "effect Ann Ward", "dispel Ann Ward", campaign=campaign)
    assert tags(campaign) == []
    campaign.do("pass 3r")
    assert campaign["Ann"]["hp"] == 7
