"""Correcting the past: `amend`, `strike` and `insert`."""

from collections import Counter

import pytest
from corrected_games import RESTS, SEEDS, check_against_entering_it_right, check_amending_to_the_same
from msgspec.structs import replace
from playing import played

from bloodied import Campaign, Refused
from bloodied.engine import runner
from bloodied.engine.registry import system_ids

KARA = "add Kara con=14 spirit=12 multiplier=4 player"  # 56 HP
CORA = "add Cora hp=12 death-saves=1 wound-threshold=7 player"
DOV = "add Dov hp=20 wound-threshold=99"
ALBERT = "add Albert hp=14 level=2 wis=18 player"


def facts(card, *names):
    return tuple(card[name] for name in names)


def void(entry):
    return [throw.face for throw in entry.revision.void]


def test_a_hit_typed_as_21_for_12_never_felled_her():
    campaign = played("mortal-wounds", KARA, "Kara 21", "Kara 20", "Kara 18", "turn Kara rolls=2")
    assert facts(campaign["Kara"], "hp", "status") == (-4, "dying")
    assert void(campaign.do("amend 2 Kara 12")) == [2]
    assert facts(campaign["Kara"], "hp", "status") == (56 - 12 - 20 - 18, "ok")


def test_a_hit_typed_as_8_for_5_dealt_no_wound_so_first_aid_worked():
    campaign = played("death-saves", "add Cora hp=20 player", "Cora 8 rolls=3", "Cora 9 rolls=6", "Cora 6")
    played("", "turn Cora rolls=4", "aid Cora total=15", "turn Cora rolls=7", campaign=campaign)
    assert facts(campaign["Cora"], "status", "wounds") == ("dead", 2)
    entry = campaign.do("amend 2 Cora 5")
    assert facts(campaign["Cora"], "hp", "status", "wounds") == (1, "ok", 1)
    assert sorted(void(entry)) == [3, 7]
    assert "Cora: dead → 1 HP." in str(entry)


def test_a_hit_on_the_wrong_arm_does_not_cost_her_the_arm():
    drop = "Bryn 10 left-arm", "heal Bryn 2 left-arm"
    campaign = played("body-parts", "add Bryn hp=100 player", *drop, *drop, drop[0])
    assert campaign["Bryn"]["left-arm-lost"]
    campaign.do("amend 4 Bryn 10 right-arm")
    assert facts(campaign["Bryn"], "left-arm-lost", "left-arm-zeros", "right-arm-zeros") == (False, 2, 1)


def test_a_hit_typed_as_13_for_18_owes_three_wisdom_checks():
    campaign = played("negative-hp", ALBERT, "Albert 13", "Albert 1", "Albert 2")
    assert list(campaign.do("amend 2 Albert 18").questions) == ["Albert"]
    for target in (10, 9, 5):  # Wisdom 18 at −4, −5 and −7.
        assert f"{target} " in campaign["Albert"].question.need + " "
        campaign.do(f"roll Albert {target}")
    assert facts(campaign["Albert"], "hp", "status") == (-7, "weakened")
    assert not campaign.view().questions


def test_a_silver_hit_still_bypasses_when_replayed():
    campaign = played("mortal-wounds", f"{KARA} dr=material:5/silver", "Kara 8", "Kara 9 tags=silver", "amend 2 Kara 6")
    assert campaign["Kara"]["hp"] == 56 - 1 - 9
    campaign.do("amend 2 Kara 6 tags=silver")
    assert campaign["Kara"]["hp"] == 56 - 6 - 9


def test_each_entry_is_replayed_under_the_options_of_its_time():
    campaign = played("negative-hp", ALBERT, "Albert 9", "option daily-healing=1", "pass 1d", "option daily-healing=3")
    played("", "pass 1d", "amend 2 Albert 12", campaign=campaign)
    assert campaign["Albert"]["hp"] == 14 - 12 + 1 + 3
    campaign.do("amend 3 option daily-healing=2")
    assert campaign["Albert"]["hp"] == 14 - 12 + 2 + 3


@pytest.mark.parametrize(
    ("correction", "kara", "imp"),
    [
        ("amend 3 Kara 7", 51, 20),
        ("amend #3 Kara 10 fire", 52, 20),
        ("amend 3 Imp 10", 56, 10),
        ("amend 1 add Kara con=10 spirit=10 hp=30", 22, 20),
        ("amend 1 add Lena con=14 spirit=12 multiplier=4", 48, 20),
        ("strike 3", 56, 20),
        ("strike 4", 46, 20),
        ("insert 3 heal Kara 5", 48, 20),
        ("insert 4 heal Kara 5", 53, 20),
    ],
)
def test_one_correction(correction, kara, imp):
    campaign = played("mortal-wounds", f"{KARA} resist=fire:4", "add Imp con=10 spirit=10 hp=20", "Kara 10")
    before = played("", "heal Kara 2", campaign=campaign).table()
    assert campaign.do(correction).number == 5
    assert [card["hp"] for card in campaign.view().creatures] == [kara, imp]
    campaign.undo()
    assert campaign.table() == before


def test_a_face_given_with_the_command_is_amended():
    campaign = played("death-saves", CORA, "Cora 6", "Cora 6", "turn Cora rolls=2")
    assert void(campaign.do("amend 4 turn Cora rolls=20")) == [2]
    assert campaign["Cora"]["hp"] == 1


def test_rolled_damage_stays_when_the_target_changes():
    campaign = played("death-saves", CORA, DOV, "Cora 2d4 rolls=1,4", "amend 3 Dov 2d4")
    assert (campaign["Cora"]["hp"], campaign["Dov"]["hp"]) == (12, 15)


def test_an_answer_is_amended_and_struck():
    campaign = played("death-saves", CORA, "Cora 6", "Cora 6", "turn Cora", "roll Cora 2")
    assert void(campaign.do("amend 5 roll Cora 12")) == [2]
    assert facts(campaign["Cora"], "status", "successes") == ("dying", 1)
    assert list(campaign.do("strike 5").questions) == ["Cora"]
    assert campaign["Cora"]["successes"] == 0
    played("", "roll Cora 20", "amend 3 Cora 6 fire", campaign=campaign)
    assert (campaign["Cora"]["hp"], campaign["Cora"].question) == (1, None)


def test_amending_a_pass_moves_the_clock():
    campaign = played("negative-hp", ALBERT, "option daily-healing=2", "Albert 9", "pass 1d", "Albert 1")
    assert "The clock moves on by 2" in str(campaign.do("amend 4 pass 3d"))
    assert (campaign.view().clock, campaign["Albert"]["hp"]) == (3 * 86400, 14 - 9 + 6 - 1)


def test_corrections_pile_up_across_undo_redo_and_reopening(tmp_path):
    with Campaign.new(tmp_path / "late", "death-saves") as campaign:
        played("", DOV, "Dov 1", "Dov 2", "Dov 3", campaign=campaign)
    for command, hp in [
        ("amend 3 Dov 4", 12),
        ("amend 2 Dov 2", 11),
        ("insert 4 heal Dov 1", 12),
        ("amend 7 heal Dov 19", 17),
        ("undo", 12),
        ("redo", 17),
        ("insert 7 Dov 5", 17),
        ("strike 7", 6),
        ("undo", 17),
        ("amend 4 Dov 6", 14),
        ("strike 7", 3),
        ("strike 3", 7),
        ("amend 3 Dov 1", 6),
    ]:
        with Campaign.open(tmp_path / "late") as campaign:
            campaign.do(command)
            assert campaign["Dov"]["hp"] == hp, command


def test_a_void_roll_comes_back():
    campaign = played("death-saves", CORA, "Cora 6", "Cora 6", "turn Cora", "roll Cora 2")
    dead = campaign["Cora"]
    assert void(campaign.do("amend 2 Cora 1")) == [2]
    assert void(campaign.do("amend 2 Cora 2")) == []
    campaign.do("amend 3 Cora 5 + 5 fire")
    assert campaign["Cora"] == dead


def test_a_creature_that_owes_a_roll_falls_behind_alone_and_catches_up():
    campaign = played("death-saves", "add Cora hp=12 wound-threshold=7 player", DOV, "Cora 6", "Cora 6", "Dov 20")
    played("", "pass 1r", "roll Cora 12", "pass 1r", "roll Cora 3", campaign=campaign)
    before = campaign.table()
    campaign.do("amend 3 Cora 7")
    assert (campaign.table().scene, campaign.table().creatures["2.1"]) == (before.scene, before.creatures["2.1"])
    assert campaign["Cora"].question.sides == (10,)
    campaign.do("roll Cora 5")
    assert facts(campaign["Cora"], "wounds", "successes", "failures") == (1, 1, 1)
    assert (campaign["Cora"].question, campaign.view().clock) == (None, 12)
    assert campaign.table().creatures["2.1"] == before.creatures["2.1"]


def test_stopped_time_stays_stopped_and_can_go_on():
    campaign = played("death-saves", CORA, DOV, "Dov 3", "Cora 6", "Cora 6", "pass 1m")
    question = campaign["Cora"].question
    campaign.do("amend 3 Dov 4")
    assert (campaign.view().clock, campaign.view().time_kept, campaign["Cora"].question) == (6, 54, question)
    assert "resume, or abandon" in str(campaign.do("amend 4 Cora 1"))
    assert (campaign.view().clock, campaign["Cora"].question) == (6, None)
    campaign.do("resume")
    assert (campaign.view().clock, campaign["Cora"]["hp"]) == (60, 5)


def test_an_unreached_creature_stays_as_stored_when_a_rule_has_changed(monkeypatch):
    campaign = played("death-saves", DOV, "add Eda hp=20 wound-threshold=99", "Dov 3", "Eda 4", "Dov 1")
    eda, rule_for = campaign.table().creatures["2.1"], runner.rule_for

    def twice(*which):
        rule = rule_for(*which)
        return lambda ctx, state, command: rule(ctx, rule(ctx, state, command), command)

    monkeypatch.setattr(runner, "rule_for", twice)
    campaign.do("amend 3 Dov 5")
    assert campaign["Dov"]["hp"] == 20 - 2 * (5 + 1)
    assert campaign.table().creatures["2.1"] == eda


def test_a_later_command_is_refused_and_then_applies_again():
    campaign = played("death-saves", CORA, "Cora 6", "Cora 6", "aid Cora total=19")
    assert "Entry 4 (First aid for Cora: total rolled 19) is now refused." in str(campaign.do("amend 2 Cora 2"))
    assert campaign["Cora"]["hp"] == 4
    assert "Entry 4 (First aid for Cora: total rolled 19) now applies." in str(campaign.do("amend 2 Cora 6"))
    assert campaign["Cora"]["hp"] == 1


def test_a_dry_run_changes_nothing_and_foretells_the_real_thing():
    campaign = played("death-saves", "add Orc hp=9", "Orc 2", "turn Orc", "turn Orc")
    before = campaign.table(), campaign.log()
    foretold = campaign.do("amend 2 Orc 9", dry_run=True)
    assert "Newly needed, and rolled" in str(foretold)
    assert (campaign.table(), campaign.log()) == before
    assert replace(campaign.do("amend 2 Orc 9"), when=0) == replace(foretold, when=0)


def test_the_log_keeps_the_original():
    campaign = played("death-saves", CORA, "Cora 8 rolls=3")
    original = campaign.log()[1]
    campaign.do("amend 2 Cora 5")
    kept = campaign.log()[1]
    assert replace(kept, remarks=()) == original
    assert kept.remarks[0] == "Amended by entry 3 to: Damage Cora: 5"
    assert kept.remarks[-1].startswith("Not needed since entry 3")
    campaign.undo()
    assert campaign.log()[1] == original


@pytest.mark.parametrize("correction", ["amend 3 Cora,{} 2", "amend 3 {} 6", "strike 3", "strike 2", "insert 3 all 1"])
def test_players_learn_nothing_of_a_hidden_foe(correction):
    def seen(name, hp):
        campaign = played("death-saves", CORA, f"add {name} hp={hp} hidden", f"Cora,{name} 4", f"{name} 3", "Cora 1")
        campaign.do(correction.format(name))
        return campaign.player_view("Cora"), campaign.player_view()

    assert seen("Lurker", 5) == seen("Wraith", 90)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("amend 99 Dov 1", "There is no entry 99: the last is 7"),
        ("amend 0 Dov 1", "the least is 1"),
        ("amend Dov 1", "whole number"),
        ("amend 2", "amend ENTRY COMMAND"),
        ("strike", "strike ENTRY"),
        ("strike 2 Dov", "strike ENTRY"),
        ("strike 3", "Entry 3 is undone"),
        ("insert 4 Dov 1", "Entry 4 is an undo or a redo"),
        ("strike 5", "Entry 5 corrects entry 2"),
        ("strike 6", "Entry 6 is already struck"),
        ("amend 2 undo", "undo cannot be put in the past"),
        ("amend 2 Nobody 3", "Nobody"),
        ("amend 2 Dov 3 rolls=4", "too many faces"),
        ("amend 2 roll Dov 4", "no open question"),
    ],
)
def test_a_bad_correction_says_why_and_changes_nothing(command, message):
    campaign = played("death-saves", DOV, "Dov 1", "Dov 2", "undo", "amend 2 Dov 3", "Dov 4", "strike 6")
    with pytest.raises(Refused, match=message):
        campaign.do(command)
    assert (campaign.version, campaign["Dov"]["hp"]) == (7, 17)


@pytest.mark.parametrize("system", system_ids())
def test_correcting_equals_having_entered_it_right_and_undo_restores_the_table(system):
    """It plays further games until those compared have had every feature."""
    wanted = {"amend", "strike", "insert", "corrected next", "corrected damage"}
    wanted |= {"initiative", "next", "next living", "turn out of order", "missed turn", "encounter"}
    wanted |= {"roll left open", "roll answered at once", "roll newly owed"}
    wanted |= {"group", "list", "condition", "remove", "late add"}
    wanted |= {"rest", "passed over by a rest"} if system in RESTS else set()
    seen, games = Counter(), 0
    while games < SEEDS or (wanted - seen.keys() and games < 60):
        seen += check_against_entering_it_right(system, games)
        games += 1
    assert not wanted - seen.keys()
    assert seen["compared"] >= 2.5 * games and seen["changed the table"] >= 1.5 * games, seen


def test_the_same_holds_of_games_with_attacks_counters_and_prepared_encounters():
    games = [(system, seed) for system in system_ids() for seed in range(3, max(4, SEEDS - 1))]
    seen = sum((check_against_entering_it_right(*game, fights=True) for game in games), Counter())
    assert seen.keys() >= {"attack", "action", "use", "{} roll", "in=", "join", "corrected attack", "changed the table"}
    assert seen["compared"] >= 2.5 * len(games)


@pytest.mark.parametrize("system", system_ids())
def test_amending_an_entry_to_its_own_text_changes_nothing(system):
    assert sum(check_amending_to_the_same(system, seed, every=3) for seed in range(3)) >= 20


def test_the_dice_of_a_pass_stay_with_it_wherever_it_stopped():
    campaign = played("death-saves", "add Cora hp=6 wound-threshold=9 player", "pass 3s", "Cora 6", "pass 15s")
    played("", "roll Cora 3", "roll Cora 12", "roll Cora 14", campaign=campaign)
    assert void(campaign.do("strike 2")) == [14]
    assert facts(campaign["Cora"], "successes", "failures") == (1, 1)
