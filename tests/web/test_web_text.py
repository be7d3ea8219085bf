"""Users' text stays text in every page, dialog, reply and download."""

import csv
import io
import re
from html import unescape
from html.parser import HTMLParser

import pytest
from fuzz_requests import ROUTES, Samples, require_every_route
from served_tables import with_odds_at_once

import bloodied
from bloodied import Campaign, limits
from bloodied.campaign import collection
from bloodied.campaign.script_odds import How
from bloodied.language.line import Arg, Line
from bloodied.web.links import GM
from bloodied.web.pages.odds import dialogs
from bloodied.web.solving import background_odds, odds_questions

TAG = "</textarea><img src=x onerror=1>[a](evil)' onblur='1"
QUOTED = f'{TAG}" onblur="1'
"""A creature's name cannot hold a double quote, but other text can."""
AS_TEXT = {"say", "said", "error", "notice", "file", "offers", "code", "link", "go", "open", "candidates"}
"""The keys of a reply that no script puts into HTML."""
SHEETS = {"mortal-wounds": "con=10 spirit=10 hp=20", "negative-hp": "wis=10 hp=20"}


class Inspector(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert ("href", "evil") not in attributes
        assert not any(name.startswith("on") for name, _ in attributes), attributes

    def handle_data(self, data):
        assert "&lt;img" not in data, "It is escaped twice."


def html_in(value):
    if isinstance(value, dict):
        return "".join(html_in(each) for key, each in value.items() if key not in AS_TEXT)
    return "".join(map(html_in, value)) if isinstance(value, list) else str(value)


@pytest.fixture
def table(serve_here, make_campaign, monkeypatch):
    async def here(function, *arguments):
        return function(*arguments)

    with_odds_at_once(monkeypatch)
    monkeypatch.setattr(background_odds, "elsewhere", here)
    monkeypatch.setattr(odds_questions, "FIGHT_PASSES", (How(budget=0, samples=2),))
    monkeypatch.setattr(dialogs, "EACH_CASE", How(budget=0, samples=2))
    monkeypatch.setattr(limits, "PLAYER_REQUESTS", limits.GM_REQUESTS)
    with Campaign.open(path := make_campaign("")) as campaign, campaign.together():

        def do(words, *texts):
            """Each @ stands for the next of the texts."""
            left = iter(texts)
            args = (
                Arg(next(left), it[:-2], literal=True) if "@" in it else Line.parse(it).args[0] for it in words.split()
            )
            campaign.do(Line(tuple(args)))

        hero, foe = f"A{TAG}", f"B{TAG}"
        campaign.rename(QUOTED)
        campaign.apply_house_rules(f"wound-table.fire = [{', '.join([f'{chr(39) * 3}{QUOTED}{chr(39) * 3}'] * 10)}]")
        do("add @ hp=20 wound-threshold=3 ac=9 player note=@", hero, QUOTED)
        do("add @ hp=20 ac=9 alias=@ note=@", foe, f"C{TAG}", QUOTED)
        for number, system in enumerate(bloodied.system_ids()):
            do(f"add @ system={system} {SHEETS.get(system, 'hp=20')} ac=9 player", f"P{'q' * number}{TAG}")
        do("add @ hp=1 ac=9", f"D{TAG}")
        do("action all @ 1d6 to-hit=4", QUOTED)
        do("counter all @ 2", QUOTED)
        do("marker @ initiative=20", f"M{TAG}")
        do("save @ as=@", foe, TAG)
        do("add @ like=@ count=2 in=@", f"E{TAG}x", TAG, f"F{TAG}")
        for words in "encounter start", "initiative all 9", "next":
            do(words)
        do("condition all @ shown", QUOTED)
        do("attack @ @ rolls=15,2", foe, hero)
        do("damage @ 4 fire rolls=1", hero)
        do("kill @", f"D{TAG}")
        do("damage @ 21", f"P{TAG}")
    return serve_here(path)


def test_every_page_dialog_and_reply(table):
    shown, seen, accepted = set(), set(), set()

    def look(method, path, key="gm", **more):
        response = table.request(method, path, key, **more)
        assert response.status_code != 500, (path, more)
        if response.is_success:
            accepted.add((method, path))
        is_json = response.headers["content-type"] == "application/json"
        if "content-disposition" in response.headers or path.startswith("/api/"):
            return
        html = html_in(response.json()) if is_json else response.text
        Inspector().feed(html)
        if "&lt;img" in html:
            shown.add(path.partition("?")[0])
        for address in map(unescape, re.findall(r'data-dialog="/?([^"]+)"', html)):
            # Of the many that differ only by whom they are for, one is enough.
            if (kind := (key, re.sub(r"[0-9]+\.[0-9]+", "", address))) not in seen:
                seen.add(kind)
                look("GET", f"/{address}", key)

    with Campaign.open(table.path) as campaign, collection.new(QUOTED, campaign.table().systems[0]) as spare:
        player, last = table.player(f"A{TAG}"), campaign.version
        table.send("heal all 1", player)
        hero = Samples(campaign, spare.path, next(iter(campaign.table().creatures)), "heal all 1", TAG, f"F{TAG}")
        for key in player, table.shared:
            look("GET", "/", key)
        for path in (path for method, path in ROUTES if method == "GET"):
            for query in hero.queries(path, last - 2):
                look("GET", path, player if path.startswith("/own") else "gm", params=query)
        look("GET", "/form", params={"verb": TAG}, headers={"accept": "text/html"})
        look("GET", "/campaigns?all")
        bodies = hero.bodies(last - 2, f"name,hp,{TAG}\nG{TAG},9,{TAG}\nH,{TAG},\n", f"round-seconds = 9 # {TAG}")
        require_every_route(bodies)
        # Those that only look come first, and those that take something away last.
        looks = "preview", "/odds", "/hit", "/recap", "/bestiary", "/import", "/house-rules", "-templates"
        leaves = "/creature-remove", "/prepare/name", "/links", "/api/keys", "/backups/restore", "/campaigns"
        for path in sorted(bodies, key=lambda it: (it.startswith(leaves), not any(map(it.__contains__, looks)))):
            for number, body in enumerate(bodies[path]):
                table.gm = table.host.session.links.key(GM)
                once = {"id": f"{path} {number}"} if "id" in body else {}
                look("POST", path, player if path.startswith("/own") else "gm", json=body | once)
    # The samples are plausible: only those that need a network, a proposal's id or a deleted campaign are all refused.
    assert {path for _, path in set(ROUTES) - accepted} == {"/address", "/api/proposals", "/campaigns/bring-back"}
    pages = {"/", "/prepare", "/party", "/creature", "/history", "/settings", "/campaigns"}
    assert shown >= pages | {"/panel", "/import", "/recap", "/entry", "/correct", "/odds/fight", "/house-rules/table"}


def test_a_download_is_never_a_page_and_its_name_stays_in_its_header(table):
    paths = "/export?file=roster.csv", "/export?file=campaign.json", "/recap.md?span=all", "/campaigns/file"
    for headers in (table.get(path).headers for path in paths):
        assert headers["content-type"] == "application/octet-stream"
        assert re.fullmatch(r"attachment; filename(=|\*=UTF-8'')[\w.%~-]+", headers["content-disposition"])


@pytest.mark.parametrize("file", ["roster.csv", "bestiary.csv"])
def test_no_cell_of_an_export_is_a_formula(serve_here, make_campaign, file):
    notes = "=1+1", "+A1", "-A1", "@A1"
    adding = (f'add N{"o" * at} hp=3 note="{it}"' for at, it in enumerate(notes))
    table = serve_here(make_campaign("\n".join([*adding, 'add "=A1" hp=3', 'template "=B1" hp=3'])))
    cells = [cell for row in csv.reader(io.StringIO(table.get(f"/export?file={file}").text)) for cell in row]
    assert any(re.search("=[AB]1", cell) for cell in cells)
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
