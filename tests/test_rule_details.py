"""The parts of rules that no fact shows, so that no script can test them."""

import json

import pytest
from playing import played

from bloodied import Campaign, Refused


def wounds(campaign):
    return list(campaign["Cora"].view.lasting)


def test_ds4_records_each_wounds_type_face_and_table_entry():
    campaign = Campaign("death-saves")
    campaign.option(wound_table=json.dumps({"fire": "\n".join(f"burn {face}" for face in range(1, 11))}))
    campaign.add("Cora", hp=30)
    campaign.do("damage Cora 10 cold + 10 fire rolls=3,10")
    assert wounds(campaign) == ["Wound: cold 3", "Wound: fire 10: burn 10"]
    assert [tag.text for tag in campaign["Cora"].view.tags] == ["Wound: cold 3", "Wound: burn 10"]


@pytest.mark.parametrize(("pick", "left"), [("", ["b", "c"]), ("wound=2", ["a", "c"]), ("wound=3", ["a", "b"])])
def test_ds13_sleep_heals_the_oldest_wound_unless_one_is_picked(pick, left):
    campaign = Campaign("death-saves")
    campaign.add("Cora", hp=30, wound_threshold=1)
    campaign.do("damage Cora 1 a + 1 b + 1 c rolls=5,5,5")
    campaign.do(f"sleep Cora 8h {pick}")
    assert wounds(campaign) == [f"Wound: {kind} 5" for kind in left]


def test_bp1_a_gms_body_list_shares_hp_and_picks_locations():
    campaign = Campaign("body-parts")
    campaign.option(bodies=json.dumps({"snake": "skull:20:head,coils:50:torso,tail:30:limb"}))
    campaign.add("Asp", hp=11, body="snake")
    # 2.2, 5.5 and 3.3: the point left over goes to the largest remainder.
    assert [campaign["Asp"][part] for part in ("skull", "coils", "tail")] == [2, 6, 3]
    campaign.damage("Asp", 1, rolls=71)
    campaign.damage("Asp", 6, "internal")
    assert [campaign["Asp"][fact] for fact in ("tail", "coils", "status")] == [2, 0, "down"]
    with pytest.raises(Refused, match="sum to 99"):
        campaign.option(bodies=json.dumps({"blob": "core:99:head"}))


@pytest.mark.parametrize(
    ("damage", "action", "takes"),
    [
        (0, "cost=3", "1 round"),
        (0, "cost=4", "2 rounds"),
        (14, "cost=4", "4 rounds"),
        (17, "cost=4 partial", "5 rounds"),
    ],
)
def test_nh8_act_says_how_many_rounds_an_action_takes(damage, action, takes):
    campaign = Campaign("negative-hp")
    campaign.add("Albert", hp=10, level=1, wis=200, ap=3)
    campaign.damage("Albert", damage)
    assert f"takes {takes}." in str(campaign.do(f"act Albert {action}"))


def test_mw5_offers_the_gm_a_minimum_of_1():
    campaign = Campaign("mortal-wounds")
    campaign.add("Bryn", con=10, spirit=10, hp=20, dr="natural:5")
    assert campaign.damage("Bryn", 4).questions["Bryn"].default == "1"


def test_names_in_any_script_can_be_typed_and_abbreviated():
    campaign = Campaign("death-saves")
    campaign.do("add Любовь hp=9")
    campaign.do("add 竜 hp=9 count=2")
    campaign.do("damage люб,竜2 2")
    assert [card["hp"] for card in campaign.view().creatures] == [7, 9, 7]


def test_temporary_hp_that_the_gm_set_leave_no_tag_once_they_are_gone():
    campaign = played("mortal-wounds", "add Bryn con=12 spirit=10 hp=40", "set Bryn temp=4", "Bryn 3")
    assert [tag.text for tag in campaign["Bryn"].view.tags] == ["Temporary HP"]
    campaign.do("Bryn 1")
    assert campaign["Bryn"].view.tags == ()


@pytest.mark.parametrize(
    ("system", "sheet", "hit", "stopped"),
    [
        (
            "srd5",
            "resist=fire immune=cold now=temp:1",
            "9 fire + 2 cold",
            {"resistance": 5, "immunity": 2, "temporary HP": 1},
        ),
        ("death-saves", "armor=3", "4", {"armor": 3}),
        ("body-parts", "protection=2", "2 torso", {"protection": 2}),
        (
            "mortal-wounds",
            "con=9 spirit=9 dr=natural:3 resist=fire:1 absorb=fire:2 vulnerable=fire:1 now=temp:4",
            "9 + 5 fire",
            {"Damage Reduction": 3, "Resistance": 1, "Absorption": 2, "temporary HP": 4},
        ),
    ],
)
def test_every_defence_has_its_share_in_a_recap(system, sheet, hit, stopped):
    assert played(system, f"add Ann hp=50 {sheet} player", f"Ann {hit}").recap().creatures[0].stopped == stopped


@pytest.mark.parametrize(
    ("effect", "then", "in_danger"),
    [
        ("continuous=1", "next", True),
        ("con=1", "damage Bryn 40", True),  # Its last 3 HP are the effect's.
        ("con=1", "damage Bryn 39", False),
        ("spirit=1", "drain Bryn spirit 10", True),
        ("spirit=1", "drain Bryn spirit 9", False),
        ("con=-1", "next", False),
        ("temp=1", "next", False),
    ],
)
def test_which_effects_could_kill_one_that_is_on_its_feet(effect, then, in_danger):
    moves = "add Bryn con=12 spirit=10 hp=40", "effect Bryn Light", f"effect Bryn Other {effect} for=9r"
    (later,) = played("mortal-wounds", *moves, then).table().creatures.values()
    assert later.system.in_danger(later.state) == in_danger
    (bryn,) = played("mortal-wounds", *moves).table().creatures.values()
    assert bryn.system.mended(bryn.state) == ("continuous" not in effect)


@pytest.mark.parametrize(
    ("system", "sheet", "command", "rule"),
    [("srd5", "", "temp Ann 2", "S5-2"), ("mortal-wounds", "con=9 spirit=9 mana=2", "spend Ann mana", "MW-28")],
)
def test_a_change_of_points_cites_its_rule(system, sheet, command, rule):
    assert f"[{rule}]" in str(played(system, f"add Ann hp=9 {sheet}").do(command))


def test_max_hp_says_that_it_wins_over_a_multiplier_given_with_it():
    campaign = played("mortal-wounds", "add Kara con=10 spirit=10 multiplier=3")
    assert "not the HP multiplier or bonus given with it. They are now 4 and 7." in str(
        campaign.do("set Kara max-hp=47 multiplier=5")
    )
    assert "multiplier" not in str(campaign.do("set Kara max-hp=50"))


def test_a_fall_is_told_in_the_unit_that_it_was_given_in():
    campaign = Campaign("body-parts")
    campaign.do("add Bryn hp=60")
    assert "Falls 70 feet: the 20 m column" in str(campaign.do("fall Bryn 70ft"))


def test_a_long_question_has_a_short_title_and_its_answer_is_stored_under_the_whole():
    campaign = Campaign("death-saves")
    for line in "add Cora hp=9 might=1 player", "set Cora hp=0", "turn Cora":
        campaign.do(line)
    question, whole = campaign["Cora"].question, "Spend a point for +2 on the Death Saving Throw?"
    assert (question.why, question.notes[-1].text) == ("Spend a point?", whole)
    assert campaign.do("choose Cora none").throws[0].purpose == f"DS-7 {whole}"
