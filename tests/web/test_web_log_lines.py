"""Each line of the log is true of what happened; so are previews and recaps."""

import re

import pytest

from bloodied import Campaign
from bloodied.web.log.entry_words import in_brief
from bloodied.web.rendering import spaced

TROLL = "add Troll hp=84; add Cora hp=58 ac=18; action Troll Claw 2d6+4 slashing to-hit=7 times=2"
ALBERT = "add Albert hp=11 wis=12 player; Albert 15"
FINN = "add Finn hp=5 wound-threshold=9 player; add Cora hp=9 wound-threshold=9; Cora 8; Finn 5; turn Finn"


def last_line(system, commands):
    campaign = Campaign(system, seed=1)
    *_, last = map(campaign.do, commands.split("; "))
    return in_brief(last, campaign.table().systems)


@pytest.mark.parametrize(
    ("system", "commands", "said"),
    [
        ("mortal-wounds", "add Dov hp=13 con=10 spirit=10 player; Dov 40 cold; roll Dov 2", "Mortal Wound 1 of 3"),
        ("srd5", "add Cora hp=20; add Bat hp=1; Bat 5; Cora,Bat 2", "Cora takes 2 damage: 20 → 18 HP; Bat passed over"),
        ("srd5", "add Ann hp=9; pass 1d23h59m59s", "About 2 days pass."),
        ("srd5", f"{TROLL}; attack Troll Cora rolls=1,20,1,1,1,1", "misses Cora with Claw, then hits with Claw (crit"),
        ("srd5", f"{TROLL}; effect Cora Rage", "Effect on Cora: Rage."),
        ("srd5", f"{TROLL}; turn Cora", "Start of Cora’s turn."),
        ("srd5", "add Goblin hp=7 count=14; Goblins 20 fire", "Goblin3 and 11 others take 20 fire: all die."),
        ("negative-hp", f"{ALBERT}; roll Albert fail", "Albert fails the Wisdom check to stay conscious: 11 → −4 HP"),
        (
            "negative-hp",
            f"{ALBERT}; damage Albert 1; roll Albert 11",
            "Then, for Albert: −4 → −5 HP. Scores and action points at 5/10",
        ),
        (
            "death-saves",
            f"{FINN}; rest Cora 2h; roll Finn 11; roll Finn 12; roll Finn 13",
            "stable, and unconscious. Then about 2 hours pass: Cora 1 → 3 HP; Finn 0 → 1 HP.",
        ),
    ],
)
def test_a_line_says_what_happened(system, commands, said):
    assert said in last_line(system, commands)


def test_an_edit_is_told_once():
    assert last_line("srd5", "add Dov hp=9; set Dov ac=12") == "Edit Dov: AC 12."


def test_a_wound_is_named_beside_its_own_roll_and_for_each_of_several_foes():
    tables = {kind: [f"{kind} wound {word}" for word in "abcdefghij"] for kind in ("slashing", "fire")}
    rules = "[death-saves.wound-table]\n" + "\n".join(f"{kind} = {each}" for kind, each in tables.items())
    campaign = Campaign("death-saves")
    campaign.apply_house_rules(rules)
    commands = "add Cora hp=21 player", "Cora 12 slashing + 7 fire", "roll Cora 3", "roll Cora 7"
    *_, first, second = (in_brief(campaign.do(each)) for each in commands)
    assert re.findall(r"\w+ wound \w", first) == ["slashing wound c"]
    assert re.findall(r"\w+ wound \w", second) == ["fire wound g"]
    campaign.do("add Imp hp=12 count=3")
    assert re.findall(r"fire wound (\w)", in_brief(campaign.do("Imps 9 fire rolls=1,2,3"))) == ["a", "b", "c"]


def test_a_name_has_room_before_its_number_and_dice_have_none():
    assert spaced("<b> Toad12: d10, 2d6+1, d4") == '&lt;b&gt; Toad<span class="n">12</span>: d10, 2d6+1, d4'


def test_a_preview_says_which_blow_goes_another_way_and_names_what_turns_true():
    campaign = Campaign("srd5")
    for each in [*TROLL.split("; "), "attack Troll Cora Claw rolls=11,5,3"]:
        campaign.do(each)
    said = str(campaign.do("insert 4 set Cora ac=19"))
    assert "against Cora: “Troll hits with Claw” is now “Troll misses with Claw”." in said
    assert "No longer needed, against Cora: Damage (5 and 3)." in said

    campaign = Campaign("mortal-wounds")
    for each in "add Dov hp=13 con=10 spirit=10", "Dov 1":
        campaign.do(each)
    assert not re.search("no → yes|Now dying", str(campaign.do("amend 2 Dov 15")))


def test_a_recap_counts_rounds_and_names_the_unhurt_but_not_the_hidden():
    campaign = Campaign("srd5")
    cast = "add Ann hp=9 player", "add Bob hp=9 player", "add Spy hp=9 player hidden"
    order = "initiative Ann 9", "initiative Bob 5", "initiative Spy 7"
    for each in *cast, *order, "next", "Ann 2", "next", "next", "next", "encounter end", "add Late hp=9 player":
        campaign.do(each)
    text = campaign.recap().markdown()
    assert ", for 2 rounds." in text
    assert "**Neither hurt nor healed:** Bob." in text
    assert sorted(campaign.recap(gm=True).untouched) == ["Bob", "Spy"]
