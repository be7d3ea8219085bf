"""Puts a line into words, with no table to bind it to. `wording.line_in_words` is the way in."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from bloodied.engine.job_wording import passes
from bloodied.engine.registry import AnySystem, system_named
from bloodied.engine.stat_blocks import CombatAction
from bloodied.engine.verbs import accepted_verbs, verbs_of
from bloodied.errors import Invalid, Refused, listed
from bloodied.kit import Dice, Turn, counted
from bloodied.kit.fields import Field, field_in_words, fields_of, given_in_words, parsed, typed_in_words
from bloodied.kit.kinds import mid_sentence
from bloodied.language.arguments import pick, pick_sheet, read
from bloodied.language.help import BY, IN, SHOWN, UNTIL, more_fields
from bloodied.language.line import Arg, Line
from bloodied.table.commands import DICE_OPTIONS, SETTINGS, STATS
from bloodied.table.saved_state import LISTS
from bloodied.table.table import TableOptions
from bloodied.table.tactics import some_of
from bloodied.table.verbs import TABLE_VERBS
from bloodied.table.verbs.roster import Add

_GROUPS = {"party": "the party", "foes": "the foes", "all": "everyone", "dead": "the dead"}
_CORRECTIONS = {"amend": "Correct entry {}", "insert": "Insert before entry {}", "strike": "Strike out entry {}"}
_BY_ROLE: dict[str | None, str] = {"effect": "Effect on {}", "dispel": "End an effect on {}"}
_LONGEST_VALUE = 80

# Each is given a table verb's command and whom it is for. Details that it returns go after a colon.
_PHRASES: dict[str, Callable[[Any, str], Sequence[str]]] = {
    "next": lambda _, __: ["Next turn"],
    "pass": lambda it, _: [passes(_value(it, "duration")).capitalize()],
    "days": lambda it, _: [passes(counted(it.count, "day"))],
    "resume": lambda it, _: ["Let time go on", "rolling for the players" * it.auto],
    "abandon": lambda _, __: ["Drop the time that was still to pass"],
    "system": lambda it, _: [f"Play by {system_named(it.id).title}"],
    "remove": lambda _, who: [f"Remove {who}"],
    "save": lambda it, who: [f"Keep {who} as a template", it.as_],
    "forget": lambda it, _: [f"Delete the template {it.name}"],
    "marker": lambda it, _: [f"Add the marker {it.name}", *_given(it, "initiative", "hidden", "alias")],
    "use": lambda it, who: [f"Use {it.label} for {who}", str(it.count) * (it.count > 1)],
    "choose": lambda it, who: [f"Choice for {who}", it.answer],
    "roll": lambda it, who: [
        f"Roll for {who}",
        *(_value(it, name) for name in ("faces", "call") if getattr(it, name)),
        *_given(it, "total", "bonus"),
    ],
    "initiative": lambda it, who: [
        f"Roll initiative for {who}" if it.roll else f"Initiative for {who}",
        "" if it.score is None else str(it.score),
        *_given(it, "together", "before", "after"),
    ],
    "condition": lambda it, who: (
        [f"End {it.label} on {who}"] if it.off else [f"Condition on {who}", it.label, *_given(it, "for", "shown")]
    ),
    "counter": lambda it, who: (
        [f"Take the counter {it.label} from {who}"]
        if it.off
        else [f"Give {who} the counter {it.label}", str(it.most), *_given(it, "refill")]
    ),
    "encounter": lambda it, _: [
        {
            "start": f"Start the encounter {it.name}".strip(),
            "end": "End the encounter" + " and clear the foes" * it.clear,
            "join": f"Bring in {it.name}",
            "rename": f"Rename the encounter {it.name} as {it.as_}",
            "forget": f"Delete the encounter {it.name}",
        }[it.edge]
    ],
}


def _value(command: Any, name: str) -> str:
    field = fields_of(type(command))[name]
    return field.kind.in_words(getattr(command, field.attribute))


def _given(command: Any, *names: str) -> list[str]:
    fields = (fields_of(type(command))[name] for name in names)
    return [field_in_words(it, value) for it in fields if (value := getattr(command, it.attribute)) != it.default]


def _keyed(key: str, text: str, field: Field | None) -> str:
    if len(text) > _LONGEST_VALUE:
        return mid_sentence(field.label) if field else typed_in_words(f"{key}=")
    if field and field.kind.is_flag and text.lower() == "no" and " " in field.label:
        return f"{mid_sentence(field.label)} turned off"
    return given_in_words(field, text) if field else typed_in_words(str(Arg(text, key)))


def _can_read(fields: Mapping[str, Field], arg: Arg) -> bool:
    try:
        fields[arg.key].parse(arg.text)
    except (KeyError, Refused):
        return False
    return True


def _changes(fields: Mapping[str, Field], args: Sequence[Arg]) -> list[str]:
    given, others = pick_sheet(fields, args)
    said = [_keyed(key, text, fields[key]) for key, text in given.items()]
    return said + [_keyed(arg.key, arg.text, None) if arg.key else arg.text for arg in others]


def _sentence(start: str, *details: str) -> str:
    return ": ".join(filter(None, [start, ", ".join(filter(None, details))]))


class LineWording:
    def __init__(self, systems: Sequence[AnySystem], names: Mapping[str, str]) -> None:
        self.systems, self.names = systems, names

    def of(self, line: Line) -> str:
        verb, (first, *args) = line.verb, line.args
        if verb in ("undo", "redo"):
            return verb.capitalize()
        if verb in _CORRECTIONS:
            return _sentence(_CORRECTIONS[verb].format(args[0].text), self.of(line.after(2)) if args[1:] else "")
        own, systems = TABLE_VERBS.get(verb), [each for each in self.systems if verb in accepted_verbs(each)]
        if not own and not systems and Dice.fits(amount := args[0].text):
            verb = "heal" if amount.startswith("+") else "damage"
            return self.of(Line((Arg(verb), first, Arg(amount.removeprefix("+")), *args[1:])))
        for system in systems if not own or own.yields_to_systems else ():
            with suppress(Refused):
                return _sentence(*self._of_a_system(system, verb, args))
        if not own:
            raise Invalid("No system reads it.")
        extras = {field.name: field for field in more_fields(own)}
        more, args = self._more([*(it for it in DICE_OPTIONS.values() if it.name not in extras), UNTIL, BY], args)
        where = next((f" in {arg.text}" for arg in args if arg.key == IN.name), "")
        args = [arg for arg in args if arg.key not in (IN.name, LISTS)]
        who, args = (self._who(args[0]) + where, args[1:]) if own.targeted else (where, args)
        said = _PHRASES[verb](read(own, args), who) if verb in _PHRASES else self._of_open_fields(verb, who, args)
        return _sentence(*said, *more)

    def _who(self, arg: Arg) -> str:
        words = [arg.text] if len(arg.ids) == 1 and not arg.group else arg.text.split(",")
        if arg.ids and arg.text.lower() not in _GROUPS and all(id in self.names for id in arg.ids):
            words = [self.names[id] for id in arg.ids]
        return some_of([_GROUPS.get(word.lower(), word) for word in words])

    def _more(self, fields: Iterable[Field], args: Sequence[Arg]) -> tuple[list[str], list[Arg]]:
        """These fields in words, and the other arguments."""
        known = {field.name: field for field in fields}
        given, others = pick(known, args)
        return [_keyed(key, text, known[key]) for key, text in given.items()], others

    def _of_a_system(self, system: AnySystem, verb: str, args: Sequence[Arg]) -> list[str]:
        command, (target, *args) = accepted_verbs(system)[verb], args
        own = fields_of(command)
        halves = [it for it in args if "half" not in own and (it.key or it.text.lower() * (not it.literal)) == "half"]
        extras = (each for each in (UNTIL, BY, SHOWN) if each in more_fields(command, system))
        more, args = self._more([*DICE_OPTIONS.values(), *extras], [arg for arg in args if arg not in halves])
        for half in halves:
            says = half.text.lower() if half.key and not half.ids else "" if half.key else "yes"
            more.insert(0, {"yes": "halved", "no": ""}.get(says, f"half for {self._who(half)}"))
        known, who = verbs_of(system)[command.verb()], self._who(target)
        start = f"{known.title} for {who}" if " " in known.title else f"{known.title} {who}"
        if command is Turn:
            start = f"Start of the turn for {who}" if " " in who else f"Start of {who}’s turn"
        return [_BY_ROLE.get(known.role, "").format(who) or start, read(command, args).in_words(), *more]

    def _fields(self, struct: Callable[[AnySystem], Any], args: Sequence[Arg]) -> dict[str, Field]:
        """Where systems share a key, the one that can read most of these arguments has it."""
        each = [fields_of(struct(system)) for system in self.systems]
        each.sort(key=lambda fields: -sum(_can_read(fields, arg) for arg in args))
        return {name: field for fields in each[::-1] for name, field in fields.items()}

    def _of_open_fields(self, verb: str, who: str, args: Sequence[Arg]) -> list[str]:
        """The verbs whose fields come from the systems."""
        sheet = SETTINGS | STATS | self._fields(lambda system: system.sheet, args)
        match verb:
            case "add" | "template":
                counts = [arg.text for arg in args if arg.key == "count"]
                name = " × ".join([*counts, args[0].text])
                rest = [
                    arg
                    for arg in args[1:]
                    if arg.key != "count" and (arg.text not in ("", "none") or arg.key != "like")
                ]
                start = f"Make the template {name}" if verb == "template" else f"Add {name}{who}"
                return [start, *_changes(fields_of(Add) | sheet, rest)]
            case "set":  # Here `hp` is the present figure, whatever the sheet's field of that name is called.
                return [f"Edit {who}", *_changes({key: it for key, it in sheet.items() if key != "hp"}, args)]
            case "routine":
                return [f"Daily routine for {who}", *_changes(self._fields(lambda system: system.routine, args), args)]
            case "option":
                args = [Arg(each.text, each.key.rpartition(".")[2]) for each in args]
                fields = fields_of(TableOptions) | self._fields(lambda system: system.options, args)
                return ["Change the rules", *_changes(fields, args)]
            case "attack":
                flags, rest = self._more(fields_of(TABLE_VERBS[verb]).values(), args[1:])
                label = " ".join(arg.text for arg in rest)
                return [f"{who} attacks {self._who(args[0])}" + f" with {label}" * bool(label), *flags]
            case "action":
                return self._action(who, args[0].text, args[1:])
        return [TABLE_VERBS[verb].title, listed(arg.text for arg in args) * bool(args)]

    def _action(self, who: str, label: str, args: Sequence[Arg]) -> list[str]:
        off, args = pick({"off": fields_of(TABLE_VERBS["action"])["off"]}, args)
        if off and not args:
            return [f"Take the action {label} from {who}"]
        given, words = pick(fields_of(CombatAction), args)
        action = CombatAction(label, str(Line(tuple(words))), **parsed(fields_of(CombatAction), given))
        return [f"Give {who} the action {label}", action.in_words()]
