"""The work that waits behind a question, in words."""

from collections.abc import Iterator
from itertools import groupby

from bloodied.engine.creature import AnyJob, CommandJob, Creature, TableJob, TimeJob
from bloodied.engine.facts import Override
from bloodied.engine.initiative import RollForInitiative
from bloodied.engine.registry import AnySystem
from bloodied.engine.uses import Spend
from bloodied.engine.verbs import command_in_words, typed_verbs
from bloodied.kit import Amount, Turn, time_in_words


def passes(time: str) -> str:
    """`3 days pass`, given `3 days`."""
    return f"{time} {'pass' if time.endswith('s') or time.count(' ') > 1 else 'passes'}"


def job_in_words(system: AnySystem, job: AnyJob) -> str:
    """It is empty for passing time, and for the table's own bookkeeping."""
    match job:
        case CommandJob() if job.strike:
            strike = job.strike
            what = "Healing" if strike.action.heals else "An attack" if strike.nth == 1 else strike.numbered("Attack")
            return f"{what} by {strike.attacker}" if strike.attacker else what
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
