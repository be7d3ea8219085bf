"""The facts that scripts can test, and what a creature's card shows."""

from collections.abc import Iterator

from bloodied.kit import Counter, Mark, Meter, Tag, View, Whole, YesNo, ahead, common_facts, counted, fact, looks
from bloodied.systems.srd5.creature import Sheet, State

FACTS = (
    *common_facts("ok", "dying", "stable", "dead", hp=Whole("hit points now", least=0)),
    fact("stable", YesNo("at 0 HP, but no longer dying"), stored=True),
    fact("temp", Whole("temporary HP", least=0), stored=True),
    fact("successes", Whole("death saves passed", 0, 3), stored=True),
    fact("failures", Whole("death saves failed", 0, 4), stored=True),
    fact("hit-dice", Whole("Hit Dice left", least=0), stored=True),
)


def defences(sheet: Sheet) -> tuple[Tag, ...]:
    lists = ("Immune", sheet.immune), ("Resists", sheet.resist), ("Vulnerable", sheet.vulnerable)
    return tuple(Tag(f"{label}: {', '.join(map(str, each))}") for label, each in lists if each)


def counters(you: State) -> Iterator[Counter]:
    if you.dying:
        yield Counter("Successes", you.successes, 3, "good")
        yield Counter("Failures", you.failures, 3, "bad")


def reminders(you: State) -> Iterator[str]:
    if you.dying:
        yield "A death save each turn. Damage is a failure, or two if critical. First aid needs 10."
    elif you.stable:
        hours = counted(you.hours_to_wake, "hour") if you.hours_to_wake else "1d4 hours"
        yield f"Unconscious. It regains 1 HP after {hours} of being stable."


def suggestions(you: State) -> tuple[str, ...]:
    if you.dying:
        return ("aid", "heal")
    return ("heal",) if you.stable else ()


def view(you: State) -> View:
    sheet = you.sheet
    seen = looks(you.hp, you.max_hp, you.conscious, you.dead)
    zero = Mark(0, "death" if sheet.dies_at_zero else "dying")
    hp = Meter("HP", you.hp, you.max_hp, marks=(zero,), extra=Mark(you.temp, "temporary") if you.temp else None)
    if you.dead:
        return View(seen, (hp,), suggestions=("revive",))
    outright = "" if sheet.dies_at_zero else f"a hit of {you.temp + you.hp + you.max_hp} kills outright"
    return View(
        looks=seen,
        meters=(hp, Meter("Hit Dice", you.hit_dice, sheet.most_hit_dice)) if sheet.hit_dice else (hp,),
        ahead="; ".join(filter(None, [ahead(hp), outright])),
        counters=tuple(counters(you)),
        tags=defences(sheet),
        reminders=tuple(reminders(you)),
        suggestions=suggestions(you),
    )
