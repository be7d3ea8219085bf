"""The facts that scripts can test, and what a creature's card shows."""

from collections.abc import Iterator

from bloodied.kit import (
    Counter,
    Mark,
    Meter,
    Tag,
    View,
    Whole,
    YesNo,
    common_facts,
    effect_tag,
    fact,
    looks,
    replace,
    when_dead,
    without_effect,
)
from bloodied.systems.srd5.creature import MOST_EXHAUSTION, State
from bloodied.systems.srd5.defences import defences_of
from bloodied.systems.srd5.dying import needs_aid
from bloodied.systems.srd5.hit_dice import can_spend
from bloodied.systems.srd5.reminders import defences, hit_dice_in_words, reminders
from bloodied.systems.srd5.turns import will_regenerate

FACTS = (
    *common_facts(
        "ok", "unconscious", "dying", "stable", "down", "dead", hp=Whole("hit points now", least=0, label="Current HP")
    ),
    fact("stable", YesNo("at 0 HP, but no longer dying"), stored=True),
    fact("temp", Whole("temporary HP", least=0, label="Temp HP"), stored=True),
    fact("successes", Whole("death saves passed", 0, 3, label="Death saves passed"), stored=True),
    fact("failures", Whole("death saves failed", 0, 4, label="Death saves failed"), stored=True),
    fact("hit-dice", Whole("Hit Dice left", least=0, label="Hit Dice left"), stored=True),
    fact("level", Whole("the creature's level", least=0)),
    fact("ward", Whole("what is left of a ward", least=0, label="Ward left"), stored=True),
    fact("form", Whole("the HP left to a second body", least=0, label="HP of a form"), stored=True),
    fact("drained", Whole("how far drain has lowered maximum HP", least=0, label="Max HP drained"), stored=True),
    fact("exhaustion", Whole("levels of exhaustion", 0, MOST_EXHAUSTION), stored=True),
    fact("concentrating", YesNo("concentrating on a spell")),
    fact("bloodied", YesNo("alive, at half of maximum HP or less")),
)


def tags(you: State) -> Iterator[Tag]:
    yield from (effect_tag(effect.label) for effect in you.effects)
    if you.dead:
        return
    if you.concentration:
        yield Tag(f"Concentrating: {you.concentration}", "warning", ends="concentrate off")
    if you.drained:
        yield Tag(f"Drained {you.drained}", "bad")
    if you.regeneration and not you.sheet.minion:
        yield Tag(f"Regenerates {you.regeneration}", "good") if will_regenerate(you) else Tag("Not regenerating", "bad")


def counters(you: State) -> Iterator[Counter]:
    if you.dying:
        yield Counter("Successes", you.successes, 3, "good")
    if you.dying or you.failures:
        yield Counter("Failures", you.failures, 3, "bad")
    if you.exhaustion:
        yield Counter("Exhaustion", you.exhaustion, MOST_EXHAUSTION, "warning")


def pools(you: State) -> Iterator[Meter]:
    if (ward := you.ward_effect) and ward.ward:
        yield Meter(ward.label, you.ward, ward.ward)
    if (form := you.form_effect) and form.form:
        yield Meter(form.label, you.form, form.form)
    # A monster's Hit Dice only say where its HP came from, until the GM has it spend one.
    total = len(you.sheet.all_dice)
    if total and (you.sheet.player or you.hit_dice < total or (can_spend(you) and you.hp < you.max_hp)):
        yield Meter("Hit Dice", you.hit_dice, total, about=hit_dice_in_words(you))


def suggestions(you: State) -> tuple[str, ...]:
    if needs_aid(you):
        return ("aid", "heal")
    if can_spend(you) and you.hp < you.max_hp:
        return ("spend",)
    return ("heal",) if not you.hp and not you.healing_barred_by else ()


def at_zero(you: State) -> str:
    if you.sheet.regenerates_at_zero and not you.sheet.minion:
        return "going down"
    return "death" if you.sheet.dies_at_zero else "dying"


def marks(you: State) -> Iterator[Mark]:
    if half := you.max_hp // 2:
        yield Mark(half, "bloodied", "Bloodied, at half of maximum HP.")
    about = {
        "going down": "Down. Dies on starting a turn unable to regenerate.",
        "death": "Dead, with no death saves.",
        "dying": f"Unconscious and dying, with a death save each turn. {you.max_hp} damage left over kills outright.",
    }
    yield Mark(0, at_zero(you), about[at_zero(you)])


def to_zero(you: State) -> str:
    """A ward and a form are not on the bar, as temporary HP are, so they are counted in."""
    pools = you.ward + you.form
    distance = f"{pools + you.temp + you.hp} damage" if pools else f"{you.hp} HP"
    return f"{distance} from {at_zero(you)}" if you.hp else ""


def killing_hit(you: State) -> str:
    """S5-3, where no trait stands in its way. A form that is destroyed takes its effect with it."""
    pools = you.ward + you.temp + you.form
    if form := you.form_effect:
        you = replace(you, effects=without_effect(you.effects, form.label))
    if at_zero(you) != "dying" or (you.hp and (you.death_ward or you.sheet.undead_fortitude)):
        return ""
    own, least = defences_of(you), max(you.sheet.threshold, pools + min(you.hp, you.max_hp) + you.max_hp)
    is_defended = own.resist or own.immune or own.vulnerable or you.sheet.absorb
    return f"a hit of {least}{' after defences' if is_defended else ''} kills outright"


def view(you: State) -> View:
    seen = looks(you.hp, you.max_hp, you.conscious, you.dead)
    temp = Mark(you.temp, "temporary") if you.temp else None
    hp = Meter("HP", you.hp, you.max_hp, marks=tuple(marks(you)), extra=temp)
    if you.dead:
        return View(seen, (when_dead(hp),), tags=tuple(tags(you)), suggestions=("revive",))
    return View(
        looks=seen,
        meters=(hp, *pools(you)),
        ahead="; ".join(filter(None, [to_zero(you), killing_hit(you)])),
        counters=tuple(counters(you)),
        tags=tuple(tags(you)),
        reminders=tuple(reminders(you)),
        suggestions=suggestions(you),
        defences=tuple(defences(you)),
    )
