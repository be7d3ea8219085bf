"""Plays random fights with an independent referee, and compares `fight` and the odds with it and with each other.

BLOODIED_SEEDS sets how many fights are replayed face for face. The slower comparisons take a share of that number.
Each statistical comparison raises a false alarm at most twice in ten million, and the usual run makes a few thousand.
The seeds are fixed, so a run that passes once passes always.
"""

import os
import sys
from collections import Counter
from fractions import Fraction
from importlib import import_module

import pytest
from fight_model.bounds import alike, fits, mean_fits
from fight_model.fights import ENCOUNTER, random_fight, random_sequel
from fight_model.referee import Referee, is_up
from plug_ins import EXAMPLE
from toy_systems import register

from bloodied import Refused, run_script, solve_script
from bloodied.conformance.brute_force import BruteForce, TooManyOutcomes

SEEDS = int(os.environ.get("BLOODIED_SEEDS", "40"))
LARGE = SEEDS > 100
SAMPLES, PLAYS, STATES, BRUTE_PLAYS = (4000, 150, 5000, 3000) if LARGE else (500, 12, 500, 150)
BUILT_IN = ["srd5", "mortal-wounds", "death-saves", "negative-hp", "body-parts"]
TABLE_FACTS = ["party-up", "party-dead", "foes-up", "foes-dead", "round", "days"]


@pytest.fixture
def systems(seed, monkeypatch):
    """The seeds take turns: each system alone, the example plug-in alone, all of them mixed, and `srd5` again."""
    monkeypatch.syspath_prepend(EXAMPLE / "src")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    everything = [*BUILT_IN, register(monkeypatch, import_module("bloodied_grit").system)]
    choices = [*([each] for each in everything), everything, ["srd5"]]
    yield choices[seed % len(choices)]
    del sys.modules["bloodied_grit"]


def state(table):
    cards = [(card.name, card.facts, card.initiative, card.view.tags, card.used) for card in table.creatures]
    return table.round, table.turn, table.clock, [card.name for card in table.turn_order], cards


def shares(answer):
    return {value: chance.fraction or chance.probability for value, chance in answer.spread.items()}


def chances(odds):
    """Every chance that the odds of a fight give, by name."""
    named = {"wins": odds.party_wins, "falls": odds.party_falls, "anyone dies": odds.anyone_dies}
    named["dead or dying"] = odds.anyone_dead_or_dying
    named |= {f"{each.name} left dying": each.left_dying for each in odds.creatures}
    named |= {f"{each.name} drops": each.drops for each in odds.creatures}
    named |= {f"{each.name} dies": each.dies for each in odds.creatures}
    named |= {f"round {number}": chance for number, chance in odds.rounds.items()}
    return {name: chance.fraction or chance.probability for name, chance in named.items()}


def played_out(fight, seed, encounter):
    """Plays the fight once, and names what happened as `chances` does. Those who are dead already are left out."""
    with Referee(fight.lines, seed) as referee:
        if encounter:
            referee.meet(encounter)
        living = [card.name for card in referee.creatures() if not card["dead"]]
        referee.fight(100)
        table, party, foes = referee.campaign.view(), referee.has_anyone_up(True), referee.has_anyone_up(False)
        creatures = [each for each in referee.campaign.table().creatures.values() if each.name in living]
        dying = {
            it.name for it in creatures if not it.dead and (not is_up(table[it.name]) or it.system.failing(it.state))
        }
        whole = {
            "dead or dying": any((table[name]["dead"] or name in dying) and table[name].player for name in living),
            "wins": party and not foes,
            "falls": not party,
            "anyone dies": any(table[name]["dead"] and table[name].player for name in living),
            f"round {table.round}": True,
        }
        return [
            *(name for name, happened in whole.items() if happened),
            *(f"{name} left dying" for name in living if name in dying),
            *(f"{name} drops" for name in living if name in referee.dropped),
            *(f"{name} dies" for name in living if table[name]["dead"]),
        ]


def assert_agree(sample, runs, odds, due, context):
    """Compares a sample's shares with the chances that are `due`, which come from `odds` and may be a sample too."""
    for key in {*sample, *due}:
        seen, chance = sample.get(key, 0), due.get(key, 0)
        agrees = fits(seen, runs, chance) if odds.method == "exact" else alike(seen, runs, chance, odds.samples)
        assert agrees, f"{context}\n{key}: {seen:.4f} of {runs} runs, but {float(chance):.4f} ({odds.method})"


def questions_after(fight, lines):
    """Asks about the table, and about each creature that those lines cannot remove."""
    removes = any(line.startswith(("remove", "encounter end clear")) for line in lines)
    table = run_script(fight.script, strict=True)
    staying = [card.name for card in table.creatures if card.player or not removes]
    return [
        *(f"spread-of table {fact}" for fact in TABLE_FACTS),
        *(f"spread-of {name} {fact}" for name in staying for fact in ("hp", "status")),
    ]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_given_the_same_faces_fight_ends_where_the_referee_does(systems, seed):
    fight = random_fight(seed, systems)
    lines = [*fight.lines]
    with Referee(fight.lines, seed) as referee:
        for line in [*random_sequel(seed, systems), "fight rounds=4"]:
            try:
                lines.append(referee.play(line))
            except Refused:
                assert not line.startswith("fight"), "\n".join(lines)
                lines.append(f"refused {line}")
            script = "\n".join(lines)
            assert state(run_script(script, strict=True)) == state(referee.campaign.view()), script


@pytest.mark.parametrize("seed", range(SEEDS // 5))
def test_the_odds_of_a_fight_agree_with_their_sample_and_with_the_referee(systems, seed):
    encounter = ENCOUNTER if seed % 5 in (1, 3) else None
    fight = random_fight(seed, systems, tiny=seed % 3 > 0, prepared=bool(encounter), armed=True)
    with Referee(fight.lines, seed) as referee:
        before = referee.campaign.view()
        odds = referee.campaign.fight_odds(encounter, budget=STATES, samples=SAMPLES, seed=seed)
        sampled = referee.campaign.fight_odds(encounter, budget=0, samples=SAMPLES, seed=seed + 1)
        assert referee.campaign.view() == before
    assert sampled.method == "sampled"
    assert_agree(chances(sampled), sampled.samples, odds, chances(odds), fight.script)
    seen = Counter(name for play in range(PLAYS) for name in played_out(fight, 1000 * seed + play, encounter))
    assert_agree({name: count / PLAYS for name, count in seen.items()}, PLAYS, odds, chances(odds), fight.script)


@pytest.mark.parametrize("seed", range(SEEDS // 5))
def test_the_odds_of_a_fight_are_those_of_a_script_that_plays_it(systems, seed):
    fight = random_fight(seed, systems, tiny=True, armed=True)
    questions = ["spread-of table round", "chance-of table party-up>0 foes-up=0", "chance-of table party-up=0"]
    with Referee(fight.lines, seed) as referee:
        living = [card for card in referee.creatures() if not card["dead"]]
        levels = [(card.name, hp) for card in living for hp in range(1, card["max-hp"] + 1)]
        questions += [f"chance-of {card.name} dead=yes" for card in living]
        questions += [f"chance-of {name} dead=no hp={hp}" for name, hp in levels]
        script = referee.campaign.solve("\n".join(["fight rounds=100", *questions]), budget=STATES, samples=SAMPLES)
        odds = referee.campaign.fight_odds(budget=STATES, samples=SAMPLES, seed=1)
        sampled = referee.campaign.fight_odds(budget=0, samples=SAMPLES, seed=2)
    rounds, *answers = script.answers
    wins, falls, *others = (answer.chance.fraction or answer.chance.probability for answer in answers)
    due = {
        "wins": wins,
        "falls": falls,
        **{f"round {number}": chance for number, chance in shares(rounds).items()},
        **{f"{card.name} dies": chance for card, chance in zip(living, others[: len(living)], strict=True)},
    }
    found = {name: chance for name, chance in chances(sampled).items() if name in due or name.startswith("round")}
    assert_agree(found, sampled.samples, script, due, fight.script)
    if script.method == "exact":
        # The dead, and those under 0, have no HP left.
        hp = {card.name: {0: 1} for card in living}
        for (name, value), chance in zip(levels, others[len(living) :], strict=True):
            hp[name] |= {value: chance, 0: hp[name][0] - chance}
        for each in sampled.creatures:
            assert mean_fits(each.hp, sampled.samples, hp[each.name]), fight.script
        if odds.method == "exact":
            assert {name: chances(odds)[name] for name in due} == due, fight.script
            for each in odds.creatures:
                assert each.hp == pytest.approx(sum(value * chance for value, chance in hp[each.name].items()))


@pytest.mark.parametrize("seed", range(SEEDS // 5))
def test_a_script_that_goes_on_after_a_fight_is_sampled_as_it_is_solved_and_played(systems, seed):
    fight, sequel = random_fight(seed, systems, tiny=seed % 3 > 0), random_sequel(seed, systems)
    questions = questions_after(fight, sequel)
    script, context = "\n".join([*sequel, *questions]), "\n".join([*fight.lines, *sequel])
    with Referee(fight.lines, seed) as referee:
        odds = referee.campaign.solve(script, budget=STATES, samples=SAMPLES, seed=seed)
        sampled = referee.campaign.solve(script, budget=0, samples=SAMPLES, seed=seed + 1)
    seen = [Counter() for _ in questions]
    plays = PLAYS // 3
    for play in range(plays):
        with Referee(fight.lines, 1000 * seed + play) as referee:
            for line in sequel:
                try:
                    referee.play(line)
                except Refused:
                    assert not line.startswith("fight"), context
            for question, counts in zip(questions, seen, strict=True):
                counts[fact_at(referee, *question.split()[1:])] += 1 / plays
    for question, counts, answer, sample in zip(questions, seen, odds.answers, sampled.answers, strict=True):
        assert_agree(shares(sample), sampled.samples, odds, shares(answer), f"{context}\n{question}")
        assert_agree(counts, plays, odds, shares(answer), f"{context}\n{question}")


def fact_at(referee, name, fact):
    table = referee.campaign.view()
    if name != "table":
        return table[name][fact]
    if fact in ("round", "days"):
        return table.round if fact == "round" else table.clock // (24 * 60 * 60)
    cards = referee.side(player=fact.startswith("party"))
    return sum(is_up(card) if fact.endswith("up") else card["dead"] for card in cards)


def every_face(seed, systems):
    """Finds a fight that is small enough to play with every face of every die, and plays as much of it as it can."""
    for attempt in range(50):
        number = 50 * seed + attempt
        fight, sequel = random_fight(number, systems, tiny=True), random_sequel(number, systems)
        played = start = BruteForce().then(fight.lines)
        for line in sequel:
            # A recharge may fail on every turn of a long time, and those sequences of faces are too many.
            if line.startswith(("days", "rest")) and "recharge=" in fight.script:
                break
            try:
                played = played.then([line], BRUTE_PLAYS)
            except TooManyOutcomes:
                break
        if played is not start and len(played.tables) > 1:
            return played.then(questions_after(fight, sequel))
    raise AssertionError("No fight was small enough.")


@pytest.mark.parametrize("seed", range(SEEDS // 5))
def test_exact_odds_equal_every_face_of_every_die(systems, seed):
    played = every_face(seed, systems)
    odds = solve_script(played.script)
    assert odds.method == "exact", played.script
    assert [shares(answer) for answer in odds.answers] == played.answers, played.script


@pytest.mark.parametrize("budget", [0, 10_000], ids=["sampled", "exact"])
def test_one_placed_beside_another_with_no_initiative_keeps_its_turn_if_it_rolls_lower(budget):
    """It is the Orc's turn when both roll. Ann wins a tie, so she is behind it in 190 of the 400 cases (T-1, F-1)."""
    lines = ["system srd5", "add Ann hp=5 player", "add Orc hp=5", "action all Hit 1", "initiative Ann after=Orc"]
    lines += ["next", "fight rounds=0", "chance-of Orc hp=4"]
    assert BruteForce().then(lines).answers == [Fraction(19, 40)]
    chance = solve_script("\n".join(lines), budget=budget, samples=1000).answers[0].chance
    assert chance.fraction == Fraction(19, 40) if budget else fits(chance.probability, 1000, Fraction(19, 40))


def test_the_bounds_tell_a_wrong_chance_from_a_right_one():
    assert fits(0.52, 1000, Fraction(1, 2)) and not fits(0.6, 1000, Fraction(1, 2))
    assert fits(0, 1000, 0) and not fits(0.001, 1000, 0) and not fits(0.999, 1000, 1)
    assert alike(0.5, 1000, 0.53, 1000) and not alike(0.5, 1000, 0.7, 1000)
    assert mean_fits(1.03, 1000, {0: 0.5, 2: 0.5}) and not mean_fits(1.25, 1000, {0: 0.5, 2: 0.5})
