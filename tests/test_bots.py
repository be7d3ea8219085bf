"""`Campaign.reply`, `Player` and the example bot, as docs/bots.md has them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from chat_lines import LINES
from playing import call

from bloodied import Campaign, Refused
from bloodied.campaign import lookups
from bloodied.campaign.reply import Reply
from bloodied.engine import registry

FIGHT = ["add Cora hp=9 wound-threshold=99 player", "add Dov hp=26 player", "add Ogre hp=40", "add Lurker hp=7 hidden"]


def played(*lines, system="death-saves", path=None):
    campaign = Campaign.new(path, system, seed=1) if path else Campaign(system, seed=1)
    for line in filter(None, lines):
        campaign.do(line)
    return campaign


def refusal(function, *values, **keys):
    with pytest.raises(Refused) as caught:
        function(*values, **keys)
    return caught.value


def outcome(player, text):
    """All that a bot could read off the reply or the error."""
    try:
        reply = player.reply(text)
    except Refused as error:
        assert error.__cause__ is None and error.__context__ is None
        return type(error), error.args, vars(error)
    return vars(reply), reply.json(), player.view()


def dying(*more):
    return played(*FIGHT, "set Cora hp=0", "turn Cora", *more)


# The lines after a `*` are played in only one of the two campaigns.
WITH_SECRETS = """
* system mortal-wounds
* add Lurker con=12 spirit=10 hp=7331 hidden
* add Lady con=12 spirit=10 hp=9 hidden player
add Cora system=death-saves hp=9 wound-threshold=99 player
add Ogre system=death-saves hp=40
* add Orc con=9 spirit=9 hp=9 count=2 in=Crypt
* set Cora note=poisoner
Ogre 25
Cora 2
pass 1h
* Lurker 9
initiative Cora 20
initiative Ogre 10
* initiative Lurker 30
* initiative Lady 25
next
* next
* next
next
set Cora hp=0
next
* next
* next
pass 1r
"""


@pytest.mark.parametrize("name", ["Cora", None])
def test_campaigns_that_differ_only_in_secrets_answer_a_player_alike(name):
    campaigns = Campaign("death-saves"), Campaign("death-saves")
    for line in WITH_SECRETS.strip().splitlines():
        for campaign in campaigns[: 1 if line.startswith("*") else 2]:
            campaign.do(line.lstrip("* "))
        assert outcome(campaigns[0].player(), "show") == outcome(campaigns[1].player(), "show"), line
        for text in "recap", "recap all", "party":  # The players' versions, which the GM passes on.
            assert campaigns[0].reply(text) == campaigns[1].reply(text), (line, text)
    first, second = (campaign.player(name) for campaign in campaigns)
    for text in LINES:
        assert outcome(first, text) == outcome(second, text), text
    assert campaigns[1]["Cora"]["successes"] == (2 if name else 0)


@pytest.mark.parametrize("text", ["recap", "party", "odds me", "bestiary troll"])
def test_a_player_cannot_ask_for_more_than_their_screen_shows(text):
    assert refusal(played(*FIGHT).player("Cora").reply, text).code == "not-allowed"


@pytest.mark.parametrize("text", ["damage party 5", "heal all 5", "party 50", "roll party 14"])
def test_a_group_is_not_taken_for_the_players_own_character(text):
    assert refusal(dying().player("Cora").reply, text).code == "not-allowed"


def test_the_id_of_a_proposal_is_not_used_again_for_an_answer():
    cora = (campaign := dying()).player("Cora")
    assert cora.reply("heal 1", id="m") == cora.reply("14", id="m")
    assert campaign["Cora"].question


def test_asking_for_a_player_tells_nothing_of_who_else_is_there():
    errors = [refusal(played(*FIGHT[:count]).player, name) for name in ("Lurker", "Lurkr", "") for count in (1, 4)]
    assert [str(error) for error in errors[::2]] == [str(error) for error in errors[1::2]]
    assert {error.code for error in errors} == {"no-such-creature"}


@pytest.mark.parametrize("text", ["14", "roll 14", "roll me 14", "ROLL cora 14", "roll 9 bonus=1", "roll total=10"])
def test_short_answers(text):
    campaign = dying()
    campaign.player("Cora").do(text)
    assert campaign["Cora"]["successes"] == 1


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        *((text, "damage 5") for text in ("damage 5", "damage me 5", "me 5", "Cora 5", "damage C 5")),
        *((text, "heal 4") for text in ("heal 4", "heal me 4", "me +4", "Cora +4")),
        ("damage d6", "damage d6"),
        ("Cora 5 fire", "damage 5 fire"),
    ],
)
def test_short_proposals(text, meant):
    campaign = played("add Cora hp=9 player", "add Dov hp=9 player", system="srd5")
    assert campaign.player("Cora").reply(text).data == {"proposal": meant}
    assert [(each.name, each.text) for each in campaign.proposals()] == [("Cora", meant)]


@pytest.mark.parametrize("text", ["choose might", "choose me might", "Might"])
def test_short_decisions(text):
    campaign = played("add Cora hp=9 might=1 spend-points=ask player", "set Cora hp=0", "turn Cora")
    cora = campaign.player("Cora")
    cora.do(text), cora.do("8")  # The point's +2 makes it 10.
    assert campaign["Cora"]["successes"] == 1


def test_the_codes_of_a_players_refusals():
    campaign = dying("turn Cora")
    cora, version, asked = campaign.player("Cora"), campaign.version, campaign["Cora"].question.id
    wanted = {"Dov 3": "not-allowed", "damage Zzz 5": "not-allowed", "odds me": "not-allowed", "me 14": "invalid"}
    wanted |= {"roll 21": "invalid", "show Zzz": "no-such-creature", "help rol": "misspelt", "choose x": "refused"}
    assert {text: refusal(cora.reply, text).code for text in wanted} == wanted
    assert refusal(campaign.player().reply, "14").code == "not-allowed"
    assert campaign.version == version
    assert cora.do("14", id="a", question=asked) == cora.do("2", id="a")
    assert refusal(cora.do, "14", question=asked).code == "stale-question"
    assert refusal(campaign.do, "roll Cora 14", question=asked).code == "stale-question"
    assert refusal(campaign.player("Dov").do, "14").code == refusal(campaign.do, "roll Dov 14").code == "nothing-asked"


def test_a_player_follows_a_rename_and_lapses_with_the_character(tmp_path):
    with played(FIGHT[0], path=tmp_path / "a.bloodied") as campaign:
        earlier = campaign.backup()
        campaign.do(FIGHT[1])
        dov = campaign.player("Dov")
        campaign.do("set Dov name=Dovid")
        dov.do("Dovid 3", id="a")
        for command in "remove Dovid", "set Dovid player=no", "amend 2 add Traitor hp=9 player hidden":
            campaign.do(command)
            assert {refusal(each).code for each in (dov.view, lambda: dov.reply("help"), lambda: dov.do("me 1"))} == {
                "gone"
            }
            if command.startswith("amend"):
                assert (
                    campaign.proposals() == []
                    and campaign.player(campaign.view().creatures[1].name).view().proposals == ()
                )
            campaign.undo()
            assert dov.view().own.name == "Dovid"
        Campaign.restore(campaign.path, earlier)
        campaign.do("add Traitor hp=9 player hidden")
        assert refusal(dov.view).code == "gone"


@pytest.mark.parametrize(
    ("trouble", "code"), [(Refused("Lurker: It cannot."), "refused"), (KeyError("Lurker"), "fault")]
)
def test_trouble_that_an_answer_sets_going_is_told_to_the_gm_alone(monkeypatch, capsys, trouble, code):
    def fail(*_, **__):
        raise trouble

    cora = dying().player("Cora")
    monkeypatch.delenv("BLOODIED_TRACEBACK")
    monkeypatch.setattr(Campaign, "do", fail)
    kind, *readable = outcome(cora, "14")
    assert kind.code == code and "Lurker" not in str(readable)
    assert "Lurker" in capsys.readouterr().err


def test_a_hidden_creatures_missing_system_and_a_lost_file_are_not_named(tmp_path, monkeypatch):
    path = tmp_path / "secret.bloodied"
    played(FIGHT[0], "add Lurker system=negative-hp hp=9 wis=9 hidden", path=path).close()
    monkeypatch.delitem(registry._entry_points(), "negative-hp")
    registry.system_named.cache_clear()
    with Campaign.open(path) as campaign:
        cora = campaign.player("Cora")
        assert "negative-hp" in str(refusal(campaign.do, "Cora 1"))
        assert "negative-hp" not in str([outcome(cora, text) for text in ("Cora 1", "help", "rules", "show")])
        assert refusal(cora.do, "Cora 1").code == "refused"
        path.rename(tmp_path / "elsewhere")
        kind, *readable = outcome(cora, "show")
        assert kind.code == "file-problem" and "secret" not in str(readable)


def test_the_gm_settles_each_proposal_once():
    campaign = played(*FIGHT)
    dov = campaign.player("Dov")
    dov.do("damage 6"), dov.do("damage 9"), dov.do("heal 2")
    first, second, third = campaign.proposals()
    assert first.id in campaign.reply("proposals").text
    assert refusal(campaign.reply, f"approve {first.id}", dry_run=True).code == "invalid"
    for text in f"approve {first.id}", f"decline {second.id}":
        assert campaign.reply(text, id=text) == campaign.reply(text, id=text)
    assert {refusal(settle, first.id).code for settle in (campaign.approve, campaign.decline)} == {"not-found"}
    assert campaign["Dov"]["hp"] == 20
    assert dov.reply("proposals").text == "damage 6: approved\ndamage 9: declined\nheal 2: waiting"
    campaign.kill("Dov")
    assert refusal(campaign.approve, third.id).code == "refused" and campaign.proposals() == [third]


def test_a_proposal_from_an_earlier_release_can_be_approved():
    campaign = played(*FIGHT)
    stored = {"id": "0123456789abcdef", "request": None, "who": "2.1", "line": [[["damage"], ["6"]]]}
    campaign.change_setting("proposals", json.dumps([stored]))
    campaign.reply("approve 0123456789abcdef")
    assert campaign["Dov"]["hp"] == 20


def test_the_gms_lookups_give_text_and_data_and_change_nothing():
    campaign = played(*FIGHT, "add Orc hp=5 count=2 in=Crypt", "Ogre 5")
    wanted = {"show": "Lurker: 7/7 HP", "show O": "Ogre: 35/40 HP", "log 1": "6. Ogre 5", "encounters": "2 × Orc"}
    wanted |= {"recap gm": "35/40", "party": "26/26", "rules DS-4": "Wound", "help add": "wound-threshold", "?": "odds"}
    wanted |= {"odds Lurker 2d6": "fells 58.3%", "odds Cora": "Left alone"}  # 21 of 36 throws are 7 or more.
    for text, said in wanted.items():
        reply = campaign.reply(text)
        assert said in reply.text and reply.lookup and json.dumps(reply.json()), text
    assert campaign.version == 6


def test_a_quick_hit_wins_over_a_lookup_of_the_same_name():
    campaign = played("add Log hp=20 player", "add Logan hp=20")
    campaign.reply("Log 2"), campaign.reply("party 3")
    assert (campaign["Log"]["hp"], campaign["Logan"]["hp"]) == (15, 20)
    assert campaign.player("Log").reply("log 1").data == {"proposal": "damage 1"}


def test_a_new_lookup_is_one_function_and_is_the_gms(tmp_path, monkeypatch):
    monkeypatch.setitem(lookups.LOOKUPS, "weather", lambda campaign, words: Reply("Rain.", {"wet": True}))
    with played(*FIGHT, path=(path := tmp_path / "a.bloodied")) as campaign:
        assert campaign.reply("weather").text == "Rain." and "weather" in campaign.reply("help").text
        assert refusal(campaign.player("Cora").reply, "weather").code == "not-allowed"
    assert call("do", path, "weather").stdout == "Rain.\n"
    printed = json.loads(call("do", path, "weather", "--json").stdout)
    assert printed == {"wet": True, "lookup": "weather", "markdown": False, "explanation": ["Rain."]}
    assert json.loads(call("do", path, "Zzz 5", "--json").stderr)["code"] == "no-such-creature"


def test_the_example_bot(tmp_path):
    played(*FIGHT, path=(path := tmp_path / "a.bloodied")).close()
    chat = ["p1: damage Zzz 5", "gm: damage Zzz 5", "gm: Lurker 3", "no colon", "gm: Ogre 30", "p2: heal me 4"]
    chat += [
        "gm: set Cora hp=0",
        "gm: turn Cora",
        "p2: 14",
        "stranger: roll Cora 1",
        "p1: 14",
        "gm: remove Dov",
        "p2: ?",
    ]
    bot = Path(__file__).parent.parent / "examples" / "chat_bot.py"
    words = [sys.executable, "-X", "utf8", bot, path, "--gm", "gm", "--player", "p1=Cora", "--player", "p2=Dov"]
    ran = subprocess.run(words, input="\n".join(chat), capture_output=True, encoding="utf-8", check=True)
    sent = ran.stdout.splitlines()
    assert {line.split()[0] for line in sent if "Lurker" in line} == {"[@gm]"}
    assert not [line for line in sent if line.startswith("[#table]") and "HP" in line]
    for start in "[#table] Ogre: wounded", "[@gm] Dov proposes: heal 4", "[@p1] Death Saving", "[@p2] That character":
        assert any(line.lower().startswith(start.lower()) for line in sent), start
    with Campaign.open(path) as campaign:
        assert (campaign["Cora"]["successes"], campaign["Cora"]["failures"]) == (1, 0)
