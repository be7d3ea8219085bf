"""`add` and `template`, whose keys are the fields of a sheet."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from bloodied.engine.creature import Settings
from bloodied.engine.registry import system_named
from bloodied.engine.stat_blocks import StatBlock
from bloodied.errors import Invalid, quoted, unknown
from bloodied.kit import DiceToRoll
from bloodied.kit.fields import Field, fields_of, parsed
from bloodied.language.arguments import cleared, pick, refuse_others
from bloodied.language.line import Arg
from bloodied.table.commands import DICE_OPTIONS, SETTINGS, STATS
from bloodied.table.saved_state import LISTS, unpacked, unpacked_lists
from bloodied.table.table import SheetTemplate, Table
from bloodied.table.verbs.bestiary import Template
from bloodied.table.verbs.roster import Add


def _template_for(table: Table, command: Add) -> SheetTemplate | None:
    templates = table.templates
    if not command.like:
        found = templates.get(command.name.casefold())
        return found if found and command.system in ("", found.system_id) else None
    if command.like.casefold() != "none" and command.like.casefold() not in templates:
        raise unknown("template", command.like, [each.name for each in templates.values()])
    return templates.get(command.like.casefold()) if command.like.casefold() != "none" else None


def pick_sheet(fields: Mapping[str, Field], args: Sequence[Arg]) -> tuple[dict[str, str], list[Arg]]:
    """Picks out the sheet's fields, allowing dice for `hp`."""
    return pick(
        {name: each._replace(kind=DiceToRoll()) if name == "hp" else each for name, each in fields.items()}, args
    )


def bind_template(table: Table, args: Sequence[Arg]) -> Template:
    trial = bind_add(table, [*args, Arg("none", "like")] if args else args)
    fields = fields_of(system_named(trial.system).sheet)
    given, others = pick_sheet(fields, [arg for arg in args[1:] if arg.key not in ("system", LISTS)])
    refuse_others(pick(STATS, others)[1], fields | STATS)
    return Template(trial.name, tuple(given.items()), trial)


def bind_add(table: Table, args: Sequence[Arg]) -> Add:
    if not args or args[0].key:
        raise Invalid("The name comes first, as in: add Kara hp=20 player.")
    own = fields_of(Add)
    given, others = pick(own, [Arg(args[0].text, "name"), *args[1:]])
    command = Add(**parsed(own, given))
    if command.saved_state:
        saved = unpacked(command.saved_state)
        command = replace(command, system=saved.system_id, like="", saved=saved)
        return _with_common_fields(command, saved.stats, others, own)
    template = _template_for(table, command)
    system_id = template.system_id if template else command.system or table.scene.system_id
    if not system_id:
        raise Invalid("Choose a rule system first, with: system ID.")
    system = system_named(system_id)
    fields = fields_of(system.sheet)
    given, others = pick_sheet(fields, others)
    if stray := [
        arg.text
        for arg in pick(SETTINGS | STATS, others)[1]
        if not arg.key and any(map(str.isdigit, arg.text + command.name[:1]))
    ]:
        raise Invalid(f"Did not expect {quoted(stray[0])}. Numbers have keys, as in: add Goblin count=6 hp=7.")
    command = replace(command, system=system.id, like=template.name if template else "")
    command = _with_common_fields(command, template.stats if template else StatBlock(), others, fields | own)
    return command.with_sheet(dict(template.fields if template else ()) | given)


def _with_common_fields(command: Add, stats: StatBlock, args: Sequence[Arg], known: Mapping[str, Field]) -> Add:
    """Reads the fields that a creature of any system has. The sheet's own have been taken out of the `args`."""
    if lists := next((arg.text for arg in args if arg.key == LISTS), ""):
        stats = unpacked_lists(lists)
    given, others = pick(SETTINGS | STATS, [arg for arg in args if arg.key != LISTS])
    refuse_others(others, {**known, **SETTINGS, **STATS}, [*DICE_OPTIONS, "in"])
    settings = Settings(**parsed(SETTINGS, {name: text for name, text in given.items() if name in SETTINGS}))
    return replace(command, settings=settings, stats=replace(stats, **dict(cleared(STATS, given))))
