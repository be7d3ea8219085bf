"""A creature that an older version of its system stored is upgraded wherever it is read."""

import sqlite3
import sys
from contextlib import closing

import pytest
from playing import call, played

from bloodied import Campaign, Refused
from bloodied.engine import registry
from bloodied.errors import Broken, Damaged

PLUG_IN = '''
from pathlib import Path
from typing import Annotated

from bloodied import kit


class Sheet(kit.BaseSheet, frozen=True):
    hp: Annotated[int, kit.Whole("maximum HP", least=1)]


class State(kit.Frozen, frozen=True):
    sheet: Sheet
    lost: int
    dead: bool = False
    conscious, status = True, "ok"
    max_hp = property(lambda you: you.sheet.hp)
    hp = property(lambda you: you.sheet.hp - you.lost)


class Cut(kit.Command, frozen=True):
    """Takes HP."""

    depth: Annotated[int, kit.Whole("how many", positional=True)]


class Dodge(kit.Command, frozen=True):
    """Takes 1 HP unless a d20 shows 10."""


class Day(kit.Routine, frozen=True):
    cuts: Annotated[int, kit.Whole("HP lost each morning")] = 0

    def day(self):
        return [Cut(self.cuts)]


def lose(you, amount):
    return kit.replace(you, lost=you.lost + amount)


def timers(you):
    if you.lost:
        yield kit.Timer("a scab forms", kit.HOUR, lambda ctx, you: lose(you, -1))


system = kit.System(
    id="knives",
    title="Knives",
    catalogue=Path(__file__).with_name("rules.toml"),
    sheet=Sheet,
    state=State,
    routine=Day,
    create=lambda ctx, sheet: State(sheet, 0),
    verbs=(
        kit.Verb(Cut, lambda ctx, you, cut: lose(you, cut.depth)),
        kit.Verb(Dodge, lambda ctx, you, _: you if ctx.check("", "A d20", kit.at_least(10)) else lose(you, 1)),
    ),
    timers=timers,
    facts=lambda you: kit.common_facts("ok"),
    override=lambda ctx, you, sheet, facts: you,
    view=lambda you: kit.View("fine", (kit.Meter("HP", you.hp, you.max_hp),)),
    upgrades=(),
)
'''
UPGRADES = """
def to_version_2(stored):
    stored.state["missing"] = stored.state.pop("lost")
    stored.rename_timers({"a scab forms": "scab"})
    if stored.routine:
        stored.routine = {"slices": stored.routine["cuts"]}
    for command in stored.commands:
        if command.verb == "dodge":
            command.verb = "duck"
        if command.verb == "cut":
            command.fields = {"size": command.fields["depth"]}


def to_version_3(stored):
    stored.state["gone"] = stored.state.pop("missing")
"""
RENAMED_IN_2 = {
    "lost": "missing",
    "cuts": "slices",
    "depth": "size",
    "Dodge": "Duck",
    '"a scab forms"': '"it closes"',
    "lose(you, -1)": 'lose(you, -1), id="scab"',
    "upgrades=()": "upgrades=(to_version_2,)",
}
RENAMED_IN_3 = {"missing": "gone", "to_version_2,": "to_version_2, to_version_3"}


def forget():
    for cached in registry._entry_points, registry.system_named, registry.rules:
        cached.cache_clear()
    sys.modules.pop("knives", None)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs that version of the plug-in in place of the last."""
    (info := tmp_path / "knives-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: knives\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[bloodied.systems]\nknives = knives:system\n")
    (tmp_path / "rules.toml").write_text('about = "For tests."\nrules = []\n')
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def install(version, upgrades=UPGRADES):
        source = PLUG_IN
        for renamed in (RENAMED_IN_2, RENAMED_IN_3)[: version - 1]:
            for old, new in renamed.items():
                source = source.replace(old, new)
        (tmp_path / "knives.py").write_text(upgrades + source)
        forget()

    yield install
    forget()


@pytest.fixture
def old(install, tmp_path):
    """A file of version 1. Ann has lost 5 of 20 HP, and regains one in 20 minutes. Bo owes a d20, with a cut behind."""
    install(1)
    with Campaign.new(path := tmp_path / "old.bloodied", "knives") as campaign:
        setup = "add Ann hp=20", "cut Ann 3", "cut Ann 2", "pass 40m", "routine Ann cuts=4"
        played("", *setup, "add Bo hp=10 player", "dodge Bo", "cut Bo 2", campaign=campaign)
    return path


def plays_on(campaign):
    campaign.do("roll Bo 9")
    assert campaign["Bo"]["hp"] == 10 - 1 - 2
    campaign.do("pass 19m")
    assert (campaign["Ann"]["hp"], campaign["Ann"].upcoming) == (15, (("it closes", 60),))
    campaign.do("pass 1m")
    assert (campaign["Ann"]["hp"], campaign["Ann"].routine) == (16, "Cut 4")


@pytest.mark.parametrize("version", [2, 3])
def test_the_state_timers_routine_and_waiting_commands_are_upgraded(install, old, version):
    install(version)
    assert registry.system_named("knives").version == version
    with Campaign.open(old) as campaign:
        plays_on(campaign)
    with Campaign.open(old) as campaign:  # A second upgrade would not find the old names.
        assert campaign.check() == campaign.version


def test_each_creature_gets_only_the_upgrades_that_it_lacks(install, old):
    install(2)
    with Campaign.open(old) as campaign:
        played("", "add Cy hp=9", "cut Cy 1", campaign=campaign)
    install(3)
    with Campaign.open(old) as campaign:
        campaign.do("cut Ann,Cy 1")
        assert (campaign["Ann"]["hp"], campaign["Cy"]["hp"]) == (14, 7)


def test_undo_goes_back_past_the_upgrade(install, old):
    install(2)
    with Campaign.open(old) as campaign:
        played("", "cut Ann 1", *["undo"] * 7, "redo", "cut Ann 4", campaign=campaign)
        assert (campaign["Ann"]["hp"], campaign["Ann"].upcoming) == (20 - 3 - 2 - 4, (("it closes", 3600),))


def test_an_entry_from_before_the_upgrade_is_amended(install, old):
    install(2)
    with Campaign.open(old) as campaign:
        played("", "strike 7", "amend 3 cut Ann 6", campaign=campaign)
        assert (campaign["Ann"]["hp"], campaign["Ann"].upcoming) == (20 - 3 - 6, (("it closes", 1200),))


@pytest.mark.parametrize("exported_by", [1, 2, 3])
def test_an_exported_roster_is_upgraded_as_it_is_imported(install, old, exported_by):
    install(exported_by)
    with Campaign.open(old) as campaign:
        roster = campaign.export()
    install(3)
    with Campaign("knives") as other:
        other.import_roster(roster)
        plays_on(other)


def test_a_creature_from_a_newer_version_is_shown_but_not_played(install, old):
    install(2)
    with Campaign.open(old) as campaign:
        campaign.do("cut Ann 1")
        roster = campaign.export()
    before = [call(verb, old).output for verb in ("show", "log")]
    install(1)
    newer = r"Ann was stored by a newer knives \(version 2"
    with Campaign.open(old) as campaign:
        with pytest.raises(Refused, match=newer):
            campaign.do("cut Ann 1")
        assert campaign.check() == campaign.version
    with Campaign("knives") as other, pytest.raises(Refused, match=newer):
        other.import_roster(roster)
    assert [call(verb, old).output for verb in ("show", "log")] == before
    with Campaign.open(old) as campaign:
        played("", "undo", "cut Ann 2", campaign=campaign)
        assert campaign["Ann"]["hp"] == 13


FAULTS = {
    "stored.state['nothing']": r"KeyError: 'nothing' \(knives.py, line \d+\)",
    "stored.state.pop('missing')": "cannot read Ann after its upgrade from version 1: .*missing",
    "stored.timers = None": "cannot read Ann after its upgrade from version 1: .*timers",
    "stored.commands = ()": "cannot read Bo after its upgrade from version 1: a waiting command",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_upgrade_is_blamed_on_the_plug_in(install, old, fault):
    install(2, UPGRADES.replace("\n\ndef to_version_3", f"    {fault}\n\n\ndef to_version_3"))
    with Campaign.open(old) as campaign:
        with pytest.raises(Broken, match=f"The system knives is broken: .*{FAULTS[fault]}"):
            campaign.do("cut Ann 1")
        assert (campaign.version, campaign["Ann"]["hp"]) == (8, 15)


def test_a_version_that_never_existed_is_damage(install, old):
    with closing(sqlite3.connect(old)) as file, file:
        file.execute("UPDATE versions SET body = json_set(body, '$.version', 0) WHERE slot LIKE 'creature %'")
    install(2)
    with Campaign.open(old) as campaign, pytest.raises(Damaged, match="no version 0"):
        campaign.do("cut Ann 1")
