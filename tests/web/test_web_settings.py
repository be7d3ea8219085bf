"""Options, house-rule tables and imports, as the Settings page sends them."""

import re
from base64 import b64encode
from html import unescape

import pytest

from bloodied import check_house_rules

WOUNDS = [f'A cut, {face}: "deep"; it stings' for face in range(1, 11)]
TABLE = {"option": "death-saves.wound-table", "rows": WOUNDS}


def options(table, system="death-saves"):
    return table.host.session.campaign.table().options[system]


def upload(text):
    return {"file": b64encode(text.encode()).decode(), "file_name": "rules.toml"}


def confirmation(reply):
    return re.search(r'name="confirm" value="(\w+)"', reply.json()["result"])[1]


def test_a_shared_option_changes_in_one_system_once_and_blank_is_the_default(table):
    table.do("system mortal-wounds")
    before, change = table.host.session.campaign.version, {"death-saves.least-rest-healing": "2"}
    assert "Least HP from rest (Death saves): 0 → 2" in table.post("/options", **change, id="a").json()["say"]
    assert [options(table, it).least_rest_healing for it in ("death-saves", "mortal-wounds")] == [2, 0]
    table.post("/options", **{"death-saves.least-rest-healing": ""})
    table.post("/options", **change, id="a")
    assert (options(table).least_rest_healing, table.host.session.campaign.version) == (0, before + 2)


def test_a_bad_option_is_called_by_its_label_and_changes_none(table):
    values = {"round-seconds": "10", "death-saves.least-rest-healing": "many"}
    for path in "/options", "/options/file":
        assert table.post(path, **values).json()["error"].startswith("Least HP from rest:")
    assert table.host.session.campaign.table().scene.rulings.round_seconds == 6


def test_one_table_is_added_renamed_and_removed_without_touching_the_others(table):
    for name in "fire", "Cold iron":
        table.post("/house-rules/table", **TABLE, name=name)
    refused = [
        {"name": "Fire"},
        {"name": ""},
        {"name": "acid", "rows": [*WOUNDS[:9], ""]},
        {"name": "acid", "rows": []},
    ]
    assert {table.post("/house-rules/table", **TABLE | each).status_code for each in refused} == {400}
    assert "acid added; fire removed" in table.post("/house-rules/table", **TABLE, was="fire", name="acid").text
    table.post("/house-rules/table", option=TABLE["option"], was="cold-iron", remove="yes")
    assert options(table).wound_table == (("acid", tuple(WOUNDS)),)
    assert check_house_rules(table.post("/options/file").json()["file"]) == {TABLE["option"]: "tables for acid"}


def test_a_file_is_applied_only_as_it_was_previewed(table):
    file = upload("round-seconds = 10\n[death-saves.size-hp]\nsmall = 4\n")
    preview = table.post("/house-rules", **file)
    assert "Seconds in a round: 6 → 10" in preview.text and "HP by Size: none → small 4" in preview.text
    table.do("option round-seconds=12")
    again = table.post("/house-rules", **file, confirm=confirmation(preview))
    assert "12 → 10" in again.text and not options(table).size_hp
    table.post("/house-rules", **file, confirm=confirmation(again))
    assert options(table).size_hp == (("small", 4),)
    only = upload("round-seconds = 10") | {"replace": "yes"}
    table.post("/house-rules", **only, confirm=confirmation(table.post("/house-rules", **only)))
    assert not options(table).size_hp


@pytest.mark.parametrize(
    ("path", "form"), [("/house-rules", upload("round-seconds = 10")), ("/import", {"pasted": "Name,HP\nOrc,4"})]
)
def test_a_confirmation_that_is_sent_again_is_told_that_it_is_done(table, path, form):
    campaign = table.host.session.campaign
    before, confirm = campaign.version, confirmation(table.post(path, **form))
    replies = [table.post(path, **form, confirm=confirm, id="lost").json() for _ in range(2)]
    assert [list(each) for each in replies] == [["say"], ["say"]] and campaign.version == before + 1


def test_an_import_takes_one_source_and_speaks_no_syntax(make_campaign, serve_here):
    table = serve_here(make_campaign("add Troll\nadd Lich\nadd Werewolf", "srd5"))
    rows = table.get("/export?file=roster.csv").text
    assert table.post("/import", pasted=rows, **upload(rows)).status_code == 400
    for name in "Troll", "Lich", "Werewolf":
        table.do(f"remove {name}")
    for pasted in rows, "Name,HP,Initiative,Con\nOrc,varies,1,2\nImp,3,2,3", "Name,HP\nOrc,4":
        reply = table.post("/import", pasted=pasted)
        said = unescape(re.sub("<[^>]*>", " ", reply.json()["result"]))
        assert "Read (" in said and not re.findall(
            r".{,20}(?:[a-z]=|[a-z]:[a-z0-9]|[a-z]/[a-z]+/|-bonus|-mod\b).{,20}", said
        )
    table.post("/import", pasted=pasted, confirm=confirmation(reply))
    assert table.facts("Orc")["hp"] == 4 and "=" not in str(table.host.session.campaign.log(1)[0])


def test_two_screens_keep_each_others_rows_and_neither_undoes_the_other(table):
    def save(row, wound):
        rows = [*WOUNDS[:row], wound, *WOUNDS[row + 1 :]]
        return table.post("/house-rules/table", **TABLE | {"rows": rows}, was="fire", name="Fire", rows_before=WOUNDS)

    table.post("/house-rules/table", **TABLE, name="fire")
    save(0, "Singed")
    save(9, "Charred")
    assert "Another screen" in save(0, "Blistered").json()["error"]
    assert options(table).wound_table == (("fire", ("Singed", *WOUNDS[1:9], "Charred")),)
    key = "death-saves.size-hp"
    replies = [table.post("/options", **{key: [[size, "4"]]}, lists_before={key: []}) for size in ("small", "tiny")]
    assert "another screen" in replies[1].json()["error"]
    assert options(table).size_hp == (("small", 4),)


def test_a_renamed_body_is_renamed_on_every_sheet_and_one_in_use_is_not_removed(table):
    body = {"option": "body-parts.bodies", "rows": [["head", "20", ""], ["torso", "50", ""], ["wing", "30", ""]]}
    campaign = table.host.session.campaign
    table.post("/house-rules/table", **body, name="Giant bat")
    assert [each.role for each in options(table, "body-parts").bodies[0][1]] == ["head", "torso", "limb"]
    assert 'value="Giant bat"' in table.get("/house-rules/table?option=body-parts.bodies&name=giant-bat").text
    sheet = "system=body-parts hp=2d6+20 body=giant-bat ac=12"
    for line in f"template Bat {sheet}", "action Bat Bite 1d4", "add Flap like=Bat count=2 in=Cave", "add Pip like=Bat":
        campaign.do(line)
    campaign.do("Pip 3 wing")
    before = campaign.table()
    refusal = table.post("/house-rules/table", **body, was="giant-bat", remove="yes").json()["error"]
    assert "the template Bat, Flap in Cave and Pip" in refusal
    hp = campaign["Pip"]["hp"]
    assert table.post("/house-rules/table", **body, was="giant-bat", name="Dire bat").status_code == 200
    bat = campaign.table().templates["bat"]
    assert (dict(bat.fields), bat.stats) == ({"hp": "2d6+20", "body": "dire-bat"}, before.templates["bat"].stats)
    assert (campaign["Pip"].sheet["body"], campaign["Pip"]["hp"]) == ("dire-bat", hp)
    campaign.do("encounter start Cave")
    assert campaign["Flap2"].sheet["body"] == "dire-bat"
    campaign.undo()
    campaign.undo()
    assert campaign.table() == before


def test_a_size_or_an_energy_that_a_sheet_needs_is_not_taken_away(table):
    table.do("option size-hp=small:4")
    table.do("template Imp size=small")
    table.do("add Wisp system=mortal-wounds con=9 spirit=9 hp=9 resist=fire:5 in=Bog")
    assert "the template Imp" in table.post("/options", **{"death-saves.size-hp": []}).json()["error"]
    assert "Wisp in Bog" in table.post("/options", **{"mortal-wounds.energy-types": ["cold"]}).json()["error"]


def test_the_credits_say_what_was_changed_in_the_bestiary(table):
    assert table.get("/credits").text.count("What was changed") == 1
