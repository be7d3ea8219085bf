"""A correction replays what happened: who was meant, whose turn it became, and who was passed over."""

import pytest
from corrected_games import labels, lines_with
from other_writers import other_writer
from playing import call, played

from bloodied import Campaign
from bloodied.campaign.confirmation import Outdated, fingerprint
from bloodied.language.line import Line

HOUR = 3600
SHEETS = {
    "body-parts": "hp=100",
    "death-saves": "hp=100",
    "mortal-wounds": "hp=100 con=10 spirit=10",
    "negative-hp": "hp=100 wis=10",
    "srd5": "hp=100",
}
every_system = pytest.mark.parametrize("system", SHEETS)


def game(system, commands, campaign=None):
    """A semicolon parts commands. SHEET is a sheet of 100 HP, and TORSO is the part to hit if the system needs one."""
    commands = commands.replace("SHEET", SHEETS[system]).replace("TORSO", "torso" * (system == "body-parts"))
    return played(system, *(each.strip() for each in commands.split(";")), campaign=campaign)


def hp(campaign):
    return {card.name: card["hp"] for card in campaign.view().creatures}


def facts(card, *names):
    return tuple(card[name] for name in names)


def turn(campaign):
    view = campaign.view()
    return view.round, view.turn, view.clock


def nexts(count, text="next"):
    return "; ".join([text] * count)


# Who was meant


def test_a_hit_on_the_goblins_lands_on_them_when_they_turn_out_to_be_orcs():
    campaign = game("srd5", "add Goblin hp=20 count=3; goblins 7; amend 1 add Orc hp=20 count=3")
    assert hp(campaign) == {"Orc1": 13, "Orc2": 13, "Orc3": 13}


@every_system
@pytest.mark.parametrize("targets", ["goblins", "g1-3", "Goblin1,Goblin2,Goblin3", "foes"])
def test_every_way_of_naming_several_follows_a_new_name(system, targets):
    campaign = game(system, f"add Goblin SHEET count=3; damage {targets} 7 TORSO; amend 1 add Orc SHEET count=3")
    assert hp(campaign) == {"Orc1": 93, "Orc2": 93, "Orc3": 93}


def test_a_member_that_is_renamed_in_the_past_stays_in_the_group():
    campaign = game("srd5", "add Goblin hp=20 count=3; goblins 7; insert 2 set Goblin2 name=Snik")
    assert hp(campaign) == {"Goblin1": 13, "Snik": 13, "Goblin3": 13}


def test_one_that_is_renamed_into_a_group_in_the_past_was_still_not_meant():
    campaign = game("srd5", "add Goblin hp=20 count=2; add Snik hp=20; goblins 7; insert 3 set Snik name=Goblin3")
    assert hp(campaign) == {"Goblin1": 13, "Goblin2": 13, "Goblin3": 20}


def test_a_name_that_now_belongs_to_another_still_means_the_first():
    campaign = game("srd5", "add Orc hp=20; Orc 7; amend 1 add Imp hp=20; insert 2 add Orc hp=30")
    assert hp(campaign) == {"Imp": 13, "Orc": 30}


@pytest.mark.parametrize("correction", ["amend 2 add Bob hp=20 player", "insert 3 set Bob player"])
def test_one_that_turns_out_to_be_a_player_was_with_the_party_and_not_the_foes(correction):
    campaign = game("srd5", f"add Ann hp=20 player; add Bob hp=20; foes 7; party 1; Ann,Bob 2; all 4; {correction}")
    assert hp(campaign) == {"Ann": 13, "Bob": 13}
    campaign.do("amend 4 party 3")
    assert hp(campaign) == {"Ann": 11, "Bob": 11}
    campaign.do("amend 3 foes,Bob 1")
    assert hp(campaign) == {"Ann": 11, "Bob": 10}


def test_a_forgotten_player_has_the_partys_rest():
    commands = "add Ann hp=20 player; add Bob hp=20; Bob 5; rest party long; amend 2 add Bob hp=20 player"
    assert hp(game("srd5", commands)) == {"Ann": 20, "Bob": 20}


def test_one_more_of_the_same_kind_is_hidden_and_hit_with_them_under_a_new_name():
    commands = "add Goblin hp=20 count=3; set goblins hidden; goblins 7; amend 1 add Orc hp=20 count=4"
    campaign = game("srd5", commands)
    assert hp(campaign) == {f"Orc{n}": 13 for n in range(1, 5)}
    assert all(card.settings.hidden for card in campaign.view().creatures)


@pytest.mark.parametrize(
    ("command", "correction", "told"),
    [
        ("set Orc hidden", "amend 3 set Ann hidden", ["Orc: hidden yes → no.", "Ann: hidden no → yes."]),
        ("condition Orc Prone", "amend 3 condition Orc Dazed", ["No longer Prone.", "Now Dazed."]),
        ("condition Orc Prone for=2r", "amend 3 condition Orc Prone for=3r", ["Prone ends at another time."]),
        ("initiative Orc 4", "strike 3", ["Initiative 4 → none."]),
        ("Orc 1", "amend 2 add Imp hp=9 player", ["Is now called Imp, not Orc.", "On the sheet, player no → yes."]),
        ("Orc 1", "insert 3 add Imp hp=9", ["Imp is shown to the players."]),
        ("next; next", "strike 4", ["The turn is now Ann's, in round 1."]),
        ("next; next", "strike 3", ["Still to have a turn in this round: Ann."]),
    ],
)
def test_the_preview_tells_of_more_than_hit_points(command, correction, told):
    preview = str(game("srd5", f"add Ann hp=9 player; add Orc hp=9; {command}").do(correction, dry_run=True))
    assert [each for each in told if each not in preview] == []


def test_a_player_is_not_told_of_a_correction_to_the_gms_note_on_her():
    campaign = game("srd5", "add Ann hp=9 player; set Ann note=kind; Ann 1; amend 2 set Ann note=cursed")
    assert "cursed" in str(campaign.log()[-1])
    assert "cursed" not in repr(campaign.player_view("Ann"))


def test_the_one_who_took_half_still_does_under_a_new_name():
    campaign = game("srd5", "add Goblin hp=20 count=2; damage goblins 8 half=g2; amend 1 add Orc hp=20 count=2")
    assert hp(campaign) == {"Orc1": 12, "Orc2": 16}


def test_a_condition_still_ends_with_the_turn_of_one_that_is_renamed():
    campaign = game("srd5", "add Ann hp=9; add Orc hp=9; next; condition Ann Dazed until=start:Orc")
    campaign.do("amend 2 add Imp hp=9")
    assert "Dazed" in labels(campaign["Ann"])
    campaign.do("next")
    assert "Dazed" not in labels(campaign["Ann"])


@every_system
@pytest.mark.parametrize(
    ("newcomer", "name", "lost"),
    [
        ("Bob SHEET player", "Bob", 1 + 2),
        ("Ogre SHEET", "Ogre", 1 + 4),
        ("Goblin SHEET count=1 from=3", "Goblin3", 1 + 4 + 8),
    ],
)
def test_a_newcomer_joins_the_later_groups_that_it_fits_and_no_list(system, newcomer, name, lost):
    campaign = game(system, "add Ann SHEET player; add Goblin SHEET count=2")
    for hit in "all 1", "party 2", "foes 4", "goblins 8", "Goblin1,Goblin2 16":
        game(system, f"damage {hit} TORSO", campaign)
    game(system, f"insert 3 add {newcomer}", campaign)
    assert hp(campaign) == {"Ann": 97, "Goblin1": 71, "Goblin2": 71, name: 100 - lost}


def test_a_newcomer_is_in_no_earlier_group_and_keeps_its_place_through_another_correction():
    campaign = game("srd5", "add Ann hp=20 player; all 1; all 2; insert 3 add Orc hp=20")
    assert hp(campaign) == {"Ann": 17, "Orc": 18}
    game("srd5", "amend 2 all 4; amend 4 add Imp hp=20", campaign)
    assert hp(campaign) == {"Ann": 14, "Imp": 18}


def test_one_more_goblin_and_one_that_was_not_removed_join_the_goblins():
    campaign = game("srd5", "add Goblin hp=20 count=2; remove Goblin1; goblins 7; amend 1 add Goblin hp=20 count=3")
    assert hp(campaign) == {"Goblin2": 13, "Goblin3": 13}
    campaign.do("strike 2")
    assert hp(campaign) == {"Goblin1": 13, "Goblin2": 13, "Goblin3": 13}


def test_a_newcomer_stands_in_for_a_gone_one_of_the_same_name():
    campaign = game("srd5", "add Ann hp=20; add Orc hp=20; Orc 3; Ann,Orc 4; next; next; strike 2")
    assert hp(campaign) == {"Ann": 16}
    campaign.do("insert 3 add Orc hp=50")
    assert (hp(campaign), turn(campaign)) == ({"Ann": 16, "Orc": 43}, (1, "Orc", 0))


@pytest.mark.parametrize("targets", ["g1-4,Ogre", "Goblin1,Goblin2,Goblin3,Goblin4,Ogre", "goblins,Ogre"])
def test_the_rest_stay_hidden_when_there_was_one_goblin_fewer(targets):
    campaign = game("srd5", f"add Ann hp=9 player; add Goblin hp=7 count=4; add Ogre hp=59; set {targets} hidden")
    campaign.do("amend 2 add Goblin hp=7 count=3")
    hidden = [card.name for card in campaign.view().creatures if card.settings.hidden]
    assert hidden == ["Goblin1", "Goblin2", "Goblin3", "Ogre"]
    assert [seen.name for seen in campaign.player_view("Ann").creatures] == ["Ann"]


@every_system
@pytest.mark.parametrize("correction", ["strike 2", "insert 3 remove Orc"])
def test_every_kind_of_command_passes_over_a_target_that_is_gone(system, correction):
    campaign = game(system, "add Imp SHEET; add Orc SHEET; add Rat SHEET; damage Imp,Orc 9 TORSO; heal Orc,Imp 2")
    game(system, f"initiative Imp,Orc 12; condition Imp,Orc Dazed; remove Orc,Rat; {correction}", campaign)
    assert (hp(campaign), campaign["Imp"].initiative) == ({"Imp": 93}, 12)
    assert "Dazed" in labels(campaign["Imp"])


@every_system
def test_healing_passes_over_a_named_target_that_is_now_dead(system):
    campaign = game(system, "add Imp SHEET; add Orc SHEET; damage all 9 TORSO; heal Imp,Orc 5; insert 4 kill Imp")
    assert (campaign["Imp"]["dead"], campaign["Orc"]["hp"]) == (True, 96)


def test_first_aid_passes_over_a_named_target_that_no_longer_needs_it():
    campaign = game("srd5", "add Ann hp=9 player; add Bob hp=9 player; Ann 9; Bob 9; aid Ann,Bob total=15")
    campaign.do("amend 3 Ann 8")
    assert (campaign["Ann"]["hp"], campaign["Bob"]["status"]) == (1, "stable")


def test_taking_a_condition_off_passes_over_one_that_never_had_it():
    campaign = game("srd5", "add Imp hp=9; add Orc hp=9; condition Imp,Orc Dazed; condition Imp,Orc Dazed off")
    assert "Dazed" in labels(game("srd5", "undo", campaign)["Orc"])
    game("srd5", "redo; amend 3 condition Orc Dazed", campaign)
    assert "Dazed" not in labels(campaign["Orc"])


def test_an_entry_is_left_out_only_when_every_target_refuses():
    campaign = game("srd5", "add Ann hp=9 player; add Bob hp=9 player; Ann 4; Bob 4; rest Ann,Bob long")
    assert "now refused" not in str(campaign.do("amend 3 Ann 9"))  # S5-8: nobody begins a long rest at 0 HP.
    assert (campaign["Bob"]["hp"], campaign.view().clock) == (9, 8 * HOUR)
    assert "Entry 5 (Rest Ann and Bob: long) is now refused." in str(campaign.do("amend 4 Bob 9"))
    assert (hp(campaign), campaign.view().clock) == ({"Ann": 0, "Bob": 0}, 0)


# Whose turn it became


def test_an_orc_that_did_not_die_misses_its_turns_and_ann_stays_stable():
    campaign = game("srd5", "add Ann hp=5 player; add Orc hp=9; add Imp hp=9; Ann 5; Orc 9")
    game("srd5", nexts(3, "next living; roll Ann 15; next living"), campaign)
    assert (turn(campaign), campaign["Ann"]["status"]) == ((3, "Imp", 12), "stable")
    missed = lines_with("missed", campaign.amend(5, "Orc 8", dry_run=True))
    assert "Orc" in missed and "Imp" not in missed
    campaign.amend(5, "Orc 8")
    assert (turn(campaign), campaign["Ann"]["status"], campaign["Orc"]["hp"]) == ((3, "Imp", 12), "stable", 1)
    assert not campaign.view().questions
    assert [turn(game("srd5", "next living", campaign))[:2] for _ in range(2)] == [(4, "Ann"), (4, "Orc")]


@every_system
def test_a_missed_turn_is_told_and_comes_to_nothing_if_the_death_is_put_back(system):
    campaign = game(system, f"add Ann SHEET; add Orc SHEET; add Imp SHEET; kill Orc; {nexts(4, 'next living')}")
    before = campaign.view()
    assert "Orc" in lines_with("missed", campaign.do("strike 4"))
    assert (turn(campaign), campaign["Orc"]["dead"]) == ((2, "Imp", 6), False)
    assert not lines_with("missed", campaign.do("amend 4 kill Orc"))
    assert (turn(campaign), campaign["Orc"]) == ((2, "Imp", 6), before["Orc"])


def test_a_missed_turn_heals_nothing():
    campaign = game("mortal-wounds", "add Ann SHEET; add Orc SHEET fast-healing=3; Orc 20; kill Orc")
    game("mortal-wounds", f"{nexts(3, 'next living')}; strike 4", campaign)
    assert (turn(campaign), campaign["Orc"]["hp"]) == ((3, "Ann", 12), 80)


def test_a_condition_runs_down_on_a_missed_turn():
    campaign = game("srd5", "add Ann hp=9; add Orc hp=9; kill Orc; condition Orc Dazed for=1r")
    game("srd5", f"condition Ann Marked until=start:Orc; {nexts(2, 'next living')}; strike 3", campaign)
    assert not {"Dazed", "Marked"} & (labels(campaign["Ann"]) | labels(campaign["Orc"]))


def test_the_dead_get_no_second_turn_when_the_one_that_came_after_them_is_gone():
    campaign = game("srd5", "add Rat hp=9; add Orc hp=9; add Imp hp=9; kill Rat; next living; strike 2; next")
    assert turn(campaign) == (1, "Imp", 0)


def test_the_command_line_preview_tells_of_missed_turns(tmp_path):
    with Campaign.new(path := tmp_path / "fight", "srd5") as campaign:
        game("srd5", "add Orc hp=9; add Imp hp=9; Orc 9; next living", campaign)
    preview = " ".join(call("do", "--dry-run", path, "amend", 3, "Orc", 8).stdout.split())
    assert "Orc: dead → 1 HP. Missed 1 turn" in preview


@every_system
@pytest.mark.parametrize(
    "correction",
    [
        "amend 4 initiative Ann 1",
        "amend 6 initiative Imp 30",
        "strike 4",
        "insert 7 kill Orc",
        "insert 7 remove Ann",
        "insert 7 add Rat SHEET",
        "insert 1 add Rat SHEET",
        "insert 9 initiative Orc 25",
    ],
)
def test_the_turn_and_the_round_stay_whatever_becomes_of_the_order(system, correction):
    campaign = game(system, "add Ann SHEET; add Orc SHEET; add Imp SHEET")
    game(system, f"initiative Ann 20; initiative Orc 15; initiative Imp 10; {nexts(5, 'next living')}", campaign)
    assert turn(game(system, correction, campaign)) == (2, "Orc", 6)


def three_who_heal(turns):
    """Each has 50 HP and gains 1 on its turn, so its HP count its turns. The first `next` is entry 8."""
    campaign = game("mortal-wounds", "; ".join(f"add {name} SHEET fast-healing=1" for name in ("Ann", "Bob", "Cat")))
    game("mortal-wounds", "all 50; initiative Ann 20; initiative Bob 15; initiative Cat 10", campaign)
    return game("mortal-wounds", nexts(turns), campaign)


def turns_had(campaign):
    return tuple(each - 50 for each in hp(campaign).values())


def test_a_corrected_initiative_moves_no_turn_but_orders_those_to_come():
    campaign = three_who_heal(4)
    campaign.do("amend 7 initiative Cat 30")
    assert (turn(campaign), turns_had(campaign)) == ((2, "Ann", 6), (2, 1, 1))
    coming = [turn(game("mortal-wounds", "next", campaign))[:2] for _ in range(3)]
    assert coming == [(2, "Cat"), (2, "Bob"), (3, "Cat")]


def test_a_newcomer_gets_none_of_the_turns_that_were_given():
    campaign = game("mortal-wounds", "insert 4 add Dov SHEET fast-healing=1", three_who_heal(7))
    assert (turn(campaign), turns_had(campaign)) == ((3, "Ann", 12), (3, 2, 2, 0))


@pytest.mark.parametrize(("entry", "had"), [(8, (1, 2, 2)), (9, (2, 1, 2)), (10, (2, 2, 1)), (11, (1, 2, 2))])
def test_a_struck_next_takes_away_only_that_turn(entry, had):
    campaign = three_who_heal(6)
    campaign.strike(entry)
    assert (turn(campaign), turns_had(campaign)) == ((2, "Cat", 6), had)


def test_a_round_goes_once_all_of_its_turns_are_struck():
    campaign = game("mortal-wounds", "strike 11; strike 12; strike 13", three_who_heal(8))
    assert (turn(campaign), turns_had(campaign)) == ((2, "Bob", 6), (2, 2, 1))


def test_a_round_still_begins_when_its_first_turn_is_struck_and_the_second_creature_had_none_before():
    campaign = game("mortal-wounds", "strike 9; strike 11", three_who_heal(5))
    assert (turn(campaign), turns_had(campaign)) == ((2, "Bob", 6), (1, 1, 1))


def test_an_inserted_encounter_start_numbers_the_rounds_afresh():
    campaign = game("mortal-wounds", "insert 14 encounter start", three_who_heal(11))
    assert (turn(campaign), turns_had(campaign)) == ((2, "Bob", 12), (4, 4, 3))


def test_inserted_turns_that_run_into_the_next_round_give_nobody_a_second():
    campaign = game("mortal-wounds", "insert 10 next; insert 10 next", three_who_heal(3))
    assert (turn(campaign), turns_had(campaign)) == ((2, "Ann", 6), (2, 1, 1))


def test_striking_the_last_next_gives_the_turn_back():
    campaign = game("mortal-wounds", "strike last", three_who_heal(4))
    assert (turn(campaign), turns_had(campaign)) == ((1, "Cat", 0), (1, 1, 1))


def test_a_struck_next_voids_only_its_own_death_save():
    campaign = game("srd5", "add Ann hp=5 player; add Imp hp=9; Ann 5; next; roll Ann 4; next; next; roll Ann 15; next")
    campaign.strike(4)
    assert (turn(campaign), facts(campaign["Ann"], "successes", "failures")) == ((2, "Imp", 6), (1, 0))


@pytest.mark.parametrize("entry", [8, 9, 11, 12])
def test_a_next_that_was_entered_late_gives_no_second_turn(entry):
    campaign = three_who_heal(5)
    campaign.insert(entry, "next")
    assert (turn(campaign), turns_had(campaign)) == ((2, "Bob", 6), (2, 2, 1))


def test_an_inserted_next_gives_no_second_turn_in_an_order_that_was_corrected():
    campaign = game("mortal-wounds", "amend 7 initiative Cat 17; insert 9 next", three_who_heal(4))
    assert (turn(campaign), turns_had(campaign)) == ((2, "Ann", 6), (2, 1, 1))


def test_an_inserted_next_brings_the_turn_ahead_of_a_hit():
    campaign = game("mortal-wounds", "add Ann SHEET; add Orc SHEET fast-healing=3; next; Orc 10; next")
    assert campaign["Orc"]["hp"] == 93
    campaign.do("insert 4 next")
    assert (turn(campaign), campaign["Orc"]["hp"]) == ((1, "Orc", 0), 90)
    campaign.do("strike 6")
    assert (turn(campaign), campaign["Orc"]["hp"]) == ((1, "Orc", 0), 93)


def test_a_condition_ends_on_the_same_turn_when_the_order_is_corrected():
    campaign = game("srd5", "add Ann hp=9; add Orc hp=9; initiative Ann 20; initiative Orc 10; next")
    game("srd5", "condition Orc Stunned for=1r; next; amend 4 initiative Orc 25", campaign)
    assert turn(campaign) == (1, "Orc", 0) and "Stunned" in labels(campaign["Orc"])
    campaign.do("next")
    assert turn(campaign) == (2, "Orc", 6) and "Stunned" not in labels(campaign["Orc"])


def test_turns_stay_in_each_of_two_encounters():
    campaign = game("mortal-wounds", "encounter end; encounter start; next; next", three_who_heal(2))
    campaign.do("amend 7 initiative Cat 30")
    assert (turn(campaign), turns_had(campaign)) == ((1, "Bob", 0), (2, 2, 0))


# Who was passed over

TWO = "add Ann hp=30 player; add Bob hp=30 player"  # In death-saves, a hit of 10 deals a Wound.


def test_one_who_owed_a_roll_still_did_not_sleep():
    campaign = game("death-saves", f"{TWO}; Ann 2; Ann 12; sleep party 8h; roll Ann 4")
    assert "Nobody changes" not in str(campaign.do("amend 3 Ann 3"))
    assert (facts(campaign["Ann"], "hp", "wounds"), campaign.view().clock) == ((15, 1), 8 * HOUR)


def test_an_inserted_initiative_gives_nobody_a_nights_sleep():
    campaign = game("death-saves", f"{TWO}; Ann 12; sleep party 8h; roll Ann 4; insert 3 initiative Ann 5")
    assert (facts(campaign["Ann"], "hp", "wounds"), campaign["Ann"].initiative) == ((18, 1), 5)


def test_she_stays_passed_over_when_the_hit_that_asked_or_its_answer_is_amended():
    campaign = game("death-saves", f"{TWO}; Ann 12; sleep party 8h; roll Ann 4; amend 3 Ann 13")
    assert facts(campaign["Ann"], "hp", "wounds") == (17, 1)
    campaign.do("amend 5 roll Ann 7")
    assert facts(campaign["Ann"], "hp", "wounds") == (17, 1)


def test_she_sleeps_if_the_question_never_arose_and_not_if_it_does_again():
    campaign = game("death-saves", f"{TWO}; Ann 12; sleep party 8h; roll Ann 4; amend 3 Ann 9")
    assert (facts(campaign["Ann"], "hp", "wounds"), campaign.view().clock) == ((30, 0), 8 * HOUR)
    campaign.do("amend 3 Ann 12")
    assert (facts(campaign["Ann"], "hp", "wounds"), campaign.view().clock) == ((18, 1), 8 * HOUR)


@pytest.mark.parametrize(
    ("system", "commands", "expected"),
    [
        # First aid is owed, and a 10 makes her stable. She rolls 4 hours until she wakes. A Hit Die would wake her.
        ("srd5", "Ann 100; aid Ann; rest party short spend=1; roll Ann 10; roll Ann 4", 0),
        # The hit is stopped by DR, so its minimum is asked for. A long rest would give back 25 HP.
        ("mortal-wounds", "Ann 40 fire; Ann 2; rest party long; choose Ann 1", 60),
    ],
)
def test_one_who_was_passed_over_stays_so_in_other_systems(system, commands, expected):
    extra = {"srd5": "hit-dice=3d8", "mortal-wounds": "dr=natural:5"}[system]
    campaign = game(system, f"add Ann SHEET {extra} player; add Bob SHEET {extra} player dice=auto; {commands}")
    clock = campaign.view().clock
    campaign.do("insert 3 initiative Ann 5")
    assert (campaign["Ann"]["hp"], campaign.view().clock, campaign.view().questions) == (expected, clock, {})


@pytest.mark.parametrize(
    ("system", "rest", "healed"),
    [("death-saves", "sleep party 8h", 16), ("mortal-wounds", "rest party long", 25), ("srd5", "rest party long", 30)],
)
def test_one_that_the_rules_passed_over_is_judged_afresh(system, rest, healed):
    campaign = game(system, f"add Ann SHEET player; add Bob SHEET player; party 30; kill Ann; {rest}; strike 4")
    assert (hp(campaign), campaign.view().clock) == ({"Ann": 70 + healed, "Bob": 70 + healed}, 8 * HOUR)


def test_one_who_newly_owes_a_roll_sleeps_once_it_is_in():
    campaign = game("death-saves", f"{TWO}; Ann 9; sleep party 8h; amend 3 Ann 20; roll Ann 4")
    assert (facts(campaign["Ann"], "hp", "wounds"), campaign.view().clock) == ((30 - 20 + 16, 0), 8 * HOUR)


# A roll that kills before a rest

# For each: the game, in which Ann rests alone for 8 hours; the correction; and the face that kills her.
FATAL_ROLLS = {
    "death-saves": (
        "add Ann hp=9 death-saves=1 wound-threshold=99 player; Ann 8; turn Ann; sleep Ann 8h",
        "amend 2 Ann 9",
        2,
    ),
    "srd5": (
        "add Ann hp=9 player; Ann 8; turn Ann; heal Ann 1; rest Ann long",
        "amend 2 set Ann hp=0 failures=2",
        2,
    ),
    # At −20 she is in mortal danger, and one failed Body Save kills her.
    "mortal-wounds": ("add Ann SHEET mortal-limit=1 player; Ann 12; rest Ann long", "amend 2 Ann 120", 1),
}


@pytest.mark.parametrize("system", FATAL_ROLLS)
def test_the_answer_that_kills_her_takes_back_the_time_of_her_rest(system):
    commands, correction, fatal = FATAL_ROLLS[system]
    campaign = game(system, commands)
    campaign.do("insert 2 add Troll hp=100 con=10 spirit=10 system=mortal-wounds")
    rest = commands.count(";") + 1
    campaign.insert(rest, "effect Troll Ward temp=5 for=1h")
    campaign.insert(rest, "condition Troll Dazed for=2h")
    game(system, f"Troll 3; {correction}", campaign)
    assert list(campaign.view().questions) == ["Ann"]
    before, version = campaign.view(), campaign.version

    campaign.do(f"roll Ann {fatal}")
    assert (campaign["Ann"]["dead"], campaign.view().clock, campaign.view().time_kept) == (True, 0, 0)
    assert facts(campaign["Troll"], "hp", "temp") == (100, 2) and "Dazed" in labels(campaign["Troll"])
    assert campaign.version == version + 1
    after = campaign.view()
    campaign.undo()
    assert campaign.view() == before
    campaign.redo()
    assert campaign.view() == after


def test_what_was_entered_between_the_correction_and_the_fatal_answer_is_kept(tmp_path):
    commands, correction, fatal = FATAL_ROLLS["death-saves"]
    with Campaign.new(path := tmp_path / "night", "death-saves") as campaign:
        game("death-saves", f"{commands}; pass 1h; {correction}; add Bob hp=30; Bob 4", campaign)
    with Campaign.open(path) as campaign:
        campaign.do(f"roll Ann {fatal}")
        assert (campaign["Ann"]["dead"], campaign["Bob"]["hp"], campaign.view().clock) == (True, 26, HOUR)
        campaign.do("amend 8 Bob 5")
        assert (campaign["Ann"]["dead"], campaign["Bob"]["hp"], campaign.view().clock) == (True, 25, HOUR)


def test_an_answer_that_spares_her_leaves_the_rest_in_place():
    commands, correction, _ = FATAL_ROLLS["death-saves"]
    campaign = game("death-saves", f"{commands}; {correction}; roll Ann 20")
    assert (campaign["Ann"]["hp"], campaign.view().clock) == (9, 8 * HOUR)


def test_a_fatal_answer_leaves_the_rest_of_those_who_slept_with_her():
    commands, correction, fatal = FATAL_ROLLS["death-saves"]
    commands = commands.replace("sleep Ann", "add Bob hp=30 player; Bob 9; sleep Ann,Bob")
    campaign = game("death-saves", f"{commands}; {correction}; roll Ann {fatal}")
    assert (campaign["Ann"]["dead"], campaign["Bob"]["hp"], campaign.view().clock) == (True, 30, 8 * HOUR)


# Other writers


@pytest.fixture
def path(tmp_path):
    with Campaign.new(tmp_path / "shared", "srd5") as campaign:
        game("srd5", "add Ann hp=20; add Bob hp=20; Ann 2; Ann 3", campaign)
    return tmp_path / "shared"


@pytest.mark.parametrize(
    ("own_connection", "command", "expected"),
    [
        (True, "Bob 4", {"Ann": 20 - 9 - 3, "Bob": 16}),
        # This fills her up as entered, and not as corrected.
        (True, "heal Ann 10", {"Ann": 20 - 9 - 3 + 10, "Bob": 20}),
        (False, "heal Ann 10", {"Ann": 20 - 9 - 3 + 10, "Bob": 20}),
        (True, "undo", {"Ann": 20 - 9, "Bob": 20}),
        (True, "amend 4 Ann 5", {"Ann": 20 - 9 - 5, "Bob": 20}),
    ],
)
def test_another_writer_goes_on_during_a_correction_and_loses_nothing(path, own_connection, command, expected):
    with Campaign.open(path) as campaign, other_writer() as writer:
        writer.during_the_next_replay(path if own_connection else campaign, command)
        correction = campaign.amend(3, "Ann 9")
    with Campaign.open(path) as campaign:
        assert hp(campaign) == expected
        assert (writer.entries[0].number, correction.number, campaign.check()) == (5, 6, 6)


def test_undoing_the_correction_leaves_what_the_other_writer_entered(path):
    with Campaign.open(path) as campaign:
        with other_writer() as writer:
            writer.during_the_next_replay(path, "all 4")
            campaign.strike(3)
        assert hp(campaign) == {"Ann": 20 - 3 - 4, "Bob": 16}
        campaign.undo()
        assert hp(campaign) == {"Ann": 20 - 2 - 3 - 4, "Bob": 16}


def test_another_writer_goes_on_during_a_preview(path):
    with Campaign.open(path) as campaign:
        with other_writer() as writer:
            writer.during_the_next_replay(path, "Bob 4")
            campaign.amend(3, "Ann 9", dry_run=True)
        assert (hp(campaign), campaign.version) == ({"Ann": 15, "Bob": 16}, 5)


def test_another_writer_goes_on_during_a_correction_from_the_command_line(path):
    with other_writer() as writer:
        writer.during_the_next_replay(path, "heal Ann 10")
        assert call("do", path, "amend", 3, "Ann", 9).exit_code == 0
    with Campaign.open(path) as campaign:
        assert campaign["Ann"]["hp"] == 20 - 9 - 3 + 10


def confirm(campaign, preview):
    return campaign.correct(Line.parse("amend 3 Ann 9"), previewed=fingerprint(preview))


def test_a_confirmed_correction_is_saved_after_an_entry_that_does_not_change_its_preview(path):
    with Campaign.open(path) as campaign:
        preview = campaign.amend(3, "Ann 9", dry_run=True)
        game("srd5", "Ann 1; heal Ann 1", campaign)  # Her story is longer, so the rules must run again.
        with other_writer() as writer:
            writer.during_the_next_replay(path, "Bob 4")
            confirm(campaign, preview)
        assert (hp(campaign), campaign.version) == ({"Ann": 20 - 9 - 3, "Bob": 16}, 8)


def test_a_confirmed_correction_is_previewed_again_after_an_entry_that_changes_it(path):
    with Campaign.open(path) as campaign:
        preview = campaign.amend(3, "Ann 9", dry_run=True)
        game("srd5", "Ann 1; heal Ann 1", campaign)
        with other_writer() as writer, pytest.raises(Outdated):
            writer.during_the_next_replay(path, "Ann 4")
            confirm(campaign, preview)
        assert (campaign["Ann"]["hp"], campaign.version) == (20 - 2 - 3 - 4, 7)
        confirm(campaign, campaign.amend(3, "Ann 9", dry_run=True))
        assert campaign["Ann"]["hp"] == 20 - 9 - 3 - 4
