"""The real program: how it starts, and how it stops."""

import re
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from served_tables import PATIENCE, key_in, update

from bloodied import home

# Bodies of several parts seldom reach the same state twice, so this keeps the solver busy.
LONG_SOLVE = """
system body-parts
add Ogre hp=9000 count=20
repeat 100
damage all d100 torso
damage all d100 head
end
chance-of all dead=no
"""


def living():
    """Each running process's parent."""
    rows = map(str.split, subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True).splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}


def descendants(pid):
    children = [each for each, parent in living().items() if parent == pid]
    return children + [each for child in children for each in descendants(child)]


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def test_ctrl_c_is_clean_with_a_stalled_client_and_a_long_solve(run_program, make_campaign):
    table = run_program("serve", make_campaign("add Goblin hp=900 count=300"))
    with socket.socket() as stalled, ThreadPoolExecutor() as pool:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", table.port))
        stalled.sendall(table.handshake("/"))
        solving = pool.submit(table.post, "/api/odds", script=LONG_SOLVE)
        lively = table.socket(max_size=None)
        update(lively)
        for _ in range(15):
            table.do("Goblin1 1")
            update(lively)
        solvers = eventually(lambda: descendants(table.process.pid))
        assert not solving.done(), solving.result().text
        table.process.send_signal(signal.SIGINT)
        _, errors = table.process.communicate(timeout=PATIENCE)
    assert (table.process.returncode, errors) == (0, "")
    eventually(lambda: not living().keys() & solvers)


def test_by_itself_it_offers_a_first_page_and_then_the_last_campaign(run_program):
    first = run_program()
    assert first.address.startswith("127.0.0.1:")
    assert "death-saves" in first.get("/").text and "death-saves" not in first.get("/", first.shared).text
    assert first.get("/api/table").status_code == 400
    key = key_in(first.post("/campaigns", system="death-saves", sample="yes").json()["link"])
    first.do("set Cora hp=0", key)
    gm = first.socket(key, "/")
    while "%" not in re.sub("<[^>]*>", "", first.get("/", key).text):  # Its odds are on their way.
        update(gm)
    again = run_program()
    assert again.gm == key and again.facts("Cora")["hp"] == 0


def test_a_damaged_last_campaign_does_not_bar_the_first_page(run_program, tmp_path):
    (path := tmp_path / "old.bloodied").write_text("not a campaign")
    home.remember_campaign(path)
    table = run_program()
    assert "death-saves" in table.get("/").text
    assert "not a campaign file" in table.process.stderr.readline()


def test_the_solver_that_is_kept_ready_does_not_outlive_a_server_that_is_killed(run_program, make_campaign):
    table = run_program("serve", make_campaign())
    table.socket(path="/")
    solvers = eventually(lambda: descendants(table.process.pid))
    table.process.kill()
    eventually(lambda: not living().keys() & solvers)
