"""A fight under other house rules, or under several values of an option or a field. Each is tried on a copy."""

from collections.abc import Iterable, Mapping, Sequence
from string import digits

from msgspec.structs import replace

from bloodied import limits
from bloodied.engine.creature import Creature
from bloodied.engine.facts import present_values, settable
from bloodied.engine.registry import system_ids
from bloodied.kit import Value, Whole, changed_fields
from bloodied.language.binding import Binder
from bloodied.language.line import Arg, Line
from bloodied.language.targets import Finder
from bloodied.odds.program import FIRST_ENTRY
from bloodied.odds.questions.fight_results import FightOdds
from bloodied.odds.questions.fights import fight_odds
from bloodied.odds.questions.sweeps import Sweep, each_case
from bloodied.odds.solving import Effort
from bloodied.table.commands import BoundCommand
from bloodied.table.execution import carry_out
from bloodied.table.names import free_name
from bloodied.table.play import Play
from bloodied.table.table import Table
from bloodied.table.verbs.roster import Add

_ENTRY = FIRST_ENTRY - 1
"""The ids of those that a variation adds come of this, so they cannot clash with an encounter's newcomers."""


def _after(table: Table, *args: Arg) -> Table:
    carry_out(play := Play.scratch(table, _ENTRY), Binder(table).bind(Line(args)))
    return play.table


def under_options(table: Table, options: Iterable[tuple[str, str]]) -> Table:
    args = [Arg(value, key) for key, value in options]
    return _after(table, Arg("option"), *args) if args else table


def _naming(creature: Creature) -> Arg:
    return Arg(creature.name, ids=(creature.id,))


def _meant(table: Table, name: str) -> list[Creature]:
    """`Goblin` is all of Goblin1, Goblin2 and so on, as on the line that added them."""
    numbered = [it for it in table.creatures.values() if it.name.rstrip(digits).casefold() == name.casefold()]
    return numbered or [table.creatures[id] for id in Finder(table.creatures).find(name).ids]


def _recounted(table: Table, creatures: Sequence[Creature], text: str) -> Table:
    """Only the living count. The last of them go, or more come that are like the last, but unhurt."""
    count, living = Whole(least=0, most=limits.FIGHTERS).parse(text), [each for each in creatures if not each.dead]
    for each in living[count:]:
        table = _after(table, Arg("remove"), _naming(each))
    last, play = creatures[-1], Play.scratch(table, _ENTRY)
    like = Add("", system=last.system_id, stats=last.stats).with_sheet(changed_fields(last.state.sheet))
    for _ in range(len(living), count):
        id = play.next_id
        carry_out(play, BoundCommand(replace(like, name=free_name(last.name, "", play.names))))
        play.reorder([replace(play.creatures[id], initiative=last.initiative)])
    return play.table


def _with_field(table: Table, creature: Creature, key: str, value: str) -> Table:
    """A field that is also a stored fact, such as `hp`, is its maximum. What it was short of that, it stays short."""
    stored, sheet = settable(creature.system, creature.state)
    if key not in stored or f"max-{key}" not in stored | sheet:
        return _after(table, Arg("set"), _naming(creature), Arg(value, key))
    present = present_values(creature.system, creature.state)
    table = _after(table, Arg("set"), _naming(creature), Arg(value, f"max-{key}"))
    if creature.dead or (key == "hp" and present[key] <= 0):
        return table
    most = present_values(creature.system, table.creatures[creature.id].state)[f"max-{key}"]
    short = (present[f"max-{key}"] or present[key]) - present[key]
    return _after(table, Arg("set"), _naming(creature), Arg(str(max(min(1, most), most - short)), key))


def _varied(table: Table, encounter: str | None, key: str, value: str) -> Table:
    name, _, field = key.rpartition(".")
    if not name or name.lower() in system_ids():
        return under_options(table, [(key.lower(), value)])
    party = (each.name.casefold() for each in table.creatures.values() if each.player)
    if encounter and name.casefold() not in {"party", *(it for each in party for it in (each, each.rstrip(digits)))}:
        return _after(table, Arg("set"), Arg(name), Arg(value, field.lower()), Arg(encounter, "in"))
    creatures = _meant(table, name)
    if field.lower() == "count":
        return _recounted(table, creatures, value)
    for each in creatures:
        table = _with_field(table, each, field.lower(), value)
    return table


def sweep_fight(table: Table, encounter: str | None, vary: Mapping[str, Iterable[Value]], effort: Effort) -> Sweep:
    def solve_case(values: Mapping[str, str]) -> FightOdds:
        varied = table
        for key, value in values.items():
            varied = _varied(varied, encounter, key, value)
        return fight_odds(varied, encounter, effort)

    return each_case(vary, solve_case)
