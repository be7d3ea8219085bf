"""The commands that this system adds to those in the kit."""

from typing import Annotated

from bloodied import kit
from bloodied.kit import (
    HOUR,
    Amount,
    Command,
    Duration,
    Height,
    Invalid,
    Lasting,
    ListOf,
    OneOf,
    Ongoing,
    OngoingDamage,
    Part,
    Parts,
    Rolled,
    Text,
    Whole,
    Word,
    YesNo,
    find_effect,
)
from bloodied.systems.srd5.creature import INCAPACITATING, MOST_EXHAUSTION, State
from bloodied.systems.srd5.kinds import CLASS_DICE, TYPES, USUAL_TAGS, Defence, Die, damage_type
from bloodied.systems.srd5.sheet import IMMUNE, RESIST, VULNERABLE, Defences, Options

NEXT_LONG_REST = "next-long-rest"
HIT_POINTS, EACH_TURN, AT_ZERO = "Hit points", "Each turn", "At 0 HP"


def likely_tags(you: State, _: Options) -> list[str]:
    sheet = you.sheet
    granted = (defence for each in you.effects for defence in (*each.immune, *each.resist, *each.vulnerable))
    defences = (*sheet.absorb, *sheet.immune, *sheet.resist, *sheet.vulnerable, *granted)
    return sorted({tag for defence in defences for tag in defence.unless})


def unspent_sizes(you: State, _: Options) -> list[str]:
    return [f"d{sides}" for sides in dict.fromkeys(you.dice_left)]


TAGS = ListOf(
    "what may bypass a defence, such as silver", Word(usual=USUAL_TAGS, offers=likely_tags), label="Counts as"
)
CLASS_DIE = Die(
    "the new Hit Die; unless given, the largest so far", offers=lambda *_: CLASS_DICE, usual=CLASS_DICE, label="Hit Die"
)


class Damage(Command, frozen=True):
    """One hit."""

    amount: Annotated[tuple[Part, ...], Parts("the damage, by type", "untyped", offers=lambda *_: TYPES, usual=TYPES)]
    tags: Annotated[tuple[str, ...], TAGS] = ()
    critical: Annotated[bool, YesNo("two failed death saves at 0 HP; give the doubled dice yourself")] = False
    knock_out: Annotated[bool, YesNo("a drop to 0 HP knocks the target out instead", group="More about the hit")] = (
        False
    )
    drain: Annotated[
        bool, YesNo("maximum HP fall by the damage taken", label="Drains max HP", group="More about the hit")
    ] = False

    def __post_init__(self) -> None:
        for part in self.amount:
            damage_type(part.type)


class Temp(Command, frozen=True):
    """Grants temporary HP. The higher of the old and the new is kept."""

    amount: Annotated[Amount, Rolled("temporary HP", positional=True)]


class Aid(kit.Aid, frozen=True):
    """A helper tries first aid on the creature. The spell Aid is an effect instead."""

    kit: Annotated[bool, YesNo("with a healer's kit, which needs no roll", label="Healer's kit")] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.kit and (self.bonus or self.total is not None):
            raise Invalid("A healer's kit needs no roll, so give no bonus or total.")


class Rest(Command, frozen=True):
    """Rests, while that time passes once for everyone."""

    length: Annotated[str, OneOf("an hour or 8 hours, unless the house rules differ", "short", "long", positional=True)]
    spend: Annotated[
        int,
        Whole(
            "Hit Dice to spend as the rest ends; they can also be spent afterwards", least=0, label="Hit Dice to spend"
        ),
    ] = 0

    def takes_under(self, options: Options) -> Duration:
        return options.long_rest if self.length == "long" else options.short_rest

    def waits_for(self, options: Options) -> str:
        return NEXT_LONG_REST if self.length == "long" and options.long_rests == "daily" else ""


class Spend(Command, frozen=True):
    """Spends Hit Dice after a short rest, until the creature's next turn or hit taken. This takes no time."""

    count: Annotated[int, Whole("how many", least=1, positional=True, label="Number of dice")] = 1
    die: Annotated[int | None, Die("their size; unless given, the largest first", offers=unspent_sizes)] = None


class Fall(Command, frozen=True):
    """A fall: 1d6 bludgeoning for each full 10 ft."""

    height: Annotated[int, Height("how far", positional=True, example="30ft")]


class Effect(Command, frozen=True):
    """Grants an effect. Rage, Aid, Death Ward and Chill Touch need only their name. The same name replaces the old."""

    label: Annotated[str, Text("the effect's name", positional=True, offers=lambda *_: KNOWN_LABELS, label="Name")]
    for_: Annotated[Duration | None, Lasting("how long; each round is a whole turn of the bearer's", label="Lasts")] = (
        None
    )
    resist: Annotated[Defences | None, RESIST] = None
    immune: Annotated[Defences | None, IMMUNE] = None
    vulnerable: Annotated[Defences | None, VULNERABLE] = None
    max_hp: Annotated[
        int | None, Whole("a change to maximum HP; a rise also heals", label="Max HP change", group=HIT_POINTS)
    ] = None
    temp: Annotated[
        Amount | None, Rolled("temporary HP, which end with the effect", label="Temp HP", group=HIT_POINTS)
    ] = None
    ward: Annotated[Amount | None, Rolled("a pool that is hit first, and never healed", group=HIT_POINTS)] = None
    form: Annotated[
        Amount | None, Rolled("the HP of a second body, as in Wild Shape", label="HP of a form", group=HIT_POINTS)
    ] = None
    ongoing: Annotated[
        tuple[OngoingDamage, ...] | None,
        ListOf(
            "a hit as each turn starts",
            Ongoing("untyped", TYPES),
            example="1d4:fire",
            label="Ongoing damage",
            group=EACH_TURN,
        ),
    ] = None
    regeneration: Annotated[int | None, Whole("HP regained as each turn starts", least=0, group=EACH_TURN)] = None
    death_ward: Annotated[
        bool | None, YesNo("the next drop to 0 HP stops at 1, and ends the effect", label="Death Ward", group=AT_ZERO)
    ] = None
    no_healing: Annotated[bool | None, YesNo("the bearer regains no HP", group=HIT_POINTS)] = None
    save_advantage: Annotated[
        bool | None,
        YesNo("two dice for a death save, keeping the higher", label="Advantage on death saves", group=AT_ZERO),
    ] = None
    while_conscious: Annotated[
        bool | None, YesNo("ends when the bearer is not conscious", label="Only while conscious", group=AT_ZERO)
    ] = None

    def __post_init__(self) -> None:
        if self.for_ == Duration():
            raise Invalid("An effect must last some time. For one that lasts until dispelled, give no duration.")
        for each in self.ongoing or ():
            damage_type(each.type)

    def lasts(self, options: Options) -> Duration | None:
        known = find_effect(KNOWN_EFFECTS, self.label)
        if self.for_ or not known:
            return self.for_
        return Duration(rounds=100) if known is RAGE and options.edition == "2024" else known.for_


RAGE = Effect(
    "Rage",
    Duration(rounds=10),
    resist=(Defence("bludgeoning"), Defence("piercing"), Defence("slashing")),
    while_conscious=True,
)
KNOWN_EFFECTS = (
    RAGE,
    Effect("Aid", Duration(8 * HOUR), max_hp=5),
    Effect("Death Ward", Duration(8 * HOUR), death_ward=True),
    Effect("Chill Touch", Duration(rounds=1), no_healing=True),
)
KNOWN_LABELS: tuple[str, ...] = (*(each.label for each in KNOWN_EFFECTS), *INCAPACITATING)


class Concentrate(Command, frozen=True):
    """Begins to concentrate, which ends any earlier concentration. Effects given by the caster end with the spell."""

    label: Annotated[str | None, Text("the spell", positional=True, label="Spell")] = None
    off: Annotated[bool, YesNo("stops concentrating instead", label="Stop concentrating", typed_only=True)] = False

    def __post_init__(self) -> None:
        if not self.label and not self.off:
            raise Invalid("Name the spell to concentrate on.", advice="To stop concentrating, give off.")


class Drain(Command, frozen=True):
    """Lowers maximum HP, until a long rest or restoration."""

    amount: Annotated[Amount, Rolled("how much", positional=True)]


def restorable(you: State, _: object) -> list[str]:
    return ["drain"] * bool(you.drained) + ["exhaustion"] * bool(you.exhaustion)


class Restore(Command, frozen=True):
    """Ends all drain, or removes one level of exhaustion."""

    what: Annotated[
        str, OneOf("what to restore", "drain", "exhaustion", positional=True, offers=restorable, label="Remove")
    ]


class Exhaust(Command, frozen=True):
    """Adds levels of exhaustion. The sixth kills."""

    levels: Annotated[int, Whole(f"how many, up to {MOST_EXHAUSTION} in all", least=1, positional=True)] = 1


class LevelUp(Command, frozen=True):
    """Gains a level, a Hit Die and more HP."""

    die: Annotated[int | None, CLASS_DIE] = None
    average: Annotated[bool, YesNo("takes the fixed HP in place of a roll", label="Take the average")] = False
