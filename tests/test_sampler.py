"""Sampling, when a script is past the budget for an exact answer."""

import subprocess
import sys
import time

import pytest

from bloodied import ExpectationFailed, Invalid, limits, solve_script, system_ids
from bloodied.conformance.random_scripts import random_case
from bloodied.odds import batches
from bloodied.odds.json_output import result_json
from bloodied.odds.sampler import Sampler

ALBERT = "system negative-hp\nadd Al hp=10 wis=10\n"
FIGHT = f"{ALBERT}repeat 3\ndamage Al 1d8 chance=60%\nend\nchance-of Al dead=yes\nspread-of Al hp"


@pytest.mark.parametrize("system", system_ids())
def test_intervals_cover_the_exact_answer_at_their_stated_rate(system):
    """One interval from each sample, so that the trials are independent.

    At 100 runs and a chance from 0.1 to 0.9, Wilson's interval covers 93% to 97% of the time, by the chance. The
    bounds are where 400 such trials would fall but for about one time in a thousand.
    """
    trials, seed = [], 100
    while len(trials) < 400:
        seed += 1
        oracle = random_case(system, seed, pieces=8, plays=250)
        spreads = [(at, each) for at, each in enumerate(oracle.answers) if isinstance(each, dict)]
        open_ = [(at, value, share) for at, each in spreads for value, share in each.items() if 0.1 <= share <= 0.9]
        if not open_:
            continue
        at, value, exact = open_[seed % len(open_)]
        commands = [line for line in oracle.lines if not line.startswith(("spread-of", "chance-of"))]
        question = [line for line in oracle.lines if line.startswith(("spread-of", "chance-of"))][at]
        for _ in range(80):
            odds = solve_script("\n".join([*commands, question]), budget=0, samples=100, seed=len(trials))
            chance = odds.answers[0].spread.get(value)
            assert odds.method == "sampled"
            trials.append(bool(chance) and chance.low <= exact <= chance.high)
    assert 355 <= sum(trials) <= 396


def test_a_sample_is_never_called_exact_even_when_every_run_agrees():
    odds = solve_script(f"{ALBERT}damage Al d4\nchance-of Al dead=yes\nspread-of Al dead", budget=0, samples=50, seed=3)
    document = result_json(odds)
    assert (document["method"], document["samples"], document["seed"]) == ("sampled", 50, 3)
    never, (always,) = document["answers"][0], document["answers"][1]["spread"]
    assert "fraction" not in never | always
    margin = 1.96**2 / (50 + 1.96**2)
    assert (never["low"], never["high"]) == pytest.approx((0, margin), abs=1e-4)
    assert (always["low"], always["high"]) == pytest.approx((1 - margin, 1), abs=1e-4)


def test_a_seed_gives_the_same_answer_each_time():
    first, again, other, negative = (solve_script(FIGHT, budget=0, samples=2000, seed=n).answers for n in (5, 5, 6, -5))
    assert first == again
    assert other != first != negative


def test_progress_is_reported_only_for_a_sample():
    told = []
    solve_script(FIGHT, progress=lambda *each: told.append(each))
    assert not told
    solve_script(FIGHT, budget=0, samples=200_000, progress=lambda *each: told.append(each))
    assert len(told) > 5
    assert told == sorted(set(told))
    assert told[-1] == (200_000, 200_000)


def test_skips_are_counted():
    (skipped,) = solve_script(f"{ALBERT}kill Al chance=25%\nheal Al 1", budget=0, samples=2000).skipped
    assert (skipped.line, skipped.times) == (4, pytest.approx(0.25, abs=0.05))


def test_a_group_passes_over_one_that_can_make_no_sense_of_it():
    script = f"{ALBERT}add Bo system=body-parts hp=90\ndamage all 1 slashing chance=50%\nchance-of Al hp=9"
    assert solve_script(script, budget=0, samples=400).answers[0].chance.probability == pytest.approx(0.5, abs=0.1)


def test_a_failed_expectation_is_noticed():
    with pytest.raises(ExpectationFailed, match="Line 4"):
        solve_script(f"{ALBERT}damage Al d4\nexpect Al hp>6", budget=0, samples=200)


def test_a_loop_is_only_said_to_outlast_the_limit():
    with pytest.raises(Invalid, match=r"Line 3: .* may never end.* outlasts 5,000 passes"):
        solve_script(f"{ALBERT}while Al dead=no\nheal Al d2\nend", budget=0, samples=3)


@pytest.mark.parametrize(
    ("add", "name", "mean", "within"), [("hp=200d1000", "G", 100_100, 2_500), ("hp=2d8 count=150", "G150", 9, 2)]
)
def test_hp_with_too_many_outcomes_to_list_are_rolled(add, name, mean, within):
    odds = solve_script(f"{ALBERT}add G wis=3 {add}\nspread-of {name} hp", budget=0, samples=60)
    assert odds.samples == 60
    assert odds.answers[0].mean == pytest.approx(mean, abs=within)


def test_a_run_that_outlasts_all_patience_is_one_clear_line(monkeypatch):
    monkeypatch.setattr(batches, "PATIENCE", 0.05)
    with pytest.raises(Invalid, match="too long to sample"):
        solve_script(f"{ALBERT}while Al dead=no\nrepeat 90000\nheal Al d2\nend\nend", budget=0, samples=10)


def test_a_slow_script_makes_do_with_fewer_runs_and_wider_intervals(monkeypatch):
    """Each run takes a hundredth of a second on this clock, so 25 seconds hold 2,500."""
    clock, play = [0.0], Sampler.play

    def slowly(sampler, program, table, runs):
        clock[0] += runs / 100
        return play(sampler, program, table, runs)

    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(time, "process_time", lambda: clock[0])
    monkeypatch.setattr(Sampler, "play", slowly)
    odds = solve_script(f"{ALBERT}kill Al chance=50%\nchance-of Al dead=yes", budget=0)
    chance = odds.answers[0].chance
    assert 2_000 <= odds.samples <= 2_500
    assert chance.high - chance.low == pytest.approx(1.96 / odds.samples**0.5, rel=0.02)


def test_forgetting_its_states_between_batches_changes_no_chance(monkeypatch):
    monkeypatch.setattr(batches, "MOST_STATES", 150)
    script = "system body-parts\nadd Bo hp=20\ndamage Bo d4\ndamage Bo d4\nchance-of Bo hp<16"
    exact = solve_script(script).answers[0].chance.probability
    assert solve_script(script, budget=0, samples=3000).answers[0].chance.probability == pytest.approx(exact, abs=0.05)


def test_a_creature_that_never_settles_is_named(monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 20)
    troll = "add Troll con=10 spirit=10 hp=900 fast-healing=2\neffect Troll Acid continuous=d2"
    with pytest.raises(Invalid, match="Line 4: Troll never settles"):
        solve_script(f"system mortal-wounds\n{troll}\npass 1h", budget=0, samples=10)


def test_only_a_sample_loads_numpy():
    solving = f"bloodied.solve_script({FIGHT!r}, budget=int(sys.argv[1]))"
    code = f"import sys, bloodied; {solving}; print('numpy' in sys.modules)"
    loaded = [subprocess.check_output([sys.executable, "-c", code, budget], text=True) for budget in ("1000", "0")]
    assert loaded == ["False\n", "True\n"]
