"""Effects and conditions that were given `by=` a creature, and so end with its concentration."""

from bloodied.engine.creature import CommandJob, Creature
from bloodied.engine.time_actions import EndEffectsBy
from bloodied.engine.verbs import role_of
from bloodied.errors import Refused
from bloodied.table.operations import Measure, Plan
from bloodied.table.play import Play


def is_not_concentrating(caster: Creature) -> bool:
    """A command to concentrate counts even while it waits behind a roll. The answer settles what hangs on it."""
    system = caster.system
    if not system.concentration:
        return True
    waiting = (role_of(system, job.verb) for job in caster.queue if isinstance(job, CommandJob))
    return not system.concentration(caster.state) and "concentration" not in waiting


def if_concentrating(play: Play, caster: str, plan: Plan) -> Plan:
    """The plan, or with a caster who is not concentrating, a refusal."""
    if not caster:
        return plan
    name, operations = play.creatures[caster].name, list(plan)

    def unless_lapsed(lapsed: int) -> Plan:
        if lapsed:
            raise Refused(f"{name} is not concentrating, so nothing can end with that concentration.")
        return operations

    return [Measure((caster,), is_not_concentrating, unless_lapsed)]


def lapsed_effects(play: Play) -> dict[str, EndEffectsBy]:
    """For each creature that bears something whose caster has stopped concentrating, the action that ends it."""
    endings = {}
    for bearer in play.bearers():
        casters = [id for id in bearer.casters if id in play.creatures and play.follows_together((bearer.id, id))]
        if lapsed := frozenset(id for id in casters if is_not_concentrating(play.creatures[id])):
            endings[bearer.id] = EndEffectsBy(lapsed)
    return endings


def end_lapsed_effects(play: Play, clock: int | None = None) -> None:
    """The end of one effect can break another's concentration, so this goes on until nothing more ends."""
    while endings := lapsed_effects(play):
        for id, ending in endings.items():
            play.act(id, ending, clock)
