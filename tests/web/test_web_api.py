"""The JSON API, as docs/api.md has it."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from served_tables import update

from bloodied import limits
from bloodied.cli import main


def terminal(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.output


def test_a_repeated_id_counts_once_even_at_the_same_moment(table):
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: table.do("g2 3", id="a"), range(8)))
    assert replies == [table.do("g1 9", id="a")] * 8
    assert (table.facts("Goblin1")["hp"], table.facts("Goblin2")["hp"]) == (20, 17)
    table.do("g2 3")
    table.do("g2 3")
    assert table.facts("Goblin2")["hp"] == 11


def test_a_refused_command_does_not_use_up_its_id(table):
    assert table.send("Nobody 3", id=1).status_code == 400
    table.do("g2 3", id=1)
    assert table.facts("Goblin2")["hp"] == 17


def test_a_dry_run_saves_nothing(table):
    before = table.path.read_bytes()
    tried = table.do("g2 12", id="a", dry_run=True)
    assert table.path.read_bytes() == before
    assert table.do("g2 12", id="a") == tried


def test_bad_input_is_an_error_that_changes_nothing(table):
    before = table.path.read_bytes()
    texts = ["", " ", '"', "g2", "fly g2", "g2 1d0", "g2 \0", "undo 3", "repeat 3", "g" * (limits.COMMAND + 1)]
    bodies = [b"", b"{", b"[]", b"{}", b'{"text": 3}', b'{"text": "\xff"}', b'{"text": "\\ud800"}', b"[" * 50_000]
    bodies += [json.dumps({"text": text}).encode() for text in texts]
    bodies.append(json.dumps({"text": "g2 1", "id": "x" * 201}).encode())
    for body in bodies:
        for key, statuses in ("gm", {400}), (table.player("Cora"), {400, 403}):
            response = table.request("POST", "/api/commands", key, content=body)
            assert response.status_code in statuses and list(response.json()) == ["error", "code"], body[:40]
    assert [table.get(path).status_code for path in ("/api/log?last=0", "/api/no", "/api/commands")] == [400, 404, 405]
    assert table.path.read_bytes() == before


def test_a_lost_file_is_503_and_only_the_gm_learns_its_path(table):
    cora, sockets = table.player("Cora"), [table.socket(), table.socket(table.shared)]
    for socket in sockets:
        update(socket)
    table.path.rename(elsewhere := table.path.with_name("elsewhere"))
    assert [table.path.name in update(socket)["error"] for socket in sockets] == [True, False]
    assert (reply := table.send("g2 1")).status_code == 503 and table.path.name in reply.text
    for reply in table.get("/", cora), table.get("/api/table", cora), table.send("Cora 1", cora):
        assert reply.is_error and table.path.name not in reply.text
    elsewhere.rename(table.path)
    assert all("table" in update(socket) for socket in sockets)


def test_the_terminal_and_the_server_agree_in_this_fight_and_the_next(table):
    socket = table.socket()
    assert update(socket)["table"] == table.get("/api/table").json()
    for _ in range(2):
        for command, by_terminal in ("encounter start", False), ("g1 4", True), ("g1 3", False), ("undo", True):
            terminal("do", table.path, command) if by_terminal else table.do(command)
            shown = json.loads(terminal("show", table.path, "--json"))
            assert table.get("/api/table").json() == shown
            while command != "encounter start" and update(socket)["table"] != shown:
                pass
    assert table.facts("Goblin1")["hp"] == 12
    assert [entry["text"] for entry in table.get("/api/log?last=2").json()["entries"]] == ["g1 3", "undo"]


def test_a_quiet_socket_has_a_heartbeat(table, monkeypatch):
    monkeypatch.setattr("bloodied.web.sockets.HEARTBEAT", 0.01)
    socket = table.socket(table.shared)
    update(socket)
    assert socket.recv(60) == "{}"


def test_odds(table):
    script = "system death-saves\nadd A hp=9\ndamage A 1d4\nchance-of A hp=8"
    assert table.post("/api/odds", script=script).json()["answers"][0]["fraction"] == "1/4"
    script = "damage g1 1d6\nchance-of g1 hp=19"
    assert table.post("/api/odds", script=script, from_table=True).json()["answers"][0]["fraction"] == "1/6"
    assert table.post("/api/odds", name="g1", blow="2d6").status_code == 200
    for wanted in {"name": "Nobody"}, {"script": "fly"}:
        assert table.post("/api/odds", **wanted).status_code == 400


@pytest.mark.parametrize("approve", [True, False])
def test_a_proposal_waits_for_the_gm_and_counts_once(table, approve):
    dov = table.player("Dov")
    assert table.do("Dov 2", dov, id="a") == table.do("Dov 2", dov, id="a")
    assert table.facts("Dov")["hp"] == 26
    (proposal,) = table.get("/api/proposals").json()["proposals"]
    for _ in range(2):
        assert table.post("/proposals", proposal=proposal["id"], approve=approve).status_code == 200
    assert table.facts("Dov", dov)["hp"] == (24 if approve else 26)


def test_a_player_answers_once_and_has_ids_of_their_own(table):
    cora = table.player("Cora")
    table.do("set Cora hp=0")
    table.do("turn Cora", id="a")
    assert table.send("roll Cora 10 10", cora).status_code == 400
    reply = table.do("roll Cora 10", cora, id="a")
    assert list(reply) == ["explanation"] and reply == table.do("roll Cora 1", cora, id="a")
    assert table.get("/api/log?last=1").json()["entries"][0]["text"] == "roll Cora 10"
    assert table.send("roll Cora 10", cora).status_code == 400


def test_an_unforeseen_fault_is_told_to_the_gm_alone_and_screens_say_so(table, monkeypatch):
    monkeypatch.delenv("BLOODIED_TRACEBACK")
    monkeypatch.setattr("bloodied.Campaign.view", lambda _: 1 / 0)
    to_gm, to_others = table.get("/api/table"), table.get("/api/table", table.shared)
    assert (to_gm.status_code, to_others.status_code) == (500, 500)
    assert "ZeroDivisionError" in to_gm.json()["error"]
    assert to_others.json() == {"error": "The GM's table has a problem.", "code": "fault"}
    assert "has a problem" in table.socket(table.shared, "/api/updates").recv(30)
