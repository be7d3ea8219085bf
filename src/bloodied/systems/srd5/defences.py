"""What a hit comes to after absorption, immunity, resistance, vulnerability and a threshold (S5-1, S5-11)."""

from collections.abc import Iterator
from typing import NamedTuple

from bloodied.kit import listed
from bloodied.systems.srd5.commands import Damage
from bloodied.systems.srd5.creature import State
from bloodied.systems.srd5.kinds import ALL, TYPE_NAMES, Defence, tags_in_words
from bloodied.systems.srd5.sheet import Ctx, Defences, Sheet


class AllDefences(NamedTuple):
    immune: Defences
    resist: Defences
    vulnerable: Defences


def defences_of(you: State) -> AllDefences | Sheet:
    """S5-12: those of its effects, and of being Petrified, beside those on its sheet."""
    if not you.effects:
        return you.sheet
    immune, resist, vulnerable = you.sheet.immune, you.sheet.resist, you.sheet.vulnerable
    for effect in you.effects:
        immune, resist, vulnerable = immune + effect.immune, resist + effect.resist, vulnerable + effect.vulnerable
    if you.bears("Petrified"):
        resist += (Defence(ALL),)
        immune += () if you.revised else (Defence("poison"),)
    return AllDefences(immune, resist, vulnerable)


def _by_tags(defences: Defences) -> Iterator[tuple[str, str]]:
    """In words, the types that the same tags bypass, and those tags if there are any."""
    by_tags: dict[tuple[str, ...], list[str]] = {}
    for each in dict.fromkeys(defences):
        by_tags.setdefault(each.unless, []).append(TYPE_NAMES.get(each.type, each.type))
    return ((listed(types), tags_in_words(tags) if tags else "") for tags, types in by_tags.items())


def defences_in_words(defences: Defences) -> str:
    """As in "cold, and piercing and slashing unless silver or magical"."""
    return ", and ".join(types + (tags and f" unless {tags}") for types, tags in _by_tags(defences))


def against_damage(you: State) -> Iterator[str]:
    """A sentence for each defence against a hit, in the order that they apply."""
    own = defences_of(you)
    for does, defences in (
        ("Is healed by", you.sheet.absorb),
        ("Takes nothing from", own.immune),
        ("Takes half from", own.resist),
        ("Takes double from", own.vulnerable),
    ):
        for types, tags in _by_tags(defences):
            yield f"{does} {types}{tags and f', unless the hit counts as {tags}'}."
    if you.sheet.threshold:
        yield f"Takes nothing from a hit of under {you.sheet.threshold}."


def defence_holds(ctx: Ctx, name: str, defences: Defences, kind: str, tags: tuple[str, ...]) -> bool:
    """Whether the creature has a defence against this damage type that the hit's tags do not bypass."""
    bypasses = [[tag for tag in tags if tag in each.unless] for each in defences if each.type in (kind, ALL)]
    if bypasses and all(bypasses):
        ctx.note("S5-1", "The {} {} is bypassed: the hit counts as {}.", name, kind, bypasses[0][0].replace("-", " "))
    return not all(bypasses)


def after_defences(ctx: Ctx, defences: AllDefences | Sheet, kind: str, amount: int, tags: tuple[str, ...]) -> int:
    """S5-1."""
    if defences.immune and defence_holds(ctx, "immunity to", defences.immune, kind, tags):
        ctx.row("S5-1", -amount, "immune to {}", kind, defence="immunity")
        return 0
    if defences.resist and defence_holds(ctx, "resistance to", defences.resist, kind, tags):
        ctx.row("S5-1", amount // 2 - amount, "resisted", defence="resistance")
        amount //= 2
    if defences.vulnerable and defence_holds(ctx, "vulnerability to", defences.vulnerable, kind, tags):
        ctx.row("S5-1", amount, "more, being vulnerable")
        amount *= 2
    return amount


def what_gets_past(ctx: Ctx, you: State, hit: Damage) -> tuple[dict[str, int], int]:
    """S5-11, step 1: the damage of each type of which any got past, and how much was absorbed."""
    by_type: dict[str, int] = {}
    for part in hit.amount:
        by_type[part.type] = by_type.get(part.type, 0) + part.amount.total
    sheet, defences = you.sheet, defences_of(you)
    got_past, absorbed = {}, 0
    for kind, amount in by_type.items():
        ctx.row("S5-1", amount, "{}", "damage" if kind == "untyped" else kind)
        if sheet.absorb and defence_holds(ctx, "absorption of", sheet.absorb, kind, hit.tags):
            ctx.row("S5-1", -amount, "absorbs {}", kind, defence="absorption")
            absorbed += amount
        elif left := after_defences(ctx, defences, kind, amount, hit.tags):
            got_past[kind] = left
    if 0 < (total := sum(got_past.values())) < sheet.threshold:
        ctx.row("S5-11", -total, "under the threshold of {}", sheet.threshold, defence="threshold")
        return {}, absorbed
    return got_past, absorbed
