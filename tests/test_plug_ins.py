"""A system from another package plays everywhere, and a broken or missing one stops nothing else."""

import dataclasses
import json
import re
import runpy
import shlex
from fractions import Fraction

import pytest
from click.testing import CliRunner
from plug_ins import EXAMPLE, bloodied

from bloodied import Campaign, Refused, conformance, kit, run_script, solve_script
from bloodied.cli import main
from bloodied.engine import registry
from bloodied.web.forms.verb_forms import form_for
from bloodied.web.pages.campaigns.welcome import first_page
from bloodied.web.pages.creature.groups import form_for_several

DOCS = EXAMPLE.parent.parent / "docs"
DYING = """system grit
add Wren hp=12 grit=2
damage Wren 2d6+5
pass 3m
chance-of Wren dead=yes
"""
# 2d6+5 fells her in 21 of 36 ways. Then she fails three checks, each on 1 to 8.
DIES = Fraction(21, 36) * Fraction(8, 20) ** 3


def call(text):
    return CliRunner().invoke(main, shlex.split(text), catch_exceptions=False)


def said(text):
    result = call(text)
    assert result.exit_code == 0, result.output
    return result.output


def refusal(text):
    result = call(text)
    assert result.exit_code == 2
    (line,) = result.stderr.splitlines()
    return line


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / "new-system.md").read_text("utf-8"), re.DOTALL)


def test_the_tutorial_is_the_example():
    def files(*patterns):
        return [next(EXAMPLE.glob(pattern)).read_text("utf-8") for pattern in patterns]

    *parts, test = blocks("python")
    assert ["\n\n".join(parts), test] == files("src/*/__init__.py", "tests/test_*.py")
    assert blocks("toml") + blocks("text") == files("pyproject.toml", "src/*/rules.toml", "src/*/sample.txt")
    assert re.findall(r"^(?:from|import) bloodied.*", "".join(parts), re.MULTILINE) == ["from bloodied import kit"]


def test_the_reference_leaves_nothing_out():
    page = (DOCS / "kit.md").read_text("utf-8")

    def documented(heading):
        tables = re.findall(rf"^\| {heading} \|.*?\n\n", page, re.MULTILINE | re.DOTALL)
        return {name for table in tables for row in table.split("\n")[2:-2] for name in names(row.split("|")[1])}

    def names(cell):
        return re.findall(r"`(\w+)", cell)

    assert documented("Export") | {"Context"} == set(kit.__all__)
    assert documented("Field") == {field.name for field in dataclasses.fields(kit.System)}
    assert documented("On `Context`") >= {name for name in vars(kit.Context) if not name.startswith("_")}
    assert documented("Check") == {check.__name__ for check in conformance.CHECKS}


def test_the_examples_own_tests_pass(grit):
    tests = runpy.run_path(str(EXAMPLE / "tests" / "test_grit.py"))
    tests["test_it_conforms"]()
    tests["test_the_third_strike_kills"]()


def test_a_plug_ins_own_verb_and_field_win_in_forms_and_rosters(grit):
    own = 'class Attack(kit.Command, frozen=True):\n    cost: Annotated[int, kit.Whole("its cost")] = 1\n\n\n'
    grit.edit("__init__.py", "class Damage(", own + "class Damage(")
    grit.edit("__init__.py", "    verbs=(\n", "    verbs=(\n        kit.Verb(Attack, lambda ctx, you, it: you),\n")
    grit.edit(
        "__init__.py", "    grit: Annotated", '    aim: Annotated[int, kit.Whole("a skill")] = 0\n    grit: Annotated'
    )
    campaign, again = Campaign("grit"), Campaign("grit")
    campaign.do("add Wren hp=9 aim=3 ac=12")
    campaign.do("Wren 2")

    def controls(form):
        return [(each.name, each.value or each.hint) for group in form.groups.values() for each in group]

    table, wren = campaign.table(), campaign["Wren"].id
    assert controls(form_for(table, "attack", [wren])) == [("cost", "1")]
    assert [value for name, value in controls(form_for_several(table, [table.creatures[wren]])) if name == "aim"] == [
        "3"
    ]
    again.import_roster(campaign.export())
    assert (again["Wren"].sheet["aim"], again["Wren"].stats) == ("3", campaign["Wren"].stats)


def test_the_tutorial_plays_in_the_terminal(grit):
    _, *calls, _ = blocks("sh")[0].splitlines()
    _, hit, odds, waiting, rolled = (said(each.removeprefix("bloodied ")) for each in calls)
    assert "7 → 0 HP" in hit
    assert re.search(r"Left alone.*= 8/125\n.*A potion of 2d4\+2.* 0", odds)
    assert "Needs 9 or more" in waiting
    assert "0 → 1 HP" in rolled
    said("do try.bloodied undo")
    assert "Strike 1 of 3" in said("do try.bloodied roll Wren 8")
    assert "Strikes ●○○" in said("show try.bloodied")
    assert "difficulty" in said("rules gr-2")


def test_it_is_solved_exactly(grit):
    odds = solve_script(DYING)
    assert (odds.method, odds.answers[0].chance.fraction) == ("exact", DIES)
    harder = solve_script(DYING.replace("add", "option difficulty=13\nadd"))
    assert harder.answers[0].chance.fraction == Fraction(21, 36) / 8


def test_it_is_sampled_by_workers(site, tmp_path):
    (script := tmp_path / "dying.txt").write_text(DYING)
    odds = json.loads(bloodied(site, "odds", script, "--budget", "0", "--samples", "4000", "--json"))
    assert odds["method"] == "sampled"
    assert odds["answers"][0]["probability"] == pytest.approx(float(DIES), abs=0.012)  # Four standard errors.


UNLOADABLE = {
    "import": ("__init__.py", "STRIKES = 3", "raise RuntimeError('two\\nlines')", "RuntimeError: two lines"),
    "exit": ("__init__.py", "STRIKES = 3", "raise SystemExit(3)", "SystemExit"),
    "not a system": ("__init__.py", "kit.System(", "dict(", "not a System"),
    "another id": ("__init__.py", 'id="grit"', 'id="grot"', "not a System with that id"),
    "option with no default": ("__init__.py", "least=1)] = 11", "least=1)]", "difficulty"),
    "no catalogue": ("rules.toml", "", None, "catalogue cannot be read"),
    "not TOML": ("rules.toml", "[[rules]]", "[[rules", "catalogue cannot be read"),
    "not a catalogue": ("rules.toml", "title =", "name =", "title"),
    "no sample": ("sample.txt", "", None, "sample.txt is missing"),
}


@pytest.mark.parametrize("fault", UNLOADABLE)
def test_one_that_cannot_load_is_reported_and_stops_nothing(grit, tmp_path, fault):
    *edit, cause = UNLOADABLE[fault]
    grit.edit(*edit)
    line = refusal("new a.bloodied --system grit")
    assert line.startswith("The system grit is broken: ") and cause in line
    assert not (tmp_path / "a.bloodied").exists()
    listing = call("rules --json")
    assert (listing.exit_code, listing.stderr) == (0, f"{line}\n")
    assert "negative-hp" in json.loads(listing.stdout)["systems"]
    assert refusal("rules grit") == line
    said("rules NH-1 --json")
    page = first_page()
    assert "The system grit is broken" in page and 'value="negative-hp"' in page
    with Campaign("negative-hp") as other:
        other.do("option daily-healing=2")
        other.do("add Ox hp=4 int=2")
        assert "daily-healing" in other.house_rules()


STRIKE = "    strikes = you.strikes + 1"
FAULTY = {
    "verb": (STRIKE, "    strikes = 1 // 0", "damage all 1", r"ZeroDivisionError: .* \(__init__.py, line \d+\)"),
    "timer": ("    if ctx.check(", "    if {}['x'] and ctx.check(", "pass 1m", "KeyError"),
    "no state": ("    return kit.replace(you, strikes=strikes, dead=s", "    dict(dead=s", "damage Wren 1", "NoneType"),
    "ending": ("return strike(ctx, you)", "return ctx.end_with(lambda *_: 1 // 0, you)", "damage Wren 1", "Zero"),
    "create": ("State(sheet, sheet.hp)", "State(sheet)", "add Ash hp=3", "TypeError"),
    "timers": ('    if you.status == "dying"', "    if 1 // (you.hp - 1)", "heal Wren 1", "ZeroDivisionError"),
    "view": ("    strikes = () if", "    strikes = () if 1 // (you.hp - 1) and", "heal Wren 1", "ZeroDivisionError"),
}


@pytest.mark.parametrize("fault", FAULTY)
def test_a_rule_that_raises_is_one_line_and_changes_nothing(grit, fault):
    old, new, command, cause = FAULTY[fault]
    said("new a.bloodied --system grit --sample")
    said("do a.bloodied damage Wren 7")
    before = said("show a.bloodied --json"), said("log a.bloodied --json")
    grit.edit("__init__.py", old, new)
    assert re.search(f"The system grit is broken: .*{cause}", refusal(f"do a.bloodied {command}"))
    assert (said("show a.bloodied --json"), said("log a.bloodied --json")) == before
    said("do a.bloodied damage Moss 1")
    if fault not in ("view", "timers"):  # The solver draws nothing, and needs no timers unless time passes.
        for budget in 0, 1000:
            with Campaign.open("a.bloodied") as campaign, pytest.raises(Refused, match="grit is broken"):
                campaign.solve(f"{command}\nchance-of Wren dead=yes", budget=budget, samples=10)


def test_a_fault_is_never_taken_for_a_refusal(grit):
    grit.edit("__init__.py", STRIKE, "    strikes = 1 // 0")
    with pytest.raises(Refused, match="grit is broken"):
        run_script("system grit\nadd Wren hp=1\ndamage Wren 1\nrefused damage Wren 1")
    with pytest.raises(AssertionError, match="ZeroDivisionError was raised"):
        conformance.check("grit")


def test_a_plug_in_cannot_displace_one_of_our_systems(grit):
    points = next(grit.folder.glob("*.dist-info/entry_points.txt"))
    points.write_text(points.read_text() + "negative-hp = bloodied_grit:nothing\n")
    assert registry.system_named("negative-hp").title == "Negative HP"


def test_a_campaign_whose_plug_in_is_missing_can_be_read(grit):
    said("new a.bloodied --system grit --sample")
    said("do a.bloodied damage Wren 7")
    readers = [f"{verb} a.bloodied" for verb in ("show", "log", "recap", "party")]
    before = list(map(said, readers))
    grit.uninstall()
    for command in "heal Wren 1", "next", "strike 10":
        assert "can be read but not played until its system grit is installed" in refusal(f"do a.bloodied {command}")
    assert "read but not played" in refusal("odds a.bloodied Wren")
    assert list(map(said, readers)) == before
    said("do a.bloodied undo")  # It runs no rule.
    assert "7/12" in said("show a.bloodied")


def test_a_campaign_that_only_holds_its_options_plays_on_without_it(grit):
    grit.edit("__init__.py", "difficulty", "daily_healing")
    said("new a.bloodied --system negative-hp --sample")
    said("do a.bloodied option daily-healing=2")
    grit.uninstall()
    assert "5 → 7 HP" in said("do a.bloodied pass 1d")
    said("do a.bloodied undo")
    said("do a.bloodied undo")


def test_a_rule_that_writes_no_note_still_has_its_change_told(grit):
    grit.edit("__init__.py", '    kit.note_regained(ctx, "GR-4", amount, you.hp, hp, you.max_hp)\n', "")
    campaign = Campaign("grit")
    campaign.add("Wren", hp=12)
    campaign.damage("Wren", 5)
    assert str(campaign.heal("Wren", 2)) == "Wren: current HP 7 → 9."
    assert [(each.damage, each.healed) for each in campaign.recap(gm=True).creatures] == [(5, 2)]
    assert str(campaign.heal("Wren", 0)) == "Wren: Nothing changes."
