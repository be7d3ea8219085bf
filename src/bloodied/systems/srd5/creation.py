"""Making a creature, and the GM's overrides."""

from collections.abc import Mapping
from typing import Any

from bloodied.kit import Invalid, overwritten, replace, with_effect
from bloodied.systems.srd5.consequences import end_effect, with_new_maximum
from bloodied.systems.srd5.creature import MOST_EXHAUSTION, ActiveEffect, State
from bloodied.systems.srd5.healing import awake, failures_kept
from bloodied.systems.srd5.hit_dice import with_count
from bloodied.systems.srd5.sheet import Ctx, Sheet


def create(ctx: Ctx, sheet: Sheet) -> State:
    return State(sheet, sheet.hp, sheet.all_dice, ctx.options.edition)


def options_changed(ctx: Ctx, you: State) -> State:
    return with_new_maximum(ctx, you, replace(you, edition=ctx.options.edition))


def with_facts(you: State, facts: Mapping[str, Any]) -> State:
    """A ward or a form needs an effect to hold it. HP come last, since the others can change their maximum."""
    if facts.get("ward") and not you.ward_effect:
        you = replace(you, effects=with_effect(you.effects, ActiveEffect("The GM's ward", ward=facts["ward"])))
    if facts.get("form") and not you.form_effect:
        you = replace(you, effects=with_effect(you.effects, ActiveEffect("The GM's form", form=facts["form"])))
    ward, form, others = you.ward_effect, you.form_effect, dict(facts)
    hit_dice, hp = others.pop("hit-dice", None), others.pop("hp", None)
    if hit_dice is not None and hit_dice > len(you.sheet.all_dice):
        raise Invalid(f"Hit Dice left cannot be above the maximum of {len(you.sheet.all_dice)}.")
    after = overwritten(you, others, ward=(ward and ward.ward) or 0, form=(form and form.form) or 0)
    after = replace(
        after,
        dice_left=with_count(you, you.hit_dice if hit_dice is None else hit_dice),
        temp_from=you.temp_from if after.temp == you.temp else "",
    )
    return after if hp is None else overwritten(after, {"hp": hp}, hp=after.max_hp)


def made_consistent(ctx: Ctx, you: State) -> State:
    """What the rules would make of the HP and counters that the GM has set."""
    if you.hp:
        you = replace(awake(ctx, you, you.hp), knocked_out=you.knocked_out)
    # A creature that was knocked out is stable, even if it makes no death saves.
    dies_at_zero = you.sheet.minion or (you.sheet.dies_at_zero and you.dying)
    if you.exhaustion == MOST_EXHAUSTION or you.failures >= 3 or (not you.hp and dies_at_zero):
        return replace(you, dead=True)
    if you.stable or you.successes >= 3:
        return replace(you, stable=True, successes=0, failures=failures_kept(ctx, you))
    return replace(you, hours_to_wake=0)


def override(ctx: Ctx, you: State, sheet: Sheet, facts: Mapping[str, Any]) -> State:
    after = with_facts(replace(you, sheet=sheet), facts)
    if after.hp > you.hp:
        after = replace(after, knocked_out=False)
    after = with_new_maximum(ctx, you, after if after.dead else made_consistent(ctx, after))
    if (form := after.form_effect) and not (after.form and (after.hp or after.dead)):
        return end_effect(ctx, after, form)
    return after
