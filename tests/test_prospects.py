"""Odds from a campaign as it stands, sweeps, pictures and `bloodied odds`. Each figure is worked from the rules."""

import csv
import json
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner
from playing import played

from bloodied import Campaign, Invalid, Refused, plot, solve_script, sweep_script
from bloodied.cli import main

# A save fails on 9 faces, succeeds on 10 and gives 1 HP on one. Two failures kill, unless three successes come first.
FAIL, SUCCEED = Fraction(9, 20), Fraction(1, 2)
DIES = FAIL**2 * (1 + 2 * SUCCEED + 3 * SUCCEED**2)
STABLE = SUCCEED**3 * (1 + 3 * FAIL)
SAVES = "system death-saves\nadd Kara hp=18\ndamage Kara 18\npass 1m\nchance-of Kara dead=yes\nspread-of Kara status"
DOWN = ("Kara 5", "Kara 5", "Kara 5", "Kara 3")
"""Each hit is under the Wound Threshold of 18 HP."""
HERO = "add Kara con=14 spirit=16 hp=40"


def shares(spread):
    return {value: chance.fraction for value, chance in spread.items()}


def call(*words, status=0):
    result = CliRunner().invoke(main, ["odds", *map(str, words)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    Path("saves.txt").write_text(SAVES, "utf-8")


@pytest.fixture
def game():
    with Campaign.new("game", "death-saves") as campaign:
        played("", "add Kara hp=18", "add Dov hp=9", *DOWN, campaign=campaign)
    return "game"


def test_the_dying_left_alone():
    alone = played("death-saves", "add Kara hp=18", *DOWN).prospects("kara").courses[0]
    assert (alone.label, alone.method) == ("Left alone", "exact")
    assert alone.dies.fraction == DIES == Fraction(891, 1600)
    assert (alone.settled.stable.fraction, alone.settled.up.fraction) == (STABLE, 1 - DIES - STABLE)
    assert [fate.dead.fraction for fate in alone.rounds] == [0, 0, FAIL**2, FAIL**2 * (1 + 2 * SUCCEED), DIES]


def test_each_kind_of_help():
    prospects = played("death-saves", "add Kara hp=18 might=4", *DOWN).prospects("Kara", bonus=3, potion="1d4")
    _, aid, points, potion = prospects.courses
    # Against 12 at +3, 12 faces succeed, 4 miss, and 4 miss by 5 or more: the next save is the lower of two.
    fail, succeed = 1 - Fraction(11, 20) ** 2, Fraction(11**2 - 1, 400)
    fated = fail * FAIL * (1 + SUCCEED + SUCCEED**2) + succeed * FAIL**2 * (1 + 2 * SUCCEED)
    assert (aid.label, aid.dies.fraction) == ("First aid at +3, once", (DIES + fated) / 5)
    assert points.dies.fraction == Fraction(7, 20) ** 2 * (1 + 2 * SUCCEED + 3 * SUCCEED**2)
    assert (potion.label, potion.dies.fraction) == ("A potion of 1d4", 0)
    assert prospects.assumptions


@pytest.mark.parametrize(
    ("system", "commands", "forecast"),
    [
        ("negative-hp", ["option daily-healing=2", "add Kara hp=10 wis=9", "Kara 7"], "whole on day 4"),
        ("negative-hp", ["option daily-healing=1", "add Kara hp=50 wis=9", "Kara 30"], "whole on day 30"),
        ("negative-hp", ["option daily-healing=1", "add Kara hp=500 wis=9", "Kara 300"], "not whole within 120 days"),
        ("negative-hp", ["add Kara hp=10 wis=9", "Kara 7"], "never heals"),
        ("negative-hp", ["add Kara hp=10 wis=9"], "whole now"),
        ("death-saves", ["add Kara hp=60", "Kara 19", "Kara 14"], "whole on day 3"),
        ("mortal-wounds", [HERO, "Kara 15"], "whole on day 2"),
        ("mortal-wounds", [HERO, "attribute-damage Kara spirit 15"], "whole on day 15"),
        ("mortal-wounds", [HERO, "effect Kara Acid continuous=30:acid"], "dies on day 1"),
    ],
)
def test_forecasts(system, commands, forecast):
    assert played(system, *commands).prospects("Kara").courses[0].forecast == forecast


def test_the_number_that_an_open_question_shows_agrees_with_the_odds():
    campaign = played("negative-hp", "add Al hp=10 wis=15 player", "Al 14")
    assert campaign["Al"].question.need == "Needs 9 or less"  # 6 tenths of 15
    prospects = campaign.prospects("Al")
    assert prospects.courses[0].rounds[0].up.fraction == Fraction(9, 20)
    assert any("open roll" in each for each in prospects.assumptions)
    assert shares(campaign.solve("spread-of Al conscious").answers[0].spread)[True] == Fraction(9, 20)
    with pytest.raises(Refused, match="open question"):
        campaign.blow("Al", "3")


def test_what_waits_behind_a_question_comes_first():
    campaign = played("negative-hp", "add Al hp=10 wis=15 player", "Al 14", "damage Al 1")
    assert campaign.solve("chance-of Al conscious=yes").answers[0].chance.fraction == Fraction(9 * 7, 400)


@pytest.mark.parametrize("last", ["turn Kara", "pass 1h", "sleep Dov 8h"])
def test_an_open_save_or_stopped_time_changes_neither_the_odds_nor_the_campaign(last):
    campaign = played("death-saves", "add Kara hp=18 player", "add Dov hp=9", *DOWN, last)
    before = campaign.table(), campaign.view(), campaign.log()
    assert campaign["Kara"].question
    assert campaign.prospects("Kara").courses[0].dies.fraction == DIES
    assert campaign.solve("pass 1m\nchance-of Kara dead=yes").answers[0].chance.fraction == DIES
    assert campaign.blow("Dov", "1").hurts.fraction == 1
    assert (campaign.table(), campaign.view(), campaign.log()) == before


def test_a_blow():
    """Two points of armor leave 4 to 14. A third of 12 HP wounds, and 12 fells: 10 or more on the dice."""
    campaign = played("death-saves", "add Kara hp=12 armor=2", "add Orc hp=12 armor=2 death-saves=0")
    blow = campaign.blow("Kara", "2d6+4 slashing")
    assert [each.fraction for each in (blow.hurts, blow.wounds, blow.fells, blow.kills)] == [1, 1, Fraction(1, 6), 0]
    assert shares(blow.hp) == {0: Fraction(6, 36)} | {10 - n: Fraction(6 - abs(n - 7), 36) for n in range(2, 10)}
    assert campaign.blow("Orc", "2d6+4 chance=50%").kills.fraction == Fraction(1, 12)
    light = campaign.blow("Kara", "d8")
    assert (light.hurts.fraction, light.wounds.fraction) == (Fraction(6, 8), Fraction(3, 8))


@pytest.mark.parametrize(
    "ask",
    [
        lambda campaign: campaign.blow("Kara", "2d"),
        lambda campaign: campaign.blow("Kara", ""),
        lambda campaign: campaign.prospects("Nobody"),
        lambda campaign: campaign.prospects("all"),
        lambda campaign: campaign.prospects("Kara", potion="red"),
        lambda campaign: campaign.solve("# nothing"),
        lambda campaign: campaign.solve("Kara 1", samples=0),
        lambda campaign: campaign.solve("Kara 1", budget=-1),
    ],
)
def test_bad_input_is_refused(ask):
    with pytest.raises(Invalid):
        ask(played("death-saves", "add Kara hp=18", "add Dov hp=9"))


def test_a_sweep_of_a_field_and_an_option():
    """Six seconds are one round or two, and each round is a save."""
    sweep = sweep_script(SAVES.replace("1m", "6s"), {"Kara.death-saves": [1, 2], "round-seconds": [6, 3]})
    assert {case.values: case.odds.answers[0].chance.fraction for case in sweep.cases} == {
        ("1", "6"): FAIL,
        ("1", "3"): FAIL + SUCCEED * FAIL,
        ("2", "6"): 0,
        ("2", "3"): FAIL**2,
    }


@pytest.mark.parametrize("vary", [{"Nobody.hp": [1]}, {"Kara.hpp": [1]}, {"nope": [1]}, {"Kara.hp": range(1, 10**9)}])
def test_a_bad_sweep_is_refused(vary):
    with pytest.raises(Invalid):
        sweep_script(SAVES, vary)


@pytest.mark.parametrize(
    ("result", "labels"),
    [
        (lambda: solve_script(SAVES), ["Probability", "Spread of Kara status", "55.69%"]),
        (lambda: solve_script(SAVES, budget=0, samples=50), ["Sampled over 50 runs"]),
        (lambda: sweep_script(SAVES, {"Kara.death-saves": [1, 2]}), ["Kara.death-saves", "Kara dead=yes"]),
        (lambda: played("death-saves", "add Kara hp=18", *DOWN).prospects("Kara"), ["Rounds from now", "Left alone"]),
        (lambda: played("death-saves", "add Kara hp=18").blow("Kara", "d20"), ["d20 on Kara", "fells"]),
    ],
)
def test_plots_are_labelled(result, labels):
    plot(result(), "odds.svg")
    picture = Path("odds.svg").read_text("utf-8")
    assert [label for label in labels if label not in picture] == []


def test_the_program_answers_a_script():
    shown = call("saves.txt")
    assert "55.69%  = 891/1600" in shown
    assert shown.endswith("Exact.\n")
    assert json.loads(call("saves.txt", "--json"))["answers"][0] == {
        "question": "Kara dead=yes",
        "probability": 0.556875,
        "fraction": "891/1600",
    }
    rows = list(csv.DictReader(call("saves.txt", "--csv").splitlines()))
    assert [(row["value"], float(row["probability"])) for row in rows] == [
        ("", 0.556875),
        ("dead", 0.556875),
        ("ok", float(1 - DIES - STABLE)),
        ("stable", float(STABLE)),
    ]


def test_the_program_says_when_it_sampled():
    shown = call("saves.txt", "--budget", 0, "--samples", 300, "--seed", 7)
    assert "300 runs with seed 7" in shown
    assert "Exact" not in shown


def test_the_program_sweeps():
    words, one = ("saves.txt", "--vary", "Kara.death-saves=1..2"), FAIL * (1 + SUCCEED + SUCCEED**2)
    cases = json.loads(call(*words, "--json"))["cases"]
    assert [(each["values"]["Kara.death-saves"], Fraction(each["answers"][0]["fraction"])) for each in cases] == [
        ("1", one),
        ("2", DIES),
    ]
    assert "78.75%" in call(*words)
    assert "1,Kara dead=yes,,0.7875," in call(*words, "--csv")


def test_the_program_reads_a_campaign_and_leaves_it_alone(game):
    before = Path(game).read_bytes()
    assert "891/1600" in call(game, "Kara")
    courses = json.loads(call(game, "Kara", "--bonus", 11, "--potion", "d4", "--json"))["courses"]
    assert [(each["label"], each["dies"]["fraction"]) for each in courses] == [
        ("Left alone", "891/1600"),
        ("First aid at +11, once", "0/1"),
        ("A potion of 1d4", "0/1"),
    ]
    assert json.loads(call(game, "Dov", "--blow", "d10", "--json"))["fells"]["fraction"] == "1/5"
    assert "20.00%" in call(game, "Dov", "--blow", "d10")
    Path("on.txt").write_text("pass 1m\nchance-of Kara dead=yes", "utf-8")
    assert "891/1600" in call("on.txt", "--campaign", game)
    assert Path(game).read_bytes() == before


@pytest.mark.parametrize(("name", "start"), [("odds.png", b"\x89PNG"), ("odds.PDF", b"%PDF")])
def test_the_program_plots(name, start):
    call("saves.txt", "--plot", name)
    assert Path(name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("saves.txt --plot odds.gif", ".png"),
        ("saves.txt --blow 3", "--blow"),
        ("saves.txt --vary hp", "what to vary"),
        ("saves.txt --vary Kara.hp=5..1", "not a range from low to high"),
        ("saves.txt --vary Kara.hp=1,2 --campaign game", "empty table"),
        ("game Kara --csv", "not for one creature"),
        ("missing.txt", "missing.txt"),
    ],
)
def test_the_program_refuses(words, reason):
    assert reason in call(*words.split(), status=2)


@pytest.mark.parametrize(
    ("system", "commands"),
    [
        ("srd5", ["add T hp=84 regeneration=10", "effect T Cut ongoing=1d4"]),
        ("mortal-wounds", ["add T con=14 spirit=10 hp=84 regeneration=10", "effect T Cut continuous=1d4"]),
    ],
)
def test_one_that_bleeds_and_regenerates_for_ever_is_followed_for_ten_minutes_and_says_so(system, commands):
    left_alone = played(system, *commands).prospects("T").courses[0]
    assert (left_alone.dies.probability, left_alone.forecast.partition(",")[0]) == (0, "never settles")


def test_one_whose_bleeding_will_stop_is_followed_for_days():
    campaign = played("srd5", "add T hp=84 regeneration=10", "effect T Cut ongoing=1d4 for=3r")
    assert "never settles" not in campaign.prospects("T").courses[0].forecast
