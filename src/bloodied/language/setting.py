"""`set`, whose keys each target's own system reads first."""

from collections.abc import Mapping, Sequence

from bloodied import limits
from bloodied.engine.creature import Creature
from bloodied.engine.facts import settable
from bloodied.errors import Invalid
from bloodied.kit import Whole
from bloodied.kit.fields import Field, fields_of, parsed
from bloodied.language.arguments import cleared, pick, pick_sheet, refuse_others
from bloodied.language.help import IN
from bloodied.language.line import Arg
from bloodied.language.preparing import systems_of
from bloodied.table.commands import DICE_OPTIONS, SETTINGS, STATS, SheetsMeant
from bloodied.table.table import Table
from bloodied.table.verbs.preparing import SetPrepared
from bloodied.table.verbs.setting import Changes, Set

COUNT = Field("count", "count", Whole("how many of them there are to be", 0, limits.COUNT, label="How many"), None)
COMMON = SETTINGS | STATS
Fields = Mapping[str, Field]


def own_fields(creatures: Sequence[Creature]) -> dict[str, dict[str, Field]]:
    """By system, all that `set` can change in any of these creatures' states."""
    fields: dict[str, dict[str, Field]] = {}
    for creature in creatures:
        stored, sheet = settable(creature.system, creature.state)
        fields.setdefault(creature.system_id, {}).update(stored | sheet)
    return fields


def _merged(by_system: Mapping[str, Fields]) -> dict[str, Field]:
    return {name: field for fields in by_system.values() for name, field in fields.items()}


def _changes(given: Mapping[str, str], fields: Fields) -> Changes:
    """A key that only another system has is left for this one to refuse."""
    common = {key: text for key, text in given.items() if key in COMMON and key not in fields}
    own = tuple((key, text) for key, text in given.items() if key not in common)
    return Changes(own, cleared(SETTINGS, common), cleared(STATS, common))


def bind_set(creatures: Sequence[Creature], args: Sequence[Arg]) -> Set:
    if not args:
        raise Invalid("Nothing is changed.", advice="set takes KEY=VALUE, as in: set Kara hp=12.")
    name, others = pick(fields_of(Set), args)
    by_system = own_fields(creatures)
    known = COMMON | _merged(by_system)
    given, others = pick(known, others)
    for arg in others:
        if any(fact.name == arg.key for each in creatures for fact in each.system.facts(each.state)):
            raise Invalid(f"{arg.key}: that follows from other facts, and cannot be set.")
    refuse_others(others, _merged(by_system) | COMMON | fields_of(Set), [*DICE_OPTIONS, IN.name])
    for fields in by_system.values():
        parsed(fields, {key: text for key, text in given.items() if text and key in fields})
    return Set(parsed(fields_of(Set), name).get("name"), {id: _changes(given, it) for id, it in by_system.items()})


def bind_set_prepared(table: Table, meant: SheetsMeant, args: Sequence[Arg]) -> SetPrepared:
    if not args:
        raise Invalid("Nothing is changed.", advice="set takes KEY=VALUE, as in: set Orc hp=20 in=Crypt.")
    by_system = {system.id: fields_of(system.sheet) for system in systems_of(table, meant)}
    own, known = fields_of(Set) | {COUNT.name: COUNT}, COMMON | _merged(by_system)
    # Before it comes in it is unhurt, so its HP and their maximum are one number.
    given, others = pick_sheet(known, [Arg(arg.text, "hp") if arg.key == "max-hp" else arg for arg in args])
    mine, others = pick(own, others)
    refuse_others(others, known | own)
    return SetPrepared({id: _changes(given, fields) for id, fields in by_system.items()}, **parsed(own, mine))
