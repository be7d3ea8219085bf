"""The command language: dice, lines, targets, errors and completion."""

import pytest

from bloodied import Ambiguous, Campaign, Invalid, Refused
from bloodied.dice import Dice
from bloodied.language.completion import complete
from bloodied.language.line import Line

GOBLINS = [f"Goblin{number}" for number in range(1, 13)]
PARTY = ["Kara", "Karak", "Ka'ren", "Søren", "Old Tom"]


@pytest.fixture
def campaign():
    with Campaign("death-saves", seed=1) as campaign:
        for name in "Kara", "Karak", "Ka'ren", "Søren", '"Old Tom"':
            campaign.do(f"add {name} hp=100 player")
        campaign.do("add Goblin hp=100 count=12")
        yield campaign


def lost(campaign, *commands):
    for command in commands:
        campaign.do(command)
    return {card.name: 100 - card["hp"] for card in campaign.view().creatures if card["hp"] < 100}


@pytest.mark.parametrize(
    ("text", "sides", "faces", "total"),
    [
        ("7", [], [], 7),
        ("d8", [8], [5], 5),
        ("2D6+3", [6, 6], [1, 4], 8),
        ("1d8+1d6-1", [8, 6], [8, 2], 9),
        ("1d8-1d4", [8, 4], [5, 2], 3),
        ("4d6kh3", [6] * 4, [3, 1, 6, 4], 13),
        ("2d20kl1", [20, 20], [17, 4], 4),
        ("1d4-3", [4], [1], 0),
    ],
)
def test_dice_are_read_totalled_and_printed(text, sides, faces, total):
    dice = Dice.parse(text)
    assert (dice.sides, dice.total(faces)) == (sides, total)
    assert Dice.parse(str(dice)) == dice


@pytest.mark.parametrize(
    "text",
    ["", "d", "2d", "d0", "0d6", "2d6+", "2d6kh3", "2d6kh0", "1.5", "2d6*2", "٣", "999999d6", "9" * 5000],
    ids=lambda text: text[:9],
)
def test_what_is_not_dice_is_refused(text):
    with pytest.raises(Invalid):
        Dice.parse(text)


@pytest.mark.parametrize(
    ("text", "args"),
    [
        ("  damage\tKa'ren   5 ", [("", "damage"), ("", "Ka'ren"), ("", "5")]),
        ('add "Old Tom" HP=5', [("", "add"), ("", "Old Tom"), ("hp", "5")]),
        ("add “Old Tom” hp = 5", [("", "add"), ("", "Old Tom"), ("hp", "5")]),
        ('set x note="a = b, c"', [("", "set"), ("", "x"), ("note", "a = b, c")]),
        ("kill g1, g2", [("", "kill"), ("", "g1,g2")]),
    ],
)
def test_a_line_is_split_into_words_and_prints_as_it_reads(text, args):
    line = Line.parse(text)
    assert [(arg.key, arg.text) for arg in line.args] == args
    assert Line.parse(str(line)) == line


@pytest.mark.parametrize(
    ("target", "names"),
    [
        ("kara", ["Kara"]),
        ("KARAK", ["Karak"]),
        ("Ka'ren", ["Ka'ren"]),
        ("Ka’ren", ["Ka'ren"]),
        ("SØ", ["Søren"]),
        ('"old tom"', ["Old Tom"]),
        ("g1", ["Goblin1"]),
        ("g12", ["Goblin12"]),
        ("g3,g1,g3", ["Goblin1", "Goblin3"]),
        ("g9-11", GOBLINS[8:11]),
        ("party", PARTY),
        ("foes", GOBLINS),
        ("all", PARTY + GOBLINS),
    ],
)
def test_each_target_is_hit_once_in_the_order_added(campaign, target, names):
    entry = campaign.do(f"DAMAGE {target} 1")
    assert [report.name for report in entry.reports] == names
    assert lost(campaign) == dict.fromkeys(names, 1)


def test_an_ambiguous_target_is_refused_with_the_candidates(campaign):
    with pytest.raises(Ambiguous, match="Kara or Karak"):
        campaign.do("damage kar 1")


def test_a_goblin_that_has_left_is_not_taken_for_another(campaign):
    campaign.do("remove g1,g10,g11")
    with pytest.raises(Invalid):
        campaign.do("damage Goblin1 1")


def test_a_group_passes_over_those_it_cannot_apply_to_and_says_so(campaign):
    lost(campaign, "damage g1,g2 5", "kill g2")
    assert "Goblin2: Passed over" in str(campaign.do("heal foes 2"))
    assert lost(campaign) == {"Goblin1": 3, "Goblin2": 5}


def test_the_quick_forms_damage_and_heal(campaign):
    assert lost(campaign, "g2 12 fire", "g2 +5") == {"Goblin2": 7}


def test_an_area_hit_is_rolled_once_and_each_part_is_halved(campaign):
    assert lost(campaign, "damage g1-2 1d6 fire + 3 cold half=g2 rolls=5") == {"Goblin1": 8, "Goblin2": 3}


def test_the_chance_die_comes_first_and_a_miss_skips_the_command(campaign):
    assert lost(campaign, "g1 1d6 chance=55% rolls=55,4", "g2 1d6 chance=55% rolls=56") == {"Goblin1": 4}


@pytest.mark.parametrize(
    ("text", "seconds"), [("3r", 18), ("30s", 30), ("10m", 600), ("8H", 28800), ("2d", 172800), ("1h30m", 5400)]
)
def test_durations(campaign, text, seconds):
    campaign.do(f"pass {text}")
    assert campaign.view().clock == seconds


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("damge g1 5", "'damage'"),
        ("udno", "'undo'"),
        ("damage Karra 5", "'Kara'"),
        ("add Orc hp=5 armour=2", "'armor'"),
        ("add Orc hp=5 palyer", "'player'"),
        ("spend Kara mihgt", "'might'"),
        ("system death-save", "'death-saves'"),
        ("option round-second=5", "'round-seconds'"),
        ("g1 5 rols=3", "'rolls'"),
        ("Kara damage 5", "starts with its verb"),
        ("damage", "target"),
        ("damage g1", "AMOUNT"),
        ("damage g1 5 +", "missing"),
        ("damage g1 1d6 rolls=7", "no face 7"),
        ("damage g1 1d6 rolls=3,4", "too many"),
        ("damage g1 5 choose=might", "might"),
        ("damage g1 5 half=g2", "Goblin2"),
        ("damage g4-2 5", "range"),
        ("damage g1 5 chance=101%", "100"),
        ("add Orc hp=5 hp=6", "twice"),
        ("add Orc hp=5 hidden=maybe", "yes"),
        ("add party hp=5", "group"),
        ('add "Orc hp=5', "quote"),
        ("add Or\x00c hp=5", "control"),
        ("pass 5", "duration"),
        ("pass 999999999d", "limit"),
        ("set Kara status=dead", "cannot be set"),
        ("", "empty"),
        pytest.param("x" * 5000, "Unknown", id="long"),
    ],
)
def test_bad_input_gets_one_short_line_that_helps(campaign, command, said):
    with pytest.raises(Refused) as refusal:
        campaign.do(command)
    message = str(refusal.value)
    assert said in message
    assert message.isprintable() and len(message) < 200


@pytest.mark.parametrize(
    ("typed", "lines"),
    [
        ("dam", ["damage"]),
        ("damage KAR", ["damage Kara", "damage Karak"]),
        ("damage ol", ['damage "Old Tom"']),
        ('damage "Old T', ['damage "Old Tom"']),
        ("damage g1,pa", ["damage g1,party"]),
        ("damage all 5 half=s", ["damage all 5 half=Søren"]),
        ("g1 5 ig", ["g1 5 ignore-armor"]),
        ("spend Kara w", ["spend Kara willpower"]),
        ("system neg", ["system negative-hp"]),
        ("add Orc arm", ["add Orc armor="]),
        ("add Orc armor=2 arm", []),
        ("add Orc spend-points=a", ["add Orc spend-points=ask", "add Orc spend-points=always"]),
        ("option round", ["option round-seconds="]),
        ("set Kara fail", ["set Kara failures="]),
        ("nonsense ", []),
    ],
)
def test_completion(campaign, typed, lines):
    offers = complete(campaign.table(), typed)
    assert [typed[: len(typed) - offer.replaces] + offer.text for offer in offers] == lines


def test_completion_knows_the_targets_own_system_and_its_open_decision(campaign):
    lost(campaign, "set Kara hp=0 max-might=1 might=1", "turn Kara", "system body-parts", "add Troll hp=100")
    assert [offer.text for offer in complete(campaign.table(), "damage Troll 5 left")] == ["left-arm", "left-leg"]
    assert [offer.text for offer in complete(campaign.table(), "choose Kara ")] == ["might", "none"]
