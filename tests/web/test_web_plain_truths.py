"""The dead have no HP, refusals of an import have no syntax, and no two campaigns share a name."""

import re
from base64 import b64encode
from html import unescape

import pytest
from playing import played
from served_tables import key_in

from bloodied.campaign import collection, deleted
from bloodied.store.backups import backups_of

WASTING = "add Wren hp=100 player", "set Wren head=2 torso=3 right-arm=1 left-arm=1 right-leg=1 left-leg=1"
MORTAL = "Name,HP,Con,Spirit,DR\nA,9,10,10,"


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def test_the_party_sheet_words_things_as_the_screens_do():
    party = "add Ann hp=55 player", "add Cora hp=40 player", "Cora 7 head", "pass 32h"
    campaign = played("body-parts", *party)
    sheet = campaign.party_sheet()
    assert "Day 2, 08:00." in sheet and "| 55/55 HP, unhurt |" in sheet and "| **Cora** | dead |" in sheet
    assert "/40" not in sheet + campaign.recap("all").markdown()


def test_a_day_ends_at_the_death_which_the_card_did_not_call_a_recovery():
    campaign = played("body-parts", *WASTING, "days 3")
    assert campaign["Wren"].upcoming == (("a day's healing or worsening", 1),)
    assert [str(day) for day in campaign.do("resume").accounts["Wren"]] == [
        "Day 1: dead. Dead, with the head at 0 (drop 1)."
    ]


@pytest.mark.parametrize("system", ["srd5", "death-saves"])
def test_a_hit_at_0_hp_says_why_it_takes_none(system):
    notes = played(system, "add A hp=9 player dice=auto", "A 9").do("damage A 3").reports[0].notes
    assert [(it.amount, it.text) for it in notes[:2]] == [(3, "damage"), (-3, "as there are no HP to lose")]


def test_a_lucky_check_says_that_the_first_1_is_rolled_again_and_the_second_is_not():
    campaign = played("srd5", "add A hp=9 player lucky", "A 9", "turn A")
    assert campaign["A"].question.need.startswith("1: roll again; 2–9: failure; 10–19: success; 20: ")
    campaign.do("roll A 1")
    assert campaign["A"].question.need.startswith("1: two failures; 2–9: failure")
    campaign = played("srd5", "add A hp=9 player lucky", "concentrate A Bless", "A 1")
    assert campaign["A"].question.need == "Needs 10 or more. A 1 is rolled again"


@pytest.mark.parametrize(
    ("system", "rows", "said"),
    [
        ("mortal-wounds", MORTAL + "2", "'2' lacks its category. Give both, as in 'equipment 2'."),
        ("mortal-wounds", MORTAL + "natural", "'natural' lacks its amount. Give both, as in 'equipment 2'."),
        ("death-saves", "Name,HP\nA,", "Missing: Max HP, or a Size that the house rules give HP for."),
        ("mortal-wounds", "Name,HP\nA,9", "Missing: Constitution and Spirit. A minion needs only HP."),
    ],
)
def test_a_refused_row_says_once_what_it_lacks(serve_here, make_campaign, system, rows, said):
    shown = words(serve_here(make_campaign("", system)).post("/import", pasted=rows).json()["result"])
    problem = shown.partition("Line 2 (A): ")[2].partition(" Read (spreadsheet)")[0]
    assert problem.removeprefix("Damage Reduction: ") == said


@pytest.mark.parametrize(
    ("cell", "typed"),
    [
        ("equipment 2", "equipment:2"),
        ("equipment 2 and material 5 (bypassed by cold iron)", "equipment:2,material:5/cold-iron"),
    ],
)
def test_a_cell_may_be_written_as_the_screens_word_it(cell, typed):
    campaign = played("mortal-wounds")
    campaign.import_roster(MORTAL + cell)
    expected = played("mortal-wounds", f"add A hp=9 con=10 spirit=10 dr={typed}")
    assert campaign["A"].view.defences == expected["A"].view.defences != ()


def test_no_two_campaigns_get_one_name(table):
    def switch(path, **body):
        table.gm = key_in(table.post(path, **body).json()["link"])
        return collection.id_of(table.host.session.campaign.path)

    assert "Another campaign is called Fight" in table.post("/campaigns", system="srd5", name="Fight").text
    keep = switch("/campaigns", system="negative-hp", name="Keep")
    assert table.post("/campaigns", system="srd5", name=" keep", sample="yes").status_code == 400
    assert table.post("/campaigns/rename", name="fight").status_code == 400
    assert table.post("/campaigns/rename", name="Keep").status_code == 200
    switch("/campaigns/upload", file=b64encode(table.get("/campaigns/file").content).decode(), file_name="a.bloodied")
    assert table.host.session.campaign.name == "Keep 2"
    table.post("/campaigns/delete", campaign=keep)
    table.post("/campaigns/rename", name="Keep")
    table.post("/campaigns/bring-back", campaign=deleted.all_deleted()[0].folder.name)
    assert sorted(each.name for each in collection.summaries()) == ["Keep", "Keep 2", "fight"]


def test_a_backup_that_is_asked_for_again_is_made_once(table):
    for id in "a", "a", "b":
        assert table.post("/backups", id=id).status_code == 200
    assert [each.reason for each in backups_of(table.path)].count("by-hand") == 2
