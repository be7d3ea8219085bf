"""Keys, Host and Origin, revoking, and limits."""

import socket
from types import SimpleNamespace

import pytest
from served_tables import update
from starlette.routing import Route, WebSocketRoute
from websockets.exceptions import ConnectionClosed, InvalidStatus

from bloodied import home, limits
from bloodied.web import access, server
from bloodied.web.session import Host

ROUTES = server.application(Host(None, False, [], print)).app.routes
CALLS = [(method, each.path) for each in ROUTES if isinstance(each, Route) for method in sorted(each.methods)]
SOCKETS = [each.path for each in ROUTES if isinstance(each, WebSocketRoute)]
FOR_PLAYERS = {"/", "/rule", "/api/table", "/api/commands"}
FOR_PLAYERS |= {"/own", "/own/form", "/own/more", "/own/end", "/own/preview"}


def refuses_socket(table, *arguments, **more):
    try:
        table.socket(*arguments, **more)
    except InvalidStatus as error:
        return error.response.status_code == 403
    return False


def assert_dismissed(socket):
    with pytest.raises(ConnectionClosed) as closed:
        update(socket)
    assert closed.value.rcvd.code == 1008


@pytest.fixture
def stopped_clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(access, "time", clock)
    return clock


def test_every_route_needs_a_key_and_most_the_gms(table, monkeypatch):
    monkeypatch.setattr(limits, "PLAYER_REQUESTS", 1000)
    assert [each.path for each in ROUTES if not isinstance(each, Route | WebSocketRoute)] == ["/static"]
    before, cora = table.path.read_bytes(), table.player("Cora")
    for method, path in CALLS:
        for key in None, "wrong", table.gm[:-1]:
            assert table.request(method, path, key).status_code == 401, (method, path)
        for key in () if path in FOR_PLAYERS else (cora, table.shared):
            assert table.request(method, path, key).status_code == 403, (method, path)
    assert table.get("/?key=é", None).status_code == 401
    assert SOCKETS and all(refuses_socket(table, key, path) for path in SOCKETS for key in (None, "wrong"))
    assert table.path.read_bytes() == before


def test_static_files_are_no_way_round_the_key(table):
    for path in "%2e%2e/access.py", "..%2faccess.py", "%2e%2e/api/table", "%00", "x" * 5000, "":
        assert table.get(f"/static/{path}", None).status_code in (401, 404), path[:20]
    assert refuses_socket(table, None, "/static/base.css") and refuses_socket(table, "gm", "/static/base.css")


def test_every_route_refuses_another_name_or_site(table):
    strangers = [{"Host": name} for name in ("example.invalid", f"localhost.example.invalid:{table.port}")]
    origins = ["http://example.invalid", "null", "http://127.0.0.1:1"]
    for headers in strangers + [{"Origin": origin} for origin in origins]:
        for method, path in [*CALLS, ("GET", "/static/base.css")]:
            assert table.request(method, path, headers=headers).status_code == 403, (headers, path)
    for path in SOCKETS:
        assert all(refuses_socket(table, "gm", path, origin=origin) for origin in origins)
        with socket.create_connection(("127.0.0.1", table.port)) as raw:
            raw.sendall(table.handshake(path, host="example.invalid"))
            assert b" 403 " in raw.recv(100)
    here = f"localhost:{table.port}"
    assert table.get("/", headers={"Host": here, "Origin": f"http://{here}"}).status_code == 200


def test_the_socket_of_a_page_of_the_gms_is_the_gms_alone(table):
    keys = table.player("Cora"), table.shared
    for path in set(SOCKETS) - {"/", "/api/updates"}:
        assert [refuses_socket(table, key, path) for key in ("gm", *keys)] == [False, True, True], path


def test_a_players_key_acts_only_for_that_character(table):
    table.do("set Cora,Dov hp=0")
    table.do("turn Cora,Dov")
    before, cora = table.path.read_bytes(), table.player("Cora")
    texts = ["roll Dov 10", "roll Cora,Dov 10", "Dov 3", "g1 3", "foes 3", "heal Dov 3", "Cora 3 half=Dov", "undo"]
    texts += ["redo", "next", "pass 1r", "set Cora hp=6", "remove Cora", "add Imp hp=1", "roll Cora 9 rolls=20"]
    for text in texts:
        assert [table.send(text, key).status_code for key in (cora, table.shared)] == [403, 403], text
    assert table.send("roll Cora 10", table.shared).status_code == 403
    assert table.send("roll Cora 10", cora, dry_run=True).status_code == 403
    assert table.post("/own", cora, verb="set", values={"hp": "6"}).status_code == 403
    assert table.post("/own", table.shared, verb="heal", values={"amount": "6"}).status_code == 403
    assert table.path.read_bytes() == before

    table.post("/own", cora, verb="roll", targets=[table.id_of("Dov")], values={"faces": "10"})
    table.send("roll all 10", cora)
    assert [each["name"] for each in table.get("/api/table").json()["creatures"] if each["question"]] == ["Dov"]


@pytest.mark.parametrize("command", ["remove Cora", "set Cora player=no"])
def test_a_key_lapses_with_its_character(table, command):
    cora = table.player("Cora")
    update(phone := table.socket(cora))
    table.do(command)
    assert_dismissed(phone)
    assert [table.get(path, cora).status_code for path in ("/", "/api/table")] == [401, 401]
    assert table.send("Cora 1", cora).status_code == 401


def test_revoking_closes_sockets_and_outlasts_a_restart(table, serve_here):
    cora, dov = table.player("Cora"), table.player("Dov")
    phones = [table.socket(cora, path) for path in ("/", "/api/updates")]
    for each in *phones, (other := table.socket(dov)):
        update(each)
    table.post("/links", slot=table.id_of("Cora"))
    for phone in phones:
        assert_dismissed(phone)
    table.do("Dov 1")
    update(other)
    for each in table, serve_here(table.path):
        assert [each.get("/", key).status_code for key in (cora, dov, each.player("Cora"))] == [401, 200, 200]
    assert table.gm.encode() not in table.path.read_bytes()

    table.post("/links", slot="players")
    assert_dismissed(other)
    assert [table.get("/", key).status_code for key in (dov, table.shared, "gm")] == [401, 401, 200]
    new = table.post("/links", slot="gm").json()["link"]
    assert (table.get("/").status_code, table.get(new, None).status_code) == (401, 200)


def test_a_request_begun_before_its_link_was_revoked_does_nothing(table):
    cora, body = table.player("Cora"), b'{"text": "Cora 1"}'
    with socket.create_connection(("127.0.0.1", table.port)) as raw:
        head = f"POST /api/commands?key={cora} HTTP/1.1\r\nHost: {table.address}\r\nExpect: 100-continue\r\n"
        raw.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n".encode())
        assert b" 100 " in raw.recv(1000)
        table.post("/links", slot="players")
        raw.sendall(body)
        assert b" 401 " in raw.recv(100)


def test_it_listens_on_loopback_alone():
    with server.listen(0, lan=False) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_size_limits(table):
    larger = dict.fromkeys(("/odds", "/api/odds", "/house-rules"), 2 * limits.SCRIPT_BYTES)
    larger["/import"] = larger["/campaigns/upload"] = limits.UPLOAD_BYTES * 4 // 3 + limits.REQUEST_BYTES
    for method, path in CALLS:
        if method == "POST":
            body = b" " * (1 + larger.get(path, limits.REQUEST_BYTES))
            for content in body, iter([body]):
                assert table.request(method, path, content=content).status_code == 413, path
    update(talker := table.socket())
    talker.send("x" * 2000)
    with pytest.raises(ConnectionClosed):
        update(talker)


def test_the_rate_limit_is_for_each_link(table, stopped_clock, monkeypatch):
    monkeypatch.setattr(limits, "PLAYER_REQUESTS", 1)
    for key, status in ("wrong", 401), (table.shared, 200), (table.player("Cora"), 200):
        assert [table.get("/api/table", key).status_code for _ in range(11)] == [status] * 10 + [429]
    assert table.get("/api/table").status_code == 200
    stopped_clock.now += 1
    assert [table.get("/api/table", table.shared).status_code for _ in range(2)] == [200, 429]


def test_limits_on_sockets_and_proposals(table, monkeypatch):
    monkeypatch.setattr(limits, "SOCKETS", 2)
    assert [refuses_socket(table, table.shared) for _ in range(3)] == [False, False, True]
    assert not refuses_socket(table)
    dov = table.player("Dov")
    assert [table.send("Dov 1", dov).status_code for _ in range(11)] == [200] * limits.PROPOSALS + [400]


def test_no_command_reads_or_writes_a_file(table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (script := tmp_path / "script.txt").write_text("add Secret hp=1")
    for verb in "new", "run", "odds", "import", "export", "backup", "restore", "open", "save", "serve":
        for path in script, "made":
            reply = table.send(f"{verb} {path}")
            assert reply.status_code == 400 and "Secret" not in reply.text
    assert table.post("/campaigns/open", campaign=str(table.path)).status_code == 400
    assert table.post("/campaigns", system="death-saves", name="../../../made").status_code == 200
    assert home.recent_campaigns()[0].parent == home.campaigns_folder().resolve()
    assert list(tmp_path.iterdir()) == [script]
