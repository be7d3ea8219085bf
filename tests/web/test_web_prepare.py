"""Preparing encounters, bringing foes in, and the dialogs of odds, as the server gives them."""

import html
import re

import pytest
from served_tables import with_odds_at_once

from bloodied.web.solving import background_odds

# Ann goes first, and fells one Imp with each blow that lands. The first Imp to act fells Ann.
DUEL = """
add Ann hp=1 player initiative-bonus=50
action Ann Jab 9 chance=60
template Imp hp=1
action Imp Bite 1
"""


def words(text):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", text)).split())


def ok(response):
    assert response.status_code == 200, response.text
    return response.json()


def prepared(table, name):
    return table.host.session.campaign.table().prepared[name.casefold()].creatures


def names(table):
    return [card.name for card in table.host.session.campaign.view().cards]


@pytest.fixture
def solved_here(monkeypatch):
    async def here(function, *arguments):
        return function(*arguments)

    monkeypatch.setattr(background_odds, "elsewhere", here)


def test_an_encounter_is_built_of_the_bestiarys_monsters(serve_here, make_campaign):
    table = serve_here(make_campaign("template Gobbler hp=3", "srd5"))

    def found(**search):
        return re.findall(r'<tr data-name="([^"]+)"', ok(table.post("/bestiary", **search))["list"])

    def edit(path, **body):
        return table.post(f"/prepare/{path}", encounter="The Crypt", **body)

    assert found()[0] == "Gobbler" and found(sort="hp", order="descending")[0] == "Tarrasque"
    assert found(words="undead", cr="17 and up") == ["Lich"]
    assert "Did you mean 'Zombie'?" in words(ok(table.post("/bestiary", words="zombei"))["list"])
    for id in "first", "first", "second":
        ok(edit("add", monster="Goblin", bestiary="2014", id=id))
    ok(edit("rolled", on=True))
    ok(edit("hidden", on=True))
    ok(edit("add", monster="Zombie", bestiary="2014"))
    ok(edit("add", monster="Gobbler"))
    assert [(it.name, dict(it.fields)["hp"], it.settings.hidden) for it in prepared(table, "The Crypt")] == [
        ("Goblin1", "2d6", True),
        ("Goblin2", "2d6", True),
        ("Zombie", "3d8+9", True),
        ("Gobbler", "3", True),
    ]
    table.do('set Goblin hp=9 in="The Crypt"')
    ok(edit("rolled", on=False))
    ok(edit("count", kind="Goblin", count=" 3"))
    for _ in range(2):
        ok(edit("count", kind="Gobbler", by=-1))
    assert [dict(it.fields)["hp"] for it in prepared(table, "The Crypt")] == ["9", "9", "9", "22"]
    assert edit("count", kind="Goblin", count="many").json()["error"].startswith("How many:")
    assert "4 foes · 49 HP" in words(table.get("/prepare").text)

    table.do("add Wolf in=Ford")
    assert "already an encounter called 'ford'" in edit("name", name="ford").json()["error"]
    ok(edit("name", name="<Tomb>"))
    assert len(prepared(table, "<Tomb>")) == 4 and "<Tomb>" not in table.get("/prepare").text
    assert table.post("/prepare/add", table.shared, encounter="Ford", monster="Wolf").status_code == 403


def test_a_kind_whose_name_begins_anothers_is_counted_alone_and_can_be_kept(serve_here, make_campaign):
    commands = "add Rat hp=2 count=2 in=Den\nadd Rat hp=2 in=Den\nadd Ratling hp=5 ac=11 in=Den"
    table = serve_here(make_campaign(f"{commands}\naction Ratling Nip 1d4 to-hit=2 in=Den"))
    assert "has no bestiary" in words(table.get("/prepare").text)
    ok(table.post("/prepare/count", encounter="Den", kind="Rat", count="1"))
    assert [each.name for each in prepared(table, "Den")] == ["Rat1", "Ratling"]
    ok(table.post("/prepare/keep", encounter="Den", kind="Ratling"))
    assert "saved-lists" not in words(table.get("/").text).lower().replace(" ", "-")
    ok(table.post("/prepare/add", encounter="Nest", monster="Ratling"))
    (copy,), original = prepared(table, "Nest"), prepared(table, "Den")[-1]
    assert (copy.fields, copy.stats) == (original.fields, original.stats)


def test_foes_left_over_stay_only_if_the_gm_says_so(serve_here, make_campaign):
    table = serve_here(make_campaign(f"{DUEL}add Imp in=Den\nadd Old hp=1\nadd Gone hp=1\nkill Gone\nmarker Lair"))

    def start(**more):
        return ok(table.post("/prepare/start", encounter="Den", **more))

    assert "Old and Lair; 1 dead foe" in words(start()["dialog"]) and "Imp" not in names(table)
    for others, there in ("leave", {"Ann", "Imp"}), ("stay", {"Ann", "Imp", "Old", "Lair"}):
        assert start(others=others) == {"go": "/#initiative"} and set(names(table)) == there
        table.do("undo")
    table.do("encounter start")
    table.do("next")
    assert "Join this fight" in start()["dialog"]
    start(others="join")
    assert (len(names(table)), table.get("/api/table").json()["round"]) == (5, 1)


def test_a_kept_foe_can_be_opened_from_the_list_and_brought_up_to_date(serve_here, make_campaign):
    table = serve_here(make_campaign("add Bat hp=2 in=Cave\naction Bat Nip 1 in=Cave"))
    ok(table.post("/prepare/keep", encounter="Cave", kind="Bat"))
    assert 'href="creature?template=Bat"' in (page := table.get("/prepare").text) and "Update the" not in page
    for change in "set Bat ac=12 in=Cave", "action Bat Nip off in=Cave":
        table.do(change)
        assert "differs from this one. Update the bestiary" in words(table.get("/prepare").text)
        ok(table.post("/prepare/keep", encounter="Cave", kind="Bat"))
        assert "Update the" not in table.get("/prepare").text
    stats = table.host.session.campaign.table().templates["bat"].stats
    assert (stats.ac, stats.actions) == (12, ())


def test_each_is_told_only_what_it_lacks(serve_here, make_campaign, solved_here):
    """Nobody rolls to hit the Imp, so it needs no AC."""
    table = serve_here(make_campaign(f"{DUEL}add Imp\naction Imp Bite 1 to-hit=2"))
    details = ok(table.post("/odds/fight"))["result"]
    assert re.findall('href="([^"]*)"', details) == [f"creature?id={table.id_of('Ann')}#ac"]
    assert "Ann Has no AC." in words(details) and "needs an attack" not in details


def test_no_screen_makes_a_wipe_look_safe(serve_here, make_campaign, monkeypatch, solved_here):
    """Ann fells one Imp at most. Another then leaves her at 0 HP, and the fight stops before any death save."""
    with_odds_at_once(monkeypatch)
    imps = "add Imp count=2\nadd Imp count=2 in=Den\nadd Imp count=2 in=Pit"
    table = serve_here(make_campaign(DUEL + imps, "srd5"))
    assert re.search(r"someone dies \S+ · left dying (>99|100)%", words(table.get("/").text))
    page = table.get("/prepare").text
    for told in "Left dying {}", "{} left dying", r"someone dies \S+ left dying {}":
        assert re.search(told.format("(>99|100)%"), words(page))
    assert re.search(r'"2 × Imp: [^"]*, left dying (>99|100)%"', html.unescape(page))
    compared = ok(table.post("/odds/comparison", fight="Den", vary="Imp.count", low="2", high="3"))
    assert "left dying" in compared["result"]


def test_those_added_in_a_fight_get_an_initiative_and_one_undo_takes_them_back(serve_here, make_campaign):
    table = serve_here(make_campaign(DUEL))
    ok(table.post("/add", monster="Imp"))
    table.do("encounter start")
    ok(table.post("/add", monster="Imp", count="2", hidden="yes"))
    cards = table.host.session.campaign.view().cards[1:]
    assert [(it.initiative is not None, it.settings.hidden) for it in cards] == [(False, False), *[(True, True)] * 2]
    assert table.post("/add", monster="Imp", count="0").json()["error"].startswith("How many:")
    table.do("undo")
    assert names(table) == ["Ann", "Imp"]


def test_the_chart_and_the_comparison_give_the_odds_of_each_count(serve_here, make_campaign, monkeypatch, solved_here):
    with_odds_at_once(monkeypatch)
    table = serve_here(make_campaign(f"{DUEL}add Imp in=Den"))
    columns = re.findall(r'aria-label="(\d) × Imp: party wins ([^%]+)%', html.unescape(table.get("/prepare").text))
    assert 50 < int(columns[0][1]) < 70 and columns[1:] == [(str(count), "<1") for count in range(2, 7)]
    assert f"Party wins {columns[0][1]}%" in words(ok(table.post("/odds/fight", fight="Den"))["result"])
    compared = ok(table.post("/odds/comparison", fight="Den", vary="Imp.count", low="2", high="1"))["result"]
    assert re.search(r"1 as now (5[6-9]|6[0-4])% \S+ \d+% left dying 2 <1%", words(compared))
    refusal = table.post("/odds/comparison", fight="Den", vary="Imp.count", low="", high="9999").json()["error"]
    assert refusal.startswith("How many:")

    table.do("action Imp Bite off in=Den")
    assert "Nothing to fight with: Imp. Fix…" in words(table.get("/prepare").text)
    details = ok(table.post("/odds/fight", fight="Den"))["result"]
    assert 'href="creature?who=Imp&amp;in=Den#actions"' in details and "=" not in words(details)


def test_a_blow_is_worked_out_and_not_dealt(serve_here, make_campaign, solved_here):
    table = serve_here(make_campaign("add Orc hp=5 resist=fire\nmarker Lair", "srd5"))
    orc = table.id_of("Orc")
    result = ok(table.post("/odds/blow", verb="damage", targets=[orc], parts=[["1d4", "cold"], ["4", "fire"]]))
    assert "Kills 50%" in words(result["result"]) and table.facts("Orc")["hp"] == 5  # 2 gets through of the fire.
    assert "marker" in table.get(f"/odds?ids={table.id_of('Lair')}").json()["error"]
