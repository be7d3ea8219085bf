"""Each limit lets through what is at it, and refuses what is past it. A costly limit is lowered for its test."""

import asyncio
import io
import json
import re
import zipfile
from pathlib import Path

import pytest
from fuzz_server import served
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import bloodied
from bloodied import Campaign, Refused, limits
from bloodied.web import access
from bloodied.web.links import GM, SHARED, player_of
from bloodied.web.solving import background_odds, live_odds

PAGE = Path(__file__).parents[1] / "docs" / "limits.md"
START = "system death-saves\nadd Ash hp=9\n"
ASK = START + "chance-of Ash dead=yes"
TROLL = "add Troll con=10 spirit=10 hp=400 regeneration=5"


def do(*commands, system="death-saves"):
    with Campaign(system, seed=1) as campaign:
        for command in ("add Ash hp=9" if system != "mortal-wounds" else TROLL, *commands):
            campaign.do(command)


def roster(text):
    with Campaign("death-saves") as campaign:
        campaign.import_roster(text)


def headings(count):
    return ["name", "hp", *(f"c{at}" for at in range(count - 2))]


def test_the_page_gives_each_figure_of_the_code_in_its_row():
    rows = [line.split("|")[2] for line in PAGE.read_text("utf-8").splitlines() if line.startswith("| ")][1:]
    figures = [[int(each.replace(",", "")) for each in re.findall(r"\d+(?:,\d{3})*", row)] for row in rows]
    expected = """
        DICE SIDES; NUMBER; DAYS; COUNT; CREATURES; NAME TEXT; LIST; COMMAND; SCRIPT_BYTES NESTING;
        SCRIPT_BYTES NESTING SCRIPT_COMMANDS; LOOP_PASSES; CASES BUDGET SAMPLES;
        UPLOAD_BYTES UNPACKED_BYTES CREATURES COLUMNS CELLS; SHEET_LINES SHEET_WIDTH; REQUEST_BYTES; UPLOAD_BYTES;
        GM_REQUESTS PLAYER_REQUESTS; SOCKETS PROPOSALS; AT_ONCE PATIENCE LIVE_PATIENCE; CREATURE_DAYS; STEPS STEPS_EACH;
        TIMES ATTACK_DICE; FIGHTERS ROUNDS; ENCOUNTERS COUNT
    """
    values = vars(background_odds) | vars(limits) | {"LIVE_PATIENCE": live_odds.PATIENCE}
    assert figures == [[values[name] for name in row.split()] for row in expected.split(";")]
    assert set(filter(str.isupper, vars(limits))) <= set(re.findall(r"\w+", expected))


AS_STATED = {
    "dice": ("DICE", lambda n: do(f"heal Ash {n - 1}d6+d4")),
    "sides": ("SIDES", lambda n: do(f"heal Ash d{n}")),
    "an amount": ("NUMBER", lambda n: do(f"heal Ash {n}")),
    "a field": ("NUMBER", lambda n: do(f"add Ox hp={n}")),
    "a duration": ("DAYS", lambda n: do(f"pass {n}d")),
    "count": ("COUNT", lambda n: do(f"add Imp hp=1 count={n}")),
    "targets in two ranges": (
        "COUNT",
        lambda n: do("add Imp hp=1 count=500", f"remove Imp1-500,Imp1-499,Imp1-{n - 999}"),
    ),
    "a name": ("NAME", lambda n: do(f"add {'a' * n} hp=1")),
    "a note": ("TEXT", lambda n: do(f"set Ash note={'a' * n}")),
    "a list": ("LIST", lambda n: do(f"add Ox hp=1 resist={','.join(['fire'] * n)}", system="srd5")),
    "parts": ("LIST", lambda n: do("damage Ash " + " + ".join(["0"] * n))),
    "conditions": ("LIST", lambda n: do(*(f"condition Ash c{at}" for at in range(n)))),
    "effects": ("LIST", lambda n: do(*(f"effect Troll e{at} temp=1" for at in range(n)), system="mortal-wounds")),
    "a command": ("COMMAND", lambda n: do("heal Ash 1".ljust(n))),
    "house rules": ("SCRIPT_BYTES", lambda n: bloodied.check_house_rules("#" * n)),
    "a script": ("SCRIPT_BYTES", lambda n: bloodied.run_script("#" * n)),
    "nesting": ("NESTING", lambda n: bloodied.run_script("repeat 1\n" * n + "end\n" * n)),
    "repeats": ("SCRIPT_COMMANDS", lambda n: bloodied.run_script(f"repeat {n - 9}\nend\nrepeat 9\nend")),
    "times": ("TIMES", lambda n: do(f"action Ash Jab 1 times={n}")),
    "actions": ("LIST", lambda n: do(*(f"action Ash a{at} 1" for at in range(n)))),
    "fighters": ("FIGHTERS", lambda n: bloodied.run_script(f"{START}add Imp hp=1 count={n - 1}\nfight")),
    "rounds": ("ROUNDS", lambda n: bloodied.run_script(f"{START}fight rounds={n}")),
    "the prepared": ("COUNT", lambda n: do("add Ox hp=1 in=Pit", f"add Imp hp=1 count={n - 1} in=Pit")),
    "budget": ("BUDGET", lambda n: bloodied.solve_script(ASK, budget=n)),
    "samples": ("SAMPLES", lambda n: bloodied.solve_script(ASK, samples=n)),
    "columns": ("COLUMNS", lambda n: roster(",".join(headings(n)) + "\nImp,3")),
    "columns in JSON": ("COLUMNS", lambda n: roster(json.dumps(dict.fromkeys(headings(n), "3") | {"name": "Imp"}))),
    "a line's width": ("SHEET_WIDTH", lambda n: roster("name,hp\nImp,3" + "," * (n - 2))),
}
LOWERED = {
    "creatures": ("CREATURES", lambda n: do(f"add Imp hp=1 count={n - 1}")),
    "templates": ("CREATURES", lambda n: do(*(f"template t{at} hp=1" for at in range(n)))),
    "encounters": ("ENCOUNTERS", lambda n: do(*(f"add Imp hp=1 in=e{at}" for at in range(n)))),
    "rows": ("CREATURES", lambda n: roster("name,hp\n" + "".join(f"c{at},3\n" for at in range(n)))),
    "rows in JSON": ("CREATURES", lambda n: roster(json.dumps([{"name": f"c{at}", "hp": 3} for at in range(n)]))),
    "cells": ("CELLS", lambda n: roster("name,hp\nImp,3" + "," * (n - 4))),
    "values in JSON": ("CELLS", lambda n: roster(json.dumps({"name": "Imp", "hp": 3, "x": [0] * (n - 3)}))),
    "lines": ("SHEET_LINES", lambda n: roster("name,hp\nImp,3" + "\n" * (n - 1))),
    "an upload": ("UPLOAD_BYTES", lambda n: roster("name,hp\nImp,3".ljust(n))),
    "a script's lines": ("SCRIPT_COMMANDS", lambda n: bloodied.run_script(START + "heal Ash 1\n" * (n - 2))),
    "a loop": ("LOOP_PASSES", lambda n: bloodied.run_script(f"{START}add Ox hp={n + 9}\nwhile Ox hp>9\nOx 1\nend")),
    "cases": ("CASES", lambda n: bloodied.sweep_script(ASK, {"Ash.hp": range(1, n + 1)})),
    "days of routine": ("CREATURE_DAYS", lambda n: do(f"days {n}", system="mortal-wounds")),
}


@pytest.mark.parametrize("what", [*AS_STATED, *LOWERED])
def test_at_the_limit_and_past_it(what, monkeypatch):
    name, attempt = (AS_STATED | LOWERED)[what]
    if what in LOWERED:
        monkeypatch.setattr(limits, name, 20)
    limit = getattr(limits, name)
    attempt(limit)
    with pytest.raises(Refused, match=f"{limit:,}|{limits.COLUMNS} columns|too long"):
        attempt(limit + 1)


@pytest.mark.parametrize("command", ["pass 365d", "days 365"])
@pytest.mark.parametrize("count", [1, 30])
def test_bleeding_and_healing_for_ever_is_refused(command, count, monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 500)
    bleeding = "remove Troll", f"{TROLL} count={count}", "effect all Cut continuous=1d4"
    do(*bleeding, "pass 100r", system="mortal-wounds")
    with pytest.raises(Refused, match="never settles"):
        do(*bleeding, command, system="mortal-wounds")


def test_a_workbook_is_measured_unpacked(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10_000)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(10_001))
    with pytest.raises(Refused, match="10,000 bytes unpacked"):
        roster(packed.getvalue())


def test_solves_at_once(monkeypatch):
    monkeypatch.setattr(background_odds, "_running", set(range(background_odds.AT_ONCE)))
    with pytest.raises(Refused, match="still being worked out"):
        asyncio.run(background_odds.elsewhere(str))


@pytest.mark.parametrize("rate", [limits.GM_REQUESTS, limits.PLAYER_REQUESTS])
def test_ten_seconds_of_requests_may_come_at_once(rate, monkeypatch):
    monkeypatch.setattr(access.time, "monotonic", lambda: 0)
    allowance = access.Allowance(rate)
    assert sum(allowance.take() for _ in range(20 * rate)) == 10 * rate
    monkeypatch.setattr(access.time, "monotonic", lambda: 1)
    assert sum(allowance.take() for _ in range(20 * rate)) == rate


def test_a_request_a_players_proposals_and_sockets(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SOCKETS", 1)
    with Campaign.new(tmp_path / "a.bloodied", "death-saves") as campaign:
        campaign.do("add Ash hp=9 player")
        ash = player_of(campaign, campaign["Ash"])
    with served(tmp_path / "a.bloodied") as (client, host, _):

        def status(viewer, size=0):
            body = '{"text": "heal Ash 1"}'.ljust(size)
            return client.post(
                "/api/commands", params={"key": host.session.links.key(viewer)}, content=body
            ).status_code

        assert [status(GM, limits.REQUEST_BYTES + more) for more in (0, 1)] == [200, 413]
        assert [status(ash) for _ in range(limits.PROPOSALS + 1)][-2:] == [200, 400]
        address = f"ws://{host.addresses[0]}/api/updates?key={host.session.links.key(SHARED)}"
        with connect(address, proxy=None), pytest.raises(InvalidStatus):
            connect(address, proxy=None)
