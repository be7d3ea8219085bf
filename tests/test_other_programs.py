"""The formats other than Foundry's, and those that are refused by name."""

import contextlib
import copy
import io
import json
import re
import zipfile
from pathlib import Path

import pytest

from bloodied import Campaign, Invalid, Refused
from bloodied.rosters import formats

MISREAD = Path(__file__).parent / "rosters" / "misread"
BITE = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 10 (2d6 + 3) piercing damage."
SPIT = "Each creature in a 30-foot cone must succeed on a DC 13 Dexterity saving throw or take 21 (6d6) acid damage."
TWICE = "The lurker makes two bite attacks."
ORDINARY = "bludgeoning, piercing, and slashing from nonmagical attacks"
SCORES = {"strength": 16, "dexterity": 12, "constitution": 16, "intelligence": 10, "wisdom": 10, "charisma": 10}
SHORT = {name[:3]: score for name, score in SCORES.items()}


def entries(name, text, limit=" (Recharge 5-6)", **usage):
    spit = {name: "Spit" + ("" if usage else limit), text: SPIT} | usage
    return [{name: "Multiattack", text: TWICE}, {name: "Bite", text: BITE}, spit]


LURKER = {"name": "Lurker", "hit_points": 45, "challenge_rating": 0.5}
SRD = LURKER | SCORES | {"armor_class": [{"value": 14}, {"value": 17}], "hit_dice": "6d8"}
SRD |= {"proficiencies": [{"value": 3, "proficiency": {"name": "Saving Throw: DEX"}}]}
SRD |= {"actions": entries("name", "desc", usage={"type": "recharge on roll", "min_value": 5})}
SRD |= {"damage_resistances": ["cold", ORDINARY]}
OPEN5E = LURKER | SCORES | {"armor_class": 14, "hit_dice": "6d8+18", "dexterity_save": 3, "wisdom_save": None}
OPEN5E |= {"damage_resistances": f"cold; {ORDINARY}", "actions": entries("name", "desc"), "reactions": ""}
OPEN5E_2 = LURKER | {"key": "lurker", "armor_class": 14, "hit_dice": "6d8+18", "ability_scores": SCORES}
OPEN5E_2 |= {"saving_throws": {"dexterity": 3}, "initiative_bonus": 1}
OPEN5E_2["actions"] = entries("name", "desc", usage_limits={"type": "RECHARGE_ON_ROLL", "param": 5})
OPEN5E_2["resistances_and_immunities"] = {
    "damage_resistances": [{"name": "Cold"}, {"name": "Piercing"}],
    "damage_resistances_display": f"cold; {ORDINARY}",
}
TOOLS = SHORT | {"name": "Lurker", "source": "X", "hp": {"average": 45, "formula": "6d8 + 18"}, "cr": {"cr": "1/2"}}
TOOLS |= {"ac": [{"ac": 14}, 17], "save": {"dex": "+3"}}
TOOLS["resist"] = ["cold", {"resist": ["bludgeoning", "piercing", "slashing"], "note": "from nonmagical attacks"}]
TOOLS["action"] = [
    {"name": "Multiattack", "entries": [TWICE]},
    {"name": "Bite", "entries": ["{@atkr m} {@hit 5}, reach 5 ft. {@h}10 ({@damage 2d6 + 3}) Piercing damage."]},
    {
        "name": "Spit {@recharge 5}",
        "entries": [
            "{@actSave dex} {@dc 13}, each creature in a 30-foot {@variantrule Cone [Area]|X|Cone}. "
            "{@actSaveFail} 21 ({@damage 6d6}) Acid damage."
        ],
    },
]
IMPROVED = {"Name": "Lurker", "HP": {"Value": 45, "Notes": "(6d8+18)"}, "AC": {"Value": 14}, "Challenge": "1/2"}
IMPROVED |= {"Abilities": {name.title(): score for name, score in SHORT.items()}, "Player": ""}
IMPROVED |= {"Saves": [{"Name": "Dex", "Modifier": 3}], "Actions": entries("Name", "Content")}
IMPROVED["DamageResistances"] = ["cold", "bludgeoning", "piercing", "and slashing from nonmagical attacks"]
FIGHT_CLUB = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<compendium version="5"><item><name>Rope</name></item><monster>'
    "<name>Lurker</name><ac>14 (hide)</ac><hp>45 (6d8+18)</hp><save>Dex +3</save><cr>1/2</cr>"
    + "".join(f"<{name}>{score}</{name}>" for name, score in SHORT.items())
    + f"<resist>cold; {ORDINARY}</resist><immune/>"
    + "".join(
        f"<action><name>{it['name']}</name><text>{it['text'].replace('Hit: ', '')}</text></action>"
        for it in entries("name", "text")
    )
    + "</monster></compendium>"
)


def imported(roster, **how):
    campaign = Campaign("srd5")
    text = roster if isinstance(roster, str | bytes | Path) else json.dumps(roster)
    return campaign, campaign.import_roster(text, **how)


def rows(document):
    return formats.read(document if isinstance(document, str) else json.dumps(document)).rows


@pytest.mark.parametrize(
    ("format", "document"),
    [
        ("5e SRD JSON", [SRD]),
        ("Open5e", OPEN5E),
        ("Open5e", {"count": 1, "next": None, "results": [OPEN5E_2]}),
        ("5e.tools", {"monster": [TOOLS]}),
        ("Improved Initiative", IMPROVED),
        ("Fight Club XML", FIGHT_CLUB),
    ],
    ids=lambda each: each if isinstance(each, str) and len(each) < 30 else "",
)
def test_each_format_gives_the_same_monster(format, document):
    campaign, roster = imported(document)
    typed = Campaign("srd5")
    for command in (
        "add Lurker like=none hp=45 con-mod=3 hit-dice=6d8 cr=1/2 ac=14 initiative-bonus=1 "
        "save-bonus=str:3,dex:3 resist=cold,bludgeoning/magical,piercing/magical,slashing/magical",
        "action Lurker Bite 2d6+3 piercing to-hit=5 times=2",
        "action Lurker Spit 6d6 acid save=dex:13 targets=3 recharge=5",
    ):
        typed.do(command)
    assert roster.format == format
    assert (
        campaign.export("roster").splitlines()[1].rpartition(",")[0]
        == (typed.export("roster").splitlines()[1].rpartition(",")[0])
    )


@pytest.mark.parametrize(
    ("file", "format"),
    [
        ("open5e-monster.json", "Open5e"),
        ("open5e-page.json", "Open5e"),
        ("5etools.json", "5e.tools"),
        ("fight-club.xml", "Fight Club XML"),
    ],
)
def test_the_files_that_were_misread(file, format):
    campaign, roster = imported(MISREAD / file)
    assert (campaign["Bog Lurker"]["max-hp"], roster.format) == (45, format)


def test_the_armor_class_with_a_shield_is_the_usual_one():
    armors = [{"type": "natural", "value": 13}, {"type": "armor", "value": 15, "armor": [{"name": "Shield"}]}]
    assert rows([SRD | {"armor_class": armors}])[0].cells["armor_class"] == "15"


def test_a_page_says_that_there_are_more():
    _, roster = imported({"count": 1200, "next": "https://example.org/?page=2", "results": [OPEN5E]})
    assert "one page of 1,200 monsters" in str(roster)


def test_a_copy_takes_its_original_and_its_changes():
    jab = {"name": "Bite", "entries": ["{@atk mw} {@hit 7} to hit, one target. {@h}1 fire damage."]}
    changes = {"action": [{"mode": "removeArr", "names": "Spit {@recharge 5}"}]}
    changes["action"].append({"mode": "replaceArr", "replace": "Bite", "items": jab})
    king = {
        "name": "King",
        "_copy": {"name": "Lurker", "source": "X", "_mod": changes, "_templates": [{"name": "Elf"}]},
    }
    lost = {"name": "Lost", "_copy": {"name": "Other", "source": "Y"}}
    summoned = {"name": "Shade", "hp": {"special": "40 + 10 for each spell level"}}
    _, king, lost, summoned = rows([TOOLS, king, lost, summoned])
    assert (king.cells["Max HP"], king.cells["5e-action-list"]) == ("45", '"Bite" 1 fire to-hit=7 times=2')
    assert king.left_out == ("template Elf",)
    assert "a copy of 'Other (Y)'" in lost.problem
    assert "not one number" in summoned.problem


def test_a_conditional_defence_is_not_made_a_plain_one():
    campaign, roster = imported([TOOLS | {"resist": ["cold", {"resist": ["acid", "fire"], "note": "while in mud"}]}])
    assert campaign["Lurker"].sheet["resist"] == "cold"
    assert "while in mud" in str(roster)


def test_initiative_in_5e_tools_and_improved_initiative():
    assert rows([TOOLS | {"cr": "9", "initiative": {"proficiency": 2}}])[0].cells["5e-initiative-bonus"] == "9"
    assert rows(IMPROVED | {"InitiativeModifier": 5})[0].cells["5e-initiative-bonus"] == "6"


def test_a_placeholder_is_not_hit_dice_and_a_players_challenge_is_a_level():
    cells = rows(IMPROVED | {"HP": {"Value": 9, "Notes": "(1d1+0)"}, "Player": "player", "Challenge": "3"})[0].cells
    assert [cells.get(key) for key in ("5e-hit-dice", "5e-cr", "5e-level")] == [None, None, "3"]


def test_the_characters_of_a_game_master_campaign():
    campaign, _ = imported(
        '<data version="5"><campaign><pc><label>Tam</label><name>Elf Scout 2</name><hpMax>17</hpMax>'
        "<hpCurrent>9</hpCurrent><abilities>10,16,14,10,10,10,</abilities>"
        "<savingThrow><modifier>2</modifier></savingThrow></pc>"
        "<encounter><combatant><monster><name>Rat</name></monster></combatant></encounter></campaign></data>"
    )
    tam = campaign["Tam"]
    assert (tam["hp"], tam["max-hp"], tam.player, tam.sheet["save-bonus"]) == (9, 17, True, "str:2,dex:3")


def modifier(kind, subject, value=None, **more):
    return {"type": kind, "subType": subject, "value": value} | more


def gear(equipped=True, **definition):
    return {"equipped": equipped, "definition": {"canEquip": True} | definition}


BEYOND = {
    "name": "Tam",
    "baseHitPoints": 38,
    "removedHitPoints": 6,
    "temporaryHitPoints": 3,
    "stats": [{"id": id, "value": score} for id, score in enumerate((16, 16, 13, 10, 10, 10), 1)],
    "classes": [
        {"level": 5, "hitDiceUsed": 2, "isStartingClass": True, "definition": {"hitDice": 10}},
        {
            "level": 1,
            "isStartingClass": False,
            "definition": {"hitDice": 6},
            "classFeatures": [{"definition": {"id": 7}}],
        },
    ],
    "feats": [{"definition": {"name": "War Caster"}}],
    "modifiers": {
        "race": [modifier("bonus", "constitution-score", 1), modifier("resistance", "poison")],
        "feat": [modifier("bonus", "hit-points-per-level", 2), modifier("resistance", "cold", restriction="In snow")],
        "class": [
            modifier("bonus", "hit-points-per-level", 1, componentId=7),
            modifier("proficiency", "strength-saving-throws"),
            modifier("proficiency", "charisma-saving-throws", componentId=7, availableToMulticlass=False),
            modifier("proficiency", "martial-weapons"),
            modifier("set", "extra-attacks", 1),
        ],
    },
    "inventory": [
        gear(armorTypeId=2, armorClass=14),
        gear(armorTypeId=4, armorClass=2),
        gear(canAttune=True, grantedModifiers=[modifier("set", "constitution-score", 19)]),
        gear(name="Sword", filterType="Weapon", categoryId=2, damage={"diceString": "1d8"}, damageType="Slashing"),
    ],
}


def test_a_dnd_beyond_character():
    campaign, roster = imported({"success": True, "data": BEYOND})
    tam = campaign["Tam"]
    most = 38 + 2 * 6 + 2 * 6 + 1
    assert (roster.format, tam["max-hp"], tam["hp"], tam["temp"], tam["hit-dice"]) == (
        "D&D Beyond",
        most,
        most - 6,
        3,
        4,
    )
    assert (tam.sheet["resist"], tam.sheet["save-bonus"]) == ("poison", "str:6,dex:3")
    assert tam.sheet["concentration-advantage"] == "yes"
    (row,) = rows(BEYOND)
    assert (row.cells["AC"], row.cells["5e-action-list"]) == ("18", '"Sword" 1d8+3 slashing to-hit=6 times=2')
    assert row.left_out == ("resistance to cold In snow",)


@pytest.mark.parametrize("spelling", [r"\1.0", r'"\1"'])
def test_numbers_may_be_written_as_other_programs_do(spelling):
    assert rows(re.sub(r"(?<=: )(\d+)", spelling, json.dumps(BEYOND))) == rows(BEYOND)


def test_a_dying_dnd_beyond_character_with_an_overridden_maximum():
    dying = {"overrideHitPoints": 20, "removedHitPoints": 20, "deathSaves": {"successCount": 2, "failCount": 1}}
    tam = imported({"character": BEYOND | dying})[0]["Tam"]
    assert [tam[fact] for fact in ("hp", "max-hp", "successes", "failures")] == [0, 20, 2, 1]


def zipped(*names):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in names:
            archive.writestr(name, "")
    return file.getvalue()


@pytest.mark.parametrize(
    ("roster", "words"),
    [
        (MISREAD / "dndbeyond.json", "D&D Beyond character has no class levels"),
        ({"success": True, "build": {"name": "Tam", "attributes": {"classhp": 8}}}, "Pathbuilder"),
        ({"schema_version": 3, "character": {"name": "Tam", "attribs": []}}, "Roll20"),
        ({"name": "Lurker", "hpText": "4 (1d8)", "conPoints": 10}, "Tetra-cube"),
        ({"name": "Mine", "creatures": [{"name": "Lurker", "stats": {"numHitDie": 2}}]}, "CritterDB"),
        ({"count": 1, "results": [{"name": "Lurker", "url": "/lurker"}]}, "without hit points"),
        ('<?xml version="1.0"?><root version="4"><character/></root>', "Fantasy Grounds"),
        ('<document signature="Hero Lab"><public/></document>', "Hero Lab"),
        ('<pc version="5"><character><name>Tam</name></character></pc>', "Fight Club player's own file"),
        ('<!DOCTYPE compendium [<!ENTITY a "b">]><compendium/>', "DOCTYPE"),
        ("<compendium><monster></compendium>", "not whole XML"),
        ("<!DOCTYPE html><html></html>", "HTML"),
        ("_id: abcdefgh12345678\nname: Tam\n", "YAML source file of a Foundry pack"),
        ("Lurker\nArmor Class 14\nHit Points 45 (6d8 + 18)\n", "a stat block as text"),
        (b"%PDF-1.7", "PDF"),
        (b"\xff\xd8\xff\xe0", "image"),
        (bytes(40) + bytes.fromhex("57fb808b247547db"), "LevelDB"),
        (zipped("word/document.xml"), "Word document"),
        (zipped("party.csv"), "zip archive"),
    ],
    ids=lambda each: each if isinstance(each, str) and len(each) < 40 else "",
)
def test_a_format_that_is_not_read_is_refused_by_name(roster, words):
    with pytest.raises(Invalid, match=words):
        imported(roster)


@pytest.mark.parametrize("text", ["Name,HP\nAda,5", "<name>,HP\nAda,5", "[name],HP\nAda,5", "HP\t45 (6d8+18)\n"])
def test_a_spreadsheet_is_left_alone(text):
    assert formats.read(text) is None


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("document", [SRD, OPEN5E_2, TOOLS, IMPROVED, BEYOND], ids=range(5))
def test_a_value_of_the_wrong_type_is_never_a_fault(document):
    document = copy.deepcopy(document)
    for holder, key in list(places(document)):
        right = holder[key]
        for holder[key] in "²", [[None]], {"value": 1.5}:
            with contextlib.suppress(Refused):
                rows(document)
        holder[key] = right


def test_a_condition_holds_for_all_of_a_group_that_has_another_within_it():
    inner = {"resist": ["piercing", "slashing"], "note": "from nonmagical attacks"}
    campaign, roster = imported([TOOLS | {"resist": ["cold", {"resist": ["fire", inner], "note": "while in mud"}]}])
    assert campaign["Lurker"].sheet["resist"] == "cold"
    assert "Lurker, resist: fire while in mud" in roster.unexpressed


def test_a_5e_tools_file_without_monsters_is_refused_by_name():
    with pytest.raises(Invalid, match=r"5e\.tools file with no monsters"):
        imported({"spell": [{"name": "Spark", "source": "HB"}]})
    assert imported(TOOLS | {"legendaryGroup": {"name": "Lurker", "source": "HB"}})[1].new == ["Lurker"]


@pytest.mark.parametrize("file", ["5etools.json", "open5e-monster.json", "fight-club.xml"])
def test_the_dice_for_hp_can_be_mapped_but_are_not_said_to_be_left_out(file):
    assert "Left out" not in str(Campaign("srd5").import_roster(MISREAD / file))
    assert "save-bonus" not in str(Campaign("body-parts").import_roster(MISREAD / file))
    roster = Campaign("srd5").import_roster(MISREAD / file, columns={"hit_points_roll": "hp"})
    assert roster.values["Bog Lurker"]["hp"] == "6d8+18"


def test_what_the_file_itself_has_is_said_to_be_left_out():
    monster = LURKER | {"hit_points_roll": "6d8+18", "constitution": 16, "constitution_save": 5}
    left_out = str(Campaign("body-parts").import_roster(json.dumps(monster))).splitlines()[1]
    assert "hit_points_roll" in left_out
    assert "save-bonus" in left_out


def test_a_dnd_beyond_feat_that_the_maximum_counts_is_not_said_to_be_not_run():
    feats = [{"definition": {"id": 49, "name": "Tough"}}, {"definition": {"id": 50, "name": "Actor"}}]
    modifiers = {"feat": [modifier("bonus", "hit-points-per-level", 2, componentId=49)]}
    tam = imported(BEYOND | {"feats": feats, "modifiers": modifiers})[0]["Tam"]
    assert (tam["max-hp"], tam.stats.not_run) == (38 + 1 * 6 + 2 * 6, ("Actor",))
