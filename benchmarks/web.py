"""How soon a change reaches the last of 50 clients at a table of 30, and how soon Ctrl-C stops the server."""

import asyncio
import os
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import httpx
from measuring import PROGRAM, compile_as_an_install_does, report
from websockets.asyncio.client import connect

from bloodied import Campaign
from bloodied.web.links import GM, SHARED, player_of
from bloodied.web.session import Session

COMMANDS, CLIENTS = 300, 50
LONG_SOLVE = (Path(__file__).parent / "odds" / "melee.txt").read_text()
ECHO = """
import socket
with socket.create_server(("127.0.0.1", 0)) as listener:
    print(listener.getsockname()[1], flush=True)
    peer, _ = listener.accept()
    while data := peer.recv(100):
        peer.sendall(data)
"""


def make_table(path):
    """Returns the keys of 50 clients: 5 of the GM's, 5 shared, and 4 for each of 10 players."""
    with Campaign.new(path, "mortal-wounds", seed=1) as campaign:
        campaign.do("add Hero con=14 spirit=12 hp=56 dr=equipment:2 player count=10")
        campaign.do("add Goblin con=10 spirit=8 hp=40 count=20")
        campaign.do("encounter start")
        players = [player_of(campaign, card) for card in campaign.view().creatures if card.player]
        return list(map(Session(campaign).links.key, [GM] * 5 + [SHARED] * 5 + players * 4))


def command(number):
    """Every client sees each: a turn, a hit on the whole party, or the healing of it."""
    return ("next", "damage party 8 slashing", "heal party 8")[number % 3]


def percentiles(what, seconds):
    middle, worst = (1000 * statistics.quantiles(seconds, n=100, method="inclusive")[at] for at in (49, 98))
    print(f"{what}: 50th percentile {middle:.2f} ms, 99th {worst:.2f} ms")
    return worst


def bare_round_trips():
    with subprocess.Popen([sys.executable, "-c", ECHO], stdout=subprocess.PIPE) as echo:
        seconds = []
        with socket.create_connection(("127.0.0.1", int(echo.stdout.readline()))) as peer:
            for _ in range(COMMANDS):
                time.sleep(0.002)
                start = time.perf_counter()
                peer.sendall(b"next")
                peer.recv(100)
                seconds.append(time.perf_counter() - start)
    return seconds


async def until_all_have_it(clients):
    async def receive(client):
        while await client.recv(decode=False) == b"{}":
            pass

    async with asyncio.timeout(30):
        await asyncio.gather(*map(receive, clients))


async def from_the_web(http, clients):
    seconds = []
    for number in range(COMMANDS):
        start = time.perf_counter()
        reply = asyncio.create_task(http.post("/api/commands", json={"text": command(number)}))
        await until_all_have_it(clients)
        seconds.append(time.perf_counter() - start)
        (await reply).raise_for_status()
    return seconds


async def from_a_terminal(path, clients):
    """This process writes to the file just as `bloodied do` does. The pauses vary, so as to meet the poll anywhere."""
    seconds = []
    with Campaign.open(path) as campaign:
        for number in range(COMMANDS // 2):
            await asyncio.sleep(number % 41 / 1000)
            campaign.do(command(number))
            start = time.perf_counter()
            await until_all_have_it(clients)
            seconds.append(time.perf_counter() - start)
    return seconds


async def keep_solving(http):
    with suppress(httpx.TransportError):
        for _ in range(50):
            (await http.post("/api/odds", json={"script": LONG_SOLVE})).raise_for_status()


async def measure(server, path, keys):
    link = urlsplit(server.stdout.readline().split()[1])
    bearer = {"Authorization": f"Bearer {parse_qs(link.query)['key'][0]}"}
    async with AsyncExitStack() as stack:

        async def join(key, **more):
            address = f"ws://{link.netloc}/updates?key={key}"
            return await stack.enter_async_context(connect(address, proxy=None, close_timeout=0, **more))

        http = httpx.AsyncClient(base_url=f"http://{link.netloc}", headers=bearer, timeout=150, trust_env=False)
        await stack.enter_async_context(http)
        clients = [await join(key) for key in keys]
        await until_all_have_it(clients)
        percentiles("a bare loopback round trip", bare_round_trips())
        report("  99th", percentiles("a command", await from_the_web(http, clients)), 150, " ms")
        report("  99th", percentiles("a terminal's commit", await from_a_terminal(path, clients)), 250, " ms")

        (await join(keys[0], ping_interval=None)).transport.pause_reading()
        solving = asyncio.create_task(keep_solving(http))
        seconds = await from_the_web(http, clients)
        report("  99th", percentiles("a command, with a long solve and a stalled client", seconds), 150, " ms")
        assert not solving.done()
        start = time.perf_counter()
        server.send_signal(signal.SIGINT)
        assert server.wait(30) == 0
        report("Ctrl-C, with both", time.perf_counter() - start, 2, " s")
        await solving


def main(folder):
    compile_as_an_install_does()
    os.environ["XDG_STATE_HOME"] = os.environ["XDG_DATA_HOME"] = str(folder)
    keys = make_table(path := folder / "fight.bloodied")
    assert len(keys) == CLIENTS
    call = [PROGRAM, "serve", path, "--port", "0", "--no-browser"]
    with subprocess.Popen(call, stdout=subprocess.PIPE, text=True) as server:
        try:
            asyncio.run(measure(server, path, keys))
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
