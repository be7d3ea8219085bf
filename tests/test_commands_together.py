"""Several commands as one entry, in which each may refer to what those before it made."""

import pytest
from playing import played

from bloodied import Campaign, Refused
from bloodied.kit import DAY

TROLL = ["add Brute hp=30", "action Brute Claw 5 slashing", "attack Brute Ann"]


@pytest.fixture
def campaign():
    return played("srd5", "add Ann hp=20 player", "add Bo hp=20 player", "Ann 4", "add Imp hp=9 count=2 in=Crypt")


def initiatives(campaign):
    return {card.name: card.initiative for card in campaign.view().creatures}


def test_they_are_one_entry_to_undo_redo_and_strike(campaign):
    before, entry = campaign.view(), campaign.do_together(TROLL, id="once")
    assert (entry.number, campaign["Ann"]["hp"]) == (5, 11)
    assert campaign.do_together(TROLL, id="once").number == campaign.version == 5
    after = campaign.view()
    campaign.undo()
    assert campaign.view() == before
    campaign.redo()
    assert campaign.view() == after
    campaign.strike(5)
    assert campaign.view() == before and campaign.check() == 8


@pytest.mark.parametrize(
    ("commands", "why"),
    [
        ([*TROLL, "heal Nobody 3"], "Unknown creature"),
        (["next", "next"], "only the last"),
        (["pass 1h", "Ann 1"], "only the last"),
        (["Ann 1", "undo"], "by itself"),
        (["Ann 1", "roll Ann 3"], "by itself"),
        ([], "from 1 to"),
    ],
)
def test_if_one_is_refused_nothing_is_saved(campaign, commands, why):
    before = campaign.view()
    with pytest.raises(Refused, match=why):
        campaign.do_together(commands)
    campaign.do_together(TROLL, dry_run=True)
    assert (campaign.view(), campaign.version) == (before, 4)


def test_they_are_replayed_in_order_from_the_file(tmp_path):
    with Campaign.new(path := tmp_path / "game", "srd5") as campaign:
        played("", "add Ann hp=20 player", "Ann 4", campaign=campaign).do_together(TROLL)
    with Campaign.open(path) as campaign:
        assert "refused" not in str(campaign.amend(2, "Ann 10"))
        assert campaign["Ann"]["hp"] == 20 - 10 - 5


def test_one_that_a_correction_rules_out_leaves_the_others(campaign):
    campaign.do_together(["initiative Ann 12", "initiative Bo 7", "damage Ann 1"])
    assert "1 of 3 parts" in str(campaign.strike(2))
    assert (initiatives(campaign), campaign["Ann"]["hp"]) == ({"Ann": 12}, 15)


def test_a_corrected_preparation_reaches_the_initiative_that_came_with_the_start(campaign):
    campaign.do_together(["next"])
    campaign.do_together(["encounter start Crypt", "initiative foes 15", "initiative party 3", "next"])
    campaign.amend(4, "add Imp hp=9 count=3 in=Crypt")
    assert initiatives(campaign) == {"Ann": 3, "Bo": 3, "Imp1": 15, "Imp2": 15, "Imp3": 15}
    assert (campaign.view().round, campaign.view().turn) == (1, "Imp1")


def test_a_roll_that_they_leave_owing_is_answered_and_kept(campaign):
    campaign.do_together(["encounter start Crypt", "initiative all roll"])
    played("", "roll Ann 17", "roll Bo 2", "next", campaign=campaign)
    rolled, turn = initiatives(campaign), campaign.view().turn
    campaign.amend(3, "damage all 1")
    assert (initiatives(campaign), campaign.view().turn, campaign.view().questions) == (rolled, turn, {})
    assert rolled["Ann"] == 17


def test_routines_come_before_the_days_in_a_replay_too():
    together, apart = (played("death-saves", "add Ann hp=40 player dice=auto", "Ann 3", "Ann 3") for _ in range(2))
    together.do_together(commands := ["routine Ann sleep=0h", "days 2"])
    played("", *commands, campaign=apart)
    for campaign in together, apart:
        campaign.amend(2, "Ann 4")
    assert (together["Ann"]["hp"], together.view().clock) == (apart["Ann"]["hp"], 2 * DAY) == (33, 2 * DAY)


def test_one_that_came_and_went_in_them_is_replayed_too(campaign):
    campaign.do_together([*TROLL, "remove Brute"])
    campaign.amend(3, "Ann 1")
    assert (campaign["Ann"]["hp"], list(initiatives(campaign))) == (20 - 1 - 5, ["Ann", "Bo"])


def test_a_rest_passes_over_whoever_an_earlier_line_left_owing_a_roll(campaign):
    campaign.do_together(["initiative Ann roll", "rest party long"])
    campaign.roll("Ann", 10)
    campaign.amend(3, "Ann 6")
    assert campaign["Ann"]["hp"] == 20 - 6


@pytest.mark.parametrize(
    ("commands", "foes"),
    [
        (["encounter end clear", "encounter start Crypt"], {"Imp1": 12, "Imp2": 12}),
        (["encounter start Crypt", "encounter end clear", "encounter start Crypt"], {"Imp1": 12, "Imp2": 12}),
        (["encounter start Crypt", "encounter start Crypt", "remove Imp1"], {"Imp2": 12, "Imp3": 12, "Imp4": 12}),
        (["add Imp hp=3 count=2", "encounter start Crypt", "remove Imp1"], {"Imp2": 3, "Imp3": 12, "Imp4": 12}),
    ],
)
def test_a_correction_renumbers_nobody_that_they_brought_in(campaign, commands, foes):
    def named(reports):
        return [(each.who, each.name) for each in reports if each.who in correction.revision.reached]

    entry = campaign.do_together(commands)
    correction = campaign.amend(4, "add Imp hp=12 count=2 in=Crypt")
    assert {card.name: card["hp"] for card in campaign.view().creatures if not card.player} == foes
    assert named(correction.revision.retold[entry.number]) == named(entry.reports)


def test_an_undo_names_even_one_who_has_left_the_table(campaign):
    campaign.do_together(["add Brute hp=30", "damage bru 4", "remove bru"])
    assert str(campaign.undo()) == "Undid entry 5: Add Brute: max HP 30; Damage Brute: 4; Remove Brute"
