"""Effects, and the five conditions that the rules read (S5-12). The table keeps their time."""

from collections.abc import Iterator
from typing import Any

from bloodied.kit import (
    Amount,
    Dispel,
    Refused,
    find_effect,
    listed,
    nearest,
    replace,
    require_effect,
    signed,
    with_effect,
)
from bloodied.systems.srd5.commands import KNOWN_EFFECTS, KNOWN_LABELS, Effect
from bloodied.systems.srd5.consequences import end_effect, is_too_weak_for_effects, with_new_maximum
from bloodied.systems.srd5.creature import INCAPACITATING, ActiveEffect, State
from bloodied.systems.srd5.defences import defences_in_words
from bloodied.systems.srd5.dying import wake_from_knock_out
from bloodied.systems.srd5.healing import gain_temp, regain_hp
from bloodied.systems.srd5.sheet import Ctx


def granted_by(command: Effect) -> ActiveEffect:
    """A known label brings its own keys, and whatever is given wins."""
    keys: dict[str, Any] = {}
    for source in find_effect(KNOWN_EFFECTS, command.label) or command, command:
        for name in ActiveEffect.__struct_fields__:
            if (value := getattr(source, name)) is not None:
                keys[name] = value.total if isinstance(value, Amount) else value
    return ActiveEffect(**keys)


def _grants(you: State, effect: ActiveEffect) -> Iterator[str]:
    label = effect.label.capitalize()
    if label in INCAPACITATING:
        yield "takes no action"
    if label == "Petrified":
        yield "resists all damage" if you.revised else "resists all damage, and is immune to poison"
    for verb, each in (
        ("is immune to", effect.immune),
        ("resists", effect.resist),
        ("is vulnerable to", effect.vulnerable),
    ):
        if each:
            yield f"{verb} {defences_in_words(each)}"
    if label == "Rage":
        yield "cannot concentrate"
    if effect.max_hp:
        yield f"has {signed(effect.max_hp)} maximum HP"
    if effect.ward is not None:
        yield f"has a ward of {effect.ward}, which is hit first"
    if effect.form:
        yield f"has a form of {effect.form} HP, which takes hits and healing first"
    if effect.ongoing:
        yield f"takes {listed(f'{each.dice} {each.type}' for each in effect.ongoing)} as each turn starts"
    if effect.regeneration:
        yield f"regenerates {effect.regeneration} HP a turn"
    if effect.death_ward:
        yield "stays at 1 HP the next time that a hit would leave 0"
    if effect.no_healing:
        yield "regains no HP"
    if effect.save_advantage:
        yield "has advantage on death saves"


def effect_in_words(you: State, effect: ActiveEffect) -> str:
    """Empty for an effect that is only a name."""
    grants = list(_grants(you, effect))
    if effect.while_conscious:
        grants.append(f"ends on {'being incapacitated' if you.revised else 'losing consciousness'}")
    return "; ".join(grants)


def refuse_if_senseless(you: State, effect: ActiveEffect) -> None:
    if effect.form == 0:
        raise Refused("A form needs at least 1 HP.")
    if effect.form and not you.hp:
        raise Refused("A form cannot be taken at 0 HP.")
    if effect.while_conscious and is_too_weak_for_effects(you):
        state = "incapacitated" if you.conscious else "not conscious"
        raise Refused(f"{effect.label} would end at once, because the bearer is {state}.")


def end_displaced(ctx: Ctx, you: State, effect: ActiveEffect) -> State:
    """An effect ends the old one with its label, a new ward the old ward, and a new form the old form."""
    if old := find_effect(you.effects, effect.label):
        you = end_effect(ctx, you, old)
    if effect.ward is not None and (old := you.ward_effect):
        you = end_effect(ctx, you, old, "a new ward takes over")
    if effect.form and (old := you.form_effect):
        you = end_effect(ctx, you, old, "a new form takes over")
    return you


def grant(ctx: Ctx, you: State, command: Effect) -> State:
    effect = granted_by(command)
    refuse_if_senseless(you, effect)
    before = end_displaced(ctx, you, effect)
    words = effect_in_words(you, effect)
    ctx.note("S5-12", "{}{}.", effect.label, words and f": {words}")
    if not words and not command.temp and (meant := nearest(effect.label, KNOWN_LABELS, 0.75)):
        ctx.note("S5-12", "That is only a name, with no rules. Did you mean {}?", meant)
    you = replace(
        before,
        effects=with_effect(before.effects, effect),
        ward=before.ward if effect.ward is None else effect.ward,
        form=effect.form or before.form,
    )
    if command.temp:
        you = gain_temp(ctx, you, command.temp.total, effect.label)
    you = with_new_maximum(ctx, before, you)
    return regain_hp(ctx, you, effect.max_hp, "S5-13") if effect.max_hp > 0 and not you.dead else you


def dispel(ctx: Ctx, you: State, command: Dispel) -> State:
    if you.knocked_out and command.label.casefold() == "unconscious" and not you.bears(command.label):
        return wake_from_knock_out(ctx, you)
    return end_effect(ctx, you, require_effect(you.effects, command.label))
