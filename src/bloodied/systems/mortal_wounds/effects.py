"""Effects, and their ending (MW-31)."""

from collections.abc import Iterable

from bloodied.kit import Dispel, Duration, replace, require_effect, unknown, with_effect, without_effect
from bloodied.systems.mortal_wounds.attributes import change_traits
from bloodied.systems.mortal_wounds.commands import Effect
from bloodied.systems.mortal_wounds.creature import State
from bloodied.systems.mortal_wounds.sheet import Ctx, Sheet
from bloodied.systems.mortal_wounds.traits import ActiveEffect

COPIED_FIELDS = [name for name in ActiveEffect.__struct_fields__ if name not in ("rounds", "seconds", "temp")]


def require_known(what: str, words: Iterable[str], known: tuple[str, ...]) -> None:
    """Refuses an unknown word, because a misspelt defence would otherwise silently do nothing."""
    for word in words:
        if word not in known:
            raise unknown(what, word, known)


def check_defences(ctx: Ctx, source: Sheet | Effect) -> None:
    entries = (*source.resist, *source.absorb, *source.vulnerable, *source.greater_vulnerable)
    require_known("energy", (energy for energy, _ in entries), ctx.options.energy_types)


def check_scores(you: State, command: Effect) -> None:
    """A misspelt field, such as `tmep=5`, is read as a score, so the fields are suggested too."""
    for name, _ in command.attributes:
        if name not in you.traits.scores:
            fields = (field.rstrip("_").replace("_", "-") for field in Effect.__struct_fields__)
            raise unknown("score or field", name, [*you.traits.scores, *fields])


def timer_id(label: str) -> str:
    return f"effect:{label}"


def grant(ctx: Ctx, you: State, command: Effect) -> State:
    check_defences(ctx, command)
    require_known("damage type", (each.type for each in command.continuous), ctx.options.damage_types)
    check_scores(you, command)
    lasts = command.for_ or Duration()
    effect = ActiveEffect(
        rounds=0 if lasts.seconds else lasts.rounds,
        seconds=lasts.total(ctx.round_seconds) if lasts.seconds else 0,
        temp=command.temp.total if command.temp else 0,
        **{name: getattr(command, name) for name in COPIED_FIELDS},
    )
    ctx.restart(timer_id(effect.label))
    terms = command.in_words().removeprefix(command.label).removeprefix(", ")
    ctx.note("MW-31", "{}: {}.", effect.label, terms or "until dispelled")
    return change_traits(ctx, you, you.traits.with_effects(with_effect(you.effects, effect)))


def end(ctx: Ctx, you: State, label: str) -> State:
    traits = you.traits.with_effects(without_effect(you.effects, label))
    ctx.note("MW-31", "{} ends.", label)
    if traits.temp != you.traits.temp:
        ctx.note("MW-7", "Temporary HP {} → {}.", you.traits.temp, traits.temp)
    return change_traits(ctx, you, traits)


def dispel(ctx: Ctx, you: State, command: Dispel) -> State:
    return end(ctx, you, require_effect(you.effects, command.label).label)


def count_down(ctx: Ctx, you: State) -> State:
    """MW-21: the last step of a turn takes a round off each effect. Those that run out end, the oldest first."""
    effects = you.effects
    counted = (replace(effect, rounds=effect.rounds - 1) if effect.rounds else effect for effect in effects)
    you = replace(you, traits=you.traits.with_effects(tuple(counted)))
    for effect in effects:
        if effect.rounds == 1:
            you = end(ctx, you, effect.label)
    return you
