"""Two campaigns that differ only in a secret must send players the very same bytes."""

import json

import pytest
from served_tables import PATIENCE, with_odds_at_once

from bloodied import Campaign, limits

SHEETS = {
    "body-parts": "hp=40",
    "death-saves": "hp=40",
    "mortal-wounds": "con=12 spirit=10 hp=40",
    "negative-hp": "hp=40 wis=10",
    "srd5": "hp=40",
}
GUESSES = ["Lurker 3", "Lur 3", "Lurkr 3", "L 3", "heal Lurker 1", "roll Lurker 5", "choose Lurker x", "Cora,Lurker 3"]
GUESSES += ["Cora 3 half=Lurker", "foes 3", "damage Lurker", "Cora 3 Lurker", "add Lurker hp=1", "undo", "redo"]
GUESSES += ["amend 1 Lurker 3", "odds Lurker", "Lurker", "Ogre 1", "roll all 5"]
GUESSES += ["condition Lurker Prone", "condition Prone until=end:Lurker", "condition Prone by=Lurker", "rest Lurker 1h"]
GUESSES += ["initiative before=Lurker", "initiative Lurker 3", "spend Lurker might"]
FORMS = ["/own/more", *(f"/own/form?verb={verb}" for verb in ("damage", "heal", "condition", "rest", "effect"))]


@pytest.fixture(autouse=True)
def no_rate_limit(monkeypatch):
    monkeypatch.setattr(limits, "PLAYER_REQUESTS", 1000)


class Onlookers:
    """Cora's phone and the shared screen, each with both kinds of socket. `seen` is all that they have received."""

    def __init__(self, table):
        self.table, self.seen = table, []
        self.keys = [table.player("Cora"), table.shared]
        self.sockets = {}
        for key in self.keys:
            for path in "/", "/api/updates":
                before = set(table.host.session.hub.clients)
                socket = table.socket(key, path)
                (client,) = table.host.session.hub.clients - before
                self.sockets[socket] = client.audience
        self.latest = dict.fromkeys(self.sockets)
        self.look("at first")

    def keep(self, when, response):
        headers = [pair for pair in response.headers.items() if pair[0] != "date"]
        self.seen.append((when, response.status_code, headers, response.text))

    @staticmethod
    def with_frame(screen, frame):
        """A page is sent only the parts that have changed, and a bot the whole table."""
        if (parts := json.loads(frame).get("parts")) is None:
            return frame
        return (screen or {}) | {id: tuple(it) if isinstance(it, list) else it for id, it in parts.items()}

    @staticmethod
    def is_up_to_date(screen, due):
        return due.items() <= (screen or {}).items() if isinstance(due, dict) else screen == due

    def look(self, when):
        """Reads each socket until it is up to date, keeping every frame on the way."""
        _, due = self.table.host.session.screens.draw(self.sockets.values(), None)
        for socket, audience in self.sockets.items():
            while not self.is_up_to_date(self.latest[socket], due[audience]):
                if (frame := socket.recv(PATIENCE)) != "{}":
                    self.latest[socket] = self.with_frame(self.latest[socket], frame)
                    self.seen.append((when, frame))
        for key in self.keys:
            for path in "/", "/api/table":
                self.keep(when, self.table.get(path, key))

    def pry(self):
        for key in self.keys:
            for text in GUESSES:
                self.keep(text, self.table.send(text, key))
            self.keep("the GM's id", self.table.send("Lurker 3", key, id="secret"))
            self.keep("odds", self.table.post("/api/odds", key, name="Lurker"))
            for path in "/api/log", "/complete?text=L", "/rule?id=Lurker", "/panel?ids=1.1", "/odds", *FORMS:
                self.keep(path, self.table.get(path, key))
            hit = {"verb": "damage", "parts": [["2d6"]], "targets": ["1.1"], "half": ["1.1"]}
            self.keep("a preview", self.table.post("/own/preview", key, **hit))


@pytest.fixture
def play_both(serve_here, make_campaign):
    """Each line is for both campaigns, or is `FIRST | SECOND`. Those after `Cora:` are sent with her key."""

    def play(system, setup, steps, pry=False):
        def side(lines, at):
            return [(line.split("|") * 2)[at].strip() for line in lines.strip().splitlines()]

        traffic = []
        for at in range(2):
            table = serve_here(make_campaign("\n".join(filter(None, side(setup, at))), system))
            onlookers = Onlookers(table)
            for step, command in zip(steps.strip().splitlines(), side(steps, at), strict=True):
                if command.startswith("Cora:"):
                    onlookers.keep(step, reply := table.send(command.removeprefix("Cora:"), onlookers.keys[0]))
                    assert reply.status_code == 200, reply.text
                elif command:
                    table.do(command, id="secret" if command == "Lurker 9" else None)
                onlookers.look(step)
            if pry:
                onlookers.pry()
            traffic.append(onlookers.seen)
        for first, second in zip(*traffic, strict=True):
            assert first == second
        return str([received for _, *received in traffic[0]])

    return play


@pytest.mark.parametrize("system", SHEETS)
def test_a_hidden_foe_changes_nothing_that_players_receive(play_both, system):
    sheet, part = SHEETS[system], " torso" * (system == "body-parts")
    setup = f"""
        add Lurker {sheet.replace("40", "7331")} hidden |
        add Cora {sheet} player
        add Ogre {sheet}
    """
    steps = f"""
        Lurker 9{part} |
        undo |
        redo |
        damage all 2{part}
        damage Lurker,Cora,Ogre 3{part} half=Lurker | damage Cora,Ogre 3{part}
        damage Lurker,Cora 1d4{part} rolls=2 | damage Cora 1d4{part} rolls=2
        damage all 1{part} chance=50% rolls=7
        undo
        redo
        Cora: Cora 2{part}
        pass 1h
        remove Lurker |
        undo |
    """
    seen = play_both(system, setup, steps, pry=system == "death-saves")
    assert "Ogre" in seen and "7331" not in seen


@pytest.mark.parametrize("place", [30, 15, 1])
def test_a_hidden_foes_turn_does_not_show(play_both, place):
    setup = f"""
        add Cora hp=9 player
        add Ogre hp=40
        add Lurker hp=7331 hidden |
        initiative Cora 20
        initiative Ogre 10
        initiative Lurker {place} |
        encounter start
    """
    # The hidden turn looks like the start of the next visible one, so it is the command that ends it that is extra.
    turns = sorted([20, 10, place], reverse=True) * 2
    steps = ["next", *("next |" if each == place else "next" for each in turns)]
    assert "Round 2" in play_both("death-saves", setup, "\n".join(steps))


def test_what_a_hidden_foe_holds_or_bears_does_not_show_in_a_players_forms(play_both):
    setup = """
        add Cora hp=40 player
        add Lurker hp=7331 hidden |
        concentrate Lurker Hex |
        concentrate Cora Bless
        condition Lurker Blessed by=Cora |
        condition Cora Hexed by=Lurker | condition Cora Hexed
    """
    assert "Hexed" in play_both("srd5", setup, "Cora: condition Hexed off", pry=True)


def test_a_players_questions_tell_nothing_of_a_hidden_foe_who_is_dying_too(play_both):
    setup = """
        add Lurker hp=7331 hidden |
        add Cora hp=6 wound-threshold=10 player
    """
    steps = """
        set all hp=0
        pass 2r
        Cora: roll Cora 10
        Cora: roll Cora 10
    """
    assert "d20" in play_both("death-saves", setup, steps)


def test_foes_in_one_health_band_look_the_same(play_both):
    setup = """
        add Cora con=12 spirit=10 hp=40 player
        add Ogre con=12 spirit=10 hp=100 dr=natural:5 | add Ogre con=18 spirit=8 hp=120
    """
    steps = """
        Ogre 9 slashing
        damage all 6 slashing
        effect Ogre Ward temp=5 for=3r |
        Ogre 65 slashing
        undo
        Ogre 2 slashing
    """
    assert "hurt" in play_both("mortal-wounds", setup, steps, pry=True)


def test_the_gms_notes_stay_the_gms(play_both):
    setup = """
        add Cora hp=9 player note=poisoner | add Cora hp=9 player
        add Ogre hp=40 revealed note=poisoner | add Ogre hp=40 revealed
    """
    steps = """
        set Cora note="the poisoner" |
        set Ogre note="a poisoner" |
        set Cora hp=3 note=poisoner | set Cora hp=3
    """
    play_both("death-saves", setup, steps)


def test_a_name_behind_an_alias_changes_nothing_that_players_receive(play_both):
    setup = """
        add Cora hp=40 ac=5 player
        add Lurker hp=70 ac=5 alias=Stranger revealed | add Lich hp=70 ac=5 alias=Stranger revealed
        add Lord hp=20 alias=Stranger player | add Lady hp=20 alias=Stranger player
        marker Lair alias=Wind | marker Crypt alias=Wind
        action foes Claw 1d4 to-hit=20
        action foes Breath 1d4 save=dex:10 half
    """
    steps = """
        initiative Cora before=Lurker | initiative Cora before=Lich
        next
        next
        concentrate foes Hex
        condition Cora Hexed until=end:Lurker by=Lurker shown | condition Cora Hexed until=end:Lich by=Lich shown
        attack foes Cora Claw rolls=9,2
        attack foes Cora Breath rolls=3
        Cora: roll Cora 10
        amend 13 attack foes Cora Claw rolls=9,3
        kill foes
    """
    seen = play_both("srd5", setup, steps)
    assert "Stranger hits." in seen and "Claw" not in seen and "Wind" in seen


def test_a_hidden_attacker_and_the_prepared_are_not_told_of(play_both):
    setup = """
        add Cora hp=40 ac=5 player
        add Lurker hp=70 hidden | add Lich hp=9 hidden
        action foes Sting 1d4 to-hit=20 | action foes Touch 1d4 to-hit=20
        add Orc hp=9 count=2 in=Crypt | add Imp hp=3 in=Pit
        marker Lair hidden | marker Wind hidden
    """
    steps = """
        attack foes Cora rolls=9,2
        add Ogre hp=9 in=Crypt |
        condition Cora Hexed until=end:Lurker | condition Cora Hexed until=end:Lich
    """
    assert "Something unseen hits" in play_both("death-saves", setup, steps)


def test_a_player_whose_character_has_an_alias_answers_and_never_reads_its_name(serve_here, make_campaign):
    table = serve_here(make_campaign("add Cora hp=9 player alias=Mask\ndamage Cora 2\ninitiative Cora roll"))
    key = table.player("Cora")
    refusals = [table.send(text, key) for text in ("roll Mask pass", "choose Mask x", "Mask 3", "roll Mask 99", "Mask")]
    assert {each.status_code for each in refusals} == {400, 403}
    replies = [table.send("roll Mask total=14", key), table.send("heal Mask 1", key)]
    table.do("initiative Cora roll")
    replies += [table.post("/own", key, verb="roll", values={"faces": "7"}), table.get("/", key)]
    replies += [table.get(path) for path in (f"/links?id={table.id_of('Cora')}", "/party-sheet", "/recap.md?span=all")]
    assert all(each.status_code == 200 for each in replies) and "Mask: Initiative" in replies[0].text
    assert [each.text for each in refusals + replies if "Cora" in each.text] == []


def test_a_recap_has_the_alias_of_one_who_has_left():
    campaign = Campaign("death-saves")
    for text in "add Lich hp=9 alias=Stranger", "encounter start", "Lich 3", "encounter end clear":
        campaign.do(text)
    assert "Stranger" in (recap := campaign.recap().markdown()) and "Lich" not in recap


def test_a_revealed_foe_that_is_hidden_is_hidden(make_campaign):
    with Campaign.open(make_campaign("add Lurker hp=7331 hidden revealed")) as campaign:
        assert campaign.player_view().creatures == ()


def test_odds_on_a_card_reach_only_the_gm(table, monkeypatch):
    table.do("set Cora hp=0")
    onlookers = Onlookers(table)
    before = table.get("/").text, onlookers.seen[-4:]
    with_odds_at_once(monkeypatch)
    onlookers.look("at first")
    assert table.get("/").text != before[0]
    assert onlookers.seen[-8:] == before[1] * 2


@pytest.mark.parametrize(
    ("initiative", "turns", "shown"), [(30, 1, (1, "Cora")), (15, 2, (1, "Ogre")), (5, 3, (2, "Cora"))]
)
def test_removing_a_hidden_foe_on_its_turn_shows_nothing(initiative, turns, shown):
    campaign = Campaign("death-saves")
    for name, score in ("Cora", 20), ("Ogre", 10), ("Lurker", initiative):
        campaign.add(name, hp=9, hidden=name == "Lurker")
        campaign.initiative(name, score)
    for _ in range(turns):
        campaign.next()
    before = campaign.player_view()
    campaign.remove("Lurker")
    assert campaign.player_view() == before
    assert (before.round, before.turn) == shown
