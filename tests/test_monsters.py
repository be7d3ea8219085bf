"""The figures of the built-in monsters hold together by the SRDs' own arithmetic, and every one can fight."""

import re
from fractions import Fraction

import pytest

from bloodied import bestiary, run_script

editions = pytest.mark.parametrize("edition", ["2014", "2024"])
HIT_DIE = {"tiny": 4, "small": 6, "medium": 8, "large": 10, "huge": 12, "gargantuan": 20}


def monster(name, edition):
    return bestiary(f"{name} {edition}")[0]


def test_each_edition_has_all_the_monsters_of_its_srd():
    assert [len(bestiary(edition)) for edition in ("2014", "2024")] == [317, 330]


@editions
def test_hp_agree_with_the_dice_and_the_dice_with_con_and_size(edition):
    for each in bestiary(edition):
        count, sides, flat = (int(it or 0) for it in re.fullmatch(r"(\d+)d(\d+)([+-]\d+)?", each.hp_dice).groups())
        assert int(each.sheet["hp"]) == count * (sides + 1) // 2 + flat, each.name
        assert flat == count * int(each.sheet.get("con-mod", 0)), each.name
        assert each.sheet["hit-dice"] == f"{count}d{sides}", each.name
        assert sides in [HIT_DIE[size] for size in each.size.split(" or ")], each.name


@editions
def test_a_con_save_is_the_modifier_with_or_without_proficiency(edition):
    for each in bestiary(edition):
        proficiency = 2 + max(0, int(Fraction(each.cr)) - 1) // 4
        saves, modifier = (
            dict(re.findall(r"(\w+):(-?\d+)", each.sheet.get("save-bonus", ""))),
            int(each.sheet.get("con-mod", 0)),
        )
        assert int(saves.get("con", modifier)) - modifier in (0, proficiency), each.name


@editions
def test_every_monster_can_be_added_make_each_of_its_actions_and_fight(edition):
    for each in bestiary(edition):
        lines = [
            "system srd5",
            f"option edition={edition}",
            "add Dummy hp=9999 ac=1 aim=none player",
            f"add {each.name}",
        ]
        lines.append("fight rounds=1")
        fought = run_script("\n".join(lines), seed=1)
        assert fought[each.name]["hp"] == int(each.sheet["hp"])
        assert (fought.round, bool(each.stats.usual_attacks)) == (1, each.stats.aim != "none"), each.name
        by_hand = [f'attack "{each.name}" Dummy "{action.label}"' for action in each.stats.actions if not action.times]
        run_script("\n".join([*lines[:4], *by_hand]), seed=1)


@pytest.mark.parametrize(
    ("name", "edition", "figures"),
    [
        ("Goblin", "2014", ("7", "2d6", 15, 2, "1/4", 50, "small")),
        ("Horned Devil", "2014", ("178", "17d10+85", 18, 3, "11", 7200, "large")),
        ("Cult Fanatic", "2014", ("33", "6d8+6", 13, 2, "2", 450, "medium")),
        ("Frog", "2014", ("1", "1d4-1", 11, 1, "0", 0, "tiny")),
        ("Rat", "2014", ("1", "1d4-1", 10, 0, "0", 10, "tiny")),
        ("Tarrasque", "2014", ("676", "33d20+330", 25, 0, "30", 155_000, "gargantuan")),
        ("Troll", "2024", ("94", "9d10+45", 15, 1, "5", 1800, "large")),
        ("Adult Red Dragon", "2024", ("256", "19d12+133", 19, 12, "17", 18_000, "huge")),
        ("Archmage", "2024", ("170", "31d8+31", 17, 7, "12", 8400, "medium or small")),
    ],
)
def test_printed_figures(name, edition, figures):
    it = monster(name, edition)
    assert (it.sheet["hp"], it.hp_dice, it.stats.ac, it.stats.initiative_bonus, it.cr, it.xp, it.size) == figures


def test_what_is_not_run_is_named():
    assert {"Fireball (spell)", "Shield (spell)"} <= set(monster("Mage", "2014").stats.not_run)
    assert "Frightful Presence" in monster("Adult Red Dragon", "2014").stats.not_run
    assert "Bite: Prone" in monster("Wolf", "2014").stats.not_run


@pytest.mark.parametrize(
    "script",
    [
        # A bite and two claws: 1+4, then 1+1+4 twice.
        "add Troll; attack Troll Ann rolls=10,1,10,1,1,10,1,1; expect Ann hp=83",
        "add Troll; Troll 84; turn Troll; expect Troll hp=10; Troll 10 acid; turn Troll; expect Troll dead=yes",
        "option edition=2024; add Troll; Troll 20; turn Troll; expect Troll hp=89",
        # Against 5 + 22, a Con save of +3 cannot succeed. Against 5 + 5, a 7 does.
        "add Zombie count=2; z1 22; expect z1 dead=yes; z2 20; z2 5 rolls=7; expect z2 hp=1",
        "add Zombie con-mod=9; Zombie 20; Zombie 10 rolls=6; expect Zombie hp=1",
        "add Boar; Boar 5; Boar 7; expect Boar hp=1",
        "add Flesh Golem; Flesh 20 fire; Flesh 8 lightning; Flesh 9 slashing; expect Flesh hp=81",
        "add Werewolf; Were 9 slashing; expect Were hp=58; Were 9 slashing tags=silver; expect Were hp=49",
        "add Skeleton; Skel 5 bludgeoning; Skel 5 poison; expect Skel hp=3",
        "add Swarm of Rats; Swarm 10 slashing; Swarm +3; expect Swarm hp=19",
        "add Wraith; add Deva; attack Deva Wraith Mace rolls=10,4,1,1,1,1; expect Wraith hp=55",
        "option edition=2024; add Wraith; attack Wraith Ann rolls=10,1,1,1,1; expect Ann hp=93 max-hp=93",
        "add Red Dragon Wyrmling; attack Red Ann Fire rolls=1,1,1,1,1,1,2,13; expect Ann hp=96",
        "add Red Dragon Wyrmling; attack Red Ann Fire rolls=1,1,1,1,1,1,1,1; refused attack Red Ann Fire",
        "add Lich; use Lich Legendary 3; refused use Lich Legendary; turn Lich; use Lich Legendary",
    ],
)
def test_traits_and_attacks_work_as_printed(script):
    assert run_script(f"system srd5; add Ann hp=100 ac=10 player; {script}".replace("; ", "\n"), strict=True).creatures
