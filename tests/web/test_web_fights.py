"""Markers, actions, prepared encounters and the odds of a fight, as the server gives them."""

import re

import pytest

from bloodied import Campaign
from bloodied.web.solving import background_odds

FIGHT = """
add Cora hp=12 ac=14 save-bonus=dex:2 player
add Goblin hp=5 ac=12 count=2 alias=Shape
action all Knife 1d4+2 piercing to-hit=4
action Goblin1 Spit 1d4 acid save=dex:11 uses=2
counter Goblin1 Tricks 3
marker Lair initiative=20
add Orc hp=4 ac=13 in=Crypt
action Orc Axe 1d8 slashing to-hit=5 in=Crypt
"""
FORMS = [
    ("counter", "Cora", {"label": "Ki Points", "most": "2"}, 'counter Cora "Ki Points" 2'),
    ("use", "Goblin1", {"label": "Tricks", "count": "2"}, "use Goblin1 Tricks 2"),
    ("initiative", "Cora", {"after": "Lair"}, "initiative Cora after=Lair"),
    ("set", "Goblin1", {"ac": "", "alias": "", "aim": "none"}, 'set Goblin1 ac="" alias="" aim=none'),
]


@pytest.fixture
def table(serve_here, make_campaign):
    return serve_here(make_campaign(FIGHT, "srd5"))


def fields(table, address):
    response = table.get(address)
    assert response.status_code == 200, response.text
    return re.findall(r'<(?:input|select|textarea|div)(?! type="radio")[^>]* (?:data-)?name="([^"]+)"', response.text)


def test_a_marker_is_on_every_screen_and_has_no_odds(table):
    lair, cora = table.id_of("Lair"), table.id_of("Cora")
    assert all("Lair" in table.get("/", key).text for key in (table.gm, table.shared, table.player("Cora")))
    for address in f"/panel?ids={lair}", f"/panel?ids={lair}+{cora}", "/initiative", "/party", "/complete?text=L":
        assert table.get(address).status_code == 200
    assert sorted(fields(table, f"/edit?ids={lair}")) == ["alias", "hidden", "initiative-bonus", "name", "note"]
    refusal = table.post("/api/odds", name="Lair").json()
    assert refusal == {
        "error": "Lair is a marker, so it has no odds.",
        "code": "invalid",
    }


def test_the_turn_is_marked_on_one_of_those_who_share_an_alias(table):
    for text in "initiative Goblin2 30", "next", "condition Goblin2 Prone shown", "condition Goblin2 Cursed":
        table.do(text)
    page, first = table.get("/", table.shared).text, table.get("/api/table", table.shared).json()["creatures"][0]
    assert (page.count('class="seen now'), "Prone" in page, "Cursed" in page) == (1, True, False)
    assert (first["name"], first["has-turn"], first["conditions"]) == ("Shape", True, ["Prone"])


def test_a_sheets_own_field_is_offered_once_and_a_script_verb_never(table):
    for address in "/creature?side=foe", f"/creature?id={table.id_of('Cora')}", "/creature?in=Crypt&who=Orc":
        names = fields(table, address)
        assert len(names) == len(set(names)) and {"ac", "save-bonus", "aim", "alias"} <= set(names)
    assert table.get("/form?verb=fight").status_code == 400
    assert "fight [" not in table.get("/help").text and table.get("/complete?text=fig").json() == {"offers": []}


def test_a_form_does_what_typing_does(table):
    with Campaign.open(table.path) as campaign:
        for verb, target, values, typed in FORMS:
            values = values | ({"after": table.id_of(values["after"])} if "after" in values else {})
            campaign.do(typed)
            expected = campaign.table()
            campaign.undo()
            response = table.post("/forms", verb=verb, targets=[campaign[target].id], values=values)
            assert (response.status_code, campaign.table()) == (200, expected), typed
            campaign.undo()


def test_the_odds_of_a_fight_and_of_a_prepared_encounter(table, monkeypatch):
    async def here(function, *arguments):
        return function(*arguments)

    monkeypatch.setattr(background_odds, "elsewhere", here)
    table.do("remove Goblin1")
    log = table.get("/api/log").json()
    now = table.post("/api/odds", fight=True).json()
    assert 0 < now["party-wins"]["probability"] < 1 and now["assumptions"]
    assert [each["name"] for each in now["creatures"]] == ["Cora", "Goblin2"]
    assert len(table.post("/api/odds", fight="Crypt", vary=["Orc.ac=5,9"]).json()["cases"]) == 2
    assert "Did you mean 'Crypt'" in table.get("/odds?fight=Cript").json()["error"]
    assert table.post("/api/odds", table.shared, fight="Crypt").status_code == 403
    assert table.get("/api/log").json() == log


def test_the_tables_own_rules_are_linked(table):
    assert "Attack rolls" in table.get("/rule?id=A-2", table.shared).text
    assert "What a fight needs" in table.get("/rule?id=table").text
