"""The library's front door, and the file behind it."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from bloodied import Ambiguous, Campaign, FileProblem, Invalid, Refused, system_ids


@pytest.fixture
def campaign():
    with Campaign("death-saves", seed=1) as campaign:
        campaign.add("Cora", hp=30, player=True)
        campaign.add("Goblin", hp=12, count=2)
        yield campaign


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "our game?#.bloodied"
    with Campaign.new(path, "death-saves") as campaign:
        campaign.add("Ogre", hp=900)
    return path


def hps(campaign):
    return [card["hp"] for card in campaign.view().creatures]


def test_methods_harm_heal_kill_revive_and_remove(campaign):
    campaign.damage(["g1", "g2"], "1d4+1", "fire", rolls=[2], half="g2")
    assert hps(campaign) == [30, 9, 11]
    campaign.heal("g1", 2)
    campaign.kill("g2")
    assert (hps(campaign), campaign["goblin2"]["dead"]) == ([30, 11, 11], True)
    campaign.revive("g2", hp=4)
    campaign.remove("g1")
    campaign.set("Cora", hp=5)
    assert hps(campaign) == [5, 4]


def test_methods_keep_the_turn_order_and_the_clock(campaign):
    campaign.option(round_seconds=10)
    campaign.encounter("start")
    campaign.initiative("g2", 15)
    campaign.initiative("Cora", 3)
    turns = []
    for _ in range(4):
        campaign.next()
        turns.append((campaign.view().turn, campaign.view().clock))
    assert turns == [("Goblin2", 0), ("Cora", 0), ("Goblin1", 0), ("Goblin2", 10)]
    campaign.pass_time("1m2r")
    assert campaign.view().clock == 90


def test_keywords_take_lists_mappings_and_awkward_names(campaign):
    campaign.system("mortal-wounds")
    campaign.add(
        "Old Ka'ren", con=10, spirit=10, hp=40, resist={"fire": 5, "cold": 3}, dr=["material:5/silver"], mana=None
    )
    campaign.command("effect", "Old Ka'ren", "Stone Skin", temp=2, for_="3r")
    campaign.damage("Old Ka'ren", 7, "slashing", "+", 9, "fire", tags=["silver"])
    assert campaign["Old Ka'ren"]["hp"] == 40 - (7 + 4 - 2)
    assert [card.system for card in campaign.view().creatures] == ["death-saves"] * 3 + ["mortal-wounds"]


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda campaign: campaign.damage("g1", -3), Invalid),
        (lambda campaign: campaign.damage("g1", 2.5), Invalid),
        (lambda campaign: campaign.damage("g1", True), Invalid),
        (lambda campaign: campaign.damage("g", 1), Ambiguous),
        (lambda campaign: campaign.add("Orc", hp=0), Invalid),
        (lambda campaign: campaign.add("Orc", hp=5, armour=2), Invalid),
        (lambda campaign: campaign.add("Or\x1bc", hp=5), Invalid),
        (lambda campaign: campaign.add("CORA", hp=5), Refused),
        (lambda campaign: campaign.revive("Cora"), Refused),
        (lambda campaign: campaign["Nobody"], Invalid),
        (lambda campaign: campaign["Cora"]["luck"], Invalid),
    ],
)
def test_a_bad_call_is_refused_and_makes_no_entry(campaign, call, error):
    before = campaign.view(), campaign.log()
    with pytest.raises(error):
        call(campaign)
    assert (campaign.view(), campaign.log()) == before


def test_a_repeated_request_id_returns_the_first_result_even_after_a_restart(path):
    with Campaign.open(path) as campaign:
        first = campaign.do("Ogre 5", id="a")
        assert campaign.do("Ogre 5", id="a") == first
        campaign.do("Ogre 5", id="b")
    with Campaign.open(path) as campaign:
        assert campaign.do("Ogre 99", id="a") == first
        assert (hps(campaign), len(campaign.log())) == ([890], 3)


def test_a_refused_request_does_not_use_up_its_id(campaign):
    with pytest.raises(Refused):
        campaign.do("revive g1", id="a")
    campaign.do("g1 2", id="a")
    assert hps(campaign) == [30, 10, 12]


def test_a_dry_run_explains_what_would_happen_and_saves_nothing(path):
    before = path.read_bytes()
    with Campaign.open(path) as campaign:
        tried = campaign.do("Ogre 9d20", id="a", dry_run=True)
        campaign.do("undo", dry_run=True)
        assert (path.read_bytes(), hps(campaign)) == (before, [900])
        assert str(campaign.do("Ogre 9d20", id="a")) == str(tried)
        assert hps(campaign) == [900 - sum(throw.face for throw in tried.throws)]


def test_the_log_numbers_entries_from_1_and_marks_the_undone(campaign):
    for command in "g1 1", "g1 2", "undo", "undo", "redo":
        campaign.do(command)
    assert [entry.number for entry in campaign.log()] == [1, 2, 3, 4, 5, 6, 7]
    assert [entry.text for entry in campaign.log() if entry.undone] == ["g1 2"]
    assert [entry.text for entry in campaign.log(2)] == ["undo", "redo"]
    assert hps(campaign) == [30, 11, 12]


def test_undo_goes_back_to_the_empty_table_and_redo_comes_all_the_way_forward(campaign):
    campaign.do("remove Cora")
    for expected in [30, 12, 12], [30], []:
        campaign.undo()
        assert hps(campaign) == expected
    with pytest.raises(Refused, match="nothing to undo"):
        campaign.undo()
    for expected in [30], [30, 12, 12], [12, 12]:
        campaign.redo()
        assert hps(campaign) == expected


def test_a_new_command_ends_the_chance_to_redo(campaign):
    for command in "g1 1", "undo", "g1 2":
        campaign.do(command)
    with pytest.raises(Refused, match="nothing to redo"):
        campaign.redo()


def test_a_seed_makes_the_rolls_repeatable():
    def rolled(seed):
        with Campaign("death-saves", seed=seed) as campaign:
            campaign.add("Goblin", hp="1d1000", count=5)
            return hps(campaign)

    assert rolled(1) == rolled(1) != rolled(2)
    assert rolled(None) != rolled(None)


WRITER = """
import sys
from bloodied import Campaign
with Campaign.open(sys.argv[1]) as campaign:
    print(flush=True)
    input()
    for at in range(15):
        campaign.damage("Ogre", int(sys.argv[2]))
        campaign.do("Ogre 10", id=f"shared {at}")
"""


def test_two_processes_writing_at_once_lose_nothing_and_repeat_nothing(path):
    def writer(amount):
        call = [sys.executable, "-c", WRITER, path, amount]
        return subprocess.Popen(call, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)

    with writer("1") as one, writer("2") as other:
        for process in one, other:
            process.stdout.readline()
        for process in one, other:
            process.stdin.write(b"\n")
    assert (one.returncode, other.returncode) == (0, 0)
    with Campaign.open(path) as campaign:
        assert hps(campaign) == [900 - 15 * (1 + 2 + 10)]
        assert [entry.number for entry in campaign.log()] == list(range(1, 47))


@pytest.mark.parametrize("system", system_ids())
def test_opening_and_viewing_run_no_rule(tmp_path, system):
    with Campaign(system) as sample:
        sample.add_sample()
        commands = [entry.text for entry in sample.log()]
    with Campaign.new(tmp_path / "c", system) as campaign:
        for command in commands:
            campaign.do(command)
        saved = campaign.view(), campaign.log()

    def forbid_rules(frame, event, _):
        if event == "call" and frame.f_globals.get("__name__", "").startswith("bloodied.systems."):
            raise RuntimeError("A rule ran.")

    profiler = sys.getprofile()
    sys.setprofile(forbid_rules)
    try:
        with Campaign.open(tmp_path / "c") as campaign:
            assert (campaign.view(), campaign.log()) == saved
            with pytest.raises(RuntimeError, match="A rule ran"):
                campaign.damage("foes", 1)
    finally:
        sys.setprofile(profiler)


def test_a_copy_taken_while_it_is_open_has_the_latest_entry(path, tmp_path):
    with Campaign.open(path) as campaign:
        campaign.damage("Ogre", 5)
        with Campaign.open(shutil.copy(path, tmp_path / "copy")) as copy:
            assert hps(copy) == [895]


def test_opening_a_missing_file_does_not_make_it(tmp_path):
    with pytest.raises(FileProblem, match="no file"):
        Campaign.open(tmp_path / "missing")
    assert not list(tmp_path.iterdir())


def test_an_unknown_system_makes_no_file(tmp_path):
    with pytest.raises(Invalid, match="death-saves"):
        Campaign.new(tmp_path / "c", "death-save")
    assert not list(tmp_path.iterdir())


def execute(path, sql):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(sql)


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda path: path.write_text("Shopping list.\n" * 50), "not a campaign"),
        (lambda path: path.write_bytes(b""), "not a campaign"),
        (lambda path: (path.unlink(), execute(path, "CREATE TABLE recipes (name)")), "not a campaign"),
        (lambda path: execute(path, "PRAGMA user_version=999"), "newer"),
        (lambda path: execute(path, "DROP TABLE slots"), "altered"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
    ],
    ids=["text", "empty", "another database", "newer format", "altered", "cut short"],
)
def test_a_file_that_cannot_be_used_is_explained_and_left_untouched(path, spoil, problem):
    spoil(path)
    before = path.read_bytes(), set(path.parent.rglob("*"))
    with pytest.raises(FileProblem, match=problem):
        Campaign.open(path)
    with pytest.raises(FileProblem, match="already exists"):
        Campaign.new(path, "death-saves")
    assert (path.read_bytes(), set(path.parent.rglob("*"))) == before
