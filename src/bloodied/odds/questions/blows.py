"""What one hit might do to a creature as it stands."""

from msgspec import Struct

from bloodied.engine.creature import Creature
from bloodied.errors import Refused
from bloodied.kit import Value
from bloodied.language.line import Line
from bloodied.language.script import Statement, parse_script
from bloodied.odds.questions.asking import QUICK, alone, assumed
from bloodied.odds.results import Chance
from bloodied.odds.solving import solve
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

    @property
    def chances(self) -> list[tuple[str, Chance]]:
        return [("hurts", self.hurts), ("wounds", self.wounds), ("fells", self.fells), ("kills", self.kills)]


def blow(table: Table, creature: Creature, hit: str) -> Blow:
    if creature.question:
        raise Refused(f"{creature.name} has an open question. Answer that first.")
    state = creature.state
    line = Line.parse(f"damage it {hit}")
    questions = [f"hp<{state.hp}", f"injuries>{creature.system.injuries(state)}", "plight!=up", "dead=yes"]
    asking = parse_script("\n".join(["#", *(f"chance-of it {each}" for each in questions), "spread-of it hp"]))
    try:
        odds = solve([Statement(1, "command", line, []), *asking], alone(table, creature), QUICK)
    except Refused as error:
        raise type(error)(str(error).removeprefix("Line 1: ")) from None
    if odds.skipped:
        raise Refused("The rules could not settle that hit as it is typed. Try it with --dry-run to see what it lacks.")
    hurts, wounds, fells, kills = (answer.chance for answer in odds.answers if answer.chance)
    assumptions = (
        "The blow lands, unless it has a chance=. Only what it does at once is counted.",
        *assumed(creature),
    )
    return Blow(creature.name, hit, odds.method, assumptions, hurts, wounds, fells, kills, odds.answers[-1].spread)
