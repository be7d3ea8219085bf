"""Where one creature's turn takes each outcome of a fight. That does not depend on the turn order, so it is kept."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from itertools import combinations
from math import comb, gcd, prod
from typing import TYPE_CHECKING

from bloodied.engine.creature import Creature
from bloodied.engine.stat_blocks import CombatAction
from bloodied.engine.time_actions import ChangeTurn
from bloodied.kit import Modifier
from bloodied.odds.fights.setting import Fight, countdowns
from bloodied.odds.steps import for_planning
from bloodied.probability.budget import RULE, TABLE
from bloodied.probability.memo import Memo
from bloodied.probability.weights import BITS, MASK, Row, scaled
from bloodied.table import tactics
from bloodied.table.attacks import make_action, readiness
from bloodied.table.operations import ForEach, Operation
from bloodied.table.turns import turn_of

if TYPE_CHECKING:
    from bloodied.odds.exact import Exact

NEW_ROUND = ""
"""Stands among the ids of a turn order for the time between two rounds."""


def _hit_points(creature: Creature) -> int:
    """Roughly how many states hits could bring it to."""
    return 0 if creature.state.dead else abs(int(creature.state.max_hp)) + 3


class ExactTurns:
    def __init__(self, solver: "Exact", fight: Fight) -> None:
        self.solver, self.fight, self.layout = solver, fight, fight.layout
        self.creatures = fight.layout.table.creatures
        self.shifts = {id: BITS * solver.layouts.slots[id] for id in self.creatures}
        self.sides = {side: [it.id for it in tactics.members(self.creatures, side)] for side in ("party", "foes")}
        self.is_up = {id: solver.steps.measures[tactics.is_up, fight.layout.states[id]] for id in self.creatures}
        noted = self.creatures if fight.operation.notes_drops else ()
        self.drop_bits = {id: 1 << BITS * solver.layouts.drop_slot(id) for id in noted}
        self.rows: defaultdict[str, dict[int, Row]] = defaultdict(dict)
        """For each creature's turn, and for `NEW_ROUND`, where it takes each outcome."""
        self.is_over: Memo[int, bool] = Memo(lambda key: not all(self._anyone_up(key, side) for side in self.sides))
        self._plans = Memo.of(self._plan)
        self.most_outcomes = 1

    def start_from(self, group: Row) -> None:
        """Notes how many outcomes a fight from these could ever reach, to keep its forecasts of cost within that."""
        hp = (self.solver.values_in(group, _hit_points, id, self.layout) for ids in self.sides.values() for id in ids)
        self.most_outcomes = len(group[1]) * prod(max(each) + 1 for each in hp)

    def _anyone_up(self, key: int, side: str) -> bool:
        return any(self.is_up[id][key >> self.shifts[id] & MASK] for id in self.sides[side])

    def _plan(self, id: str, action: CombatAction, modifier: Modifier, ids: tuple[str, ...]) -> list[Operation]:
        targets = [self.creatures[each] for each in ids]
        return list(make_action(self.creatures[id], action, modifier, targets, self.fight.operation.commands))

    def _aimed(self, group: Row, attacker: Creature, action: CombatAction) -> dict[tuple[str, ...], Row]:
        """The outcomes by whom the action is made on."""
        solver, aim, count = self.solver, tactics.aim_for(attacker, action), action.targets
        side = [
            (id, self.shifts[id], solver.steps.measures[aim.priority, self.layout.states[id]])
            for id in self.sides[aim.side]
        ]
        solver.budget.spend(RULE * len(group[1]))
        by_candidates: defaultdict[tuple[str, ...], dict[int, int]] = defaultdict(dict)
        for key, weight in group[1].items():
            priorities = {id: priority[key >> shift & MASK] for id, shift, priority in side}
            found = aim.candidates(priorities, count) if self._anyone_up(key, aim.side) else []
            by_candidates[tuple(found)][key] = weight
        aimed: dict[tuple[str, ...], Row] = {}
        for candidates, weights in by_candidates.items():
            ways = comb(len(candidates), picked := min(count, len(candidates)))
            solver.budget.spend(ways * (TABLE + len(weights)))
            solver.gather(
                aimed, ((ids, scaled((group[0], weights), 1, ways)) for ids in combinations(candidates, picked))
            )
        return aimed

    def _acted(self, id: str, group: Row, foresee: Callable[[Iterable[int]], None]) -> Iterator[Row]:
        solver, attacker = self.solver, self.creatures[id]
        for ready, part in solver.by_value(group, readiness, id, self.layout).items():
            going = [part]
            for action in tactics.intentions(attacker, ready):
                aimed, going = self._aimed(solver.joined(going), attacker, action) if going else {}, []
                for ids, some in aimed.items():
                    plan = self._plans[id, action, ready.modifier, ids] if ids else []
                    after = solver.perform(plan, self.layout, some)
                    if ids and tactics.ends_turn(action):
                        yield after
                    else:
                        going.append(after)
                foresee(key for _, weights in going for key in weights)  # A second attack costs far more than a first.
            yield from going

    def _after(self, step: str, group: Row, foresee: Callable[[Iterable[int]], None]) -> Row:
        solver, layout = self.solver, self.layout
        group = solver.perform([ForEach(ChangeTurn())], layout, group)
        if step == NEW_ROUND:
            return solver.perform([ForEach(self.fight.between_rounds(self.fight.operation.rounds))], layout, group)
        group = solver.perform(turn_of(step, for_planning(layout)), layout, group)
        return solver.joined(self._acted(step, group, foresee))

    def rows_for(self, step: str, keys: Collection[int], steps_ahead: int) -> dict[int, Row]:
        """Works out all the new outcomes in one go. Each carries its place among them in a slot, to be told apart."""
        rows, budget = self.rows[step], self.solver.budget
        if not (new := [key for key in keys if key not in rows]):
            return rows
        shift, additions = BITS * self.solver.layouts.slots["origin"], budget.additions
        foresee = partial(self._foresee, len(new), steps_ahead)
        over, weights = self._after(step, (1, {key | at << shift: 1 for at, key in enumerate(new)}), foresee)
        budget.additions = additions  # This is done only once, so it is no guide to the cost of later rounds.
        budget.spend(RULE * len(new) + 10 * len(weights), len(rows))
        found: list[defaultdict[int, int]] = [defaultdict(int) for _ in new]
        for key, weight in weights.items():
            at = key >> shift & MASK
            key ^= at << shift
            for id, bit in self.drop_bits.items() if step != NEW_ROUND else ():
                key |= 0 if self.is_up[id][key >> self.shifts[id] & MASK] else bit
            found[at][key] += weight
        for key, row in zip(new, found, strict=True):
            shared = gcd(over, *row.values())
            rows[key] = over // shared, {after: weight // shared for after, weight in row.items()}
        foresee(key for row in found for key in row)
        return rows

    def _foresee(self, starts: int, steps_ahead: int, keys: Iterable[int]) -> None:
        """If the next turns multiply the outcomes as this one has so far, it is better to give up now."""
        whatever_origin, count = ~(MASK << BITS * self.solver.layouts.slots["origin"]), len(self.creatures)
        reached = len({key & whatever_origin for key in keys})
        expected = min(reached * (reached / starts) ** min(steps_ahead, count - 1, 20), self.most_outcomes)
        self.solver.budget.foresee(0, int(expected) * (count if self.fight.operation.rounds is None else 1))

    def foresee_countdowns(self, keys: Collection[int], steps: int) -> None:
        """An outcome with a countdown comes back as a new one in every round, until that runs out."""
        measures, seconds = self.solver.steps.measures, self.layout.table.scene.rulings.round_seconds
        left = [(measures[countdowns, self.layout.states[id]], shift) for id, shift in self.shifts.items()]
        longest = (max((it for each, shift in left for it in each[key >> shift & MASK]), default=0) for key in keys)
        nodes = sum(longest) // seconds * steps
        self.solver.budget.foresee(TABLE * nodes, nodes)
