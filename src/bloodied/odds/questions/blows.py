"""What one hit might do to a creature as it stands."""

import operator

from msgspec import Struct

from bloodied.engine.creature import Creature
from bloodied.engine.facts import facts_of
from bloodied.errors import Refused
from bloodied.kit import Value
from bloodied.language.line import Arg, Line
from bloodied.odds.questions.asking import aimed_at, alone, ask, assumed, chance_of, spread_of
from bloodied.odds.results import Chance
from bloodied.table.table import Table


class Blow(Struct, frozen=True):
    """The chances that a hit costs HP, deals a Wound or the like, leaves it down or dead, and leaves it dead."""

    name: str
    hit: str
    method: str
    assumptions: tuple[str, ...]
    hurts: Chance
    wounds: Chance
    fells: Chance
    kills: Chance
    hp: dict[Value, Chance]
    fails: Chance | None = None
    """That it costs a failed death save, for a creature that is down in a system where a hit can."""

    @property
    def chances(self) -> list[tuple[str, Chance]]:
        fails = [] if self.fails is None else [("costs a death save", self.fails)]
        return [("hurts", self.hurts), ("wounds", self.wounds), ("fells", self.fells), *fails, ("kills", self.kills)]


def blow(table: Table, creature: Creature, hit: str | Line) -> Blow:
    if creature.question:
        raise Refused(f"{creature.name} has an open question. Answer that first.")
    state, by_itself = creature.state, alone(table, creature)
    words = Line.parse(hit) if isinstance(hit, str) else hit
    count = creature.system.failed_saves if creature.system.plight(state) != "up" else ""
    failed = (
        [chance_of(creature, count, facts_of(creature.system, state)[count].read(state), operator.gt)] if count else []
    )
    program = [
        aimed_at(creature, Line((Arg("damage"), *words.args))),
        chance_of(creature, "hp", state.hp, operator.lt),
        chance_of(creature, "injuries", creature.system.injuries(state), operator.gt),
        chance_of(creature, "plight", "up", operator.ne),
        chance_of(creature, "dead", True),
        *failed,
        spread_of(creature, "hp"),
    ]
    odds = ask(by_itself, program)
    if odds.skipped:
        raise Refused("The rules could not settle that hit.", advice="Try it with --dry-run to see what it lacks.")
    hurts, wounds, fells, kills, *fails = (answer.chance for answer in odds.answers if answer.chance)
    assumptions = (
        "The blow lands, unless it is given a chance to hit. Only what it does at once is counted.",
        *assumed(table, creature),
    )
    return Blow(
        creature.name, str(hit), odds.method, assumptions, hurts, wounds, fells, kills, odds.answers[-1].spread, *fails
    )
