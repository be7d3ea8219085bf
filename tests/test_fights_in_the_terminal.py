"""Actions, markers and prepared encounters, as the terminal shows and completes them."""

import re

import pytest
from click.testing import CliRunner

import bloodied
from bloodied import Campaign
from bloodied.cli import main
from bloodied.language.completion import complete

FIGHT = """
add Cora hp=30 ac=14 initiative-bonus=2 player
add Troll hp=40 ac=15 aim=merciless alias=Brute
add Rat hp=1
kill Rat
action Troll Claw 5 slashing times=2
action Troll "Hot Breath" 3 fire uses=2
counter Troll Legendary 3
attack Troll Cora Hot
marker Lair initiative=20
add Orc hp=9 count=2 in=Crypt
"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("fight") / "game"
    with Campaign.new(path, "srd5") as campaign, campaign.together():
        for line in FIGHT.strip().splitlines():
            campaign.do(line)
    return str(path)


def printed(*words):
    return CliRunner().invoke(main, words, catch_exceptions=False).output


def test_show_has_stat_blocks_markers_and_prepared_encounters(file):
    shown = printed("show", file)
    for text in (
        "AC 15",
        "Initiative +2.",
        "Aims at anyone, even the fallen.",
        "as Brute",
        "2 uses in an encounter (1 left)",
        "for Crypt: 2 × Orc.",
    ):
        assert text in shown
    assert re.search(r"20 Lair +marker\n", shown) and "Lair" in printed("do", file, "show", "Lair")
    assert printed("do", file, "odds", "Lair") == "Lair is a marker, so it has no odds.\n"
    assert printed("do", file, "encounters") == "Crypt: 2 × Orc.\n"


def test_reports_about_one_creature_share_a_heading(file):
    assert printed("do", file, "attack Troll Cora", "--dry-run").splitlines().count("Cora") == 1


def test_initiative_is_answered_with_a_face_or_a_total(file):
    assert "roll Cora FACE, or roll Cora total=N" in printed("do", file, "initiative Cora roll", "--dry-run")


def test_completion(file):
    expected = {
        "attack T": ["Troll"],
        "attack Troll C": ["Cora"],
        "attack Troll Cora H": ['"Hot Breath"'],
        "action Troll Cl": ["Claw"],
        "use Troll L": ["Legendary"],
        "add Imp in=": ["Crypt"],
        "encounter start ": ["Crypt"],
        "encounter end cl": ["clear"],
        "initiative Cora before=L": ["Lair"],
        "remove d": ["dead"],
        "set Lair al": ["alias="],
        "fig": [],
    }
    with Campaign.open(file) as campaign:
        assert {text: [each.text for each in complete(campaign.table(), text)] for text in expected} == expected


def test_the_tables_rules_are_found_from_anywhere(file):
    counts = {"T": 7, "E": 4, "A": 4, "F": 5}
    ids = [f"{letter}-{number}" for letter, count in counts.items() for number in range(1, count + 1)]
    assert [rule.id for rule in bloodied.rules("table").rules] == ids
    for words in ("table",), ("table", "A-2"), ("srd5", "a-2"), ("A-2",):
        assert "A-2 Attack rolls" in printed("rules", *words)
    assert "A-2 Attack rolls" in printed("do", file, "rules A-2")
