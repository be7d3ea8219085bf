"""Odds for one creature as it stands. Each is a short program, put to the same solver as a script."""

from msgspec import Struct

from bloodied.engine.creature import Creature
from bloodied.engine.verbs import command_in_words
from bloodied.kit import Dice, Duration, Offer, Remedy, Value, Whole
from bloodied.language.line import Line
from bloodied.odds.questions.asking import aimed_at, alone, ask, assumed, do, spread_of
from bloodied.odds.questions.forecasts import SETTLED, forecast
from bloodied.odds.results import Chance, Odds
from bloodied.table.table import Table
from bloodied.table.verbs.time import Pass

ROUNDS = 40
LEFT_ALONE = Remedy("Left alone", ())


class Fate(Struct, frozen=True):
    """`stable` is down but not dying."""

    dead: Chance
    dying: Chance
    stable: Chance
    up: Chance


class Course(Struct, frozen=True):
    """What comes of one choice. `rounds` and `days` start from now. A day holds the chances of dead and whole."""

    label: str
    method: str
    rounds: tuple[Fate, ...]
    settled: Fate
    days: tuple[tuple[Chance, Chance], ...]
    forecast: str

    @property
    def dies(self) -> Chance:
        """In the end."""
        return self.days[-1][0]


class Prospects(Struct, frozen=True):
    """The first course is to leave it alone."""

    name: str
    assumptions: tuple[str, ...]
    courses: tuple[Course, ...]


def _fate(odds: Odds, spread: dict[Value, Chance]) -> Fate:
    return Fate(*(spread.get(plight, odds.never) for plight in Fate.__struct_fields__))


def course(table: Table, creature: Creature, remedy: Remedy) -> Course:
    start = [aimed_at(creature, Line.parse(command)) for command in remedy.commands]
    asking = spread_of(creature, "plight")
    rest = Duration(max(0, SETTLED - ROUNDS * table.scene.rulings.round_seconds))
    near = ask(table, [*start, asking, *[do(Pass(Duration(rounds=1))), asking] * ROUNDS, do(Pass(rest)), asking])
    *rounds, settled = (_fate(near, answer.spread) for answer in near.answers)
    while len(rounds) > 1 and rounds[-1] == rounds[-2]:
        rounds.pop()
    far = forecast(table, creature, start)
    method = "sampled" if near.samples or far.sampled else "exact"
    return Course(remedy.label, method, tuple(rounds), settled, tuple(zip(far.dead, far.whole, strict=True)), far.words)


def chance_of_dying(table: Table) -> Chance:
    """For a creature that is `alone`, if it is left so."""
    (creature,) = table.creatures.values()
    return forecast(table, creature, []).dead[-1]


def prospects(table: Table, creature: Creature, bonus: int, potion: str) -> Prospects:
    offer = Offer(Whole().parse(str(bonus)), str(Dice.parse(potion)))
    system = creature.system
    table = alone(table, creature)
    helpable = not creature.state.dead and (creature.question or not system.mended(creature.state))
    choices = [LEFT_ALONE, *(system.remedies(creature.state, offer) if helpable else ())]
    day = [command_in_words(system, command) for command in creature.day.day()]
    assumptions = (
        "No further harm comes. Any help comes now, before the next turn, and none comes later.",
        *assumed(table, creature),
        f"Each day: {'; '.join(day)}." if day else "Each day passes with no rest.",
    )
    return Prospects(creature.name, assumptions, tuple(course(table, creature, remedy) for remedy in choices))
