"""How much of a hit gets through Damage Reduction and the energy defences (MW-4 to MW-6)."""

from functools import lru_cache
from typing import NamedTuple

from bloodied.kit import Part, unknown
from bloodied.systems.mortal_wounds.commands import Damage
from bloodied.systems.mortal_wounds.sheet import ADDED_UP, CATEGORIES, PHYSICAL, Options, Reduction
from bloodied.systems.mortal_wounds.traits import Traits

Row = tuple[str, int, str, str]
"""A rule, an amount, its label, and the defence that took it off, if one did."""


class DefendedHit(NamedTuple):
    """What is left of a hit after defences. `stopped` means that DR took off all of its physical damage."""

    rows: list[Row]
    damage: int
    absorbed: int
    stopped: bool
    weakness: bool


def entry_in_force(category: str, traits: Traits, hit: Damage, hurting: list[Part]) -> Reduction:
    """MW-4: the DR that one category gives against this hit. Some categories add up, and in others the best counts."""
    entries = [entry for entry in traits.dr if entry.category == category]
    if category in ADDED_UP:
        bypassing = {*hit.tags, *(part.type for part in hit.amount)}
        return Reduction(category, sum(entry.points for entry in entries if entry.bypass not in bypassing))
    if category == "typed":
        entries = [entry for entry in entries if any(part.type != entry.bypass for part in hurting)]
    else:
        entries = [entry for entry in entries if entry.bypass not in hit.tags]
    return max(entries, key=lambda entry: entry.points, default=Reduction(category, 0))


def bypasses(part: Part, entry: Reduction) -> bool:
    if entry.category in ("equipment", "natural"):
        return "precision" in part.marks
    return entry.category == "typed" and part.type == entry.bypass


def reduce_physical(traits: Traits, hit: Damage, parts: list[Part], rows: list[Row]) -> int:
    """MW-4: returns the physical damage left after DR. Each category is used once, on the hit's parts in order."""
    left = [part.amount.total for part in parts]
    held = {entry.category for entry in traits.dr}
    for category in CATEGORIES:
        if category not in held:
            continue
        entry = entry_in_force(category, traits, hit, [part for part, some in zip(parts, left, strict=True) if some])
        ignored = sum(entry.points if points is None else points for name, points in hit.ignore if name == category)
        exposed = [at for at, part in enumerate(parts) if not bypasses(part, entry)]
        effective = unspent = max(0, entry.points - ignored) if exposed else 0
        for at in exposed:
            taken = min(left[at], unspent)
            left[at] -= taken
            unspent -= taken
        label = f"{category} DR (effective {effective})" if unspent or not effective else f"{category} DR"
        rows.append(("MW-4", unspent - effective, label, "Damage Reduction"))
    return sum(left)


def reduce_energy(traits: Traits, energy: str, amount: int, rows: list[Row]) -> tuple[int, int]:
    """MW-6: returns the damage of one energy type that gets through, and the amount that Absorption took off."""
    if energy == traits.sheet.healed_by:
        rows.append(("MW-6", -amount, f"{energy} energy, which heals", "Absorption"))
        return 0, amount
    vulnerability = max(traits.against("vulnerable", energy), default=0)
    percent = max(traits.against("greater_vulnerable", energy), default=0)
    greater = (amount + vulnerability) * percent // 100
    amount += vulnerability + greater
    resisted = min(amount, sum(traits.against("resist", energy)))
    absorbed = min(amount - resisted, max(traits.against("absorb", energy), default=0))
    added = {"Vulnerability": vulnerability, f"Greater Vulnerability ({percent}%)": greater}
    taken = {"Resistance": resisted, "Absorption": absorbed}
    rows += [("MW-6", points, f"{energy} {name}", "") for name, points in added.items() if points]
    rows += [("MW-6", -points, f"{energy} {name}", name) for name, points in taken.items() if points]
    return amount - resisted - absorbed, absorbed


@lru_cache(maxsize=4096)
def defend(traits: Traits, hit: Damage, options: Options, continuous: bool) -> DefendedHit:
    """Continuous damage goes on even if its type has since been taken off the list, or time could not pass."""
    rows: list[Row] = []
    by_type: dict[str, int] = {}
    for part in hit.amount:
        if not continuous and part.type not in options.damage_types:
            raise unknown("damage type", part.type, options.damage_types)
        rule = "MW-4" if part.type in PHYSICAL else "MW-6"
        rows.append((rule, part.amount.total, " ".join([part.type, *part.marks]), ""))
        by_type[part.type] = by_type.get(part.type, 0) + part.amount.total
    physical = [part for part in hit.amount if part.type in PHYSICAL]
    dealt = sum(part.amount.total for part in physical)
    through = reduce_physical(traits, hit, physical, rows) if dealt else 0
    energies = [
        reduce_energy(traits, energy, amount, rows)
        for energy, amount in by_type.items()
        if amount and energy not in PHYSICAL and energy != "bleed"
    ]
    return DefendedHit(
        rows,
        damage=through + by_type.get("bleed", 0) + sum(left for left, _ in energies),
        absorbed=sum(absorbed for _, absorbed in energies),
        stopped=dealt > 0 and through == 0,
        weakness=any(kind in by_type for kind in traits.sheet.weakness),
    )
