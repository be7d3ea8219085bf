"""Real dice and decisions: what a campaign does while it waits for an answer."""

import pytest

from bloodied import Campaign, Refused, run_script

HOUR = 3600
ALBERT = "add Albert hp=14 level=2 wis=18 player"
KARA = "add Kara con=14 spirit=12 multiplier=4 player"


def played(system, *commands, seed=1):
    campaign = Campaign(system, seed=seed)
    for command in commands:
        campaign.do(command)
    return campaign


@pytest.fixture
def albert():
    """At −4 he owes a wisdom check: 18 × 6/10 is 10.8, so 10 or less."""
    return played("negative-hp", ALBERT, "add Boar hp=16 wis=4", "damage Albert 18")


def dying(*commands, sheet="", seed=1):
    return played("death-saves", f"add Cora hp=20 player {sheet}", "set Cora hp=0", *commands, seed=seed)


def test_a_question_shows_the_need_and_what_led_to_it(albert):
    question = albert["Albert"].question
    assert (question.rule, question.sides, question.need) == ("NH-5", (20,), "Needs 10 or less")
    assert albert.log()[-1].questions == albert.view().questions == {"Albert": question}
    assert "14 → −4" in str(albert.log()[-1])


@pytest.mark.parametrize(
    ("sheet", "asked"), [("player", True), ("", False), ("player dice=auto", False), ("dice=ask", True)]
)
def test_players_are_asked_and_others_roll_unless_the_sheet_says_otherwise(sheet, asked):
    campaign = played("negative-hp", f"add Albert hp=14 level=2 wis=18 {sheet}", "damage Albert 18")
    assert bool(campaign["Albert"].question) == asked


def test_a_face_given_with_the_command_needs_no_question():
    card = played("negative-hp", ALBERT, "damage Albert 18 rolls=11")["Albert"]
    assert (card.question, card["status"]) == (None, "unconscious")


def test_a_check_that_no_face_could_change_is_not_asked_for():
    card = played("negative-hp", "add Dim hp=1 wis=3 player", "damage Dim 9")["Dim"]
    assert (card.question, card["status"]) == (None, "unconscious")


def test_an_open_question_blocks_nobody_else(albert):
    albert.do("damage Boar 5")
    for _ in range(3):
        albert.next()
    view = albert.view()
    assert (view["Boar"]["hp"], view.round, view.clock, list(view.questions)) == (11, 2, 6, ["Albert"])


def test_later_commands_queue_behind_the_question_in_order(albert):
    albert.do("damage Albert 1")
    albert.do("heal Albert 2")
    assert albert["Albert"].waiting == 2
    albert.roll("Albert", 10)
    assert (albert["Albert"]["hp"], albert["Albert"].question.need) == (-4, "Needs 9 or less")
    albert.roll("Albert", 9)
    assert (albert["Albert"]["hp"], albert["Albert"]["conscious"], albert["Albert"].question) == (-3, True, None)


def test_a_queued_command_that_no_longer_applies_is_dropped_aloud():
    campaign = dying("turn Cora", "aid Cora total=15")
    assert "no longer applies" in str(campaign.roll("Cora", 20))
    assert (campaign["Cora"]["hp"], campaign["Cora"].waiting) == (1, 0)


def test_a_question_and_its_queue_survive_a_restart(tmp_path):
    with Campaign.new(tmp_path / "c", "negative-hp") as campaign:
        for command in ALBERT, "damage Albert 3d6 rolls=6,6,6", "heal Albert 1d8 rolls=7":
            campaign.do(command)
    with Campaign.open(tmp_path / "c") as campaign:
        assert campaign["Albert"].question.need == "Needs 10 or less"
        campaign.roll("Albert", 11)
        assert (campaign["Albert"]["hp"], campaign["Albert"]["status"]) == (3, "ok")


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ("9", (0, 1, 0)),
        ("10", (1, 0, 0)),
        ("20", (0, 0, 1)),
        ("8 bonus=2", (1, 0, 0)),
        ("18 bonus=2", (0, 0, 1)),
        ("10 bonus=-1", (0, 1, 0)),
        ("total=9", (0, 1, 0)),
        ("total=17", (1, 0, 0)),
        ("total=23", (0, 0, 1)),
        ("pass", (1, 0, 0)),
        ("fail", (0, 1, 0)),
    ],
)
def test_a_check_takes_a_face_a_bonus_a_total_or_a_verdict(answer, outcome):
    card = dying("turn Cora", f"roll Cora {answer}")["Cora"]
    assert (card["successes"], card["failures"], card["hp"]) == outcome


@pytest.mark.parametrize(
    ("answer", "conscious"), [("12 bonus=2", True), ("13 bonus=2", False), ("pass", True), ("fail", False)]
)
def test_a_bonus_helps_a_roll_under_check_too(albert, answer, conscious):
    albert.do(f"roll Albert {answer}")
    assert albert["Albert"]["conscious"] == conscious


def test_auto_rolls_the_die_and_plays_by_its_face(albert):
    (throw,) = albert.roll("Albert", "auto").throws
    assert (albert["Albert"].question, albert["Albert"]["conscious"]) == (None, throw.face <= 10)


@pytest.mark.parametrize(
    "command",
    [
        "roll Albert 0",
        "roll Albert 21",
        "roll Albert 3,4",
        "roll Albert",
        "roll Albert 3 total=4",
        "roll Albert pass bonus=1",
        "choose Albert none",
        "roll Boar 3",
        "damage Albert 1 rolls=3",
    ],
)
def test_a_bad_answer_is_refused_and_the_question_stays(albert, command):
    before = albert.view()
    with pytest.raises(Refused):
        albert.do(command)
    assert albert.view() == before


def test_faces_may_be_given_one_at_a_time():
    campaign = dying("aid Cora total=7", "turn Cora")  # Missed by 5: a Fate Die.
    assert campaign["Cora"].question.sides == (20, 20)
    campaign.roll("Cora", 4)
    assert campaign["Cora"].question.sides == (20,)
    campaign.roll("Cora", 19)
    assert (campaign["Cora"]["failures"], campaign["Cora"]["fate-dice"]) == (1, 0)


def test_a_roll_that_is_no_check_takes_no_verdict():
    campaign = played("death-saves", "add Cora hp=20 player", "damage Cora 7 fire")
    assert campaign["Cora"].question.sides == (10,)
    with pytest.raises(Refused, match="faces alone"):
        campaign.roll("Cora", "pass")


def test_a_decision_offers_what_the_creature_has_and_comes_before_the_roll():
    campaign = dying("turn Cora", sheet="might=1 willpower=1")
    assert campaign["Cora"].question.answers == ("might", "willpower", "none")
    for wrong in "choose Cora stamina", "roll Cora 12":
        with pytest.raises(Refused):
            campaign.do(wrong)
    campaign.choose("Cora", "MIGHT")
    campaign.roll("Cora", 8)
    assert [campaign["Cora"][fact] for fact in ("might", "willpower", "successes")] == [0, 1, 1]


def test_choosing_none_spends_nothing():
    card = dying("turn Cora", "choose Cora none", "roll Cora 8", sheet="might=1")["Cora"]
    assert (card["might"], card["failures"]) == (1, 1)


def test_the_gm_is_asked_for_the_minimum_of_a_hit_that_dr_stops():
    orc = "add Orc con=10 spirit=10 hp=20 dr=natural:5"
    campaign = played("mortal-wounds", orc, "damage Orc 4")
    question = campaign["Orc"].question
    assert (question.rule, question.kind, question.default) == ("MW-5", "number", "1")
    for wrong in "choose Orc many", "choose Orc -1", "roll Orc auto":
        with pytest.raises(Refused):
            campaign.do(wrong)
    campaign.choose("Orc", 3)
    assert (campaign["Orc"]["hp"], campaign["Orc"]["nonlethal"]) == (20, 3)
    with pytest.raises(Refused, match=r"Line 3.*min="):
        run_script(f"system mortal-wounds\n{orc}\ndamage Orc 4")


def test_an_open_question_keeps_the_options_that_it_was_asked_under():
    # MW-15 at −5 needs 16 with four Wounds. At −6 it needs 13 without them.
    campaign = played("mortal-wounds", KARA, "damage Kara 61", "turn Kara", "option wounds-hinder-recovery=no")
    campaign.roll("Kara", 15)
    assert (campaign["Kara"]["hp"], campaign["Kara"]["stable"]) == (-6, False)
    assert campaign.turn("Kara").questions["Kara"].need.startswith("Needs 13 or more")


def test_undoing_an_answer_opens_the_question_again(albert):
    before = albert.view()
    albert.roll("Albert", 20)
    albert.undo()
    assert albert.view() == before


def test_undo_and_dry_runs_cannot_fish_for_a_better_roll():
    campaign = played("death-saves", "add Goblin hp=9000 count=2")
    first = campaign.do("damage g1 3d1000", dry_run=True).throws
    for _ in range(2):
        campaign.do("damage g2 1d1000")
        assert [throw.face for throw in campaign.do("damage g1 3d1000").throws] == [throw.face for throw in first]
        campaign.undo()
    campaign.redo()
    assert [throw.face for throw in campaign.do("damage g1 3d1000").throws] != [throw.face for throw in first]


def test_pass_stops_at_a_question_and_goes_on_at_each_answer():
    campaign = dying("pass 2h")
    for clock in 6, 12, 18:
        assert (campaign.view().clock, campaign.view().time_kept) == (clock, 2 * HOUR - clock)
        campaign.roll("Cora", 10)
    # Stable from the 18th second, she has had one full hour of rest.
    assert (campaign.view().clock, campaign.view().time_kept, campaign["Cora"]["hp"]) == (2 * HOUR, 0, 1)


def test_pass_stops_short_of_a_players_death_so_that_a_potion_is_in_time():
    # With one Mortal Wound to die of and no hope of the Body Save, bleeding kills her on her next turn.
    commands = f"{KARA} mortal-limit=1 body-save=-20 dice=auto", "damage Kara 81", "effect Kara Cut continuous=1 for=1r"
    campaign = played("mortal-wounds", *commands, "pass 8h")
    assert (campaign["Kara"]["dead"], campaign["Kara"]["hp"]) == (False, -25)
    assert campaign.view().clock < 6 and campaign.view().clock + campaign.view().time_kept == 8 * HOUR
    campaign.do("resume")
    assert (campaign["Kara"]["dead"], campaign.view().clock) == (True, 8 * HOUR)
    campaign.undo()
    campaign.do("heal Kara 40")
    campaign.do("resume")
    assert (campaign["Kara"]["hp"], campaign.view().clock) == (14, 8 * HOUR)


def test_pass_does_not_stop_for_a_foes_death():
    campaign = played("mortal-wounds", "add Orc con=10 spirit=10 hp=5", "effect Orc Cut continuous=5", "pass 1h")
    assert (campaign["Orc"]["dead"], campaign.view().clock) == (True, HOUR)


def test_resume_waits_for_the_answer_unless_it_is_auto():
    campaign = dying("pass 1h", sheet="death-saves=100")
    with pytest.raises(Refused, match="Cora"):
        campaign.do("resume")
    campaign.do("resume auto")
    assert (campaign.view().clock, campaign.view().questions) == (HOUR, {})
    assert campaign["Cora"]["status"] in ("stable", "ok")
    campaign.do("heal Cora 1")
    campaign.do("set Cora hp=0")
    assert campaign.turn("Cora").questions


def test_abandon_drops_the_time_and_the_rest_but_not_the_question():
    campaign = dying("add Dov hp=30", "damage Dov 9", "sleep Dov 8h", "abandon", "roll Cora 20")
    assert (campaign.view().clock, campaign.view().time_kept, campaign["Cora"]["hp"]) == (6, 0, 1)
    campaign.do("pass 8h")
    assert campaign["Dov"]["hp"] == 21


@pytest.mark.parametrize("command", ["resume", "resume auto", "abandon"])
def test_there_is_nothing_to_resume_or_abandon_unless_time_stopped(albert, command):
    with pytest.raises(Refused, match="No time"):
        albert.do(command)
