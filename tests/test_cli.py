"""The terminal program."""

import json
import os
import re
import select
import subprocess
import sys
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from bloodied import Campaign, system_ids
from bloodied.cli import main

PROGRAM = [sys.executable, "-m", "bloodied"]
COLOUR = re.compile(r"\x1b\[(?:\d+;)*(?:3[0-8]|9[0-7])(?:;\d+)*m")
needs_pty = pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")


def call(*words, status=0, **how):
    result = CliRunner().invoke(
        main, [str(word) for word in words], catch_exceptions=False, prog_name="bloodied", **how
    )
    assert result.exit_code == status, result.output
    return result


def document(*words):
    return json.loads(call(*words, "--json").stdout)


def facts(table, name):
    return next(creature["facts"] for creature in table["creatures"] if creature["name"] == name)


@pytest.fixture(autouse=True)
def own_surroundings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "HOME", "XDG_STATE_HOME":
        monkeypatch.setenv(name, str(tmp_path))
    for name in "NO_COLOR", "FORCE_COLOR":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("PROMPT_TOOLKIT_NO_CPR", "1")


@pytest.fixture
def file(tmp_path):
    with Campaign.new(tmp_path / "game", "mortal-wounds") as campaign:
        campaign.do("add Kara con=14 spirit=12 multiplier=4 player")
    return tmp_path / "game"


@pytest.fixture
def script(tmp_path):
    def script(*lines):
        (tmp_path / "script.txt").write_text("\n".join(["system death-saves", "add Ogre hp=9000", *lines]))
        return tmp_path / "script.txt"

    return script


@pytest.mark.parametrize("name", main.commands)
def test_every_call_is_listed_and_has_help(name):
    assert re.search(rf"^  {name}  +\w", call("--help").stdout, re.MULTILINE)
    assert f"Usage: bloodied {name}" in call(name, "--help").stdout


def test_version():
    assert re.search(r"bloodied.* \d+\.\d+", call("--version").stdout)


def test_new_makes_an_empty_campaign_with_no_entries():
    call("new", "game", "--system", "body-parts")
    assert (document("show", "game")["creatures"], document("log", "game")["entries"]) == ([], [])


@pytest.mark.parametrize("system", system_ids())
def test_each_sample_fight_can_be_made_and_shown(system):
    call("new", "game", "--system", system, "--sample")
    names, shown = [each["name"] for each in document("show", "game")["creatures"]], call("show", "game").stdout
    assert names and all(name in shown for name in names)


def test_do_explains_the_command_and_saves_it(file):
    result = call("do", file, "damage", "Kara", "60")
    assert ("56 → −4" in result.stdout, "MW-" in result.stdout, result.stderr) == (True, True, "")
    kara = facts(document("show", file), "Kara")
    assert (kara["hp"], kara["max-hp"]) == (-4, 56)
    assert kara["dead"] is False


def test_do_takes_one_string_or_words_that_the_shell_unquoted(file):
    call("do", file, "add", "Old Tom", "con=10", "spirit=10", "hp=20")
    call("do", file, 'damage "Old Tom" 3')
    call("do", file, "Old Tom", "+1")
    call("do", file, "initiative", "Old Tom", "-2")
    tom = document("show", file)["creatures"][1]
    assert (tom["name"], tom["facts"]["hp"], tom["initiative"]) == ("Old Tom", 18, -2)


def test_a_dry_run_leaves_the_file_alone(file):
    before = file.read_bytes()
    assert "56 → 51" in call("do", "--dry-run", file, "Kara", "5").stdout
    assert file.read_bytes() == before


def test_a_question_says_what_is_needed_and_how_to_answer(file):
    call("do", file, "Kara 61")
    for shown in call("do", file, "turn Kara").stdout, call("show", file).stdout:
        assert "Needs 16" in shown and "roll Kara" in shown
    assert document("do", file, "roll Kara 16")["questions"] == {}
    assert facts(document("show", file), "Kara")["stable"] is True


def test_temporary_hp_and_nonlethal_damage_show_alike_as_text_and_json(file):
    call("do", file, "Kara 5 nonlethal")
    call("do", file, "effect Kara Ward temp=8")
    kara, shown = facts(document("show", file), "Kara"), call("show", file).stdout
    assert (kara["hp"], kara["temp"], kara["nonlethal"]) == (56, 8, 5)
    assert all(text in shown for text in ("56/56", "8 temp", "5 nonlethal"))


def test_log_numbers_the_entries(file):
    call("do", file, "Kara 5")
    call("do", file, "undo")
    assert re.findall(r"^(\d+)\. (\w+).*?( \(undone\))?$", call("log", file).stdout, re.MULTILINE) == [
        ("1", "add", ""),
        ("2", "Kara", " (undone)"),
        ("3", "undo", ""),
    ]
    assert [entry["number"] for entry in document("log", file, "--last", 2)["entries"]] == [2, 3]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["new", "game", "--system", "death-saves"], "already exists"),
        (["new", "other", "--system", "death-save"], "death-saves"),
        (["new", "nowhere/other", "--system", "death-saves"], "cannot be made"),
        (["do", "game", "damge", "Kara", "5"], "'damage'"),
        (["do", "game", "revive", "Kara", "--json"], "Not dead"),
        (["do", "game"], "COMMAND"),
        (["do", "missing", "next"], "missing"),
        (["show", "missing"], "missing"),
        (["show", "."], "no file"),
        (["log", "game", "--last", "0"], "--last"),
        (["play", "missing"], "missing"),
        (["run", "missing"], "missing"),
        (["run", "game"], "not a text file"),
        (["rules", "death-save"], "death-saves"),
        (["rules", "death-saves", "DS-99"], "DS-99"),
        (["shwo"], "shwo"),
    ],
)
def test_a_refusal_is_one_line_on_stderr_with_status_2(file, words, said):
    before, result = (file.read_bytes(), sorted(file.parent.rglob("*"))), call(*words, status=2)
    assert (result.stdout, len(result.stderr.splitlines())) == ("", 1)
    assert said in result.stderr
    assert (file.read_bytes(), sorted(file.parent.rglob("*"))) == before


def test_run_plays_a_script(script):
    path = script("Ogre 1d6 rolls=4", "expect Ogre hp=8996", "refused revive Ogre")
    assert "8996/9000" in call("run", path, "--strict").stdout
    assert facts(document("run", path), "Ogre")["hp"] == 8996


def test_run_repeats_itself_with_a_seed(script):
    one, again, other = (document("run", script("Ogre 2d1000"), "--seed", seed) for seed in (1, 1, 2))
    assert one == again != other


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("expect Ogre hp=1", 1),
        ("refused Ogre 1", 1),
        ("revive Ogre", 2),
        ("expect Ogre luck=1", 2),
        ("Ogre 1d6", 2),
        ("undo", 2),
    ],
)
def test_run_names_the_line_that_failed(script, line, status):
    result = call("run", script("# A comment.", line), "--strict", "--json", status=status)
    assert (result.stdout, result.stderr[:7]) == ("", "Line 4:")


def test_rules_shows_the_systems_one_system_or_one_rule():
    listing = call("rules").stdout
    assert all(id in listing for id in system_ids())
    assert set(re.findall(r"NH-\d+", call("rules", "negative-hp").stdout)) == {f"NH-{n}" for n in range(1, 11)}
    assert "Wound Threshold" in call("rules", "death-saves", "ds-4").stdout
    assert document("rules", "DS-4")["id"] == "DS-4"


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_completion_prints_a_script_for_the_shell(shell):
    assert f"_BLOODIED_COMPLETE={shell}_complete" in call("completion", shell).stdout


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sho", ["show"]),
        ("new other --system neg", ["negative-hp"]),
        ("do game dam", ["damage"]),
        ("do game damage K", ["Kara"]),
        ("do game rest Kara lo", ["long"]),
        ("do missing dam", []),
    ],
)
def test_the_shell_is_offered_calls_systems_verbs_and_names(file, typed, offered):
    env = {
        "_BLOODIED_COMPLETE": "bash_complete",
        "COMP_WORDS": f"bloodied {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert [line.partition(",")[2] for line in call(env=env).stdout.split()] == offered


def test_play_reads_a_pipe_and_goes_on_after_a_refusal(file):
    result = call(
        "play", file, input="Kara 5\ndamge Kara 1\nhelp heal\nrules MW-2\nlog 1\nshow Kara\nKara 2\nquit\nKara 9\n"
    )
    assert ("'damage'" in result.stderr, len(result.stderr.splitlines())) == (True, 1)
    assert "mundane" in result.stdout and "wound-step" in result.stdout
    assert facts(document("show", file), "Kara")["hp"] == 49


class Terminal:
    def __init__(self, descriptor):
        self.descriptor = descriptor

    def type(self, keys):
        os.write(self.descriptor, keys.encode())

    def read(self, until=None):
        """What is printed up to the given texts, in order, or else up to the end."""
        seen = b""
        while not (until and re.search(".*".join(map(re.escape, until)).encode(), seen, re.DOTALL)):
            assert select.select([self.descriptor], [], [], 30)[0], f"It hangs after: {seen}"
            try:
                more = os.read(self.descriptor, 65536)
            except OSError:
                more = b""
            if not more:
                assert not until, f"It ended after: {seen}"
                break
            seen += more
        return seen.decode(errors="replace")


@contextmanager
def terminal(*words):
    ours, theirs = os.openpty()
    with subprocess.Popen([*PROGRAM, *words], stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        try:
            yield Terminal(ours)
            assert process.wait(60) == 0
        finally:
            process.kill()
            os.close(ours)


@needs_pty
@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)])
def test_a_terminal_gets_colour_unless_it_declines(file, monkeypatch, env, coloured):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    with terminal("show", file) as screen:
        shown = screen.read()
    assert "56/56" in shown
    assert bool(COLOUR.search(shown)) == coloured


def test_a_pipe_gets_utf_8_and_no_escape_codes(file, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    shown = subprocess.run([*PROGRAM, "do", file, "Kara 5"], capture_output=True, check=True).stdout.decode()
    assert "56 → 51" in shown and "\x1b" not in shown


@needs_pty
def test_play_at_a_terminal_completes_recalls_and_saves(file):
    prompt = "\x1b[?2004h"  # Bracketed paste is switched on each time that the prompt starts reading.
    with terminal("play", file) as screen:
        screen.read(["56/56", prompt])
        screen.type("damage Ka")
        screen.read(["Kara"])
        screen.type("\t 5\r")
        screen.read(["51/56", prompt])
        screen.type("dropped\x03")
        screen.read([prompt])
        screen.type("\x1b[A")
        screen.read(["Kara 5"])
        screen.type("\r")
        screen.read(["46/56", prompt])
        screen.type("\x04")
        screen.read()
    assert [entry["text"] for entry in document("log", file)["entries"][1:]] == ["damage Kara 5"] * 2


def test_an_unforeseen_fault_is_one_line_and_saves_nothing(file, monkeypatch):
    monkeypatch.delenv("BLOODIED_TRACEBACK")
    monkeypatch.setattr("bloodied.store.Store._write_slots", lambda *_: 1 / 0)
    before, result = file.read_bytes(), call("do", file, "pass", "1h", status=2)
    assert "ZeroDivisionError" in result.stderr
    assert (len(result.stderr.splitlines()), file.read_bytes()) == (1, before)
