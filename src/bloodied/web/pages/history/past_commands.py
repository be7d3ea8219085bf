"""A command from the log as the values of a form, and the command that such a form stands for once it is changed."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from bloodied.engine.creature import Creature
from bloodied.engine.registry import system_named
from bloodied.errors import Invalid, Refused
from bloodied.kit.fields import Field, changed_fields, fields_of
from bloodied.language.adding import bind_add
from bloodied.language.arguments import pick, pick_sheet, read
from bloodied.language.binding import Binder
from bloodied.language.help import HALF, IN, UNTIL, Usage
from bloodied.language.line import Arg, Line
from bloodied.language.targets import Finder, naming
from bloodied.table.commands import DICE_OPTIONS
from bloodied.table.table import Table
from bloodied.table.verbs.attacks import Attack
from bloodied.table.verbs.bestiary import Template
from bloodied.table.verbs.roster import Add
from bloodied.table.verbs.stat_blocks import GiveAction
from bloodied.web.forms.filled_forms import EDITS, Filled, args_for, fields_for, line_for
from bloodied.web.forms.verb_forms import leader, names_creatures, targets_of, usage_of

_NOT_OFFERED = ("system", "like", "saved-state")
"""These decide which other fields a new creature has."""


class Past(NamedTuple):
    """With only a `verb` and `ids`, it is a command that is still to be filled in."""

    verb: str
    ids: Sequence[str] = ()
    texts: Mapping[str, str] = {}
    """By field. Those that name creatures are ids."""
    half: Sequence[str] = ()
    sheets: Arg | None = None
    """In place of `ids`: the word for a template, or for those prepared for an encounter."""
    kept: Sequence[Arg] = ()
    """What no control stands for. It stays as it was."""
    system_id: str = ""
    """Of a creature that it adds."""


def has_open_fields(usage: Usage) -> bool:
    """Whether its fields are so many that a form sends only those that have been changed."""
    return usage.verb in EDITS or usage.command in (Add, Template, GiveAction)


def fields_of_past(table: Table, usage: Usage, past: Past) -> dict[str, Field]:
    fields = fields_for(table, usage, targets_of(table, past.ids))
    if usage.command in (Add, Template) or (past.sheets and usage.verb in EDITS):
        fields |= fields_of(system_named(past.system_id or table.scene.system_id).sheet)
        fields = {name: field for name, field in fields.items() if name not in _NOT_OFFERED}
    return {name: field for name, field in fields.items() if field is not IN}


def _ids(table: Table, arg: Arg, text: str = "") -> list[str]:
    """The earliest releases stored only the words."""
    with suppress(Refused):
        return [id for id in arg.ids or Finder(table.creatures).find(text or arg.text).ids if id in table.creatures]
    return []


def _creatures_named(table: Table, usage: Usage, args: Sequence[Arg]) -> tuple[dict[str, str], list[Arg]]:
    naming_fields = {it.name: it for it in usage.fields if names_creatures(usage, it) or it is HALF}
    if sum(it.name == HALF.name for it in usage.fields) > 1:  # A system's own field of that name wins.
        del naming_fields[HALF.name]
    texts, others = {}, []
    for arg in args:
        if (field := naming_fields.get(arg.key)) is UNTIL:
            edge, _, name = arg.text.partition(":")
            texts[arg.key] = "".join(f"{edge.lower()}:{id}" for id in _ids(table, arg, name))
        elif field is HALF and arg.text.lower() in ("yes", "no") and not arg.ids:
            texts[HALF.name] = arg.text.lower()
        elif field:
            texts[arg.key] = " ".join(_ids(table, arg))
        elif naming_fields.get(str(arg).lower()) is HALF:
            texts[HALF.name] = "yes"
        else:
            others.append(arg)
    return texts, others


def _attack(table: Table, attacker: Creature, usage: Usage, args: Sequence[Arg]) -> dict[str, str]:
    texts, words = pick({it.name: it for it in usage.fields}, args[1:])
    typed = (texts.get("label") or " ".join(arg.text for arg in words)).casefold()
    fits = [it.label for it in attacker.stats.actions if typed and it.label.casefold().startswith(typed)]
    return texts | {"target": " ".join(_ids(table, args[0])), "label": min(fits, key=len, default="")}


def _open(table: Table, usage: Usage, past: Past, args: Sequence[Arg]) -> Past:
    texts = {}
    if usage.command in (Add, Template):
        with suppress(Refused):
            past = past._replace(system_id=bind_add(table, args).system)
    if usage.verb not in EDITS:
        texts["label" if usage.command is GiveAction else "name"], args = args[0].text, args[1:]
    given, others = pick_sheet(fields_of_past(table, usage, past), args)
    words = [arg for arg in others if not arg.key]
    if words and usage.command is not GiveAction:  # A name of several words, which was typed without its quotes.
        texts["name"] = " ".join([texts.get("name", ""), *(arg.text for arg in words)])
    elif words:
        texts["hit"] = " ".join(arg.text for arg in words)
    return past._replace(texts=texts | given | dict(past.texts), kept=[*past.kept, *(it for it in others if it.key)])


def read_back(table: Table, line: Line) -> Past:
    """`table` is as it was before the command. A line that cannot be read there is refused."""
    binder = Binder(table)
    line = binder.spelt_out(line)
    own, args = binder.table_verb(line), list(line.args[1:])
    past = Past(line.verb)
    if (not own or own.targeted) and args:
        first, *args = args
        is_prepared = bool(own) and any(arg.key == IN.name for arg in args)
        ids = [] if is_prepared else _ids(table, first)
        past = past._replace(ids=ids, sheets=None if ids or first.ids or not own else first)
    creature = leader(targets_of(table, past.ids), past.verb)
    usage = usage_of(past.verb, creature)
    if IN in usage.fields:
        past, args = past._replace(kept=[it for it in args if it.key == "in"]), [it for it in args if it.key != "in"]
    names = {field.name for field in usage.fields}
    dice, args = pick({name: field for name, field in DICE_OPTIONS.items() if name not in names}, args)
    if has_open_fields(usage):
        return _open(table, usage, past._replace(texts=dice), args)
    texts, args = _creatures_named(table, usage, args)
    if usage.command is Attack and creature:
        texts |= _attack(table, creature, usage, args)
    elif usage.command:
        more, args = pick({it.name: it for it in usage.fields if it.name not in fields_of(usage.command)}, args)
        texts = changed_fields(read(usage.command, args)) | more | texts
    half = texts.pop(HALF.name, "") if [it for it in usage.fields if it.name == HALF.name] == [HALF] else ""
    return past._replace(texts=texts | dice, half=past.ids if half == "yes" else half.split())


def line_now(table: Table, past: Past, filled: Filled) -> Line:
    """`past` is what the form was made from."""
    targets = targets_of(table, filled.targets)
    usage = usage_of(filled.verb, leader(targets, filled.verb))
    if not (has_open_fields(usage) or past.sheets):
        return line_for(table, filled)
    if usage.targeted and not (targets or past.sheets):
        raise Invalid("Choose a creature first.")
    fields, values = fields_of_past(table, usage, past._replace(ids=filled.targets)), {**past.texts, **filled.values}
    words = str(values.pop("hit", "")).split() if usage.command is GiveAction else []
    args = sorted(args_for(fields, values, keep_blanks=usage.verb in EDITS), key=lambda arg: bool(arg.key))
    whom = [past.sheets or naming(targets)] if usage.targeted else []
    return Line((Arg(filled.verb), *whom, *args[:1], *map(Arg, words), *args[1:], *past.kept))
