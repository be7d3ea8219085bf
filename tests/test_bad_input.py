"""What tools/fuzz.py has found, a short run of it, and text that would drive a terminal."""

import json
import re
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner
from fuzz import Fuzzer

import bloodied
from bloodied import Campaign, Refused, limits
from bloodied.campaign.reports.old_notes import _ROLL
from bloodied.cli import main
from bloodied.errors import Damaged

DRIVING = "\x1b]0;x\x07\x1b[2J\x9b2J\r\x08\u202e\u2066"
DRIVES = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
START = "system death-saves\nadd Ash hp=9\n"


@pytest.mark.parametrize("target", Fuzzer.TARGETS)
def test_a_short_run_of_the_fuzzer_finds_nothing(target, tmp_path):
    fuzzer = Fuzzer(0, tmp_path, seconds=None)
    fuzzer.run(target, 20 if target == "files" else 80)
    assert fuzzer.finds == {}
    assert fuzzer.outcomes[target, "accepted"] and fuzzer.outcomes[target, "refused"]


@pytest.mark.parametrize(
    "text",
    [
        f"wound-table.fire = {['a'] * 9 + ['@']}".replace("@", "\udcff"),
        "round-seconds = 0x" + "f" * 5000,
        "wound-table.fire = 0x" + "f" * 5000,
        "a." * 400_000 + "a = 1",
        "[" + "'a' . \"b\" ." * 80_000 + "a]",
    ],
    ids=["a surrogate", "a long number", "a long number for a list", "a deep key", "a deep section"],
)
def test_house_rules(text):
    with pytest.raises(Refused):
        bloodied.check_house_rules(text)


@pytest.mark.parametrize("body", ["repeat 90000\nheal Ash 1\nend", "repeat 90000\nend", "expect Ash hp=9\n" * 5000])
def test_all_that_a_loop_does_counts_against_it(body, monkeypatch):
    monkeypatch.setattr(limits, "LOOP_PASSES", 50)
    played = []
    with pytest.raises(Refused, match=r"^Line 3: the loop has not ended"):
        bloodied.run_script(f"{START}while Ash dead=no\n{body}\nend", on_entry=played.append)
    assert len(played) <= 52


def test_a_span_too_long_to_be_a_number():
    with pytest.raises(Refused):
        Campaign("death-saves").recap("1" * 4500)


def test_summing_up_a_day_does_not_backtrack():
    assert not _ROLL.fullmatch(": rolled " * 1000 + "1")


def test_repeated_headings_cannot_hide_rows_past_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "CREATURES", 5)
    with pytest.raises(Refused, match="too long"):
        Campaign("death-saves").import_roster("name,hp\nImp,3\n" + "name,hp\n" * 50 + "Ox,3\n")


@pytest.fixture
def path(tmp_path):
    with Campaign.new(tmp_path / "a.bloodied", "death-saves", seed=1) as campaign:
        for command in (
            *("add Zed hp=9 player note=Zed", "add Ox hp=30", "template ZedImp hp=3", "condition Zed Zed"),
            *("encounter start", "initiative all 3", "next", "damage Ox 2 Zed", "damage Zed 3", "amend 9 damage Zed 9"),
            "turn Zed",
        ):
            campaign.do(command)
    return tmp_path / "a.bloodied"


def alter(path, table, where, key, value):
    with closing(sqlite3.connect(path)) as file, file:
        file.execute(f"update {table} set body = json_set(body, ?, json(?)) where {where}", (key, json.dumps(value)))


@pytest.mark.parametrize(
    ("slot", "key", "value"),
    [
        ("creature 1.1", "$.id", "7"),
        ("creature 1.1", "$.system_id", "srd5"),
        ("scene", "$.turn", "7"),
        ("scene", "$.out_of_order", ["7"]),
        ("scene", "$.clock", -1),
        ("scene", "$.rulings.round_seconds", 0),
        ("card 1.1", "$.view.meters", []),
        ("card 1.1", "$.facts", {}),
    ],
)
def test_a_file_whose_slots_disagree_is_damaged(path, slot, key, value):
    alter(path, "versions", f"slot = '{slot}'", key, value)
    with pytest.raises(Damaged), Campaign.open(path) as campaign:
        campaign.check()


def test_a_correction_of_an_entry_that_is_not_in_force_is_damage(path):
    alter(path, "entries", "number = 10", "$.revision.target", 99)
    with pytest.raises(Damaged), Campaign.open(path) as campaign:
        campaign.do("strike 8")


def harmless_run(*arguments, typed=""):
    """`color` keeps click from stripping escapes, as it would not on a terminal."""
    result = CliRunner().invoke(main, list(map(str, arguments)), typed, catch_exceptions=False, color=True)
    assert not DRIVES.search(result.output_bytes.decode().replace("\r\n", "\n")), result.output
    return result


@pytest.mark.parametrize("bad", [*"\0\x1b\x07\x9b\u202e\u2066\udcff", DRIVING], ids=ascii)
def test_what_is_given_cannot_drive_the_terminal(path, bad, monkeypatch):
    monkeypatch.chdir(path.parent)
    word = f"a{bad}b"

    def file(text, name="given"):
        path.with_name(name).write_bytes(text.encode(errors="surrogateescape"))
        return name

    for command in "add {} hp=3", "set Ox name={}", "set Ox note={}", "condition Ox {}", "damage Ox 1 {}", "{}":
        assert harmless_run("do", path, command.format(word)).exit_code == 2
        harmless_run("run", file(START + command.format(word)))
        harmless_run("odds", file(START + command.format(word)))
    for text in f"name,hp\n{word},3", f"name,hp,{word},note\nImp,3,x,{word}", json.dumps({"name": word, word: 1}):
        harmless_run("import", path, file(text))
    for text in f'"{word}" = 1', f"round-seconds = {json.dumps(word)}", f"wound-table.fire = {json.dumps([word] * 10)}":
        harmless_run("run", file(START), "--house-rules", file(text, "rules"))
    if bad != "\0":  # No argument can hold one.
        harmless_run("new", word, "--system", "death-saves")
        for arguments in ("show", word + "x"), ("run", word), ("recap", path, word), (word,), (f"--{word}",):
            harmless_run(*arguments)
        harmless_run("show", path, f"--{word}")
        harmless_run("show", path, word)


@pytest.mark.parametrize("bad", [DRIVING, "\udcff"], ids=ascii)
@pytest.mark.parametrize(
    "call",
    [
        *("show", "show --json", "log", "log --steps", "log --json", "recap all", "party", "export", "check", "play"),
        *("export --templates", "do heal all 1", "do undo", "do strike 8", "do heal nobody 1", "odds Z"),
    ],
)
def test_what_a_file_holds_cannot_drive_the_terminal(path, call, bad):
    with closing(sqlite3.connect(path)) as file, file:
        for table in "versions", "entries":
            file.execute(f"update {table} set body = replace(body, 'Zed', ?)", (json.dumps(f"Z{bad}d")[1:-1],))
    name, *others = call.split()
    result = harmless_run(name, path, *others, typed="heal all 1\nshow\nlog\nheal nobody 1\n")
    assert "--help" not in result.output
    assert result.exit_code == (2 if "nobody" in call or bad != DRIVING else 0)


def test_a_refusal_is_one_line_whatever_it_repeats(path):
    alter(path, "versions", "slot = 'creature 1.1'", "$.system_id", "a\rb\nc")
    with pytest.raises(Refused) as refusal, Campaign.open(path) as campaign:
        campaign.do("next")
    assert "its system a b c is installed" in str(refusal.value)


def test_a_stored_report_that_says_nothing_is_still_shown(path):
    alter(path, "entries", "number = 1", "$.reports[0].notes", [])
    assert harmless_run("log", path).exit_code == 0


def test_a_condition_with_less_than_no_time_left_is_damage(path):
    with Campaign.open(path) as campaign:
        campaign.do("condition Ox Hexed for=2r")
        slot = f"slot = 'creature {campaign['Ox'].id}' AND entry = {campaign.version}"
    alter(path, "versions", slot, "$.conditions[#-1].anchor.turns", -1)
    with pytest.raises(Damaged), Campaign.open(path) as campaign:
        campaign.check()


def test_a_prepared_creature_whose_name_was_altered_still_comes_in_numbered(path):
    with Campaign.open(path) as campaign:
        campaign.do("add Orc hp=5 count=2 in=Crypt")
    alter(path, "versions", "slot = 'prepared'", "$[0].creatures[0].name", "Or")
    with Campaign.open(path) as campaign:
        campaign.do("encounter join Crypt")
        assert [card.name for card in campaign.view().creatures if card.name.startswith("Or")] == ["Orc1", "Orc2"]
