"""Commands and the work that waits behind a question, in words. A creature's own player may read them."""

from collections.abc import Iterator
from itertools import groupby

from bloodied.engine import strikes
from bloodied.engine.creature import AnyJob, CommandJob, Creature, TableJob, TimeJob
from bloodied.engine.facts import Override
from bloodied.engine.initiative import RollForInitiative
from bloodied.engine.registry import AnySystem
from bloodied.engine.uses import Spend
from bloodied.engine.verbs import typed_verbs, verbs_of
from bloodied.kit import Amount, Command, Turn, time_in_words


def command_in_words(system: AnySystem, command: Command) -> str:
    """`Heal 5`."""
    return f"{verbs_of(system)[command.verb()].title} {command.in_words()}".strip()


def passes(time: str) -> str:
    """`3 days pass`, given `3 days`."""
    return f"{time} {'pass' if time.endswith('s') or time.count(' ') > 1 else 'passes'}"


def job_in_words(system: AnySystem, job: AnyJob) -> str:
    """It is empty for passing time, and for the table's own bookkeeping."""
    match job:
        case CommandJob() if job.strike:
            return strikes.in_words(job.strike, "").removesuffix(".")
        case CommandJob(command=Turn()):
            return "The start of a turn"
        case CommandJob(command=Override()):
            return "A change by the GM"
        case CommandJob() if job.verb in typed_verbs(system):  # Its dice have been rolled already.
            return command_in_words(system, job.command.with_amounts(lambda amount: Amount.of(amount.total)))
        case TableJob(step=RollForInitiative()):
            return "Initiative"
        case TableJob(step=Spend(more=more)):
            return f"Use {more.label}" + f" ×{more.count}" * (more.count > 1)
    return ""


def queue_in_words(creature: Creature) -> Iterator[str]:
    """All that waits behind the step that asked its question."""
    told = [job for job in creature.queue[1:] if isinstance(job, TimeJob) or job_in_words(creature.system, job)]
    for is_time, jobs in groupby(told, lambda job: isinstance(job, TimeJob)):
        if not is_time:
            yield from (job_in_words(creature.system, job) for job in jobs)
        elif seconds := sum(job.seconds for job in jobs if isinstance(job, TimeJob)):
            yield passes(time_in_words(seconds))
