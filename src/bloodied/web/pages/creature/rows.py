"""Actions and counters as rows of controls, and back again."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from bloodied import limits
from bloodied.engine.registry import AnySystem
from bloodied.engine.stat_blocks import CombatAction, NamedCounter
from bloodied.engine.verbs import command_for
from bloodied.errors import Invalid
from bloodied.kit import changed_fields
from bloodied.kit.fields import Field, fields_of, parsed
from bloodied.language.combat import ACTION_FIELDS, bind_action
from bloodied.language.line import Arg, Line
from bloodied.language.system_verbs import read_for
from bloodied.table.verbs.stat_blocks import Counter, GiveAction
from bloodied.web.forms.controls import Control, Offered, controls_for, field_control, field_text
from bloodied.web.forms.filled_forms import args_for

LABEL, WORDS = fields_of(GiveAction)["label"], fields_of(GiveAction)["hit"]
COUNTER_FIELDS = {name: fields_of(Counter)[name] for name in ("label", "most", "refill")}
HOW = {"to-hit": "An attack roll", "save": "A save", "chance": "A percentage", "always": "Always hits"}
_TIMES = {"1": "Once a turn", "2": "Twice a turn"} | {str(n): f"{n} times a turn" for n in range(3, limits.TIMES + 1)}
_LIMITS = {"uses": "Limited uses", "recharge": "Recharges"}
_OFTEN = [*list(_TIMES.items())[:3], *_LIMITS.items(), ("0", "By hand"), *list(_TIMES.items())[3:]]
_RECHARGES = [(str(face), f"{face}–6" if face < 6 else "6") for face in range(6, 0, -1)]
BLANKS = {
    "Attack": CombatAction("", to_hit=0),
    "Attack with a save": CombatAction("", save=("dex", 0), half=True),
    "Healing": CombatAction("", heals=True),
}


class ActionRow(NamedTuple):
    """`hit` are the controls of the words that `system` reads, the amount first. If none reads them, they are text."""

    was: str
    system: str
    own: dict[str, Control]
    hit: list[Control]
    given: Collection[str]
    """The names of those that are not at their defaults, and so are not folded away."""


def _hit_fields(system: AnySystem | None, heals: bool) -> dict[str, Field]:
    command = system and command_for(system, "healing" if heals else "hit")
    fields = {key: it for key, it in fields_of(command).items() if key not in ACTION_FIELDS} if command else {}
    return dict(sorted(fields.items(), key=lambda it: not it[1].kind.positional)) or {WORDS.name: WORDS}


def _hit_texts(action: CombatAction, systems: Sequence[AnySystem]) -> tuple[AnySystem | None, dict[str, str]]:
    if not action.words:
        return systems[0], {}
    for system in systems:
        command = read_for(system, "heal" if action.heals else "damage", Line.parse(action.words).args)
        if not isinstance(command, Invalid):
            return system, changed_fields(command)
    return None, {WORDS.name: action.words}


def action_row(action: CombatAction, systems: Sequence[AnySystem], offered: Mapping[str, Offered]) -> ActionRow:
    """`systems` are those that might read its words, the likeliest first. One with no label gives a blank row."""
    texts = changed_fields(action)
    how = "heals" if action.heals else next((key for key in HOW if key in texts), "always")
    often = next((key for key in _LIMITS if key in texts), str(action.times))
    own = {each.name: each for each in controls_for(ACTION_FIELDS, texts) if each.name != "heals"}
    if not action.label:
        own |= {key: field_control(ACTION_FIELDS[key]) for key in ("to-hit", "save")}
    elif action.to_hit is not None:
        own["to-hit"] = own["to-hit"]._replace(value=f"{action.to_hit:+}")
    own |= {
        "label": Control("text", LABEL.label, action.label, "label", hint=LABEL.label),
        "how": Control("menu", "Whether it hits", how, "how", choices=list(HOW.items())),
        "often": Control("menu", "How often", often, "often", choices=_OFTEN),
        "recharge": Control("menu", "Recharges on", texts.get("recharge", "5"), "recharge", choices=_RECHARGES),
        "uses": field_control(ACTION_FIELDS["uses"], texts.get("uses", "1")),
    }
    system, words = _hit_texts(action, systems)
    fields, id = _hit_fields(system, action.heals), system.id if system else ""
    hit = controls_for(fields, words, offered[id]) if id in offered else controls_for(fields, words)
    return ActionRow(action.label, id, own, hit, words.keys())


def _own_texts(own: Mapping[str, Any]) -> dict[str, str]:
    """A row has a control for every field. Its two menus say which of them count."""
    how, often = str(own.get("how")), str(own.get("often"))
    keys = {"save": ["save", "half"], "heals": ["quick"]}.get(how, [how] * (how in ACTION_FIELDS))
    keys += ["targets", *([often, "times"] if often in _LIMITS else [])]
    texts = {key: field_text(ACTION_FIELDS[key], own.get(key, "")) for key in keys}
    if how in HOW and texts.get(how) == "":
        raise Invalid(f"Fill in “{ACTION_FIELDS[how].label}”, or choose “{HOW['always']}” among its details.")
    if texts.get(often) == "":
        raise Invalid(f"Fill in “{ACTION_FIELDS[often].label}”.")
    texts |= ({} if often in _LIMITS else {"times": often}) | ({"heals": "yes"} if how == "heals" else {})
    return {key: text for key, text in texts.items() if text}


def action_of(
    own: Mapping[str, Any], hit: Mapping[str, Any], system: AnySystem | None, old: CombatAction | None
) -> CombatAction:
    """If the hit is as it was in the `old` action, so are its words, however they were typed."""
    label = LABEL.parse(field_text(LABEL, own.get("label", "")))
    action = CombatAction(label, **parsed(ACTION_FIELDS, _own_texts(own)))
    if old and hit == {each.name: each.value for each in action_row(old, [system] if system else [], {}).hit}:
        return replace(action, words=old.words)
    fields = _hit_fields(system, action.heals)
    if WORDS in fields.values():
        return replace(action, words=field_text(WORDS, hit.get(WORDS.name, "")))
    blank = {each.name: each.value for each in controls_for(fields)}
    args = tuple(args_for(fields, {key: data for key, data in hit.items() if data != blank.get(key)}))
    parsed(fields, {key: text for key, data in hit.items() if (text := field_text(fields[key], data))})
    if not args:
        raise Invalid("Give an amount.")
    return replace(action, words=str(Line(args)))


def words_for(item: CombatAction | NamedCounter) -> list[Arg]:
    """What follows the target in the command that gives it."""
    label = Arg(item.label, literal=True)
    if isinstance(item, NamedCounter):
        return [label, Arg(str(item.most)), *[Arg(item.refill, "refill")] * bool(item.refill)]
    return [label, *Line.parse(str(item)).args]


def checked(action: CombatAction, systems: Sequence[AnySystem]) -> CombatAction:
    """Refuses what the command would."""
    return bind_action(words_for(action), systems).action or action


def counter_row(counter: NamedCounter | None) -> list[Control]:
    texts = {"label": counter.label, "most": str(counter.most), "refill": counter.refill} if counter else {"most": "1"}
    label, most, refill = controls_for(COUNTER_FIELDS, texts)
    choices = [(value, f"Refills {name.lower()}") for value, name in refill.choices]
    return [label._replace(hint=label.label), most, refill._replace(hint="Never refills", choices=choices)]


def counter_of(own: Mapping[str, Any]) -> NamedCounter:
    texts = {key: field_text(field, own.get(key, "")) for key, field in COUNTER_FIELDS.items()}
    return NamedCounter(**parsed(COUNTER_FIELDS, {key: it for key, it in texts.items() if it or key != "refill"}))


def held_by_all(each_ones: Iterable[Sequence[Any]]) -> list[Any]:
    first, *others = each_ones
    return [item for item in first if all(item in other for other in others)]
