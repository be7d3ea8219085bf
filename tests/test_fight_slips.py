"""Slips in the commands of a fight are refused with the way to write them, or pointed out in the reply."""

import pytest

from bloodied import Campaign, Refused

START = (
    "add Ann hp=20 ac=14 player",
    "add Orc hp=15 ac=13 count=2",
    "action Ann Sword 1d8+3 to-hit=5",
    "add Ghoul hp=22 count=2 in=Crypt",
)


@pytest.fixture
def campaign():
    campaign = Campaign("srd5", seed=1)
    for command in START:
        campaign.do(command)
    return campaign


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("action Ann Axe 1d12+3 slashing +5", "write to-hit=5"),
        ("action Ann Axe +5 1d12+3 slashing", "write to-hit=5"),
        ("action Ann Axe 1d12 +5", "1d8\\+5"),
        ("action Ann Axe slashing 1d12 to-hit=5", "amount comes straight after"),
        ("action Ann Flame 2d8 radiant dc=15", "save=dex:15"),
        ("action Ann Cure 1d8 heal", "Did you mean 'heals'"),
        ("action Ghoul Claws 2d4 to-hit=4", "prepared for Crypt"),
        ("damage Ghoul2 5", "prepared for Crypt"),
        ("attack Ann Orc1 2d4+2", "damage Orc1 2d4\\+2"),
        ("attack Orc1 7", "damage Orc1 7"),
        ("attack Ann Orc1 Orc2", "attack Ann Orc1,Orc2"),
        ("attack Ann Sword Orc1", "attack Ann Orc1 Sword"),
        ("Ann attack Orc1", "attack Ann Orc1"),
        ("counter Orc1 Legendary Resistance 3", '"Legendary Resistance"'),
        ("add Rat hp=4 init=2", "Did you mean 'initiative-bonus'"),
        ("add Rat hp=4 in Crypt", "in needs a value"),
    ],
)
def test_a_slip_is_refused_with_advice(campaign, command, advice):
    with pytest.raises(Refused, match=advice):
        campaign.do(command)


@pytest.mark.parametrize(
    ("commands", "said"),
    [
        (["action Ann Axe 1d12+3 slashing"], "That always hits"),
        (["action Ann Axe 1d12 +3 slashing to-hit=4 uses=2 times=2"], "only once in a turn"),
        (["action Ann Breath 2d6 fire save=dex:12 recharge=5-6"], "recharge 5–6."),
        (["add Wight hp=45 in=Cript"], "If you meant Crypt, undo"),
        (["template Imp hp=3", "action Imp Sting 1 to-hit=1"], "are not changed"),
        (["kill Orc1", "attack Ann Orc1"], "Already dead"),
        (["set Ann alias=Mask", "attack Ann Orc1"], "That is Ann's Sword"),
        (["set Ghoul2 hp=40 in=Crypt", "encounters Crypt"], "Ghoul1: max HP 22.\nGhoul2: max HP 40."),
    ],
)
def test_the_reply_says_what_might_not_be_meant(campaign, commands, said):
    assert said in [str(campaign.do(each)) for each in commands][-1]


def test_an_attack_that_always_hits_is_among_the_assumptions(campaign):
    campaign.do("action orcs Stare 1")
    assert "For each Orc, these always hit: Stare." in campaign.fight_odds(budget=0, samples=10).assumptions


@pytest.mark.parametrize("vary", [["Orc.count=1..2"], "Crypt", {"Orc.count": 2}, {"Orc.count": "12"}])
def test_what_to_vary_is_a_list_for_each_key(campaign, vary):
    with pytest.raises(Refused, match="a list of values for each key"):
        campaign.sweep_fight(vary)
