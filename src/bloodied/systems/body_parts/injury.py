"""Blows and falls (BP-3 to BP-7)."""

from bisect import bisect_right

from bloodied.kit import Height, replace
from bloodied.systems.body_parts.body import share_out
from bloodied.systems.body_parts.commands import Damage, Fall
from bloodied.systems.body_parts.creature import BodyPart, Ctx, State

METRES = (1, 2, 5, 7, 10, 15, 20, 30, 50, 100)
FALLS: dict[str, tuple[str | int | None, ...]] = {
    "none": ("fumble", "stunned", 10, 20, 30, 40, 50, 70, "death", "death"),
    "light": (None, "fumble", "stunned", 10, 20, 30, 40, 50, 70, "death"),
    "heavy": (None, None, "fumble", "stunned", 10, 20, 30, 40, 50, 70),
    "magic": (None, None, None, "fumble", "stunned", 10, 20, 30, 40, 50),
}
OUTCOMES = {
    "fumble": "A fumble: the GM may ask for an Athletics or Acrobatics check to avoid damage or a penalty.",
    "stunned": "Stunned: the GM may ask for a Constitution check to avoid damage or a penalty.",
    "death": "Dead.",
}


def hurt(ctx: Ctx, you: State, at: int, amount: int, rule: str) -> State:
    """Takes HP off one part, which stops at 0. BP-5 and BP-6 say what a drop to 0 does, and BP-9 ends the treatment."""
    part, share = you.parts[at], you.anatomy.shares[at]
    if not amount or not part.hp:
        return you
    hp = max(0, part.hp - amount)
    ctx.note(rule, "{}: {} → {} HP.", share, part.hp, hp)
    zeros = part.zeros + 1 if hp == 0 else part.zeros
    dead = you.dead
    lost = hp == 0 and share.role == "limb" and zeros >= 3
    if lost:
        ctx.note("BP-6", "A third drop to 0: the {} is lost for good.", share)
    elif dead:
        pass  # Only a lost limb still matters, since that outlasts a revival.
    elif hp == 0 and share.role == "limb":
        ctx.note("BP-5", "The {} is unusable (drop {} to 0 HP). At 3 drops a limb is lost for good.", share, zeros)
    elif hp == 0 and share.role == "torso" and zeros < 3 and not you.sheet.minion:
        ctx.note("BP-5", "Down, with the {} at 0 (drop {}). Dies at 3 drops.", share, zeros)
    elif hp == 0:
        ctx.note("BP-5" if zeros < 3 else "BP-6", "Dead, with the {} at 0 (drop {}).", share, zeros)
        dead = True
    if you.treatment != "none" and not dead:
        ctx.note("BP-9", "The treatment ({}) is undone.", you.treatment)
    parts = (*you.parts[:at], BodyPart(hp, zeros, lost), *you.parts[at + 1 :])
    return replace(you, parts=parts, dead=dead, treatment="none")


def locate(ctx: Ctx, you: State, hit: Damage) -> int:
    """BP-3."""
    if hit.part:
        return you.place(hit.part)
    if hit.kind == "internal":
        for at, share in enumerate(you.anatomy.shares):
            if share.role == "torso":
                return at
    return you.anatomy.places[ctx.check("BP-3", "Hit location", you.anatomy.location).name]


def damage(ctx: Ctx, you: State, hit: Damage) -> State:
    """BP-3, BP-4."""
    amount = sum([part.amount.total for part in hit.amount])
    ctx.row("BP-3", amount, "{} damage", hit.kind or "plain")
    if you.sheet.protection and hit.kind != "internal" and not hit.ignore_armor:
        stopped = min(amount, you.sheet.protection)
        ctx.row("BP-4", -stopped, "protection", defence="protection")
        amount -= stopped
    if you.anatomy.means_all(hit.part):
        portions = dict(enumerate(share_out(amount, you.kept, you.anatomy.shares)))
    else:
        at = locate(ctx, you, hit)
        ctx.only_part("parts", at)
        portions = {at: amount}
    for at, portion in portions.items():
        if portion > (left := you.parts[at].hp):
            ctx.row("BP-3", left - portion, "past the {}'s {} HP", you.anatomy.shares[at], left)
    for at, portion in portions.items():
        you = hurt(ctx, you, at, portion, "BP-3")
    return you


def fall(ctx: Ctx, you: State, drop: Fall) -> State:
    """BP-7."""
    column = bisect_right(METRES, drop.height // 1000) - 1
    outcome = FALLS[you.sheet.armor][column] if column >= 0 else None
    what = "Is struck by something falling" if drop.object else "Falls"
    height, armor = Height().in_words(drop.height), "no" if you.sheet.armor == "none" else you.sheet.armor
    if outcome is None:
        ctx.note("BP-7", "{} {}, with {} armor: nothing happens.", what, height, armor)
        return you
    ctx.note("BP-7", "{} {}: the {} m column, with {} armor.", what, height, METRES[column], armor)
    if isinstance(outcome, str):
        ctx.note("BP-7", OUTCOMES[outcome])
        return replace(you, last_fall=outcome, dead=outcome == "death")
    amount = you.percent(outcome)
    anatomy = you.anatomy
    ctx.note("BP-7", "{}% of {} HP is {}, shared out by the parts' maxima.", outcome, sum(you.kept), amount)
    for at, portion in enumerate(share_out(amount, you.kept, anatomy.shares)):
        if anatomy.shares[at].role == "head" and portion >= anatomy.maxima[at]:
            ctx.note("BP-7", "The {} is spared the last point.", anatomy.shares[at])
            portion = anatomy.maxima[at] - 1
        you = hurt(ctx, you, at, portion, "BP-7")
    return replace(you, last_fall="damage")
