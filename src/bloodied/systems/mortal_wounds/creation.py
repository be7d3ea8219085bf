"""Making a creature from its sheet (MW-1), and the GM's overrides."""

from collections.abc import Mapping
from typing import Any

from bloodied.kit import Invalid, added, listed, overwritten, quoted, replace, without_effect
from bloodied.systems.mortal_wounds.attributes import change_traits
from bloodied.systems.mortal_wounds.card import FACTS, LOSSES
from bloodied.systems.mortal_wounds.creature import State
from bloodied.systems.mortal_wounds.dying import die_if_certain, scar_if_due
from bloodied.systems.mortal_wounds.effects import check_defences, require_known
from bloodied.systems.mortal_wounds.healing import with_hp
from bloodied.systems.mortal_wounds.hits import use_temp_hp
from bloodied.systems.mortal_wounds.sheet import Ctx, Sheet
from bloodied.systems.mortal_wounds.traits import GM_TEMP, ActiveEffect, Traits


def check_sheet(ctx: Ctx, sheet: Sheet) -> None:
    needed = (
        (sheet.con, "Constitution", "con="),
        (sheet.spirit, "Spirit", "spirit="),
        (sheet.hp or sheet.multiplier, "an HP multiplier or Max HP", "multiplier= or hp="),
    )
    if missing := [(name, key) for value, name, key in needed if value is None]:
        names, keys = zip(*missing, strict=True)
        hint = " A minion needs only HP." if sheet.con is None and sheet.spirit is None else ""
        raise Invalid(f"Missing: {listed(names)}.{hint}", advice=f"Give {listed(keys)}.")
    check_defences(ctx, sheet)
    require_known("damage type", sheet.weakness, ctx.options.damage_types)
    require_known("energy", [sheet.healed_by], (*ctx.options.energy_types, "positive"))
    taken = ["con", "spirit", "mortal-wound", *(fact.name for fact in FACTS)]
    for name, _ in sheet.attributes:
        if name in taken or name.endswith(("-damage", "-drain")):
            raise Invalid(f"A score cannot be called {quoted(name)}: that word is already in use.")
        taken.append(name)


def split_hp(sheet: Sheet, con: int) -> Sheet:
    """MW-1: turns a maximum given as hp= into a multiplier and a bonus, so that it can follow Constitution."""
    if sheet.hp is None:
        return sheet
    multiplier, bonus = divmod(sheet.hp, max(1, con))
    return replace(sheet, hp=None, multiplier=multiplier, hp_bonus=bonus)


def create(ctx: Ctx, sheet: Sheet) -> State:
    if sheet.minion:
        sheet = replace(sheet, con=sheet.con or 10, spirit=sheet.spirit or 10)
    check_sheet(ctx, sheet)
    if sheet.hp and (sheet.multiplier is not None or sheet.hp_bonus):
        raise Invalid("Give either Max HP, or an HP multiplier and bonus, but not both.")
    traits = Traits(split_hp(sheet, sheet.con or 1))
    if sheet.hp:
        ctx.note("MW-1", "{} HP, as given.", traits.max_hp)
    else:
        bonus = added(sheet.hp_bonus)
        ctx.note("MW-1", "Constitution {} × {}{}: {} HP.", sheet.con, sheet.multiplier, bonus, traits.max_hp)
    return State(traits, traits.max_hp, sheet.mana, sheet.stamina)


def with_temp(you: State, temp: int) -> State:
    you = use_temp_hp(you, max(0, you.traits.temp - temp))
    if temp == you.traits.temp:
        return you
    others = without_effect(you.effects, GM_TEMP)
    granted = ActiveEffect(GM_TEMP, temp=temp - sum(effect.temp for effect in others))
    return replace(you, traits=you.traits.with_effects((*others, granted)))


def with_sheet(ctx: Ctx, you: State, sheet: Sheet) -> State:
    """A change in Constitution moves current HP (MW-30). Any other change in the maximum only caps them."""
    check_sheet(ctx, sheet)
    losses = tuple(loss for loss in you.traits.losses if loss.attribute in Traits(sheet).scores)
    scored = replace(sheet, multiplier=you.sheet.multiplier, hp_bonus=you.sheet.hp_bonus)
    you = change_traits(ctx, you, Traits(scored, you.traits.effects, losses))
    traits = replace(you.traits, sheet=split_hp(sheet, you.traits.scores["con"]))
    if sheet.hp and sheet != scored:
        text = "Max HP {} is used, not the HP multiplier or bonus given with it. They are now {} and {}."
        ctx.note("MW-1", text, sheet.hp, traits.sheet.multiplier, traits.sheet.hp_bonus)
    return replace(you, traits=traits, hp=min(you.hp, traits.max_hp) if traits.max_hp < you.max_hp else you.hp)


def with_losses(you: State, given: dict[str, Any]) -> State:
    """Applies the attribute damage and drain in `given`, and removes them from it.

    HP move with Constitution (MW-30), but since this is the GM's override, no roll follows.
    """
    traits = you.traits
    for attribute in you.traits.scores:
        ways = {way: given.pop(f"{attribute}-{way}") for way in LOSSES if f"{attribute}-{way}" in given}
        traits = traits.with_loss(replace(traits.loss(attribute), **ways))
    moved = (traits.scores["con"] - you.traits.scores["con"]) * (traits.sheet.multiplier or 0)
    return replace(you, traits=traits, hp=you.hp + moved)


def override(ctx: Ctx, before: State, sheet: Sheet, facts: Mapping[str, Any]) -> State:
    you = before if sheet == before.sheet else with_sheet(ctx, before, sheet)
    given = dict(facts)
    you = with_losses(you, given)
    you = with_temp(you, given.pop("temp", you.traits.temp))
    you = overwritten(you, given, mana=sheet.mana, stamina=sheet.stamina, nonlethal=max(you.max_hp, you.nonlethal))
    stable = given.get("stable", you.stable or you.tended or you.recovering)
    you = replace(you, stable=stable, tended=you.tended and stable, recovering=you.recovering and stable)
    you = with_hp(replace(you, defiant=you.defiant and not stable), you.hp)
    if "scarred" not in given:
        you = scar_if_due(before, you)
    if not you.dead:
        you = replace(you, slain=False, beheaded=False)
    if min(you.traits.scores.values()) <= 0:
        you = replace(you, dead=True, slain=True)
    if you.mortal_wounds >= max(1, you.traits.mortal_limit):
        you = replace(you, dead=True)
    return die_if_certain(ctx, you)
