"""The odds of plug-ins that keep the kit's contracts, but do what no built-in system does.

Each expected value is worked out from the toy's rules. Real play, the exact odds and the sampled odds must all give it.
"""

from dataclasses import replace as changed
from fractions import Fraction

import pytest
import toy_systems as toys
from toy_systems import register, stinging

from bloodied import Campaign, Invalid, solve_script
from bloodied.conformance.brute_force import BruteForce
from bloodied.conformance.odds_checks import exact_odds_equal_real_play
from bloodied.kit import Turn, Verb, replace

ANN, BOTH = "add Ann hp=10", "add Ann hp=10; add Bob hp=2"
BOB_MAY_BE_DOWN = f"{BOTH}; damage Ann 5; damage Bob d2"

# Each case has a system, the commands, and the chance of each condition once they have been played.
CASES = {
    # The timer starts at 0 HP with 60 seconds, and keeps them when the second hit would make them 24.
    "a timer keeps the length that it started with": (
        toys.BLEEDING,
        "add Ann hp=5; damage Ann 5; damage Ann 6; pass 5r",
        {"Ann dead=yes": "0"},
    ),
    "a timer runs out at the length that it started with": (
        toys.BLEEDING,
        "add Ann hp=5; damage Ann 5; damage Ann 6; pass 10r",
        {"Ann dead=yes": "1"},
    ),
    # After a 1 she drops at 1 - 6 = -5 HP, with five rounds to live. After a 2 she drops at 0 HP, with ten.
    "equal states may have different time left": (
        toys.BLEEDING,
        "add Ann hp=5; damage Ann d2+3; damage Ann 6; set Ann hp=-6; pass 5r",
        {"Ann dead=yes": "1/2"},
    ),
    # Three hits fall on three different limbs in 3! of the 27 ways.
    "a rule reads limbs only for their truth": (
        toys.LIMBS,
        f"{ANN}; damage Ann 1; damage Ann 1; damage Ann 1",
        {"Ann dead=yes": "2/9"},
    ),
    "a refused turn leaves everyone their own state": (
        toys.REFUSING_TURN,
        "add Ann hp=3; add Bob hp=7; next",
        {"Ann hp=3": "1", "Bob hp=7": "1", "Ann,Bob hp>3": "0"},
    ),
    # Ann has had her turn unless both tries are refused. Bob has had his only if neither is.
    "a refused turn is tried again": (
        toys.TIRING_TURN,
        "add Ann hp=3; add Bob hp=7; next; next",
        {"Ann hp=2": "3/4", "Ann hp=3": "1/4", "Bob hp=6": "1/4", "Bob hp=7": "3/4"},
    ),
    "a refusal in the second round takes back the first": (
        toys.TOSSING_TIMER,
        f"{ANN}; damage Ann 5; pass 2r",
        {"Ann hp=7": "1/4", "Ann hp=5": "3/4"},
    ),
    "a bystander's dice can stop time": (
        toys.TOSSING_TIMER,
        f"{BOTH}; damage all 1; pass 1r",
        {"Ann hp=10": "1/4", "Ann hp=9": "3/4"},
    ),
    "a bystander's timer stops pass": (toys.REFUSING_TIMER, f"{BOB_MAY_BE_DOWN}; pass 2r", {"Ann hp=7": "1/2"}),
    "a bystander's timer stops a new round": (
        toys.REFUSING_TIMER,
        f"{BOB_MAY_BE_DOWN}; next; next; next",
        {"Ann hp=6": "1/2", "Ann hp=5": "1/2"},
    ),
    "a bystander's timer takes back a rest": (
        toys.REFUSING_TIMER,
        f"{BOB_MAY_BE_DOWN}; sleep Ann",
        {"Ann hp=10": "1/2", "Ann hp=5": "1/2"},
    ),
    "a bystander's timer stops days": (
        toys.REFUSING_TIMER,
        f"{BOB_MAY_BE_DOWN}; days 1",
        {"Ann hp=10": "1/2", "Ann hp=5": "1/2"},
    ),
    "a bystander's turn stops pass": (toys.MENDING_TURN, f"{BOB_MAY_BE_DOWN}; pass 2r", {"Ann hp=7": "1/2"}),
    # If Bob is down, the turn never gets past him, so Ann has had one turn and not two.
    "a bystander's turn stops next": (
        toys.MENDING_TURN,
        f"{BOB_MAY_BE_DOWN}; next; next; next",
        {"Ann hp=7": "1/2", "Ann hp=6": "1/2"},
    ),
    "a bystander refuses an encounter": (
        toys.REFUSING_ENCOUNTER,
        f"{BOB_MAY_BE_DOWN}; encounter start",
        {"Ann hp=6": "1/2", "Ann hp=5": "1/2"},
    ),
    "a day is whole though its rest is refused": (toys.WASTING, f"{ANN}; Ann d2+8; days 4", {"Ann dead=yes": "1/2"}),
    "a day is no longer for its rest": (toys.WASTING, f"{ANN}; Ann d2+8; days 3", {"Ann dead=yes": "0"}),
    "a hit changes who is in the party": (
        toys.TURNCOATS,
        f"{ANN}; add Bob hp=9 player; damage Ann 1; heal party 1",
        {"Ann hp=10": "1/2"},
    ),
    "a hook changes who is in the party": (
        toys.DESERTERS,
        f"{ANN}; add Bob hp=9 player; encounter start; damage foes 1",
        {"Ann hp=9": "1/2", "Bob hp=8": "1/2"},
    ),
    "a fact holds on to a rolled sheet": (toys.MISSING, "add Ann hp=d3+3; damage Ann 1", {"Ann missing=1": "1"}),
    "a block tests a fact that holds on to a rolled sheet": (
        toys.MISSING,
        "add Ann hp=d3+3; damage Ann d2; if Ann missing=2; heal Ann 2; end",
        {"Ann missing=0": "1/2", "Ann missing=1": "1/2"},
    ),
    "a fact holds on to a sheet that is set": (
        toys.MISSING,
        f"{ANN}; set Ann max-hp=12 chance=25%",
        {"Ann missing=2": "1/4", "Ann missing=0": "3/4"},
    ),
    "a fact holds on to a sheet that a rule changes": (
        toys.SCARS,
        f"{ANN}; damage Ann d2",
        {"Ann missing=0": "1", "Ann max-hp=8": "1/2"},
    ),
    "a hit that changes no state still restarts a timer": (
        toys.RESTARTING,
        f"{ANN}; damage Ann 1; pass 1r; damage Ann 0 chance=25%; pass 1r",
        {"Ann dead=yes": "3/4"},
    ),
    "a countdown runs under pass": (toys.FUSES, f"{ANN}; damage Ann 1; pass 2r", {"Ann dead=yes": "2/3"}),
    # The first `next` starts round 1, and each later one moves the clock by a round.
    "a countdown runs under next": (toys.FUSES, f"{ANN}; damage Ann 1; next; next", {"Ann dead=yes": "1/3"}),
    "a countdown runs under another's rest": (toys.FUSES, f"{BOTH}; damage Ann 1; sleep Bob", {"Ann dead=yes": "1"}),
    "the result of end_with is changed": (
        stinging(lambda ctx, before, after: replace(after, dead=after.hp <= 8)),
        f"{ANN}; damage Ann 1",
        {"Ann dead=yes": "1/2"},
    ),
    "the result of end_with is compared": (
        stinging(lambda ctx, before, after: toys.die(ctx, before) if after == before else after),
        f"{ANN}; damage Ann 1",
        {"Ann dead=yes hp=9": "1/2", "Ann dead=no hp=8": "1/2"},
    ),
    "the result of end_with is thrown away": (
        stinging(lambda ctx, before, after: before),
        f"{ANN}; damage Ann 1",
        {"Ann hp=9": "1"},
    ),
    "the result of end_with goes to end_with again": (
        stinging(lambda ctx, before, after: ctx.end_with(toys.sting, after)),
        f"{ANN}; damage Ann 1",
        {"Ann hp=9": "1/4", "Ann hp=8": "1/2", "Ann hp=7": "1/4"},
    ),
    "a hit has another name": (toys.STRIKE_DOWN, f"{ANN}; strike-down Ann d4", {"Ann hp<8": "1/2"}),
    "a hit with another name answers to the usual words": (
        toys.STRIKE_DOWN,
        f"{ANN}; damage Ann d2; Ann d2",
        {"Ann hp=7": "1/2", "Ann hp=6": "1/4"},
    ),
    "a hit with another name can be halved": (
        toys.STRIKE_DOWN,
        f"{BOTH}; strike-down Ann,Bob d4 half=Ann",
        {"Ann hp=9": "1/2", "Ann hp=8": "1/4", "Bob hp=1": "1/4"},
    ),
    "a turn ends at the next next": (
        toys.POISON,
        f"{BOTH}; damage all 1; next; next",
        {"Ann hp=8": "1/2", "Bob hp=1": "1"},
    ),
    "a turn ends at an encounter boundary": (
        toys.POISON,
        f"{BOTH}; damage all 1; next; encounter end",
        {"Ann hp=8": "1/2", "Bob hp=1": "1"},
    ),
    "each round that passes ends one turn": (
        toys.POISON,
        f"{ANN}; damage Ann 1; pass 3r",
        {"Ann hp=9": "1/8", "Ann hp=8": "3/8", "Ann hp=6": "1/8"},
    ),
    "a turn that has begun ends when time passes": (
        toys.POISON,
        f"{ANN}; damage Ann 1; next; pass 1s",
        {"Ann hp=8": "1/2"},
    ),
    "an effect is still there before its time": (
        toys.WARDS,
        f"{ANN}; effect Ann Ward; pass 1r; Ann 1",
        {"Ann hp=10": "1"},
    ),
    "an effect lasts as long as its command says": (
        toys.WARDS,
        f"{ANN}; effect Ann Ward chance=25%; pass 2r; damage Ann 1",
        {"Ann hp=6": "1/4", "Ann hp=9": "3/4"},
    ),
    "an effect that a rule has ended is no longer timed": (
        toys.WARDS,
        f"{ANN}; effect Ann Ward; damage Ann 1; pass 2r",
        {"Ann hp=10": "1/2", "Ann hp=7": "1/2"},
    ),
    # Bob's turn starts only if the second `next` happens.
    "an effect ends as a bystander's turn starts": (
        toys.WARDS,
        f"{BOTH}; next; effect Ann Stunned until=start:Bob; next chance=25%; damage Ann 1",
        {"Ann hp=9": "1/4", "Ann hp=8": "3/4"},
    ),
    "an effect ends as a bystander's turn ends": (
        toys.WARDS,
        f"{BOTH}; next; effect Ann Stunned until=end:Bob; next; next chance=25%; damage Ann 1",
        {"Ann hp=9": "1/4", "Ann hp=8": "3/4"},
    ),
    # The first hit is doubled one time in four, and the second comes after the condition has ended.
    "rules read a condition for as long as it lasts": (
        toys.WARDS,
        f"{ANN}; condition Ann Stunned for=1r chance=25%; damage Ann 1; pass 1r; damage Ann 1",
        {"Ann hp=7": "1/4", "Ann hp=8": "3/4"},
    ),
    "a creature's side is settled by a die as it is added": (
        toys.UNDECIDED,
        f"{ANN}; add Bob hp=2 player; damage party 1",
        {"Ann hp=9": "1/2"},
    ),
    "a creature may fail to be added": (toys.SUMMONS, f"{BOTH}; damage Ann,Bob 1", {"Ann hp=9": "1/2"}),
    "a fact exists only with some rolls of hp": (
        toys.SMALL_FRY,
        "add Ann hp=d2; if Ann max-hp=1; if Ann small=1; damage Ann 1; end; end",
        {"Ann hp=0": "1/2"},
    ),
    "an effect from the usual routine ends with someone else's turn": (
        toys.WARDED_DAYS,
        f"{BOTH}; days 1; turn Ann; turn Bob",
        {"Ann hp=7": "1"},
    ),
}


@pytest.fixture(params=CASES)
def case(request, monkeypatch):
    """Gives the lines of the script, and the chances that its questions should get."""
    system, commands, chances = CASES[request.param]
    lines = [f"system {register(monkeypatch, system)}", *commands.split("; ")]
    return lines + [f"chance-of {each}" for each in chances], list(map(Fraction, chances.values()))


def test_real_play_follows_the_rules(case):
    lines, expected = case
    assert BruteForce().then(lines).answers == expected


def test_exact_odds_follow_the_rules(case):
    lines, expected = case
    assert [answer.chance.fraction for answer in solve_script("\n".join(lines)).answers] == expected


def test_sampled_odds_follow_the_rules(case):
    """By Hoeffding's inequality, 1,000 runs miss a chance by over 0.1 less than one time in a hundred million."""
    lines, expected = case
    odds = solve_script("\n".join(lines), budget=0, samples=1000, seed=1)
    assert odds.method == "sampled"
    found = [answer.chance.probability for answer in odds.answers]
    assert found == [each if each in (0, 1) else pytest.approx(float(each), abs=0.1) for each in expected]


def test_a_forecast_counts_whole_days_when_the_rest_is_refused(monkeypatch):
    with Campaign(register(monkeypatch, toys.WASTING)) as campaign:
        campaign.do("add Ann hp=10")
        campaign.do("damage Ann 10")
        left_alone = campaign.prospects("Ann").courses[0]
        assert [dead.fraction for dead, _ in left_alone.days] == [0, 0, 0, 0, 1]
        assert left_alone.forecast == "dies on day 4"
        campaign.do("days 3")
        assert not campaign["Ann"]["dead"]
        campaign.do("days 1")
        assert campaign["Ann"]["dead"]


def test_a_bystander_that_has_promised_nothing_is_played_however_costly(monkeypatch):
    """Bob is the whole party half the time, and only then does the night pass, which mends Ann."""
    system = register(monkeypatch, changed(toys.TURNCOATS, timers=toys.REFUSING_TIMER.timers))
    lines = "add Ann hp=9; add Bob hp=9999; set Ann hp=5; damage Bob 6d9; sleep party; chance-of Ann hp=9"
    script = "\n".join([f"system {system}", *lines.split("; ")])
    assert solve_script(script, budget=400, samples=1000).answers[0].chance.probability == pytest.approx(0.5, abs=0.1)


def test_an_open_question_interrupts_nobody_unless_time_was_stopped(monkeypatch):
    tossing = Verb(Turn, lambda ctx, you, _: toys.lose(ctx, you, int(toys.heads(ctx))))
    with Campaign(register(monkeypatch, toys.toy(tossing, interrupt=toys.die))) as campaign:
        for command in "add Ann hp=9 player", "add Bob hp=9", "turn Ann":
            campaign.do(command)
        odds = campaign.solve("chance-of Ann hp=8\nchance-of Bob dead=yes")
        assert [answer.chance.fraction for answer in odds.answers] == [Fraction(1, 2), 0]


def test_a_question_whose_answer_may_be_refused_must_be_answered_first(monkeypatch):
    with Campaign(register(monkeypatch, toys.TIRING_TURN)) as campaign:
        campaign.do("add Ann hp=9 player")
        campaign.do("turn Ann")
        with pytest.raises(Invalid, match="Answer Ann's question first"):
            campaign.solve("spread-of Ann hp")


def test_a_hit_that_waits_for_a_number_from_the_gm_lands_with_the_one_on_offer():
    """The DR stops the slashing, whose minimum is asked for. The fire takes 12 HP to −48."""
    with Campaign("mortal-wounds") as campaign:
        campaign.do("add Ann con=10 spirit=8 hp=12 dr=equipment:9 player")
        assert campaign.do("damage Ann 5 slashing + 60 fire").questions
        assert campaign.solve("chance-of Ann hp=-48").answers[0].chance.fraction == 1


def test_the_odds_say_that_stopped_time_is_abandoned():
    with Campaign("srd5") as campaign:
        for command in "add Ann hp=10 player", "add Bob hp=8 player", "Ann 10", "Bob 3", "rest Bob long":
            campaign.do(command)
        assert campaign.solve("chance-of Bob hp=5").answers[0].chance.fraction == 1
        assert any("stopped is abandoned" in each for each in campaign.prospects("Bob").assumptions)


def test_conformance_catches_a_rule_that_looks_at_the_result_of_end_with(monkeypatch):
    """No stand-in can notice `is`, so the kit's contract forbids it."""
    system = register(
        monkeypatch, stinging(lambda ctx, before, after: toys.die(ctx, before) if after is before else after)
    )
    with pytest.raises(AssertionError, match="the exact odds say"):
        exact_odds_equal_real_play(system, 0)


@pytest.mark.parametrize(
    "name", ["BLEEDING", "LIMBS", "TIRING_TURN", "REFUSING_TIMER", "TURNCOATS", "SCARS", "FUSES", "POISON", "WARDS"]
)
def test_random_scripts_of_a_toy_equal_real_play(name, monkeypatch):
    exact_odds_equal_real_play(register(monkeypatch, getattr(toys, name)), 0)
