"""`add` and `template`, whose keys are the fields of a sheet."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from bloodied.engine.creature import Settings
from bloodied.engine.registry import system_named
from bloodied.engine.stat_blocks import StatBlock
from bloodied.errors import Invalid, listed, no_system, quoted
from bloodied.kit import Dice, Whole
from bloodied.kit.fields import Field, fields_of, parsed
from bloodied.language.arguments import cleared, pick, pick_sheet, refuse_others
from bloodied.language.line import Arg
from bloodied.language.monsters import Monsters
from bloodied.language.templates import Found, TemplateFinder
from bloodied.table.commands import DICE_OPTIONS, SETTINGS, STATS
from bloodied.table.saved_state import INITIATIVE, LISTS, unpacked, unpacked_lists
from bloodied.table.table import SheetTemplate, Table
from bloodied.table.verbs.bestiary import Template
from bloodied.table.verbs.roster import Add


def bind_template(table: Table, args: Sequence[Arg]) -> Template:
    is_a_copy = any(arg.key == "like" for arg in args)
    trial = bind_add(table, [*args, Arg("none", "like")] if args and not is_a_copy else args)
    fields = fields_of(system_named(trial.system).sheet)
    args = TemplateFinder(table, args).with_whole_names(args) if is_a_copy else args
    others = pick_sheet(fields, [arg for arg in args[1:] if arg.key not in ("system", "like", LISTS)])[1]
    refuse_others(pick(STATS, others)[1], fields | STATS)
    return Template(trial.name, trial=trial)


def bind_add(table: Table, args: Sequence[Arg]) -> Add:
    if not args or args[0].key:
        raise Invalid("A name is needed.", advice="The name comes first, as in: add Kara hp=20 player.")
    own, finder = fields_of(Add), TemplateFinder(table, args)
    name, *args = finder.with_whole_names(args)
    given, others = pick(own, [Arg(name.text, "name"), *(arg for arg in args if arg.text or arg.key != "like")])
    command = Add(**parsed(own, given))
    if command.saved_state:
        saved = unpacked(command.saved_state)
        command = replace(command, system=saved.system_id, saved=saved)
        return _with_common_fields(command, saved.stats, others, own)
    found = finder.find(command.name)
    template = found.template if found else SheetTemplate("", finder.monsters.system.id, ())
    if not template.system_id:
        raise no_system()
    fields = fields_of(system_named(template.system_id).sheet)
    given, others = pick_sheet(fields, others)
    if stray := [
        arg.text
        for arg in pick(SETTINGS | STATS, others)[1]
        if not arg.key and any(map(str.isdigit, arg.text + command.name[:1]))
    ]:
        example = "count=6" if finder.monsters.bestiaries else "count=6 hp=7"  # With hp= it would be no monster.
        raise Invalid(f"Did not expect {quoted(stray[0])}.", advice=f"Numbers have keys, as in: add Goblin {example}.")
    command = replace(command, system=template.system_id, source=found.source if found else "")
    command = _with_common_fields(command, template.stats, others, fields | own)
    if not found and finder.by_name and "player" not in given:
        _refuse_unknown_monster(finder.monsters, command.name, given)
    return command.with_sheet(dict(template.fields) | given | (_rolled(found, given) if command.roll_hp else {}))


def _refuse_unknown_monster(monsters: Monsters, name: str, given: Mapping[str, str]) -> None:
    """If the fields given do not make a sheet, the name was likely meant for a monster's."""
    missing = [each for key, each in fields_of(monsters.system.sheet).items() if each.required and key not in given]
    if missing and monsters.bestiaries:
        error = monsters.unknown(name)
        cause = f"{error.cause} A creature of your own needs {listed(each.label for each in missing)}."
        advice = f"Give {listed(f'{each.name}=' for each in missing)}, or a monster as like=."
        raise type(error)(cause, advice=f"{error.advice} {advice}".strip())


def _rolled(found: Found | None, given: Mapping[str, str]) -> dict[str, str]:
    """The field that `roll-hp` stands for."""
    if "hp" in given:
        raise Invalid("A monster's HP are either given or rolled.", advice="Give hp= or roll-hp, not both.")
    if not found or not Dice.parse(found.hp_dice or "0").terms:
        advice = "For any other creature, write its dice, as in: hp=2d8+2."
        raise Invalid("Only a built-in monster has its own dice for HP.", advice=advice)
    return {"hp": found.hp_dice}


def _with_common_fields(command: Add, stats: StatBlock, args: Sequence[Arg], known: Mapping[str, Field]) -> Add:
    """Reads the fields that a creature of any system has. The sheet's own have been taken out of the `args`."""
    if lists := next((arg.text for arg in args if arg.key == LISTS), ""):
        stats = unpacked_lists(lists)
    initiative = next((Whole().parse(arg.text) for arg in args if arg.key == INITIATIVE), None)
    given, others = pick(SETTINGS | STATS, [arg for arg in args if arg.key not in (LISTS, INITIATIVE)])
    refuse_others(others, {**known, **SETTINGS, **STATS}, [*DICE_OPTIONS, "in"])
    settings = Settings(**parsed(SETTINGS, {name: text for name, text in given.items() if name in SETTINGS}))
    stats = replace(stats, **dict(cleared(STATS, given)))
    return replace(command, settings=settings, stats=stats, initiative=initiative)
