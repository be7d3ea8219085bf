"""Kinds of fault that other trackers have had."""

import pytest
from playing import played

from bloodied import Campaign, Refused

KARA = "add Kara con=14 spirit=12 multiplier=4"  # 56 HP. She is knocked out at −13, and saves from −26.


def facts(card, *names):
    return tuple(card[name] for name in names)


def test_granting_temporary_hp_never_moves_hp():
    campaign = played("mortal-wounds", KARA, "damage Kara 10", "effect Kara Ward temp=8")
    assert facts(campaign["Kara"], "hp", "max-hp", "temp") == (46, 56, 8)
    campaign.command("effect", "Kara", "Aid", temp=3)
    assert facts(campaign["Kara"], "hp", "max-hp", "temp") == (46, 56, 11)


@pytest.mark.parametrize(
    ("system", "sheet"), [("mortal-wounds", "con=10 spirit=10"), ("death-saves", ""), ("negative-hp", "wis=9")]
)
def test_setting_hp_to_0_sets_0(system, sheet):
    campaign = played(system, f"add Kara hp=20 {sheet}")
    campaign.set("Kara", hp=0)
    assert facts(campaign["Kara"], "hp", "max-hp") == (0, 20)


def test_the_meter_and_the_facts_agree_on_temporary_hp_and_nonlethal_damage():
    card = played("mortal-wounds", KARA, "damage Kara 5 nonlethal", "effect Kara Ward temp=8")["Kara"]
    meter = card.view.meters[0]
    assert (meter.value, meter.extra.at, meter.shaded.at) == facts(card, "hp", "temp", "nonlethal") == (56, 8, 5)


def test_a_three_round_effect_is_gone_after_eight_hours():
    campaign = played("mortal-wounds", KARA, "effect Kara Ward temp=8 for=3r", "pass 2r")
    assert campaign["Kara"]["temp"] == 8
    campaign.undo()
    campaign.do("pass 8h")
    assert campaign["Kara"]["temp"] == 0


def test_the_cap_the_wounds_and_the_thresholds_follow_constitution():
    campaign = played("mortal-wounds", KARA, "damage Kara 34")

    def standing():
        card = campaign["Kara"]
        return *facts(card, "hp", "max-hp", "wounds"), min(mark.at for mark in card.view.meters[0].marks)

    assert standing() == (22, 56, 2, -26)
    campaign.do("effect Kara Bear con=+4")
    assert standing() == (38, 72, 1, -30)
    campaign.do("rest Kara long")
    assert standing() == (56, 72, 0, -30)
    campaign.do("dispel Kara Bear")
    assert standing() == (40, 56, 1, -26)
    campaign.do("heal Kara 99")
    assert standing() == (56, 56, 0, -26)


def test_dr_5_leaves_6_of_7_slashing_and_4_fire():
    assert played("mortal-wounds", f"{KARA} dr=natural:5", "damage Kara 7 slashing + 4 fire")["Kara"]["hp"] == 50


def test_dr_left_over_from_the_slashing_does_not_touch_the_fire():
    campaign = played("mortal-wounds", f"{KARA} dr=natural:5", "damage Kara 3 slashing + 4 fire min=0")
    assert campaign["Kara"]["hp"] == 52


@pytest.mark.parametrize(
    ("commands", "hp"),
    [
        (["damage w1 8"], 27),
        (["damage w1 8 tags=silver"], 22),
        (["w1 8 tags=silver"], 22),
        (["damage all 8 tags=silver"], 22),
        (["damage all 16 tags=silver half=w1"], 22),
        (["damage w1 8 tags=silver", "undo", "redo"], 22),
        (["damage w1 2", "damage w1 8 tags=silver", "choose w1 0"], 22),
    ],
)
def test_silver_bypasses_alike_on_every_path(commands, hp):
    campaign = played("mortal-wounds", "add Wolf con=10 spirit=10 hp=30 dr=material:5/silver count=2", *commands)
    assert campaign["Wolf1"]["hp"] == hp


@pytest.mark.parametrize(
    ("system", "sheet", "hit", "fact", "by_amount"),
    [
        ("mortal-wounds", "con=14 spirit=12 hp=56", "", "wounds", {13: 0, 14: 1, 15: 1, 55: 3}),
        ("mortal-wounds", "con=14 spirit=12 hp=56", "", "status", {55: "ok", 56: "disabled", 57: "dying"}),
        ("mortal-wounds", "con=14 spirit=12 hp=56", "", "conscious", {68: True, 69: False, 70: False, 81: False}),
        ("mortal-wounds", "con=14 spirit=12 hp=56", "", "dead", {81: False, 82: True, 83: True, 500: True}),
        ("death-saves", "hp=20", "", "wounds", {6: 0, 7: 1, 8: 1, 500: 1}),
        ("death-saves", "hp=20", "", "status", {19: "ok", 20: "dying", 21: "dying", 500: "dying"}),
        ("body-parts", "hp=100", "head", "dead", {14: False, 15: True, 16: True, 500: True}),
        ("body-parts", "hp=100", "torso", "status", {34: "ok", 35: "down", 36: "down", 500: "down"}),
        ("negative-hp", "hp=10 wis=9", "", "dead", {13: False, 14: True, 15: True, 500: True}),
        ("negative-hp", "hp=10 wis=9 level=1", "", "dead", {19: False, 20: True, 21: True, 500: True}),
    ],
)
def test_a_threshold_holds_one_under_at_one_over_and_far_past(system, sheet, hit, fact, by_amount):
    found = {n: played(system, f"add Kara {sheet}", f"damage Kara {n} {hit}")["Kara"][fact] for n in by_amount}
    assert found == by_amount


def test_when_the_question_says_16_a_15_fails_and_a_16_succeeds():
    # MW-15: d20 + 2 Con + 1 Spirit − 5 HP − 4 Wounds against 10.
    campaign = played("mortal-wounds", f"{KARA} player", "damage Kara 61", "turn Kara")
    assert campaign["Kara"].question.need.startswith("Needs 16 or more")
    campaign.roll("Kara", 15)
    assert facts(campaign["Kara"], "hp", "stable") == (-6, False)
    campaign.undo()
    campaign.roll("Kara", 16)
    assert facts(campaign["Kara"], "hp", "stable") == (-5, True)


def test_undoing_a_third_drop_to_0_returns_the_limb_and_its_count():
    drop = ["damage Kara 10 left-arm", "heal Kara 2 left-arm"]
    campaign = played("body-parts", "add Kara hp=100", *drop, *drop, "damage Kara 12 left-arm")
    assert facts(campaign["Kara"], "left-arm", "left-arm-lost") == (0, True)
    campaign.undo()
    assert facts(campaign["Kara"], "left-arm", "left-arm-zeros", "left-arm-lost") == (2, 2, False)


def test_undoing_12_on_a_2_hp_arm_leaves_2():
    campaign = played("body-parts", "add Kara hp=100", "damage Kara 8 left-arm", "damage Kara 12 left-arm", "undo")
    assert facts(campaign["Kara"], "left-arm", "hp") == (2, 92)


def test_earlier_entries_keep_their_numbers_when_an_option_changes(tmp_path):
    with Campaign.new(tmp_path / "c", "negative-hp") as campaign:
        for command in "option daily-healing=2", "add Kara hp=20 wis=9", "damage Kara 15", "pass 1d":
            campaign.do(command)
        earlier = campaign.log()
        campaign.do("option daily-healing=5")
    with Campaign.open(tmp_path / "c") as campaign:
        assert campaign.log()[:4] == earlier
        assert campaign["Kara"]["hp"] == 7
        campaign.do("pass 1d")
        assert campaign["Kara"]["hp"] == 12


def test_six_goblins_with_rolled_hp_are_unhurt_and_the_same_after_a_restart(tmp_path):
    with Campaign.new(tmp_path / "c", "death-saves") as campaign:
        campaign.do("add Goblin hp=1d8+2 count=6 rolls=1,2,3,5,7,8")
    with Campaign.open(tmp_path / "c") as campaign:
        assert [facts(card, "hp", "max-hp") for card in campaign.view().creatures] == [
            (n, n) for n in (3, 4, 5, 7, 9, 10)
        ]


def test_two_open_copies_agree_in_this_fight_and_the_next(tmp_path):
    with Campaign.new(tmp_path / "c", "death-saves") as one, Campaign.open(tmp_path / "c") as other:
        one.do("add Kara hp=30")
        for hp in 25, 20:
            one.do("encounter start")
            other.do("damage Kara 2")
            one.do("damage Kara 3")
            assert one["Kara"]["hp"] == other["Kara"]["hp"] == hp
            other.do("encounter end")


def test_a_roll_is_still_owed_in_a_new_encounter():
    campaign = played("death-saves", "add Kara hp=9 player", "set Kara hp=0", "turn Kara")
    campaign.do("encounter end")
    campaign.do("encounter start")
    assert campaign["Kara"].question.rule == "DS-6"
    campaign.roll("Kara", 9)
    assert campaign["Kara"]["failures"] == 1


def test_maiming_one_goblin_leaves_its_siblings_and_a_new_one_whole():
    drop = ["damage g1 10 left-arm", "heal g1 1 left-arm"]
    campaign = played("body-parts", "add Goblin hp=100 count=2", *drop, *drop, drop[0], "add Goblin3 hp=100")
    arms = [facts(card, "left-arm", "left-arm-lost") for card in campaign.view().creatures]
    assert arms == [(0, True), (10, False), (10, False)]


def test_a_command_that_is_refused_for_its_second_target_spares_the_first():
    campaign = played("death-saves", "add Goblin hp=9 count=2", "damage g1 2", "kill g2")
    with pytest.raises(Refused, match="Goblin2"):
        campaign.do("heal g1,g2 2")
    assert campaign["Goblin1"]["hp"] == 7
