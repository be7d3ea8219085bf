"""A creature's defences, as the sentences on its card (MW-4, MW-6, MW-18, MW-20)."""

from collections.abc import Iterator

from bloodied.kit import Word, listed
from bloodied.systems.mortal_wounds.creature import State
from bloodied.systems.mortal_wounds.sheet import ADDED_UP, CATEGORIES
from bloodied.systems.mortal_wounds.traits import Traits

in_words = Word().name_of
AGAINST_ENERGY = (
    ("vulnerable", max, "Takes {} more from {}."),
    ("greater_vulnerable", max, "Takes {}% more from {}."),
    ("resist", sum, "Takes {} less from {}."),
    ("absorb", max, "Absorbs up to {} {}, and is healed by that much."),
)


def _exception(category: str, bypass: str) -> str:
    if category in ("equipment", "natural"):
        return ", except precision damage"
    if category == "typed":
        return f", except {bypass}"
    return bypass and f", unless the hit counts as {in_words(bypass)}"


def _reduction(traits: Traits) -> Iterator[str]:
    for category in CATEGORIES:
        by_bypass: dict[str, list[int]] = {}
        for entry in traits.dr:
            if entry.category == category and entry.points:
                by_bypass.setdefault(entry.bypass, []).append(entry.points)
        for bypass, each in by_bypass.items():
            points = sum(each) if category in ADDED_UP else max(each)
            yield f"Takes {points} less from physical damage{_exception(category, bypass)} ({category} DR)."
        if len(by_bypass) > 1 and category not in ADDED_UP:
            yield f"Only the best {category} DR that is not bypassed counts."


def _energy(traits: Traits) -> Iterator[str]:
    healed_by = traits.sheet.healed_by
    for defence, combined, sentence in AGAINST_ENERGY:
        for energy in dict.fromkeys(kind for source in traits.sources for kind, _ in getattr(source, defence)):
            if energy != healed_by and (points := combined(traits.against(defence, energy))):
                yield sentence.format(points, in_words(energy))
    if healed_by != "positive":
        yield f"Is healed by {in_words(healed_by)} energy. Magical healing of any other energy is a hit."


def _healing(you: State) -> Iterator[str]:
    fast_healing = 0 if you.dead else you.traits.fast_healing
    if fast_healing:
        yield f"Regains {fast_healing} HP as each turn starts, while alive."
    if you.regenerates:
        yield f"Regenerates {you.traits.regeneration} HP as each turn starts, even after death."
    if you.sheet.weakness and (fast_healing or you.regenerates):
        weakness = listed(map(in_words, you.sheet.weakness), "or").capitalize()
        yield f"{weakness} damage stops that for one turn{', or for good once dead' * you.regenerates}."


def defences(you: State) -> tuple[str, ...]:
    return () if you.dead_for_good else (*_reduction(you.traits), *_energy(you.traits), *_healing(you))
