"""Foundry's dnd5e actors. The expected numbers are worked out by the rules in that system's data models."""

import json
from pathlib import Path

import pytest

from bloodied import Campaign, Invalid
from bloodied.rosters import formats

MISREAD = Path(__file__).parent / "rosters" / "misread"
SCORES = {"str": 16, "dex": 14, "con": 14, "int": 10, "wis": 12, "cha": 8}


def actor(*items, kind="character", effects=(), flags=None, scores=None, traits=None, details=None, **attributes):
    abilities = {name: {"value": score} for name, score in (SCORES | (scores or {})).items()}
    system = {"abilities": abilities, "attributes": {"hp": {"max": None}} | attributes}
    system |= {"traits": traits or {}, "details": details or {}}
    own = {"items": list(items), "effects": list(effects), "flags": {"dnd5e": flags or {}}}
    return {"name": "Tam", "type": kind, "system": system} | own


def item(kind, name, effects=(), **system):
    return {"_id": name, "name": name, "type": kind, "system": system, "effects": list(effects)}


def klass(name, die, *rolls, spent=0):
    advancement = {"a": {"type": "HitPoints", "value": dict(enumerate(rolls, 1))}}
    return item("class", name, levels=len(rolls), hd={"denomination": die, "spent": spent}, advancement=advancement)


def effect(name, key, value, mode=2, **more):
    return {"name": name, "transfer": True, "changes": [{"key": key, "mode": mode, "value": value}]} | more


def armor(kind, value, dex=None, equipped=True, **more):
    return item("equipment", kind, type={"value": kind}, armor={"value": value, "dex": dex}, equipped=equipped, **more)


def weapon(name, number, faces, kind="martialM", effects=(), **more):
    base = {"number": number, "denomination": faces, "types": ["slashing"]}
    attack = {"type": "attack", "activation": {"type": "action"}, "damage": {"includeBase": True}}
    system = {"type": {"value": kind}, "damage": {"base": base}, "activities": {"a": attack}, "equipped": True}
    return item("weapon", name, effects, **(system | more))


def row(document):
    (only,) = formats.read(json.dumps(document)).rows
    return only


def at_the_table(roster):
    campaign = Campaign("srd5")
    campaign.import_roster(roster if isinstance(roster, Path) else json.dumps(roster))
    return campaign["Tam"]


SCOUT = klass("Scout", "d8", "max", "avg")  # 8 + 5, and 2 for each level from Constitution: 17.


def test_the_files_that_were_misread():
    tam = at_the_table(MISREAD / "foundry-no-maximum.json")
    assert (tam["hp"], tam["max-hp"], tam["hit-dice"], tam.sheet["hit-dice"]) == (17, 17, 2, "2d8")
    tam = at_the_table(MISREAD / "foundry-raised-maximum.json")
    assert (tam["hp"], tam["max-hp"]) == (25, 25)
    tam = at_the_table(MISREAD / "foundry-dying.json")
    assert [tam[fact] for fact in ("hp", "max-hp", "successes", "failures", "status")] == [0, 15, 1, 2, "dying"]
    with pytest.raises(Invalid, match="Pathfinder actor"):
        at_the_table(MISREAD / "foundry-other-game.json")


def test_a_maximum_adds_up_each_class_and_the_bonuses():
    hp = {"max": None, "bonuses": {"level": "1", "overall": "@classes.seer.levels * 2"}}
    tam = at_the_table(actor(klass("Guard", "d10", "max", 3, spent=1), klass("Seer", "d6", "avg"), hp=hp))
    assert tam["max-hp"] == 10 + 3 + 4 + 3 * 2 + 3 + 2
    assert (tam.sheet["hit-dice"], tam["hit-dice"], tam["level"]) == ("2d10+1d6", 2, 3)


def test_each_level_gives_at_least_one_hit_point():
    assert row(actor(klass("Seer", "d6", "max", 1), scores={"con": 4})).cells["Max HP"] == "4"


def test_an_overridden_maximum_takes_no_bonuses():
    assert row(actor(SCOUT, hp={"max": 30, "bonuses": {"level": "2"}})).cells["Max HP"] == "30"


def test_an_actor_of_an_old_version():
    blade = {"actionType": "mwak", "damage": {"parts": [["1d8 + @mod", "slashing"], ["1d4", "fire"]]}}
    blade |= {"proficient": True, "attackBonus": 1, "equipped": True, "properties": {"mgc": True, "fin": False}}
    items = [
        {"name": "Scout", "type": "class", "data": {"levels": 5, "hitDice": "d8", "hitDiceUsed": 2}},
        {"name": "Blade", "type": "weapon", "data": blade},
    ]
    data = actor(hp={"value": 9, "max": 38}, ac={"value": 15}, init={"value": 1, "bonus": 0})["system"]
    cells = row({"name": "Tam", "type": "character", "data": data, "items": items}).cells
    assert [cells[key] for key in ("AC", "5e-initiative-bonus", "5e-current-hit-dice")] == ["15", "3", "3"]
    assert cells["5e-action-list"] == '"Blade" 1d8+3 slashing + 1d4 fire to-hit=7 tags=magical'


@pytest.mark.parametrize(
    ("death", "statuses", "hp", "expected"),
    [
        ({"success": 2, "failure": 1}, [], 5, ["ok", 0, 0]),
        ({"success": 3}, [], 0, ["stable", 0, 0]),
        ({}, ["stable"], 0, ["stable", 0, 0]),
        ({"failure": 3}, [], 0, ["dead", 0, 3]),
        ({}, ["dead"], 0, ["dead", 0, 3]),
    ],
)
def test_death_saves_count_only_at_zero(death, statuses, hp, expected):
    tam = at_the_table(actor(SCOUT, hp={"value": hp}, death=death, effects=[{"statuses": statuses}]))
    assert [tam[fact] for fact in ("status", "successes", "failures")] == expected


def test_exhaustion_halves_the_maximum_once():
    tam = at_the_table(actor(SCOUT, hp={"value": 8}, exhaustion=4))
    assert (tam["exhaustion"], tam["hp"], tam["max-hp"]) == (4, 8, 8)


@pytest.mark.parametrize(
    ("ac", "items", "expected"),
    [
        ({"calc": "default"}, [], 14),
        ({"calc": "default"}, [armor("light", 12), armor("shield", 2)], 18),
        ({"calc": "default"}, [armor("medium", 14, 2), armor("shield", 2, equipped=False)], 16),
        ({"calc": "default"}, [armor("heavy", 18)], 18),
        ({"calc": "flat", "flat": 11}, [armor("shield", 2)], 11),
        ({"calc": "natural", "flat": 11}, [armor("shield", 2)], 13),
        ({"calc": "mage"}, [], 17),
        ({"calc": "unarmoredMonk"}, [], 15),
        ({"calc": "unarmoredBarb"}, [armor("shield", 2)], 18),
        ({"calc": "custom", "formula": "12 + min(@abilities.dex.mod, 3) + floor(@prof / 2)"}, [], 16),
    ],
)
def test_armor_class(ac, items, expected):
    assert row(actor(SCOUT, *items, ac=ac, scores={"dex": 18})).cells["AC"] == str(expected)


def test_saves_and_initiative():
    tam = actor(klass("Scout", "d8", *["avg"] * 5), flags={"initiativeAlert": True}, init={"bonus": "1"})
    tam["system"]["abilities"]["dex"]["proficient"] = 1
    tam["system"]["bonuses"] = {"abilities": {"save": "+1 + 1d4"}}
    read = row(tam)
    assert read.cells["5e-save-bonus"] == "str:4,dex:6,con:3,int:1,wis:2"
    assert read.cells["5e-initiative-bonus"] == "8"
    assert read.left_out == ("a bonus to saves of 1d4",)
    tam["items"][0]["system"]["source"] = {"rules": "2024"}  # Alert then adds the proficiency bonus, and not 5.
    assert row(tam).cells["5e-initiative-bonus"] == "6"


TOUGH = effect("Tough", "system.attributes.hp.bonuses.level", "+2")
HEALTH = effect("Health", "system.abilities.con.value", "19", mode=4)


@pytest.mark.parametrize(
    ("items", "effects", "expected"),
    [
        ([], [TOUGH], 21),
        ([], [TOUGH | {"disabled": True}], 17),
        ([item("feat", "Tough", [TOUGH])], [], 21),
        ([item("feat", "Tough", [TOUGH | {"transfer": False}])], [], 17),
        ([item("feat", "Tough", [TOUGH])], [TOUGH | {"origin": "Actor.x.Item.Tough"}], 21),
        ([item("equipment", "Charm", [HEALTH], equipped=True, attunement="required", attuned=True)], [], 21),
        ([item("equipment", "Charm", [HEALTH], equipped=True, attunement="required")], [], 17),
        ([item("equipment", "Charm", [HEALTH], equipped=False)], [], 17),
        ([item("equipment", "Charm", [HEALTH], equipped=True, attunement=2)], [], 21),
        ([item("equipment", "Charm", [HEALTH], attunement=1)], [HEALTH | {"origin": "Actor.x.Item.Charm"}], 17),
        ([], [effect("Old", "data.attributes.hp.bonuses.overall", "@details.level")], 19),
    ],
)
def test_effects_on_the_maximum(items, effects, expected):
    assert row(actor(SCOUT, *items, effects=effects)).cells["Max HP"] == str(expected)


def test_effects_give_defences_and_the_rest_are_listed():
    effects = [
        effect("Ward", "system.traits.dr.value", "fire", duration={"seconds": 60}),
        effect("Thaw", "system.traits.dr.value", "-cold"),
        effect("Hide", "system.traits.dm.amount.slashing", "-3"),
        effect("Odd", "system.attributes.hp.tempmax", "@flags.unknown"),
        effect("Swift", "system.attributes.movement.walk", "10"),
    ]
    traits = {"dr": {"value": ["cold", "piercing"], "bypasses": ["mgc", "sil"]}}
    read = row(actor(SCOUT, effects=effects, traits=traits))
    assert read.cells["Damage Resistances"] == "piercing/magical/silver; fire"
    assert set(read.left_out) == {"the end of effect Ward", "effect Odd", "a change of -3 to slashing damage"}


def test_gear_that_bears_on_hit_points_and_has_no_effect_is_listed():
    told = {"value": "<p>While you wear it, you regain 1d6 hit points each hour.</p>"}
    rings = [
        item("equipment", name, equipped=name == "Worn", properties=["mgc"], description=told)
        for name in ("Worn", "Spare")
    ]
    assert row(actor(SCOUT, *rings)).left_out == ("Worn",)


def test_a_characters_traits():
    feats = [item("feat", name) for name in ("Relentless Endurance", "Relentless Rage", "Evasion", "War Caster")]
    feat = item("feat", "Lucky", description={"value": "<p>You have three luck points.</p>"})
    sheet = at_the_table(actor(SCOUT, *feats, feat)).sheet
    assert [sheet[key] for key in ("relentless", "relentless-rage", "evasion", "concentration-advantage")] == [
        "yes"
    ] * 4
    assert sheet.get("lucky", "no") == "no"
    assert at_the_table(actor(SCOUT, flags={"halflingLucky": True})).sheet["lucky"] == "yes"


def test_a_character_attacks_with_the_best_weapon_in_hand():
    changes = effect("+1", "system.magicalBonus", "1", mode=4, type="enchantment", origin="Item.Spell")
    items = [
        klass("Fighter", "d10", *["avg"] * 11),
        weapon("Maul", 2, 6, equipped=False),
        weapon("Sword", 1, 8, effects=[changes], properties=["mgc"]),
        weapon("Sling", 1, 4, "simpleR"),
    ]
    assert row(actor(*items, traits={"weaponProf": {"value": ["mar"]}})).cells["5e-action-list"].split("; ") == [
        '"Sword" 1d8+4 slashing to-hit=8 tags=magical times=3',
        '"Sling" 1d4+2 slashing to-hit=2 times=0',
        '"Maul" 2d6+3 slashing to-hit=7 times=0',
    ]


def test_a_monster():
    save = {
        "type": "save",
        "activation": {"type": "action"},
        "save": {"ability": ["dex"], "dc": {"calculation": "con"}},
    }
    save["damage"] = {"onSave": "half", "parts": [{"number": 8, "denomination": 6, "types": ["acid"]}]}
    save["target"] = {"template": {"type": "cone", "size": "30"}}
    mends = "<p>The [[lookup @name]] regains [[lookup @healing.formula]] Hit Points at the start of its turn.</p>"
    items = [
        item("feat", "Multiattack", description={"value": "<p>It makes two [[/item .Rend]] attacks.</p>"}),
        item("feat", "Spray", activities={"a": save}, uses={"recovery": [{"period": "recharge", "formula": "5"}]}),
        item("feat", "Mend", description={"value": mends}, activities={"a": {"type": "heal", "healing": {"bonus": 5}}}),
        weapon("Rend", 2, 6, "natural"),
        item("spell", "Murk"),
    ]
    cells = row(actor(*items, kind="npc", hp={"max": 52, "formula": "8d8 + 16"}, details={"cr": 5})).cells
    assert cells["5e-action-list"].split("; ") == [
        '"Rend" 2d6+3 slashing to-hit=6 times=2',
        '"Spray" 8d6 acid half save=dex:13 targets=3 recharge=5',
    ]
    assert [cells[f"5e-{key}"] for key in ("hit-dice", "cr", "regeneration", "not-run")] == [
        "8d8",
        "5",
        "5",
        "Murk (spell)",
    ]


def test_a_vehicle_has_a_threshold():
    assert at_the_table(actor(kind="vehicle", hp={"max": 100, "dt": 15})).sheet["threshold"] == "15"


def test_a_pack_keeps_each_actors_last_line():
    lines = [actor(hp={"max": most}) | {"_id": id} for id, most in (("a", 5), ("b", 6), ("a", 7))]
    text = "\r\n".join(map(json.dumps, [*lines, {"$$deleted": True, "_id": "b"}]))
    assert [each.cells["Max HP"] for each in formats.read(text).rows] == ["7"]


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (actor() | {"_stats": {"systemId": "sw5e"}}, "Star Wars 5e actor"),
        (actor() | {"flags": {"exportSource": {"system": "mausritter"}}}, r"another game \(mausritter\)"),
        ({"name": "Party", "type": "group", "system": {"members": []}}, "Foundry group"),
        (item("weapon", "Club", description={"value": ""}), "Foundry item"),
        ({"_id": "a", "name": "Notes", "pages": []}, "Foundry journal"),
        (actor(hp={"max": [5]}), "'system.attributes.hp.max' is not a whole number"),
    ],
)
def test_what_is_refused(document, words):
    with pytest.raises(Invalid, match=words):
        row(document)


@pytest.mark.parametrize("formula", ["__import__('os')", "9 ** 9 ** 9", "1 / 0", "1if 1else 2", "(" * 250, "@nothing"])
def test_a_formula_is_never_run(formula):
    read = row(actor(SCOUT, hp={"bonuses": {"overall": formula}}))
    assert read.cells["Max HP"] == "17"
    assert read.left_out[0].startswith("a bonus to HP")


def test_a_feat_that_the_maximum_counts_is_not_said_to_be_not_run():
    tough = effect("Tough", "system.attributes.hp.bonuses.level", "2")
    del tough["transfer"]  # Foundry's default is true.
    tam = at_the_table(actor(SCOUT, item("feat", "Tough", [tough]), item("feat", "Actor")))
    assert (tam["max-hp"], tam.stats.not_run) == (17 + 2 * 2, ("Actor",))
    tam = at_the_table(actor(SCOUT, item("feat", "Tough", [tough | {"transfer": False}])))
    assert (tam["max-hp"], tam.stats.not_run) == (17, ("Tough",))


def test_a_character_without_class_levels_is_told_why_it_has_no_maximum():
    with pytest.raises(Invalid, match="from class levels"):
        at_the_table(actor())
    assert Campaign("srd5").import_roster(json.dumps(actor()), values={"hp": 9}).values["Tam"]["hp"] == "9"


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (actor(SCOUT, weaknesses=[{"type": "fire", "value": 5}]), "Pathfinder actor"),
        (actor(SCOUT, resistances=[{"type": "fire", "value": 5}]), "Pathfinder actor"),
        (actor(SCOUT, traits={"eres": "fire 10"}), "Pathfinder actor"),
        (actor(SCOUT, pd={"value": 12}), "13th Age actor"),
        (actor(SCOUT, traits={"dr": [{"type": "fire", "value": 5}]}), "not a dnd5e actor"),
        (actor(SCOUT, traits={"dr": "5/magic"}), "not a dnd5e actor"),
    ],
)
def test_another_games_actor_with_ability_scores_is_not_taken_for_fifth_edition(document, words):
    with pytest.raises(Invalid, match=words):
        row(document)


def test_an_actors_type_is_read_whatever_its_case_and_spacing():
    assert at_the_table(actor(SCOUT, kind=" Character ")).player
