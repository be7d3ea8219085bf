"""Prepares each instruction and operation for a layout: its plan, its tests or its transitions. Each is made once."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from operator import eq
from typing import Any, NamedTuple

from bloodied.engine.actions import Action
from bloodied.engine.creature import Creature, Job
from bloodied.engine.dice_supply import DiceSource, DiceSupply
from bloodied.engine.time_actions import Elapse
from bloodied.errors import Broken, Invalid, NoSuchCreature, Refused
from bloodied.kit import Amount, Value
from bloodied.language.comparisons import Comparison, Headcount, Measured, SceneFact
from bloodied.language.script import at_line
from bloodied.odds.assumptions import StartAgain
from bloodied.odds.dependencies import Dependencies
from bloodied.odds.edits import EditTransition
from bloodied.odds.layouts import Layout, Layouts, Open
from bloodied.odds.program import FIRST_ENTRY, Conditional, Do, Dropped, ExpectRefusal, SpreadOf
from bloodied.odds.states import States
from bloodied.odds.transitions import ActionTransition, CreatureTransitions, Wait
from bloodied.probability.budget import Budget
from bloodied.probability.memo import Memo
from bloodied.table.commands import BoundCommand
from bloodied.table.execution import carry_out
from bloodied.table.footprints import Footprint
from bloodied.table.initiative import give_initiative
from bloodied.table.operations import Apply, Edit, GiveInitiative, If, Measure, Operation, PassTime, Read, Target
from bloodied.table.play import Play
from bloodied.table.table import Table
from bloodied.table.time import pending_after, stages


class Test(NamedTuple):
    slot: int
    holds: Memo[int, bool]


class Tally(NamedTuple):
    """A test of how many of some tests hold. With none, it is the same in every outcome."""

    tests: Sequence[Test]
    holds: Callable[[int], bool]


class Reader(NamedTuple):
    slot: int
    read: Callable[[int], Value]


class HowMany(NamedTuple):
    """A value that is how many of the tests hold, and `more`."""

    tests: Sequence[Test]
    more: int = 0


class CommandPlan(NamedTuple):
    percent: int
    """The chance that the command happens."""
    operations: list[Operation]
    needs_turn_order: bool = False


class FollowedTarget(NamedTuple):
    slot: int
    target: Target
    transitions: CreatureTransitions

    def transition(self, falls: Sequence[tuple[Sequence[int], int]]) -> ActionTransition:
        """Each fall is the totals of the command's amounts, and in how many ways they come up."""
        return self.transitions.acting(
            tuple([(self.target.given(totals), ways) for totals, ways in falls]), self.target.id
        )


class FollowedApply:
    """An `Apply`, cut down to the targets that are being followed. If `may_miss_all`, it goes on though all refuse."""

    def __init__(self, targets: Sequence[FollowedTarget], amounts: Sequence[Amount], may_miss_all: bool) -> None:
        self.targets = targets
        self.amounts = amounts
        self.may_miss_all = may_miss_all


def _refuse(play: Play) -> None:
    raise Refused


def _refuse_unless_refused(bound: BoundCommand, play: Play) -> None:
    """An `ExpectRefusal` changes nothing either way, and is counted as skipped where it fails."""
    try:
        carry_out(Play(play.table, play.dice, play.entry), bound)
    except Broken:
        raise
    except Refused:
        return
    raise Refused


def for_planning(layout: Layout, line: int = 0, table: Table | None = None) -> Play:
    return Play(table or layout.table, DiceSupply(DiceSource()), FIRST_ENTRY + line)


class Steps:
    def __init__(
        self, layouts: Layouts, dependencies: Dependencies, budget: Budget, takes_offers: bool = False
    ) -> None:
        self.takes_offers = takes_offers
        self.layouts = layouts
        self.dependencies = dependencies
        self.budget = budget
        # With a fixed roster, a line means the same in every layout, and the survey has bound it already.
        self._commands = dependencies.survey.commands if dependencies.roster_is_fixed else {}
        self._conditions = dependencies.survey.comparisons if dependencies.roster_is_fixed else {}
        self.plans = Memo.of(self._plan)
        self.tests = Memo.of(self._tests)
        self.readers = Memo.of(self._reader)
        self.transitions = Memo.of(self._transitions)
        self.applying = Memo.of(self._applying)
        self.acting = Memo.of(self._acting)
        self.stages = Memo.of(self._stages)
        self.editing = Memo.of(self._editing)
        self.branching = Memo.of(self._branching)
        self.measures = Memo.of(self._measure)
        self.measured = Memo.of(self._measured)
        self.as_edit = Memo(self._as_edit)
        self._equalling = Memo.of(self._equals)
        self._reaching = Memo.of(self._reaches)
        self._shared_transitions: dict[Any, CreatureTransitions] = {}
        self._comparisons = Memo.of(self._comparing)

    def _plan(self, do: Do, layout: Layout) -> CommandPlan:
        expected = isinstance(do, ExpectRefusal)
        try:
            bound = known[0] if (known := self._commands.get(do)) else do.bind(layout.table)
        except Refused as error:
            # Where the roster depends on the dice, a creature may be missing in some outcomes only.
            missing = isinstance(error, NoSuchCreature) and not self.dependencies.roster_is_fixed
            if isinstance(error, Broken if expected else Invalid) and not missing:
                raise
            return CommandPlan(100, [] if expected else [Edit(_refuse)])
        play = for_planning(layout, do.line)
        if layout.open != Open() and bound.command.needs_turn_order(play):
            return CommandPlan(100, [], needs_turn_order=True)
        try:
            plan = bound.plan(play)
        except Refused:
            plan = None
        if plan is not None and not expected and not self.dependencies.assumptions.needs_the_table(do, bound):
            return CommandPlan(bound.dice_options.chance, plan)
        footprint = Footprint(plan or [], layout.table)
        reached = footprint.writes | footprint.vetoes | footprint.reads
        reads = tuple(id for id in layout.roster if footprint.changes_turn or id in reached)
        whole = partial(_refuse_unless_refused, bound) if expected else partial(carry_out, bound=bound)
        return CommandPlan(100, [Edit(whole, reads)], needs_turn_order=layout.open != Open())

    def _comparing(
        self, states: States, fact: str, compare: Callable[[Any, Any], bool], value: Value, of_the_dead: bool
    ) -> Memo[int, bool]:
        read = states.reader(fact)
        if of_the_dead:
            return Memo(lambda number: not states.states[number].dead or compare(read(number), value))
        return Memo(lambda number: compare(read(number), value))

    def _members(self, count: Headcount, layout: Layout) -> list[Test]:
        return [
            Test(self.layouts.slots[id], self._comparisons[layout.states[id], "plight", eq, count.plight, False])
            for id in count.ids(layout.table)
        ]

    def anyone_up(self, side: str, layout: Layout) -> Tally:
        return Tally(self._members(Headcount(side, "up"), layout), bool)

    def _scene_fact(self, fact: SceneFact, compared_with: Value | None, layout: Layout) -> Value:
        if self.dependencies.assumptions.count_up_to(fact.name, compared_with):
            raise StartAgain
        return fact.read(layout.table)

    def _test(self, comparison: Comparison, layout: Layout) -> Test | Tally:
        subject, compare, value, of_the_dead = comparison
        if isinstance(subject, Headcount):
            return Tally(self._members(subject, layout), lambda count: compare(count, value))
        if isinstance(subject, SceneFact):
            holds = compare(self._scene_fact(subject, value, layout), value)
            return Tally((), lambda _: holds)
        states = layout.states[subject.who]
        if isinstance(subject, Measured):
            measures = self.measures[subject.measure, states]
            return Test(self.layouts.slots[subject.who], Memo(lambda number: compare(measures[number], value)))
        return Test(
            self.layouts.slots[subject.who], self._comparisons[states, subject.name, compare, value, of_the_dead]
        )

    def _tests(self, conditional: Conditional, layout: Layout) -> list[list[Test | Tally]]:
        """The condition holds where all the tests of any one list do."""
        with at_line(conditional.line):
            condition = self._conditions.get(conditional) or conditional.bind(layout.table)
        return [[self._test(each, layout) for each in comparisons] for comparisons in condition]

    def _reader(self, question: SpreadOf, layout: Layout) -> Reader | HowMany:
        with at_line(question.line):
            subject = question.bind(layout.table)
        if isinstance(subject, Headcount):
            return HowMany(self._members(subject, layout))
        if isinstance(subject, SceneFact):
            return HowMany((), int(self._scene_fact(subject, None, layout)))
        if isinstance(subject, Measured):
            return Reader(
                self.layouts.slots[subject.who], self.measures[subject.measure, layout.states[subject.who]].__getitem__
            )
        if isinstance(subject, Dropped):
            return Reader(self.layouts.drop_slot(subject.who), bool)
        return Reader(self.layouts.slots[subject.who], layout.states[subject.who].reader(subject.name))

    def _transitions(self, id: str, layout: Layout, timed: bool) -> CreatureTransitions:
        states, table = layout.states[id], layout.table
        now = Job(0, 0, table.options[states.system.id], table.scene.rulings.round_seconds)
        if (states, now, timed) not in self._shared_transitions:
            self._shared_transitions[states, now, timed] = CreatureTransitions(
                states, now, timed, self.budget, self.takes_offers
            )
        return self._shared_transitions[states, now, timed]

    def waiting(self, id: str, layout: Layout, elapse: Elapse, timed: bool) -> Wait:
        phase = layout.table.scene.clock % layout.table.scene.rulings.round_seconds
        return Wait(self.transitions[id, layout, True], elapse.turns, elapse.seconds, phase, timed)

    def _followed(self, target: Target, layout: Layout, timed: bool) -> FollowedTarget:
        return FollowedTarget(self.layouts.slots[target.id], target, self.transitions[target.id, layout, timed])

    def _applying(self, apply: Apply, layout: Layout, timed: bool) -> FollowedApply:
        targets = [each for each in apply.targets if each.action]
        followed = [self._followed(each, layout, timed) for each in targets if each.id in layout.states]
        assumed_to_accept = any(not each.optional and each.id not in layout.states for each in targets)
        return FollowedApply(followed, apply.amounts, apply.may_miss_all or assumed_to_accept)

    def _acting(self, action: Action, id: str, layout: Layout, timed: bool) -> FollowedApply:
        return FollowedApply([self._followed(Target(id, action), layout, timed)], (), may_miss_all=False)

    def _stages(self, operation: PassTime, layout: Layout) -> list[Operation]:
        scene, creatures = layout.table.scene, map(layout.table.creatures.__getitem__, layout.states)
        pending = pending_after(scene, operation, 0)
        return list(stages(layout.table, pending, pending.until, creatures, starts_day=operation.routines))

    def _editing(self, edit: Edit, layout: Layout, line: int, timed: bool) -> EditTransition:
        return EditTransition(self.layouts, layout, edit, FIRST_ENTRY + line, timed, self.budget)

    def _measure(self, measure: Callable[[Creature], Any], states: States) -> Memo[int, Any]:
        return Memo(lambda number: measure(states.creature(number)))

    def _measured(self, operation: Measure | Read, value: Any) -> list[Operation]:
        try:
            return list(operation.then(value))
        except Refused:
            return [Edit(_refuse)]

    def _reaches(self, measures: Memo[int, int], value: int) -> Memo[int, bool]:
        return Memo(lambda number: measures[number] >= value)

    def _equals(self, measures: Memo[int, Any], value: Hashable) -> Memo[int, bool]:
        return Memo(lambda number: measures[number] == value)

    def equal_to(self, read: Callable[[Creature], Hashable], value: Hashable, id: str, layout: Layout) -> Test:
        return Test(self.layouts.slots[id], self._equalling[self.measures[read, layout.states[id]], value])

    def _as_edit(self, operation: GiveInitiative) -> Edit:
        return Edit(partial(give_initiative, operation=operation), operation.ids if operation.adds_bonus else ())

    def at_least(self, measure: Callable[[Creature], int], value: int, id: str, layout: Layout) -> Test:
        return Test(self.layouts.slots[id], self._reaching[self.measures[measure, layout.states[id]], value])

    def _branching(self, operation: If, layout: Layout) -> tuple[Test, list[Operation], list[Operation]]:
        states, play = layout.states[operation.who].states, for_planning(layout)
        test = Test(self.layouts.slots[operation.who], Memo(lambda number: operation.test(states[number])))
        return test, list(operation.then(play)), list(operation.otherwise(play))
