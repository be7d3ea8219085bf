"""Making a creature from its sheet, and the GM's overrides."""

from collections.abc import Mapping
from typing import Any

from bloodied.kit import Invalid, Refused, added, replace, unknown
from bloodied.systems.body_parts.body import HUMANOID, Anatomy, share_out
from bloodied.systems.body_parts.creature import BodyPart, Ctx, Sheet, State


def total_of(sheet: Sheet) -> int:
    total = sheet.hp + sheet.race + sheet.history + sheet.class_
    if total < 1:
        raise Invalid(f"Base HP and the bonuses add up to {total}, and must reach at least 1.")
    return total


def create(ctx: Ctx, sheet: Sheet) -> State:
    """BP-1, BP-2."""
    bodies = {"humanoid": HUMANOID} | dict(ctx.options.bodies)
    if sheet.body not in bodies:
        raise unknown("body", sheet.body, bodies)
    anatomy = Anatomy(bodies[sheet.body], total_of(sheet))
    shared = ", ".join(f"{share} {most}" for share, most in zip(anatomy.shares, anatomy.maxima, strict=True))
    if bonuses := added(sheet.race, "race") + added(sheet.history, "history") + added(sheet.class_, "class"):
        ctx.note("BP-2", "Base {}{}: {} HP.", sheet.hp, bonuses, anatomy.total)
    ctx.note("BP-2", "{} out: {}.", "Shared" if bonuses else f"{anatomy.total} HP, shared", shared)
    return State(sheet, anatomy, tuple(map(BodyPart, anatomy.maxima)))


def resized(ctx: Ctx, you: State, sheet: Sheet) -> State:
    """Applies a sheet that may change the total HP or the body. Each part keeps its HP, up to its new maximum."""
    if (sheet.body, total_of(sheet)) == (you.sheet.body, you.max_hp):
        return replace(you, sheet=sheet)
    new = create(ctx, sheet)
    if new.anatomy.shares != you.anatomy.shares:
        if you.hp < you.max_hp:
            raise Refused("That would change the parts of the body, and their injuries would be lost. Heal them first.")
        return replace(new, dead=you.dead, last_fall=you.last_fall)
    parts = (replace(part, hp=min(part.hp, most)) for part, most in zip(you.parts, new.anatomy.maxima, strict=True))
    return replace(you, sheet=sheet, anatomy=new.anatomy, parts=tuple(parts))


def spread(you: State, hp: int) -> list[int]:
    """Divides that many HP among the parts. Each head gets at least 1 if it can, so that rounding never kills."""
    shared = share_out(hp, you.kept, you.anatomy.shares)
    heads = [at for at, share in enumerate(you.anatomy.shares) if share.role == "head"]
    for head in heads:
        if hp >= len(heads) and not shared[head]:
            shared[max(range(len(shared)), key=lambda at: shared[at] - (at in heads))] -= 1
            shared[head] = 1
    return shared


def override(ctx: Ctx, you: State, sheet: Sheet, facts: Mapping[str, Any]) -> State:
    if "max-hp" in facts:  # The maximum includes the bonuses, but the sheet's hp does not.
        if sheet.hp != you.sheet.hp and total_of(sheet) != facts["max-hp"]:
            raise Invalid(
                f"Base HP of {sheet.hp} give {total_of(sheet)} in all, not {facts['max-hp']}. Change only one."
            )
        sheet = replace(sheet, hp=facts["max-hp"] - sheet.race - sheet.history - sheet.class_)
    you = resized(ctx, you, sheet)
    if facts.get("hp", 0) > sum(you.kept):
        raise Invalid(f"HP cannot be above the maximum of {sum(you.kept)}.")
    shared = spread(you, facts["hp"]) if "hp" in facts else [part.hp for part in you.parts]
    parts = []
    dead = facts.get("dead", you.dead)
    for share, part, most, hp in zip(you.anatomy.shares, you.parts, you.anatomy.maxima, shared, strict=True):
        hp = facts.get(share.name, hp)
        zeros = facts.get(f"{share.name}-zeros", part.zeros)
        lost = facts.get(f"{share.name}-lost", part.lost)
        if lost and share.role != "limb":
            raise Refused("Only a limb can be lost.")
        if lost and facts.get(share.name):
            raise Refused(
                f"The {share} is lost, and so can have no HP.", advice=f"To give it back, add {share.name}-lost=no."
            )
        if hp > most:
            raise Invalid(f"The {share} cannot be above the maximum of {most}.")
        hp = 0 if lost else hp
        vital = share.role == "head" or (share.role == "torso" and (zeros >= 3 or sheet.minion))
        if vital and not hp:
            dead = True
        parts.append(BodyPart(hp, 0 if hp == most else zeros, lost))
    you = replace(you, parts=tuple(parts), dead=dead, last_fall=facts.get("last-fall", you.last_fall))
    return replace(you, treatment="none" if you.whole else facts.get("treatment", you.treatment))
