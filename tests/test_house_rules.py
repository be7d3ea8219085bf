"""House-rules files: written, checked, applied, and used by scripts."""

import re
from fractions import Fraction
from pathlib import Path

import pytest
from playing import call

import bloodied
from bloodied import Campaign, Invalid
from bloodied.language.house_rules import defaults

EXAMPLES = Path(__file__).parent.parent / "examples" / "house-rules"
SIZES = '[death-saves]\nsize-hp = { "mittelgroß" = 10 }\nleast-rest-healing = 2\n'
SETS = {"death-saves.size-hp": "mittelgroß:10", "death-saves.least-rest-healing": "2"}


def test_the_starter_sets_nothing_and_every_line_in_it_works_once_uncommented():
    starter = bloodied.starter_house_rules()
    assert bloodied.check_house_rules(starter) == {}
    uncommented = re.sub(r"(?m)^# (?=[a-z.-]+ =|  |\])", "", starter)
    assert set(bloodied.check_house_rules(uncommented)) == {ruling.key for ruling in defaults()}


@pytest.mark.parametrize(
    "saved",
    [
        SIZES.encode(),
        SIZES.encode("utf-8-sig"),
        SIZES.replace("\n", "\r\n").encode("utf-16"),
        SIZES.replace("\n", "\r\n\r\n").encode("cp1252"),
        SIZES.replace("death-saves", "Death-Saves").replace("least-rest-healing", "LEAST_REST_HEALING").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "rules.toml").write_bytes(saved)
    assert call("house-rules", "check", tmp_path / "rules.toml").stdout == "".join(
        f"{k}: {v}\n" for k, v in SETS.items()
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[death-saves]\nsize-hq = 3", "Unknown death-saves option 'size-hq'. Did you mean 'size-hp'?"),
        ("[deth-saves]\nsize-hp = 3", "Unknown key 'deth-saves'. Did you mean 'death-saves'?"),
        ("round-seconds = 0", "round-seconds: 0 is too low"),
        ("round-seconds = [6]", "round-seconds: It takes one value"),
        ("saves-counted = “passed”", "curly"),
        ("saves-counted = passed", "straight double quotes"),
        ("saves-counted = 'pased'", "mortal-wounds.saves-counted: Unknown word 'pased'. Did you mean 'passed'?"),
        ("wound-table.fire = ['one']", "death-saves.wound-table: 'fire': A Wound Table has ten entries, not 1."),
        ("bodies.blob = ['core:90:head']", "body-parts.bodies: 'blob': The shares sum to 90, not 100."),
        ("energy-types = ['slashing']", "already means something else"),
        ("a = " + "[" * 5000, "nests too deeply"),
        ("round-seconds = " + "9" * 5000, "A number is too large"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_names_its_key_and_changes_nothing(text, message):
    campaign = Campaign("death-saves")
    with pytest.raises(Invalid, match=re.escape(message)):
        campaign.apply_house_rules(f"daily-healing = 1\n{text}")
    assert campaign.log() == []


def test_a_key_given_twice_gets_no_advice_about_quotes():
    with pytest.raises(Invalid, match=r"Cannot overwrite a value \(at line 2, column \d+\)\.$"):
        Campaign("death-saves").apply_house_rules("round-seconds = 5\nround-seconds = 6")


def test_applying_is_previewed_is_one_entry_and_leaves_the_campaign_its_own_copy(tmp_path):
    rules, file = tmp_path / "rules.toml", tmp_path / "a.bloodied"
    rules.write_text(SIZES, "utf-8")
    Campaign.new(file, "death-saves").close()
    assert "least-rest-healing: 0 → 2" in call("house-rules", "apply", file, rules, "--dry-run").stdout
    assert Campaign.open(file).log() == []
    call("house-rules", "apply", file, rules)
    rules.unlink()
    campaign = Campaign.open(file)
    assert campaign.apply_house_rules(SIZES) == []
    campaign.add("Dov", size="mittelgroß", con_mod=2)
    assert campaign["Dov"]["hp"] == 12
    assert bloodied.check_house_rules(campaign.house_rules()) == SETS
    campaign.undo()
    campaign.undo()
    assert bloodied.check_house_rules(campaign.house_rules()) == {}


def test_replacing_returns_the_rest_to_their_defaults():
    campaign = Campaign("death-saves")
    campaign.apply_house_rules(SIZES)
    campaign.apply_house_rules("round-seconds = 10")
    assert len(bloodied.check_house_rules(campaign.house_rules())) == 3
    campaign.apply_house_rules("round-seconds = 10", replace=True)
    assert bloodied.check_house_rules(campaign.house_rules()) == {"round-seconds": "10"}


def test_an_option_in_a_section_is_for_that_system_alone():
    assert list(bloodied.check_house_rules("[death-saves]\nleast-rest-healing = 1")) == [
        "death-saves.least-rest-healing"
    ]
    assert "mortal-wounds.least-rest-healing" in bloodied.check_house_rules("least-rest-healing = 1")
    campaign = Campaign("death-saves")
    campaign.do("option mortal-wounds.least-rest-healing=3")
    assert bloodied.check_house_rules(campaign.house_rules()) == {"mortal-wounds.least-rest-healing": "3"}


def test_the_example_bodies_and_wound_table_play():
    campaign = Campaign("body-parts")
    for example in EXAMPLES.glob("*.toml"):
        assert "not the game's" in example.read_text("utf-8")
        campaign.apply_house_rules(example.read_text("utf-8"))
    campaign.add("Wolf", hp=100, body="quadruped")
    campaign.add("Harpy", hp=100, body="winged")
    assert (campaign["Wolf"]["torso"], campaign["Harpy"]["left-wing"]) == (45, 11)
    campaign.add("Cora", hp=9, system="death-saves")
    assert "Singed hair and eyebrows" in str(campaign.damage("Cora", 3, "fire", rolls=1))


def test_scripts_and_odds_take_house_rules():
    script = "system negative-hp\nadd Ox hp=9 int=2\ndamage Ox 1d4\npass 1d\nchance-of Ox hp=9"
    rules = "daily-healing = 3"
    assert bloodied.run_script(script.replace("1d4", "5"), house_rules=rules)["Ox"]["hp"] == 7
    cases = bloodied.compare_house_rules(script, house_rules=rules).cases
    assert [case.odds.answers[0].chance.fraction for case in cases] == [0, Fraction(3, 4)]


def test_a_starter_never_overwrites_a_file(tmp_path):
    (tmp_path / "rules.toml").write_text("mine")
    assert call("house-rules", "new", tmp_path / "rules.toml").exit_code == 2
    assert (tmp_path / "rules.toml").read_text() == "mine"


def test_changes_are_told_by_key_or_in_words_and_logged_in_words():
    campaign, text = Campaign("srd5"), "round-seconds = 10\nsrd5.death-save-dc = 12"
    in_words = ["Seconds in a round: 6 → 10.", "Death save DC: 10 → 12."]
    assert campaign.apply_house_rules(text, dry_run=True, in_words=True) == in_words
    assert campaign.apply_house_rules(text) == ["round-seconds: 6 → 10", "srd5.death-save-dc: 10 → 12"]
    assert str(campaign.log()[-1]).splitlines() == in_words
