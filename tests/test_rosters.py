"""Rosters in and out, and the bestiary."""

import csv
import datetime
import io
import json
import zipfile
from fractions import Fraction

import openpyxl
import pytest
from click.testing import CliRunner
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from bloodied import Campaign, Invalid, Refused, solve_script, system_ids
from bloodied.cli import main
from bloodied.conformance.games import Game
from bloodied.rosters.defences import defences

SCORES = {"con": 10, "spirit": 10}
ROWS = [["Name", "HP"], ["Zoë", "12/20"], ["O'Dell", 7]]
TEXT = "Name,HP\nZoë,12/20\nO'Dell,7\n"
PAIR = {"Zoë": (12, 20), "O'Dell": (7, 7)}


def imported(roster, system="death-saves", **how):
    campaign = Campaign(system, seed=1)
    campaign.import_roster(roster, **how)
    return campaign


def health(campaign):
    return {card.name: (card["hp"], card["max-hp"]) for card in campaign.view().creatures}


def refusal(roster, system="death-saves", **how):
    campaign = Campaign(system, seed=1)
    with pytest.raises(Refused) as caught:
        campaign.import_roster(roster, **how)
    assert not campaign.view().creatures
    assert not campaign.log()
    return str(caught.value)


def xlsx(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def ods(**sheets):
    book, file = OpenDocumentSpreadsheet(), io.BytesIO()
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := Table(name=name))
        for row in rows:
            sheet.addElement(line := TableRow())
            for value in row or [""]:
                kind = {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
                line.addElement(cell := TableCell(**kind))
                cell.addElement(P(text=str(value)))
    book.write(file)
    return file.getvalue()


SAVED = {
    "plain": TEXT.encode(),
    "pasted": TEXT.replace(",", "\t"),
    "marked UTF-8": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "big-endian UTF-16": ("\ufeff" + TEXT).encode("utf-16-be"),
    "Windows-1252": TEXT.encode("cp1252"),
    "Windows-1252 of another length": (TEXT + "\n").encode("cp1252"),
    "curly quote": TEXT.replace("'", "\u2019").encode("cp1252"),
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "semicolons": TEXT.replace(",", ";"),
    "sep line": ("sep=;\r\n" + TEXT.replace(",", ";")).encode("utf-8-sig"),
    "titles": "Our party, in spring, at the inn\nName\n\n" + TEXT,
    "title and semicolons": "Our party, in spring, at the inn\n" + TEXT.replace(",", ";"),
    "empty rows": ",\n" + TEXT.replace("\n", "\n\n , \n"),
    "case and spaces": " NAME , hp \n Zoë , 12 / 20 \nO'Dell\u00a0, 7\n",
    "index column": ",Name,HP\n0,Zoë,12/20\n1,O'Dell,7\n",
    "empty columns": TEXT.replace("\n", ",,\n"),
    "quoted": '"Name","HP"\n"Zoë","12/20"\n"O\'Dell","7"',
    "headings again": TEXT.replace("O'Dell", "Name,HP\nO'Dell"),
    "XLSX": xlsx(Party=ROWS),
    "XLSX with a title": xlsx(Notes=[["Bring snacks"]], Party=[["The party"], [], *ROWS]),
    "ODS": ods(Party=ROWS),
    "ODS with a title": ods(Notes=[["Bring snacks"]], Party=[["The party"], [], *ROWS]),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_roster_reads_alike_however_it_was_saved(form):
    assert health(imported(SAVED[form])) == PAIR


@pytest.mark.parametrize(
    ("text", "hp", "most"),
    [
        ("Players,Health\nAda,20", 20, 20),
        ("Player,Hit Points\nAda,20", 20, 20),
        ("Player,Character,HP\nSam,Ada,20", 20, 20),
        ("Name,Type,Size,AC,HP\nAda,humanoid,Medium,15,20", 20, 20),
        ("name,max_health,current_health,temporary_health\nAda,20,9,0", 9, 20),
        ("name,hp,hpDice,con,int,wis\nAda,20,3d8+6,14,10,12", 20, 20),
        ("Name,HP,Max HP\nAda,9,20", 9, 20),
        ("Name,HP,Max HP\nAda,9/20,20", 9, 20),
        ("Name,HP,Max HP\nAda,9 hp,20 hp", 9, 20),
        ("Name,HP\nAda,45 (6d8+18)", 45, 45),
        ("Name,HP\nAda,12.0", 12, 12),
        ("Name;HP\nAda;12,0", 12, 12),
        ("Name,HP\nAda,0/20", 0, 20),
    ],
)
def test_headings_and_cells(text, hp, most):
    assert health(imported(text)) == {"Ada": (hp, most)}


def test_hit_points_may_be_negative_or_dice():
    assert health(imported("Name,HP,Wis\nAda,-2/20,9\nBo,2d1 + 3,9", "negative-hp")) == {"Ada": (-2, 20), "Bo": (5, 5)}


def test_scores_and_temporary_hp():
    text = "name,max_health,current_health,temporary_health,Constitution,SPIRIT\nAda,20,9,4,14.0,11"
    ada = imported(text, "mortal-wounds")["Ada"]
    assert (ada["hp"], ada["temp"], ada.sheet["con"], ada.sheet["spirit"]) == (9, 4, "14", "11")


def test_the_preview_lists_what_is_left_out_and_saves_nothing():
    campaign = Campaign("death-saves")
    roster = campaign.import_roster("Name,Age,Health,Temp HP\nAda,15,20,3", dry_run=True)
    assert roster.columns == {"Name": "name", "Age": "", "Health": "hp", "Temp HP": ""}
    assert "Left out: Age and Temp HP." in str(roster)
    assert (roster.new, health(campaign)) == (["Ada"], {})


def test_a_column_is_not_called_left_out_because_its_rows_failed():
    roster = Campaign("death-saves").import_roster("Name,Max HP,Current HP\nAda,lots,3", dry_run=True)
    assert roster.problems
    assert "Left out" not in str(roster)


def test_mapping_and_values_for_all_rows():
    text = "Wer,Leben,HP,Might\nAda,20,1,\nBo,8,1,15"
    campaign = imported(text, columns={"wer": "name", "Leben": "hp"}, values={"might": 9, "player": True})
    assert health(campaign) == {"Ada": (20, 20), "Bo": (8, 8)}
    assert [(card.sheet["might"], card.player) for card in campaign.view().creatures] == [("9", True), ("15", True)]
    assert "might" not in imported("Name,HP,Might\nAda,5,9", columns={"Might": ""})["Ada"].sheet


@pytest.mark.parametrize(
    ("text", "how", "words"),
    [
        ("Party\n\nName,HP\nAda,5\n\nBo,lots\nCy,5", {}, "Line 6 (Bo)"),
        ('sep=;\nName;HP;Note\nAda;5;"two\nlines"\nBo;lots', {}, "Line 5 (Bo)"),
        ("Name,HP\nAda,5\n,5", {}, "Line 3: It has no name"),
        ("Name,HP\nAda,5\nADA,6", {}, "Line 2 has the same name"),
        ("Name,HP\nAda,1,200", {}, "more cells"),
        ("Name;HP\nAda;1.200", {}, "Line 2"),
        ("Name,HP\nAda,20-Dec", {}, "is a date"),
        ("Name,HP\nAda,5\nBo,6\nTotal:,11", {}, "row of totals"),
        ("Name;HP;Current HP\nAda;20;1,dead:yes", {}, "not one value"),
        pytest.param("Name,HP\nAda," + "9" * 200_000, {}, "a cell is too long", id="long"),
        ("Name,HP\nAda,12 20", {}, "'12 20'"),
        ("Name,HP\nAda,n/a", {}, "'n/a'"),
        ("Name,HP\nAda\x1b[2J,5", {}, "Line 2 (Ada?[2J)"),
        ("Name,HP\nAda,12/", {}, "Line 2"),
        ("Name,HP,Max HP\nAda,9/30,20", {}, "Line 2"),
        ('Name,HP\n"Ada,5\nBo,5', {}, "Line 2: a double quote"),
        ("Name,HP,HP\nAda,5,6", {}, "two columns"),
        ("Name,HP,Health\nAda,5,6", {}, "both give hp"),
        ("Wer,HP\nAda,5", {}, "No column holds the names"),
        ("Name,HP\n", {}, "no creatures"),
        ("", {}, "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", {}, "This is an image"),
        (TEXT, {"columns": {"Helth": "hp"}}, "Helth"),
        (TEXT, {"columns": {"HP": "sprit"}}, "spirit"),
        (TEXT, {"values": {"spirit": 3}}, "No row has a use for spirit"),
        ('[{"name": "Ada",\n"hit_points": }]', {}, "Line 2"),
        ('[{"name": "Ada", "hit_points": 5}, 7]', {}, "Item 2"),
        ('{"name": "Ada", "system": {"health": 5}}', {}, "not a dnd5e actor"),
        ('{"User.Settings": "{}"}', {}, "no creatures"),
        pytest.param("[" * 100_000, {}, "nested", id="deep"),
    ],
)
def test_a_bad_roster_names_the_cause_and_nothing_is_imported(text, how, words):
    assert words in refusal(text, **how)


def test_a_roster_without_spirit_says_so_and_invents_nothing():
    assert "spirit" in refusal("Name,HP,Con,Might\nAda,20,12,14", "mortal-wounds")


@pytest.mark.parametrize("workbook", [xlsx, ods])
def test_a_workbook_with_two_rosters_asks_which(workbook):
    data = workbook(Party=ROWS, Foes=[["Name", "HP"], ["Rat", 2.0]])
    assert "Party, Foes" in refusal(data)
    assert health(imported(data, sheet="foes")) == {"Rat": (2, 2)}


def test_a_date_in_a_workbook_is_not_hit_points():
    problem = refusal(xlsx(Party=[[], ["Name", "HP"], ["Ada", datetime.date(2024, 12, 20)]]))
    assert "Row 3 (Ada)" in problem
    assert "is a date" in problem


def test_an_error_cell_is_not_taken_for_a_gap():
    data = xlsx(Party=[["Name", "HP", "Age"], ["Ada", 5, "#REF!"], ["Bo", "#DIV/0!", 12]])
    problem = refusal(data, values={"hp": 9})
    assert "Row 3 (Bo): Max HP: '#DIV/0!'" in problem
    assert "Ada" not in problem


def test_workbooks_that_are_too_large_or_damaged():
    bomb = io.BytesIO(xlsx(Party=ROWS))
    with zipfile.ZipFile(bomb, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as book, book.open("big.xml", "w") as big:
        for _ in range(101):
            big.write(bytes(1_000_000))
    assert "too large" in refusal(bomb.getvalue())
    far, file = openpyxl.load_workbook(io.BytesIO(xlsx(Party=ROWS))), io.BytesIO()
    far["Party"]["XFD1048576"] = "stray"
    far.save(file)
    assert "too many cells" in refusal(file.getvalue())
    assert "damaged" in refusal(xlsx(Party=ROWS)[:900])


BLOCK = {"Name": "Ada", "HP": {"Value": 20, "Notes": "(1d1+0)"}, "Abilities": {"Con": 14}, "Player": "player"}
CHARACTER = {"Name": "Ada", "CurrentHP": 9, "StatBlock": BLOCK}
ACTOR = {"attributes": {"hp": {"value": 9, "max": 20, "temp": 4}}, "abilities": {"con": {"value": 14}}}
MONSTER = {"name": "Ada", "hit_points": 20, "hit_dice": "3d8", "hit_points_roll": "3d8+6", "constitution": 14}
SHAPES = {
    "SRD": ([MONSTER | {"actions": [{"name": "Bite"}]}], (20, 0, False)),
    "stat block": (BLOCK, (20, 0, True)),
    "foe's stat block": (BLOCK | {"Player": ""}, (20, 0, False)),
    "character": (CHARACTER, (9, 0, True)),
    "export": ({"PersistentCharacters": ["a"], "PersistentCharacters.a": CHARACTER, "Spells.b": {}}, (9, 0, True)),
    "older export": (
        {"ImprovedInitiative.Creatures": '["a"]', "ImprovedInitiative.Creatures.a": json.dumps(BLOCK)},
        (20, 0, True),
    ),
    "actor": ({"name": "Ada", "type": "character", "system": ACTOR}, (9, 4, True)),
    "older actor": ([{"name": "Ada", "type": "npc", "data": ACTOR}], (9, 4, False)),
}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_json_of_other_tools(shape, encoding):
    document, expected = SHAPES[shape]
    ada = imported(json.dumps(document, indent=2).encode(encoding), "mortal-wounds", values={"spirit": 10})["Ada"]
    assert (ada["hp"], ada["temp"], ada.player) == expected
    assert (ada["max-hp"], ada.sheet["con"]) == (20, "14")


def test_an_actor_without_a_maximum_is_not_given_one():
    actor = json.dumps({"name": "Ada", "system": ACTOR | {"attributes": {"hp": {"value": 9, "max": None}}}})
    assert "hp" in refusal(actor)
    assert health(imported(actor, values={"hp": 30})) == {"Ada": (9, 30)}


def test_a_halving_resistance_is_not_made_a_subtracting_one():
    campaign = Campaign("mortal-wounds")
    roster = campaign.import_roster(json.dumps([MONSTER | {"damage_resistances": ["fire"]}]), values={"spirit": 10})
    assert roster.columns["damage_resistances"] == ""
    campaign.do("damage Ada 8 fire")
    assert campaign["Ada"]["hp"] == 12


def test_an_import_is_one_entry():
    campaign = imported(TEXT)
    assert len(campaign.log()) == 1
    campaign.do("undo")
    assert health(campaign) == {}
    campaign.do("redo")
    assert health(campaign) == PAIR


def test_importing_again_neither_duplicates_nor_heals():
    text = "Name,HP,Count\nAda,20,\nRat,4,2\n"
    campaign = imported(text)
    campaign.do("damage Ada,Rat2 1")
    assert campaign.import_roster(text.upper()).new == []
    assert len(campaign.log()) == 2
    assert campaign.import_roster(text + "Bo,6,").new == ["Bo"]
    assert health(campaign) == {"Ada": (19, 20), "Rat1": (4, 4), "Rat2": (3, 4), "Bo": (6, 6)}
    campaign.do("remove Rat1")
    assert campaign.import_roster(text).new == []


def test_templates():
    campaign = imported("Name,HP,Might\nGoblin,3/7,8", templates=True)
    assert health(campaign) == {}
    campaign.do("add Goblin count=6")
    campaign.do("add Boss like=goblin hp=30")
    assert health(campaign) == {f"Goblin{number}": (7, 7) for number in range(1, 7)} | {"Boss": (30, 30)}
    assert campaign["Boss"].sheet["might"] == "8"
    for command in "damage Boss 2", "save Boss", "add Chief like=Boss", "forget Boss":
        campaign.do(command)
    assert health(campaign)["Chief"] == (30, 30)
    with pytest.raises(Invalid):
        campaign.do("add King like=Boss")
    assert campaign.import_roster("Name,HP,Might\nGoblin,7,8", templates=True).new == []
    assert campaign.import_roster("Name,HP\nGoblin,9", templates=True).new == ["Goblin"]
    campaign.do("add Runt like=Goblin")
    assert (campaign["Runt"]["hp"], campaign["Goblin1"]["max-hp"]) == (9, 7)


def test_maiming_one_goblin_leaves_the_others_whole():
    campaign = imported("Name,HP\nGoblin,28", "body-parts", templates=True)
    campaign.do("add Goblin count=2")
    whole = campaign["Goblin1"].facts
    for command in "set Goblin1 left-arm-lost=yes", "add Fresh like=Goblin", "save Goblin1", "add Copy like=Goblin":
        campaign.do(command)
    assert campaign["Goblin1"]["left-arm-lost"]
    assert [campaign[name].facts for name in ("Goblin2", "Fresh", "Copy")] == [whole] * 3


def test_templates_survive_reopening_undo_and_amend(tmp_path):
    with Campaign.new(tmp_path / "game", "death-saves") as campaign:
        campaign.import_roster("Name,HP\nGoblin,7", templates=True)
        campaign.import_roster(TEXT)
        wolf = campaign.do("template Wolf hp=11").number
        for command in "add Wolf", "add Goblin", "forget Goblin", "undo":
            campaign.do(command)
    with Campaign.open(tmp_path / "game") as campaign:
        campaign.do(f"amend {wolf} template Wolf hp=13")
        campaign.do("add Runt like=Goblin")
        assert health(campaign) == PAIR | {"Wolf": (13, 13), "Goblin": (7, 7), "Runt": (7, 7)}


def test_the_solver_knows_templates():
    script = "system death-saves\ntemplate Rat hp=d4\nadd Rat count=2\nchance-of Rat2 hp=4"
    assert solve_script(script).answers[0].chance.fraction == Fraction(1, 4)


def standing(campaign):
    """Each creature's sheet and stored facts."""
    return {
        each.name: (
            each.state.sheet,
            each.settings,
            {fact.name: fact.read(each.state) for fact in each.system.facts(each.state) if fact.stored},
        )
        for each in campaign.table().creatures.values()
    }


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("system", system_ids())
def test_an_export_imports_again_unchanged(system, seed):
    game, played = Game(system, seed), Campaign(system, seed=seed)
    for text in game.moves(played):
        if not text.startswith("option"):
            game.attempt(played, text)
    again = imported(played.export("roster").encode("utf-8-sig"), system)
    assert standing(again) == standing(played)


def test_temporary_hp_and_nonlethal_damage_are_exported():
    campaign = Campaign("mortal-wounds")
    campaign.add("Ada", hp=30, **SCORES)
    campaign.do("set Ada hp=21 nonlethal=4 temp=6")
    (row,) = csv.DictReader(io.StringIO(campaign.export("roster")))
    assert (row["current-hp"], row["current-nonlethal"], row["current-temp"]) == ("21", "4", "6")
    ada = imported(campaign.export("roster"), "death-saves")["Ada"]
    assert (ada.system, ada["hp"], ada["nonlethal"], ada["temp"]) == ("mortal-wounds", 21, 4, 6)


def test_exported_templates_keep_their_dice():
    campaign = Campaign("death-saves")
    campaign.do("template Wolf hp=2d8+2 might=12")
    again = imported(campaign.export("templates"), templates=True)
    assert list(csv.DictReader(io.StringIO(again.export("templates")))) == [
        {"name": "Wolf", "system": "death-saves", "hp": "2d8+2", "might": "12"}
    ]


@pytest.mark.parametrize("name", ["=1+1", "+Ada", "-Ada", "@SUM(A1)", "'=1+1"])
def test_a_formula_stays_text_and_comes_back(name):
    campaign = Campaign("death-saves")
    campaign.do(f'add "{name}" hp=5')
    text = campaign.export("roster")
    assert text.splitlines()[1].startswith(f"'{name},")
    assert health(imported(text)) == {name: (5, 5)}


def test_the_json_export():
    campaign = Campaign("death-saves", seed=918273645)
    campaign.do("add Ada hp=20")
    campaign.do("damage Ada d4")
    text = campaign.export("campaign")
    document = json.loads(text)
    assert {"format", "system", "clock", "creatures", "stored", "entries"} <= set(document)
    (die,) = document["entries"][-1]["dice"]
    assert {"purpose", "face"} <= set(die)
    assert document["creatures"][0]["facts"]["hp"] == 20 - die["face"]
    assert document["entries"][-1]["when"] > 1_000_000_000
    assert "918273645" not in text
    assert "seed" not in text


def test_the_terminal_imports_and_exports(tmp_path, monkeypatch):
    def call(*words):
        return CliRunner().invoke(main, words, catch_exceptions=False)

    monkeypatch.chdir(tmp_path)
    (tmp_path / "party.csv").write_bytes(TEXT.encode("cp1252"))
    call("new", "game", "--system", "mortal-wounds")
    assert "Nothing was imported" in call("import", "game", "party.csv").output
    filled = ("import", "game", "party.csv", "--set", "con=10", "--set", "Spirit=10")
    assert "nothing was saved" in call(*filled, "--dry-run").output
    assert "Imported 2 creatures" in call(*filled).output
    assert "left as it is" in call("export", "game", "game").output
    call("export", "game", "out.csv")
    assert health(imported(tmp_path / "out.csv")) == health(imported(call("export", "game").stdout)) == PAIR


WEAPONS = "bludgeoning, piercing, and slashing from nonmagical"
ALL = ("bludgeoning", "piercing", "slashing")


@pytest.mark.parametrize(
    ("prose", "types", "bypass"),
    [
        (f"{WEAPONS} weapons", ALL, "magical"),
        (f"{WEAPONS} weapons that aren't silvered", ALL, "magical/silver"),
        (f"{WEAPONS} weapons that aren't adamantine", ALL, "magical/adamantine"),
        ("piercing and slashing from nonmagical weapons that aren't adamantine", ALL[1:], "magical/adamantine"),
        (f"{WEAPONS} attacks (from stoneskin)", (), ""),
        ("piercing from magic weapons wielded by good creatures", (), ""),
        ("damage from spells", (), ""),
    ],
)
def test_a_defence_in_prose_is_expressed_or_listed(prose, types, bypass):
    assert defences(f"cold; {prose}") == (["cold", *(f"{each}/{bypass}" for each in types)], [] if types else [prose])


@pytest.mark.parametrize(
    ("prose", "losses"),
    [
        (f"{WEAPONS} weapons", (5, 5, 5, 10)),
        (f"{WEAPONS} weapons that aren't silvered", (5, 10, 5, 10)),
        (f"{WEAPONS} weapons that aren't adamantine", (5, 5, 10, 10)),
        ("piercing and slashing from nonmagical weapons that aren't adamantine", (5, 5, 10, 10)),
        (f"{WEAPONS} attacks (from stoneskin)", None),
        ("piercing from magic weapons wielded by good creatures", None),
        ("damage from spells", None),
    ],
)
def test_an_imported_defence_halves_what_it_should(prose, losses):
    campaign, monster = Campaign("srd5"), MONSTER | {"name": "Gloam", "damage_resistances": ["cold", prose]}
    roster = campaign.import_roster(json.dumps([monster]), templates=True)
    assert (f"Gloam, resist: {prose}" in str(roster)) == (losses is None)
    campaign.do("add Gloam count=5")
    hits = ("piercing", "piercing tags=silver", "piercing tags=adamantine", "piercing tags=magical", "cold")
    for number, hit in enumerate(hits, 1):
        campaign.do(f"damage Gloam{number} 10 {hit}")
    assert [20 - hp for hp, _ in health(campaign).values()] == [*(losses or [10] * 4), 5]


def test_an_actors_defences_keep_their_bypasses():
    traits = {"dr": {"value": ["slashing", "fire"], "bypasses": ["mgc", "sil"], "custom": "moonlight"}}
    campaign = Campaign("srd5")
    roster = campaign.import_roster(json.dumps({"name": "Ada", "system": ACTOR | {"traits": traits}}))
    assert roster.unexpressed == ["Ada, resist: moonlight"]
    for hit in "4 slashing", "4 fire tags=silver", "4 slashing tags=silver":
        campaign.do(f"damage Ada {hit}")
    assert (campaign["Ada"]["temp"], campaign["Ada"]["hp"]) == (0, 5)


@pytest.mark.parametrize(
    ("system", "commands", "facts"),
    [
        ("srd5", ["add Orc hp=9", "damage Orc 9 knock-out"], {"status": "stable"}),
        ("death-saves", ["add Orc hp=9", "Orc 9", "pass 3r rolls=10,10,10"], {"status": "stable"}),
        (
            "mortal-wounds",
            ["add Orc con=12 spirit=10 multiplier=2", "drain Orc con 2", "attribute-damage Orc spirit 1", "Orc 32"],
            {"status": "unconscious", "hp": -12, "max-hp": 20, "con": 10, "spirit": 9, "con-drain": 2},
        ),
    ],
)
def test_the_stable_the_knocked_out_and_the_drained_come_back_as_they_were(system, commands, facts):
    campaign = Campaign(system)
    for command in commands:
        campaign.do(command)
    orc = imported(campaign.export("roster"), system)["Orc"]
    assert {name: orc[name] for name in facts} == facts


def test_one_rare_name_in_a_long_utf_8_file_is_read_as_it_is():
    rows = [f"Orc{number},5" for number in range(80)]
    rows.insert(40, "驹芥磕疤,5")
    campaign = Campaign("srd5")
    campaign.import_roster("\n".join(["name,hp", *rows]).encode())
    assert campaign["驹芥磕疤"]["hp"] == 5
