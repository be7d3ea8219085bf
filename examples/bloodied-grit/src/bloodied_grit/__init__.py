"""Grit: an example invented for bloodied's manual. It is not a published game."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

from bloodied import kit

STRIKES = 3


class Options(kit.Frozen, frozen=True):
    difficulty: Annotated[int, kit.Whole("the total that a grit check needs", least=1)] = 11


class Sheet(kit.BaseSheet, frozen=True):
    hp: Annotated[int, kit.Whole("hit points when unhurt", least=1, label="Max HP")]
    grit: Annotated[int, kit.Whole("the bonus on grit checks", group=kit.ESSENTIAL)] = 0


class State(kit.Frozen, frozen=True):
    sheet: Sheet
    hp: int
    strikes: int = 0
    dead: bool = False

    @property
    def max_hp(self) -> int:
        return self.sheet.hp

    @property
    def conscious(self) -> bool:
        return self.hp > 0 and not self.dead

    @property
    def status(self) -> str:
        return "dead" if self.dead else "ok" if self.conscious else "dying"


Ctx = kit.Context[Options]


class Damage(kit.Command, frozen=True):
    """One hit."""

    amount: Annotated[tuple[kit.Part, ...], kit.Parts("the damage")]


def damage(ctx: Ctx, you: State, hit: Damage) -> State:
    total = sum(part.amount.total for part in hit.amount)
    if total and not you.hp:
        return strike(ctx, you)
    hp = max(0, you.hp - total)
    ctx.row("GR-1", you.hp - hp, "damage")
    ctx.note("GR-1", "{} → {} HP.", you.hp, hp)
    return kit.replace(you, hp=hp, dead=you.sheet.minion and not hp)


def strike(ctx: Ctx, you: State) -> State:
    strikes = you.strikes + 1
    ctx.note("GR-3", "Strike {} of {}.{}", strikes, STRIKES, " Dead." if strikes >= STRIKES else "")
    return kit.replace(you, strikes=strikes, dead=strikes >= STRIKES)


def regain(ctx: Ctx, you: State, amount: int) -> State:
    hp = min(you.max_hp, you.hp + amount)
    kit.note_regained(ctx, "GR-4", amount, you.hp, hp, you.max_hp)
    return State(you.sheet, hp) if hp else you


def grit_check(ctx: Ctx, you: State) -> State:
    if ctx.check("GR-2", "Grit check", kit.at_least(ctx.options.difficulty, Grit=you.sheet.grit)):
        return regain(ctx, you, 1)
    return strike(ctx, you)


def timers(you: State) -> Iterator[kit.Timer]:
    if you.status == "dying":
        yield kit.Timer("a grit check", kit.MINUTE, grit_check)


FACTS = (
    *kit.common_facts("ok", "dying", "dead", hp=kit.Whole("hit points now", least=0, label="Current HP")),
    kit.fact("strikes", kit.Whole("strikes since going down", least=0, most=STRIKES), stored=True),
)


def override(ctx: Ctx, you: State, sheet: Sheet, facts: Mapping[str, Any]) -> State:
    you = kit.overwritten(kit.replace(you, sheet=sheet), facts, hp=sheet.hp)
    strikes = 0 if you.hp else you.strikes
    return kit.replace(you, strikes=strikes, dead=you.dead or strikes >= STRIKES or (sheet.minion and not you.hp))


def view(you: State) -> kit.View:
    down = kit.Mark(0, "going down", "Dying, with a grit check each minute. Three strikes kill.")
    hp = kit.Meter("HP", you.hp, you.max_hp, marks=(down,))
    if you.dead:
        return kit.View("dead", (kit.when_dead(hp),))
    strikes = () if you.hp else (kit.Counter("Strikes", you.strikes, STRIKES, "bad"),)
    return kit.View(kit.looks(you.hp, you.max_hp, you.conscious, you.dead), (hp,), kit.ahead(hp), strikes)


system = kit.System(
    id="grit",
    title="Grit (an example)",
    summary="The fallen get up by grit, or strike out",
    catalogue=Path(__file__).with_name("rules.toml"),
    sample=Path(__file__).with_name("sample.txt"),
    sheet=Sheet,
    state=State,
    options=Options,
    create=lambda ctx, sheet: State(sheet, sheet.hp),
    verbs=(
        kit.Verb(Damage, damage, dead="ignore"),
        kit.Verb(kit.Heal, lambda ctx, you, heal: regain(ctx, you, heal.amount.total)),
    ),
    timers=timers,
    facts=lambda you: FACTS,
    override=override,
    view=view,
    remedies=lambda you, offer: [kit.potion(offer)],
)
