"""What creatures fight with, in and out of rosters."""

import json

import pytest

from bloodied import Campaign, Refused

FIGHT = """
marker Lair initiative=20
add Cora hp=30 ac=14 initiative-bonus=-1 save-bonus=dex:2 player
add Troll hp=40 ac=15 aim=merciless alias="Big Thing"
add Wolf system=death-saves hp=9 save-bonus=str:1
action Troll Claw 2d6+4 slashing + 1d4 fire to-hit=7 times=2
action Troll "Breath; hot" 3 fire recharge=5
action Cora Hex 1d4 shadow chance=55%
counter Troll "off" 3 refill=day
attack Troll Wolf Breath
use Troll "off" 2
pass 1r rolls=1
initiative Troll 9
initiative Wolf before=Troll
save Troll
save Wolf
"""


@pytest.fixture(scope="module")
def original():
    campaign = Campaign("srd5", seed=1)
    for line in FIGHT.strip().splitlines():
        campaign.do(line)
    return campaign


def imported(roster, **how):
    campaign = Campaign("srd5")
    campaign.import_roster(roster, **how)
    return campaign


def test_an_export_comes_back_whole_without_its_markers(original):
    def fighters(campaign):
        return [(it.name, it.stats, it.used, it.settings, it.sheet) for it in campaign.view().turn_order if it.system]

    again = imported(original.export())
    assert (fighters(again), again.view().markers) == (fighters(original), ())
    assert len(again["Troll"].used) == 2
    assert imported(original.export("templates"), templates=True).table().templates == original.table().templates


def test_edited_cells_win_and_an_edited_limit_starts_full(original):
    troll = imported(original.export().replace("recharge=5", "uses=2").replace("merciless", ""))["Troll"]
    assert (troll.stats.aim, troll.uses_left(troll.stats.actions[1].label)) == (None, 2)
    assert [each.label for each in troll.used] == ["off"]


def test_any_roster_gives_them_and_prose_is_left_out():
    roster = "Name,HP,Armor Class,Init Bonus,Actions,Action list\nOrc,9,13 (hide),+1,Swings its axe,Axe 1d12 to-hit=5;"
    stats = imported(roster)["Orc"].stats
    assert (stats.ac, stats.initiative_bonus, list(map(str, stats.actions))) == (13, 1, ["1d12 to-hit=5"])
    srd = {"name": "Orc", "hit_points": 9, "armor_class": [{"type": "armor", "value": 13}], "actions": [{}]}
    improved = {"Name": "Imp", "HP": {"Value": 9}, "AC": {"Value": 12}, "Actions": [{}]}
    assert [imported(json.dumps(each)).view().creatures[0].stats.ac for each in (srd, improved)] == [13, 12]


@pytest.mark.parametrize(
    ("cell", "problem"),
    [("Axe", "needs an amount"), ("Axe 3; axe 4", "twice"), ("Axe off", "off means nothing"), ("Axe 3 fier", "fire")],
)
def test_a_bad_action_is_named(cell, problem):
    with pytest.raises(Refused, match=f"Line 2 .Orc.: action-list.*{problem}"):
        imported(f"name,hp,action-list\nOrc,9,{cell}")


def test_a_row_with_a_count_is_numbered_from_1_and_imported_once():
    campaign, roster = Campaign("srd5"), "name,hp,count,action-list\nOrc,9,2,Axe 5"
    campaign.do("add Orc7 hp=1")
    campaign.import_roster(roster)
    assert campaign.import_roster(roster).already == ["Orc"]
    actions = {card.name: len(card.stats.actions) for card in campaign.view().creatures}
    assert actions == {"Orc7": 0, "Orc1": 1, "Orc2": 1}
