"""The SRD's tables of XP: what each challenge rating is worth, and each level's budgets."""

import pytest

from bloodied import Campaign, Invalid
from bloodied.engine.registry import system_named

XP = """10 25 50 100 200 450 700 1100 1800 2300 2900 3900 5000 5900 7200 8400 10000 11500 13000 15000 18000 20000 22000
    25000 33000 41000 50000 62000 75000 90000 105000 120000 135000 155000"""
BUDGETS = {
    "low": "50 100 150 250 500 600 750 1000 1300 1600 1900 2200 2600 2900 3300 3800 4500 5000 5500 6400",
    "moderate": "75 150 225 375 750 1000 1300 1700 2000 2300 2900 3700 4200 4900 5400 6100 7200 8700 10700 13200",
    "high": "100 200 400 500 1100 1400 1700 2100 2600 3100 4100 4700 5400 6200 7800 9800 11700 14200 17200 22000",
}


def rated(fields):
    """Its XP as a foe, and its budgets as a character."""
    campaign, book = Campaign("srd5"), system_named("srd5").xp_budgets
    campaign.do(f"add It hp=1 {fields}")
    [creature] = campaign.table().creatures.values()
    return book.xp(creature.state.sheet), book.budgets(creature.state.sheet)


def test_each_challenge_rating_has_its_xp():
    ratings = ["0", "1/8", "1/4", "1/2", *range(1, 31)]
    assert [rated(f"cr={cr}")[0] for cr in ratings] == list(map(int, XP.split()))
    assert [rated(fields)[0] for fields in ("cr=0.125", "cr=.5", "cr=¼", "cr=5 xp=0", "")] == [25, 100, 50, 0, None]


@pytest.mark.parametrize("fields", ["cr=31", "cr=1/3", "xp=-1"])
def test_other_figures_are_refused(fields):
    with pytest.raises(Invalid):
        rated(fields)


def test_each_level_has_its_budgets():
    found = [rated(f"level={level}")[1] for level in range(1, 21)]
    assert {name: " ".join(str(each[name]) for each in found) for name in found[0]} == BUDGETS
    assert [rated(fields)[1] for fields in ("level=25", "hit-dice=2d8", "")] == [found[19], found[1], None]


@pytest.mark.parametrize(("edition", "hp"), [("2014", 84), ("2024", 94)])
def test_each_edition_has_its_own_monsters(edition, hp):
    campaign = Campaign("srd5")
    campaign.option(edition=edition)
    campaign.add("Troll")
    assert campaign["Troll"]["hp"] == hp
