"""What the fuzzer has found in the server, by kind."""

import sqlite3
from contextlib import closing

import pytest
from served_tables import update

from bloodied.errors import NotThere
from bloodied.web.links import GM, SHARED
from bloodied.web.live import Page, Parts
from bloodied.web.pages.players import tv
from bloodied.web.screens import Audience


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('{"verb": "set", "targets": 7}', "The form cannot be read. Load the page again."),
        ('{"verb": "set", "values": ' + "[" * 9000, "The form cannot be read. Load the page again."),
        ('{"verb": "set", "values": {"note": "\\ud83d"}}', "Some of the text holds a broken character"),
    ],
    ids=["a wrong type", "deep nesting", "half an emoji"],
)
def test_a_page_is_not_told_of_the_json(table, body, message):
    assert table.request("POST", "/forms", content=body).json()["error"].startswith(message)


def test_a_bot_is_told_which_value_is_wrong(table):
    assert "$.text" in table.post("/api/commands", text=7).json()["error"]


def test_a_creature_that_is_named_many_times_counts_once(table):
    reply = table.post("/hit", verb="damage", targets=[table.id_of("Dov")] * 9000, parts=[["3"]])
    assert reply.json() == table.post("/hit", verb="damage", targets=[table.id_of("Dov")], parts=[["3"]]).json()


@pytest.mark.parametrize("error", [NotThere("It has gone."), KeyError("x")])
def test_a_screen_that_cannot_be_drawn_stops_no_other(table, error):
    def draw(*_):
        raise error

    broken, shared = Audience(GM, Page("fight", draw)), Audience(SHARED, tv.PAGE)
    _, drawn = table.host.session.screens.draw({broken, shared}, None)
    assert '"error"' in drawn[broken] and isinstance(drawn[shared], Parts)


def test_players_screens_are_drawn_once_whatever_their_queries(table):
    for number in range(3):
        update(table.socket(f"{table.shared}&nonsense={number}", "/"))
    assert len(table.host.session.hub.audiences) == 1


@pytest.mark.parametrize("id", ["x" * 201, [[1]]], ids=["long", "a list"])
def test_an_id_among_a_forms_values_is_checked_too(table, id):
    assert table.post("/options", **{"id": id, "round-seconds": "7"}).status_code == 400


@pytest.mark.parametrize(("key", "value"), [("$.deed", "null"), ("$.deed.lines", "[]")])
def test_an_entry_that_has_lost_its_commands_is_still_shown(serve_here, make_campaign, key, value):
    path = make_campaign()
    with closing(sqlite3.connect(path)) as file, file:
        file.execute("update entries set body = json_set(body, ?, json(?))", (key, value))
    assert "add Dov" in serve_here(path).get("/history").text
