"""Numbers all that the creatures of a fight can do, so that the sampler can make a different attack in each run."""

from array import array
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from bloodied.engine.actions import Action, RunCommand
from bloodied.engine.creature import Creature
from bloodied.engine.stat_blocks import CombatAction
from bloodied.engine.strikes import Defender, Strike, resolve
from bloodied.errors import Broken, Invalid, Refused
from bloodied.kit import Command, Modifier
from bloodied.odds.contexts import SolverContext
from bloodied.odds.fights.setting import Fight
from bloodied.odds.fights.states import StateArrays
from bloodied.odds.states import States
from bloodied.odds.transitions import ActionTransition
from bloodied.probability.arrays import LOW, SHIFT, ArrayMemo, ArrayTable, Cells, Ints
from bloodied.probability.budget import Budget
from bloodied.probability.forks import Forks
from bloodied.probability.memo import Memo, Numbers
from bloodied.probability.transition import REFUSED, Transition
from bloodied.table import tactics
from bloodied.table.attacks import spending, strike_on
from bloodied.table.operations import amounts_of, with_totals

if TYPE_CHECKING:
    from bloodied.odds.sampler import Sampler

NOTHING = 0
"""The number of no move, and of no action."""


class Attempt(NamedTuple):
    """An action as one attacker makes it. `totals` are its amounts, once they have been rolled for all its targets."""

    action: CombatAction
    modifier: Modifier
    totals: tuple[int, ...] = ()


class StrikeTransition(Transition[tuple[Strike, Command, Defender]]):
    """From a strike to the number of the action that the target then takes."""

    def __init__(self, budget: Budget, actions: Numbers[Action | None]) -> None:
        super().__init__(budget)
        self.actions = actions
        self.ctx = SolverContext(None, 1, timed=False)

    def run(self, start: tuple[Strike, Command, Defender], forks: Forks) -> int:
        self.ctx.forks = forks
        command = resolve(self.ctx, *start).command
        return self.actions[RunCommand(command)] if command else NOTHING


class Moves:
    """A move is an action in its place in a turn: whom it aims at, what it costs, and which move follows it."""

    def __init__(self, sampler: "Sampler", fight: Fight, creatures: list[Creature], states: StateArrays) -> None:
        self.sampler, self.fight, self.states = sampler, fight, states
        self.names = [each.name for each in creatures]
        kinds: Numbers[object] = Numbers()
        self.kind_of = np.array([kinds[each.stats, each.player, each.system_id] for each in creatures])
        """Creatures of one kind decide alike, and are hit alike."""
        self.kinds = dict(zip(self.kind_of.tolist(), creatures, strict=True))
        self.aims: Numbers[tactics.Aim] = Numbers()
        self.attempts: Numbers[Attempt] = Numbers()
        self.actions: Numbers[Action | None] = Numbers()
        self.actions[None]
        self._columns = array("q", [0] * 7)
        self._name()
        self._first = ArrayTable(self._first_move)
        steps, layout = sampler.steps, fight.layout
        self._transitions = {layout.states[id]: steps.transitions[id, layout, True] for id in layout.states}
        self._acting: Memo[tuple[int, States], ActionTransition] = Memo.of(self._transition)
        self._striking = StrikeTransition(sampler.budget, self.actions)
        self._strikes = Cells(self._strike, sampler.forks)
        self._outcomes = Cells(self._action_on_state, sampler.forks)
        commands = fight.operation.commands.items()
        self._amounts = {action: amounts_of(each) for (action, _), each in commands if not isinstance(each, str)}
        self._with_totals = ArrayMemo(self._rolled_attempt)

    def _name(self) -> None:
        columns = np.array(self._columns).reshape(-1, 7).T.copy()
        self.attempt, self.aim, self.targets, self.cost, self.shares_dice, self.if_made, self.if_not = columns

    def _first_move(self, key: int) -> int:
        creature, ready = self.kinds[key % len(self.kinds)], self.states.readinesses.listed[key // len(self.kinds)]
        move = NOTHING
        for action in reversed(tactics.intentions(creature, ready)):
            self._columns.extend(
                [
                    self.attempts[Attempt(action, ready.modifier)],
                    self.aims[tactics.aim_for(creature, action)],
                    action.targets,
                    self.actions[spending(action)] if action.limit else NOTHING,
                    not action.rolls_to_hit,
                    NOTHING if tactics.ends_turn(action) else move,
                    move,
                ]
            )
            move = len(self._columns) // 7 - 1
        self._name()
        return move

    def first(self, who: Ints, numbers: Ints) -> Ints:
        """The first move of each of those creatures, in those states."""
        return self._first(self.states.readiness.take(numbers) * len(self.kinds) + self.kind_of.take(who))

    def _rolled_attempt(self, key: int) -> int:
        return self.attempts[self.attempts.listed[key >> SHIFT]._replace(totals=self.sampler.tuples[key & LOW])]

    def roll_amounts(self, attempts: Ints, sharing: Ints) -> None:
        """Changes the attempts at those places, whose amounts are rolled once for all their targets."""
        unrolled = attempts.take(sharing)
        for attempt in np.bincount(unrolled).nonzero()[0].tolist():
            places, amounts = sharing[unrolled == attempt], self._amounts[self.attempts.listed[attempt].action]
            attempts[places] = self._with_totals(attempt << SHIFT | self.sampler.totals(amounts, len(places)))

    def _strike(self, key: int) -> tuple[StrikeTransition, tuple[Strike, Command, Defender]]:
        (action, modifier, totals), target = self.attempts.listed[key >> SHIFT], self.kinds[key & 255]
        command = self.fight.operation.commands[action, target.system_id]
        if isinstance(command, str):
            raise tactics.refused_in_a_fight(f"{target.name}: {command}")
        defender = self.states.defenders.listed[(key & LOW) >> 8]
        return self._striking, (
            strike_on(target, action, modifier),
            with_totals(command, totals) if totals else command,
            defender,
        )

    def strike(self, attempts: Ints, targets: Ints, numbers: Ints) -> Ints:
        """The action that each target takes, after the attack roll or its save."""
        keys = attempts << SHIFT | self.states.defender.take(numbers) << 8 | self.kind_of.take(targets)
        actions = self.sampler.draw(self._strikes, keys)
        if actions.min() == REFUSED:
            raise self._refusal(int(targets[actions.argmin()]), *self._strike(int(keys[actions.argmin()])))
        return actions

    def _transition(self, action: int, owner: States) -> ActionTransition:
        taken = self.actions.listed[action]
        assert taken
        return self._transitions[owner].acting(((taken, 1),), "")

    def _action_on_state(self, key: int) -> tuple[ActionTransition, int]:
        return self._acting[key >> SHIFT, self.states.numbering.owners[key & LOW]], key & LOW

    def _refusal(self, who: int, transition: Transition[Any], start: object) -> Invalid:
        """The cells do not keep the words of a refusal, and it may take several tries to meet it again."""
        why = "Its rules refuse a turn or a hit."
        for _ in range(1000):
            try:
                transition.run(start, self.sampler.forks)
            except Broken:
                raise
            except Refused as error:
                why = str(error)
                break
        return tactics.refused_in_a_fight(f"{self.names[who]}: {why}")

    def outcomes(self, actions: Ints | int, places: Ints, numbers: Ints) -> Ints:
        """The states that those actions leave those creatures in."""
        keys = actions << SHIFT | numbers
        after = self.sampler.draw(self._outcomes, keys)
        if after.min() == REFUSED:
            raise self._refusal(
                places[after.argmin()] % len(self.names), *self._action_on_state(int(keys[after.argmin()]))
            )
        return after
