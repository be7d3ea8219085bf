"""Who depends on whom, so that each answer can be worked out from only the creatures that bear on it.

A slice is a set of creatures that depend on no others. The solver follows one slice at a time, and None stands for
everyone. Solving four creatures apart costs the sum of their states, where solving them together costs the product.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from bloodied.odds.assumptions import Assumptions
from bloodied.odds.program import Branch, Do, ExpectRefusal, Instruction, Program, walk
from bloodied.odds.survey import Ids, Survey

Slice = Ids | None


class Reach(NamedTuple):
    """A command's footprint, now that the whole program is known."""

    writes: Ids
    vetoes: Ids
    changes_layout: bool


class Dependencies:
    def __init__(self, program: Program, survey: Survey, assumptions: Assumptions) -> None:
        self.survey = survey
        self.assumptions = assumptions
        self.known = assumptions.roster_is_fixed and not survey.roster_may_vary
        self.needs: defaultdict[str, set[str]] = defaultdict(set)
        self.needed_by_all: set[str] = set()
        """Those that have a say in the clock, the turn or anything else in the layout."""
        self.reaches: dict[Do, Reach] = {}
        self.tested = dict(survey.tested)
        self.last_timed = len(program)
        """The place of the last instruction in which time can pass. After it, countdowns no longer matter."""
        if self.known:
            timed = {do for do, (_, footprint) in survey.commands.items() if footprint.passes_time}
            places = (at for at, each in enumerate(program) if not timed.isdisjoint(walk([each])))
            self.last_timed = max(places, default=-1) if timed else -1
            self._link()

    def _link(self) -> None:
        survey, creatures = self.survey, self.survey.creatures
        timing = {id for id, each in creatures.items() if each.effects or each.in_turn}
        timing = timing.union(*(footprint.starts_timing for _, footprint in survey.commands.values()))
        may_refuse = {id for id in timing if not creatures[id].system.never_refuses_time}
        for do, (bound, footprint) in survey.commands.items():
            writes = frozenset(footprint.writes | timing if footprint.changes_turn else footprint.writes)
            if isinstance(do, ExpectRefusal):
                self.tested[do] = writes | footprint.reads
                continue
            vetoes = frozenset(footprint.vetoes | may_refuse if footprint.changes_turn else footprint.vetoes)
            self.reaches[do] = Reach(writes, vetoes, footprint.changes_layout)
            deciding = survey.guards[do] | footprint.reads
            if self.assumptions.needs_the_table(do, bound):
                deciding |= writes
            elif do in self.assumptions.refused:
                deciding |= vetoes
            if footprint.changes_layout:
                self.needed_by_all |= deciding
            for id in writes if deciding else ():
                self.needs[id] |= deciding

    def closure(self, ids: Iterable[str]) -> Ids:
        """The smallest slice that holds them."""
        found = self.needed_by_all.union(ids)
        fresh = list(found)
        while fresh:
            more = self.needs[fresh.pop()] - found
            found |= more
            fresh += more
        return frozenset(found)

    def matters(self, instruction: Instruction, followed: Slice) -> bool:
        if followed is None:
            return True
        if instruction in self.tested:
            return self.tested[instruction] <= followed
        reach = self.reaches.get(instruction) if isinstance(instruction, Do) else None
        return not reach or reach.changes_layout or not reach.writes.isdisjoint(followed)

    def allows_refusal(self, do: Do) -> bool:
        """Whether everyone whom the command changes is being solved together with all who could refuse it."""
        reach = self.reaches[do]
        if reach.changes_layout:
            return reach.vetoes <= self.closure(())
        return all(reach.vetoes <= self.closure([id]) for id in reach.writes)

    def _slices(self, seeds: Iterable[Ids]) -> list[Slice]:
        """Those that hold the seeds, and others which check that nobody outside them refuses a command."""
        slices = {self.closure(seed) for seed in seeds}
        unchecked = {reach for reach in self.reaches.values() if reach.vetoes}
        while True:
            inside = frozenset().union(*slices)
            touched = {each for each in unchecked if each.changes_layout or not each.writes.isdisjoint(inside)}
            if not touched:
                break
            unchecked -= touched
            slices |= {self.closure([id]) for id in frozenset().union(*(each.vetoes for each in touched)) - inside}
        widest = sorted((each for each in slices if not any(each < other for other in slices)), key=sorted)
        return [None if len(each) == len(self.survey.creatures) else each for each in widest]

    def slices_for_answers(self) -> list[Slice]:
        """Enough for every question, expectation and loop."""
        if not self.known:
            return [None]
        guards = self.survey.guards
        seeds = {ids | guards[each] for each, ids in self.tested.items() if not isinstance(each, Branch)}
        seeds |= {guards[each] for each in guards if isinstance(each, ExpectRefusal)}
        return self._slices(seeds or [frozenset()])

    def slices_for_skips(self, do: Do) -> list[Slice]:
        """Enough to count how often the command is refused."""
        reach = self.reaches.get(do)
        return self._slices([self.survey.guards[do].union(reach.writes if reach else ())])

    def is_played_in(self, do: Do, followed: Slice) -> bool:
        return followed is None or (self.survey.guards[do] <= followed and self.matters(do, followed))
