"""Actions and traits from the wording of stat blocks, in both editions."""

import json

import pytest

from bloodied import Campaign
from bloodied.rosters import formats
from bloodied.rosters.formats.prose import from_columns

HIT = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: "
ATTACKS = (
    f"Bite. {HIT}10 (2d6 + 3) piercing damage. Claws. {HIT}6 (1d6 + 3) slashing damage. "
    "Heavy Sling. Ranged Weapon Attack: +5 to hit, range 30 ft., one target. Hit: 12 (2d8 + 3) bludgeoning damage. "
    "Howl. Each creature nearby must succeed on a DC 11 Wisdom saving throw or be frightened."
)


@pytest.mark.parametrize(
    ("text", "actions", "not_run"),
    [
        (f"Jab. {HIT}1 piercing damage.", '"Jab" 1 piercing to-hit=5', None),
        (
            "Jab. Melee Attack Roll: +4, reach 5 ft. Hit: 1 (1d4 − 1) Piercing damage plus 7 (2d6) Fire damage.",
            '"Jab" 1d4-1 piercing + 2d6 fire to-hit=4',
            None,
        ),
        (
            f"Pike. {HIT}6 (1d6 + 3) piercing damage, or 7 (1d8 + 3) piercing damage if used with two hands, plus 2 "
            "(1d4) cold damage.",
            '"Pike" 1d6+3 piercing + 1d4 cold to-hit=5; "Pike two-handed" 1d8+3 piercing + 1d4 cold to-hit=5 times=0',
            None,
        ),
        (
            f"Jab. {HIT}5 (1d4 + 3) piercing damage, plus 2 (1d4) piercing damage if the attack roll had Advantage.",
            '"Jab" 1d4+3 piercing to-hit=5',
            "Jab: extra damage",
        ),
        (
            f"Sting. {HIT}5 (1d4 + 3) piercing damage, and the target must make a DC 11 Constitution saving throw, "
            "taking 9 (2d8) poison damage on a failed save, or half as much damage on a successful one.",
            '"Sting" 1d4+3 piercing to-hit=5; "Sting poison" 2d8 poison half save=con:11 times=0',
            None,
        ),
        (
            f"Grab. {HIT}5 (1d4 + 3) bludgeoning damage, and the target is grappled.",
            '"Grab" 1d4+3 bludgeoning to-hit=5',
            "Grab: Grappled",
        ),
        (f"Snare. {HIT}The target is held, and takes 3 (1d6) acid damage at the start of each turn.", None, "Snare"),
        (
            "Spray (Recharge 5–6). It spits in a 90-foot line. Each creature there must make a DC 14 Dexterity saving "
            "throw. On a failed save, it takes 18 (4d8) acid damage, or half as much on a success.",
            '"Spray" 4d8 acid half save=dex:14 targets=3 recharge=5',
            None,
        ),
        (
            "Boom (2/Day). Constitution Saving Throw: DC 12, each creature in a 100-foot Cone. Failure: 7 (2d6) "
            "Thunder damage.",
            '"Boom" 2d6 thunder save=con:12 targets=6 uses=2',
            None,
        ),
        (
            "Breath Weapons (Recharge 6). It uses one of the following breath weapons. Ash Breath. Each creature in a "
            "15-foot cone must succeed on a DC 11 Dexterity saving throw or take 7 (2d6) fire damage. Dull Breath. "
            "Each creature there sleeps.",
            '"Ash Breath" 2d6 fire save=dex:11 targets=2 recharge=6',
            "Dull Breath",
        ),
        ("Balm (3/Day). The target magically regains 11 (2d8 + 2) hit points.", '"Balm" 2d8+2 heals uses=3', None),
        (f"Jab. {HIT}5 (1d4 + 3).", '"Jab" 1d4+3 to-hit=5', "Jab: type of damage"),
        (f"Jab. {HIT}999 (999d6) piercing damage.", None, "Jab"),
    ],
)
def test_an_action(text, actions, not_run):
    cells = from_columns(text, "", "")
    assert (cells.get("5e-action-list"), cells.get("5e-not-run")) == (actions, not_run)


def turn_of(cells):
    times = {each.split('"')[1]: each.partition("times=")[2] or "1" for each in cells["5e-action-list"].split("; ")}
    return {label: int(count) for label, count in times.items() if count != "0"}


@pytest.mark.parametrize(
    ("wording", "expected"),
    [
        ("makes three attacks: one with its bite and two with its claws", {"Bite": 1, "Claws": 2}),
        ("can use its Howl. It then makes two claw attacks", {"Claws": 2}),
        ("makes one Bite attack and two Claws attacks, and it uses Howl", {"Bite": 1, "Claws": 2}),
        ("makes two melee attacks or two ranged attacks", {"Bite": 2}),
        ("makes two sling attacks", {"Heavy Sling": 2}),
        ("makes three attacks, using Claws or Heavy Sling in any combination", {"Claws": 3}),
        ("makes two attacks, only one of which can be a bite attack", {"Claws": 2}),
        ("makes two melee attacks, each one with a different weapon", {"Bite": 1, "Claws": 1}),
        ("makes two claw attacks. It can replace one attack with a Bite attack", {"Claws": 2}),
        ("makes two claw attacks. It can also make a bite attack", {"Claws": 2, "Bite": 1}),
        (
            "makes either two attacks--one with its bite and one with its claws--or one sling attack",
            {"Bite": 1, "Claws": 1},
        ),
        ("attacks twice with its claws", {"Claws": 2}),
        ("attacks with its bite and its claws", {"Bite": 1, "Claws": 1}),
        ("makes two attacks using its Claws, Heavy Sling, or a combination of the two", {"Claws": 2}),
        ("makes two claw attacks and uses Howl if it is available", {"Claws": 2}),
        ("makes a bite attack and a claw attack against two different targets", {"Bite": 1, "Claws": 1}),
        ("makes three melee attacks, but can use its bite only once", {"Claws": 3}),
        ("makes as many bite attacks as it has heads", {"Bite": 4}),
    ],
)
def test_a_multiattack(wording, expected):
    assert (
        turn_of(from_columns(f"Multiattack. The lurker {wording}. {ATTACKS}", "Heads. It has four heads.", ""))
        == expected
    )


@pytest.mark.parametrize(
    "wording",
    [
        "makes 1d4 claw attacks",
        "makes two tail attacks",
        "makes four attacks: one with its bite and two with its claws",
        "makes two claw attacks if it is angry",
        "makes 30 claw attacks",
    ],
)
def test_a_multiattack_that_is_not_certain_is_listed(wording):
    cells = from_columns(f"Multiattack. The lurker {wording}. {ATTACKS}", "", "")
    assert turn_of(cells) == {"Bite": 1}
    assert "Multiattack" in cells["5e-not-run"].split(",")


def test_what_is_weaker_or_needs_a_victim_is_kept_for_use_by_hand():
    stomp = "Stomp. Melee Weapon Attack: +5 to hit, reach 5 ft., one prone creature. Hit: 21 (6d6) bludgeoning damage."
    assert turn_of(from_columns(f"{ATTACKS} {stomp} Dart (1/Day). {HIT}2 (1d4) poison damage.", "", "")) == {"Bite": 1}


REGAINS = "Regeneration. It regains 10 hit points at the start of its turn"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{REGAINS} if it has at least 1 hit point.", {"regeneration": "10"}),
        (
            f"{REGAINS}. If it takes cold or fire damage, this trait doesn't function at the start of its next turn. "
            "It dies only if it starts its turn with 0 hit points and doesn't regenerate.",
            {"regeneration": "10", "regeneration-stopped-by": "cold,fire", "regenerates-at-zero": "yes"},
        ),
        (f"{REGAINS} if it isn't in sunlight.", {"regeneration": "10", "not-run": "Regeneration: its conditions"}),
        (f"{REGAINS} if it is in mud.", {"not-run": "Regeneration"}),
        (
            "Relentless. If it takes 7 damage or less that would reduce it to 0 hit points, it has 1.",
            {"relentless": "7"},
        ),
        ("Drinker. Whenever it is subjected to Acid damage, it regains Hit Points equal to that.", {"absorb": "acid"}),
        ("Undead Fortitude, Keen Smell", {"undead-fortitude": "yes", "not-run": "Keen Smell"}),
        ("Legendary Resistance (2/Day). It can succeed.", {"counter-list": '"Legendary Resistance" 2 refill=day'}),
        (
            "Spellcasting. It has these spells:\nCantrips (at will): light\n1st level (2 slots): ray of murk, bless*",
            {"not-run": "Light (spell),Ray of Murk (spell),Bless (spell)"},
        ),
    ],
)
def test_a_trait(text, expected):
    assert from_columns("", text, "") == {f"5e-{key}": value for key, value in expected.items()}


def test_legendary_actions_and_magic_weapons():
    cells = from_columns(
        f"<p><strong>Jab.</strong> {HIT}1 piercing damage.</p>",
        "Magic Weapons. Its weapon attacks are magical.",
        "It can take 2 legendary actions. Sniff. It makes a check.",
    )
    assert cells == {
        "5e-action-list": '"Jab" 1 piercing to-hit=5 tags=magical',
        "5e-counter-list": "Legendary 2 refill=turn",
        "5e-not-run": "Sniff (legendary)",
    }


def test_no_name_or_number_of_actions_blocks_its_creature():
    names = ["", "off", "2d6", 'A "b"; c, d=e', "\x1b[2J", "x" * 300, "Jab", "JAB", *(f"Jab {n}" for n in range(250))]
    actions = [{"name": name, "desc": f"{HIT}1 piercing damage."} for name in names]
    roster = Campaign("srd5").import_roster(json.dumps({"name": "Odd", "hit_points": 5, "actions": actions}))
    assert roster.new == ["Odd"]


def test_a_monster_with_no_attack_is_a_bystander_and_is_listed():
    (row,) = formats.read(json.dumps({"name": "Newt", "hit_points": 1, "actions": [{"name": "Squeak"}]})).rows
    assert row.cells["aim"] == "none"
    assert "no attack was read" in row.left_out[0]


def test_what_bears_on_hit_points_is_listed():
    traits = {"Keen Smell": "It smells well.", "Sturdy": "When it drops to 0 hit points, it turns to mist."}
    monster = {"name": "Odd", "hit_points": 5, "special_abilities": [{"name": n, "desc": d} for n, d in traits.items()]}
    assert formats.read(json.dumps(monster | {"actions": ATTACKS})).rows[0].left_out == ("Sturdy",)
