"""Who depends on whom, so that each answer can be worked out from only the creatures that bear on it.

A slice is a set of creatures that depend on no others. The solver follows one slice at a time, and None stands for
everyone. Solving four creatures apart costs the sum of their states, where solving them together costs the product.
"""

from collections import defaultdict
from collections.abc import Iterable

from bloodied.odds.assumptions import Assumptions
from bloodied.odds.layouts import Layout
from bloodied.odds.program import Branch, Do, ExpectRefusal, Instruction, Program, walk
from bloodied.odds.survey import Ids, Survey
from bloodied.table.footprints import Footprint

Slice = Ids | None


def _last_place(program: Program, commands: set[Do]) -> int:
    places = (at for at, each in enumerate(program) if not commands.isdisjoint(walk([each]))) if commands else ()
    return max(places, default=-1)


class Dependencies:
    def __init__(self, program: Program, survey: Survey, assumptions: Assumptions) -> None:
        self.survey = survey
        self.assumptions = assumptions
        self.roster_is_fixed = assumptions.roster_is_fixed and not survey.roster_may_vary
        self.needs: defaultdict[str, set[str]] = defaultdict(set)
        self.needed_by_all: set[str] = set()
        """Those that have a say in the clock, the turn or anything else in the layout."""
        self.footprints: dict[Do, Footprint] = {}
        self.tested = dict(survey.tested)
        self.last_timed = _last_place(program, {each for each in walk(program) if isinstance(each, Do)})
        """The place of the last instruction in which time can pass. After it, countdowns no longer matter."""
        self.last_ordered = self.last_timed
        """The same for the last in which the turn order can make a difference."""
        for fact, value in survey.scene_facts:
            assumptions.count_up_to(fact, value)
        if self.roster_is_fixed:
            footprints = [(do, footprint) for do, (_, footprint) in survey.commands.items()]
            self.last_timed = _last_place(program, {do for do, each in footprints if each.passes_time})
            self.last_ordered = _last_place(program, {do for do, each in footprints if each.changes_turn})
            self._link()

    def _link(self) -> None:
        for id, casters in self.survey.casters.items():
            self.needs[id] |= casters
        for do, (bound, footprint) in self.survey.commands.items():
            if isinstance(do, ExpectRefusal):
                self.tested[do] = frozenset(footprint.writes | footprint.reads | footprint.vetoes)
                continue
            self.footprints[do] = footprint
            deciding = self.survey.guards[do] | footprint.reads
            if self.assumptions.needs_the_table(do, bound):
                deciding |= footprint.writes
            elif do in self.assumptions.refused:
                deciding |= footprint.vetoes
            if footprint.changes_table:
                self.needed_by_all |= deciding
            for id in footprint.writes if deciding else ():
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
        footprint = self.footprints.get(instruction) if isinstance(instruction, Do) else None
        return not footprint or footprint.changes_table or not footprint.writes.isdisjoint(followed)

    def allows_refusal(self, do: Do) -> bool:
        """Whether everyone whom the command changes is being solved together with all who could refuse it."""
        footprint = self.footprints[do]
        if footprint.changes_table:
            return footprint.vetoes <= self.closure(())
        return all(footprint.vetoes <= self.closure([id]) for id in footprint.writes)

    def is_as_surveyed(self, do: Do, layouts: Iterable[Layout], refused: bool) -> bool:
        """Whether an edit has, in every outcome, the result that later lines were bound to."""
        if not self.roster_is_fixed or do not in self.survey.signatures:
            return True
        expected = self.survey.signatures[do].items()
        return not refused and all(
            layout.states[id].signature == signature
            for layout in layouts
            for id, signature in expected
            if id in layout.states
        )

    def _slices(self, seeds: Iterable[Ids]) -> list[Slice]:
        """Those that hold the seeds, and others which check that nobody outside them refuses a command."""
        slices = {self.closure(seed) for seed in seeds}
        unchecked = {footprint for footprint in self.footprints.values() if footprint.vetoes}
        while True:
            inside = frozenset().union(*slices)
            touched = {each for each in unchecked if each.changes_table or not each.writes.isdisjoint(inside)}
            if not touched:
                break
            unchecked -= touched
            slices |= {self.closure([id]) for id in frozenset().union(*(each.vetoes for each in touched)) - inside}
        widest = sorted((each for each in slices if not any(each < other for other in slices)), key=sorted)
        return [None if len(each) == len(self.survey.creatures) else each for each in widest]

    def slices_for_answers(self) -> list[Slice]:
        """Enough for every question, expectation and loop."""
        if not self.roster_is_fixed:
            return [None]
        guards = self.survey.guards
        seeds = {ids | guards[each] for each, ids in self.tested.items() if not isinstance(each, Branch)}
        seeds |= {guards[each] for each in guards if isinstance(each, ExpectRefusal)}
        # Without that promise, only playing a creature can show that it does nothing to the others.
        seeds |= {frozenset([id]) for id, each in self.survey.creatures.items() if not each.system.never_refuses_time}
        return self._slices(seeds or [frozenset()])

    def slices_for_skips(self, do: Do) -> list[Slice]:
        """Enough to count how often the command is refused."""
        footprint = self.footprints.get(do)
        return self._slices([self.survey.guards[do].union(footprint.writes if footprint else ())])

    def is_played_in(self, do: Do, followed: Slice) -> bool:
        return followed is None or (self.survey.guards[do] <= followed and self.matters(do, followed))
