"""The days of a creature that does not heal say why, and players learn no more from them than they may."""

import pytest
from playing import played

from bloodied.campaign.json_output import player_json
from bloodied.campaign.reports.day_summaries import accounts

KARA = "add Kara con=10 spirit=10 hp=40"


def days(entry, name):
    return [str(day) for day in entry.accounts.get(name, [])]


def recapped(campaign, span, gm=True):
    recap = campaign.recap(span, gm=gm)
    steps = [step for each in recap.creatures for step in each.steps]
    return {name: list(map(str, each)) for name, each in accounts(steps, recap.began).items()}


@pytest.mark.parametrize(
    ("system", "commands", "opening", "reason"),
    [
        ("mortal-wounds", [KARA, "Kara 49", "set Kara stable=yes"], "−9 HP, disabled.", "no roll to begin recovering"),
        ("mortal-wounds", [KARA, "Kara 9", "routine Kara rest=none"], "31 HP.", "The daily routine has no rest."),
        ("body-parts", ["add Kara hp=100", "Kara 35 torso"], "65 HP, down.", "does not heal untreated"),
        ("death-saves", ["add Kara hp=18 con-mod=-1", "Kara 5"], "13 HP.", "rest and sleep give no HP"),
        ("negative-hp", ["add Kara hp=9 wis=9", "Kara 5"], "4 HP.", "a house rule for daily healing"),
    ],
)
def test_days_in_which_nothing_happens_share_one_line(system, commands, opening, reason):
    campaign = played(system, *commands)
    (line,) = days(campaign.do("days 5"), "Kara")
    assert line.startswith(f"Days 1 to 5: {opening}") and reason in line
    assert reason in " ".join(campaign["Kara"].why_not_healing)
    assert recapped(campaign, "days") == {"Kara": [line]}


def test_the_reason_follows_the_days_in_which_it_healed():
    """Each Long Rest gives 10 HP (MW-26), and none removes a Mortal Wound (MW-13)."""
    hurt = KARA + " mortal-limit=3", "Kara 20", "mortal-wound Kara"
    *healing, last = days(played("mortal-wounds", *hurt).do("days 4"), "Kara")
    assert healing == ["Day 1: 20 → 30 HP.", "Day 2: 30 → 40 HP."]
    assert last.startswith("Days 3 to 4: 40 HP. Neither rest nor healing removes a Mortal Wound")
    assert days(played("mortal-wounds", *hurt).do("days 2"), "Kara")[1].startswith("Day 2: 30 → 40 HP. Neither")


def test_only_those_who_did_not_rest_are_told_to():
    campaign = played("mortal-wounds", KARA, KARA.replace("Kara", "Dov"), KARA.replace("Kara", "Well"), "Kara,Dov 39")
    entry = campaign.do("rest Kara extended")
    assert days(entry, "Kara") == ["Day 1: 1 → 31 HP."]
    assert days(entry, "Dov") == ["Day 1: 1 HP. Time alone heals no HP: that takes rest or magic."]
    assert "Well" not in entry.accounts
    assert "takes rest" in days(campaign.do("pass 1d"), "Kara")[0]
    assert "takes rest" not in str(campaign.do("pass 23h59m59s"))
    assert "takes rest" not in str(campaign.do("days 1"))


def test_a_recap_counts_a_latecomers_days_from_when_it_came_and_follows_corrections():
    campaign = played("negative-hp", "days 3", "add Al hp=9 wis=9", "Al 5", "days 2")
    assert recapped(campaign, "all")["Al"][-1].startswith("Days 4 to 5: 4 HP. Time heals nothing")
    campaign.do("strike 3")
    assert recapped(campaign, "days") == {}


def test_time_that_stopped_gives_the_reason_when_it_has_all_passed():
    campaign = played("death-saves", "add Cora hp=18 con-mod=-1 player", "Cora 18 rolls=1")
    assert "give no HP" not in str(campaign.do("days 2"))
    assert "give no HP" in days(campaign.do("roll Cora 20"), "Cora")[-1]


def test_players_are_told_nothing_of_a_foe():
    """A foe with no Wound looks unhurt (DS-4), so even its name in the recap would tell too much."""
    adds = [f"add {each} hp=18 con-mod=-1" for each in ("Cora player", "Dov player", "Imp", "Orc revealed")]
    campaign = played("death-saves", *adds, "damage all 1", "days 2")
    assert set(recapped(campaign, "days")) == {"Cora", "Dov", "Imp", "Orc"}
    recap = campaign.recap("days")
    assert ([each.name for each in recap.creatures], recap.others) == (["Cora", "Dov"], [])
    seen = player_json(campaign.player_view("Cora"))["creatures"]
    assert [each["name"] for each in seen if "give no HP" in str(each)] == ["Cora"]
    assert "give no HP" not in repr(campaign.player_view(None))


@pytest.mark.parametrize(("verb", "reasons"), [("rest", ["Only sleep heals Wounds"]), ("sleep", [])])
def test_a_creature_in_the_middle_of_a_rest_is_not_told_to_rest(verb, reasons):
    owes_a_save = "add Bo hp=9 player", "set Bo hp=0"
    campaign = played("death-saves", "add Cora hp=30", "set Cora hp=1 wounds=1", *owes_a_save, f"{verb} Cora 8h")
    assert [text.partition(":")[0] for text in campaign["Cora"].why_not_healing] == reasons
