"""Every secret carries a marker, and nothing that is meant for players ever has one."""

import re
from contextlib import suppress
from random import Random

import pytest
from playing import call
from served_tables import update
from websockets.exceptions import ConnectionClosed

from bloodied import Campaign, Refused, charts, limits, system_ids
from bloodied.conformance.random_player import Player
from bloodied.web.solving import background_odds

SHEETS = {"mortal-wounds": "con=12 spirit=10", "negative-hp": "wis=10"}
# Names, notes and labels begin with Zq. A foe's HP have six digits, and stay near the 731,500 that they start at.
MARKER = re.compile(r"(?i:zq\w+)|(?<![\w.])7[0-3][0-9]{4}(?![\w.])")
AS_A_BROWSER = {"Accept": "text/html"}


@pytest.fixture(autouse=True)
def no_rate_limit(monkeypatch):
    monkeypatch.setattr(limits, "PLAYER_REQUESTS", 1000)


class Evening:
    def __init__(self, table, campaign, system, seed):
        self.table, self.campaign, self.random, self.player = table, campaign, Random(seed), Player(system, seed)
        self.sheet, self.typed, self.count = SHEETS.get(system, ""), [], 0
        self.keys = {table.shared}
        self.backups = [campaign.backup()]

    def newcomer(self):
        self.count += 1
        number, sheet = self.count, self.sheet
        return self.random.choice(
            [
                f"add Hero{number} hp=20 {sheet} player note=Zqnote",
                f"add Hero{number} like=Zqtemplate hp=25 player",
                f"add Foe{number} hp=731500 {sheet} note=Zqnote",
                f"add Zqfoe{number} hp=731500 {sheet} hidden",
                f"add Zqtraitor{number} hp=731500 {sheet} hidden player",
            ]
        )

    def command(self):
        random, table = self.random, self.campaign.table()
        creatures = list(table.creatures.values())
        if len(creatures) < 4 or random.random() < 0.1:
            return self.newcomer()
        one, other = random.choice(creatures), random.choice(creatures)
        hidden = next((each.name for each in creatures if each.settings.hidden), "Zqnobody")
        entry = random.randint(2, self.campaign.version)
        if random.random() < 0.55:
            asking = [each for each in creatures if each.question]
            return self.player.answer(asking[0]) if asking else self.player.command(table)
        return random.choice(
            [
                *("undo", "redo", "next", "damage all 9", f"remove {one.name}", f"strike {entry}"),
                f"set {one.name} note=Zqnote{entry}",
                f"condition {hidden} Zqcurse",
                f"condition {one.name} Hexed until=end:{hidden}",
                f"damage {one.name},{hidden} 2d6 half={hidden}",
                f"amend {entry} damage {one.name},{other.name} 7",
                f"amend {one.id.partition('.')[0]} {self.newcomer()}",
                f"insert {entry} {self.newcomer()}",
            ]
        )

    def step(self):
        if self.random.random() < 0.06:
            self.typed.append(f"restore {(backup := self.random.choice(self.backups)).name}")
            Campaign.restore(self.table.path, backup)
        elif self.random.random() < 0.1:
            self.backups.append(self.campaign.backup())
        elif "player=" not in (text := self.command()):  # That would be the GM's own choice to tell.
            with suppress(Refused):
                self.typed.append(f"{self.campaign.do(text).number}. {text}")
        # Every link that was ever handed out stays in use.
        for card in self.campaign.view().creatures:
            if card.player and card.name.startswith("Hero"):
                self.keys.add(re.findall(r"key=([\w-]+)", self.table.get(f"/links?id={card.id}").text)[0])

    def sent_to(self, key):
        for path in "/", "/api/table", "/party", "/party/latest", "/party-sheet", "/recap.md", "/api/log":
            yield self.table.get(path, key).text
        yield from (self.table.get(path, key).text for path in ("/own/more", "/own/form?verb=damage"))
        yield self.table.get(f"/?key={key}", None, headers=AS_A_BROWSER).headers["location"]
        for text in "Z 3", "heal party 1", "roll Z 5", "damage all 1 half=Z", "roll party auto", "undo":
            yield self.table.send(text, key).text
        for path in "/", "/api/updates":
            with self.table.socket(key, path) as socket, suppress(ConnectionClosed):
                yield str(update(socket))

    def made_for_players(self):
        for span in "fight", "days", "evening", "all", 2:
            yield repr(self.campaign.recap(span))
            yield self.table.get(f"/recap.md?span={span}").text
        yield self.table.post("/recap", span="all").text
        yield self.table.get("/party-sheet").text
        yield self.table.get(f"/party-sheet?key={self.table.gm}", None, headers=AS_A_BROWSER).headers["location"]
        yield from (call(verb, self.table.path).stdout for verb in ("recap", "party"))
        yield repr(self.campaign.player_view())

    def look(self):
        for text in [*self.made_for_players(), *(text for key in sorted(self.keys) for text in self.sent_to(key))]:
            assert not MARKER.findall(text), "\n".join([*self.typed, text])
            assert not [key for key in (self.table.gm, *self.keys) if key in text]


@pytest.mark.parametrize(("seed", "system"), list(enumerate(system_ids())))
def test_no_secret_reaches_players(serve_here, make_campaign, monkeypatch, system, seed):
    async def uncharted(*_):
        return ""

    monkeypatch.setattr(
        background_odds, "elsewhere", uncharted
    )  # The chart is drawn once below, without another process.
    sheet = SHEETS.get(system, "")
    opening = f"""
        template Zqtemplate hp=731500 {sheet}
        add Hero hp=20 {sheet} player note=Zqnote
        add Zqlurker hp=731500 {sheet} hidden
        add Foe hp=731500 {sheet}
        damage all 3 {"torso" * (system == "body-parts")}
    """
    table = serve_here(make_campaign(opening, system))
    with Campaign.open(table.path) as campaign:
        assert {"Zqlurker", "731500"} <= set(MARKER.findall(campaign.recap("all", gm=True).markdown()))
        evening = Evening(table, campaign, system, seed)
        for step in range(60):
            evening.step()
            if step % 6 == 5:
                evening.look()
        evening.typed.append(campaign.do(f"add Latecomer hp=20 {sheet} player").text)
        campaign.do("set Latecomer hp=19")
        chart = charts.drawn(charts.panels_of(campaign.recap("all")), "svg").decode()
        assert "Latecomer" in chart and not MARKER.findall(" ".join(re.findall("<!--(.*?)-->", chart)))


@pytest.mark.parametrize("replacing", ["restore", "amend"])
def test_a_link_never_opens_another_character(serve_here, make_campaign, replacing):
    table = serve_here(make_campaign("add Cora hp=9 player"))
    with Campaign.open(table.path) as campaign:
        earlier = campaign.backup()
        campaign.do("add Dov hp=9 player")
        cora, dov = table.player("Cora"), table.player("Dov")
        if replacing == "restore":
            Campaign.restore(table.path, earlier)
        campaign.do("amend 2 " * (replacing == "amend") + "add Traitor hp=9 player hidden")
    assert [table.get(path, dov).status_code for path in ("/", "/api/table")] == [401, 401]
    assert table.send("heal party 1", dov).status_code == 401
    assert table.get("/", cora).status_code == 200


def test_a_link_outlasts_renaming_and_a_corrected_sheet(table):
    dov = table.player("Dov")
    for command in "set Dov name=Dovid", "amend 2 add Dov hp=30 player":
        table.do(command)
        assert table.facts("Dovid", dov)


def test_a_character_that_a_correction_puts_in_a_foes_place_does_not_read_its_story(table):
    table.do("amend 4 add Eda hp=12 player")
    assert "7331" not in table.get("/", table.player("Eda")).text


def test_a_player_is_not_told_of_a_change_to_the_gms_note(table):
    before = table.get("/", cora := table.player("Cora")).text
    table.do("set Cora note=poisoner max-hp=6 hp=6")
    assert table.get("/", cora).text == before


def test_a_browser_is_sent_on_from_a_link_to_an_address_that_opens_nothing_by_itself(table):
    reply = table.get(f"/party-sheet?key={table.gm}&gm=yes", None, headers=AS_A_BROWSER)
    address = reply.headers["location"]
    assert reply.status_code == 303 and address.endswith("/party-sheet?gm=yes") and table.gm not in address
    assert "httponly" in reply.headers["set-cookie"].lower()
    assert table.get(address, None).status_code == 200
    assert table.get("/party-sheet", None).status_code == 401
    table.client.cookies.clear()
    assert table.get(address, None).status_code == 401


def test_the_link_that_bloodied_opens_for_the_gm_works_once(table):
    link = table.host.link_for_once()
    assert table.gm not in link
    assert table.get(link, None, headers=AS_A_BROWSER, follow_redirects=True).status_code == 200
    assert table.get(link, None, headers=AS_A_BROWSER, follow_redirects=True).status_code == 401
