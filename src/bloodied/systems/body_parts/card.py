"""The facts that scripts can test, and what a creature's card shows."""

from collections.abc import Iterator

from bloodied.kit import Fact, Mark, Meter, OneOf, Region, Tag, View, Whole, YesNo, ahead, common_facts, fact, looks
from bloodied.systems.body_parts.creature import TREATMENTS, BodyPart, Ctx, State

FACTS = (
    *common_facts("ok", "down", "dead", hp=Whole("the sum of its parts", least=0)),
    fact("max-hp", Whole("its total, bonuses included", least=1), stored=True),
    fact("treatment", OneOf("how it is being treated", *TREATMENTS), stored=True),
    fact("severe", YesNo("80% or more of its kept total is missing")),
    fact("last-fall", OneOf("what its last fall did", "none", "fumble", "stunned", "damage", "death"), stored=True),
)


def part_facts(name: str, at: int) -> Iterator[Fact]:
    yield Fact(name, Whole("the part's HP", least=0), lambda you: you.parts[at].hp, stored=True)
    yield Fact(f"{name}-max", Whole("the part's maximum"), lambda you: you.anatomy.maxima[at])
    yield Fact(f"{name}-zeros", Whole("its drops to 0 since it was whole", 0, 3), lambda you: you.parts[at].zeros, True)
    yield Fact(f"{name}-lost", YesNo("it is lost for good"), lambda you: you.parts[at].lost, stored=True)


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
        ctx.note("BP-5", "Back on its feet.")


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
            yield f"The {share.name} is unusable."


def view(you: State) -> View:
    anatomy = you.anatomy
    hp = Meter("HP", you.hp, you.max_hp, marks=(Mark(sum(you.kept) // 5, "severe"),))
    regions = tuple(
        Region(share.name, share.role, part.hp, most, condition(part))
        for share, part, most in zip(anatomy.shares, you.parts, anatomy.maxima, strict=True)
    )
    if you.dead:
        return View("dead", (hp,), regions=regions, suggestions=("revive",))
    vital = min((part for part in regions if part.role == "head"), key=lambda part: part.value, default=None)
    distances = [ahead(hp), f"{vital.value + you.sheet.protection} to the {vital.name} kills" if vital else ""]
    return View(
        looks(you.hp, sum(you.kept), you.conscious, you.dead),
        (hp,),
        "; ".join(filter(None, distances)),
        tags=tuple(tags(you)),
        regions=regions,
        reminders=tuple(reminders(you)),
        lasting=tuple(f"{part.name}: {part.note}" for part in regions if part.note),
        suggestions=("treat", "heal") if you.down or you.severe else (),
    )
