"""What a player may give, what they may only propose, and what they are told of it afterwards."""

import pytest

from bloodied import Campaign, Refused
from bloodied.campaign.player import on_screen
from bloodied.campaign.trust import is_trusted, trust

PARTY = "add Cora hp=30 hit-dice=3d10 con-mod=2 player", "add Dov hp=20 player", "add Ogre hp=40"


def played(*lines, system="srd5", trusted=False):
    campaign = Campaign(system, seed=1)
    for line in lines:
        campaign.do(line)
    trust(campaign, campaign["Cora"], trusted)
    return campaign, campaign.player("Cora")


def code_of(function, *values):
    with pytest.raises(Refused) as caught:
        function(*values)
    return caught.value.code


def statuses(player):
    return [each.status for each in player.view().proposals]


def story(campaign, player):
    return on_screen(player, campaign.view())[1].story


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("damage 2d6 fire half", "damage 2d6 fire half"),
        ("temp 5", "temp 5"),
        ("temp me 5", "temp 5"),
        ("condition Prone for=2r", "condition Prone for=2r"),
        ("condition Cora Prone until=end:me", "condition Prone until=end:me"),
        ("rest short", "rest short"),
        ("level-up", "level-up"),
    ],
)
def test_a_proposal_changes_nothing_until_it_is_approved(text, meant):
    campaign, cora = played(*PARTY)
    before = campaign.view()
    assert cora.do(text).data == {"proposal": meant} and campaign.view() == before
    campaign.approve(campaign.proposals()[0].id)
    assert campaign["Cora"] != before["Cora"] and campaign["Dov"] == before["Dov"]


@pytest.mark.parametrize("trusted", [False, True])
def test_no_player_acts_for_another_or_gives_a_verb_of_the_gms(trusted):
    campaign, cora = played(*PARTY, "encounter start", trusted=trusted)
    texts = ["temp Dov 5", "temp party 5", "condition Dov Prone", "rest party short", "spend Dov 1", "level-up Dov"]
    texts += ["initiative Dov 3", "kill me", "revive me", "drain me 2", "aid me", "temp 1d4 rolls=4", "turn me"]
    assert {text: code_of(cora.do, text) for text in texts} == dict.fromkeys(texts, "not-allowed")
    assert (campaign.version, campaign.proposals()) == (4, [])


def test_a_player_spends_hit_dice_at_once_but_only_after_a_rest():
    campaign, cora = played(*PARTY, "Cora 20")
    assert code_of(cora.do, "spend") == "refused"
    campaign.do("rest party short")
    assert cora.do("spend", id="a") == cora.do("spend", id="a")
    cora.do("7")
    assert (campaign["Cora"]["hp"], campaign["Cora"]["hit-dice"], campaign.proposals()) == (10 + 7 + 2, 2, [])


def test_a_player_enters_an_initiative_only_in_a_fight_and_only_once():
    campaign, cora = played(*PARTY)
    assert code_of(cora.do, "initiative 17") == "not-allowed"
    campaign.do("encounter start")
    cora.do("initiative 17")
    assert code_of(cora.do, "initiative 20") == code_of(cora.do, "initiative roll") == "not-allowed"
    assert campaign["Cora"].initiative == 17


def test_a_trusted_players_proposals_are_applied_at_once_until_the_trust_ends():
    campaign, cora = played(*PARTY, trusted=True)
    assert cora.do("damage 9", id="a") == cora.do("damage 9", id="a")
    cora.do("heal 2")
    assert (campaign["Cora"]["hp"], campaign.proposals()) == (23, [])
    assert "proposal" in campaign.player("Dov").do("heal 2").data
    trust(campaign, campaign["Cora"], False)
    assert "proposal" in cora.do("heal 2").data


@pytest.mark.parametrize(
    ("setup", "text"),
    [
        ([], "rest short"),
        (["concentrate Cora Bless", "condition Dov Blessed by=Cora"], "concentrate off"),
        (["concentrate Cora Bless", "condition Dov Blessed by=Cora"], "damage 30"),
        (["concentrate Cora Bless", "condition Dov Blessed by=Cora"], "condition Stunned"),
        (["set Cora hp=0", "pass 1h"], "heal 5"),
    ],
)
def test_trust_never_lets_time_pass_or_touches_another(setup, text):
    campaign, cora = played(*PARTY, *setup, trusted=True)
    before = campaign.view()
    assert cora.do(text).data == {"proposal": text} and campaign.view() == before


def test_trust_does_not_pass_to_one_who_takes_the_characters_place():
    campaign, _ = played(*PARTY, trusted=True)
    campaign.do("amend 1 add Cora hp=31 player")
    assert is_trusted(campaign, campaign["Cora"])
    campaign.do("amend 1 add Traitor hp=9 player")
    assert not is_trusted(campaign, campaign["Traitor"])


@pytest.mark.parametrize("text", ["damage 3", "heal 3"])  # The healing changes nothing.
def test_an_approval_that_is_taken_back_says_so(text):
    campaign, cora = played(*PARTY)
    cora.do(text)
    entry = campaign.approve(campaign.proposals()[0].id)
    seen = [statuses(cora)]
    for line in "undo", "redo", "Ogre 1", "undo", f"strike {entry.number}", "undo":
        campaign.do(line)
        seen.append(statuses(cora))
    assert seen == [["approved"], ["undone"], ["approved"], ["approved"], ["approved"], ["undone"], ["approved"]]


def test_a_hidden_turn_looks_like_the_next_living_creatures():
    lines = "add Lurker hp=9 hidden", "initiative Cora 20", "initiative Lurker 15", "initiative Ogre 10", "kill Ogre"
    campaign, cora = played(*PARTY, *lines, "next", "next")
    during = cora.view()
    assert (campaign.view().turn, during.turn, during.own.has_turn) == ("Lurker", "Dov", False)
    campaign.do("next living")
    assert cora.view() == during


def test_the_outcome_of_two_dice_has_both_and_goes_with_an_undo():
    campaign, cora = played(*PARTY, "set Cora hp=0 save-advantage=yes", "turn Cora")
    cora.do("4")
    assert (cora.view().own.question.faces, story(campaign, cora).outcome) == ((4,), None)
    cora.do("12")
    outcome = story(campaign, cora).outcome
    assert (outcome.faces, outcome.result, outcome.tone) == ((4, 12), "success", "good")
    campaign.undo()
    assert story(campaign, cora).outcome is None


def test_a_happening_has_its_amount_and_its_cause():
    campaign, cora = played(*PARTY, "action Ogre Club 7", "attack Ogre Cora", "heal Cora 3")
    healing, hit, *_ = story(campaign, cora).happenings
    assert (healing.change, healing.cause, hit.change) == (3, (), -7) and "Ogre" in hit.cause[0].text


def test_what_players_share_and_what_has_not_changed_is_not_worked_out_again():
    campaign, cora = played(*PARTY, "add Rat hp=1 count=30", "kill rats", "Cora 1")
    _, before = on_screen(cora, campaign.view())
    campaign.do("Ogre 1")
    seen, after = on_screen(cora, table := campaign.view())
    assert after.creature is before.creature and after.story is before.story
    assert on_screen(campaign.player("Dov"), table)[0] is seen and (len(seen.standing), seen.dead) == (3, 30)
