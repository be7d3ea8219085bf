"""The controls that change a command from the log, or that make one which was forgotten."""

from typing import NamedTuple

from bloodied.engine.creature import Creature
from bloodied.engine.verbs import typed_verbs
from bloodied.kit import ESSENTIAL
from bloodied.kit.fields import typed_in_words
from bloodied.language.help import Usage, usage_for
from bloodied.table.commands import DICE_OPTIONS
from bloodied.table.table import Table
from bloodied.table.turn_order import in_turn_order
from bloodied.web.forms.controls import Control, controls_for, field_control, offered_for
from bloodied.web.forms.filled_forms import EDITS, amount_field
from bloodied.web.forms.hit_builder import Builder, builder_for
from bloodied.web.forms.verb_forms import Form, leader, targets_of, usage_of, verb_controls
from bloodied.web.pages.history.past_commands import Past, fields_of_past, has_open_fields

OFTEN_FORGOTTEN = ("attack", "condition", "use", "initiative", "set", "remove", "add", "next", "pass")
MADE_FOR_ONE = ("attack", "use", "choose")
"""Their controls offer one creature's own actions, counters or answers."""
MOST_DEAD_FOES = 20


class Editor(NamedTuple):
    past: Past
    verbs: list[tuple[str, str]]
    creatures: list[Creature]
    """Whom it could be for. It is empty if the verb takes no creature."""
    is_for_one: bool
    made_for: str
    """The id of the creature that these controls are for. Any other has its own body, damage types and actions."""
    builder: Builder | None
    form: Form
    changes_only: bool
    kept: str


def _verbs(verb: str, creature: Creature | None) -> list[tuple[str, str]]:
    system = creature.system if creature else None
    names = dict.fromkeys([*(typed_verbs(system) if system else ()), *OFTEN_FORGOTTEN, verb])
    return [(name, usage.title) for name in names if (usage := usage_for(name, system))]


def _creatures(table: Table, past: Past) -> list[Creature]:
    everyone = in_turn_order(table.creatures.values())
    dead_foes = [each.id for each in everyone if each.dead and not each.player and each.id not in past.ids]
    left_out = set(dead_foes[:-MOST_DEAD_FOES])
    takes_markers = usage_for(past.verb, None)
    return [it for it in everyone if it.id not in left_out and (takes_markers or not it.is_marker)]


def _builder(table: Table, creature: Creature | None, past: Past) -> Builder | None:
    builder = creature and past.verb in ("damage", "heal") and builder_for(table, creature, past.texts)
    if not builder:
        return None
    if past.verb == "damage":
        return builder
    return Builder([], [], False, (), [], [], [], builder.for_healing | DICE_OPTIONS.keys(), False)


def _controls(table: Table, creature: Creature | None, usage: Usage, past: Past) -> list[Control]:
    if has_open_fields(usage) or past.sheets:
        # An option has two names, one with its system's and one without.
        every = fields_of_past(table, usage, past).items()
        fields = {
            it: field for it, field in every if it in past.texts or not ("." in it or field in DICE_OPTIONS.values())
        }
        controls = controls_for(fields, past.texts, offered_for(table, creature))
        return [it._replace(required=fields[it.name].kind.positional and usage.verb not in EDITS) for it in controls]
    controls = verb_controls(table, creature, usage, past.texts)
    if usage.verb == "choose" and creature and (question := creature.open_question) and question.answers:
        answers = [(it, it.replace("-", " ").capitalize()) for it in question.answers]
        controls = [controls[0]._replace(widget="menu", choices=answers, hint="", help=question.why)]
    return controls


def for_others(table: Table, past: Past, ids: list[str]) -> Past:
    """The same command for these creatures, less any choice that only its own target had, such as a wing."""
    was, now = (leader(targets_of(table, each), past.verb) for each in (past.ids, ids))
    texts = dict(past.texts)
    if (
        was
        and now
        and was.id != now.id
        and past.verb in ("damage", "heal")
        and (usage := usage_for(past.verb, now.system))
    ):
        before, after = offered_for(table, was), offered_for(table, now)
        for field in usage.fields:
            if texts.get(field.name) in {*before(field.kind)} - {*after(field.kind)}:
                del texts[field.name]
    return past._replace(ids=ids, texts=texts)


def editor_for(table: Table, past: Past) -> Editor:
    creature = leader(targets_of(table, past.ids), past.verb)
    usage, builder = usage_of(past.verb, creature), _builder(table, creature, past)
    controls = [] if builder and past.verb == "damage" else _controls(table, creature, usage, past)
    if builder and past.verb == "heal" and (amount := amount_field(usage)):
        builder = builder._replace(parts=[[past.texts.get(amount.name, "")]])
        controls = [each for each in controls if each.name != amount.name]
    shown = {each.name for each in controls}
    controls += [
        field_control(it, past.texts[name]) for name, it in DICE_OPTIONS.items() if name in past.texts.keys() - shown
    ]
    groups: dict[str, list[Control]] = {"": [], "More": []}
    for each in controls:
        is_minor = has_open_fields(usage) or usage.verb == "roll" or each.group not in ("", ESSENTIAL)
        in_sight = (
            each.name in past.texts or each.required or not is_minor or (not past.texts and each.group == ESSENTIAL)
        )
        groups["" if in_sight else "More"].append(each)
    is_for_one = past.verb in MADE_FOR_ONE
    kept = [*filter(None, [past.sheets]), *(arg for arg in past.kept if len(arg.text) < 80 and arg.text != "none")]
    return Editor(
        past,
        _verbs(past.verb, creature),
        _creatures(table, past) if usage.targeted and not past.sheets else [],
        is_for_one,
        creature.id if creature else "",
        builder,
        Form(usage.verb, usage.title, usage.summary, groups),
        has_open_fields(usage),
        typed_in_words(" ".join(map(str, kept))),
    )
