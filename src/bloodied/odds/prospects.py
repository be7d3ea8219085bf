"""Odds for one creature as it stands. Each is an ordinary script, written here and put to the solver."""

from fractions import Fraction
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from bloodied.engine.creature import Creature
from bloodied.engine.routines import chores
from bloodied.engine.steps import facts_of
from bloodied.errors import Refused
from bloodied.kit import DAY, MINUTE, Dice, Offer, Remedy, Value, Whole
from bloodied.language.line import Line
from bloodied.language.script import Statement, parse_script
from bloodied.odds.answers import Chance, Odds, percent
from bloodied.odds.solving import Effort, solve
from bloodied.table.table import Scene, Table

ROUNDS = 40
SETTLED = 10 * MINUTE
HORIZONS = (12, 120)
"""Days to look ahead: the second only if the first leaves anything open."""
QUICK = Effort(budget=60_000, samples=2_000)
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


def alone(table: Table, creature: Creature) -> Table:
    """A table of this creature only, under the name `it`."""
    scene = Scene(creature.system_id, table.scene.rulings, table.scene.clock, passage=table.scene.passage)
    effects = (each for each in creature.conditions if each.effect and each.anchor)
    own = tuple(replace(each, anchor=replace(each.anchor, who=creature.id)) for each in effects if each.anchor)
    return Table(scene, table.options, {creature.id: replace(creature, name="it", conditions=own)})


def _ask(table: Table, lines: list[str]) -> Odds:
    return solve(parse_script("\n".join(lines)), table, QUICK)


def _aimed(command: str) -> str:
    verb, _, rest = command.partition(" ")
    return f"{verb} it {rest}"


def _fate(odds: Odds, spread: dict[Value, Chance]) -> Fate:
    never = Chance.sampled(0, odds.samples) if odds.samples else Chance.exact(Fraction(0))
    return Fate(*(spread.get(plight, never) for plight in Fate.__struct_fields__))


def _day(table: Table, creature: Creature) -> list[str]:
    lines, now = [], 0
    for chore in chores(creature.day, table.scene.rulings.round_seconds):
        lines += [f"pass {chore.at - now}s"] * (chore.at > now) + [_aimed(chore.command.typed())]
        now = chore.at + chore.seconds
    return lines + [f"pass {DAY - now}s"] * (now < DAY)


def _span(what: str, by_day: list[Chance]) -> str:
    days = [day for day, (before, after) in enumerate(pairwise(by_day), 1) if after.probability > before.probability]
    days = [0] * bool(by_day[0].probability) + days
    return (
        f"{what} {'now' if days == [0] else f'on day {days[0]}' if len(days) == 1 else f'by day {days[-1]}'}"
        if days
        else ""
    )


def _days(table: Table, creature: Creature, start: list[str]) -> tuple[Odds, list[Chance], list[Chance], str]:
    """The chances of being dead and of being whole at the end of each day, and the forecast in words."""
    asking = ["chance-of it dead=yes", "chance-of it mended=yes"]
    standing = [f"spread-of it {fact}" for fact in facts_of(creature.system, creature.state)]
    day = [*_day(table, creature), *asking]
    for horizon in HORIZONS:
        odds = _ask(table, [*start, *asking, *day * (horizon - 1), *standing, *day, *standing])
        chances = [answer.chance for answer in odds.answers if answer.chance]
        spreads = [answer.spread for answer in odds.answers if not answer.chance]
        dead, whole = chances[::2], chances[1::2]
        left = 1 - (dead[-1].fraction or dead[-1].probability) - (whole[-1].fraction or whole[-1].probability)
        left = left if not odds.samples or left > 1e-9 else 0
        stuck = spreads[: len(standing)] == spreads[len(standing) :]
        if not left or stuck:
            break
    endings = {
        _span("dies", dead): dead[-1].fraction or dead[-1].probability,
        _span("whole", whole): whole[-1].fraction or whole[-1].probability,
        "never heals" if stuck else f"not whole within {horizon} days": left,
    }
    likely = sorted(((share, ending) for ending, share in endings.items() if share), reverse=True)
    forecast = "; ".join(ending if share == 1 else f"{ending} ({percent(share, 1)})" for share, ending in likely)
    last = max(
        (day for day in range(1, horizon + 1) if (dead[day], whole[day]) != (dead[day - 1], whole[day - 1])), default=1
    )
    return odds, dead[: last + 1], whole[: last + 1], forecast


def course(table: Table, creature: Creature, remedy: Remedy) -> Course:
    start, asking = list(map(_aimed, remedy.commands)), "spread-of it plight"
    rest = max(0, SETTLED - ROUNDS * table.scene.rulings.round_seconds)
    near = _ask(table, [*start, asking, *["pass 1r", asking] * ROUNDS, f"pass {rest}s", asking])
    *rounds, settled = (_fate(near, answer.spread) for answer in near.answers)
    while len(rounds) > 1 and rounds[-1] == rounds[-2]:
        rounds.pop()
    far, dead, whole, forecast = _days(table, creature, start)
    method = "sampled" if near.samples or far.samples else "exact"
    return Course(remedy.label, method, tuple(rounds), settled, tuple(zip(dead, whole, strict=True)), forecast)


def chance_of_dying(table: Table) -> Chance:
    """For a creature that is `alone`, if it is left so."""
    (creature,) = table.creatures.values()
    return _days(table, creature, [])[1][-1]


def _assumptions(creature: Creature) -> list[str]:
    owed = ["Its open roll, and all that waits behind it, come first."] if creature.question else []
    return [*owed, "Decisions take their defaults."]


def prospects(table: Table, creature: Creature, bonus: int, potion: str) -> Prospects:
    offer = Offer(Whole().parse(str(bonus)), str(Dice.parse(potion)))
    system, table = creature.system, alone(table, creature)
    helpable = not creature.state.dead and (creature.question or not system.mended(creature.state))
    choices = [LEFT_ALONE, *(system.remedies(creature.state, offer) if helpable else ())]
    day = [command.typed() for command in creature.day.day()]
    assumptions = (
        "Nobody harms it further. Any help comes now, before its next turn, and none comes later.",
        *_assumptions(creature),
        f"Each day: {', '.join(day)}." if day else "Each day passes with no rest.",
    )
    return Prospects(creature.name, assumptions, tuple(course(table, creature, remedy) for remedy in choices))


def blow(table: Table, creature: Creature, hit: str) -> Blow:
    if creature.question:
        raise Refused(f"{creature.name} has an open question. Answer that first.")
    state, line = creature.state, Line.parse(f"damage it {hit}")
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
        *_assumptions(creature),
    )
    return Blow(creature.name, hit, odds.method, assumptions, hurts, wounds, fells, kills, odds.answers[-1].spread)
