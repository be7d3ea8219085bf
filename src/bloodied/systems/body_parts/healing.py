"""Treatment, spells and days of recovery (BP-9 to BP-12)."""

from collections.abc import Iterator, Sequence

from bloodied.kit import DAY, Refused, Revive, Timer, replace
from bloodied.systems.body_parts.body import share_out
from bloodied.systems.body_parts.commands import Heal, Treat
from bloodied.systems.body_parts.creature import BodyPart, Ctx, State
from bloodied.systems.body_parts.injury import hurt


def treated(ctx: Ctx, you: State, treatment: str) -> State:
    """BP-9: sets the treatment, which is always none for an unhurt creature."""
    if you.whole:
        ctx.note("BP-9", "Whole, and in need of no treatment.")
        return replace(you, treatment="none")
    if treatment != you.treatment:
        ctx.note("BP-9", "Treatment: {} → {}.", you.treatment, treatment)
    return replace(you, treatment=treatment)


def treat(ctx: Ctx, you: State, command: Treat) -> State:
    return treated(ctx, you, command.treatment)


def restore(ctx: Ctx, you: State, amount: int, room: Sequence[int], rule: str) -> State:
    """Divides healing among the parts, in proportion to the HP that each has `room` for.

    BP-6: when a part is fully healed, its count of drops to 0 is cleared.
    """
    parts = list(you.parts)
    anatomy = you.anatomy
    for at, gain in enumerate(share_out(min(amount, sum(room)), room, anatomy.shares)):
        if gain:
            hp = parts[at].hp + gain
            ctx.note(rule, "{}: {} → {} HP.", anatomy.shares[at], parts[at].hp, hp)
            parts[at] = BodyPart(hp, parts[at].zeros if hp < anatomy.maxima[at] else 0)
    return replace(you, parts=tuple(parts))


def heal(ctx: Ctx, you: State, spell: Heal) -> State:
    """BP-10."""
    room = you.missing
    if spell.part and not you.anatomy.means_all(spell.part):
        place = you.place(spell.part)
        if you.parts[place].lost:
            raise Refused(f"The {you.anatomy.shares[place]} is lost, and cannot be healed.")
        room = [missing if at == place else 0 for at, missing in enumerate(room)]
    amount, missing = spell.amount.total, sum(room)
    if amount > missing:
        ctx.note("BP-10", "Regains {} of the {}.", missing, amount)
    else:
        ctx.note("BP-10", "Regains {}, of {} missing.", amount, missing)
    you = restore(ctx, you, amount, room, "BP-10")
    if spell.mundane:
        return treated(ctx, you, "mending" if you.treatment == "none" else you.treatment)
    return treated(ctx, you, "magic")


def daily_rate(ctx: Ctx, you: State, treatment: str) -> int:
    """BP-11: the percentage that a day under that treatment gives, or takes."""
    if you.severe:
        return {"none": -10, "mending": 0, "skill": 10, "magic": ctx.options.severe_magic_rate}[treatment]
    return 15 if treatment == "none" else 25


def recover_for_a_day(ctx: Ctx, you: State) -> State:
    """BP-11."""
    rate = daily_rate(ctx, you, you.treatment)
    if not rate:
        return you
    amount = you.percent(abs(rate))
    shares = you.anatomy.shares
    how = "severe" if you.severe else "not severe"
    ctx.note("BP-11", "A day, {}, treatment {}: {:+}% of {} is {} HP.", how, you.treatment, rate, sum(you.kept), amount)
    if rate < 0:
        for at, loss in enumerate(share_out(min(amount, you.hp), [part.hp for part in you.parts], shares)):
            you = hurt(ctx, you, at, loss, "BP-11")
        return you
    room = you.missing
    for at, share in enumerate(shares):
        if share.role == "torso" and not you.parts[at].hp and you.treatment == "none":
            ctx.note("BP-11", "The untreated {} takes no share, and stays at {}.", share, you.parts[at].hp)
            room[at] = 0
    return treated(ctx, restore(ctx, you, amount, room, "BP-11"), you.treatment)


def timers(you: State) -> Iterator[Timer]:
    if not you.dead and not you.whole:
        yield Timer("a day's healing or worsening", DAY, recover_for_a_day, id="recovery")


def revive(ctx: Ctx, you: State, revival: Revive) -> State:
    """BP-12."""
    parts = tuple(
        part if share.role == "limb" else BodyPart(max(part.hp, min(revival.hp, most)))
        for part, share, most in zip(you.parts, you.anatomy.shares, you.anatomy.maxima, strict=True)
    )
    ctx.note(
        "BP-12", "Alive: head and torso have at least {} HP, up to their maximum, and no drops counted.", revival.hp
    )
    return treated(ctx, replace(you, parts=parts, dead=False), you.treatment)
