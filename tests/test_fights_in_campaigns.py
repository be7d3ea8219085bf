"""Attacks, initiatives and prepared encounters in a campaign: real dice, corrections, plug-ins and big tables."""

from dataclasses import replace as changed
from typing import Annotated
from unittest.mock import patch

import pytest
from playing import played
from toy_systems import Dispel, Effect, Sheet, State, damage, dispel, gain, grant, register, toy

import bloodied
from bloodied import Campaign, Refused, run_script
from bloodied.conformance import odds_checks
from bloodied.engine import registry
from bloodied.errors import Broken
from bloodied.kit import Command, Verb, Whole, YesNo, replace
from bloodied.table import play, turn_order

ANN, BO, ORC = "add Ann hp=30 ac=14 player", "add Bo hp=20 ac=12 player", "add Orc hp=15 ac=13"
AXE, FIRE = "action Orc Axe 1d12+3 to-hit=5", "action Orc Fire 30 save=dex:12"


def table(*commands):
    """The commands are entries 4 and up."""
    return played("srd5", ANN, BO, ORC, *commands)


def hp(campaign):
    return {card.name: card["hp"] for card in campaign.view().creatures}


def order(campaign):
    return [card.name for card in campaign.view().turn_order]


def turns(campaign, count):
    return [(campaign.do("next"), campaign.view().turn)[1] for _ in range(count)]


# Real dice


def test_attacks_wait_behind_a_save_across_a_restart_and_land_in_order(tmp_path):
    with Campaign.new(path := tmp_path / "game", "srd5") as campaign:
        played("", ANN, ORC, FIRE + " half", "action Orc Salve 4 heals", campaign=campaign)
        played(
            "", "action Orc Jab 2 chance=100% times=2", "attack Orc Ann Fire", "attack Orc Ann Salve", campaign=campaign
        )
        assert (campaign["Ann"]["hp"], campaign["Ann"].question.why) == (30, "Dex save")
        campaign.do("attack Orc Ann Jab")
    with Campaign.open(path) as campaign:
        campaign.do("roll Ann 12")
        assert (campaign["Ann"]["hp"], campaign.view().questions) == (30 - 15 + 4 - 2, {})


@pytest.mark.parametrize(
    ("answer", "initiative"),
    [("roll Ann 9", 9 + 2), ("roll Ann total=9", 9), ("roll Ann 9 bonus=-3", 8), ("initiative Ann 4", 4)],
)
def test_a_player_is_asked_for_initiative(answer, initiative):
    campaign = table("set Ann initiative-bonus=2", "initiative Ann roll", "damage Ann 3", answer)
    assert (campaign["Ann"].initiative, campaign["Ann"]["hp"], campaign.view().questions) == (initiative, 27, {})


def test_an_open_initiative_question_keeps_the_bonus_that_it_named():
    assert table("initiative Ann roll", "set Ann initiative-bonus=2", "roll Ann 9")["Ann"].initiative == 9


def test_an_initiative_roll_that_must_wait_says_so():
    assert "Initiative waits for an answer" in str(table(FIRE, "attack Orc Ann").do("initiative Ann roll"))


def test_nobody_is_put_beside_one_who_has_yet_to_roll():
    with pytest.raises(Refused, match="Ann has yet to roll initiative"):
        table("initiative Ann roll", "initiative Orc before=Ann")


def test_a_use_that_waits_behind_a_question_is_spent():
    campaign = table("action Ann Zap 2 uses=1", "initiative Ann roll", "attack Ann Orc Zap")
    with pytest.raises(Refused, match="Zap is spent"):
        campaign.do("attack Ann Orc Zap")
    played("", "encounter start", "attack Ann Orc Zap", "roll Ann 5", campaign=campaign)
    assert campaign["Orc"]["hp"] == 15 - 2 - 2


def test_passing_time_asks_for_a_recharge_and_refills_a_daily_counter():
    campaign = table("action Ann Zap 2 recharge=5", "counter Ann Ki 2 refill=day", "attack Ann Orc Zap", "use Ann Ki")
    played("", "days 1", "roll Ann 4", campaign=campaign)
    assert (campaign.view().clock, len(campaign["Ann"].used)) == (12, 2)
    campaign.do("roll Ann 5")
    assert (campaign.view().clock, campaign["Ann"].used) == (24 * 3600, ())


def test_a_turn_that_rolls_a_recharge_does_not_say_that_nothing_changes():
    campaign = table("action Orc Zap 2 recharge=5", "attack Orc Ann Zap")
    assert "Nothing changes" not in str(campaign.do("turn Orc rolls=5"))
    assert str(campaign.do("turn Orc")) == "Orc: Nothing changes."


@pytest.mark.parametrize("label", ["Stunned", "Dazed"])
def test_a_condition_that_is_put_on_again_does_not_end(label):
    said = str(table(f"condition Orc {label} shown").do(f"condition Orc {label}"))
    assert "ends" not in said and f"Players no longer see {label}" in said


def test_a_marker_joins_no_side():
    with pytest.raises(Refused, match="A marker has no sheet"):
        table("marker Lair", "set Lair player")


# Corrections


@pytest.mark.parametrize(
    ("correction", "expected"),
    [
        ("amend 5 attack Orc Bo", {"Ann": 30, "Bo": 20 - 5, "Orc": 15}),
        ("amend 5 attack Orc Bo,Orc", {"Ann": 30, "Bo": 20 - 5, "Orc": 15 - 9}),
        ("strike 1", {"Bo": 20 - 5, "Orc": 15}),
        ("insert 5 set Ann ac=21", {"Ann": 30, "Bo": 20 - 5, "Orc": 15}),
        ("amend 4 action Orc Axe 1d12+4 to-hit=5", {"Ann": 30 - 10, "Bo": 20 - 6, "Orc": 15}),
        ("insert 5 damage Orc 15", {"Ann": 30, "Bo": 20, "Orc": 0}),
    ],
)
def test_an_attacks_dice_stay_with_their_target_or_go_to_the_one_in_its_place(correction, expected):
    campaign = table(AXE, "attack Orc party rolls=15,6,12,2")
    before = campaign.view()
    campaign.do(correction)
    assert hp(campaign) == expected
    campaign.undo()
    assert campaign.view() == before


def test_a_player_is_not_told_the_attack_dice_that_a_correction_voids():
    campaign = table(AXE, "attack Orc Ann rolls=15,6")
    assert "No longer needed, against Ann: Damage (6)." in str(campaign.do("insert 5 set Ann ac=21"))
    assert "No longer needed" not in repr(campaign.player_view("Ann"))


@pytest.mark.parametrize(
    "dropping",
    [
        ["roll Ann 11"],
        ["roll Ann 12", "amend 8 roll Ann 11"],
        ["roll Ann 12", "strike 8", "roll Ann 11"],
        ["roll Ann 12", "amend 5 action Orc Fire 30 save=con:12", "roll Ann 11"],
    ],
)
def test_an_attack_is_taken_back_once_its_attacker_is_known_to_have_been_down(dropping):
    campaign = table("action Ann Cut 4", FIRE, "attack Orc Ann", "attack Ann Orc", *dropping)
    assert hp(campaign) == {"Ann": 0, "Bo": 20, "Orc": 15}


def test_the_same_while_that_attack_still_waits_behind_its_targets_question():
    campaign = table("action Ann Cut 4", FIRE, "attack Orc party", "attack Ann Bo", "roll Ann 11", "roll Bo 12")
    assert hp(campaign) == {"Ann": 0, "Bo": 20, "Orc": 15}


def test_the_same_when_that_attack_has_hit_and_its_target_owes_a_roll_for_the_hit():
    campaign = table("action Ann Cut 4", FIRE, "concentrate Bo Bless", "attack Orc Ann", "attack Ann Bo", "roll Ann 11")
    assert (hp(campaign), campaign.view().questions) == ({"Ann": 0, "Bo": 20, "Orc": 15}, {})


def test_the_same_when_a_number_withdraws_the_roll_that_the_blow_waited_for():
    campaign = table("action Ann Cut 4", "initiative Ann roll", "damage Ann 30", "attack Ann Orc", "initiative Ann 5")
    assert (hp(campaign), campaign["Ann"].initiative) == ({"Ann": 0, "Bo": 20, "Orc": 15}, 5)
    campaign.do("amend 6 damage Ann 29")
    assert hp(campaign) == {"Ann": 1, "Bo": 20, "Orc": 11}
    campaign.do("strike 8")
    assert (campaign["Ann"].question.why, campaign["Ann"].initiative) == ("Initiative", None)


@pytest.mark.parametrize("correction", ["damage Bo 1", "amend 7 next", "insert 4 marker Lair", "amend 8 roll Ann 19"])
def test_one_whose_initiative_came_after_its_place_had_gone_by_waits_a_round(correction):
    campaign = table("initiative Orc 10", "initiative Bo 5", "initiative Ann roll", "next", "roll Ann 20", correction)
    assert campaign.view().turn == "Orc"
    assert [name for name in turns(campaign, 3) if name != "Lair"][:2] == ["Bo", "Ann"]
    assert campaign.view().round == 2


@pytest.mark.parametrize("before", [1, 2, 3])
def test_a_place_beside_another_survives_an_inserted_add(before):
    campaign = table("initiative all 10", "initiative Orc before=Bo", f"insert {before} add Imp hp=3")
    names = order(campaign)
    assert names.index("Orc") + 1 == names.index("Bo") > names.index("Ann")


def test_a_newcomer_does_not_inherit_the_place_beside_one_that_has_left():
    campaign = table("initiative all 10", "initiative Ann after=Orc", "remove Orc", "add Imp hp=3", "initiative Imp 10")
    assert order(campaign) == ["Bo", "Ann", "Imp"]


def test_a_place_beside_one_that_a_correction_leaves_owing_is_settled_by_the_answer():
    campaign = table(
        FIRE, "initiative Ann roll together rolls=7", "initiative Bo before=Ann", "insert 5 attack Orc Ann"
    )
    campaign.do("roll Ann 12")
    assert (campaign["Bo"].initiative, order(campaign)) == (7, ["Bo", "Ann", "Orc"])


def test_a_use_comes_back_if_its_only_target_turns_out_to_have_died():
    campaign = table("action Bo Salve 4 heals uses=1", "action Orc Doom 99 save=dex:12", "attack Orc Ann")
    played("", "attack Bo Ann Salve", "roll Ann 11", campaign=campaign)
    assert (campaign["Ann"]["dead"], campaign["Bo"].used) == (True, ())


def test_one_that_a_corrected_preparation_brings_in_joins_later_groups():
    campaign = table("add Rat hp=9 count=2 in=Pit", "encounter start Pit", "foes 1", "rats 2")
    played("", "amend 4 add Rat hp=9 count=3 in=Pit", "insert 5 add Imp hp=9 in=Pit", campaign=campaign)
    assert (campaign["Rat3"]["hp"], campaign["Imp"]["hp"]) == (9 - 1 - 2, 9 - 1)


def test_an_encounter_still_starts_when_its_preparation_is_struck():
    campaign = table("add Rat hp=9 in=Pit", "next", "next", "encounter start Pit", "next", "strike 4")
    assert (campaign.view().round, turns(campaign, 3)) == (1, ["Bo", "Orc", "Ann"])


CRYPT = ("template Rat hp=9", "action Rat Bite 2", "add Rat count=2 in=Crypt", "add Troll hp=30 in=Crypt")
WAVES = (*CRYPT, "encounter start Crypt", "Troll 1", "encounter join Crypt", "Rat3 2", "Troll2 3", "attack Rat4 Ann")
AFTER_WAVES = {"Ann": 28, "Bo": 20, "Orc": 15, "Troll": 29, "Troll2": 27, "Rat1": 9, "Rat2": 9, "Rat3": 7, "Rat4": 9}


@pytest.mark.parametrize(
    ("correction", "changes"),
    [
        ("amend 6 add Rat count=3 in=Crypt", {"Rat5": 9, "Rat6": 9}),
        ("amend 6 add Rat count=1 in=Crypt", {"Rat2": None, "Rat4": None, "Ann": 30}),
        ("insert 6 add Imp hp=3 in=Crypt", {"Imp": 3, "Imp2": 3}),
        ("insert 10 remove Troll,Rat2", {"Troll": None, "Rat2": None}),
        ("insert 8 add Rat count=1", {"Rat5": 9}),
        ("amend 5 action Rat Bite 5", {"Ann": 25}),
        ("insert 8 set Troll hp=40 in=Crypt", {"Troll": 39, "Troll2": 37}),
    ],
)
def test_a_correction_to_a_preparation_or_a_wave_renames_nobody(correction, changes):
    campaign = table(*WAVES, correction, "amend 1 " + ANN + " note=again")
    assert hp(campaign) == {name: left for name, left in (AFTER_WAVES | changes).items() if left}


def test_one_more_in_an_earlier_add_leaves_a_later_one_its_names():
    campaign = played("srd5", "add Rat hp=7 count=2", "add Rat hp=9 count=2", "Rat3 1", "amend 1 add Rat hp=7 count=3")
    assert hp(campaign) == {"Rat1": 7, "Rat2": 7, "Rat5": 7, "Rat3": 8, "Rat4": 9}


def test_taking_from_away_numbers_them_afresh():
    assert list(hp(played("srd5", "add Rat hp=7 count=1 from=5", "amend 1 add Rat hp=7 count=1"))) == ["Rat1"]


def test_the_cleared_are_within_reach():
    campaign = table(*WAVES, "encounter end clear", "amend 5 action Rat Bite 5")
    assert hp(campaign) == {"Ann": 25, "Bo": 20}
    campaign.do("amend 11 Rat3 6")
    assert "| Rat3 | 6 |" in campaign.recap("all", gm=True).markdown()


def test_one_removed_as_dead_that_now_lives_is_said_to_have_left():
    campaign = table("Orc 15", "remove dead")
    assert "Orc still leaves the table in entry 5: dead → 10 HP." in str(campaign.do("amend 4 Orc 5"))
    campaign.do("strike 5")
    assert campaign["Orc"]["hp"] == 10


def test_a_listing_is_not_put_in_the_past():
    with pytest.raises(Refused, match="changes nothing"):
        table("insert 2 encounters")


# Plug-ins


def with_verb(word):
    class Own(Command, frozen=True):
        """Regains 1 HP."""

        @classmethod
        def verb(cls):
            return word

    return toy(Verb(Own, lambda ctx, you, _: gain(you, 1)))


@pytest.mark.parametrize("word", ["attack", "action", "use", "counter", "marker", "fight", "encounters"])
def test_a_systems_own_verb_wins_for_its_creatures_alone(monkeypatch, word):
    own = register(monkeypatch, with_verb(word))
    campaign = table(f"add Toy hp=9 system={own}", "Toy 5", f"{word} Toy", f"{word} all", "amend 5 Toy 6")
    played("", "action Orc Cut 2", "attack Orc Ann", "counter Orc Ki 2", "use Orc Ki", "marker Lair", campaign=campaign)
    played("", "template Imp hp=2", "action Imp Cut 1", "add Imp in=Pit", "counter Imp Ki 1 in=Pit", campaign=campaign)
    assert (hp(campaign), "Lair" in order(campaign)) == ({"Ann": 28, "Bo": 20, "Orc": 15, "Toy": 9 - 6 + 2}, True)


class OwnSheet(Sheet, frozen=True):
    ac: Annotated[int, Whole()] = 0
    aim: Annotated[int, Whole()] = 0
    alias: Annotated[int, Whole()] = 0
    in_: Annotated[int, Whole()] = 0
    initiative_bonus: Annotated[int, Whole()] = 0
    save_bonus: Annotated[int, Whole()] = 0


class OwnState(State, frozen=True):
    sheet: OwnSheet


OWN_FIELDS = toy(sheet=OwnSheet, state=OwnState, create=lambda ctx, sheet: OwnState(sheet, sheet.hp))


@pytest.mark.parametrize("key", ["ac", "aim", "alias", "in", "initiative-bonus", "save-bonus"])
def test_a_sheets_own_field_wins_for_its_creatures_alone(monkeypatch, key):
    own = register(monkeypatch, OWN_FIELDS)
    campaign = table(f"add Toy hp=9 {key}=3 system={own}")
    assert campaign["Toy"].sheet[key] == "3"
    played(
        "", f"set Toy {key}=4", "add Imp hp=2 in=Pit", "set Imp ac=9 in=Pit", "encounter start Pit", campaign=campaign
    )
    assert (campaign["Toy"].sheet[key], campaign["Imp"].stats.ac) == ("4", 9)
    assert campaign["Toy"].stats == type(campaign["Toy"].stats)()


@pytest.mark.parametrize("where", ["", " in=Pit"])
def test_one_set_line_reaches_each_systems_own_field(where):
    campaign = played(
        "srd5", ORC + where, f"add Imp hp=9 system=death-saves{where}", f"set all save-bonus=dex:2{where}"
    )
    played(
        "", *["encounter start Pit"] * bool(where), "marker Lair", "action Lair Rocks 4 save=dex:12", campaign=campaign
    )
    campaign.do("attack Lair all rolls=10,10")
    assert (hp(campaign), campaign["Orc"].sheet["save-bonus"]) == ({"Orc": 15, "Imp": 9}, "dex:2")


class OwnEffect(Effect, frozen=True):
    shown: Annotated[bool, YesNo("it costs 1 HP")] = False


def test_an_effects_own_shown_wins_at_a_mixed_table(monkeypatch):
    def granting(ctx, you, effect):
        return grant(ctx, replace(you, hp=you.hp - effect.shown), effect)

    own = register(monkeypatch, toy(Verb(OwnEffect, granting, role="effect"), Verb(Dispel, dispel)))
    campaign = table(f"add Toy hp=9 system={own}", "effect foes Shield shown")
    assert (campaign["Toy"]["hp"], campaign["Toy"].shown, len(campaign["Orc"].shown)) == (8, (), 1)


@pytest.mark.parametrize("name", ["dead", "table", "or", "else", "Use", "Marker", "Attack", "Fight", "Encounters"])
def test_a_creature_may_be_called_by_a_word_of_the_language(name):
    commands = [f"add {name} hp=9", "add Imp hp=1", "Imp 1", f"{name} 4", f"{name} +1"]
    assert played("srd5", *commands, f"amend 4 {name} 5")[name]["hp"] == 9 - 5 + 1
    branch = [f"if {name} hp=0 or {name} hp=6", f"{name} 1", "else", f"{name} 2", "end", f"expect {name} hp=5"]
    run_script("\n".join(["system srd5", *commands, *branch]), strict=True)


def test_the_rest_of_a_creatures_attacks_pass_over_a_target_that_they_killed(monkeypatch):
    def deadly(ctx, you, hit):
        return replace(damage(ctx, you, hit), dead=True)

    own = register(monkeypatch, changed(toy(), verbs=(toy().verbs[0]._replace(rule=deadly),)))
    assert played(own, "add A hp=9", "add B hp=9", "action A Cut 2 times=2", "attack A B")["B"]["hp"] == 7


@pytest.mark.parametrize("hook", ["incapacity", "modifier", "exposure", "critical"])
@pytest.mark.parametrize("fault", [lambda *_: 1 / 0, lambda *_: None])
def test_a_faulty_hook_is_one_line_and_changes_nothing(monkeypatch, hook, fault):
    own = register(monkeypatch, toy(**{hook: fault}))
    campaign = played(own, "add A hp=9 ac=5", "action A Cut d4 to-hit=1")
    with pytest.raises(Broken, match=f"The system {own} is broken"):
        campaign.do("attack A A rolls=20,1")
    assert campaign.version == 2


def test_the_conformance_suite_plays_fights():
    scripts = [odds_checks._random_script(registry.system_named("srd5"), seed).script for seed in (2, 5, 8)]
    assert all(any(f"\n{verb} " in script for script in scripts) for verb in ("action", "attack", "fight"))


# Bad input


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("damage Rat1 3", "'Rat1' is prepared for Pit, and is not at the table"),
        ("action Rat Bite d4", "reach it with in=Pit"),
        ("set Orc ac=+2", "ac: give the new value"),
        ("set Rat hp=+2 in=Pit", "hp: give the new value"),
        ("action Orc Cut 2d6 to-hit", "to-hit needs a value"),
        ("use Orc Axe", "For that action, use attack"),
        ("template Imp hp=3 in=Pit", "A template is in no encounter"),
        ("encounter start Pit", "Rat1 cannot come in hurt as prepared"),
    ],
)
def test_a_refusal_names_its_cause(command, message):
    with pytest.raises(Refused, match=message):
        table(AXE, "add Rat hp=2 now=hp:3 count=2 in=Pit", command)


# Big tables


@pytest.mark.parametrize("command", ["initiative foes roll", "roll foes auto", "turn foes", "encounter end clear"])
def test_a_crowd_is_not_sorted_or_looked_over_once_for_each_of_its_members(command):
    campaign = table("add Rat hp=2 count=60 dice=ask", "action foes Zap 1 uses=1", "counter foes Ki 1", "use foes Ki")
    played("", "next", *["initiative foes roll"] * ("auto" in command), campaign=campaign)
    with (
        patch.object(turn_order, "in_turn_order", wraps=turn_order.in_turn_order) as sorts,
        patch.object(play, "next_instant", wraps=play.next_instant) as looks,
    ):
        campaign.do(command)
    assert sorts.call_count < 5 and looks.call_count < 200


def test_an_attack_with_too_many_dice_is_refused_before_any_is_rolled():
    with pytest.raises(Refused, match="at most 50,000 dice, and this could take 52,260"):
        table("add Rat hp=2 ac=1 count=13", "action Orc Big 200d6 to-hit=1 times=20", "attack Orc Rats")


def test_a_lone_newcomer_is_numbered_on_from_the_others_of_its_kind():
    script = "system srd5\nadd Wolf hp=5 count=2\nadd Wolf hp=9 in=Den\nencounter start Den"
    assert [card.name for card in bloodied.run_script(script).creatures] == ["Wolf1", "Wolf2", "Wolf3"]


def test_a_new_name_behind_an_alias_is_not_told_to_its_player():
    campaign = bloodied.Campaign("srd5")
    campaign.add("Cora", hp=9, player=True, alias="Mask")
    renaming = campaign.set("Cora", name="Nora")
    assert "Nora" in str(renaming)
    assert "Nora" not in repr(campaign.player_view("Nora"))
    assert "Dora" in str(campaign.amend(renaming.number, "set Cora name=Dora"))
    assert "Dora" not in repr(campaign.player_view("Dora"))
