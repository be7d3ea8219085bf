"""The command that a filled-in form stands for."""

from collections.abc import Mapping, Sequence

from bloodied.engine.creature import Creature
from bloodied.kit import Parts, Text, YesNo
from bloodied.language.arguments import bare_words
from bloodied.language.help import HALF, IN
from bloodied.language.line import Arg, Line, plain
from bloodied.table.table import Table
from bloodied.table.verbs.stat_blocks import GiveAction
from bloodied.web.forms import EDITS, SHOWN, WHO, leader, targets_of, usage_of


def _naming(creatures: Sequence[Creature], key: str = "") -> Arg:
    """The ids say who is meant. The names are for the log."""
    return Arg(",".join(creature.name for creature in creatures), key, ids=tuple(creature.id for creature in creatures))


def line_for(table: Table, verb: str, ids: Sequence[str], half: Sequence[str], filled: Mapping[str, str]) -> Line:
    targets = targets_of(table, ids)
    usage = usage_of(verb, leader(targets))
    values = {name: plain(text) for name, text in filled.items()}
    args = [Arg(verb), _naming(targets)] if targets else [Arg(verb)]
    if not targets and IN.name in values and (who := values.pop(WHO, "")):
        args.append(Arg(who))
    if verb == "add" and values.get("system") == table.scene.system_id and not table.templates:
        del values["system"]
    if (shown := values.pop(SHOWN, "")) and not values.get("like"):
        values["like"] = shown
    for field in usage.fields:
        if isinstance(field.kind, Parts):
            args += [Arg(word) for word in f"{values.pop(field.name, '')} {values.pop('type', '')}".split()]
        elif field.kind.positional and (text := values.pop(field.name, "")):
            if usage.command is GiveAction and field.name == "hit":  # These are words for the victim's own verb.
                args += Line.parse(text).args
            else:
                like_a_flag = isinstance(field.kind, Text) and text.lower() in bare_words(usage.fields)
                args.append(Arg(text.replace(" ", ",") if field.name == "faces" else text, literal=like_a_flag))
    flags = {field.name for field in usage.fields if isinstance(field.kind, YesNo)} | {"player", "minion"}
    for name, text in values.items():
        if text or verb in EDITS or (verb == "add" and name not in ("count", "like", IN.name)):
            args.append(Arg(name) if text == "yes" and name in flags else Arg(text, name))
    if half and HALF in usage.fields:
        args.append(_naming(targets_of(table, half), HALF.name))
    return Line(tuple(args))
