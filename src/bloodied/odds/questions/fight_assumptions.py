"""What the odds of a fight assume, and what they leave out of each creature, in plain words."""

from collections.abc import Callable, Iterator, Sequence
from string import digits

from bloodied.engine.creature import Creature
from bloodied.table import tactics
from bloodied.table.table import Table

_AIMS = {
    "weakest": "whoever is up with the fewest HP",
    "random": "anyone who is up, at random",
    "merciless": "anyone who is not dead, the fallen too, at random",
    "none": "nobody",
}


def left_out_of(creature: Creature) -> Iterator[str]:
    used = tactics.actions_in_a_fight(creature)
    yield from (f"the action {each.label}" for each in creature.stats.actions if each not in used)
    yield from (f"the counter {each.label}" for each in creature.stats.counters)
    yield from (f"the condition {each.label}" for each in creature.effects if not each.has_mechanics)
    yield from creature.stats.not_run


def _grouped(creatures: Sequence[Creature], about: Callable[[Creature], str]) -> Iterator[tuple[str, str]]:
    """Each thing that is said of any of them, with whom it is said of. Goblin1 to Goblin6 may be `each Goblin`."""
    kinds: dict[str, dict[str, str]] = {}
    for each in creatures:
        kinds.setdefault(each.name.rstrip(digits), {})[each.name] = about(each)
    names: dict[str, list[str]] = {}
    for stem, said in kinds.items():
        are_alike = stem and stem not in said and len(set(said.values())) == 1
        for name, text in [(f"each {stem.strip()}", *set(said.values()))] if are_alike else said.items():
            names.setdefault(text, []).append(name)
    return ((tactics.some_of(each), text) for text, each in names.items() if text)


def _unusual_aim(creature: Creature) -> str:
    aim = tactics.aim_of(creature)
    return "" if aim == tactics.usual_aim(creature) else _AIMS[aim]


def assumptions_of(table: Table, encounter: str | None, rounds: int) -> Iterator[str]:
    living = [each for each in table.creatures.values() if not each.dead]
    if encounter:
        yield f"The party is as it stands, and meets {encounter} alone, in a new encounter with fresh initiatives."
    else:
        yield "It goes on from the next turn, so whoever has the turn now is taken to have acted."
    yield "Each creature uses only its actions: it heals an ally who is down if it can, and then attacks."
    yield f"The party attacks {_AIMS['weakest']}, and the foes {_AIMS['random']}."
    yield from (f"The target of {names} is {aim}." for names, aim in _grouped(living, _unusual_aim))
    sure = _grouped(
        living, lambda each: ", ".join(it.label for it in tactics.actions_in_a_fight(each) if it.always_hits)
    )
    yield from (f"For {names}, these always hit: {labels}." for names, labels in sure)
    yield "Everyone is within reach of everyone. Nobody flees, and nobody gives first aid."
    yield "Left out for all: movement, morale, reactions, and any spell or legendary action not given as an action."
    left_out = _grouped(living, lambda each: ", ".join(left_out_of(each)))
    yield from (f"Left out for {names}: {what}." for names, what in left_out)
    if any(each.queue for each in living):
        yield "Open rolls, and all that waits behind them, come first."
    if table.scene.pending:
        yield "The time that was stopped is abandoned, with any rest."
    yield (
        f"It stops once one side has nobody up, or after {rounds} rounds. Those who are dying then are not "
        "counted as dead, even if the party has fallen, and a foe who is down may yet rise."
    )
    yield "Decisions take their defaults."
