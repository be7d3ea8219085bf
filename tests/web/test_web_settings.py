"""Options, house-rule tables and imports, as the Settings page sends them."""

import re
from base64 import b64encode
from html import unescape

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
