"""Every rule has a script that tests it at its edges, and every script passes with no die left to chance."""

import re
from pathlib import Path

import pytest

import bloodied
from bloodied.engine.registry import installed
from bloodied.kit.fields import fields_of

TESTS = Path(__file__).parent
BUILT_IN = [system for system in installed()[0] if system.state.__module__.startswith("bloodied.")]
RULES = [(system.id, rule.id) for system in BUILT_IN for rule in bloodied.rules(system.id).rules]
SCRIPTS = sorted([*TESTS.glob("rules/*/*.txt"), *TESTS.glob("scripts/*/*.txt")])


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_script_passes_strictly(script):
    text = script.read_text("utf-8")
    assert re.search(r"^\s*expect ", text, re.MULTILINE)
    bloodied.run_script(text, strict=True)


@pytest.mark.parametrize(("system", "rule"), RULES)
def test_the_rule_has_a_script(system, rule):
    script = TESTS / "rules" / system / f"{rule}.txt"
    assert script in SCRIPTS
    assert f"system {system}" in script.read_text("utf-8")


@pytest.mark.parametrize(
    ("system", "prefix", "count"),
    [
        ("mortal-wounds", "MW", 32),
        ("death-saves", "DS", 14),
        ("body-parts", "BP", 12),
        ("negative-hp", "NH", 10),
        ("srd5", "S5", 18),
    ],
)
def test_the_catalogue_is_whole(system, prefix, count):
    assert [rule.id for rule in bloodied.rules(system).rules] == [f"{prefix}-{n}" for n in range(1, count + 1)]


@pytest.mark.parametrize("system", BUILT_IN, ids=lambda system: system.id)
def test_each_option_is_named_by_a_rule_that_it_changes(system):
    named = {option for rule in bloodied.rules(system.id).rules for option in rule.options}
    assert named - {"round-seconds"} == set(fields_of(system.options))
