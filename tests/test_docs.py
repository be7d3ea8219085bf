"""The manual's examples run, its links lead somewhere, and its generated pages are current."""

import doctest
import re
import shlex
from pathlib import Path

import make_docs
import pytest
from click.testing import CliRunner

import bloodied
from bloodied.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def pages_with(language):
    found = [page for page in PAGES if f"```{language}\n" in page.read_text("utf-8")]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.stem)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pages_with("pycon")
def test_python_examples_print_what_they_show(page):
    example = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)
    assert result.attempted
    assert not result.failed


@pages_with("console")
def test_terminal_examples_print_what_they_show(page):
    """`$ cat FILE` makes the file that it shows."""
    checker = doctest.OutputChecker()
    for call in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, _, shown = call.partition("\n")
        program, *arguments = shlex.split(command)
        if program == "cat":
            Path(arguments[0]).write_text(shown, "utf-8")
            continue
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert checker.check_output(shown, result.output, doctest.ELLIPSIS), f"{command}\n{result.output}"


@pages_with("bloodied")
def test_script_examples_pass(page):
    for script in blocks(page, "bloodied"):
        assert bloodied.run_script(script, strict=True).creatures


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_generated_pages_are_current():
    stale = [path.name for path, text in make_docs.pages().items() if path.read_text("utf-8") != text]
    assert stale == [], "Run: python tools/make_docs.py"


def test_the_fifth_edition_tables_can_be_entered_as_shown():
    rows = re.findall(r"^\| .*? \| (`.*) \|$", (ROOT / "docs" / "fifth-edition.md").read_text("utf-8"), re.MULTILINE)
    party = [f"add {name} hp=30 player" for name in ("Bryn", "Cora", "Dov", "Eda")]
    start = ["system srd5", *party, "add Cultist hp=9", "concentrate Dov,Eda Spell", "damage Cora 30"]
    for row in rows:
        shown = re.findall(r"`(.*?)`", row)
        commands = [each if re.match(r"[a-z-]+ ([A-Z]|party)", each) else f"add It hp=9 {each}" for each in shown]
        assert bloodied.run_script("\n".join([*start, *commands]), seed=1).creatures
    assert len(rows) > 20
