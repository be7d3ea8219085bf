"""How soon a change reaches the last of 50 clients at a table of 30, and what 1,000 dead foes add to that.

It also times a hit's preview, and how soon Ctrl-C stops the server.
"""

import asyncio
import os
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import httpx
from measuring import PROGRAM, compile_as_an_install_does, report
from websockets.asyncio.client import connect

from bloodied import Campaign
from bloodied.web.links import GM, SHARED, player_of
from bloodied.web.session import Session

COMMANDS, CLIENTS, GMS, DEAD = 900, 50, 5, 1000
LONG_SOLVE = (Path(__file__).parent / "odds" / "melee.txt").read_text()
ECHO = """
import socket
with socket.create_server(("127.0.0.1", 0)) as listener:
    print(listener.getsockname()[1], flush=True)
    peer, _ = listener.accept()
    while data := peer.recv(100):
        peer.sendall(data)
"""


def make_table(path, dead):
    """Returns the keys of 50 clients: 5 of the GM's, 5 shared, and 4 for each of 10 players."""
    with Campaign.new(path, "mortal-wounds", seed=1) as campaign:
        campaign.do("add Hero con=14 spirit=12 hp=56 ac=15 dr=equipment:2 player count=10")
        campaign.do("add Goblin con=10 spirit=8 hp=40 ac=13 count=20")
        campaign.do("action all Sword 1d8+2 slashing to-hit=5")  # So that the fight has odds to work out meanwhile.
        if dead:
            campaign.do(f"add Rat con=10 spirit=8 hp=4 count={dead}")
            campaign.do("kill rats")
        campaign.do("encounter start")
        players = [player_of(campaign, card) for card in campaign.view().creatures if card.player]
        return list(map(Session(campaign).links.key, [GM] * GMS + [SHARED] * 5 + players * 4))


def command(number):
    """Every client sees each: a turn, a hit on the whole party, or the healing of it."""
    amount = 3 + number // 3 % 23  # It varies, so that little can be drawn from memory.
    return ("next living", f"damage party {amount} slashing", f"heal party {amount}")[number % 3]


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
    """Returns how many bytes they were sent."""

    async def receive(client):
        sent = 0
        while True:
            sent += len(message := await client.recv(decode=False))
            # Heartbeats do not count, and nor do the odds, which reach the GM in messages of their own.
            if message != b"{}" and (b'"latest":' in message or client not in clients[:GMS]):
                return sent

    async with asyncio.timeout(30):
        return sum(await asyncio.gather(*map(receive, clients)))


async def settle(clients):
    """Reads whatever is still on its way, so that it is not taken for the next command's."""

    async def drain(client):
        with suppress(TimeoutError):
            while True:
                await asyncio.wait_for(client.recv(), 0.5)

    await asyncio.gather(*map(drain, clients))


async def one_command(http, clients, number):
    """Returns the seconds and the bytes that it took."""
    start = time.perf_counter()
    reply = asyncio.create_task(http.post("/api/commands", json={"text": command(number)}))
    sent = await until_all_have_it(clients)
    seconds = time.perf_counter() - start
    (await reply).raise_for_status()
    return seconds, sent


async def from_the_web(http, clients):
    return [(await one_command(http, clients, number))[0] for number in range(COMMANDS)]


async def previews(http):
    """Dice on the whole party, for which the rules run for the least and the most that the dice could give."""
    hit = {"verb": "damage", "targets": [f"1.{number}" for number in range(1, 11)], "parts": [["8d6", "fire"], ["5"]]}
    seconds = []
    for _ in range(COMMANDS // 6):
        start = time.perf_counter()
        assert len((await http.post("/hit", json=hit)).json()["each"]) == 10
        seconds.append(time.perf_counter() - start)
    return seconds


async def from_a_terminal(path, clients):
    """This process writes to the file just as `bloodied do` does. The pauses vary, so as to meet the poll anywhere."""
    seconds = []
    with Campaign.open(path) as campaign:
        for number in range(COMMANDS // 6):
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


@asynccontextmanager
async def served(folder, dead):
    """Gives the server's process, the campaign's path, the GM's HTTP client, the 50 clients, and a way to join more."""
    keys = make_table(path := folder / f"{dead}.bloodied", dead)
    assert len(keys) == CLIENTS
    async with AsyncExitStack() as stack:
        call = [PROGRAM, "serve", path, "--port", "0", "--no-browser"]
        server = stack.enter_context(subprocess.Popen(call, stdout=subprocess.PIPE, text=True))
        stack.callback(server.terminate)
        link = urlsplit(server.stdout.readline().split()[1])
        bearer = {"Authorization": f"Bearer {parse_qs(link.query)['key'][0]}"}

        async def join(key=keys[0], **more):
            address = f"ws://{link.netloc}/?key={key}"
            return await stack.enter_async_context(connect(address, proxy=None, close_timeout=0, **more))

        http = httpx.AsyncClient(base_url=f"http://{link.netloc}", headers=bearer, timeout=150, trust_env=False)
        await stack.enter_async_context(http)
        clients = [await join(key) for key in keys]
        await until_all_have_it(clients)
        for number in range(3):  # The first of each kind loads its code.
            await one_command(http, clients, number)
        await settle(clients)
        yield server, path, http, clients, join


async def with_and_without_the_dead(folder):
    """The two tables take turns, so that both meet the same machine."""
    async with served(folder, 0) as few, served(folder, DEAD) as many:
        pairs = [[await one_command(*each[2:4], number) for each in (few, many)] for number in range(COMMANDS)]
        (seconds, sent), (with_dead, sent_with_dead) = (zip(*each, strict=True) for each in zip(*pairs, strict=True))
        percentiles("a command, taking turns with another table", seconds)
        percentiles(f"the same, with {DEAD:,} dead foes", with_dead)
        report("  mean time, against none", sum(with_dead) / sum(seconds), 1.5)
        print(f"  {sum(sent) / COMMANDS / CLIENTS:,.0f} bytes to each client for each command")
        report("  bytes, against none", sum(sent_with_dead) / sum(sent), 1.5)
        for what, each in ("a hit's preview", few), (f"a hit's preview, with {DEAD:,} dead foes", many):
            report("  99th", percentiles(what, await previews(each[2])), 100, " ms")


async def at_one_table(folder):
    async with served(folder, 0) as (server, path, http, clients, join):
        report("  99th", percentiles("a command", await from_the_web(http, clients)), 50, " ms")
        report("  99th", percentiles("a terminal's commit", await from_a_terminal(path, clients)), 250, " ms")
        (await join(ping_interval=None)).transport.pause_reading()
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
    percentiles("a bare loopback round trip", bare_round_trips())
    for measure in at_one_table, with_and_without_the_dead:
        (own := folder / measure.__name__).mkdir()
        asyncio.run(measure(own))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
