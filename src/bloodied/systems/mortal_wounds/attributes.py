"""Scores and resources (MW-28 to MW-30)."""

from bloodied.kit import Refused, replace, unknown
from bloodied.systems.mortal_wounds.commands import AttributeDamage, Drain, Regain, Restore, Spend
from bloodied.systems.mortal_wounds.creature import State
from bloodied.systems.mortal_wounds.dying import die_if_certain, scar_if_due, take_damage
from bloodied.systems.mortal_wounds.healing import with_hp
from bloodied.systems.mortal_wounds.sheet import Ctx, score_name
from bloodied.systems.mortal_wounds.traits import Loss, Traits


def change_traits(ctx: Ctx, before: State, traits: Traits) -> State:
    """MW-29, MW-30: gives the creature new traits. A score of 0 kills it, and a change in Constitution moves its HP."""
    you = replace(before, traits=traits)
    old, new = before.traits.scores, traits.scores
    for attribute, score in new.items():
        if score != old.get(attribute, score):
            ctx.note("MW-28", "{} {} → {}.", score_name(attribute), old[attribute], score)
        if score <= 0 and not you.slain:
            ctx.note("MW-29", "Dead: {} is at 0 or lower.", score_name(attribute))
            you = replace(you, dead=True, slain=True)
    points = new["con"] - old["con"]
    multiplier = traits.sheet.multiplier or 0
    if points and multiplier:
        ctx.note("MW-30", "{:+} Con × {}: maximum HP {} → {}.", points, multiplier, before.max_hp, traits.max_hp)
        if points < 0:
            return take_damage(ctx, you, -points * multiplier, before, "MW-30")
        ctx.note("MW-30", "{} → {} HP.", you.hp, you.hp + points * multiplier)
        you = with_hp(you, you.hp + points * multiplier)
    return die_if_certain(ctx, scar_if_due(before, you))


def loss_of(traits: Traits, attribute: str) -> Loss:
    if attribute not in traits.scores:
        raise unknown("attribute", attribute, traits.scores)
    return traits.loss(attribute)


def attribute_damage(ctx: Ctx, you: State, command: AttributeDamage) -> State:
    loss = loss_of(you.traits, command.attribute)
    return change_traits(ctx, you, you.traits.with_loss(replace(loss, damage=loss.damage + command.amount.total)))


def drain(ctx: Ctx, you: State, command: Drain) -> State:
    loss = loss_of(you.traits, command.attribute)
    return change_traits(ctx, you, you.traits.with_loss(replace(loss, drain=loss.drain + command.amount.total)))


def with_points_restored(traits: Traits, attribute: str, points: int) -> Traits:
    """MW-28: gives points back to one attribute, drain first."""
    loss = loss_of(traits, attribute)
    undrained = min(points, loss.drain)
    return traits.with_loss(Loss(attribute, max(0, loss.damage - (points - undrained)), loss.drain - undrained))


def restore(ctx: Ctx, you: State, command: Restore) -> State:
    """MW-13, MW-28."""
    if command.what != "mortal-wound":
        return change_traits(ctx, you, with_points_restored(you.traits, command.what, command.amount.total))
    if not you.mortal_wounds:
        raise Refused("There is no Mortal Wound to remove.")
    left = max(0, you.mortal_wounds - command.amount.total)
    ctx.note("MW-13", "Mortal Wounds {} → {}.", you.mortal_wounds, left)
    return replace(you, mortal_wounds=left)


def change_resource(ctx: Ctx, you: State, resource: str, left: int) -> State:
    ctx.note("MW-28", "{} {} → {}.", resource.title(), getattr(you, resource), left)
    return replace(you, **{resource: left})


def spend(ctx: Ctx, you: State, command: Spend) -> State:
    has = getattr(you, command.resource)
    if command.amount.total > has:
        raise Refused(f"Has only {has} {command.resource.title()} left.")
    return change_resource(ctx, you, command.resource, has - command.amount.total)


def regain(ctx: Ctx, you: State, command: Regain) -> State:
    refilled = getattr(you, command.resource) + command.amount.total
    return change_resource(ctx, you, command.resource, min(getattr(you.sheet, command.resource), refilled))


def has_spent_resources(you: State) -> bool:
    return you.mana < you.sheet.mana or you.stamina < you.sheet.stamina
