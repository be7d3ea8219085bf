"""What the GM's screen says is true, and what it sends lands where it was meant to."""

import re
import sqlite3
from contextlib import closing
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from playing import call
from served_tables import with_odds_at_once

from bloodied.web import server


def chance_on_the_card(table, name):
    with pytest.MonkeyPatch.context() as monkeypatch:
        with_odds_at_once(monkeypatch)
        page = table.get("/").text
    assert "Odds…</b>" not in page
    shown = re.search(r"([0-9]+)% to die", page.partition(f'data-name="{name}"')[2].partition("</li")[0])
    return shown and int(shown[1])


def test_a_new_routine_changes_the_chance_on_a_card(serve_here, make_campaign):
    table = serve_here(make_campaign("add Cora hp=100 player\nfall Cora 30m\nfall Cora 7m", "body-parts"))
    assert chance_on_the_card(table, "Cora") == 100
    table.do("routine Cora treatment=skill")
    assert chance_on_the_card(table, "Cora") is None


@pytest.mark.parametrize(
    "danger",
    [["effect Kara Bleeding continuous=3"], ["effect Kara Rage con=20 for=3r", "Kara 100"]],
    ids=["bleeding", "rage"],
)
def test_one_who_is_dying_on_her_feet_shows_it(serve_here, make_campaign, danger):
    """With no Mortal Wounds to spare she dies at −20, and the end of the rage costs her 80 of her last 20 HP."""
    table = serve_here(make_campaign("add Kara con=10 spirit=10 multiplier=4", "mortal-wounds"))
    assert chance_on_the_card(table, "Kara") is None
    for command in danger:
        table.do(command)
    assert (table.facts("Kara")["status"], chance_on_the_card(table, "Kara")) == ("ok", 100)


def test_so_does_one_whose_open_roll_could_kill_her(serve_here, make_campaign):
    table = serve_here(make_campaign("add Cora hp=100 player\nCora 15", "body-parts"))
    assert chance_on_the_card(table, "Cora") == 15  # The head has 15 HP, and 15 of the d100's faces.


def test_a_new_option_changes_what_a_card_says_is_due(serve_here, make_campaign):
    table = serve_here(make_campaign("add Al hp=9 wis=9\nAl 2\noption daily-healing=1", "negative-hp"))
    assert table.get("/api/table").json()["creatures"][0]["upcoming"] == {"a day's healing": 86400}


def test_the_odds_of_a_script_are_under_the_campaigns_house_rules(serve_here, make_campaign):
    table = serve_here(make_campaign("option daily-healing=2", "negative-hp"))
    script = "system negative-hp\nadd Al hp=9 wis=9\nAl 5\npass 1d\nchance-of Al hp=6"
    assert table.post("/api/odds", script=script).json()["answers"][0]["fraction"] == "1/1"
    compared = table.post("/odds", script=script, vary=[["Al", "wis", "9 to 10"]]).json()["result"]
    assert compared.partition("<img")[0].count("100%") == 2


def test_the_gm_and_a_player_cannot_both_answer_one_question(table):
    for command in "set Cora hp=0", "turn Cora", "turn Cora":
        table.do(command)
    cora = table.player("Cora")
    question = table.get("/api/table", cora).json()["creatures"][0]["question"]["id"]
    replies = [table.send("roll Cora 12", key, question=question).status_code for key in ("gm", cora, "gm")]
    assert (replies, table.facts("Cora")["successes"]) == ([200, 400, 400], 1)
    assert "roll Cora 14 or damage Cora 14" in table.send("Cora 14", cora).json()["error"]


def test_a_correction_that_would_now_do_something_else_is_previewed_again(table):
    def correct(confirm=""):
        reply = table.post("/correct", entry="5", action="amend", text="Dov 7", confirm=confirm).json()
        return reply and (reply["result"], re.search(r'name="confirm" value="(\w+)"', reply["result"])[1])

    table.do("Dov 2")
    _, first = correct()
    table.do("Dov 1")
    preview, second = correct(first)
    assert table.facts("Dov")["hp"] == 23 and "23 HP → 18 HP" in preview
    assert correct(second) == {} and table.facts("Dov")["hp"] == 18


@pytest.mark.parametrize(
    ("slot", "key", "value"),
    [
        ("creature 1.1", "$.state.anatomy.total", 0),
        ("creature 1.1", "$.state.parts", "[]"),
        ("card 1.1", "$.view.regions[0].most", 0),
    ],
)
def test_a_file_whose_state_contradicts_itself_is_called_damaged(serve_here, make_campaign, slot, key, value):
    path = make_campaign("add Cora hp=100", "body-parts")
    with closing(sqlite3.connect(path)) as file, file:
        file.execute("UPDATE versions SET body = json_set(body, ?, json(?)) WHERE slot = ?", (key, value, slot))
    assert "damaged" in call("check", path).stderr
    reply = serve_here(path).get("/") if "card" in slot else serve_here(path).send("Cora 1 head")
    assert reply.status_code == 503 and "damaged" in reply.text
    assert "damaged" in call(*(["show", path] if "card" in slot else ["do", path, "Cora 1 head"])).stderr


def test_the_default_routes_address_comes_first_and_the_gm_may_choose_another(table, monkeypatch):
    ips = ["127.0.0.1", "192.168.56.1", "10.8.0.2", "192.168.178.20"]
    adapters = [SimpleNamespace(ips=[SimpleNamespace(ip=ip)]) for ip in ips]
    monkeypatch.setattr(server.ifaddr, "get_adapters", lambda: adapters)
    with patch.object(server, "socket") as sockets:
        sockets.socket().__enter__().getsockname.return_value = "10.8.0.2", 1
        found = server.lan_addresses()
    assert found == ["10.8.0.2", "192.168.178.20", "192.168.56.1"]
    table.host.addresses = [*(f"{ip}:80" for ip in found), table.address]
    assert "http://10.8.0.2:80/?key=" in table.get("/links?id=shared").text
    assert "http://192.168.178.20:80/?key=" in table.post("/address", address="192.168.178.20:80", slot="shared").text
    assert table.post("/address", address="example.invalid").status_code == 400
