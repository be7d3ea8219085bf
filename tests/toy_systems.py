"""Small plug-ins that keep the kit's contracts, each doing one thing that no built-in system does."""

from dataclasses import replace as changed
from importlib.metadata import EntryPoint
from itertools import count
from pathlib import Path
from typing import Annotated

from bloodied.engine import registry
from bloodied.kit import (
    DAY,
    HOUR,
    BaseSheet,
    Command,
    Dice,
    Duration,
    Fact,
    Frozen,
    Heal,
    Meter,
    Part,
    Parts,
    Refused,
    Revive,
    Routine,
    System,
    Text,
    Timer,
    Turn,
    Verb,
    View,
    Whole,
    YesNo,
    at_least,
    common_facts,
    overwritten,
    replace,
)

NUMBERS = count()


def register(monkeypatch, system):
    """Installs the system until the test ends, and returns its id. The id is new, since loaded systems are cached."""
    number = next(NUMBERS)
    id, name = f"toy-{number}", f"registered_{number}"
    monkeypatch.setitem(globals(), name, changed(system, id=id))
    monkeypatch.setitem(registry._entry_points(), id, EntryPoint(id, f"{__name__}:{name}", "bloodied.systems"))
    return id


class Sheet(BaseSheet, frozen=True):
    hp: Annotated[int, Whole("maximum HP", least=1)]


class Limb(Frozen, frozen=True):
    hp: int = 1

    def __bool__(self):
        return self.hp > 0


class State(Frozen, frozen=True):
    sheet: Sheet
    hp: int
    dead: bool = False
    fuse: int = 0
    limbs: tuple[Limb, ...] = (Limb(), Limb(), Limb())
    effects: tuple[str, ...] = ()

    max_hp = property(lambda you: you.sheet.hp)
    conscious = property(lambda you: you.hp > 0 and not you.dead)
    status = property(lambda you: "dead" if you.dead else "ok" if you.conscious else "down")
    hurt = property(lambda you: you.hp < you.max_hp and not you.dead)


class Damage(Command, frozen=True):
    """One hit."""

    amount: Annotated[tuple[Part, ...], Parts("the damage")]


class Sleep(Command, frozen=True):
    """Sleeps for eight hours."""

    def takes(self):
        return Duration(8 * HOUR)


class Nights(Routine, frozen=True):
    sleeps: Annotated[bool, YesNo("it sleeps each night")] = True

    def day(self):
        return [Sleep()] * self.sleeps


def total(hit):
    return sum(part.amount.total for part in hit.amount)


def lose(ctx, you, amount):
    ctx.row("T-1", amount, "damage")
    return replace(you, hp=you.hp - amount)


def damage(ctx, you, hit):
    return lose(ctx, you, total(hit))


def gain(you, amount):
    return replace(you, hp=min(you.max_hp, you.hp + amount))


def die(ctx, you):
    return replace(you, dead=True)


def heads(ctx):
    """An even chance."""
    return ctx.check("T-1", "Toss", replace(at_least(2), sides=2))


def sleep(ctx, you, _):
    """The unconscious cannot sleep. Anyone else regains 1 HP."""
    if not you.conscious:
        raise Refused("It is unconscious.")
    return gain(you, 1)


HIT = Verb(Damage, damage)
OTHER_VERBS = (
    Verb(Heal, lambda ctx, you, healing: gain(you, healing.amount.total)),
    Verb(Revive, lambda ctx, you, _: State(you.sheet, 1)),
    Verb(Sleep, sleep),
)
FACTS = common_facts("ok", "down", "dead", hp=Whole())


def toy(*more_verbs, hit=HIT, **parts):
    """A hit takes its amount off, a creature is down at 0 HP or less, and only the given parts do anything more."""
    plain = System(
        id="toy",
        title="Toy",
        catalogue=Path(__file__).with_suffix(".toml"),
        sheet=Sheet,
        state=State,
        create=lambda ctx, sheet: State(sheet, sheet.hp),
        verbs=(hit, *OTHER_VERBS, *more_verbs),
        routine=Nights,
        facts=lambda you: FACTS,
        override=lambda ctx, you, sheet, facts: overwritten(replace(you, sheet=sheet), facts, hp=sheet.hp),
        view=lambda you: View("fine", (Meter("HP", you.hp, you.max_hp),)),
    )
    return changed(plain, **parts)


def when_down(timer):
    return lambda you: [timer(you)] if you.hp <= 0 and not you.dead else []


BLEEDING = toy(timers=when_down(lambda you: Timer("bleeding", max(6, 6 * (10 + you.hp)), die)))
"""A creature dies 10 + HP rounds after it drops. The time is fixed when it drops."""

WASTING = toy(timers=when_down(lambda you: Timer("wasting", 4 * DAY, die)))
"""A creature dies after four days at 0 HP or less."""


def zero_a_limb(ctx, you, at):
    limbs = (*you.limbs[:at], Limb(0), *you.limbs[at + 1 :])
    return replace(you, limbs=limbs, dead=not any(limbs))


def limb_hit(rule):
    return Verb(Damage, lambda ctx, you, _: rule(ctx, you, ctx.roll("T-1", "Limb", Dice.of(1, 3)) - 1), "ignore")


LIMBS = toy(hit=limb_hit(zero_a_limb))
"""Each hit destroys one of three limbs, at random. A creature with none left is dead."""


def refuse_on_heads(ctx, you):
    if heads(ctx):
        raise Refused("Not now.")
    return you


REFUSING_TURN = toy(Verb(Turn, lambda ctx, you, _: refuse_on_heads(ctx, you), "ignore"))
"""Half of all turns are refused, and the others do nothing."""

TIRING_TURN = toy(Verb(Turn, lambda ctx, you, _: lose(ctx, refuse_on_heads(ctx, you), 1), "ignore"))
"""Half of all turns are refused, and the others cost 1 HP."""


def mend_unless_down(ctx, you):
    if you.hp <= 0:
        raise Refused("It is past mending.")
    return gain(you, 1)


REFUSING_TIMER = toy(timers=lambda you: [Timer("mending", 6, mend_unless_down)] * you.hurt)
"""The hurt regain 1 HP each round, but that is refused for one at 0 HP or less."""

TOSSING_TIMER = toy(
    timers=lambda you: [Timer("mending", 6, lambda ctx, you: gain(refuse_on_heads(ctx, you), 1))] * you.hurt
)
"""The hurt regain 1 HP each round, but that is refused half of the time."""

REFUSING_ENCOUNTER = toy(encounter=mend_unless_down)
"""An encounter boundary gives 1 HP, but it is refused for one at 0 HP or less."""

MENDING_TURN = toy(Verb(Turn, lambda ctx, you, _: mend_unless_down(ctx, you), "ignore"))
"""A turn gives 1 HP, but it is refused for one at 0 HP or less."""


def change_sides(ctx, you):
    return replace(you, sheet=replace(you.sheet, player=not you.sheet.player)) if heads(ctx) else you


def scar(ctx, you, hit):
    after = damage(ctx, you, hit)
    return replace(after, sheet=replace(you.sheet, hp=max(1, after.hp)))


def facts_of_the_sheet(you):
    most = you.sheet.hp
    return (*FACTS, Fact("missing", Whole("HP under its maximum"), lambda now: most - now.hp))


TURNCOATS = toy(hit=Verb(Damage, lambda ctx, you, hit: change_sides(ctx, damage(ctx, you, hit))))
"""Half of all hits make a creature join the party, or leave it."""

DESERTERS = toy(encounter=change_sides)
"""At an encounter boundary, each creature changes sides half of the time."""

MISSING = toy(facts=facts_of_the_sheet)
"""The fact `missing` is read by a function that holds on to the sheet's maximum."""

SCARS = toy(hit=Verb(Damage, scar), facts=facts_of_the_sheet)
"""A hit lowers the sheet's maximum to what is left, so nothing is ever missing above 0 HP."""


def hit_and_restart(ctx, you, hit):
    ctx.restart("fading")
    return damage(ctx, you, hit)


def hit_and_light_a_fuse(ctx, you, hit):
    return replace(damage(ctx, you, hit), fuse=you.fuse or ctx.countdown("T-1", "Fuse", Dice.of(1, 3)))


RESTARTING = toy(hit=Verb(Damage, hit_and_restart), timers=lambda you: [Timer("fading", 12, die)] * you.hurt)
"""A hurt creature dies two rounds after its latest hit."""

FUSES = toy(
    hit=Verb(Damage, hit_and_light_a_fuse),
    timers=lambda you: [Timer("fuse", 6 * you.fuse, die)] if you.fuse and not you.dead else [],
)
"""A creature dies d3 rounds after its first hit."""


def sting(ctx, you):
    return lose(ctx, you, 1) if heads(ctx) else you


def stinging(afterwards):
    """After its own amount, half of all hits take 1 more. `afterwards` gets the states before and after that."""

    def rule(ctx, you, hit):
        hurt = damage(ctx, you, hit)
        return afterwards(ctx, hurt, ctx.end_with(sting, hurt))

    return toy(hit=Verb(Damage, rule))


class StrikeDown(Command, frozen=True):
    """One hit, by another name."""

    amount: Annotated[tuple[Part, ...], Parts("the damage")]


STRIKE_DOWN = toy(hit=Verb(StrikeDown, damage, role="hit"))

POISON = toy(turn_ends=lambda ctx, you: sting(ctx, you) if you.hurt and you.conscious else you)
"""When a hurt and conscious creature's turn ends, it loses 1 HP half of the time."""


class Effect(Command, frozen=True):
    """Puts an effect on it. A Ward lasts two rounds."""

    label: Annotated[str, Text("its name", positional=True)]

    def lasts(self, options):
        return Duration(rounds=2) if self.label == "Ward" else None


class Dispel(Command, frozen=True):
    """Ends an effect."""

    label: Annotated[str, Text("its name", positional=True)]


def without(you, label):
    return replace(you, effects=tuple(each for each in you.effects if each != label))


def grant(ctx, you, effect):
    return replace(you, effects=tuple(sorted({*you.effects, effect.label})))


def dispel(ctx, you, ending):
    """This does not ask whether the effect is still there, so a dispel that should not have been sent shows."""
    return lose(ctx, without(you, ending.label), 3 if ending.label == "Ward" else 0)


def warded_hit(ctx, you, hit):
    if "Ward" in you.effects:
        return without(you, "Ward") if heads(ctx) else you
    return lose(ctx, you, total(hit) * (2 if "Stunned" in you.effects else 1))


WARDS = toy(
    Verb(Effect, grant),
    Verb(Dispel, dispel),
    hit=Verb(Damage, warded_hit),
    effects=lambda you: you.effects,
    conditions=("Stunned",),
)
"""A Ward stops every hit, but half of them break it. One that runs out costs 3 HP. The Stunned take double damage."""


def pick_a_side(ctx, sheet):
    return State(sheet if sheet.player else replace(sheet, player=heads(ctx)), sheet.hp)


def summon(ctx, sheet):
    if sheet.hp == 2 and heads(ctx):
        raise Refused("The summons fails.")
    return State(sheet, sheet.hp)


class DailyWard(Effect, frozen=True):
    """A Ward that outlasts the day by one turn."""

    def lasts(self, options):
        return Duration(rounds=DAY // 6 + 1)


class WardedDays(Routine, frozen=True):
    def day(self):
        return [DailyWard("Ward")]


UNDECIDED = toy(create=pick_a_side)
"""A creature that is not added as a player becomes one half the time."""
SUMMONS = toy(create=summon)
"""Adding a creature of 2 HP fails half the time."""
SMALL_FRY = toy(facts=lambda you: (*FACTS, *[Fact("small", Whole(), lambda _: 1)] * (you.sheet.hp == 1)))
"""Only a creature with a maximum of 1 HP has the fact `small`."""
WARDED_DAYS = toy(
    Verb(DailyWard, grant, role="effect"), Verb(Dispel, dispel), routine=WardedDays, never_refuses_time=True
)
"""Everyone begins each day with a Ward, which costs 3 HP when it runs out."""
