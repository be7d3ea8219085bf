"""Plays a fight many times at once, though each run has its own turn order and its own targets.

All runs take their first turn of a round together, then their second, and so on. Whose turn that is, and what it does
to whom, are arrays with a value for each run.
"""

from typing import TYPE_CHECKING

import numpy as np

from bloodied.engine.actions import Action, RunCommand, RunTableStep
from bloodied.engine.time_actions import ChangeTurn, EndEffectsBy
from bloodied.engine.timers import TURN
from bloodied.engine.uses import Refill
from bloodied.odds.concentration import BearsEffectBy
from bloodied.odds.fights.moves import Moves
from bloodied.odds.fights.orders import Orders
from bloodied.odds.fights.runs import NOBODY, SIDES, Runs
from bloodied.odds.fights.setting import Fight
from bloodied.odds.fights.states import Bools, StateArrays
from bloodied.probability.arrays import Ints, distinct
from bloodied.table import tactics
from bloodied.table.concentration import is_not_concentrating

if TYPE_CHECKING:
    from bloodied.odds.sampler import Sampler


class SampledFight:
    """It lasts from one batch of runs to the next, and keeps what it has worked out."""

    def __init__(self, sampler: "Sampler", fight: Fight) -> None:
        self.sampler, self.fight, table = sampler, fight, fight.layout.table
        self.creatures = [each for side in SIDES for each in tactics.members(table.creatures, side)]
        self.ids = [each.id for each in self.creatures]
        self.slots = [sampler.layouts.slots[id] for id in self.ids]
        aims = (tactics.aim_for(each, action) for each in self.creatures for action in tactics.actions_in_a_fight(each))
        self.between = fight.between_rounds(fight.most_rounds)
        priorities = list(dict.fromkeys(aim.priority for aim in aims))
        self.states = StateArrays(sampler.layouts.numbering, table, self.between, priorities)
        self.moves = Moves(sampler, fight, self.creatures, self.states)
        self.has_turn_ends = any(each.system.turn_ends for each in self.creatures)

    def _act(self, actions: Action | Ints, places: Ints) -> None:
        if len(places):
            numbered = self.moves.actions[actions] if isinstance(actions, Action) else actions
            before = self.runs.numbers.take(places)
            self.runs.put(places, before, self.moves.outcomes(numbered, places, before))

    def _act_where(self, action: Action, places: Ints, it_matters: Bools) -> None:
        if it_matters.any():
            self._act(action, places.take(it_matters.take(self.runs.numbers.take(places)).nonzero()[0]))

    def _find_effects(self) -> None:
        """No rule can give an effect that the table times, so only those that are there at the start need watching."""
        self.anchors: dict[int, set[int]] = {}
        """For each creature with anything that a change of turn could end, those whose turns it counts."""
        self.held: set[tuple[int, int]] = set()
        """Each caster and a bearer of one of its effects."""
        timings, count = self.sampler.layouts.numbering.timings, self.runs.count
        for index in range(count) if timings else ():
            for number in distinct(self.runs.numbers[index::count])[0]:
                timing = timings.get(number)
                if timing and (timing.in_turn or any(each.anchor for each in timing.effects)):
                    self.anchors.setdefault(index, set())
                for each in timing.effects if timing else ():
                    if each.anchor and each.anchor.who in self.ids:
                        self.anchors[index].add(self.ids.index(each.anchor.who))
                    if each.by in self.ids:
                        self.held.add((self.ids.index(each.by), index))

    def _end_lapsed_effects(self, rows: Ints) -> None:
        """`rows` are the first places of some runs. The end of one effect may break another's concentration."""
        sampler, layout, numbers, ended = self.sampler, self.fight.layout, self.runs.numbers, bool(self.held)
        while ended and len(rows):
            ended = False
            for caster, bearer in sorted(self.held):
                id = self.ids[caster]
                lapsed = sampler.holds(
                    sampler.steps.at_least(is_not_concentrating, 1, id, layout), numbers.take(rows + caster)
                )
                bears = sampler.steps.at_least(BearsEffectBy(id), 1, self.ids[bearer], layout)
                places = rows[lapsed & sampler.holds(bears, numbers.take(rows + bearer))] + bearer
                self._act(EndEffectsBy(frozenset([id])), places)
                ended |= bool(len(places))

    def _end_turn(self, runs: Ints) -> None:
        rows = runs * self.runs.count
        for index in self.anchors:
            self._act_where(ChangeTurn(), rows + index, self.states.turn_ends)
        if self.has_turn_ends:
            last = self.last_turn.take(runs)
            self._act_where(ChangeTurn(), (rows + last)[last != NOBODY], self.states.turn_ends)
        self._end_lapsed_effects(rows)

    def _new_round(self, runs: Ints) -> None:
        self._end_turn(runs)
        rows = runs * self.runs.count
        for index in range(self.runs.count) if self.states.ages.any() else ():
            self._act_where(self.between, rows + index, self.states.ages)
        self._end_lapsed_effects(rows)

    def _start_turn(self, runs: Ints, who: Ints) -> Ints:
        """Returns the places of those whose turn it is."""
        rows = runs * self.runs.count
        for index, anchors in self.anchors.items():
            for anchor in anchors:
                self._act(ChangeTurn(self.ids[anchor]), rows[who == anchor] + index)
        self._end_lapsed_effects(rows)
        places: Ints = rows + who
        self._act_where(RunCommand(TURN), places, self.states.turn_starts)
        self._end_lapsed_effects(rows)
        self._act_where(RunTableStep(Refill("turn")), places, self.states.refills)
        return places

    def _make(self, moves: Ints, runs: Ints) -> Ints:
        """Makes one move in each of those runs. Returns which of them found a target."""
        aims, counts = self.moves.aim.take(moves), self.moves.targets.take(moves)
        made: list[Ints] = []
        picks: list[list[tuple[Ints, Ints]]] = []
        for number, aim in enumerate(self.moves.aims.listed):
            some = (aims == number).nonzero()[0]
            for nth, (which, who) in enumerate(
                self.runs.pick(aim, runs.take(some), counts.take(some)) if len(some) else ()
            ):
                picks += [[]] * (nth == len(picks))
                picks[nth].append((some.take(which), who))
        attempts = self.moves.attempt.take(moves)
        for nth_targets in picks:
            which, who = map(np.concatenate, zip(*nth_targets, strict=True))
            if not made:
                self.moves.roll_amounts(attempts, which[self.moves.shares_dice.take(moves.take(which)).nonzero()[0]])
            places = runs.take(which) * self.runs.count + who
            actions = self.moves.strike(attempts.take(which), who, self.runs.numbers.take(places))
            landed = actions.nonzero()[0]
            self._act(actions.take(landed), places.take(landed))
            made.append(which)
        return made[0] if made else moves[:0]

    def _take_turn(self, runs: Ints, who: Ints) -> None:
        if self.anchors or self.has_turn_ends:
            self._end_turn(runs)
        self.last_turn[runs] = who
        places = self._start_turn(runs, who)
        moves = self.moves.first(who, self.runs.numbers.take(places))
        while len(going := moves.nonzero()[0]):
            moves, runs, places = moves.take(going), runs.take(going), places.take(going)
            made = self._make(moves, runs)
            self._end_lapsed_effects(runs * self.runs.count if self.held else runs)
            made_moves = moves.take(made)
            costly = (costs := self.moves.cost.take(made_moves)).nonzero()[0]
            self._act(costs.take(costly), places.take(made.take(costly)))
            moves = self.moves.if_not.take(moves)
            moves[made] = self.moves.if_made.take(made_moves)

    def _stopping(self, runs: Ints, looks_at_all: bool) -> Ints:
        """After a turn in those runs, notes who has dropped, and returns the runs in which the fight stops."""
        state, fallen = self.runs, self.runs.fallen
        if looks_at_all:
            self.dropped.reshape(-1, state.count)[runs] |= ~self.states.up.take(
                state.numbers.reshape(-1, state.count)[runs]
            )
        if not fallen:
            return runs[:0]
        places, state.fallen = np.concatenate(fallen), []
        self.dropped[places] |= ~self.states.up.take(state.numbers.take(places))
        runs = places // state.count
        return np.compress(state.ups[0].take(runs) * state.ups[1].take(runs) == 0, runs)

    def _play_rounds(self, orders: Orders) -> Ints:
        """Returns how many rounds began in each run."""
        under_way, most = bool(self.fight.layout.table.scene.round), self.fight.most_rounds
        live, began, is_live = np.arange(self.runs.size), np.full(self.runs.size, most), np.ones(self.runs.size, bool)
        for round in range(not under_way, most + 1):
            if round and (under_way or round > 1):
                self._new_round(live)
            for position in range(self.runs.count):
                runs = live if round else live[~orders.had[live, orders.who[position].take(live)]]
                if not len(runs):
                    continue
                self._take_turn(runs, orders.who[position].take(runs))
                if len(stopped := self._stopping(runs, looks_at_all=not round or (round, position) == (1, 0))):
                    began[stopped], is_live[stopped] = round, False
                    if not len(live := live.take(is_live.take(live).nonzero()[0])):
                        return began
        if self.fight.operation.rounds is None:
            raise tactics.never_ends()
        return began

    def play(self, group: Ints) -> dict[int, Ints]:
        sampler = self.sampler
        numbers = np.stack([sampler.numbers[slot].take(group) for slot in self.slots], 1)
        self.runs = Runs(numbers, [tactics.side_of(each) for each in self.creatures], self.states, sampler.random)
        self.last_turn, self.dropped = np.full(len(group), NOBODY), np.zeros(numbers.size, bool)
        self._find_effects()
        orders = Orders(sampler, self.fight, self.creatures, group)
        began = self._play_rounds(orders)
        for index, (id, slot) in enumerate(zip(self.ids, self.slots, strict=True)):
            sampler.numbers[slot][group] = numbers[:, index]
            if self.fight.operation.notes_drops:
                sampler.numbers[sampler.layouts.drop_slot(id)][group] = self.dropped[index :: len(self.ids)]
        if self.fight.keeps_order:
            orders.keep(self.last_turn, began)
        return dict(sampler.split_by(group, began))
