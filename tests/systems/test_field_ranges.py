"""The range of every bounded number that can be typed, the defaults of sheets and options, and what `set` takes."""

import re

import pytest

from bloodied import Campaign, Invalid, limits
from bloodied.engine.facts import settable
from bloodied.engine.registry import system_named
from bloodied.engine.verbs import typed_verbs
from bloodied.kit.fields import fields_of

CREATURES = {
    "body-parts": "hp=100",
    "death-saves": "hp=9",
    "mortal-wounds": "con=10 spirit=10 hp=9",
    "negative-hp": "hp=9 wis=9",
    "srd5": "hp=9",
}
# `0..` has no limit of its own above. `=` gives the default, and `fire:` what comes before the number.
RANGES = {
    ("body-parts", "sheet"): "hp 0.., race ..=0, history ..=0, class ..=0, protection 0..=0",
    ("body-parts", "options"): "severe-magic-rate 0..100=20",
    ("body-parts", "set"): "hp 0.., max-hp 1.., head 0.., head-zeros 0..3",
    ("death-saves", "sheet"): "hp 1.., con-mod ..=0, level 0..=0, hp-bonus ..=0, armor 0..=0, death-saves 0..100=2,"
    " might 0..=0, stamina 0..=0, willpower 0..=0, wound-threshold 1.., wounds-per-night 0..=1",
    ("death-saves", "options"): "size-hp medium:0.., least-rest-healing 0..=0",
    ("death-saves", "set"): "hp 0.., armor 0.., wounds 0..1000, successes 0..3, failures 0..100, fate-dice 0..100,"
    " might 0..",
    ("death-saves", "sleep"): "wound 1..",
    ("mortal-wounds", "sheet"): "con 1.., spirit 1.., multiplier 0.., hp-bonus ..=0, hp 1.., attributes str:1..,"
    " mortal-limit 0..3, wound-step 1..100=25, wounds-ignored 0..=0, dr natural:0.., resist fire:0..,"
    " greater-vulnerable fire:0.., fast-healing 0..=0, regeneration 0..=0, mana 0..=0, stamina 0..=0",
    ("mortal-wounds", "options"): "least-rest-healing 0..=0",
    ("mortal-wounds", "set"): "hp .., mortal-wounds 0..3, temp 0.., nonlethal 0.., knockouts 0..100, saves 0..,"
    " mana 0.., stamina 0.., con-damage 0.., spirit-drain 0..",
    ("mortal-wounds", "damage"): "crit 0..=0, min 0.., ignore natural:0..",
    ("mortal-wounds", "wake"): "level 0..",
    ("mortal-wounds", "effect"): "con ..=0, spirit ..=0, fast-healing 0..=0, regeneration 0..=0",
    ("negative-hp", "sheet"): "hp 1.., level 0.., str 0.., int 0.., wis 0.., dex 0.., con 0.., cha 0.., ap 0..=5",
    ("negative-hp", "options"): "daily-healing 0..=0",
    ("negative-hp", "set"): "hp ..",
    ("negative-hp", "act"): "cost 1..",
    ("srd5", "sheet"): "hp 1.., con-mod ..=0, level 0.., save-bonus con:.., threshold 0..=0, regeneration 0..=0,"
    " relentless 0..",
    ("srd5", "options"): "death-save-dc ..=10",
    ("srd5", "set"): "hp 0.., temp 0.., successes 0..3, failures 0..4, hit-dice 0.., ward 0.., form 0..,"
    " drained 0.., exhaustion 0..6",
    ("srd5", "effect"): "max-hp .., regeneration 0..",
    ("srd5", "exhaust"): "levels 1..=1",
    ("srd5", "spend"): "count 1..=1",
    ("srd5", "rest"): "spend 0..=0",
}
PARTS = "head", "torso", "right-arm", "left-arm", "right-leg", "left-leg"
STORED = {
    "body-parts": "hp max-hp dead treatment last-fall " + " ".join(f"{p} {p}-zeros {p}-lost" for p in PARTS),
    "death-saves": "hp dead stable armor wounds successes failures fate-dice might stamina willpower",
    "mortal-wounds": "hp dead mortal-wounds temp nonlethal stable tended recovering knocked-out scarred knockouts saves"
    " mana stamina con-damage con-drain spirit-damage spirit-drain",
    "negative-hp": "hp dead conscious",
    "srd5": "hp dead stable temp successes failures hit-dice ward form drained exhaustion",
}


def fields(id, where):
    system = system_named(id)
    if where != "set":
        return fields_of({"sheet": system.sheet, "options": system.options, **typed_verbs(system)}[where])
    campaign = Campaign(id)
    campaign.do(f"add A {CREATURES[id]}")
    (creature,) = campaign.table().creatures.values()
    return settable(system, creature.state)[0]


@pytest.mark.parametrize(("system", "where"), RANGES)
def test_a_number_is_taken_up_to_its_bounds_and_no_further(system, where):
    known = fields(system, where)
    for each in RANGES[system, where].split(", "):
        name, before, least, most, default = re.fullmatch(r"(\S+) (\w+:|)(\d*)\.\.(\d*)=?(\d*)", each).groups()
        field = known[name]
        for bound, step in (int(least or -limits.NUMBER), -1), (int(most or limits.NUMBER), 1):
            assert field.show(field.parse(f"{before}{bound}")) == f"{before}{bound}"
            with pytest.raises(Invalid):
                field.parse(f"{before}{bound + step}")
        assert field.show(field.default) == default, name


@pytest.mark.parametrize("system", STORED)
def test_set_takes_the_stored_facts_and_no_others(system):
    assert set(fields(system, "set")) == set(STORED[system].split())


@pytest.mark.parametrize(
    ("system", "where", "name", "text"),
    [
        ("mortal-wounds", "sheet", "dr", "natural:2,material:5/silver"),
        ("mortal-wounds", "damage", "ignore", "equipment,natural:2"),
        ("mortal-wounds", "effect", "continuous", "1d6:acid,2:bleed"),
        ("srd5", "sheet", "resist", "fire,slashing/silver/magical"),
        ("srd5", "sheet", "hit-dice", "5d10+1d8"),
        ("srd5", "sheet", "relentless", "yes"),
        ("srd5", "sheet", "relentless", "7"),
        ("srd5", "spend", "die", "d8"),
    ],
)
def test_a_notation_is_shown_as_it_is_typed(system, where, name, text):
    field = fields(system, where)[name]
    assert field.show(field.parse(text)) == text


@pytest.mark.parametrize("system", CREATURES)
def test_an_option_with_no_default_gives_an_example_that_it_accepts(system):
    for field in fields(system, "options").values():
        if field.default == ():
            value = field.parse(field.kind.from_data(field.kind.example))
            assert value
            assert field.kind.to_data(value) == field.kind.example


def test_a_wound_table_is_ten_entries_of_up_to_200_characters():
    table = fields("death-saves", "options")["wound-table"].kind.table
    assert table.parse(table.from_data(["x" * 200] * 10)) == ("x" * 200,) * 10
    assert table.parse(table.from_data("\n".join("abcdefghij"))) == tuple("abcdefghij")
    for entries in ["x"] * 9, ["x"] * 11, ["x" * 201] * 10:
        with pytest.raises(Invalid):
            table.parse(table.from_data(entries))


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("core:100:head", None),
        ("core:99:torso,tail:1:limb", None),
        ("core:100:head,tail:0:limb", "too low"),
        ("core:101:head", "too high"),
        ("core:100", "not a part"),
        ("core:100:head:head", "not a part"),
        ("core:50:head,core:50:limb", "taken"),
        ("severe:100:head", "taken"),
        ("blunt:100:head", "taken"),
        ("core-max:100:head", "taken"),
        ("arm:50:limb,leg:50:limb", "head or a torso"),
    ],
)
def test_a_body_list_is_checked(body, problem):
    kind = fields("body-parts", "options")["bodies"].kind.table
    if problem:
        with pytest.raises(Invalid, match=problem):
            kind.parse(body)
    else:
        assert kind.show(kind.parse(body)) == body


def test_a_rosters_score_of_0_is_a_modifier_of_minus_5():
    assert system_named("srd5").readings["con"].convert("0") == "-5"
    with pytest.raises(Invalid):
        system_named("srd5").readings["con"].convert("-1")


def test_the_example_of_size_hp_is_the_one_in_ds1():
    assert fields("death-saves", "options")["size-hp"].kind.example == {"medium": 10, "large": 14}
