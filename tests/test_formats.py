"""A campaign stored by any release opens, whole, in this one."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from corrected_games import labels, lines_with
from make_format_fixture import shown
from playing import call, played

from bloodied import Campaign, FileProblem
from bloodied.campaign.trust import is_trusted
from bloodied.engine.registry import installed
from bloodied.store import Store, mirror
from bloodied.store.schema import FORMAT

FIXTURES = Path(__file__).with_name("formats")
every_format = pytest.mark.parametrize("version", range(1, FORMAT + 1))


@pytest.fixture
def copy(version, tmp_path):
    return shutil.copy(FIXTURES / f"{version}.bloodied", tmp_path)


@pytest.fixture
def every_rule_raises():
    """From here on, entering any function of any system is an error."""

    def trap(frame, event, _):
        if frame.f_globals["__name__"].startswith("bloodied.systems"):
            raise AssertionError(f"{frame.f_code.co_qualname} ran")

    installed()
    before = sys.gettrace()
    sys.settrace(trap)
    yield
    sys.settrace(before)


def holds(now, then):
    """A later release may show more, but all that was shown must stay as it was."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    return len(now) == len(then) and all(map(holds, now, then)) if isinstance(then, list) else now == then


REWORDED = {
    "Entry 33 put before it: heal Goblin3 1": "Entry 33 put before this: heal Goblin3 1",
    "Entry 34 put before it: add Imp hp=6 system=srd5": "Entry 34 put before this: add Imp, HP 6, system srd5",
    "Void since entry 10: S5-4 Death save: 3.": "Not needed since entry 10: Death save (3).",
    "Void since entry 8: DS-4 Wound Table (cold): 4.": "Not needed since entry 8: Wound Table (cold) (4).",
    "Entry 11 put before it: effect Troll Shield temp=3 for=1h": (
        "Entry 11 put before this: effect Troll Shield, temp 3, for 1h"
    ),
}
"""A remark is not stored, but worded as the log is read. Each one that is not here must read as it did."""


def log_as_released(name):
    log = json.loads((FIXTURES / f"{name}.json").read_bytes())["log"]
    for entry in log["entries"]:
        entry["remarks"] = [REWORDED.get(each, each) for each in entry["remarks"]]
    return log


@every_format
def test_it_shows_as_it_did_while_every_rule_raises(version, copy, every_rule_raises):
    with Campaign.open(copy) as campaign:
        assert holds(json.loads(json.dumps(shown(campaign))), json.loads((FIXTURES / f"{version}.json").read_bytes()))
        with pytest.raises(AssertionError, match="ran"):
            campaign.damage("Bryn", 1)


@every_format
def test_play_goes_on_from_where_it_stopped(copy):
    with Campaign.open(copy) as campaign:
        assert campaign.check() == campaign.version
        # Albert's check at −4 is open, a heal of 2 waits behind it, and Kara's long rest waits for both.
        campaign.roll("Albert", 10)
        assert (campaign["Albert"]["hp"], campaign["Albert"]["conscious"]) == (-2, True)
        assert (campaign.view().clock, campaign.view().time_kept) == (32 * 3600, 0)
        campaign.do("add Rat from=3 count=1")
        campaign.amend(19, "damage Cora 4 cold")
        assert campaign["Cora"]["wounds"] == 0
        while campaign.view().creatures:
            campaign.undo()


def test_a_hit_from_before_the_language_changed_is_replayed_as_it_was_meant(tmp_path):
    """The die was a part of its own, which an immunity to slashing did not stop, and half was a type."""
    as_stored_then = {
        4: ([["damage"], ["W"], ["1d8"], ["+"], ["4"], ["slashing"], ["6", "rolls"]], {"w": ["1.1", "W"]}),
        5: ([["damage"], ["C"], ["12"], ["half"]], {"c": ["2.1", "C"]}),
    }
    with Campaign.new(path := tmp_path / "old", "srd5") as campaign:
        played("", "add W hp=60 immune=slashing", "add C hp=60 system=death-saves", "damage all 1", campaign=campaign)
        played("", "damage W 1d8+0 + 4 slashing rolls=6", 'damage C 12 "half"', campaign=campaign)
    with closing(sqlite3.connect(path)) as file, file:
        for number, (words, pins) in as_stored_then.items():
            record = json.dumps({"lines": [[words]], "pins": pins})
            file.execute(
                "UPDATE entries SET body = json_set(body, '$.deed', json(?)) WHERE number = ?", (record, number)
            )
    with Campaign.open(path) as campaign:
        campaign.amend(3, "damage all 2")
        assert (campaign["W"]["hp"], campaign["C"]["hp"]) == (60 - 2 - 6, 60 - 2 - 12)


@every_format
def test_its_roster_comes_back_with_the_open_question(copy):
    with Campaign.open(copy) as campaign, Campaign("srd5") as other:
        other.import_roster(campaign.export())
        assert holds(*([card.facts for card in each.view().creatures] for each in (other, campaign)))
        other.roll("Albert", 10)
        assert (other["Albert"]["hp"], other["Albert"]["conscious"]) == (-2, True)


# The files below were made by the releases themselves. Each line of formats/1-from-releases.txt is one entry.
NIGHT = 8 * 3600
AS_LEFT = {
    "Kara": 56 - 12,
    "Ann": 30 - 2 - 12,  # She owed a roll, so the night's sleep passed her over.
    "Bob": 30 - 4,  # He owes a roll for a hit of 10, and a heal of 2 waits behind it.
    "Goblin1": 0,
    "Goblin2": 0,
    "Goblin3": 9 - 2 + 1 - 1,
    "Imp": 6 - 1,
}


@pytest.fixture(params=["1-from-0.1.0", "1-from-0.2.0"])
def released(request, tmp_path):
    return Path(shutil.copy(FIXTURES / f"{request.param}.bloodied", tmp_path))


def hit_points(campaign):
    return {card.name: card["hp"] for card in campaign.view().creatures}


def moment(campaign):
    view = campaign.view()
    return view.round, view.turn, view.clock, view.time_kept, list(view.questions)


def stored(path):
    with closing(sqlite3.connect(path)) as file:
        return file.execute("PRAGMA user_version").fetchone()[0], file.execute("SELECT * FROM entries").fetchall()


def test_a_released_file_is_backed_up_once_and_brought_to_the_present_format(released):
    original = stored(released)
    for _ in range(2):
        with Campaign.open(released) as campaign:
            assert campaign.check() == campaign.version == 40
    assert original[0] == 1 < stored(released)[0] == FORMAT
    assert [stored(each) for each in backups(released, "before-migration")] == [original]


def backups(path, reason):
    return [each for each in Campaign.backups(path) if reason in each.name]


def with_a_mirror_from_its_release(path):
    """The backup that the release kept up to date is a copy of the file."""
    with closing(Store.open(path)) as store:
        (latest := mirror.path_of(path, store.identity)).parent.mkdir()
    return Path(shutil.copy(path, latest))


def test_a_migration_changes_no_entry_and_starts_a_new_mirror(released):
    latest, (_, entries) = with_a_mirror_from_its_release(released), stored(released)
    with Campaign.open(released) as campaign:
        assert stored(released) == (FORMAT, entries)
        campaign.do("Imp 1")
        assert not campaign.warnings()
    assert stored(latest) == stored(released)


def test_an_old_mirror_is_migrated_before_it_is_given_new_entries(released, tmp_path):
    latest = with_a_mirror_from_its_release(released)
    with Campaign.open(elsewhere := shutil.copy(released, tmp_path / "elsewhere")) as campaign:
        campaign.do("Imp 1")
    shutil.copy(elsewhere, released)
    with Campaign.open(released) as campaign:
        assert not campaign.warnings()
    assert stored(latest) == stored(released)


def test_a_backup_in_the_old_format_is_restored_and_stays_in_that_format(released):
    original = stored(released)
    with Campaign.open(released) as campaign:
        campaign.do("Imp 1")
    (backup,) = backups(released, "before-migration")
    kept = Campaign.restore(released, backup)
    assert stored(released) == stored(backup) == original  # So the earlier release can open it again.
    with Campaign.open(released) as campaign, Campaign.open(kept) as set_aside:
        assert (hit_points(campaign), campaign.warnings(), set_aside["Imp"]["hp"]) == (AS_LEFT, [], 4)
        campaign.do("Imp 2")
    assert stored(Campaign.latest_backup(released)) == stored(released)


def test_a_spoilt_file_is_restored_from_the_mirror_that_its_release_kept(released):
    with_a_mirror_from_its_release(released)
    released.write_bytes(b"spoilt" * 999)
    assert call("restore", released, "--latest").exit_code == 0
    with Campaign.open(released) as campaign:
        assert (hit_points(campaign), campaign.warnings()) == (AS_LEFT, [])


def test_a_damaged_backup_in_the_old_format_is_not_restored(released, tmp_path):
    with closing(sqlite3.connect(released)) as file, file:
        file.execute("DELETE FROM entries WHERE number = 7")
    with pytest.raises(FileProblem, match=f"{released.name} is damaged"):
        Campaign.restore(tmp_path / "restored.bloodied", released)


def test_an_old_copy_put_over_a_migrated_file_costs_no_entry(released):
    with Campaign.open(released) as campaign:
        campaign.do("Imp 1")
    shutil.copy(FIXTURES / released.name, released)
    with Campaign.open(released) as campaign:
        (warning,) = campaign.warnings()
    (kept,) = backups(released, "overwritten")
    assert "up to entry 41" in warning and len(stored(kept)[1]) == 41


@pytest.mark.parametrize("name", ["1-from-0.1.0", "1-from-0.2.0", "1-with-moved-turns", "4-from-0.6.0"])
def test_a_released_file_shows_as_its_release_showed_it(name, tmp_path):
    path = shutil.copy(FIXTURES / f"{name}.bloodied", tmp_path)
    table, log = (json.loads(call(command, path, "--json").stdout) for command in ("show", "log"))
    assert holds(table, json.loads((FIXTURES / f"{name}.json").read_bytes())["show"])
    assert holds(log, log_as_released(name))


def test_a_released_file_plays_on(released):
    with Campaign.open(released) as campaign:
        assert (hit_points(campaign), moment(campaign)) == (AS_LEFT, (2, "Goblin3", NIGHT + 6, 60, ["Bob"]))
        assert {"Ward", "Shield"} <= labels(campaign["Kara"]) and "Poisoned" in labels(campaign["Goblin3"])
        campaign.do("roll Bob 5")
        assert (campaign["Bob"]["hp"], campaign["Bob"]["wounds"]) == (26 - 10 + 2, 1)
        assert moment(campaign) == (2, "Goblin3", NIGHT + 66, 0, [])
        assert labels(campaign["Kara"]) & {"Ward", "Shield"} == {"Ward"}
        assert "Poisoned" not in labels(campaign["Goblin3"]) and "Blessed" in labels(campaign["Ann"])
        for turn in (2, "Bob"), (2, "Imp"), (3, "Kara"), (3, "Ann"), (3, "Goblin3"):
            campaign.do("next living")
            assert moment(campaign)[:2] == turn
        campaign.do("pass 1h")
        assert "Blessed" not in labels(campaign["Ann"]) and campaign["Kara"]["temp"] == 5
        campaign.do("pass 1h")
        assert campaign["Kara"]["temp"] == 0


def test_a_released_file_is_undone_to_its_start_and_redone(released):
    with Campaign.open(released) as campaign:
        views = []
        for _ in range(40 - 2):  # One entry is an undo, and one is undone.
            views.append(campaign.view())
            campaign.undo()
        assert (campaign.view().creatures, campaign.view().clock) == ((), 0)
        for view in reversed(views):
            campaign.redo()
            assert campaign.view() == view
        assert campaign.check() == campaign.version


@pytest.mark.parametrize(
    ("correction", "changes"),
    [
        ("amend 5 damage Ann 3", {"Ann": 15}),
        ("insert 6 initiative Ann 5", {}),
        ("amend 12 initiative Ann 1", {}),
        ("strike 18", {}),
        ("amend 16 damage Goblin1 7", {"Goblin2": 9 - 2 - 1}),
        ("insert 15 add Goblin hp=9 count=1 from=4 system=srd5", {"Goblin4": 9 - 2 - 1}),
        ("amend 4 add Goblin hp=9 count=2 system=srd5", {"Goblin3": None}),
        ("insert 16 remove Goblin2", {"Goblin2": None}),
        (
            "amend 4 add Orc hp=9 count=3 system=srd5",
            {"Goblin1": None, "Goblin2": None, "Goblin3": None, "Orc1": 0, "Orc2": 0, "Orc3": 7},
        ),
        ("amend 22 damage Kara 2 fire", {"Kara": 54}),
        ("amend 27 damage Bob 1", {"Bob": 25}),
        ("strike 33", {"Goblin3": 6}),
        ("amend 34 add Imp hp=8 system=srd5", {"Imp": 7}),
    ],
)
def test_a_released_file_is_corrected_by_what_happened(released, correction, changes):
    expected = {name: hp for name, hp in (AS_LEFT | changes).items() if hp is not None}
    with Campaign.open(released) as campaign:
        before = campaign.view()
        campaign.do(correction)
        assert hit_points(campaign) == expected
        round, turn, *rest = moment(campaign)
        assert (round, *rest) == (2, NIGHT + 6, 60, ["Bob"])
        if whose := expected.keys() & {"Goblin3", "Orc3"}:
            assert {turn} == whose
        assert (campaign["Ann"]["wounds"], campaign["Kara"]["temp"]) == (1, 5)
        campaign.undo()
        assert campaign.view() == before
        campaign.redo()
    with Campaign.open(released) as campaign:
        campaign.do("roll Bob 5")
        assert (campaign["Bob"]["hp"], campaign.view().clock) == (expected["Bob"] - 10 + 2, NIGHT + 66)
        assert campaign.check() == campaign.version


def test_a_foe_that_a_released_file_went_past_as_dead_is_said_to_have_missed_its_turns(released):
    with Campaign.open(released) as campaign:
        missed = lines_with("missed", campaign.amend(16, "damage Goblin1 7", dry_run=True))
    assert "Goblin2" in missed and "Goblin1" not in missed


def test_turns_that_a_released_correction_moved_stay_where_it_left_them(tmp_path):
    """Sparing the Orc moved every later turn on by one, which left Ann with two failed saves and not three."""
    with Campaign.open(shutil.copy(FIXTURES / "1-with-moved-turns.bloodied", tmp_path)) as campaign:
        facts, when = campaign["Ann"].facts, moment(campaign)
        assert (facts["status"], facts["failures"]) == ("dying", 2)
        for correction in "insert 5 set Ann note=tall", "amend 4 add Imp hp=8":
            campaign.do(correction)
            assert holds(campaign["Ann"].facts, facts) and moment(campaign) == when


@pytest.fixture
def fifth_edition(tmp_path):
    """Ann has had two long rests in 16 hours, the Orc is Petrified in name only, Bo will wake, and Cy owes the d4."""
    with Campaign.open(shutil.copy(FIXTURES / "2-from-0.3.0.bloodied", tmp_path)) as campaign:
        yield campaign


def test_a_file_from_before_effects_plays_on_and_is_undone(fifth_edition):
    campaign, then = fifth_edition, json.loads((FIXTURES / "2-from-0.3.0.json").read_bytes())
    assert holds(json.loads(json.dumps(shown(campaign)["table"])), then["show"])
    campaign.do("roll Cy 1")
    assert campaign["Ann"]["exhaustion"] == 0 and campaign["Ann"].offers("effect")  # Every card is drawn afresh.
    campaign.do("pass 55m")
    assert [campaign[name]["hp"] for name in ("Bo", "Cy")] == [0, 1]
    campaign.do("pass 50m")
    assert campaign["Bo"]["hp"] == 1
    campaign.do("rest Ann long")
    assert campaign.view().clock == (16 + 24) * 3600
    while campaign.view().creatures:
        campaign.undo()
    assert campaign.check() == campaign.version


def test_a_correction_does_not_lengthen_a_rest_that_an_earlier_release_did_not(fifth_edition):
    campaign, clock = fifth_edition, fifth_edition.view().clock
    campaign.amend(2, "add Ann hp=22 con-mod=1 hit-dice=3d8 player")
    assert (campaign["Ann"]["hp"], campaign.view().clock) == (22 - 9 + 3 + 1, clock)
    campaign.do("roll Cy 1")
    campaign.do("rest Ann long")
    assert campaign.view().clock == (16 + 24) * 3600


def test_a_condition_from_before_the_rules_read_it_is_a_reminder_until_it_is_put_on_again(fifth_edition):
    for command, hp in ("Orc 4", 15 - 4 - 4), ("condition Orc Petrified", 7), ("Orc 4", 7 - 2):
        fifth_edition.do(command)
        assert fifth_edition["Orc"]["hp"] == hp
    fifth_edition.do("condition Orc Petrified off")
    assert "Petrified" not in labels(fifth_edition["Orc"])


def test_a_roster_exported_before_there_were_more_facts_comes_back():
    with Campaign("srd5") as campaign:
        campaign.import_roster(FIXTURES / "2-from-0.3.0.csv")
        assert [card["hp"] for card in campaign.view().creatures] == [15, 0, 11, 0]
        assert (campaign["Ann"]["hit-dice"], list(campaign.view().questions)) == (2, ["Cy"])


def test_a_creature_that_is_not_of_the_version_that_it_says_is_damage(tmp_path):
    with Campaign.new(path := tmp_path / "game", "srd5") as campaign:
        campaign.do("add Orc hp=9 hit-dice=2d8")
    with closing(sqlite3.connect(path)) as file, file:
        file.execute("UPDATE versions SET body = json_remove(body, '$.version') WHERE slot = 'creature 1.1'")
    with Campaign.open(path) as campaign, pytest.raises(FileProblem, match="damaged"):
        campaign.do("Orc 1")


@pytest.fixture
def numbered_from_1(tmp_path):
    """Goblin1 and Goblin2 came beside Goblin5, two names are now words of the language, and Ann owes a save."""
    with Campaign.open(shutil.copy(FIXTURES / "2-from-0.4.0.bloodied", tmp_path)) as campaign:
        yield campaign


BEFORE_FIGHTS = {"Ann": 20, "Goblin5": 7 - 1, "Goblin1": 9 - 4 - 1, "Goblin2": 9 - 1, "Use": 12 - 3, "dead": 6 - 1}


def test_a_file_from_before_fights_plays_on_and_is_undone(numbered_from_1):
    campaign, then = numbered_from_1, json.loads((FIXTURES / "2-from-0.4.0.json").read_bytes())
    assert holds(json.loads(json.dumps(shown(campaign)["table"])), then["show"])
    played("", "action Goblin1 Spit 6 save=dex:12", "attack Goblin1 Ann", "roll Ann 10", campaign=campaign)
    played("", "roll Ann 9", "Use 1", "dead 1", "add Goblin hp=2 count=1", "next", campaign=campaign)
    # The 9 saves only with the bonus on her old sheet.
    assert hit_points(campaign) == BEFORE_FIGHTS | {"Ann": 20 - 4, "Use": 8, "dead": 4, "Goblin6": 2}
    assert campaign.view().turn == "Goblin1"
    while campaign.view().creatures:
        campaign.undo()
    assert campaign.check() == campaign.version


@pytest.mark.parametrize(
    ("correction", "changes"),
    [
        ("amend 2 add Ann hp=22 player", {"Ann": 22}),
        ("amend 3 add Goblin hp=8 count=1 from=5", {"Goblin5": 7}),
        ("amend 4 add Goblin hp=10 count=2", {"Goblin1": 5, "Goblin2": 9}),
        ("amend 4 add Goblin hp=9 count=3", {"Goblin6": 8}),
        ("insert 3 add Goblin hp=4 count=1", {"Goblin3": 3}),
        ("amend 13 Use 5", {"Use": 7}),
        ("strike 14", {"dead": 6}),
    ],
)
def test_correcting_a_file_from_before_fights_renames_nobody(numbered_from_1, correction, changes):
    numbered_from_1.do(correction)
    assert hit_points(numbered_from_1) == BEFORE_FIGHTS | changes
    assert moment(numbered_from_1) == (1, "Ann", 0, 0, ["Ann"])


@pytest.fixture(params=range(3, FORMAT + 1))
def in_a_fight(request, tmp_path):
    """Ann owes a save, with a Tail behind it. Bo owes initiative, with the Breath and his own healing behind that."""
    with Campaign.open(shutil.copy(FIXTURES / f"{request.param}-in-a-fight.bloodied", tmp_path)) as campaign:
        yield campaign


def test_a_stored_fight_shows_as_it_did(in_a_fight, every_rule_raises):
    then = json.loads((FIXTURES / f"{in_a_fight.path.stem}.json").read_bytes())
    assert holds(json.loads(json.dumps(shown(in_a_fight))), then)


def test_a_stored_fight_plays_on_and_is_corrected_and_undone(in_a_fight):
    campaign = played("", "roll Ann 11", "roll Bo 12", "roll Bo 13", campaign=in_a_fight)
    assert hit_points(campaign) == {"Ann": 30 - 6 - 3, "Bo": 20 - 5 - 12 + 4, "Orc2": 15, "Drake": 40}
    assert [card.name for card in campaign.view().turn_order] == ["Lair", "Ann", "Bo", "Drake", "Orc2"]
    assert [(each.label, each.count) for each in campaign["Drake"].used] == [("Breath", 1), ("Legendary", 2)]
    campaign.do("amend 6 action Orc Axe 9 slashing to-hit=5 times=2")
    assert (campaign["Bo"]["hp"], campaign["Bo"].used) == (0, ())  # The Breath now drops him before he heals.
    campaign.do("encounter join Crypt")
    assert list(hit_points(campaign))[-3:] == ["Orc3", "Orc4", "Drake2"]
    while campaign.view().creatures:
        campaign.undo()
    assert campaign.check() == campaign.version


def test_a_file_from_before_the_bestiary_keeps_its_own_troll_and_goblins(tmp_path):
    with Campaign.open(shutil.copy(FIXTURES / "3-from-0.5.0.bloodied", tmp_path)) as campaign:
        then = json.loads((FIXTURES / "3-from-0.5.0.json").read_bytes())
        assert holds(json.loads(json.dumps(shown(campaign)["table"])), then["show"])
        played("", "insert 2 option edition=2024", "amend 7 damage Troll 3", "add Ogre", campaign=campaign)
        assert hit_points(campaign) == {"Troll": 6, "Goblin1": 4, "Goblin2": 4, "Goblin": 5, "Wolf": 3, "Ogre": 68}
        assert [card.stats.ac for card in campaign.view().creatures] == [None, 9, 9, 9, None, 11]
        while campaign.view().creatures:
            campaign.undo()
        assert campaign.check() == campaign.version


@pytest.mark.parametrize("version", range(4, FORMAT + 1))
def test_stored_monsters_play_on_and_are_corrected_and_undone(version, tmp_path):
    with Campaign.open(shutil.copy(FIXTURES / f"{version}-with-monsters.bloodied", tmp_path)) as campaign:
        then = json.loads((FIXTURES / f"{version}-with-monsters.json").read_bytes())
        assert holds(json.loads(json.dumps(shown(campaign))), then)
        played("", "turn Troll", "encounter start Cave", "amend 2 add Troll hp=60 like=Troll", campaign=campaign)
        played("", "amend 4 template Chief like=Ogre hp=80", campaign=campaign)
        expected = {"Ann": 30 - 7, "Troll": 60 - 20 + 10, "Giant Rat1": 3, "Giant Rat2": 7, "Boss": 21, "Chief": 80}
        assert hit_points(campaign) == expected
        while campaign.view().creatures:
            campaign.undo()
        assert campaign.check() == campaign.version


def test_a_file_from_before_the_plain_words_plays_on_and_is_corrected_and_undone(tmp_path):
    """Albert's check at −4 is open, a heal of 2 waits behind it, and an hour waits for both."""
    with Campaign.open(shutil.copy(FIXTURES / "4-from-0.6.0.bloodied", tmp_path)) as campaign:
        campaign.amend(7, "damage Cora 3 cold")
        campaign.amend(10, "damage Troll 30 slashing")
        campaign.amend(5, "add Imp hp=8 count=3 system=srd5 in=Crypt")
        others = {"Cora": 20 - 3, "Kara": 14 * 4, "Imp1": 8, "Imp2": 8, "Imp3": 8}
        assert hit_points(campaign) == others | {"Troll": 84 + 3 - 30, "Albert": 14}
        campaign.roll("Albert", 10)
        assert hit_points(campaign) == others | {"Troll": 84, "Albert": 14 - 18 + 2}
        assert (campaign.view().clock, campaign["Kara"]["temp"], campaign.name) == (3600, 5, "4-from-0.6.0")
        while campaign.view().creatures:
            campaign.undo()
        assert campaign.check() == campaign.version


@pytest.fixture(params=range(5, FORMAT + 1))
def from_the_screens(request, tmp_path):
    """Entry 4 was amended to two lines, entry 6 has four, and entry 8 heals a picked group with a dead Imp2 in it."""
    name = f"{request.param}-from-the-screens.bloodied"
    with Campaign.open(shutil.copy(FIXTURES / name, tmp_path)) as campaign:
        yield campaign


AS_THE_SCREENS_LEFT_IT = {"Al": 0, "Bo": 20 - 6 - 3 + 1, "Cy": 30, "Imp1": 9, "Imp2": 9}


def test_what_the_screens_stored_shows_as_it_did(from_the_screens, every_rule_raises):
    campaign = from_the_screens
    assert holds(
        json.loads(json.dumps(shown(campaign))), json.loads((FIXTURES / f"{campaign.path.stem}.json").read_bytes())
    )
    assert (hit_points(campaign), campaign.name) == (AS_THE_SCREENS_LEFT_IT, "Friday: the Crypt")
    assert [card.name for card in campaign.view().about_to_die] == ["Al"]
    assert [(it.low, it.high, it.tone) for it in campaign["Cy"].question.bands] == [(1, 9, "bad"), (10, 20, "good")]
    assert [card.name for card in campaign.view().creatures if is_trusted(campaign, card)] == ["Cy"]
    assert campaign.log()[3].remarks[0] == "Amended by entry 9 to: Damage Bo: 5; Damage Bo: 1"


def test_what_the_screens_stored_plays_on_and_is_undone(from_the_screens):
    campaign, (proposal,) = from_the_screens, from_the_screens.proposals()
    campaign.approve(proposal.id)
    campaign.roll("Cy", 10)
    assert hit_points(campaign) == AS_THE_SCREENS_LEFT_IT | {"Bo": 12 + 2, "Cy": 30 - 8}
    campaign.resume()
    assert campaign["Al"].dead and campaign.view().clock == 3600
    while campaign.view().creatures:
        campaign.undo()
    assert campaign.check() == campaign.version


@pytest.mark.parametrize(
    ("correction", "changes"),
    [
        ("amend 2 add Bo hp=25 player", {"Bo": 25 - 6 - 3 + 1}),
        ("amend 4 damage Bo 1", {"Bo": 20 - 1 - 3 + 1}),
        ("amend 5 add Imp hp=7 count=3 in=Crypt", {"Imp1": 7, "Imp2": 7, "Imp3": 7}),
        ("amend 7 damage Imp2 4", {"Imp2": 9 - 4 + 1}),  # The healing no longer passes Imp2 over.
        ("amend 6 encounter start Crypt", {"Bo": 20 - 6 + 1}),
    ],
)
def test_what_the_screens_stored_is_corrected(from_the_screens, correction, changes):
    campaign, before = from_the_screens, from_the_screens.view()
    assert "refused" not in str(campaign.do(correction))
    assert hit_points(campaign) == AS_THE_SCREENS_LEFT_IT | changes
    assert [card.name for card in campaign.view().about_to_die] == ["Al"] and list(campaign.view().questions) == ["Cy"]
    campaign.undo()
    assert campaign.view() == before
