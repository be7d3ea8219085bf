"""The odds of a fight, as a GM or a program asks for them. Expected values are worked out by hand."""

import json
from fractions import Fraction
from itertools import permutations, product
from pathlib import Path

import pytest
from click.testing import CliRunner

import bloodied
from bloodied import Campaign, Refused, limits
from bloodied.cli import main
from bloodied.odds.fights.exact_orders import ways_for_each_order

DUEL = (Path(__file__).parent / "scripts" / "fight-duel.txt").read_text("utf-8")
# Any hit drops its target, and a foe that drops is dead.
ANN = "add Ann hp=1 player", "action Ann Jab 1 chance=50%"
IMP = "add Imp hp=1", "action Imp Jab 1 chance=50%"
CRYPT = "add Imp hp=1 count=1 in=Crypt", "action Imp Jab 1 chance=50% in=Crypt"


def campaign_with(*commands, system="srd5"):
    campaign = Campaign(system, seed=1)
    for command in commands:
        campaign.do(command)
    return campaign


def program(tmp_path, commands, *arguments):
    if not (file := tmp_path / "game.bloodied").exists():
        with Campaign.new(file, "srd5", seed=1) as campaign:
            for command in commands:
                campaign.do(command)
    return CliRunner().invoke(main, ["odds", str(file), *arguments], catch_exceptions=False)


def test_the_example_duel_is_exact():
    odds = bloodied.solve_script(DUEL)
    assert [each.chance.fraction for each in odds.answers] == [Fraction(23, 120), Fraction(5679643, 9720000)]


def test_a_goblin_seldom_beats_an_orc():
    orc = "add Orc hp=15 ac=13", "action Orc Axe 1d12+3 slashing to-hit=5", "initiative Orc 10"
    goblin = "add Grik hp=7 ac=15 death-saves=no player", "action Grik Blade 1d6+2 to-hit=4", "initiative Grik 20"
    odds = campaign_with(*goblin, *orc).fight_odds()
    assert (odds.method, round(100 * odds.party_wins.probability, 4)) == ("exact", 15.0796)


def test_each_figure_of_the_fight_under_way():
    campaign = campaign_with(*ANN, *IMP, "initiative Ann 9", "initiative Imp 5")
    version, odds = campaign.version, campaign.fight_odds()
    undecided = Fraction(1, 4) ** 100
    assert odds.party_wins.fraction == odds["Imp"].dies.fraction == Fraction(2, 3) * (1 - undecided)
    assert odds.party_falls.fraction == odds["Ann"].drops.fraction == Fraction(1, 3) * (1 - undecided)
    assert (odds.anyone_dies.fraction, odds.undecided.fraction) == (0, undecided)
    assert [odds.rounds[round].fraction for round in (1, 2)] == [Fraction(3, 4), Fraction(3, 16)]
    assert odds["Ann"].hp == pytest.approx(2 / 3)
    assert campaign.version == version


@pytest.mark.parametrize("budget", [10_000, 0], ids=["exact", "sampled"])
def test_those_left_dying_are_counted_apart_from_the_dead(budget):
    """Ann kills the Imp half the time. Else its 1d4 kills her outright on 2 or more, and leaves her dying on 1."""
    ann = "add Ann hp=1 player", "action Ann Jab 1 chance=50%", "initiative Ann 9"
    campaign = campaign_with(*ann, "add Imp hp=1", "action Imp Bite 1d4", "initiative Imp 5")
    odds = campaign.fight_odds(budget=budget, samples=4000)
    found = odds.anyone_dies, odds.anyone_dead_or_dying, odds.left_dying, odds["Ann"].left_dying, odds["Imp"].left_dying
    due = [Fraction(3, 8), Fraction(1, 2), Fraction(1, 8), Fraction(1, 8), 0]
    if budget:
        assert [each.fraction for each in found] == due
    assert [each.probability for each in found] == pytest.approx(due, abs=0.04)
    assert odds.anyone_dead_or_dying == odds.party_falls and odds.left_dying == odds["Ann"].left_dying


@pytest.mark.parametrize(("harm", "chance"), [("damage Ann 19", 0), ("damage Ann 21", 1)])
def test_a_raised_score_leaves_nobody_dying_who_could_do_without_it(harm, chance):
    """Ann has 20 HP, and 4 more while the spell lasts (MW-30). The fight is won before the Imp acts."""
    ann = "add Ann con=10 spirit=10 hp=20 player dice=auto", "effect Ann Vigour con=+2 spirit=+2", harm
    imp = "add Imp con=1 spirit=1 hp=1", "action all Jab 9", "initiative Ann 9", "initiative Imp 5"
    odds = campaign_with(*ann, *imp, system="mortal-wounds").fight_odds()
    assert (odds.party_wins.fraction, odds.left_dying.fraction) == (1, chance)


def test_whoever_has_the_turn_has_acted():
    odds = campaign_with(*ANN, *IMP, "initiative Ann 9", "initiative Imp 5", "next").fight_odds()
    assert odds.party_wins.probability == pytest.approx(1 / 3)
    assert odds.rounds[1].fraction == Fraction(1, 2)


def test_a_prepared_encounter_is_met_alone_with_fresh_initiatives_and_uses():
    spent = "action Ann Jab 1 chance=50% uses=100", "add Ogre hp=999", "attack Ann Ogre Jab", "initiative Ann 30"
    odds = campaign_with(*ANN, *CRYPT, *spent, "marker Lair", "next").fight_odds("crypt")
    first = Fraction(210, 400)  # She wins a tie, as she was added first.
    wins = (first * Fraction(2, 3) + (1 - first) * Fraction(1, 3)) * (1 - Fraction(1, 4) ** 100)
    assert (odds.encounter, odds.party_wins.fraction) == ("Crypt", wins)
    assert [each.name for each in odds.creatures] == ["Ann", "Imp1"]


@pytest.mark.parametrize("budget", [0, 125_000])
def test_one_who_is_healed_has_still_dropped(budget):
    healer = "add Eda hp=9 player", "action Eda Word 5 heals quick", "action Eda Bolt 1", "initiative Eda 1"
    imp = "add Imp hp=1 aim=weakest", "action Imp Jab 1 chance=50%", "initiative Imp 9"
    odds = campaign_with("add Ann hp=1 aim=none player", *healer, *imp).fight_odds(budget=budget)
    assert odds["Ann"].drops.probability == pytest.approx(0.5, abs=0.01)
    assert (odds["Ann"].hp, odds["Eda"].drops.probability, odds.party_wins.probability) == (1, 0, 1)


def test_an_owed_roll_is_played_out_first():
    hit = "set Ann max-hp=9 hp=9", "action Imp Roar 9 save=wis:11 times=0", "attack Imp Ann Roar"
    campaign = campaign_with(*ANN, *IMP, *hit, "action Imp Jab 0", "action Ann Jab 1")
    assert campaign.view().questions
    assert campaign.fight_odds().party_wins.fraction == Fraction(1, 2)


def test_the_dead_do_not_count_toward_the_limit():
    crowd = f"add Rat hp=1 count={limits.FIGHTERS}", "action rats Bite 1"
    campaign = campaign_with(*ANN, *IMP, *crowd)
    with pytest.raises(Refused, match=f"at most {limits.FIGHTERS} creatures, and this has {limits.FIGHTERS + 2}"):
        campaign.fight_odds()
    campaign.kill("rats")
    assert [each.name for each in campaign.fight_odds().creatures] == ["Ann", "Imp"]


@pytest.mark.parametrize(
    ("commands", "encounter", "message"),
    [
        (IMP, None, "There is no party"),
        ((*ANN, *CRYPT), None, "name a prepared encounter: Crypt"),
        ((*ANN, *CRYPT), "Cript", "Did you mean 'Crypt'"),
        ((*ANN, *CRYPT, "remove Imp in=Crypt"), "Crypt", "Crypt has no foes"),
        ((*ANN, "add Imp hp=1 in=Crypt"), "Crypt", "Nothing to fight with: Imp. .* add in=Crypt"),
        ((*ANN, *IMP, "action Imp Jab 1 to-hit=0"), None, "No AC for an attack to meet: Ann"),
        ((*ANN, *IMP, "set all aim=none"), None, "Everyone is a bystander"),
        ((*ANN, *IMP, "action Imp Jab 1 times=0"), None, "The foes have nothing to fight with"),
        ((*ANN, *IMP, "action Ann Jab 1 heals"), None, "The party has nothing to fight with"),
        ((*ANN, *IMP, "action Ann Jab 1 times=0"), None, "The party has nothing to fight with"),
        ((*ANN, *IMP, "damage Ann 1"), None, "The party has nobody up"),
    ],
)
def test_no_figure_is_given_for_what_is_no_fight(commands, encounter, message):
    with pytest.raises(Refused, match=message):
        campaign_with(*commands).fight_odds(encounter)


def test_a_hit_that_the_rules_refuse_stops_the_odds():
    jab = "action Imp Jab 1 tail"
    with pytest.raises(Refused, match="tail"):
        campaign_with(
            "add Ann hp=20 player", "action Ann Jab 0", "add Imp hp=20", jab, system="body-parts"
        ).fight_odds()


@pytest.mark.parametrize("budget", [0, 300_000])
def test_a_fight_that_cannot_end_is_an_error(budget):
    with pytest.raises(Refused, match=r"Line 1: The fight (may never end|has not ended)"):
        campaign_with(*ANN, *IMP, "action all Jab 0").solve("fight\nchance-of Ann hp=1", budget=budget)


def test_what_was_left_out_is_part_of_the_answer():
    unused = "action Imp Wish 9 times=0", "counter Imp Legendary 3", "condition Imp Prone", "set Imp aim=merciless"
    odds = campaign_with(*ANN, *IMP, *unused).fight_odds()
    assert odds["Imp"].left_out == ("the action Wish", "the counter Legendary", "the condition Prone")
    assert "Left out for Imp: the action Wish, the counter Legendary, the condition Prone." in odds.assumptions
    assert any(each.startswith("The target of Imp is anyone who is not dead") for each in odds.assumptions)


def wins_in(sweep):
    return [case.odds.party_wins.probability for case in sweep.cases]


def test_sweeps_of_the_prepared_and_of_the_table():
    sure = "action Ann Jab 1", "set Ann initiative-bonus=30"
    # She kills one a round, and each that is left misses half the time.
    assert wins_in(campaign_with(*ANN, *CRYPT, *sure).sweep_fight({"Imp.count": [1, 2, 3]}, "Crypt")) == [1, 0.5, 0.125]
    under_way = campaign_with(*ANN, *IMP, *sure)
    assert wins_in(under_way.sweep_fight({"Imp.count": [1, 2, 3]})) == [1, 0.5, 0.125]
    assert wins_in(under_way.sweep_fight({"Imp.hp": [2, 3], "Ann.hp": [1, 2]})) == [0.5, 1, 0.25, 0.75]


def test_a_house_rule_is_compared_on_a_copy():
    dying = "add Bo hp=9 aim=none player", "damage Bo 9", "set Bo failures=2", "initiative Bo 20", "action Ann Jab 1"
    campaign = campaign_with(*ANN, *IMP, *dying, "initiative Ann 9", "initiative Imp 5")
    sweep = campaign.compare_fight(house_rules="death-save-dc = 15")
    assert [case.odds.anyone_dies.fraction for case in sweep.cases] == [Fraction(9, 20), Fraction(14, 20)]
    assert campaign.fight_odds().anyone_dies.fraction == Fraction(9, 20)


def test_the_program_prints_json_a_table_and_a_chart(tmp_path):
    commands = *ANN, *CRYPT, "set Ann initiative-bonus=30"
    document = json.loads(program(tmp_path, commands, "--fight", "Crypt", "--json", "--budget", "0").output)
    assert (document["method"], document["samples"]) == ("sampled", 40_000)
    assert document["party-wins"]["low"] < 2 / 3 < document["party-wins"]["high"]
    assert [(each["name"], each["dies"]["probability"] > 0.6) for each in document["creatures"]] == [
        ("Ann", False),
        ("Imp1", True),
    ]
    printed = program(tmp_path, commands, "--fight", "Crypt", "--plot", str(chart := tmp_path / "crypt.svg")).output
    assert all(each in printed for each in ("66.7%", "Exact.", *document["assumptions"][:3]))
    assert "How long it lasts" in chart.read_text("utf-8")
    swept = program(tmp_path, commands, "--fight", "Crypt", "--vary", "Imp.hp=1..2", "--plot", str(chart)).output
    assert "66.7%" in swept
    assert document["assumptions"][0] in swept
    assert program(tmp_path, commands, "--fight").exit_code == 2


@pytest.mark.parametrize("system", ["srd5", "mortal-wounds", "death-saves", "negative-hp", "body-parts"])
def test_each_sample_has_odds_at_first_try(system):
    campaign = Campaign(system, seed=1)
    campaign.add_sample()
    odds = campaign.fight_odds(samples=200)
    assert odds.party_wins.probability > 0.5
    assert any(each.drops.probability for each in odds.creatures if each.player)


def test_a_fight_whose_injuries_seldom_repeat_says_how_wide_its_interval_is():
    campaign = Campaign("body-parts", seed=1)
    campaign.add_sample()
    assert "2,500 fights with seed 0. Each chance is within ±2.0 points" in campaign.fight_odds().how


def test_the_chance_of_each_order_is_that_of_every_roll():
    scores = {"a": range(1, 7), "b": range(4, 5), "c": range(-1, 5), "d": range(3, 9)}
    orders = [
        tuple(sorted(scores, key=lambda id: -dict(zip(scores, roll, strict=True))[id]))
        for roll in product(*scores.values())
    ]
    assert ways_for_each_order(scores) == {each: orders.count(each) for each in permutations(scores) if each in orders}


@pytest.mark.parametrize(
    ("lines", "name", "chance"),
    [
        ("encounter start Crypt; encounter end clear; encounter start Crypt; encounter join Crypt", "Imp2", 1),
        ("encounter start; encounter join Crypt", "Imp1", 1),
        ("next; encounter join Crypt", "Imp1", 1),
        ("next chance=25%; encounter join Crypt", "Imp1", Fraction(1, 4)),
        ("encounter start Crypt; repeat 3; encounter join Crypt; end", "Imp4", 1),
        ("repeat 2; repeat 2; add Imp hp=1 count=1; end; end", "Imp4", 1),
        ("while table foes-up<3; add Imp hp=1 count=1; end", "Imp3", 1),
        ("if Ann dead=yes; encounter forget Crypt; else; encounter start Crypt; end", "Imp1", 1),
        ("encounter start Crypt; encounter join Crypt chance=25%", "Imp2", Fraction(1, 4)),
    ],
)
def test_a_script_can_name_any_newcomer_but_not_one_who_never_comes(lines, name, chance):
    setting_up = "\n".join(["system srd5", *ANN, *CRYPT, *lines.split("; ")])
    odds = bloodied.solve_script(f"{setting_up}\nkill {name}\nchance-of table foes-dead=1")
    assert odds.answers[0].chance.fraction == chance
    with pytest.raises(Refused, match="Unknown creature 'Imp555'"):
        bloodied.solve_script(f"{setting_up}\nkill Imp555\nchance-of table foes-dead=1")


@pytest.mark.parametrize("budget", [0, 10_000], ids=["sampled", "exact"])
def test_reinforcements_join_a_fight_that_a_script_began(budget):
    lines = [
        "system srd5",
        *ANN,
        "add Post hp=9",
        "action Post Nudge 0",
        *CRYPT,
        "fight rounds=1",
        "encounter join Crypt",
    ]
    odds = bloodied.solve_script("\n".join([*lines, "chance-of table foes-up=2"]), budget=budget, samples=50)
    assert odds.answers[0].chance.probability == 1
