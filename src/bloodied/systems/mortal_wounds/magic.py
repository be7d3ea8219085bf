"""Healing and raising the dead, as commands (MW-17 to MW-19, MW-32)."""

from bloodied.kit import Revive, replace, unknown
from bloodied.systems.mortal_wounds.attributes import with_points_restored
from bloodied.systems.mortal_wounds.commands import Heal
from bloodied.systems.mortal_wounds.creature import State
from bloodied.systems.mortal_wounds.healing import alive_again, heal_and_tend, heal_by_magic, heal_nonlethal, with_hp
from bloodied.systems.mortal_wounds.hits import damage, hit_of
from bloodied.systems.mortal_wounds.sheet import Ctx


def heal(ctx: Ctx, you: State, healing: Heal) -> State:
    amount = healing.amount.total
    if healing.nonlethal:
        you = heal_nonlethal(ctx, you, amount, "MW-17")
    elif healing.mundane:
        you = heal_and_tend(ctx, you, amount, "MW-17", healing.over_max)
    elif healing.energy == you.sheet.healed_by:
        you = heal_by_magic(ctx, you, amount, "MW-17", healing.over_max)
    elif healing.energy in ctx.options.energy_types:
        ctx.note("MW-18", "Is healed by {}, so {} energy is a hit.", you.sheet.healed_by, healing.energy)
        return damage(ctx, you, hit_of(amount, healing.energy))
    else:
        raise unknown("energy", healing.energy, ctx.options.energy_types)
    if healing.greater and you.scarred:
        ctx.note("MW-19", "The scars are gone.")
        return replace(you, scarred=False)
    return you


def revive(ctx: Ctx, you: State, revival: Revive) -> State:
    """MW-32."""
    traits = you.traits
    for attribute in you.traits.scores:
        if traits.scores[attribute] < 1:
            traits = with_points_restored(traits, attribute, 1 - traits.scores[attribute])
        if traits.scores[attribute] < 1:  # An effect still holds the score at 0 or less, and would kill it again.
            traits = traits.with_effects(tuple(each for each in traits.effects if each.change_to(attribute) >= 0))
    hp = min(revival.hp, traits.max_hp)
    ctx.note("MW-32", "Alive, at {} HP.", hp)
    return with_hp(alive_again(replace(you, traits=traits)), hp)
