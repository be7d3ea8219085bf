"""A stretch of time, broken into stages at the moments when someone's routine has something to do."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from bloodied import limits
from bloodied.engine.actions import TryCommand
from bloodied.engine.creature import Creature
from bloodied.engine.routines import daily_commands
from bloodied.engine.time_actions import ChangeTurn, Elapse
from bloodied.errors import Refused
from bloodied.kit import DAY
from bloodied.table.operations import ForEach, PassTime
from bloodied.table.table import PendingTime, Scene, Table


def pending_after(scene: Scene, operation: PassTime, entry: int) -> PendingTime:
    """All the time that is now to pass. Any that was kept from before passes first."""
    if operation.seconds > limits.DAYS * DAY:
        raise Refused(f"At most {limits.DAYS:,} days can pass at once.")
    begun = scene.pending or PendingTime(scene.clock, scene.clock, origin=entry)
    until = begun.until + operation.seconds
    return replace(begun, until=until, routine_until=until if operation.routines else begun.routine_until)


def stages(
    table: Table, pending: PendingTime, goal: int, creatures: Iterable[Creature], starts_day: bool
) -> Iterator[ForEach]:
    """From the scene's clock up to the goal. A day's command that the rules refuse, as for the dead, is left out."""
    scene = table.scene
    timetable: defaultdict[int, list[ForEach]] = defaultdict(list)
    for creature in creatures if scene.clock < pending.routine_until else ():
        for each in daily_commands(creature.day, table.options[creature.system_id], scene.rulings.round_seconds):
            timetable[each.at].append(ForEach(TryCommand(each.command), (creature.id,)))
    clock = scene.clock
    if clock < goal:
        yield ForEach(ChangeTurn())
    if starts_day:
        yield from timetable.get(0, ())
    while clock < goal:
        time_of_day = (clock - pending.began) % DAY
        gaps = [(at - time_of_day - 1) % DAY + 1 for at in timetable] if clock < pending.routine_until else []
        seconds = min([goal - clock, *gaps])
        yield ForEach(Elapse(seconds))
        clock += seconds
        if clock < pending.routine_until:
            yield from timetable.get((clock - pending.began) % DAY, ())
