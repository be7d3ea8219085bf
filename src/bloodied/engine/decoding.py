"""A creature from JSON. Which types its state and its waiting commands have depends on its system."""

from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from bloodied.engine.creature import Act, Creature, Wait
from bloodied.engine.registry import AnySystem
from bloodied.engine.verbs import verbs_of

T = TypeVar("T")
UNREADABLE = (msgspec.MsgspecError, RecursionError, TypeError, UnicodeError)
"""What decoding raises."""


def as_type(data: Any, type: type[T]) -> T:
    return msgspec.json.decode(msgspec.json.encode(data), type=type)


def _job(system: AnySystem, job: Act | Wait) -> Act | Wait:
    job = replace(job, options=as_type(job.options, system.options))
    if isinstance(job, Wait):
        return job
    if job.verb not in verbs_of(system):
        raise msgspec.ValidationError(f"a waiting command is one that {system.id} does not have")
    return replace(job, command=as_type(job.command, verbs_of(system)[job.verb].command))


def with_its_types(creature: Creature, system: AnySystem) -> Creature:
    """For one that was decoded as a plain `Creature`."""
    return replace(
        creature,
        state=as_type(creature.state, system.state),
        routine=None if creature.routine is None else as_type(creature.routine, system.routine),
        queue=tuple(_job(system, job) for job in creature.queue),
    )
