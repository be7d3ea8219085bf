"""The facts that scripts can test, and what a creature's card shows."""

from collections.abc import Iterator

from bloodied.kit import Counter, Fact, Mark, Meter, Tag, View, Whole, YesNo, ahead, common_facts, fact, when_dead
from bloodied.systems.death_saves.creature import POINTS, Sheet, State
from bloodied.systems.death_saves.dying import MOST_FATE_DICE, first_aid_target

FACTS = (
    *common_facts("ok", "dying", "stable", "dead", hp=Whole("hit points now", least=0, label="Current HP")),
    fact("stable", YesNo("at 0 HP, but no longer dying"), stored=True),
    fact("armor", Whole("what is left of the Armor Pool", least=0, label="Armor left"), stored=True),
    Fact("wounds", Whole("how many Wounds the creature has", 0, 1000), lambda you: len(you.wounds), stored=True),
    fact("wound-threshold", Whole("damage of one type that deals a Wound", label="Wound Threshold")),
    fact("successes", Whole("Death Saving Throws passed", 0, 3, label="Saves passed"), stored=True),
    fact("failures", Whole("Death Saving Throws failed", 0, 100, label="Saves failed"), stored=True),
    fact("fate-dice", Whole("extra d20s on the next save", 0, MOST_FATE_DICE, label="Fate Dice"), stored=True),
    *(
        fact(pool, Whole(f"{pool.title()} points left", least=0, label=f"{pool.title()} left"), stored=True)
        for pool in POINTS
    ),
    Fact("level", Whole("the creature's level"), lambda you: you.sheet.level),
    Fact("visibly-injured", YesNo("has a Wound"), lambda you: bool(you.wounds)),
)


def looks(you: State) -> str:
    """DS-4: onlookers see Wounds, not HP."""
    if not you.conscious:
        return "dead" if you.dead else "down"
    return "wounded" if you.wounds else "no visible injury"


def counters(you: State) -> Iterator[Counter]:
    if you.dying:
        yield Counter("Successes", you.successes, 3, "good")
        yield Counter("Failures", you.failures, you.sheet.death_saves, "bad")
        if you.fate_dice:
            yield Counter("Fate Dice", you.fate_dice, you.fate_dice, "warning")
    if you.hours_slept:
        yield Counter("Hours slept", you.hours_slept, 8)


def reminders(you: State) -> Iterator[str]:
    if you.dying:
        target = first_aid_target(you)
        yield f"Only a Death Saving Throw each turn. First aid, an adjacent helper's Medicine roll, needs {target}."
    elif you.stable:
        yield "Unconscious until any HP are regained. That counts as resting."
    yield from (f"Wound: {wound}" for wound in you.wounds if wound.entry)


def defences(you: State) -> tuple[str, ...]:
    if you.armor:
        return (f"The Armor Pool takes the next {you.armor} damage, and holds {you.sheet.armor} when whole.",)
    return (f"The Armor Pool of {you.sheet.armor} is used up, until repaired.",) if you.sheet.armor else ()


def zero(sheet: Sheet) -> Mark:
    if sheet.dies_at_zero:
        return Mark(0, "death", "Dead, with no Death Saving Throws.")
    kill = "One failure kills" if sheet.death_saves == 1 else f"{sheet.death_saves} failures kill"
    return Mark(0, "dying", f"Dying, with a Death Saving Throw each turn. {kill}, and 3 successes stabilise.")


def suggestions(you: State) -> tuple[str, ...]:
    if you.dying:
        return ("aid", "heal")
    return ("heal",) if you.stable else ()


def view(you: State) -> View:
    sheet = you.sheet
    hp = Meter("HP", you.hp, you.max_hp, marks=(zero(sheet),), extra=Mark(you.armor, "armor") if you.armor else None)
    wounds = tuple(Tag(f"Wound: {wound.name}", "warning") for wound in you.wounds)
    if you.dead:
        return View(looks(you), (when_dead(hp),), tags=wounds, suggestions=("revive",))
    pools = (Meter(pool.title(), getattr(you, pool), getattr(sheet, pool)) for pool in POINTS if getattr(sheet, pool))
    return View(
        looks=looks(you),
        meters=(hp, *pools),
        ahead="; ".join(
            filter(None, [ahead(hp), f"a hit of {you.wound_threshold + you.armor} of one type deals a Wound"])
        ),
        counters=tuple(counters(you)),
        tags=wounds,
        reminders=tuple(reminders(you)),
        lasting=tuple(f"Wound: {wound}" for wound in you.wounds),
        defences=defences(you),
        suggestions=suggestions(you),
    )
