"""The Party page's rests, routines and accounts, in every system."""

import html
import re

import pytest
from served_tables import update
from toy_systems import register, toy

from bloodied import Campaign
from bloodied.campaign.trust import is_trusted
from bloodied.engine import registry

DAY = 86400
BURNING = {
    "srd5": "add Wren hp=9 player dice=auto\neffect Wren Burning ongoing=9",
    "mortal-wounds": "add Wren con=10 spirit=10 hp=9 player dice=auto\neffect Wren Burning continuous=9:fire",
    "death-saves": "add Wren hp=9 player dice=auto death-saves=1\nset Wren hp=0",
    "body-parts": "add Wren hp=100 player\nset Wren head=2 torso=3 right-arm=1 left-arm=1 right-leg=1 left-leg=1",
}
"""By system, one whom time will kill. Under negative-hp it kills nobody, and under death-saves the seed decides."""


@pytest.fixture
def party(serve_here, make_campaign):
    return lambda system, commands: serve_here(make_campaign(commands, system))


def words(table, path="/party"):
    response = table.get(path)
    assert response.status_code == 200, response.text
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def state(table):
    return table.get("/api/table").json()


@pytest.mark.parametrize(
    ("system", "sheet", "buttons"),
    [
        ("srd5", "hp=9\noption long-rest=7d", "Short 1 hour Long 7 days More…"),
        ("death-saves", "hp=9", "Rest 1 hour 4 hours 8 hours More… Sleep 1 hour 4 hours 8 hours More…"),
        (
            "mortal-wounds",
            "con=10 spirit=10 hp=9",
            "Short Rest 10 minutes An hour 1 hour Long Rest 8 hours Extended Rest 1 day More…",
        ),
    ],
)
def test_each_system_offers_its_own_rests(party, system, sheet, buttons):
    assert f"Ann {buttons} Days" in words(party(system, f"add Ann player {sheet}"))


@pytest.mark.parametrize(
    ("system", "verb", "values"),
    [
        *((system, "days", {"count": "5"}) for system in BURNING),
        ("srd5", "rest", {"length": "long"}),
        ("mortal-wounds", "rest", {"kind": "long"}),
        ("death-saves", "sleep", {"duration": "8 hours"}),
    ],
)
def test_time_stops_before_a_death_and_the_account_marks_it_afterwards(party, system, verb, values):
    table = party(system, BURNING[system])
    targets = [table.id_of("Wren")] * (verb != "days")
    assert table.post("/forms", verb=verb, values=values, targets=targets).status_code == 200
    assert "Wren is about to die" in words(table) and "Wren died" not in words(table, "/party/latest")
    assert "Wren is about to die" in (dialog := words(table, "/time")) and "1 round" not in dialog
    assert re.findall(r'class="btn answer"[^>]*>([^<]*)', table.get("/party").text) == ["Stop here"]
    table.post("/forms", verb="resume")
    assert table.facts("Wren")["dead"] and "Wren died on Day 1." in words(table, "/party/latest")


def test_routines_and_days_are_one_entry_and_a_retry_counts_once(party):
    """Each hour asleep gives 2 HP (DS-12)."""
    table = party("death-saves", "add Ann hp=60 player\nadd Orc hp=60\nset Ann,Orc hp=1")
    routines = {table.id_of("Ann"): {"sleep": ["3", "hours"]}, table.id_of("Orc"): {"sleep": ["0", "hours"]}}
    for _ in range(2):
        assert table.post("/days", routines=routines, count="2", id="once").status_code == 200
    assert (table.facts("Ann")["hp"], table.facts("Orc")["hp"], state(table)["clock"]) == (13, 1, 2 * DAY)
    assert "Day 1 1 → 7 HP. Day 2 7 → 13 HP." in words(table, "/party/latest")
    assert "said" not in table.post("/days", routines=routines).json()  # It is so already, and makes no entry.
    table.do("undo")
    assert "Day 1" not in words(table, "/party/latest")
    table.post("/days", count="1")
    assert table.facts("Ann")["hp"] == table.facts("Orc")["hp"] == 17


@pytest.mark.parametrize(
    ("routine", "count", "refusal"),
    [
        ({"sleep": ["25", "hours"]}, "1", "Ann: That routine takes 1 day 1 hour, which is more than a day."),
        ({"sleep": ["x", "hours"]}, "1", "Sleep: 'x' is not a number of hours."),
        ({"nap": "1"}, "1", "Unknown field 'nap'"),
        ({"sleep": ["3", "hours"]}, "0", "the least is 1"),
    ],
)
def test_a_refused_routine_or_count_lets_no_time_pass(party, routine, count, refusal):
    table = party("death-saves", "add Ann hp=60 player")
    before = state(table)
    reply = table.post("/days", routines={table.id_of("Ann"): routine}, count=count)
    assert reply.status_code == 400 and refusal in reply.json()["error"] and state(table) == before


def test_a_long_account_folds_its_middle_and_follows_corrections(party):
    """An hour's rest gives 1 HP, and only sleep heals a Wound (DS-12, DS-13)."""
    table = party("death-saves", "add Ann hp=99 player\nset Ann hp=1 wounds=1\nroutine Ann sleep=0h rest=1h\ndays 20")
    told = words(table, "/party/latest")
    assert "Day 5 5 → 6 HP. 14 more days" in told and "Day 20 20 → 21 HP. Only sleep heals Wounds" in told
    table.do("amend 4 days 2")
    assert "2 days passed" in (told := words(table, "/party/latest")) and "Ann 1 → 3 HP" in told
    assert "20 days" not in told
    table.do("strike 4")
    assert "passed" not in words(table, "/party/latest")


def test_the_account_starts_when_corrections_have_left_it_starting(party):
    table = party("death-saves", "add Ann hp=99 player\npass 3d\nset Ann hp=1\ndays 2")
    for command, length, day in (
        ("amend 2 pass 1d", 2, 2),
        ("amend 4 days 3", 3, 2),
        ("insert 4 pass 4d", 3, 6),
        ("amend 7 pass 5d", 3, 7),
        ("strike 2", 3, 6),
        ("undo", 3, 7),
    ):
        table.do(command)
        assert f"{length} days passed, from Day {day}, 00:00." in words(table, "/party/latest"), command


def test_the_dying_are_named_before_time_passes(party):
    table = party("srd5", "add Ann hp=9 player\nadd Bo hp=9 player\nadd Cy hp=9 player\nAnn,Bo 9\nkill Cy")
    assert words(table, "/party/latest") == "After a rest, or some days, this tells how each character fared."
    assert all("Ann and Bo are dying." in words(table, path) for path in ("/party", "/time", "/party/dying"))
    table.do("set Ann,Bo stable=yes")
    assert not any("are dying" in words(table, path) for path in ("/party", "/time"))


def test_the_account_is_kept_until_the_next_fight(party):
    table = party("srd5", "add Ann hp=9 player\nadd Bo hp=9 player\nAnn 3\nrest Ann long\ncondition Bo Prone")
    told = words(table, "/party/latest")
    assert "Ann 6 → 9 HP" in told and "Bo No change Took no part." in told and "Prone" not in told
    table.do("next")
    assert "6 → 9" not in words(table, "/party/latest")


def test_a_card_says_when_its_players_phone_has_joined(table):
    screen, card = table.socket(path="/party"), f"character-{table.id_of('Dov')}"
    assert "Phone joined" not in update(screen)["parts"][card]
    table.socket(table.player("Dov"), "/")
    while card not in (parts := update(screen)["parts"]):
        pass
    assert "Phone joined" in parts[card] and "Dov Joined" in words(table, "/links")


def test_a_plug_in_that_declares_nothing_has_its_rest_and_its_routine(party, monkeypatch):
    """Its Sleep takes eight hours and gives 1 HP, and its routine is a yes or a no."""
    table = party(register(monkeypatch, toy()), "add Ann hp=9 player\nAnn 5")
    assert "Ann 8 hours Days" in (page := words(table)) and "Each day Sleeps" in page
    table.post("/days", routines={table.id_of("Ann"): {"sleeps": "no"}}, count="2")
    table.post("/forms", verb="sleep", targets=[table.id_of("Ann")])
    assert "Ann 4 → 5 HP" in words(table, "/party/latest")


def test_it_can_be_read_when_its_system_is_missing(serve_here, make_campaign, monkeypatch):
    with monkeypatch.context() as installed:
        path = make_campaign("add Ann hp=9 player\nAnn 5\ndays 2", register(installed, toy()))
    registry.system_named.cache_clear()
    table = serve_here(path)
    assert "6 / 9 HP" in (page := words(table)) and "not played" in page and "All actions" not in page
    assert "Ann 4 → 6 HP" in words(table, "/party/latest") and "key=" in words(table, "/links?id=shared")


def test_only_the_gm_gives_trust_and_only_to_a_character(table):
    cora = table.id_of("Cora")
    assert table.post("/trust", table.player("Cora"), character=cora, on=True).status_code == 403
    assert table.post("/trust", character=table.id_of("Lurker"), on=True).status_code == 400
    with Campaign.open(table.path) as campaign:
        for on in True, False:
            table.post("/trust", character=cora, on=on)
            assert [is_trusted(campaign, campaign[name]) for name in ("Cora", "Dov")] == [on, False]


def test_the_links_say_how_to_let_phones_join_and_give_no_key_for_a_foe(table):
    assert "bloodied --lan" in words(table, "/links")
    table.host.lan = True
    assert "--lan" not in words(table, "/links")
    assert all("key=" not in table.get(f"/links?id={id}").text for id in (table.id_of("Lurker"), "gm", ""))
