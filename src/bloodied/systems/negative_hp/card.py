"""The facts that scripts can test, and what a creature's card shows."""

from collections.abc import Iterator
from functools import partial

from bloodied.kit import (
    ABILITY_NAMES,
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
    fact,
    looks,
    when_dead,
)
from bloodied.systems.negative_hp.creature import SCORES, Ctx, Sheet, State

FACTS = (
    *common_facts("ok", "weakened", "unconscious", "dead", hp=Whole("hit points now", label="Current HP")),
    fact("conscious", YesNo("alive and awake"), stored=True),
    fact("ap", Whole("action points now, in tenths", label="Action points")),
    fact("whole-ap", Whole("action points that can be used", label="Whole action points")),
    fact("words", Whole("words that can be said in a round")),
    fact("bonuses-lost", YesNo("ability bonuses do not apply")),
    fact("panicked", YesNo("unlevelled, conscious and under 0")),
    fact("berserk", YesNo("panicked, and a berserker")),
)


def present_score(name: str, you: State) -> int | float:
    return you.present(you.sheet.score(name) or 0)


def facts(you: State) -> Iterator[Fact]:
    yield from FACTS
    for name in SCORES:
        if you.sheet.score(name) is not None:
            yield Fact(
                name,
                Whole("the score now, in tenths, if one was given", label=ABILITY_NAMES[name]),
                partial(present_score, name),
            )


def remark(ctx: Ctx, before: State, after: State) -> None:
    if after.dead or before.tenths == after.tenths:
        return
    ctx.note("NH-2", "Scores and action points at {}/10: {} action points.", after.tenths, after.ap)
    if after.bonuses_lost != before.bonuses_lost:
        ctx.note("NH-3", "Ability bonuses {}.", "are lost" if after.bonuses_lost else "return")
    if after.panicked and not before.panicked:
        ctx.note("NH-7", "Panics{}.", ", and turns berserk" if after.berserk else "")


def reminders(you: State) -> Iterator[str]:
    if you.awake:
        yield f"May use {counted(you.whole_ap, 'action point')} and say {counted(you.words, 'word')} a round."
        if you.ap and not you.whole_ap:
            yield f"The GM may let the {you.ap} action points go toward an action that takes several rounds."
    else:
        yield "Cannot act. Healing brings a wisdom check to wake. At 0 HP, wakes with no check."


def marks(sheet: Sheet) -> Iterator[Mark]:
    if not sheet.minion:
        shrink = "a tenth" if sheet.levelled else "three tenths"
        yield Mark(-1, "weakening", f"Weakened. Scores and action points shrink by {shrink} for each HP under 0.")
        yield Mark(sheet.check_line, "wisdom checks", "From here down, each hit brings a wisdom check to stay awake.")
    yield Mark(sheet.death_line, "death", "Dead.")


def view(you: State) -> View:
    sheet = you.sheet
    hp = Meter("HP", you.hp, you.max_hp, sheet.death_line, tuple(marks(sheet)))
    if you.dead:
        return View("dead", (when_dead(hp),), suggestions=("revive",))
    normal = {ABILITY_NAMES[name]: sheet.score(name) for name in SCORES} | {"Action points": sheet.ap}
    shrunk = [Meter(name, you.present(score), score) for name, score in normal.items() if score and you.hp < 0]
    tags = {"panicked": you.panicked, "berserk": you.berserk, "bonuses lost": you.bonuses_lost}
    return View(
        looks(you.hp, you.max_hp, you.conscious, you.dead),
        (hp, *shrunk),
        ahead(hp),
        tags=tuple(Tag(text, "warning") for text, holds in tags.items() if holds),
        reminders=tuple(reminders(you)),
        suggestions=("heal",) if you.hp < 0 else (),
    )
