"""The operations that make an action on some targets (A-1). `attack` and `fight` are both made of these."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from bloodied.engine.actions import RunCommand, RunTableStep
from bloodied.engine.creature import Creature, TableJob
from bloodied.engine.stat_blocks import CombatAction
from bloodied.engine.strikes import Strike
from bloodied.engine.uses import Refill, Reset, Spend, Used
from bloodied.kit import Command, Modifier
from bloodied.table.operations import Apply, ForEach, Plan, Target, amounts_of

ActionCommands = Mapping[tuple[CombatAction, str], Command | str]
"""For an action and a system's id, the hit or healing that this system reads in it, or why it reads none."""


class Readiness(NamedTuple):
    """All that an attack needs of the attacker's state. Many states come to the same one."""

    why_not_able: str
    modifier: Modifier
    used: tuple[Used, ...]

    def has(self, action: CombatAction) -> bool:
        return not action.limit or Used.of(action).left(self.used) > 0


def _used_in_the_end(creature: Creature) -> Sequence[Used]:
    """Uses that wait behind an open question count, and so does whatever there is sure to bring them back."""
    used = creature.used
    for job in creature.queue:
        match job:
            case TableJob(step=Spend(more=more)):
                used = (*used, more)
            case TableJob(step=Reset(key=key)):
                used = tuple(each for each in used if each.key != key)
            case TableJob(step=Refill(when="encounter")):
                used = ()
    return used


def readiness(creature: Creature) -> Readiness:
    system, state = creature.system, creature.state
    used = tuple([each for each in _used_in_the_end(creature) if each.refill == "encounter"])
    return Readiness(system.why_not_able(state), system.modifier(state, "attack"), used)


def spending(action: CombatAction) -> RunTableStep:
    return RunTableStep(Spend(Used.of(action)))


def strike_on(target: Creature, action: CombatAction, modifier: Modifier) -> Strike:
    return Strike(action, modifier, target.stats.ac, target.stats.save_bonus)


def make_action(
    attacker: Creature,
    action: CombatAction,
    modifier: Modifier,
    targets: Sequence[Creature],
    commands: ActionCommands,
    optional: Collection[str] = (),
    earlier: int = 0,
) -> Plan:
    """`earlier` is how many attacks the command has made on each target, any of whom those may have killed."""
    shares, read, seen_as = [], [], attacker.name_for_players
    secret = "" if seen_as == attacker.name else attacker.name
    for target in targets:
        may_pass = earlier > 0 or target.id in optional
        if isinstance(command := commands[action, target.system_id], str):
            shares.append(Target(target.id, None, may_pass, objection=command))
            continue
        strike = replace(strike_on(target, action, modifier), attacker=seen_as, secret_name=secret, nth=earlier + 1)
        shares.append(Target(target.id, RunCommand(command, strike=strike), may_pass))
        read.append(command)
    yield Apply(tuple(shares), amounts_of(read[0]) if read and not action.rolls_to_hit else (), earlier > 0)
    if action.limit:
        yield ForEach(spending(action), (attacker.id,))
