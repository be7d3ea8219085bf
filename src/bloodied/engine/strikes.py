"""One action on one target: the attack roll or the save, and the command that comes of it (A-2, A-3)."""

from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from bloodied.engine.registry import AnySystem
from bloodied.engine.stat_blocks import CombatAction
from bloodied.errors import Refused
from bloodied.kit import Amount, Check, Command, Context, Exposure, Modifier, at_least, at_most

MISS, HIT, CRITICAL = "miss", "hit", "critical hit"


class Strike(Struct, frozen=True, omit_defaults=True):
    """All that is needed of the attacker, and of the target's stat block."""

    action: CombatAction
    modifier: Modifier = Modifier()
    ac: int | None = None
    save_bonus: tuple[tuple[str, int], ...] = ()
    attacker: str = ""
    """What the target's player may be told of who it is, if anything."""
    nth: int = 1
    """Its place among one command's attacks on this target. A correction finds its dice by this."""

    secret_name: str = ""
    """The attacker's own name, if it is hidden or has an alias."""

    def numbered(self, why: str) -> str:
        return f"{why} {self.nth}" if self.nth > 1 else why


class Defender(NamedTuple):
    """All that a strike needs of the target's state. Many states come to the same one."""

    system: AnySystem
    exposure: Exposure
    modifier: Modifier

    @classmethod
    def of(cls, system: AnySystem, state: Any) -> "Defender":
        return cls(system, system.exposure(state), system.modifier(state, "save"))


class Outcome(NamedTuple):
    """With no `command`, the target is not touched. `verb` tells how an attack roll went."""

    command: Command | None
    verb: str = ""


def armor_class(in_stat_block: int | None, on_its_sheet: int | None) -> int | None:
    return in_stat_block if on_its_sheet is None else on_its_sheet


def require_ac(strike: Strike, exposure: Exposure) -> int:
    ac = armor_class(strike.ac, exposure.ac)
    if ac is None and strike.action.to_hit is not None:
        raise Refused("The sheet has no AC, and this attack needs one.", advice="Give one with: set NAME ac=N.")
    return ac or 0


def _modified(check: Check[Any], modifier: Modifier) -> Check[Any]:
    """Advantage and disadvantage together cancel."""
    dice = 1 if modifier.advantage == modifier.disadvantage else 2
    return replace(check, terms=(*check.terms, *modifier.terms), dice=dice, advantage=modifier.advantage)


@lru_cache(maxsize=1024)
def _attack_roll(to_hit: int, modifier: Modifier, ac: int, helpless: bool, has_criticals: bool) -> Check[str]:
    on_a_20 = CRITICAL if has_criticals else HIT
    grades = (MISS, on_a_20 if helpless else HIT)
    check = Check((ac,), grades, (("to hit", to_hit),), naturals=((1, MISS), (20, on_a_20)), verdicts=grades)
    return _modified(check, replace(modifier, advantage=modifier.advantage or helpless))


def chance_to_hit(strike: Strike, exposure: Exposure) -> float:
    """For an action that rolls to hit."""
    if (to_hit := strike.action.to_hit) is None:
        return (strike.action.chance or 0) / 100
    ways, by_grade = _attack_roll(to_hit, strike.modifier, require_ac(strike, exposure), exposure.helpless, False).odds
    return dict(by_grade).get(HIT, 0) / ways


def _attacked(ctx: Context[Any], strike: Strike, command: Command, target: Defender) -> Outcome:
    action, critical, why = strike.action, target.system.critical, strike.numbered("Attack roll")
    if action.to_hit is None:
        grade = HIT if ctx.check("A-2", why, at_most(action.chance or 0, 100)) else MISS
    else:
        ac, helpless = require_ac(strike, target.exposure), target.exposure.helpless
        if helpless:
            ctx.note("A-2", "Helpless, so the attack has advantage{}.", ", and any hit is critical" * bool(critical))
        grade = ctx.check("A-2", why, _attack_roll(action.to_hit, strike.modifier, ac, helpless, bool(critical)))
    if grade == MISS:
        return Outcome(None, "misses")
    if grade == CRITICAL and critical:
        command = critical(command)
    parts = count(1)

    def rolled(amount: Amount) -> Amount:
        part = next(parts)
        why = strike.numbered("Damage") + f", part {part}" * (part > 1)
        return replace(amount, total=ctx.roll("A-1", why, amount.dice)) if amount.dice else amount

    return Outcome(command.with_amounts(rolled), "hits critically" if grade == CRITICAL else "hits")


def _saved_against(ctx: Context[Any], strike: Strike, command: Command, target: Defender) -> Outcome:
    assert strike.action.save
    (ability, dc), exposure = strike.action.save, target.exposure
    name, bonus = ability.capitalize(), dict((*exposure.save_bonus, *strike.save_bonus)).get(ability, 0)
    if ability in exposure.fails:
        ctx.note("A-3", "Fails the {} save with no roll.", name)
        saved = False
    else:
        saved = ctx.check("A-3", f"{name} save", _modified(at_least(dc, bonus=bonus), target.modifier))
    evades = strike.action.half and ability in exposure.evades
    if saved and (evades or not strike.action.half):
        ctx.note("A-3", "Takes no damage{}.", ", by evasion" * evades)
        return Outcome(None)
    if saved or evades:
        ctx.note("A-3", "Takes half, rounded down{}.", ", by evasion" * evades)
        return Outcome(command.with_amounts(Amount.halved))
    return Outcome(command)


def resolve(ctx: Context[Any], strike: Strike, command: Command, target: Defender) -> Outcome:
    """Unless the action rolls to hit, the command's amounts have been rolled already, once for all its targets."""
    if strike.action.rolls_to_hit:
        return _attacked(ctx, strike, command, target)
    return _saved_against(ctx, strike, command, target) if strike.action.save else Outcome(command)


def in_words(strike: Strike, verb: str) -> str:
    """For the target's player. An action's label could give away an attacker that is hidden or has an alias."""
    if strike.secret_name or not strike.attacker:
        return f"{strike.attacker or 'Something unseen'} {verb or 'acts'}."
    return f"{strike.attacker} {f'{verb} with' if verb else 'uses'} {strike.action.label}."
