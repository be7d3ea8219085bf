"""The turn order of each run of a sampled fight, and who has had a turn in the round that is under way."""

from typing import TYPE_CHECKING

import numpy as np

from bloodied.engine.creature import Creature
from bloodied.odds.fights.runs import NOBODY
from bloodied.odds.fights.setting import Fight
from bloodied.odds.initiatives import ZERO, turn_state
from bloodied.odds.layouts import TurnState
from bloodied.probability.arrays import Ints

if TYPE_CHECKING:
    from bloodied.odds.sampler import Sampler


class Orders:
    """`who[position]` has each run's creature at that place in the order, and `had[run, index]` its turn so far."""

    def __init__(self, sampler: "Sampler", fight: Fight, creatures: list[Creature], group: Ints) -> None:
        self.sampler, self.group, self.ids = sampler, group, [each.id for each in creatures]
        layouts, layout, count = sampler.layouts, fight.layout, len(creatures)
        scores = np.empty((len(group), count), np.int64)
        for index, each in enumerate(creatures):
            is_open = each.id in layout.open.scores
            scores[:, index] = (
                sampler.numbers[layouts.score_slot(each.id)].take(group) - ZERO if is_open else each.initiative or 0
            )
        by_tie = np.array(sorted(range(count), key=lambda index: creatures[index].tie_break))
        self.ranks = by_tie.argsort() - scores * count
        """The lowest goes first."""
        self.who = by_tie.take(np.sort(self.ranks, 1).T % count)
        self.had = np.zeros(scores.shape, bool)
        if layout.open.turn:
            self.before = sampler.numbers[layouts.turn_slot()].take(group)
        else:
            self.before = np.full(
                len(group), layouts.turns[turn_state(layout.table) if layout.table.scene.round else TurnState()]
            )
        newcomers = np.array([id in fight.newly_ranked for id in self.ids])
        for number, runs in sampler.split_by(np.arange(len(group)), self.before) if layout.table.scene.round else ():
            turn = layouts.turns.listed[number]
            if turn.begun:
                ahead = self.ranks[runs] < self.ranks[runs, self.ids.index(turn.turn), None]
            else:
                ahead = scores[runs] > (-ZERO if turn.vacated is None else turn.vacated)
            self.had[runs] = (ahead & newcomers) | [id in turn.had for id in self.ids]  # T-1.

    def keep(self, last_turn: Ints, rounds: Ints) -> None:
        """Writes each run's `TurnState` to its slot. `rounds` are how many began in it."""
        turns, runs = self.sampler.layouts.turns, np.arange(len(self.group))
        had = (self.ranks <= self.ranks[runs, last_turn, None]) & (last_turn != NOBODY)[:, None]
        had |= self.had & (rounds == 0)[:, None]
        before = np.where(last_turn == NOBODY, self.before, 0)
        keys = self.sampler.as_tuples([last_turn - NOBODY, before, *np.packbits(had, 1).T.astype(np.int64)], len(runs))
        for _, alike in self.sampler.split_by(runs, keys):
            run = alike[0]
            turn = turns.listed[before[run]] if last_turn[run] == NOBODY else TurnState(self.ids[last_turn[run]])
            turn = turn._replace(had=frozenset(self.ids[index] for index in had[run].nonzero()[0]))
            self.sampler.numbers[self.sampler.layouts.turn_slot()][self.group.take(alike)] = turns[turn]
