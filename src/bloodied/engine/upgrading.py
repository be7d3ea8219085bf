"""Brings a creature that an older version of its system stored up to the installed version."""

import msgspec
from msgspec.structs import replace

from bloodied.engine.creature import CommandJob, Creature
from bloodied.engine.registry import AnySystem
from bloodied.errors import Refused
from bloodied.kit import StoredCommand, StoredCreature


def upgraded(creature: Creature, system: AnySystem) -> Creature:
    """The creature's state, routine and waiting commands are plain JSON, both before and after."""
    if creature.version > system.version:
        raise Refused(
            f"{creature.name} was stored by a newer {system.id} (version {creature.version}; this one reads up to "
            f"{system.version}), and cannot be played until that system is updated."
        )
    if creature.version < 1:
        raise msgspec.ValidationError(f"{system.id} has no version {creature.version}")
    waiting = {at: job for at, job in enumerate(creature.queue) if isinstance(job, CommandJob)}
    commands = tuple(StoredCommand(job.verb, job.command) for job in waiting.values())
    stored = StoredCreature(creature.state, dict(creature.timers), creature.routine, commands)
    for upgrade in system.upgrades[creature.version - 1 :]:
        try:
            upgrade(stored)
        except (LookupError, AttributeError, ValueError) as error:  # A plug-in's are guarded, so this one is ours.
            raise msgspec.ValidationError(f"it is no creature of {system.id} version {creature.version}") from error
    # The upgrades may have left anything in these fields.
    stored = msgspec.json.decode(msgspec.json.encode(stored), type=StoredCreature)
    if len(stored.commands) != len(waiting):
        raise msgspec.ValidationError("a waiting command was added or removed")
    queue = list(creature.queue)
    for (at, job), command in zip(waiting.items(), stored.commands, strict=True):
        queue[at] = replace(job, verb=command.verb, command=command.fields)
    return replace(
        creature,
        state=stored.state,
        timers=tuple(stored.timers.items()),
        routine=stored.routine,
        queue=tuple(queue),
        version=system.version,
    )
