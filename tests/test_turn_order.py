"""Each creature has one turn in a round, and a condition for some rounds lasts that many whole turns."""

from fractions import Fraction
from random import Random

import pytest
from playing import played

from bloodied import Campaign, solve_script, system_ids

SHEETS = {"mortal-wounds": "con=12 spirit=10 hp=20", "negative-hp": "hp=20 wis=10"}


def fight(*commands, system="srd5", **initiatives):
    sheet = SHEETS.get(system, "hp=20")
    adding = [
        line for name, score in initiatives.items() for line in (f"add {name} {sheet}", f"initiative {name} {score}")
    ]
    return played(system, *adding, *commands)


def turns(campaign, count):
    taken = []
    for _ in range(count):
        campaign.next()
        taken.append(f"{campaign.view().turn}{campaign.view().round}")
    return " ".join(taken)


def tags(campaign, name):
    return [tag.text for tag in campaign[name].view.tags]


def test_dropping_down_the_order_brings_no_second_death_save():
    campaign = fight("set Ann player dice=auto hp=0", "next rolls=10", "next", "initiative Ann 12", Ann=20, Bo=15, Cy=5)
    assert turns(campaign, 1) == "Cy1"
    assert (campaign["Ann"]["successes"], campaign["Ann"]["failures"]) == (1, 0)
    assert turns(campaign, 2) == "Bo2 Ann2"


def test_a_change_of_initiative_on_its_own_turn_costs_the_others_nothing():
    campaign = fight("next", "initiative Cora 1", Cora=20, Bo=15, Cy=5)
    assert turns(campaign, 5) == "Bo1 Cy1 Bo2 Cy2 Cora2"


def test_one_that_moves_up_past_the_turn_acts_next():
    assert turns(fight("next", "next", "initiative Di 30", Ann=20, Bo=15, Cy=5, Di=1), 4) == "Di1 Cy1 Di2 Ann2"


@pytest.mark.parametrize(("score", "expected"), [(17, "Cy1 Ann2 Imp2"), (15, "Imp1 Cy1 Ann2"), (1, "Cy1 Imp1 Ann2")])
@pytest.mark.parametrize("gone", [[], ["remove Bo"]])
def test_a_first_initiative_ahead_of_the_turn_waits_for_the_next_round(score, expected, gone):
    campaign = fight("next", "next", *gone, "add Imp hp=5", f"initiative Imp {score}", Ann=20, Bo=15, Cy=5)
    assert turns(campaign, 3) == expected


def test_a_newcomer_acts_though_the_last_in_the_order_left_on_its_turn():
    assert turns(fight("next", "next", "remove Bo", "add Imp hp=5", Ann=20, Bo=15), 2) == "Imp1 Ann2"


def test_the_solver_gives_the_same_turns():
    script = """
        system srd5
        add Ann hp=5 player
        add Bo hp=5
        add Cy hp=5
        initiative Ann 20
        initiative Bo 15
        initiative Cy 5
        damage Ann 5
        next
        next
        initiative Ann 12
        next
        chance-of Ann successes=1 failures=0
    """
    assert solve_script(script).answers[0].chance.fraction == Fraction(10, 20)  # One save, of 10 to 19.
    assert solve_script(script, budget=0, samples=2000).answers[0].chance.probability == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("system", system_ids())
def test_stunned_for_one_round_costs_one_turn(system):
    campaign = fight("next", "condition Orc Stunned for=1r", "next", system=system, Cora=20, Orc=10)
    assert (campaign.view().turn, tags(campaign, "Orc")) == ("Orc", ["Stunned (this turn)"])
    assert "Orc: Stunned ends." in str(campaign.next())
    assert tags(campaign, "Orc") == []


def test_three_rounds_are_three_turns_that_begin_afterwards():
    campaign = fight("next", "condition Ann Hexed for=3r", Ann=20, Bo=10)
    borne = [bool(campaign.next() and tags(campaign, "Ann")) for _ in range(7)]
    assert borne == [True] * 6 + [False]


@pytest.mark.parametrize("ending", ["next", "turn Ann", "turn Bo", "encounter end", "encounter start", "pass 1s"])
def test_what_ends_a_turn(ending):
    campaign = fight("condition Ann Stunned for=1r", "next", "Ann 1", "initiative Ann 2", Ann=20, Bo=10)
    assert tags(campaign, "Ann")
    campaign.do(ending)
    assert not tags(campaign, "Ann")


def test_each_round_of_passing_time_is_a_whole_turn():
    campaign = fight("condition Ann Stunned for=2r", "pass 1r", Ann=20)
    assert tags(campaign, "Ann") == ["Stunned (1 round)"]
    campaign.do("pass 1r")
    assert not tags(campaign, "Ann")


def test_what_waits_for_a_creature_that_leaves_ends_where_its_turn_would_have_come():
    """Bo stands just after Cy, but has had his turn. Cy's would have come before Di's."""
    moves = "next", "initiative Bo 8", "condition Di Hexed until=start:Cy", "remove Cy"
    campaign = fight(*moves, Bo=20, Ann=15, Cy=10, Di=5)
    assert (turns(campaign, 1), tags(campaign, "Di")) == ("Ann1", ["Hexed"])
    assert (turns(campaign, 1), tags(campaign, "Di")) == ("Di1", [])


def test_a_hidden_turn_shows_as_the_next_visible_one_however_the_order_has_changed():
    campaign = fight("set Spy hidden", "next", "initiative Cy 25", Ann=20, Spy=15, Bo=10, Cy=5)
    assert (turns(campaign, 1), campaign.player_view().turn) == ("Cy1", "Cy")
    assert (turns(campaign, 1), (during := campaign.player_view()).turn) == ("Spy1", "Bo")
    assert (turns(campaign, 1), campaign.player_view()) == ("Bo1", during)


class Model:
    """The rule itself, with a plain set of those who are done."""

    def __init__(self):
        self.scores, self.dead, self.done = {}, set(), set()
        self.round, self.turn, self.place = 0, None, None

    def rank(self, name):
        score = self.scores[name]
        return score is None, -(score or 0), int(name[1:])

    def next(self, living):
        tried = set()
        while tried != self.scores.keys():
            if not self.round or self.done >= self.scores.keys():
                self.round, self.done = self.round + 1, set()
            self.turn = min(self.scores.keys() - self.done, key=self.rank)
            self.done.add(self.turn)
            tried.add(self.turn)
            if not (living and self.turn in self.dead):
                break

    def initiative(self, names, score):
        first = [name for name in names if self.scores[name] is None]
        self.scores |= dict.fromkeys(names, score)
        if self.round:
            place = self.rank(self.turn) if self.turn else self.place
            self.done |= {name for name in first if self.rank(name) < place}

    def remove(self, name):
        if name == self.turn:
            self.turn, self.place = None, (*self.rank(name)[:2], 0)
        del self.scores[name]


@pytest.mark.parametrize("seed", range(25))
def test_nobody_gains_or_loses_a_turn(seed):
    random, campaign, model, typed = Random(seed), Campaign("srd5"), Model(), []
    moves = {
        "next": 8,
        "next living": 2,
        "initiative": 6,
        "add": 2,
        "remove": 1.5,
        "kill": 1,
        "other": 2,
        "restart": 0.2,
    }
    for step in range(150):
        (move,) = random.choices(list(moves), moves.values()) if len(model.scores) > 1 else ["add"]
        name = random.choice([*model.scores] or [None])
        if move == "add":
            model.scores[f"C{step}"], text = None, f"add C{step} hp=9"
        elif move == "initiative":
            names, score = {name, random.choice([*model.scores])}, random.randint(-1, 6)
            model.initiative(names, score)
            text = f"initiative {','.join(sorted(names))} {score}"
        elif move == "remove":
            model.remove(name)
            text = f"remove {name}"
        elif move == "kill":
            text = f"{'revive' if name in model.dead else 'kill'} {name}"
            model.dead ^= {name}
        elif move == "restart":
            model.round, model.turn, text = 0, None, "encounter start"
        elif move == "other":
            text = random.choice([f"turn {name}", "pass 1r"])
        else:
            model.next(living=move != "next")
            text = move
        typed.append(text)
        campaign.do(text)
        if random.random() < 0.1:
            played("", random.choice(["next", "initiative all 3"]), "undo", campaign=campaign)
        assert (campaign.view().round, campaign.view().turn) == (model.round, model.turn), typed


def test_next_living_finds_the_only_living_creature_after_it_has_moved_down_the_order():
    campaign = played("srd5", "add Ann hp=9", "add Rat hp=9 count=2", "initiative Ann 20", "initiative rats 10")
    played("", "kill rats", "next", "initiative Ann 1", "next living", campaign=campaign)
    assert (campaign.view().round, campaign.view().turn) == (2, "Ann")
