"""The facts that scripts can test, and what a creature's card shows."""

from collections.abc import Iterator
from functools import lru_cache, partial

from bloodied.kit import (
    Counter,
    Fact,
    Mark,
    Meter,
    Tag,
    View,
    Whole,
    YesNo,
    ahead,
    common_facts,
    counted,
    effect_tag,
    fact,
    looks,
    when_dead,
)
from bloodied.systems.mortal_wounds.creature import State
from bloodied.systems.mortal_wounds.defence_wording import defences, in_words
from bloodied.systems.mortal_wounds.sheet import Ctx, score_name


def while_alive(name: str, help: str) -> Fact:
    return Fact(name, YesNo(help), lambda you: getattr(you, name) and not you.dead, stored=True)


FACTS = (
    *common_facts("ok", "disabled", "dying", "unconscious", "dead", hp=Whole("hit points now", label="Current HP")),
    fact("wounds", Whole("Wounds, each −1 on every d20 roll")),
    fact("mortal-wounds", Whole("Mortal Wounds taken", 0, 3, label="Mortal Wounds"), stored=True),
    Fact("dire-reduction", Whole("1 for each Mortal Wound", label="Dire Reduction"), lambda you: you.mortal_wounds),
    Fact("temp", Whole("temporary HP", least=0, label="Temp HP"), lambda you: you.traits.temp, stored=True),
    fact("nonlethal", Whole("nonlethal damage", least=0, label="Nonlethal damage"), stored=True),
    fact("dying", YesNo("alive, under 0 and not stable")),
    while_alive("stable", "under 0, but no longer dying"),
    while_alive("tended", "stable, and looked after"),
    while_alive("recovering", "healing unaided under 0"),
    fact("knocked-out", YesNo("unconscious from going far under 0"), stored=True),
    fact("defeated", YesNo("dying, and has not acted offensively")),
    fact("scarred", YesNo("marked by a Wound or by going under 0"), stored=True),
    fact("knockouts", Whole("knock-outs since the last Long Rest", 0, 100, label="Knock-outs"), stored=True),
    fact("saves", Whole("Body Saves that make the next one harder", least=0, label="Body Saves made"), stored=True),
    fact("mana", Whole("Mana left", least=0, label="Mana left"), stored=True),
    fact("stamina", Whole("Stamina left", least=0, label="Stamina left"), stored=True),
)
LOSSES = {"damage": "points of that score that rest will heal", "drain": "points of that score that only magic heals"}
DYING = (
    "One limited Basic Action a turn, which costs 1 HP. Half speed, and a 5 ft step uses the action.",
    "No reactions, immediate actions or change of initiative. Strenuous acts need Concentration.",
)


def score(attribute: str, you: State) -> int:
    return you.traits.scores[attribute]


def lost(attribute: str, way: str, you: State) -> int:
    points: int = getattr(you.traits.loss(attribute), way)
    return points


@lru_cache
def score_facts(attribute: str) -> tuple[Fact, ...]:
    name = score_name(attribute)
    found = [Fact(attribute, Whole("the score now", label=name), partial(score, attribute))]
    for way, help in LOSSES.items():
        kind = Whole(help, least=0, label=f"{name} {way}")
        found.append(Fact(f"{attribute}-{way}", kind, partial(lost, attribute, way), stored=True))
    return tuple(found)


def facts(you: State) -> Iterator[Fact]:
    yield from FACTS
    for attribute in you.traits.scores:
        yield from score_facts(attribute)


def remark(ctx: Ctx, before: State, after: State) -> None:
    if after.dead:
        return
    if after.wounds != before.wounds:
        penalty = f"{-after.wounds} on d20 rolls" if after.wounds else "no penalty"
        ctx.note("MW-2", "{}: {}.", counted(after.wounds, "Wound"), penalty)
    if after.scarred and not before.scarred:
        ctx.note("MW-19", "Will bear a scar.")
    if after.status == before.status:
        return
    if after.status == "unconscious" and not after.knocked_out and not after.stupor:
        ctx.note("MW-8", "Unconscious: {} nonlethal damage is at least the {} HP left.", after.nonlethal, after.hp)
    elif after.status == "dying":
        ctx.note("MW-10", "Dying, but conscious.")
    elif after.status == "disabled":
        ctx.note("MW-3", "Disabled: one Basic Action a turn.")
    elif after.status == "ok":
        ctx.note("MW-3", "Acts normally again.")


def marks(you: State) -> Iterator[Mark]:
    sheet, traits = you.sheet, you.traits
    for wound in range(1, 100 // sheet.wound_step + 1):
        if (count := wound - sheet.wounds_ignored) > 0:
            at = you.max_hp * (100 - wound * sheet.wound_step) // 100
            yield Mark(at, f"Wound {count}", f"{counted(count, 'Wound')}: −{count} on d20 rolls.")
    if sheet.minion:
        yield Mark(0, "death", "Dead, as a minion.")
        return
    total, limit = -traits.mortal_line, traits.mortal_limit
    yield Mark(0, "disabled", "Disabled. Under 0, dying but still able to act.")
    yield Mark(traits.knock_out_line, "a knock-out", f"Knocked out, at half of Constitution plus Spirit ({total}).")
    if limit:
        kills = ("One kills", "Two kill", "Three kill")[limit - 1]
        yield Mark(-total, "Body Saves", f"Body Saves begin. Each failure is a Mortal Wound. {kills}.")
    else:
        yield Mark(-total, "death", "Dead, with no Mortal Wounds to spare.")


def reminders(you: State) -> Iterator[str]:
    if you.status == "dying":
        yield from DYING
    elif you.status == "disabled":
        yield "One Basic Action a turn."
    elif you.status == "unconscious":
        yield "Cannot act."
    if you.stupor:
        yield f"A spell of level {you.stupor.nth} that restores, or lifts fatigue, ends the hours unconscious."
    if you.dying and you.traits.continuous:
        yield "Under continuous damage, first aid and checks to stabilise fail."
    elif you.dying:
        yield "First aid, a Heal check, needs 15."
    if not you.knocked_out and (dice := you.knockouts + 1 - you.traits.free_knockouts) > 0:
        yield f"Until a Long Rest, the next knock-out lasts at least {dice}d4 hours."
    if you.hp <= you.traits.mortal_line:
        yield f"The next Body Save needs {you.body_save_target}, with no penalty for Wounds."
    for label, each in you.traits.continuous:
        yield f"{label}: takes {each.dice} {in_words(each.type)} each turn."
    if you.wounds:
        yield f"−{you.wounds} on every d20 roll."
    if you.mortal_wounds:
        yield f"Dire Reduction {you.mortal_wounds}."


def lasting(you: State) -> Iterator[str]:
    if you.mortal_wounds:
        yield counted(you.mortal_wounds, "Mortal Wound")
    for loss in you.traits.losses:
        drained = f" ({loss.drain} drained)" if loss.drain else ""
        yield f"{score_name(loss.attribute)} −{loss.damage + loss.drain}{drained}"
    if you.scarred:
        yield "scarred"


def tags(you: State) -> Iterator[Tag]:
    if you.dead:
        if you.beheaded:
            yield Tag("beheaded")
        if you.regenerates:
            yield Tag("regenerating", "warning")
    else:
        if you.dying and not you.conscious:
            yield Tag("dying", "bad")
        if you.defeated:
            yield Tag("defeated")
        for name in ("stable", "tended", "recovering"):
            if getattr(you, name):
                yield Tag(name, "good")
        if you.healing_paused:
            yield Tag("healing paused", "warning")
    for effect in you.effects:
        left = counted(effect.rounds, "round") if effect.rounds else ""
        yield effect_tag(effect.label, "warning" if effect.continuous else "plain", left)


def changed_scores(you: State) -> Iterator[Meter]:
    for attribute, now in you.traits.scores.items():
        loss, change = you.traits.loss(attribute), you.traits.change_by_effects(attribute)
        if loss.damage or loss.drain or change:
            yield Meter(score_name(attribute), now, now + loss.damage + loss.drain - min(0, change))


def suggestions(you: State) -> tuple[str, ...]:
    if you.dead:
        return ("kill",) if you.regenerates else ("revive",)
    if you.hp < 0 and not you.tended:
        return ("aid", "heal")
    return ("wake",) if you.stupor else ()


def view(you: State) -> View:
    sheet, traits = you.sheet, you.traits
    hp = Meter(
        "HP",
        you.hp,
        you.max_hp,
        0 if sheet.minion else traits.mortal_line,
        tuple(marks(you)),
        extra=Mark(traits.temp, "temporary") if traits.temp else None,
        shaded=Mark(you.nonlethal, "nonlethal") if you.nonlethal else None,
    )
    if you.dead:
        return View(
            "dead", (when_dead(hp),), tags=tuple(tags(you)), suggestions=suggestions(you), defences=defences(you)
        )
    pools = [Meter("Mana", you.mana, sheet.mana), Meter("Stamina", you.stamina, sheet.stamina), *changed_scores(you)]
    counters = (
        Counter("Wounds", you.wounds, 100 // sheet.wound_step - sheet.wounds_ignored, "warning"),
        Counter("Mortal Wounds", you.mortal_wounds, traits.mortal_limit, "bad"),
    )
    staggering = you.status in ("dying", "disabled")
    return View(
        looks="staggering" if staggering else looks(you.hp, you.max_hp, you.conscious, you.dead),
        meters=(hp, *(pool for pool in pools if pool.most)),
        ahead=f"{you.hp} HP from death" if sheet.minion else ahead(hp),
        counters=tuple(counter for counter in counters if counter.value),
        tags=tuple(tags(you)),
        reminders=tuple(reminders(you)),
        lasting=tuple(lasting(you)),
        suggestions=suggestions(you),
        defences=defences(you),
    )
