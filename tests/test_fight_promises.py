"""What the rules of turns, encounters and fights promise that a script cannot see: questions, words and odds."""

import json
from fractions import Fraction

import pytest
from playing import call, played

from bloodied import Campaign, Refused, run_script

DUEL = (
    "add Ann hp=2 ac=10 player",
    "add Orc hp=2 ac=10",
    "action all Punch 2 chance=50%",
    "initiative Ann 20",
    "initiative Orc 10",
)


def order(campaign):
    return [(card.name, card.initiative) for card in campaign.view().turn_order]


def fighters(odds):
    return {each.name: (each.drops.fraction, each.dies.fraction) for each in odds.creatures}


def test_players_are_asked_for_their_initiative_and_others_roll():
    campaign = played("srd5", "add Ann hp=9 initiative-bonus=-3 player", "add Orc hp=9", "initiative all roll")
    assert campaign["Ann"].question.sides == (20,)
    assert campaign["Orc"].initiative in range(1, 21)
    campaign.roll("Ann", 1)
    assert campaign["Ann"].initiative == -2


def test_one_placed_beside_another_takes_its_number():
    campaign = played("srd5", *DUEL, "add Imp hp=1 initiative-bonus=9", "initiative Imp after=Ann")
    assert order(campaign) == [("Ann", 20), ("Imp", 20), ("Orc", 10)]


def test_players_see_the_alias_and_only_the_shown_conditions():
    campaign = played("srd5", *DUEL, "set Orc alias=Shape", "condition Orc Prone shown", "condition Orc Cursed")
    played("srd5", "next", "next", "attack Orc Ann rolls=1", "damage Orc 1", campaign=campaign)
    seen = campaign.player_view("Ann")
    assert (seen.turn, seen.creatures[1].name, seen.creatures[1].conditions) == ("Shape", "Shape", ("Prone",))
    for text in repr(seen), campaign.recap().markdown():
        assert "Shape" in text and "Orc" not in text and "Cursed" not in text


def test_the_prepared_are_listed_but_no_player_sees_them():
    campaign = played("srd5", *DUEL, "add Ghoul hp=9 count=4 in=Crypt")
    listing = str(campaign.do("encounters"))
    assert "Crypt" in listing and "Ghoul" in listing
    assert "Ghoul" not in repr(campaign.player_view("Ann"))


def test_starting_an_encounter_during_another_says_that_it_ends():
    campaign = played("srd5", *DUEL)
    assert "ends" not in str(campaign.do("encounter start"))
    assert "ends" in str(campaign.do("encounter start"))


def test_the_removed_stay_in_recaps_and_within_reach_of_corrections_and_undo():
    campaign = played("srd5", *DUEL, "encounter start")
    hit = campaign.damage("Orc", 2)
    campaign.do("encounter end clear")
    assert "Orc" in campaign.recap(gm=True).markdown()
    campaign.undo()
    assert campaign["Orc"]["dead"]
    campaign.redo()
    campaign.amend(hit.number, "damage Orc 1")
    assert [(each.damage, each.died) for each in campaign.recap(gm=True).creatures if each.name == "Orc"] == [
        (1, False)
    ]


def test_a_player_is_asked_for_a_save_but_not_for_an_attack():
    campaign = played("srd5", *DUEL, "action Ann Sword 1 to-hit=0", "action Orc Net 1 save=dex:12")
    assert not campaign.attack("Ann", "Orc", "Sword").questions
    assert list(campaign.attack("Orc", "Ann", "Net").questions) == ["Ann"]
    campaign.roll("Ann", 11)
    assert campaign["Ann"]["hp"] == 1


@pytest.mark.parametrize("action", ["action Ann Sword 1", "action all Sword 1 to-hit=0"], ids=["no action", "no ac"])
def test_a_refused_fight_names_all_who_are_at_fault(action):
    lines = ["add Ann hp=2 ac=10 player", "add Orc hp=2", "add Imp hp=2", action]
    with pytest.raises(Refused, match="Orc and Imp"):
        run_script("\n".join(["system srd5", *lines, "fight"]))
    with pytest.raises(Refused, match="Orc and Imp"):
        played("srd5", *lines).fight_odds()


def test_one_who_is_healed_again_has_still_dropped():
    """The Orc has one try at felling Bo. Ann then heals him, and kills the Orc in the same turn."""
    odds = played(
        "srd5",
        "add Ann hp=9 player",
        "add Bo hp=2 aim=none player",
        "add Orc hp=1 aim=weakest",
        "action Orc Axe 2 chance=30%",
        "action Ann Word 1 heals quick",
        "action Ann Sword 1",
        "initiative Orc 20",
        "initiative party 10",
    ).fight_odds()
    assert fighters(odds) == {"Ann": (0, 0), "Bo": (Fraction(3, 10), 0), "Orc": (1, 1)}
    assert [each.hp for each in odds.creatures] == pytest.approx([9, 1.7, 0])
    assert (odds.party_wins.fraction, odds.anyone_dies.fraction) == (1, 0)


def test_the_odds_are_as_of_the_moment_that_the_fight_stops():
    """The dying make no more saves, and a member who was dead before is no new death."""
    campaign = played("srd5", *DUEL, "add Bo hp=1 player", "kill Bo", "action Orc Punch 2")
    odds = campaign.fight_odds()
    assert (odds.party_wins.fraction, odds.party_falls.fraction) == (Fraction(1, 2), Fraction(1, 2))
    assert odds.anyone_dies.fraction == 0
    assert fighters(odds)["Ann"] == (Fraction(1, 2), 0)


def test_a_party_that_falls_with_its_last_foe_has_not_won():
    """All that is left of Ann's maximum HP hangs on the Orc's concentration."""
    spell = "concentrate Orc Gift", "effect Ann Gift max-hp=+5 by=Orc", "drain Ann 2"
    odds = played("srd5", *DUEL, "action Ann Punch 2", *spell).fight_odds()
    assert (odds.party_wins.fraction, odds.party_falls.fraction, odds.anyone_dies.fraction) == (0, 1, 1)


def test_a_prepared_encounter_is_met_alone_after_a_boundary_and_with_fresh_initiatives():
    """Ann's Blast is back. She wins if she is first, which a tie makes her, or if the Rat misses its one bite."""
    spent = "action Ann Blast 9 uses=1", "attack Ann Orc Blast", "revive Orc", "initiative Ann 99"
    campaign = played("srd5", *DUEL, *spent, "add Rat hp=1d4 in=Nest", "action Rat Bite 2 chance=50% in=Nest")
    odds = campaign.fight_odds("Nest")
    assert odds.party_wins.fraction == Fraction(210, 400) + Fraction(190, 400) / 2
    assert list(fighters(odds)) == ["Ann", "Rat"]
    assert {number: chance.fraction for number, chance in odds.rounds.items()} == {1: 1}


def test_a_fight_that_nobody_can_win_is_neither_won_nor_lost():
    odds = played("srd5", *DUEL, "set all immune=all").fight_odds()
    assert (odds.party_wins.fraction, odds.party_falls.fraction, list(odds.rounds)) == (0, 0, [100])


@pytest.mark.parametrize(("bystander", "winner"), [("Orc", "party_wins"), ("Ann", "party_falls")])
def test_a_side_of_bystanders_has_the_odds_that_fight_gives_it(bystander, winner):
    campaign = played("srd5", *DUEL, "action all Punch 2", f"set {bystander} aim=none")
    assert campaign.solve(f"fight rounds=100\nchance-of {bystander} hp=0").answers[0].chance.fraction == 1
    assert getattr(campaign.fight_odds(), winner).fraction == 1


def test_the_program_prints_the_odds_as_json(tmp_path):
    path = tmp_path / "duel.bloodied"
    with Campaign.new(path, "srd5") as campaign:
        played("srd5", *DUEL, campaign=campaign)
    exact = json.loads(call("odds", path, "--fight", "--json").output)
    assert exact["method"] == "exact" and exact["assumptions"]
    assert Fraction(exact["party-wins"]["fraction"]) == Fraction(2, 3) * (1 - Fraction(1, 4) ** 100)
    sampled = json.loads(call("odds", path, "--fight", "--json", "--budget", 0, "--samples", 500, "--seed", 1).output)
    assert (sampled["method"], sampled["samples"]) == ("sampled", 500)
    ann = sampled["creatures"][0]
    assert ann["name"] == "Ann"
    for chance in sampled["party-wins"], sampled["party-falls"], sampled["anyone-dies"], ann["drops"], ann["dies"]:
        assert chance["low"] <= chance["probability"] <= chance["high"]
