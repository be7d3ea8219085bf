"""Works out two fifth-edition duels with nothing but fractions, and compares the odds with them."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple

import pytest
from playing import played

from bloodied import solve_script


class Duellist(NamedTuple):
    hp: int
    ac: int
    to_hit: int
    sides: int
    bonus: int

    def lines(self, name, initiative, flags=""):
        return [
            f"add {name} hp={self.hp} ac={self.ac} death-saves=no {flags}",
            f"action {name} Blade 1d{self.sides}+{self.bonus} slashing to-hit={self.to_hit}",
            f"initiative {name} {initiative}",
        ]


GOBLIN, ORC = Duellist(7, 15, 4, 6, 2), Duellist(15, 13, 5, 12, 3)
DUELS = pytest.mark.parametrize("foe", [GOBLIN, ORC], ids=["goblin", "orc"])


@cache
def blows(attacker, target):
    """The chance of each amount of damage from one attack."""
    chances = Counter()
    for face in range(1, 21):
        if face == 1 or (face < 20 and face + attacker.to_hit < target.ac):
            chances[0] += Fraction(1, 20)
            continue
        throws = list(product(range(1, attacker.sides + 1), repeat=2 if face == 20 else 1))
        for throw in throws:
            chances[sum(throw) + attacker.bonus] += Fraction(1, 20 * len(throws))
    return chances


@cache
def wins(foe, hp, foe_hp):
    """The goblin's chance in any number of rounds. A round in which both miss is divided out."""
    if foe_hp <= 0 or hp <= 0:
        return Fraction(foe_hp <= 0)
    ours, theirs = blows(GOBLIN, foe), blows(foe, GOBLIN)
    rounds = ((dealt, taken) for dealt, taken in product(ours, theirs) if dealt or taken)
    total = sum(ours[dealt] * theirs[taken] * wins(foe, hp - taken, foe_hp - dealt) for dealt, taken in rounds)
    return total / (1 - ours[0] * theirs[0])


@cache
def endings(foe, rounds):
    """The chance of each round in which the duel stops, together with the HP that each is left with."""
    going, ended = {(GOBLIN.hp, foe.hp): Fraction(1)}, defaultdict(Fraction)
    for number, striker in product(range(1, rounds + 1), ("goblin", "foe")):
        before, going = going, defaultdict(Fraction)
        for (hp, foe_hp), chance in before.items():
            for amount, share in (blows(GOBLIN, foe) if striker == "goblin" else blows(foe, GOBLIN)).items():
                after = (hp, max(0, foe_hp - amount)) if striker == "goblin" else (max(0, hp - amount), foe_hp)
                if all(after):
                    going[after] += chance * share
                else:
                    ended[number, *after] += chance * share
    return ended | {(rounds, *both): chance for both, chance in going.items()}


def spread(ends, position):
    chances = defaultdict(Fraction)
    for end, chance in ends.items():
        chances[end[position]] += chance
    return chances


def table(foe):
    return [*GOBLIN.lines("Grik", 20, "player"), *foe.lines("Snag", 10)]


def solved(foe, *lines):
    return solve_script("\n".join(["system srd5", *table(foe), *lines])).answers


@pytest.mark.parametrize(("foe", "percent"), [(GOBLIN, "58.4325"), (ORC, "15.0796")], ids=["goblin", "orc"])
def test_a_fight_to_the_end(foe, percent):
    chance = wins(foe, GOBLIN.hp, foe.hp)
    assert f"{100 * float(chance):.4f}" == percent
    won, lost = solved(foe, "fight", "chance-of table foes-up=0", "chance-of Grik dead=yes")
    assert (won.chance.fraction, lost.chance.fraction) == (chance, 1 - chance)


@DUELS
@pytest.mark.parametrize("rounds", [1, 3])
def test_a_fight_of_a_few_rounds(foe, rounds):
    answers = solved(foe, f"fight rounds={rounds}", "spread-of table round", "spread-of Grik hp", "spread-of Snag hp")
    for position, answer in enumerate(answers):
        found = {value: chance.fraction for value, chance in answer.spread.items()}
        assert found == spread(endings(foe, rounds), position)


@DUELS
def test_the_odds_of_the_fight_are_those_of_a_hundred_rounds(foe):
    rounds, hp, foe_hp = (spread(endings(foe, 100), position) for position in range(3))
    with played("srd5", *table(foe)) as campaign:
        odds = campaign.fight_odds()
    assert odds.party_wins.fraction == foe_hp[0]
    assert odds.party_falls.fraction == odds.anyone_dies.fraction == hp[0]
    assert {number: chance.fraction for number, chance in odds.rounds.items()} == rounds
    for fighter, left in zip(odds.creatures, (hp, foe_hp), strict=True):
        assert fighter.drops.fraction == fighter.dies.fraction == left[0]
        assert fighter.hp == pytest.approx(sum(value * chance for value, chance in left.items()))
