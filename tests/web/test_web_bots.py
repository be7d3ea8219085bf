"""The API's calls for bots, and that a player's key does just what the library's `Player` does."""

import json
import re
from pathlib import Path

import pytest
from chat_lines import LINES
from served_tables import update
from websockets.exceptions import ConnectionClosed

from bloodied import Campaign, ExpectationFailed, Refused, limits
from bloodied.web import statuses
from bloodied.web.solving import background_odds

MANUAL = (Path(__file__).parents[2] / "docs" / "bots.md").read_text("utf-8")
DOCUMENTED = dict(re.findall(r"^\| `([a-z-]+)` \| (\d[\d, ]+) \|", MANUAL, re.MULTILINE))
DYING = "add Cora hp=9 player\nadd Ogre hp=40\nadd Lurker hp=7 hidden\nOgre 30\nset Cora hp=0\npass 2r"


def family(kind):
    return [kind, *(each for child in kind.__subclasses__() for each in family(child))]


def test_the_manual_has_every_code_and_its_status():
    pairs = {(kind.code, statuses.STATUSES.get(kind.code, 400)) for kind in (*family(Refused), ExpectationFailed)}
    pairs |= {(code, status) for status, code in statuses.CODES.items()}
    assert pairs == {(code, int(status)) for code, listed in DOCUMENTED.items() for status in listed.split(",")}


@pytest.mark.parametrize("name", ["Cora", None])
def test_a_link_and_a_player_give_the_same_replies_and_errors(serve_here, make_campaign, monkeypatch, name):
    monkeypatch.setattr(limits, "PLAYER_REQUESTS", 1000)
    table = serve_here(make_campaign(DYING))
    key = table.post("/api/keys", name=name).json()["key"]
    with Campaign.open(make_campaign(DYING)) as campaign:
        player = campaign.player(name)
        for text in LINES if name else LINES[::4]:
            response = table.send(text, key)
            try:
                expected, status = json.loads(json.dumps(player.reply(text).json())), "200"
            except Refused as error:
                expected, status = {"error": str(error), "code": error.code}, DOCUMENTED[error.code]
            assert (response.json(), str(response.status_code)) == (expected, status), text
        assert table.get("/api/table", key).json() == json.loads(json.dumps(player.reply("show").data))


def test_every_kind_of_refusal_has_its_code(table, monkeypatch):
    monkeypatch.setattr(limits, "PLAYER_REQUESTS", 0)
    monkeypatch.setattr(background_odds, "AT_ONCE", 0)
    replies = {
        "invalid": table.request("POST", "/api/commands", content=b"{"),
        "misspelt": table.send("damge g1 5"),
        "ambiguous": table.send("g 5"),
        "no-such-creature": table.post("/api/keys", name="Goblin1"),
        "busy": table.send("odds Cora"),
        "not-found": table.get("/api/nothing"),
        "not-allowed": table.get("/api/table", headers={"Origin": "null"}),
        "wrong-method": table.get("/api/commands"),
        "too-large": table.send("x" * limits.REQUEST_BYTES),
        "too-many-requests": table.get("/api/table", table.shared),
    }
    table.path.rename(table.path.with_name("elsewhere"))
    replies["file-problem"] = table.send("show")
    for code, reply in replies.items():
        assert reply.json()["code"] == code and str(reply.status_code) in DOCUMENTED[code]


def test_the_gms_lookups_and_odds_from_another_process(table):
    assert table.get("/api/table").json().items() < table.do("show").items()
    odds = table.do("odds g1 1d4+17")
    assert (odds["lookup"], odds["fells"]["fraction"]) == ("odds", "1/2") and "fells 50" in odds["explanation"][0]
    assert table.send("odds fight").json()["code"] == "invalid"


def test_keys_are_issued_listed_and_revoked(table):
    def listed():
        return {each["name"]: each["key"] for each in table.get("/api/keys").json()["keys"]}

    issued = table.post("/api/keys", name="cora").json()
    assert listed() == {"Cora": issued["key"], None: table.shared} and issued["link"].endswith(issued["key"])
    assert table.player("Cora") == issued["key"] == table.post("/api/keys", name="Cora").json()["key"]
    update(phone := table.socket(issued["key"]))
    assert table.post("/api/keys/revoke").status_code == 400
    assert table.post("/api/keys/revoke", name="Cora").status_code == 200
    with pytest.raises(ConnectionClosed):
        update(phone)
    assert table.send("show", issued["key"]).json()["code"] == "no-key" and list(listed()) == [None]
    again = table.post("/api/keys", name="Cora").json()["key"]
    assert table.do("show me", again)["explanation"][0].startswith("Cora: 6/6 HP")
    table.do("remove Cora")
    assert table.send("show", again).json()["code"] == "gone"
    revoking = (table.request("POST", "/api/keys/revoke", json={"key": key}) for key in (table.gm, again))
    assert [each.status_code for each in revoking] == [400, 200]
    table.do("undo")
    assert table.send("show", again).json()["code"] == "no-key"


def test_a_proposal_from_another_program_reaches_the_gms_socket_and_is_settled(table):
    update(socket := table.socket())
    with Campaign.open(table.path) as campaign:
        campaign.player("Dov").do("damage 2")
    (proposal,) = update(socket)["table"]["proposals"]
    assert table.get("/api/proposals").json() == {"proposals": [proposal]}
    assert table.post("/api/proposals", id=proposal["id"], approve=True).json()["text"] == "damage Dov 2"
    assert table.post("/api/proposals", id=proposal["id"], approve=True).json()["code"] == "not-found"
    seen = table.get("/api/table", table.player("Dov")).json()
    assert seen["proposals"] == [{"text": "damage 2", "status": "approved"}] and table.facts("Dov")["hp"] == 24
