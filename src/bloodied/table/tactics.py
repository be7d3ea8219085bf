"""What each creature does in a fight that is played out, and when that fight is over (F-2 to F-5).

These are all of its decisions. The table, the exact solver and the sampler each go round the turns and ask them.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf
from string import digits
from typing import NamedTuple

from bloodied import limits
from bloodied.engine.creature import Creature
from bloodied.engine.stat_blocks import CombatAction
from bloodied.engine.strikes import armor_class
from bloodied.errors import Invalid, listed
from bloodied.table.attacks import ActionCommands, Readiness


def never_ends() -> Invalid:
    cause = f"The fight has not ended after {limits.ROUNDS:,} rounds."
    return Invalid(cause, advice="Give rounds=N, or a way to hurt each other.")


def is_up(creature: Creature) -> bool:
    return creature.system.plight(creature.state) == "up"


def anyone_up(creatures: Iterable[Creature]) -> bool:
    return any(map(is_up, creatures))


def side_of(creature: Creature) -> str:
    """A marker is on neither."""
    return "" if creature.is_marker else "party" if creature.player else "foes"


def members(creatures: Mapping[str, Creature], side: str) -> list[Creature]:
    return [each for each in creatures.values() if side_of(each) == side]


def _lowest_hp(creature: Creature) -> float:
    return float(creature.state.hp) if is_up(creature) else inf


def _any_up(creature: Creature) -> float:
    return 0 if is_up(creature) else inf


def _any_alive(creature: Creature) -> float:
    return inf if creature.state.dead else 0


def _any_down(creature: Creature) -> float:
    return inf if creature.state.dead or is_up(creature) else 0


class Aim(NamedTuple):
    """Of one side, those with the lowest `priority` are picked, and never one whose priority is infinite.

    Ties go in the order added, or `at_random`. Nobody is picked from a side that has nobody up.
    """

    side: str
    priority: Callable[[Creature], float]
    at_random: bool = False

    def candidates(self, priorities: Mapping[str, float], count: int) -> list[str]:
        """The ids that are picked, or if there are more than `count`, those to pick among."""
        ids = sorted((id for id, priority in priorities.items() if priority < inf), key=priorities.__getitem__)
        return ids if self.at_random else ids[:count]


_PRIORITIES = {"weakest": _lowest_hp, "random": _any_up, "merciless": _any_alive}


def usual_aim(creature: Creature) -> str:
    return "weakest" if creature.player else "random"


def aim_of(creature: Creature) -> str:
    return creature.stats.aim or usual_aim(creature)


def aim_for(creature: Creature, action: CombatAction) -> Aim:
    if action.heals:
        return Aim(side_of(creature), _any_down)
    aim = aim_of(creature)
    return Aim("foes" if creature.player else "party", _PRIORITIES[aim], at_random=aim != "weakest")


def intentions(creature: Creature, ready: Readiness) -> list[CombatAction]:
    """What it tries in its turn, in order. One that finds no target is passed over. See `ends_turn`."""
    if ready.why_not_able or creature.is_marker:
        return []
    available = [each for each in creature.stats.actions if each.times and ready.has(each)]
    healing = [each for each in available if each.heals][:1]
    limited = [each for each in available if each.limit and not each.heals][:1]
    return healing if aim_of(creature) == "none" else healing + (limited or creature.stats.usual_attacks)


def ends_turn(action: CombatAction) -> bool:
    """Whether nothing more is tried once this has been made."""
    return action.heals and not action.quick


def actions_in_a_fight(creature: Creature) -> list[CombatAction]:
    """All that it could ever come to use."""
    if creature.is_marker:
        return []
    return [each for each in creature.stats.actions if each.times and (each.heals or aim_of(creature) != "none")]


def is_over(creatures: Mapping[str, Creature]) -> bool:
    return not all(anyone_up(members(creatures, side)) for side in ("party", "foes"))


class Fitness(NamedTuple):
    """All that F-5 needs of a creature's state."""

    plight: str
    own_ac: int | None


def fitness_of(creature: Creature) -> Fitness:
    system, state = creature.system, creature.state
    return Fitness(system.plight(state), system.exposure(state).ac)


def some_of(names: Sequence[str]) -> str:
    return listed(names if len(names) <= 12 else [*names[:10], f"{len(names) - 10} more"])


def _as_a_target(creatures: Sequence[Creature]) -> str:
    """The first of them as it would be typed, or `Goblins` if the next is another Goblin."""
    first, *others = (each.name.rstrip(digits) for each in creatures[:2])
    name = f"{first}s" if others == [first] else creatures[0].name
    return f'"{name}"' if " " in name else name


def require_ready(creatures: Mapping[str, Creature], fitness: Mapping[str, Fitness], commands: ActionCommands) -> None:
    """F-5. `fitness` is by id, and the creatures' own states are not read."""
    living = [each for id, each in creatures.items() if side_of(each) and fitness[id].plight != "dead"]
    idle = [it for it in living if fitness[it.id].plight == "up" and aim_of(it) != "none" and not it.stats.actions]
    uses = {(action, aim_for(each, action).side): each for each in living for action in actions_in_a_fight(each)}
    rolled_against = {side for action, side in uses if action.to_hit is not None}
    exposed = (each for each in living if side_of(each) in rolled_against)
    no_ac = [each for each in exposed if armor_class(each.stats.ac, fitness[each.id].own_ac) is None]
    problems: list[Invalid] = []
    if idle:
        example = f"action {_as_a_target(idle)}"
        advice = f"Give each an action, as in: {example} Strike 1d8+3 to-hit=5. For a bystander, set aim=none."
        problems.append(Invalid(f"Nothing to fight with: {some_of([each.name for each in idle])}.", advice=advice))
    if no_ac:
        cause = f"No AC for an attack to meet: {some_of([each.name for each in no_ac])}."
        problems.append(Invalid(cause, advice="Set ac=N for each."))
    systems = {(side_of(each), each.system_id): each for each in living}
    for (action, side), attacker in uses.items():
        for (its_side, system), victim in systems.items():
            if its_side == side and isinstance(objection := commands[action, system], str):
                problems.append(
                    Invalid(f"{attacker.name}'s {action.label} cannot be used on {victim.name}. {objection}")
                )
    if first := problems[:3]:
        raise Invalid(" ".join(it.cause for it in first), advice=" ".join(it.advice for it in first if it.advice))


def refused_in_a_fight(why: str) -> Invalid:
    """A fight that left out what the rules refuse would give a wrong figure, so it stops."""
    return Invalid(f"The fight cannot be played out. {why}")
