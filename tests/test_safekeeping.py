"""Nothing is lost: to a kill, to another writer, to a file that misbehaves, or to a backup or a restore."""

import json
import os
import resource
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath
from types import SimpleNamespace
from unittest.mock import Mock

import kill_writers
import pytest
from click.testing import CliRunner
from playing import call
from served_tables import Served, update

from bloodied import Campaign, FileProblem, Refused
from bloodied.cli import main
from bloodied.store import backups, file, schema

HOUR, DAY = 3600, 86400
NOBODY = 65534


def make(path, hits=3, seed=1):
    with Campaign.new(path, "death-saves", seed=seed) as campaign, campaign.together():
        campaign.do("add Ann hp=9000")
        for _ in range(hits):
            campaign.do("damage Ann 1")
    return path


@pytest.fixture
def path(tmp_path):
    return make(tmp_path / "fight.bloodied")


@pytest.fixture
def campaign(path):
    with Campaign.open(path) as campaign:
        yield campaign


def refusal(*arguments):
    result = call(*arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1), result.output
    return result.stderr


def hp_in(path):
    """It must be sound, too."""
    with Campaign.open(path) as campaign:
        campaign.check()
        return campaign["Ann"]["hp"]


def sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def everything_beside(path):
    return {each: each.read_bytes() for each in path.parent.rglob("*") if each.is_file()}


@contextmanager
def untouched(path):
    before = everything_beside(path)
    yield
    assert everything_beside(path) == before


@contextmanager
def program(*arguments, **how):
    command = [sys.executable, "-m", "bloodied", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **how) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def served(path):
    with (
        program("serve", path, "--port", "0", "--no-browser") as process,
        Served(*(process.stdout.readline().split()[1] for _ in range(2))) as served,
    ):
        yield served


# Kills, and other writers


def test_killed_writers_lose_nothing():
    tally = kill_writers.try_one(8, "test")
    assert tally["kills"] == 8 and tally["kills of play"] and tally["kills of serve"]


@pytest.mark.parametrize(("fault", "finding"), [("two-commits", "Half applied"), ("forgetful", "missing")])
def test_the_killer_notices_a_fault(fault, finding):
    with pytest.raises(kill_writers.Lost, match=finding):
        kill_writers.try_one(100, "test", fault)


def test_the_terminal_and_the_server_write_at_once_while_backups_are_made(path, served):
    def post(amounts):
        for amount in amounts:
            served.do(f"damage Ann {amount}", id=amount)

    with program("play", path, stdin=subprocess.PIPE) as terminal, ThreadPoolExecutor() as pool:
        terminal.stdout.readline()
        typing = pool.submit(terminal.communicate, "".join(f"damage Ann {each}\n" for each in range(2, 30)))
        writers, copies = [typing, pool.submit(post, range(30, 60)), pool.submit(post, range(45, 70))], []
        with Campaign.open(path) as campaign:
            while not copies or (len(copies) < 10 and not all(each.done() for each in writers)):
                copies.append(campaign.backup())
        for each in writers:
            each.result()
    with Campaign.open(path) as campaign:
        amounts = [int(entry.text.split()[-1]) for entry in campaign.log()[1:]]
    assert sorted(amounts) == [1, 1, *range(1, 70)]
    assert hp_in(path) == 9000 - sum(amounts)
    for copy in copies:
        with Campaign.open(copy) as campaign:
            assert hp_in(copy) == 9000 - sum(amounts[: campaign.version - 1])


def test_threads_can_back_up_at_once(campaign):
    with ThreadPoolExecutor(4) as pool:
        copies = list(pool.map(lambda _: campaign.backup(), range(12)))
    assert len(set(copies)) == 12
    assert {hp_in(copy) for copy in copies} == {8997}


def test_a_backup_never_replaces_a_file_that_appeared_while_it_copied(campaign, tmp_path, monkeypatch):
    to, copy_to = tmp_path / "copy.bloodied", file.Store.copy_to

    def overtaken(store, path, known_as):
        copy_to(store, path, known_as)
        to.write_text("notes")

    monkeypatch.setattr(file.Store, "copy_to", overtaken)
    with pytest.raises(FileProblem, match="already exists"):
        campaign.backup(to)
    assert to.read_text() == "notes"


def test_a_backup_is_made_on_a_disk_without_hard_links(campaign, monkeypatch):
    def unsupported(*paths):
        raise PermissionError

    monkeypatch.setattr(os, "link", unsupported)
    copies = {campaign.backup(), campaign.backup()}
    assert [hp_in(copy) for copy in copies] == [8997, 8997]


def test_reading_a_long_log_keeps_no_writer_waiting_and_is_of_one_moment(tmp_path, monkeypatch):
    monkeypatch.setattr(file, "PATIENCE", 0)
    path = make(tmp_path / "long", 60)
    with Campaign.open(path) as reader, Campaign.open(path) as writer:
        for command in "amend 3 damage Ann 5", "heal Ann 1", "undo":
            writer.do(command)
        log, pieces, entries = reader.log(), reader.export_in_pieces(), reader.entries()
        assert list(reader.entries(30)) == log[-30:]
        first, head = next(entries), next(pieces)
        writer.do("undo")
        assert [first, *entries] == log
        exported = json.loads(head + "".join(pieces))["entries"]
        assert [(each["number"], each["undone"]) for each in exported] == [(each.number, each.undone) for each in log]


# Files that misbehave


@contextmanager
def disk_full_at(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("share", [0, 0.3, 1])
def test_a_full_disk_refuses_a_command_until_there_is_room(path, share):
    command = "do", path, "add Rat hp=1 count=50"
    with disk_full_at(int(share * path.stat().st_size)):
        assert "full" in refusal(*command)
    assert hp_in(path) == 8997
    assert call(*command).stdout.startswith("5. ")


def test_a_full_disk_leaves_no_half_backup_restore_or_new_file(path):
    out, backup = path.with_name("out"), Campaign.backups(path)[0]
    with untouched(path), disk_full_at(10_000):
        assert refusal("backup", path, out).startswith(f"{out} could not")
        assert "full" in refusal("restore", path, backup)
        assert "full" in refusal("restore", out, backup)
        assert "full" in refusal("new", out, "--system", "death-saves")


@pytest.fixture
def unprivileged():
    """A campaign, for a user whom permissions bind. That user may be unable to import, so all is used once first."""
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        path = make(Path(scratch, "fight.bloodied"))
        for words in ("show", path), ("do", path, "heal Ann 0"), ("do", path, "nonsense"), ("check", path):
            call(*words)
        if os.geteuid() == 0:
            for each in path.parent, *path.parent.rglob("*"):
                os.chown(each, NOBODY, -1)
            os.seteuid(NOBODY)
            stack.callback(os.seteuid, 0)
        stack.callback(path.parent.chmod, 0o700)
        yield path


@pytest.mark.parametrize("what", ["file", "folder"])
def test_what_is_read_only_can_be_read_but_not_changed(unprivileged, what):
    path = unprivileged
    (path if what == "file" else path.parent).chmod(0o500)
    before = path.read_bytes()
    with untouched(path):
        assert "read-only" in (said := refusal("do", path, "damage Ann 1")) or "cannot be written to" in said
        assert call("show", path).exit_code == call("check", path).exit_code == 0
    assert "Nothing was changed" in refusal("restore", path, "--latest")
    assert path.read_bytes() == before


@pytest.mark.parametrize("what", ["file", "folder"])
def test_an_older_format_that_is_read_only_can_be_read_and_is_not_migrated(unprivileged, what):
    path = unprivileged.with_name("old.bloodied")
    with closing(sqlite3.connect(unprivileged)) as current, closing(sqlite3.connect(path)) as old:
        current.backup(old)
        old.execute("PRAGMA user_version=1")
    (path if what == "file" else path.parent).chmod(0o500)
    before = path.read_bytes()
    assert "Ann" in call("show", path).output
    assert "upgraded before it is changed" in refusal("do", path, "damage Ann 1")
    assert path.read_bytes() == before
    assert not backups.folder_of(path).exists()


def test_a_file_that_may_not_be_read_is_not_replaced(unprivileged):
    unprivileged.chmod(0)
    assert "cannot be opened" in refusal("show", unprivileged)
    assert "cannot be opened" in refusal("restore", unprivileged, "--latest")


@pytest.mark.parametrize("lock", ["BEGIN EXCLUSIVE", "BEGIN IMMEDIATE", "BEGIN; SELECT * FROM entries"])
def test_a_locked_file_is_waited_for_and_then_left_alone(path, monkeypatch, lock):
    monkeypatch.setattr(file, "PATIENCE", 0.01)
    with untouched(path), closing(sqlite3.connect(path)) as other:
        other.executescript(lock)
        assert "locked by another program" in refusal("do", path, "damage Ann 1")
        assert "locked by another program" in refusal("restore", path, "--latest")
    assert call("do", path, "damage Ann 1").exit_code == 0


@pytest.mark.parametrize("size", [0, 1, 50, 100, 4096, 5000, 16384, -4096, -100, -1])
def test_a_file_that_is_cut_short_is_refused_and_can_be_restored(path, campaign, size):
    path.write_bytes(stump := path.read_bytes()[:size])
    with untouched(path):
        for words in ("do", path, "damage Ann 1"), ("show", path), ("check", path), ("backup", path):
            assert "cut short" in refusal(*words)
        with pytest.raises(FileProblem, match="cut short"):
            campaign.do("damage Ann 1")
    assert Campaign.restore(path, Campaign.backups(path)[-1]).read_bytes() == stump
    assert hp_in(path) == 8997


@pytest.mark.parametrize("replace", [os.rename, shutil.copyfile])
def test_a_file_replaced_by_another_campaign_while_open_is_left_alone(path, campaign, replace):
    """The two are alike in all that SQLite looks at to tell whether a file has changed."""
    campaign.table()
    other = make(path.with_name("other"), seed=2)
    assert other.read_bytes()[:100] == path.read_bytes()[:100]
    replace(other, path)
    with untouched(path), pytest.raises(FileProblem, match=r"replaced.* while open"):
        campaign.do("damage Ann 1")


def test_a_file_deleted_while_open_takes_no_more_commands(path, campaign):
    path.unlink()
    with untouched(path), pytest.raises(FileProblem, match="deleted"):
        campaign.do("damage Ann 1")


def test_what_a_different_copy_of_the_same_campaign_lacks_is_kept(path, campaign):
    twin = shutil.copyfile(path, path.with_name("twin"))
    with Campaign.open(twin) as other:
        other.do("damage Ann 5")
    campaign.do("damage Ann 7")
    campaign.table()
    shutil.copyfile(twin, path)
    campaign.do("damage Ann 1")
    assert hp_in(path) == 8991
    (warning,) = campaign.warnings()
    assert hp_in(warning.split()[-1]) == 8990


def test_a_later_copy_of_the_same_campaign_loses_nothing_and_is_played_on(path, campaign):
    twin = shutil.copyfile(path, path.with_name("twin"))
    call("do", twin, "damage Ann 5")
    shutil.copyfile(twin, path)
    campaign.do("damage Ann 1")
    assert (hp_in(Campaign.backups(path)[-1]), campaign.warnings()) == (8991, [])


def test_an_older_copy_put_over_a_served_file_costs_no_entry_and_the_gm_is_told(path, served):
    older, socket = path.read_bytes(), served.socket()
    for _ in range(30):
        served.do("damage Ann 1")
    path.write_bytes(older)
    while not (warnings := update(socket).get("table", {}).get("warnings")):
        pass
    kept = Path(warnings[0].split()[-1])
    assert "older" in warnings[0] and kept in Campaign.backups(path) and hp_in(kept) == 8967
    assert kept.name in served.get("/").text
    assert "older" not in served.get("/", served.shared).text + served.get("/api/table", served.shared).text
    Campaign.restore(path, kept)
    assert served.facts("Ann")["hp"] == 8967 and "warnings" not in served.get("/api/table").json()


@pytest.mark.parametrize("replace", [os.rename, shutil.copyfile])
def test_nor_does_one_put_over_a_closed_file(path, replace):
    older = shutil.copyfile(path, path.with_name("older"))
    call("do", path, "damage Ann 7")
    replace(older, path)
    told = [call(*words).stderr for words in (("show", path), ("do", path, "damage Ann 1"), ("show", path))]
    assert "older" in told[0] and told[1:] == [told[0], ""]
    assert hp_in(told[0].split()[-1]) == 8990


@pytest.mark.parametrize(
    "harm",
    [
        "DELETE FROM entries WHERE number = 2",
        "DELETE FROM entries WHERE number = 4",
        "UPDATE entries SET body = '{' WHERE number = 2",
        "UPDATE entries SET body = CAST(x'ff0a0a' AS TEXT) WHERE number = 2",
        "UPDATE versions SET body = '{' WHERE entry = 2",
        "UPDATE slots SET entry = 2 WHERE entry = 4",
    ],
)
def test_damage_is_found_and_never_restored(path, harm):
    sql(copy := shutil.copyfile(path, path.with_name("copy")), harm)
    with untouched(path):
        assert "damaged" in refusal("check", copy)
        assert "damaged" in refusal("restore", path, copy)


# Backups


@pytest.fixture
def clock(monkeypatch):
    """It starts at noon tomorrow."""
    clock = SimpleNamespace(now=(time.time() // DAY + 1.5) * DAY, strftime=time.strftime)
    clock.time, clock.gmtime = lambda: clock.now, time.gmtime
    monkeypatch.setattr(backups, "time", clock)
    return clock


def automatic(path):
    return [each.entries for each in backups.backups_of(path) if each.reason == "automatic"]


def test_a_backup_is_due_after_half_an_hour_or_when_the_log_has_doubled(clock, path, campaign):
    for wait, expected in (1799, [4]), (1, [4, 6]), (1, [4, 6]):
        clock.now += wait
        campaign.do("damage Ann 1")
        assert automatic(path) == expected
    for _ in range(16):
        campaign.do("damage Ann 1")
    assert automatic(path) == [4, 6, 22]


def test_rotation_keeps_the_latest_and_each_day_and_all_that_is_not_its_own(clock, path):
    path.unlink()
    with Campaign.open(make(path, seed=2)) as campaign:
        (folder := backups.folder_of(path)).joinpath("notes.txt").touch()
        (draft := folder / ".0.partial").touch()
        others = [next(each.path for each in backups.backups_of(path) if each.campaign not in campaign.identity)]
        others += [campaign.backup(), folder / "notes.txt"]
        for _ in range(8):
            clock.now += 7 * DAY - 3 * HOUR
            for _ in range(3):
                clock.now += HOUR
                campaign.do("damage Ann 1")
    assert automatic(path) == [4, 13, 16, 19, 22, 25, 26, 27, 28]
    assert all(each.exists() for each in others) and not draft.exists()


def test_a_clock_that_was_wrong_does_not_stop_backups_or_make_one_for_each_command(clock, path, campaign):
    for wait in 900 * DAY, -899 * DAY, 1, 1:
        clock.now += wait
        campaign.do("damage Ann 1")
    assert automatic(path) == [4, 6, 5]


def test_a_failed_backup_does_not_fail_the_command(path):
    shutil.rmtree(backups.folder_of(path))
    backups.folder_of(path).touch()
    result = call("do", path, "damage Ann 1")
    assert result.exit_code == 0 and result.stderr.startswith("The automatic backup failed")
    assert hp_in(path) == 8996


@pytest.mark.parametrize("by", ["one program", "a call each"])
def test_the_latest_backup_has_every_command(tmp_path, by):
    with Campaign.new(path := tmp_path / "game", "srd5") as campaign:
        for command in "add Ann hp=9000", *["Ann 1"] * 75:
            campaign.do(command) if by == "one program" else call("do", path, command)
    path.write_bytes(b"spoilt")
    assert call("restore", path, "--latest").exit_code == 0
    assert hp_in(path) == 9000 - 75


@pytest.mark.parametrize("had_one", [True, False])
def test_opening_a_campaign_backs_up_the_entries_that_it_got_elsewhere(path, had_one):
    twin = shutil.copyfile(path, path.with_name("twin"))
    call("do", twin, "damage Ann 5")
    shutil.copyfile(twin, path)
    if not had_one:
        Campaign.backups(path)[-1].unlink()
    assert call("show", path).stderr == ""
    assert hp_in(Campaign.latest_backup(path)) == 8992


def test_an_older_copy_of_the_whole_folder_is_noticed_too(path, tmp_path_factory):
    stick = shutil.copytree(path.parent, tmp_path_factory.mktemp("stick") / "folder")
    for _ in range(14):  # The log more than doubles, which brings an automatic backup.
        call("do", path, "damage Ann 1")
    shutil.copytree(stick, path.parent, dirs_exist_ok=True)
    assert "up to entry 18" in call("show", path).stderr
    call("restore", path, "--latest")
    assert (hp_in(path), call("show", path).stderr) == (8983, "")


def test_a_restore_leaves_a_file_that_was_never_a_campaign(path):
    (notes := path.with_name("notes.txt")).write_text("Ann is the heir.")
    with untouched(path):
        assert "left as it is" in refusal("restore", notes, path)


def test_a_damaged_latest_backup_is_passed_over_and_made_again(path):
    call("do", path, "damage Ann 7")
    (latest := Campaign.backups(path)[-1]).write_bytes(b"spoilt")
    assert Campaign.latest_backup(path) == Campaign.backups(path)[0]
    assert call("do", path, "damage Ann 1").stderr == ""
    assert hp_in(latest) == 8989


@pytest.mark.parametrize("call_", [("do", "damage Ann 1"), ("play",)], ids=["do", "play"])
@pytest.mark.parametrize("during", ["the backup", "the commit"])
def test_ctrl_c_after_a_command_is_saved_says_so(path, monkeypatch, call_, during):
    writing = file.Store.writing

    def interrupt(*_):
        raise KeyboardInterrupt

    @contextmanager
    def interrupted_too_late(store):
        with writing(store):
            yield
        if store.path == path and not store.in_transaction:
            interrupt()

    with monkeypatch.context() as patch:
        if during == "the backup":
            patch.setattr(backups, "back_up_if_due", interrupt)
        else:
            patch.setattr(file.Store, "writing", interrupted_too_late)
        result = CliRunner().invoke(main, [call_[0], str(path), *call_[1:]], input="damage Ann 1\n")
    assert result.exit_code == 0 and "was saved, as entry 5" in result.stdout
    assert hp_in(path) == 8996


def test_ctrl_c_before_it_is_saved_does_not(path, monkeypatch):
    monkeypatch.setattr(file.Store, "append", Mock(side_effect=KeyboardInterrupt))
    result = call("do", path, "damage Ann 1")
    assert result.exit_code == 1 and "saved" not in result.output


def test_a_backup_is_private_and_never_overwrites(path):
    assert call("backup", path, out := path.with_name("out")).exit_code == 0
    assert out.stat().st_mode & 0o077 == 0
    with untouched(path):
        assert "already exists" in refusal("backup", path, out)
        assert "already exists" in refusal("backup", path, path)
        assert refusal("backup", path, nowhere := path.parent / "no" / "out").startswith(f"{nowhere} cannot be made")


def test_a_backup_inside_a_transaction_is_refused_rather_than_left_waiting(campaign):
    with campaign.together(), pytest.raises(FileProblem, match="transaction"):
        campaign.backup()


# Restoring


def test_restoring_lists_first_keeps_what_was_there_and_can_be_repeated(clock, path):
    call("do", path, "damage Ann 7")
    with untouched(path):
        assert "Nothing was restored" in call("restore", path).stdout
    for backup, was in (Campaign.backups(path)[0], 8990), ("--latest", 8997), ("--latest", 8997):
        clock.now += 1
        assert hp_in(call("restore", path, backup).stdout.partition("kept as ")[2].strip()) == was
        assert hp_in(path) == 8997


@pytest.mark.parametrize("spoilt", [False, True])
def test_the_latest_backup_is_never_another_campaigns(path, spoilt):
    path.unlink()
    call("new", path, "--system", "srd5")
    new = path.read_bytes()
    if spoilt:
        path.write_bytes(b"spoilt")
    with untouched(path):
        assert "another campaign" in refusal("restore", path, "--latest")
    path.write_bytes(new)
    call("do", path, "add Ann hp=5")
    path.write_bytes(b"spoilt")
    call("restore", path, "--latest")
    assert hp_in(path) == 5


def test_a_restore_brings_no_warning_and_keeps_what_a_damaged_file_had(path):
    call("do", path, "damage Ann 7")
    path.write_bytes(b"spoilt")
    Campaign.restore(path, Campaign.backups(path)[0])
    assert call("show", path).stderr == ""
    assert sorted(map(hp_in, Campaign.backups(path))) == [8990, 8997, 8997]


@pytest.mark.parametrize("harm", [b"spoilt" * 999, b"SQLite format 3\0" + b"\xff" * 999])
def test_no_file_is_renamed_while_it_is_open(path, monkeypatch, harm):
    """Windows would refuse."""
    opened, connect, rename = {}, sqlite3.connect, Path.rename

    class Watched(sqlite3.Connection):
        def close(self):
            opened.pop(self, None)
            super().close()

    def watch(address, *arguments, **how):
        opened[database := connect(address, *arguments, factory=Watched, **how)] = address
        return database

    def rename_if_closed(old, new):
        assert not [uri for uri in opened.values() if f"{old}?" in uri]
        return rename(old, new)

    call("do", path, "damage Ann 7")
    path.write_bytes(harm)
    monkeypatch.setattr(sqlite3, "connect", watch)
    monkeypatch.setattr(Path, "rename", rename_if_closed)
    Campaign.restore(path, Campaign.backups(path)[0])
    assert hp_in(path) == 8997


@pytest.mark.parametrize(
    ("path_", "uri"),
    [
        (PureWindowsPath(r"\\nas\games\x"), "file:////nas/games/x"),
        (PureWindowsPath(r"C:\My games\x"), "file:///C:/My%20games/x"),
        (PurePosixPath("/games/50% #1?"), "file:///games/50%25%20%231%3F"),
    ],
)
def test_an_address_for_sqlite_names_no_host(path_, uri):
    assert file.uri_of(path_) == uri


def test_a_write_is_flushed_past_the_drives_cache(campaign):
    assert campaign._store._db.execute("PRAGMA fullfsync").fetchone() == (1,)


def test_a_missing_file_is_restored(path):
    path.unlink()
    assert Campaign.restore(path, Campaign.backups(path)[0]) is None
    assert hp_in(path) == 8997


def test_a_newer_file_is_set_aside_as_it_is(path):
    sql(path, "PRAGMA user_version=99")
    newer = path.read_bytes()
    assert Campaign.restore(path, Campaign.backups(path)[0]).read_bytes() == newer
    assert hp_in(path) == 8997


@pytest.mark.parametrize("missing", [False, True])
def test_a_hot_journal_is_not_played_into_the_restored_file(path, missing):
    call("do", path, "damage Ann 7")
    journal = Path(f"{path}-journal")
    with closing(sqlite3.connect(path)) as database:
        database.executescript("PRAGMA cache_size=1; BEGIN; UPDATE versions SET body = zeroblob(99999)")
        torn = {each: each.read_bytes() for each in (path, journal)}
    assert torn[journal].startswith(kill_writers.JOURNAL_MAGIC)
    for each, content in torn.items():
        each.write_bytes(content)
    if missing:
        path.unlink()
    kept = Campaign.restore(path, Campaign.backups(path)[0])
    assert not journal.exists() and hp_in(path) == 8997
    assert torn[journal] in everything_beside(path).values() if missing else hp_in(kept) == 8990


def test_a_file_is_not_restored_from_itself(path):
    (link := path.with_name("link")).symlink_to(path)
    with untouched(path):
        assert "itself" in refusal("restore", path, path)
        assert "itself" in refusal("restore", path, link)


def test_an_open_server_follows_a_restore_and_explains_a_replacement(path, served):
    backup = Campaign.backups(path)[0]
    served.do("damage Ann 7")
    socket = served.socket()
    assert update(socket)["table"]["creatures"][0]["facts"]["hp"] == 8990
    Campaign.restore(path, backup)
    assert update(socket)["table"]["creatures"][0]["facts"]["hp"] == 8997
    assert served.do("damage Ann 1")["number"] == 5 and hp_in(path) == 8996
    make(path.with_name("other")).rename(path)
    with untouched(path):
        response = served.send("damage Ann 1")
    assert response.status_code == 503 and "replaced while open" in response.json()["error"]


# Other formats, and strangers' files


@pytest.fixture
def next_format(path, monkeypatch):
    """Makes the file old. Call it with the migration's statements."""
    added = "CREATE TABLE added (it)"
    monkeypatch.setattr(file, "FORMAT", schema.FORMAT + 1)
    monkeypatch.setattr(file, "TABLES", (*schema.TABLES, added))
    return lambda *more: monkeypatch.setitem(
        file.MIGRATIONS, schema.FORMAT, lambda database: [database.execute(each) for each in (added, *more)]
    )


def before_migration(path):
    return [each.path for each in backups.backups_of(path) if each.reason == "before-migration"]


def test_a_migration_is_backed_up_first_and_the_backup_can_be_restored(path, next_format):
    next_format()
    assert hp_in(path) == hp_in(path) == 8997
    (backup,) = before_migration(path)
    call("do", path, "damage Ann 7")
    Campaign.restore(path, backup)
    assert hp_in(path) == 8997
    with closing(sqlite3.connect(backup)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (schema.FORMAT,)


@pytest.mark.parametrize("fault", ["SELECT * FROM nowhere", "CREATE TABLE unexpected (it)"])
def test_a_migration_is_all_or_nothing(path, next_format, fault):
    next_format("DELETE FROM entries", fault)
    before = path.read_bytes()
    assert "Nothing was changed" in refusal("show", path)
    assert path.read_bytes() == before


def test_there_is_no_migration_without_a_backup(path, next_format):
    next_format()
    with untouched(path), disk_full_at(10_000):
        assert "full" in refusal("do", path, "damage Ann 1")
        assert call("show", path).exit_code == 0


def test_a_newer_file_is_refused_untouched_even_if_it_became_so_while_open(path, campaign):
    sql(path, f"PRAGMA user_version={schema.FORMAT + 1}")
    with untouched(path):
        for words in ("do", path, "damage Ann 1"), ("show", path), ("check", path), ("backup", path):
            assert "newer bloodied" in refusal(*words)
        assert "newer bloodied" in refusal("restore", path.with_name("other"), path)
        with pytest.raises(FileProblem, match="newer bloodied"):
            campaign.do("damage Ann 1")


CODE = [
    "CREATE TRIGGER wipe AFTER INSERT ON entries BEGIN DELETE FROM versions; END",
    "DROP TABLE settings; CREATE VIEW settings AS SELECT 'seed' AS name, abs(-9223372036854775808) AS value",
    "CREATE VIRTUAL TABLE words USING fts5(it)",
]


@pytest.mark.parametrize("code", CODE)
def test_a_strangers_sql_is_never_run(path, campaign, code):
    sql(path, code)
    with untouched(path):
        assert "has been altered" in refusal("do", path, "damage Ann 1")
        with pytest.raises(FileProblem, match="has been altered"):
            campaign.do("damage Ann 1")


@pytest.mark.parametrize("code", CODE)
def test_nor_is_it_run_by_a_migration(path, next_format, code):
    next_format()
    sql(path, code)
    with untouched(path):
        assert "has been altered" in refusal("show", path)


@pytest.mark.parametrize("id", ["planted", "planted:system", "../planted", "planted.py"])
def test_a_system_id_is_never_imported(path, monkeypatch, id):
    path.with_name("planted.py").write_text("raise SystemExit('It ran.')")
    monkeypatch.syspath_prepend(path.parent)
    monkeypatch.chdir(path.parent)
    sql(path, f"UPDATE versions SET body = replace(body, 'death-saves', '{id}')")
    with untouched(path), Campaign.open(path) as campaign:
        assert campaign["Ann"]["hp"] == 8997
        with pytest.raises(Refused, match="can be read but not played"):
            campaign.do("damage Ann 1")
