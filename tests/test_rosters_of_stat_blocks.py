"""Spreadsheets whose cells are copied from stat blocks and character sheets."""

import csv
import io
from pathlib import Path

import pytest

from bloodied import Campaign, Refused
from bloodied.rosters.defences import defences

MISREAD = Path(__file__).parent / "rosters" / "misread"
PHYSICAL = ("bludgeoning", "piercing", "slashing")


def imported(roster, system="srd5", **how):
    campaign = Campaign(system, seed=1)
    return campaign, campaign.import_roster(roster, **how)


def as_csv(*rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


def one(cells, system="srd5", **how):
    """Ann, with 30 HP unless the cells say otherwise, and what was listed as left out."""
    cells = {"Name": "Ann", "HP": "30"} | cells
    campaign, roster = imported(as_csv(cells, cells.values()), system, **how)
    return campaign["Ann"], " ".join(roster.unexpressed)


def column(heading, cells):
    return as_csv(["Name", "HP", heading], *([f"N{at}", 9, cell] for at, cell in enumerate(cells)))


def each(campaign, read):
    return [read(card) for card in campaign.view().creatures]


def con_mod(card):
    return int(card.sheet.get("con-mod", 0))


def initiative(card):
    return card.initiative, card.stats.initiative_bonus


def test_signed_con():
    assert each(imported(MISREAD / "signed-con.csv")[0], con_mod) == [2, 2]


def test_bracketed_modifier():
    lurker = imported(MISREAD / "bracketed-modifier.csv")[0]["Bog Lurker"]
    assert (lurker["hp"], con_mod(lurker), lurker.sheet["hit-dice"]) == (45, 3, "6d8")


def test_defences():
    campaign, roster = imported(MISREAD / "defences.csv")
    sheet = campaign["Ember Hound"].sheet
    assert (sheet["immune"], sheet["vulnerable"], sheet.get("resist", "")) == ("fire,poison", "cold", "")
    assert roster.unexpressed == ["Ember Hound, immune: Poisoned"]
    assert "Left out" not in str(roster)


def test_initiative():
    assert initiative(imported(MISREAD / "initiative.csv")[0]["Ann"]) == (14, 0)


@pytest.mark.parametrize(
    ("cell", "modifier"),
    [
        *[("14", 2), ("9", -1), ("+2", 2), ("-1", -1), ("−1", -1), ("+0", 0), ("(+3)", 3), ("+ 2", 2), ("+2.0", 2)],
        *[("14 (+2)", 2), ("8 (−1)", -1), ("14(+2)", 2), ("+2 (14)", 2), ("14 +2", 2), ("14/+2", 2), ("10 (0)", 0)],
        *[("1.4E+01", 2), ("NA", 0), ("—", 0)],
    ],
)
def test_a_signed_number_is_a_modifier(cell, modifier):
    ann, left_out = one({"Con": cell})
    assert (con_mod(ann), left_out) == (modifier, "")


def test_a_number_in_an_accountants_brackets_is_not_taken_for_a_bonus():
    ann, left_out = one({"Init Bonus": "(1)"})
    assert (ann.stats.initiative_bonus, left_out) == (0, "Ann, initiative-bonus: '(1)'")


def test_wide_digits_and_letters():
    ann, _ = one({"HP": "\uff11\uff12", "Resistances": "\uff23old", "Note": "\uff23old"})
    assert (ann["hp"], ann.sheet["resist"], ann.settings.note) == (12, "cold", "\uff23old")


def test_a_modifier_wins_over_a_score_that_disagrees_and_that_is_listed():
    for cells in {"Con": "14", "Con Mod": "+3"}, {"Con": "14 (+3)"}:
        ann, left_out = one(cells)
        assert con_mod(ann) == 3
        assert "14, which disagrees" in left_out


def test_a_modifier_is_never_taken_for_the_score():
    spirit = {"spirit": 10}
    assert one({"Con": "14 (+2)"}, "mortal-wounds", values=spirit)[0].sheet["con"] == "14"
    for roster in column("Con", ["+2"]), column("Con", ["+2", "15"]), column("Con", ["-1", "2"]):
        with pytest.raises(Refused, match="Con is a modifier, and mortal-wounds needs the score"):
            imported(roster, "mortal-wounds", values=spirit)
    assert imported(column("Con", ["+2", "15"]), "mortal-wounds", values=spirit | {"con": 11})[0]["N0"]["con"] == 11
    campaign, roster = imported("Name,HP,Int,Con\nAnn,9,12,+2", "negative-hp")
    assert not campaign["Ann"].sheet.get("con")
    assert "Left out: Con." in str(roster)


def test_modifiers_that_a_spreadsheet_has_stripped_of_their_plus_signs():
    assert each(imported(column("Con", ["2", "-1", "0", "7"]))[0], con_mod) == [2, -1, 0, 7]
    ann, _ = one({"Str": "-1", "Dex": "3", "Con": "2"})
    assert (con_mod(ann), ann.stats.initiative_bonus) == (2, 3)


@pytest.mark.parametrize("system", ["srd5", "mortal-wounds"])
def test_low_numbers_with_no_sign_must_be_mapped(system):
    with pytest.raises(Refused, match=r"Con looks more like modifiers.*con-mod or to con"):
        imported(column("Con", ["2", "3", "0"]), system, templates=True)


def test_a_mapping_settles_it_and_a_beast_has_a_low_score():
    roster = column("Con", ["2", "3"])
    assert each(imported(roster, columns={"Con": "con-mod"})[0], con_mod) == [2, 3]
    assert each(imported(roster, columns={"Con": "con"})[0], con_mod) == [-4, -4]
    assert one({"Con": "12", "Int": "2"})[0].sheet["save-bonus"] == "int:-4"
    assert one({"Int": "2"}, "negative-hp")[0].sheet["int"] == "2"


@pytest.mark.parametrize("word", ["NA", "N/A", "none", "None", "-", "–", "—", "null", "NaN"])
def test_the_words_for_nothing_are_empty_but_not_as_a_name(word):
    headings = [
        "Name",
        "HP",
        "Current HP",
        "Con",
        "AC",
        "Immunities",
        "resist",
        "Init",
        "CR",
        "Count",
        "Alias",
        "Player",
    ]
    campaign, roster = imported(as_csv(headings, [word, 9, *[word] * 10]))
    assert each(campaign, lambda it: (it.name, it["hp"], it.settings.alias)) == [(word.replace("–", "-"), 9, "")]
    assert not roster.unexpressed


def test_none_is_kept_where_it_is_a_value():
    assert one({"aim": "none"})[0].stats.aim == "none"
    campaign = Campaign("srd5")
    campaign.do("add Ann hp=5 alias=Nan note=-")
    assert imported(campaign.export())[0]["Ann"].settings == campaign["Ann"].settings


@pytest.mark.parametrize(
    ("prose", "entries", "unread"),
    [
        (
            "cold, fire, bludgeoning, piercing, and slashing from nonmagical attacks not made with silvered weapons",
            ["cold", "fire", *(f"{kind}/magical/silver" for kind in PHYSICAL)],
            [],
        ),
        ("Piercing and Slashing (nonmagical), Cold", ["piercing/magical", "slashing/magical", "cold"], []),
        ("nonmagical piercing, slashing, fire", ["piercing/magical", "slashing/magical", "fire"], []),
        ("bludgeoning; piercing; slashing from nonmagical attacks", [f"{kind}/magical" for kind in PHYSICAL], []),
        ("Bludgeoning/Piercing/Slashing", list(PHYSICAL), []),
        ("Fire/Poison/Poisoned", ["fire", "poison"], ["Poisoned"]),
        ("Cold / Fire/", ["cold", "fire"], []),
        ("piercing/slashing from nonmagical weapons", ["piercing/magical", "slashing/magical"], []),
        ("fire, charmed, exhaustion, poison & poisoned", ["fire", "poison"], ["charmed, exhaustion", "poisoned"]),
        ("cold, piercing, slashing from magic weapons", ["cold"], ["piercing, slashing from magic weapons"]),
        ("magical piercing, slashing, cold", ["cold"], ["magical piercing, slashing"]),
        ("acid; cold, fire while in dim light", ["acid"], ["cold, fire while in dim light"]),
        ("all except fire, cold", [], ["all except fire, cold"]),
        ("one of (fire, cold, acid)", [], ["one of (fire, cold, acid)"]),
    ],
)
def test_a_list_of_defences_mixes_types_prose_and_conditions(prose, entries, unread):
    assert defences(prose) == (entries, unread)


def test_plain_defence_columns_are_fifth_editions_only():
    assert one({"Immune": "Fire, Poisoned"})[0].sheet["immune"] == "fire"
    roster = imported("Name,HP,Con,Spirit,Resistances\nAnn,9,12,12,fire", "mortal-wounds")[1]
    assert "Left out: Resistances." in str(roster)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["14", "3"], [(14, 0), (3, 0)]),
        (["+2", "-1", "0"], [(None, 2), (None, -1), (None, 0)]),
        (["2", "-1", "3"], [(None, 2), (None, -1), (None, 3)]),
        (["+2", "14", ""], [(None, 2), (14, 0), (None, 0)]),
        (["+2 (12)", "−1 (9)"], [(None, 2), (None, -1)]),
        (["14 (+2)", "late"], [(14, 2), (None, 0)]),
    ],
)
@pytest.mark.parametrize("heading", ["Initiative", "Init"])
def test_an_initiative_has_no_sign_and_a_bonus_has(heading, cells, expected):
    assert each(imported(column(heading, cells))[0], initiative) == expected


def test_an_initiative_column_of_low_numbers_is_in_doubt_at_the_table_and_bonuses_in_a_bestiary():
    roster = column("Init", ["2", "0", "3"])
    campaign, preview = imported(roster)
    assert each(campaign, initiative) == [(None, 0)] * 3
    assert "Map it to initiative-bonus or to initiative" in str(preview)
    assert each(imported(roster, columns={"Init": "initiative"})[0], initiative) == [(2, 0), (0, 0), (3, 0)]
    templates = imported(roster, templates=True)[0].table().templates
    assert [template.stats.initiative_bonus for template in templates.values()] == [2, 0, 3]
    assert "Left out: Init." in str(imported(column("Init", ["14", "11"]), templates=True)[1])


def test_those_with_an_initiative_take_their_places_and_the_entry_can_be_corrected():
    campaign = Campaign("srd5", seed=1)
    for command in "add Dov hp=9", "initiative Dov 12", "encounter start", "next":
        campaign.do(command)
    roster = "Name,HP,Init,Count,AC,Note,action-list\nOrc,4/9,7,2,13,Big,Axe 5\nAnn,9,14,,,,"
    campaign.import_roster(roster)
    campaign.amend(2, "initiative Dov 3")
    assert [card.name for card in campaign.view().turn_order] == ["Ann", "Orc1", "Orc2", "Dov"]
    orc = campaign["Orc2"]
    assert (orc["hp"], orc.stats.ac, orc.settings.note, len(orc.stats.actions)) == (4, 13, "Big", 1)
    assert campaign.import_roster(roster).new == []


@pytest.mark.parametrize(
    ("cell", "ac", "is_listed"),
    [
        ("15 (natural armor)", 15, False),
        ("17 chain mail, shield", 17, False),
        ("12 (15 with mage armor)", 12, True),
        ("11 in humanoid form, 12 (natural armor) in wolf form", 11, True),
        ("11 + the level of the spell", None, True),
        ("12/14/2024", None, True),
    ],
)
def test_an_ac_with_notes(cell, ac, is_listed):
    ann, left_out = one({"AC": cell})
    assert (ann.stats.ac, bool(left_out)) == (ac, is_listed)


@pytest.mark.parametrize(
    ("cells", "saves", "bonus"),
    [
        ({"STR": "18", "DEX": "14 (+2)", "CON": "16", "INT": "10", "WIS": "7"}, "str:4,dex:2,wis:-2", 2),
        ({"Dex": "14", "Saving Throws": "Dex +6, Con +13"}, "dex:6,con:13", 2),
        ({"Saves": "Dexterity +6; WISDOM −1"}, "dex:6,wis:-1", 0),
        ({"Saves": "+6 Dex, +1 Wis"}, "dex:6,wis:1", 0),
        ({"Con": "14", "Con Save": "+5", "wisdom_save": "3"}, "con:5,wis:3", 0),
        ({"Str": "21", "Wis": "6", "Str Save": "0", "Wis Save": "0", "Con Save": "6"}, "str:5,con:6,wis:-2", 0),
        ({"Str": "13", "Wis": "6", "Str Save": "1", "Wis Save": "0"}, "str:1,wis:0", 0),
        ({"Dex Mod": "3", "Init Bonus": "+8"}, "dex:3", 8),
        ({"Dexterity": "18", "Initiative": "+0"}, "dex:4", 0),
    ],
)
def test_scores_give_saves_and_initiative_where_no_column_does(cells, saves, bonus):
    ann, left_out = one(cells)
    assert (ann.sheet["save-bonus"], ann.stats.initiative_bonus, left_out) == (saves, bonus, "")


def test_other_systems_work_nothing_out_from_a_score():
    stats = one({"Dex": "18", "Int": "12"}, "negative-hp")[0].stats
    assert (stats.initiative_bonus, stats.save_bonus) == (0, ())


@pytest.mark.parametrize(
    ("cells", "dice", "level"),
    [
        ({"Hit Dice": "6d8+18"}, "6d8", 6),
        ({"HP": "45 (6d8 + 18)"}, "6d8", 6),
        ({"HP": "45 (6d8 + 18)", "HD": "5d10, 1d8"}, "5d10+1d8", 6),
        ({"hpDice": "2d4 − 2", "Lvl": "3rd"}, "2d4", 3),
        ({"Hit Dice": "d10", "Level": "Fighter 3 / Ranger 2"}, "5d10", 5),
        ({"Hit Dice": "4", "Hit Die": "d6"}, "4d6", 4),
        ({"Hit Die": "1d12", "Level": "2"}, "2d12", 2),
    ],
)
def test_hit_dice_and_level(cells, dice, level):
    ann, left_out = one(cells)
    assert (ann.sheet["hit-dice"], ann["level"], left_out) == (dice, level, "")


@pytest.mark.parametrize("system", ["srd5", "death-saves"])
def test_death_saves(system):
    ann, left_out = one({"HP": "0/30", "Death Save Successes": "1", "Failures": "1"}, system)
    assert (ann["status"], ann["successes"], ann["failures"], left_out) == ("dying", 1, 1, "")


def test_at_0_hp_a_foe_is_dead_and_a_player_dying():
    assert [one({"HP": "0/30", "Player": it})[0]["status"] for it in ("no", "yes")] == ["dead", "dying"]


@pytest.mark.parametrize(
    ("cells", "facts", "listed"),
    [
        ({"HP": "35/30"}, {"hp": 30}, "35 is above its maximum"),
        ({"HP": "30/30", "Exhaustion": "4"}, {"hp": 15, "exhaustion": 4}, "30 is above its maximum"),
        ({"HP": "-4/30", "Player": "yes"}, {"hp": 0, "status": "dying"}, "-4 is below 0"),
        ({"HP": "9/30", "Failures": "2"}, {"failures": 0}, "failures: 2"),
        ({"HP": "30 (+5 temp)"}, {"hp": 30, "temp": 0}, "+5 temp"),
        ({"Hit Dice": "5d8", "Hit Dice Left": "2"}, {"hit-dice": 2}, ""),
    ],
)
def test_what_cannot_stand_is_listed(cells, facts, listed):
    ann, left_out = one(cells)
    assert {name: ann[name] for name in facts} == facts
    assert listed in left_out and bool(listed) == bool(left_out)


@pytest.mark.parametrize(
    ("rating", "cells"),
    [
        ("1/4", ["1/4", "0.25", "0,25", "¼", "4-Jan", "Jan-04", "1-Apr", "01/04/2024", "2024-01-04", "04. Jan"]),
        ("1/4", ["04-ene", "04-gen", "01-avr", "01-abr"]),
        ("1/8", ["0.125", "8-Jan", "2024-08-01 00:00:00", "1-Aug", "01-août", "01-ago"]),
        ("1/2", ["0.5", "1/2 (100 XP)", "01.Feb", "01-févr", "01-fev"]),
        ("5", ["5", "5.0", "CR 5", "5 (1,800 XP)"]),
    ],
)
def test_a_challenge_rating(rating, cells):
    assert each(imported(column("Challenge", cells))[0], lambda card: card.sheet["cr"]) == [rating] * len(cells)


@pytest.mark.parametrize(
    ("heading", "cell"), [("CR", "3-Jan"), ("CR", "4-Feb"), ("CR", "4-May"), ("Level", "Fighter 3 / Wizard")]
)
def test_a_rating_or_a_level_that_is_not_certain_is_listed(heading, cell):
    ann, left_out = one({heading: cell})
    assert ann.sheet == {"hp": "30"}
    assert left_out


def test_attacks_and_traits_are_read_from_their_paragraphs():
    ann, _ = one(
        {
            "Traits": "Keen Nose. It smells well.\nRegeneration. It regains 5 hit points at the start of its turn.",
            "Actions": "Bite. Melee Weapon Attack: +4 to hit, reach 5 ft. Hit: 5 (1d6 + 2) piercing damage.",
            "Legendary Actions": "No",
        }
    )
    assert list(map(str, ann.stats.actions)) == ["1d6+2 piercing to-hit=4"]
    assert (ann.sheet["regeneration"], ann.stats.not_run, ann.stats.counters) == ("5", ("Keen Nose",), ())


def test_a_column_that_is_mapped_to_hp_is_the_maximum():
    campaign, _ = imported("Name,Max HP,Roll\nAnn,30,2d1+3", columns={"Roll": "hp"})
    assert (campaign["Ann"]["hp"], campaign["Ann"]["max-hp"]) == (5, 5)


def test_xp():
    rows = [{"XP": "1,800"}, {"XP": "1.800 XP"}, {"CR": "5 (1,800 XP)"}, {"CR": "5 (XP 1,800; PB +3)"}]
    assert [one(cells)[0].sheet["xp"] for cells in rows] == ["1800"] * 4


@pytest.mark.parametrize("what", ["roster", "templates"])
@pytest.mark.parametrize("quarter", ["1/4", "04-Jan"])
def test_cr_xp_and_what_is_not_run_come_back_even_through_a_spreadsheet(what, quarter):
    campaign = Campaign("srd5")
    for command in 'add Imp hp=9 cr=1/4 xp=75 not-run="Spells,Pack Tactics"', "save Imp", "Imp 2":
        campaign.do(command)
    exported = campaign.export(what).replace(",1/4,", f",{quarter},")
    again, roster = imported(exported, templates=what == "templates")
    if what == "templates":
        again.do("add Imp")
    imp = again["Imp"]
    assert (imp.sheet["cr"], imp.sheet["xp"], imp.stats.not_run) == ("1/4", "75", ("Spells", "Pack Tactics"))
    assert not roster.unexpressed


@pytest.mark.parametrize(
    "heading",
    [
        "Init",
        "Dex",
        "Dex Mod",
        "Con Save",
        "Saves",
        "HD",
        "Lvl",
        "CR",
        "XP",
        "Successes",
        "Exhaustion",
        "THP",
        "HP left",
    ],
)
@pytest.mark.parametrize("cell", ["see notes", "#REF!", "99999999"])
def test_an_optional_cell_that_cannot_be_read_is_listed_and_its_row_comes_in(heading, cell):
    ann, left_out = one({heading: cell})
    assert ann["hp"] == 30
    assert cell in left_out


def test_of_two_columns_for_one_optional_field_the_surer_is_read():
    roster = "Name,HP,CR,Challenge,Immunities,Damage Immunities,Init,Init\nAnn,9,2,hard,charmed,fire,11,12"
    campaign, preview = imported(roster)
    assert (campaign["Ann"].sheet["immune"], campaign["Ann"].initiative) == ("fire", 11)
    assert "Left out: Challenge, Immunities and Init (8)." in str(preview)


def test_a_slip_in_a_value_for_all_rows_is_refused():
    for values in {"ac": "high"}, {"level": "x"}, {"resist": "fier"}, {"initiative": "soon"}:
        with pytest.raises(Refused, match=f"(?i){next(iter(values))}"):
            one({}, values=values)


def test_a_cell_that_only_some_rows_can_use_is_listed_for_the_others():
    roster = imported("name,system,hp,immune\nAnn,srd5,9,fire\nBo,death-saves,9 (2d8),cold")[1]
    assert sorted(roster.unexpressed) == ["Bo, hp: the dice in brackets", "Bo, immune: 'cold'"]
    assert imported("Name,HP\nAnn,3/9\nBo,9/9", templates=True)[1].unexpressed == ["Ann, current-hp: '3'"]


@pytest.mark.parametrize("cells", [["2", "14 (+2)"], ["-1", "14", "16", "0"]])
def test_a_bare_low_con_beside_modifiers_may_have_lost_its_sign(cells):
    with pytest.raises(Refused, match="con-mod or to con"):
        imported(column("Con", cells))


def test_a_bare_con_beside_modifiers_is_settled_by_its_size_or_by_a_mapping():
    assert each(imported(column("Con", ["8", "14 (+2)"]))[0], con_mod) == [-1, 2]
    assert each(imported(column("Con", ["2", "14 (+2)"]), columns={"Con": "con-mod"})[0], con_mod) == [2, 2]


@pytest.mark.parametrize("tally", ["0", "0/0", "1S 2F", "OOX"])
def test_a_tally_of_death_saves_does_not_say_who_makes_them(tally):
    campaign, roster = imported(column("Death Saves", [tally]), values={"player": "yes"})
    campaign.do("damage N0 9")
    assert campaign["N0"]["status"] == "dying"
    assert "Left out: Death Saves." in str(roster)


def test_death_saves_are_read_where_their_meaning_is_plain():
    for heading, cell in ("Death Saves", "Yes"), ("death-saves", "1"):
        assert one({heading: cell})[0].sheet["death-saves"] == "yes"
    assert one({"Death Saves": "4"}, "death-saves")[0].sheet["death-saves"] == "4"
    ann, _ = one({"HP": "0/30", "Death Saves": "2"}, columns={"Death Saves": "current-failures"})
    assert ann["failures"] == 2


@pytest.mark.parametrize(
    ("cell", "entries"),
    [
        ("[]", []),
        ("['fire', 'cold']", ["fire", "cold"]),
        ('["acid","fire"]', ["acid", "fire"]),
        (
            """['cold', "piercing and slashing from nonmagical attacks that aren't silvered"]""",
            ["cold", "piercing/magical/silver", "slashing/magical/silver"],
        ),
    ],
)
def test_a_list_that_a_script_left_in_a_cell(cell, entries):
    ann, left_out = one({"Resistances": cell})
    assert (ann.sheet.get("resist", ""), left_out) == (",".join(entries), "")


@pytest.mark.parametrize(
    "roster",
    [
        "Name,Ann,Bo\nHP,30,22\nClass,Monk,Bard\nCon,14,8",
        "The party\n\nCharacter;Ann;Bo\nCon;14;8\nMax HP;30;22\nNotes",
        "| Name | HP | Con |\n|:---|---:|:-:|\n| Ann | 30 | 14 |\n| Bo | 22 | 8 |",
        "```csv\nHero,HP,Con\nAnn,30,14\nBo,22,8\n```\n",
        '```json\n[{"name": "Ann", "hp": 30, "con": 14}, {"name": "Bo", "hp": 22, "con": 8}]\n```',
        '{"name": "Ambush", "tags": ["road"], "party": [{"name": "Ann", "hp": 30, "con": 14}],'
        ' "monsters": [{"name": "Bo", "hp": 22, "con": 8}]}',
    ],
)
def test_other_layouts(roster):
    assert each(imported(roster)[0], lambda it: (it.name, it["hp"], con_mod(it))) == [("Ann", 30, 2), ("Bo", 22, -1)]


def test_what_only_looks_like_another_layout():
    assert imported("Name\nHero\nMonster", values={"hp": 5})[1].new == ["Hero", "Monster"]
    assert imported('{"name": "Ann", "hp": 30, "pets": [{"name": "Rex", "hp": 4}]}')[1].new == ["Ann"]
