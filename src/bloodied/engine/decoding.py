"""A creature from JSON. Which types its state and its waiting commands have depends on its system."""

from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from bloodied.engine.creature import AnyJob, CommandJob, Creature
from bloodied.engine.plug_ins import broken, is_plug_in
from bloodied.engine.registry import AnySystem
from bloodied.engine.upgrading import upgraded
from bloodied.engine.verbs import verbs_of

T = TypeVar("T")
UNREADABLE = (msgspec.MsgspecError, RecursionError, TypeError, UnicodeError)
"""What decoding raises."""


def as_type(data: Any, type: type[T]) -> T:
    return msgspec.json.decode(msgspec.json.encode(data), type=type)


def _job(system: AnySystem, job: AnyJob) -> AnyJob:
    job = replace(job, options=as_type(job.options, system.options))
    if not isinstance(job, CommandJob):
        return job
    if job.verb not in verbs_of(system):
        raise msgspec.ValidationError(f"a waiting command is one that {system.id} does not have")
    return replace(job, command=as_type(job.command, verbs_of(system)[job.verb].command))


def _typed(creature: Creature, system: AnySystem) -> Creature:
    return replace(
        creature,
        state=as_type(creature.state, system.state),
        routine=None if creature.routine is None else as_type(creature.routine, system.routine),
        queue=tuple(_job(system, job) for job in creature.queue),
    )


def with_its_types(creature: Creature, system: AnySystem) -> Creature:
    """Turns the plain JSON in a decoded `Creature` into its system's types, upgrading it first if it is old.

    Files are never upgraded as a whole, because undo and corrections can bring back any version that was ever stored.
    """
    if creature.version == system.version:
        return _typed(creature, system)
    try:
        return _typed(upgraded(creature, system), system)
    except UNREADABLE as error:
        # A plug-in's upgrade is the likelier cause, and restoring a backup would not cure it.
        if is_plug_in(system) and creature.version >= 1:
            problem = f"it cannot read {creature.name} after its upgrade from version {creature.version}: {error}"
            raise broken(system.id, problem) from error
        raise
