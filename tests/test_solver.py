"""The exact solver, against a brute force and against closed forms."""

import json
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from itertools import permutations, product
from pathlib import Path

import pytest
from click.testing import CliRunner

from bloodied import Invalid, solve_script, system_ids
from bloodied.cli import main
from bloodied.conformance.brute_force import BruteForce
from bloodied.conformance.faults import reporting
from bloodied.conformance.odds_checks import compare_exact, compare_sampled
from bloodied.conformance.random_scripts import random_case
from bloodied.dice import Dice
from bloodied.dice.distribution import totals
from bloodied.kit import Check
from bloodied.odds import solving, steps
from bloodied.odds.program import FIRST_ENTRY
from bloodied.probability.budget import STATES, Budget
from bloodied.table.execution import carry_out

WORKLOADS = Path(__file__).parents[1] / "benchmarks" / "odds"
ANSWERS = json.loads((WORKLOADS / "answers.json").read_text("utf-8"))
ALBERT = "system negative-hp; add Al hp=10 wis=10"
TWO = "system death-saves; add Ann hp=6; add Bob hp=6"
LATECOMER = "add Cy hp=5; damage Cy 5; pass 3s"


def lines(text):
    return text.replace("; ", "\n")


def fractions(text):
    odds = solve_script(lines(text))
    assert odds.method == "exact"
    return [answer.chance.fraction for answer in odds.answers]


@pytest.fixture
def odds(tmp_path):
    def run(text, *options, status=0):
        (tmp_path / "script.txt").write_text(lines(text), "utf-8")
        result = CliRunner().invoke(main, ["odds", str(tmp_path / "script.txt"), *options], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stderr if status else result.stdout

    return run


@pytest.mark.parametrize(("system", "other"), list(permutations(system_ids(), 2)))
def test_random_scripts_of_two_systems_equal_the_brute_force(system, other):
    """The conformance suite tries each system alone."""
    seed = 20 + system_ids().index(other)
    played = random_case(system, seed, pieces=10, other_system=other)
    with reporting(system, seed, lambda: played.lines):
        compare_exact(played)
        if system_ids().index(other) == (system_ids().index(system) + 1) % len(system_ids()):
            compare_sampled(played, seed)


CASES = {
    "a list is refused for all if it is for one": f"{TWO}; damage Ann d2+4; aid Ann,Bob total=20; heal Ann,Bob 1",
    "a group passes over": f"{TWO}; damage Ann d2+4; damage Bob d2+4; aid all total=20",
    "a group passes over one that can make no sense of it": (
        f"{TWO}; add Bo system=body-parts hp=90; damage all d3 slashing chance=50%"
    ),
    "half": f"{TWO}; damage Ann,Bob d4 + d2 fire half=Bob; chance-of all hp<5",
    "a refused rest passes no time": f"{TWO}; kill Ann chance=30%; damage Bob 6; rest Ann 1r",
    "a list's rest": f"{TWO}; damage all 3; kill Ann chance=30%; sleep Ann,Bob 1h",
    "faces given in part": f"{TWO}; damage Ann 2d3 rolls=1; damage Bob 1; heal Bob d2 chance=50% rolls=7",
    "a given face goes to whoever needs it": f"{TWO}; damage Ann d2+4; damage Bob 6; pass 1r rolls=3",
    "the length of a round changes": f"{TWO}; damage Ann 6; pass 5s chance=50%; option round-seconds=4; pass 2s",
    "turn order": f"{TWO}; initiative Bob 9; damage Ann 6; next chance=50%; next; encounter end; next",
    "adding and removing in blocks": f"{TWO}; damage Ann d2; if Ann hp=5; remove Bob; add Bob hp=d2; end; Bob 1",
    "a creature missing in some outcomes": f"{TWO}; remove Bob chance=25%; damage Bob 1; damage all 1",
    "rolled hp for each of several": f"{ALBERT}; add G hp=d3 wis=3 count=3; damage G1-3 d2; chance-of G1,G3 hp>0",
    "effects run out": (
        "system mortal-wounds; add Ka con=10 spirit=10 hp=40; effect Ka Ward temp=d3 for=2r; "
        "effect Ka Cut continuous=d2 for=3r chance=50%; pass 1r; pass 1r chance=50%; pass 7s"
    ),
    "a latecomer finds the clock where a branch left it": f"{TWO}; Ann d2; if Ann hp=5; pass 3s; end; {LATECOMER}",
    "a latecomer finds the clock where a rest left it": f"{TWO}; kill Ann chance=30%; rest Ann 3s; {LATECOMER}",
    "a latecomer after given faces": f"{TWO}; Ann d2+4; pass 9s rolls=12; remove Ann; {LATECOMER}",
    "a latecomer finds the turn where a branch left it": (
        f"{TWO}; Ann d2; if Ann hp=5; next; end; add Cy hp=5; damage Cy 5; next; next"
    ),
    "a branch moves the turn when nobody else is left": (
        f"{TWO}; Ann d2; if Ann hp=5; pass 3s; end; remove Ann,Bob; {LATECOMER}"
    ),
    "a creature is added again after a change of name": (
        "system death-saves; repeat 2; add Ann hp=d2; set Ann name=Bob; end"
    ),
    "a sheet change in a branch changes the facts": (
        "system negative-hp; add Al hp=10 wis=10; damage Al d2; if Al hp=9; set Al str=12; end; damage Al 11"
    ),
    "a small body has other parts": (
        "system body-parts; add Al hp=90; add Bo hp=90; set all max-hp=5; damage Al 1 torso; set Bo max-hp=60"
    ),
    "a group that is empty until a change": f"{TWO}; heal party 1; set Ann player=yes chance=50%; damage party 1",
    "taking off a condition in vain": f"{TWO}; condition Ann Hexed chance=25%; condition Ann Hexed off",
    "a face that a condition does not need": f"{TWO}; Ann d2; condition Ann Hexed rolls=2",
    "a face that a routine does not need": f"{TWO}; Ann d2; routine Ann sleep=6h rolls=2",
    "refused and expect": f"{TWO}; damage Ann d2; refused aid Ann; refused hael Ann 1; expect Ann hp>=4",
}


@pytest.mark.parametrize("case", CASES)
def test_chosen_scripts_equal_the_brute_force(case):
    compare_exact(BruteForce().then(CASES[case].split("; ")).then_every_fact())


@pytest.mark.parametrize(("dice", "advantage", "lucky"), list(product((1, 2, 3), (False, True), (False, True))))
@pytest.mark.parametrize("bonus", [-9, -1, 0, 2, 9])
@pytest.mark.parametrize("naturals", [(), ((1, "low"), (6, "high")), ((2, "high"),)])
def test_a_checks_odds_count_its_faces(dice, advantage, lucky, bonus, naturals):
    check = Check((3, 6), ("low", "middle", "high"), (("bonus", bonus),), naturals, None, 6, dice, advantage, lucky)
    ways = Counter()
    for *faces, again in product(range(1, 7), repeat=dice + 1):
        if lucky and 1 in faces:
            faces[faces.index(1)] = again
        face = max(faces) if advantage else min(faces)
        ways[dict(naturals).get(face, "low" if face + bonus < 3 else "middle" if face + bonus < 6 else "high")] += 1
    over, found = check.odds
    assert {grade: Fraction(n, over) for grade, n in found} == {
        grade: Fraction(n, ways.total()) for grade, n in ways.items()
    }


@pytest.mark.parametrize(
    ("text", "sides", "total"),
    [
        ("7", (), lambda: 7),
        ("3d4+1", (4, 4, 4), lambda *faces: sum(faces) + 1),
        ("4d6kh3", (6, 6, 6, 6), lambda *faces: sum(faces) - min(faces)),
        ("4d5kl2", (5, 5, 5, 5), lambda *faces: sum(sorted(faces)[:2])),
        ("1d8-1d6-1", (8, 6), lambda a, b: a - b - 1),
        ("5-2d4kh1+2d3kl1", (4, 4, 3, 3), lambda a, b, c, d: 5 - max(a, b) + min(c, d)),
        ("2d1-9", (1, 1), lambda a, b: -7),
    ],
)
def test_totals_count_the_faces(text, sides, total):
    falls = product(*(range(1, each + 1) for each in sides))
    assert dict(totals(Dice.parse(text))) == Counter(max(0, total(*faces)) for faces in falls)


@pytest.mark.parametrize("name", ANSWERS)
def test_the_workloads(odds, name):
    def exact(answers):
        return [
            (each["question"], each.get("fraction"), [(at["value"], at["fraction"]) for at in each.get("spread", ())])
            for each in answers
        ]

    found = json.loads(odds((WORKLOADS / name).read_text("utf-8"), "--json"))
    assert found["method"] == "exact"
    assert exact(found["answers"]) == exact(ANSWERS[name])


@pytest.mark.parametrize(("start", "top", "up"), [(1, 2, 50), (3, 10, 50), (7, 20, 45), (12, 30, 70)])
def test_gamblers_ruin(start, top, up):
    walk = f"while Al hp>0 hp<{top}; damage Al 1; heal Al 2 chance={up}%; end"
    ratio = Fraction(100 - up, up)
    wins = Fraction(start, top) if ratio == 1 else (1 - ratio**start) / (1 - ratio**top)
    script = f"system negative-hp; add Al hp=50 wis=10; set Al hp={start}; {walk}; chance-of Al hp={top}"
    assert fractions(script) == [wins]


def test_nested_loops_whose_states_recur():
    """Each step of Al's walk is decided by a whole walk of Bo's, which is won one time in four."""
    inner = "set Bo hp=1; while Bo hp>0 hp<4; damage Bo 1; heal Bo 2 chance=50%; end"
    outer = f"while Al hp>0 hp<5; {inner}; damage Al 1; if Bo hp=4; heal Al 2; end; end"
    script = f"{ALBERT}; add Bo hp=10 wis=10; set Al hp=2; {outer}; chance-of Al hp=5"
    assert fractions(script) == [Fraction(1 - 3**2, 1 - 3**5)]


@pytest.mark.parametrize("body", ["heal Al 0", "damage Al d2; heal Al 1; if Al hp<5; heal Al 3; end"])
def test_a_loop_that_may_never_end_gives_its_probability(odds, body):
    error = odds(f"{ALBERT}; damage Al 2 chance=35%; while Al hp<10; {body}; end; chance-of Al dead=yes", status=2)
    assert "Line 4" in error
    assert "7/20" in error


@pytest.mark.parametrize(("line", "share"), [("expect Al hp>6", "1/4"), ("refused revive Al", "3/10")])
def test_an_expectation_must_hold_in_every_outcome(odds, line, share):
    error = odds(f"{ALBERT}; damage Al d4; kill Al chance=30%; {line}", status=1)
    assert "Line 5" in error
    assert share in error


@pytest.mark.parametrize("before", ["damage Al 1", "add Bo hp=3 wis=3 chance=50%"])
@pytest.mark.parametrize(
    "typo", ["damge Al 1", "damage Zed 1", "damage Al 1d", "chance-of Al hpp=1", "spread-of Al", "option nope=1"]
)
def test_a_typo_is_an_error(before, typo):
    with pytest.raises(Invalid, match="Line 4"):
        solve_script(lines(f"{ALBERT}; {before}; {typo}; chance-of Al dead=yes"))


def test_a_typo_is_an_error_when_a_whole_group_objects():
    with pytest.raises(Invalid, match=r"Line 3.*hed"):
        solve_script(lines("system body-parts; add Bo hp=90 count=2; damage all 3 hed; chance-of Bo1 dead=yes"))


def test_a_typo_is_an_error_in_a_branch_never_taken():
    with pytest.raises(Invalid, match="Line 4"):
        solve_script(lines(f"{ALBERT}; if Al hp=3; damge Al 1; end"))


def test_huge_fractions_print(odds):
    script = f"{ALBERT}; repeat 2500; kill Al chance=1%; end; chance-of Al dead=no"
    above, below = json.loads(odds(script, "--json"))["answers"][0]["fraction"].split("/")
    assert (int(Decimal(above)), int(Decimal(below))) == (99**2500, 100**2500)
    assert "<0.01%" in odds(script)


KARA = "system mortal-wounds; add Kara con=14 spirit=12 multiplier=4 body-save=4 player"


@pytest.fixture
def lines_at_the_table(monkeypatch):
    """The lines that the solver plays whole at a real table, which is its slow path."""
    played = set()

    def noting(play, bound):
        played.add(play.entry - FIRST_ENTRY)
        carry_out(play, bound)

    monkeypatch.setattr(steps, "carry_out", noting)
    return played


def test_a_day_is_solved_as_the_same_hours_and_rest_are(lines_at_the_table):
    script = f"{KARA}; damage Kara 2d6+44; {{}}; chance-of Kara hp>12; chance-of Kara hp=56"
    assert fractions(script.format("days 1")) == fractions(script.format("pass 16h; rest Kara long"))
    assert not lines_at_the_table


@pytest.mark.parametrize("budget", [0, 1000])
def test_effects_and_turns_are_on_the_fast_path_and_given_faces_are_not(lines_at_the_table, budget):
    effect = "add Dov con=9 spirit=9 hp=9; effect Kara Ward temp=5 until=end:Dov; next living; next; Kara d2 rolls=1"
    script = f"{KARA}; {effect}; next; damage Kara 3; chance-of Kara hp=53"
    assert solve_script(lines(script), budget=budget, samples=20).answers[0].chance.probability == 1
    assert lines_at_the_table == {7}


def test_creatures_that_only_take_turns_are_solved_apart():
    """Eight together would have millions of outcomes."""
    dying = "; ".join(f"damage A{n} 18; while A{n} status=dying; turn A{n}; end" for n in range(1, 9))
    asking = "; ".join(f"chance-of A{n} dead=yes" for n in range(1, 9))
    script = f"system death-saves; add A hp=18 wound-threshold=99 count=8; {dying}; {asking}"
    odds = solve_script(lines(script), budget=2000)
    assert [answer.chance.fraction for answer in odds.answers] == [Fraction(891, 1600)] * 8


def unrolled(script):
    before, _, rest = script.partition("repeat 8\n")
    body, _, after = rest.rpartition("\nend\n")
    return before + f"{body}\n" * 8 + after


FOUR_ON_FOUR = (WORKLOADS / "four-on-four.txt").read_text("utf-8")
HOPELESS = {
    "four against four": FOUR_ON_FOUR,
    "written out": unrolled(FOUR_ON_FOUR),
    "as a loop": FOUR_ON_FOUR.replace("repeat 8", "while all conscious=yes"),
    "a long fight": (WORKLOADS / "5-long-fight.txt").read_text("utf-8").replace("repeat 20", "repeat 200"),
}


@pytest.mark.parametrize("name", HOPELESS)
def test_the_solver_sees_early_that_an_exact_answer_is_out_of_reach(monkeypatch, name):
    budget = Budget(STATES)
    allowed = budget.effort
    monkeypatch.setattr(solving, "Budget", lambda states: budget)
    assert solve_script(HOPELESS[name], samples=10).method == "sampled"
    assert budget.effort > 0.93 * allowed
