"""Carries out a program's instructions, and their operations, on many outcomes at once. It knows no verb.

Outcomes that share a layout are moved together, as a group. The few ways to move one are left to the two subclasses:
the exact solver and the sampler.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from math import lcm
from typing import assert_never

from bloodied import limits
from bloodied.engine.actions import Action
from bloodied.engine.runner import Endless
from bloodied.engine.time_actions import Elapse, Passive
from bloodied.errors import Broken, Invalid, Refused
from bloodied.kit import DAY
from bloodied.language.script import at_line
from bloodied.odds.assumptions import StartAgain
from bloodied.odds.concentration import end_lapsed, until_a_caster_acts
from bloodied.odds.dependencies import Dependencies, Slice
from bloodied.odds.edits import EditTransition
from bloodied.odds.fights.setting import Fight, play_out
from bloodied.odds.groups import G, Grouping, Groups
from bloodied.odds.initiatives import given, settled
from bloodied.odds.layouts import Layout, Layouts
from bloodied.odds.program import (
    Branch,
    ChanceOf,
    Do,
    Expect,
    Instruction,
    Loop,
    Program,
    Repeat,
    SpreadOf,
)
from bloodied.odds.states import SheetChanged
from bloodied.odds.steps import FollowedApply, Reader, Steps
from bloodied.odds.transitions import Wait
from bloodied.probability.budget import Budget, OverBudget
from bloodied.probability.memo import Memo
from bloodied.table.operations import (
    Apply,
    Edit,
    ForEach,
    GiveInitiative,
    If,
    Measure,
    Operation,
    PassTime,
    Plan,
    PlayOut,
    Read,
    Say,
    SetScene,
)
from bloodied.table.table import Table


class _NeedsTheTable(Exception):
    """Only a real table can say what comes of this command, or take back the part of it that is done."""


def _subjects(operation: ForEach, layout: Layout) -> Iterable[str]:
    """Those of its creatures that are being followed."""
    return layout.states if operation.only is None else filter(layout.states.__contains__, operation.only)


class Interpreter(Grouping[G]):
    """It counts outcomes under keys: an instruction that was skipped or failed, or a question's place and answer."""

    def __init__(self, dependencies: Dependencies, followed: Slice, budget: Budget) -> None:
        self.dependencies = dependencies
        self.assumptions = dependencies.assumptions
        self.followed = followed
        self.budget = budget
        self.layouts = Layouts(followed, self.assumptions, budget)
        self.steps = Steps(self.layouts, dependencies, budget)
        self._steps_in_a_fight = Steps(self.layouts, dependencies, budget, takes_offers=True)
        self.maybe_skipped: set[Do] = set()
        """Commands that all their followed targets refused in some outcome, while others were not being followed."""
        self.timed = self.timed_later = False
        """Whether time can pass in the present instruction or after it, and whether it can after it."""
        self.ordered_later = False
        """Whether the turn order can make a difference after the present command."""
        self._matters: Memo[Instruction, bool] = Memo(lambda instruction: dependencies.matters(instruction, followed))

    def roll_for_a_fight(self, ids: tuple[str, ...], layout: Layout, group: G) -> tuple[Layout, G]:
        """F-1."""
        return given(self, GiveInitiative(ids), layout, group)

    def fight(self, fight: Fight, group: G) -> dict[int, G]:
        """Plays its turns. The outcomes are by how many rounds began."""
        raise NotImplementedError

    def apply(self, group: G, applying: FollowedApply) -> tuple[G | None, G | None]:
        """The part in which it was carried out, and the part in which it was refused and is as it was."""
        raise NotImplementedError

    def wait(self, group: G, slot: int, wait: Wait) -> G | None:
        """Passes time for one creature. Gives None if a rule refuses in any outcome."""
        raise NotImplementedError

    def edit(self, group: G, editing: EditTransition, more: int) -> tuple[Groups[G], G | None]:
        """The parts that end in each layout, and the part in which it was refused. `more` edits are to follow."""
        raise NotImplementedError

    def loop(self, loop: Loop, groups: Groups[G]) -> Groups[G]:
        """Outcomes that never leave it are dropped, and counted under the loop."""
        raise NotImplementedError

    def starting_numbers(self, table: Table) -> tuple[Layout, dict[int, int]]:
        """The first layout, and the number in each slot."""
        layout, timed = self.layouts.of(table), self.dependencies.last_timed >= 0
        slots = self.layouts.slots
        return layout, {slots[id]: states.number_of(table.creatures[id], timed) for id, states in layout.states.items()}

    def run(self, program: Program, groups: Groups[G]) -> Iterator[Groups[G]]:
        """Yields the outcomes after each instruction."""
        last_timed = self.dependencies.last_timed
        for place, instruction in enumerate(program):
            self.timed = place <= last_timed
            self.timed_later = place < last_timed or (self.timed and not isinstance(instruction, Do))
            self.ordered_later = place < self.dependencies.last_ordered or not isinstance(instruction, Do)
            if not isinstance(instruction, ChanceOf | SpreadOf):
                groups = self.block([instruction], groups)
            elif self._matters[instruction]:
                self._answer(place, instruction, groups)
            yield groups

    def _answer(self, place: int, question: ChanceOf | SpreadOf, groups: Groups[G]) -> None:
        if isinstance(question, ChanceOf):
            for group in self.split(question, groups)[0].values():
                self.count((place, True), group)
        else:
            for layout, group in groups.items():
                if isinstance(reader := self.steps.readers[question, layout], Reader):
                    self.count_values(place, group, *reader)
                    continue
                for count, part in self.by_count(group, reader.tests):
                    self.count((place, count + reader.more), part)

    def block(self, program: Program, groups: Groups[G]) -> Groups[G]:
        for instruction in program:
            if groups and self._matters[instruction]:
                groups = self._instruction(instruction, groups)
        return groups

    def _instruction(self, instruction: Instruction, groups: Groups[G]) -> Groups[G]:
        match instruction:
            case Do():
                return self._command(instruction, groups)
            case Branch():
                inside, outside = self.split(instruction, groups)
                return self.gather(
                    self.block(instruction.otherwise, outside), self.block(instruction.body, inside).items()
                )
            case Loop():
                return self.loop(instruction, groups)
            case Repeat():
                return self.repeat(instruction, groups)
            case Expect():
                for group in self.split(instruction, groups)[1].values():
                    self.count(instruction, group)
        return groups

    def repeat(self, repeat: Repeat, groups: Groups[G]) -> Groups[G]:
        for _ in range(repeat.times):
            groups = self.block(repeat.body, groups)
        return groups

    def _command(self, do: Do, groups: Groups[G]) -> Groups[G]:
        after: list[tuple[Layout, G | None]] = []
        waiting = list(groups.items())
        try:
            for layout, group in waiting:
                percent, plan, needs_turn_order = self.steps.plans[do, layout]
                if needs_turn_order:
                    waiting += settled(self, layout, group)
                    continue
                happens, misses = (group, None) if percent == 100 else self.by_chance(group, percent)
                after += [(layout, misses), *self._execute(do, plan, layout, happens)]
        except (_NeedsTheTable, SheetChanged) as cause:
            self.assumptions.roster_is_fixed &= not isinstance(cause, SheetChanged)
            self.assumptions.at_table.add(do)
            raise StartAgain from None
        except Invalid:
            with at_line(do.line):
                raise
        return self.gather({}, after)

    def _execute(self, do: Do, plan: list[Operation], start: Layout, whole: G | None) -> list[tuple[Layout, G | None]]:
        """Follows one branch of the plan at a time. Until something has `changed`, a refusal has nothing to undo."""
        steps = self.steps
        ends: list[tuple[Layout, G | None]] = []
        branches = [(plan[::-1], start, whole, False)]
        while branches:
            waiting, layout, group, changed = branches.pop()
            while waiting and group is not None:
                refused, changes = None, True
                match operation := waiting.pop():
                    case Apply():
                        group, refused = self._apply(group, steps.applying[operation, layout, self.timed])
                        if group is not None:
                            group = end_lapsed(self, layout, group, (each.id for each in operation.targets))
                    case ForEach(action=Elapse() as elapse):
                        if (seconds := until_a_caster_acts(self, layout, group, elapse)) < elapse.seconds:
                            waiting.append(ForEach(Elapse(elapse.seconds - seconds, elapse.turns)))
                            elapse = Elapse(seconds, elapse.turns)
                        group = self._wait(group, layout, elapse, timed=self.timed_later or bool(waiting))
                        layout = self.layouts.later(layout, elapse.seconds)
                    case ForEach():
                        group, changes = self._for_each(operation, layout, group)
                    case PassTime():
                        waiting += self._stages(operation, layout)[::-1]
                        changes = False
                    case SetScene():
                        layout = self.layouts.with_scene(layout, operation.scene)
                    case Edit():
                        editing = steps.editing[operation, layout, do.line, self.timed]
                        edited, refused = self.edit(group, editing, more=sum(type(each) is Edit for each in waiting))
                        self._check_assumptions(do, edited, refused is not None)
                        for after, part in edited.items():
                            branches.append(([*waiting], after, end_lapsed(self, after, part, editing.reads), True))
                        group = None
                    case If():
                        test, then, otherwise = steps.branching[operation, layout]
                        group, others = self.by_test(group, test)
                        branches.append(([*waiting, *otherwise[::-1]], layout, others, changed))
                        waiting += then[::-1]
                        changes = False
                    case Measure():
                        for highest, part in self._by_highest(do, operation, layout, group).items():
                            branches.append(
                                ([*waiting, *steps.measured[operation, highest][::-1]], layout, part, changed)
                            )
                        group = None
                    case Read() if operation.who in layout.states:
                        for value, part in self.by_value(group, operation.read, operation.who, layout).items():
                            branches.append(
                                ([*waiting, *steps.measured[operation, value][::-1]], layout, part, changed)
                            )
                        group = None
                    case GiveInitiative() if layout.table.scene.round:
                        waiting.append(steps.as_edit[operation])
                        changes = False
                    case GiveInitiative():
                        layout, group = given(self, operation, layout, group)
                    case PlayOut():
                        branches += [([*waiting], *each, True) for each in play_out(self, operation, layout, group)]
                        group = None
                    case Say() | Read():
                        changes = False
                    case _:
                        assert_never(operation)
                if refused is not None:
                    if changed:
                        raise _NeedsTheTable
                    self._skip(do, refused)
                    ends.append((start, refused))
                changed |= changes
            ends.append((layout, group))
        return ends

    def _require_vetoes(self, do: Do) -> None:
        """One creature has changed what the command does to others, so they must be solved together with it."""
        if (
            do in self.dependencies.footprints
            and self.followed is not None
            and not self.dependencies.allows_refusal(do)
        ):
            self.assumptions.refused.add(do)
            raise StartAgain

    def _skip(self, do: Do, group: G) -> None:
        self._require_vetoes(do)
        footprint = self.dependencies.footprints.get(do)
        if footprint and self.followed is not None and not footprint.vetoes and not footprint.writes <= self.followed:
            self.maybe_skipped.add(do)
        else:
            self.count(do, group)

    def _by_highest(self, do: Do, operation: Measure, layout: Layout, group: G) -> dict[int, G]:
        """Splits the outcomes by their highest measure. A creature that is not followed is assumed to measure 0."""
        steps, measure, ids = self.steps, operation.measure, [id for id in operation.ids if id in layout.states]
        found = [(value, id) for id in ids for value in self.values_in(group, measure, id, layout)]
        parts: dict[int, G] = {}
        rest: G | None = group
        for value, id in sorted(found, reverse=True):
            if value and rest is not None:
                self._require_vetoes(do)
                part, rest = self.by_test(rest, steps.at_least(measure, value, id, layout))
                self.gather(parts, [(value, part)])
        return self.gather(parts, [(0, rest)])

    def _apply(self, group: G, applying: FollowedApply) -> tuple[G | None, G | None]:
        try:
            return self.apply(group, applying) if applying.targets else (group, None)
        except Broken:
            raise
        except Invalid:  # A group passes over a member that can make no sense of a command. The table knows when.
            raise _NeedsTheTable from None

    def act(self, group: G, action: Action, id: str, layout: Layout) -> G:
        """One creature takes an action that it is not expected to refuse."""
        after, refused = self._apply(group, self.steps.acting[action, id, layout, self.timed])
        if after is None or refused is not None:
            raise _NeedsTheTable
        return after

    def perform(self, plan: Plan, layout: Layout, group: G) -> G:
        """For the steps of a fight, which change no layout. If the rules refuse one, the sampler will say why."""
        try:
            for operation in plan:
                if isinstance(operation, ForEach):
                    group = self._for_each(operation, layout, group)[0]
                    continue
                assert isinstance(operation, Apply)
                after, refused = self._apply(group, self.steps.applying[operation, layout, True])
                if after is None or refused is not None:
                    raise _NeedsTheTable
                group = end_lapsed(self, layout, after, (each.id for each in operation.targets))
        except _NeedsTheTable:
            raise OverBudget from None
        return group

    @contextmanager
    def taking_offers(self) -> Iterator[None]:
        """In a fight, a number that the GM would be asked for is taken to be the one on offer."""
        usual, self.steps = self.steps, self._steps_in_a_fight
        yield
        self.steps = usual

    def _for_each(self, operation: ForEach, layout: Layout, group: G) -> tuple[G, bool]:
        """Also says whether it could have changed anyone."""
        action, passive = operation.action, isinstance(operation.action, Passive)
        ids = [id for id in _subjects(operation, layout) if layout.states[id].any_effects or not passive]
        for id in ids:
            group = self.act(group, action, id, layout)
        return end_lapsed(self, layout, group, ids), bool(ids)

    def _wait(self, group: G, layout: Layout, elapse: Elapse, timed: bool) -> G:
        for id in layout.states:
            try:
                after = self.wait(group, self.layouts.slots[id], self.steps.waiting(id, layout, elapse, timed))
            except Endless:
                raise Endless.for_creature(layout.table.creatures[id].name) from None
            if after is None:
                raise _NeedsTheTable
            group = after
        return end_lapsed(self, layout, group, layout.states)

    def _stages(self, operation: PassTime, layout: Layout) -> list[Operation]:
        if operation.routines and operation.seconds // DAY * len(layout.roster) > limits.CREATURE_DAYS:
            raise _NeedsTheTable  # Whether that is too many depends on who is dead.
        try:
            return self.steps.stages[operation, layout]
        except Refused:
            raise _NeedsTheTable from None

    def _check_assumptions(self, do: Do, layouts: Collection[Layout], refused: bool) -> None:
        if not self.dependencies.is_as_surveyed(do, layouts, refused):
            self.assumptions.roster_is_fixed = False
            raise StartAgain
        cycle = lcm(self.layouts.cycle, *(layout.table.scene.rulings.round_seconds for layout in layouts))
        if cycle != self.layouts.cycle:
            self.assumptions.cycle = cycle
            raise StartAgain
