"""The facts that scripts can test, and what a creature's card shows."""

from collections.abc import Iterator
from functools import lru_cache

from bloodied.kit import (
    Fact,
    Mark,
    Meter,
    OneOf,
    Region,
    Tag,
    View,
    Whole,
    YesNo,
    ahead,
    common_facts,
    fact,
    looks,
    when_dead,
)
from bloodied.systems.body_parts.body import in_words
from bloodied.systems.body_parts.creature import TREATMENT_NAMES, TREATMENTS, BodyPart, Ctx, State

SEVERE = "Severe: loses 10% more each day without treatment."
BODY_PARTS = "Body parts"
FACTS = (
    *common_facts(
        "ok",
        "down",
        "dead",
        hp=Whole("the sum of the parts, over which a new figure is spread", least=0, label="Current HP"),
    ),
    fact(
        "max-hp",
        Whole(
            "base HP and bonuses together; a new figure moves base HP to match", least=1, label="Max HP, with bonuses"
        ),
        stored=True,
    ),
    fact("treatment", OneOf("the care being given", *TREATMENTS, names=TREATMENT_NAMES), stored=True),
    fact("severe", YesNo("80% or more of the HP are missing, not counting lost limbs")),
    fact("last-fall", OneOf("what the last fall did", "none", "fumble", "stunned", "damage", "death"), stored=True),
)


@lru_cache(maxsize=1024)
def part_facts(name: str, at: int) -> tuple[Fact, ...]:
    part = in_words(name).capitalize()
    hp = Whole("the part's HP", least=0, label=f"{part}: HP", group=BODY_PARTS)
    drops = Whole("drops to 0 since the part was whole", 0, 3, label=f"{part}: drops to 0", group=BODY_PARTS)
    lost = YesNo("the part is lost for good", label=f"{part}: lost", group=BODY_PARTS)
    return (
        Fact(name, hp, lambda you: you.parts[at].hp, stored=True),
        Fact(f"{name}-max", Whole("the part's maximum", label=f"{part}: max HP"), lambda you: you.anatomy.maxima[at]),
        Fact(f"{name}-zeros", drops, lambda you: you.parts[at].zeros, stored=True),
        Fact(f"{name}-lost", lost, lambda you: you.parts[at].lost, stored=True),
    )


def facts(you: State) -> Iterator[Fact]:
    yield from FACTS
    for at, share in enumerate(you.anatomy.shares):
        yield from part_facts(share.name, at)


def remark(ctx: Ctx, before: State, after: State) -> None:
    if before.hp != after.hp:
        ctx.note("BP-2", "In all: {} → {} HP.", before.hp, after.hp)
    if after.severe != before.severe and not after.dead:
        change = "Severe" if after.severe else "No longer severe"
        ctx.note("BP-8", "{}: {} of {} HP missing.", change, sum(after.missing), sum(after.kept))
    if before.down and after.conscious:
        ctx.note("BP-5", "No longer down.")


def condition(part: BodyPart) -> str:
    return "lost" if part.lost else f"{part.zeros} of 3 drops" if part.zeros else ""


def tags(you: State) -> Iterator[Tag]:
    if you.severe:
        yield Tag("severe", "bad")
    if you.treatment != "none":
        yield Tag(f"treatment: {you.treatment}", "good")


def reminders(you: State) -> Iterator[str]:
    if you.down:
        yield "Down: cannot act until the torso is healed."
    for share, part in zip(you.anatomy.shares, you.parts, strict=True):
        if share.role == "limb" and not part.hp and not part.lost:
            yield f"The {share} is unusable."


def defences(you: State) -> Iterator[str]:
    if you.sheet.protection:
        yield f"Takes {you.sheet.protection} less from each hit, except internal damage and falls."
    if you.sheet.armor != "none":
        yield f"{you.sheet.armor.capitalize()} armor softens falls."


def view(you: State) -> View:
    anatomy = you.anatomy
    hp = Meter("HP", you.hp, you.max_hp, marks=(Mark(sum(you.kept) // 5, "severe", SEVERE),))
    regions = tuple(
        Region(share.name, share.role, part.hp, most, condition(part))
        for share, part, most in zip(anatomy.shares, you.parts, anatomy.maxima, strict=True)
    )
    if you.dead:
        return View("dead", (when_dead(hp),), regions=regions, suggestions=("revive",))
    vital = min((part for part in regions if part.role == "head"), key=lambda part: part.value, default=None)
    distances = [
        ahead(hp),
        f"{vital.value + you.sheet.protection} to the {in_words(vital.name)} kills" if vital else "",
    ]
    return View(
        looks(you.hp, sum(you.kept), you.conscious, you.dead),
        (hp,),
        "; ".join(filter(None, distances)),
        tags=tuple(tags(you)),
        regions=regions,
        reminders=tuple(reminders(you)),
        lasting=tuple(f"{in_words(part.name)}: {part.note}" for part in regions if part.note),
        suggestions=("treat", "heal") if you.down or you.severe else (),
        defences=tuple(defences(you)),
    )
