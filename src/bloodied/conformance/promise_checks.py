"""The checks of what a system promises the solver: `never_refuses_time` and `ctx.only_part`."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any, NamedTuple, TypeVar

from bloodied.conformance.faults import Fault
from bloodied.conformance.games import game_of
from bloodied.conformance.random_player import DURATIONS, Player
from bloodied.engine.creature import Creature
from bloodied.engine.dice_sources import SeededDice
from bloodied.engine.registry import system_named
from bloodied.engine.runner import Endless
from bloodied.engine.verbs import Boundary, Interrupt, TurnEnd, rule_for, typed_verbs
from bloodied.errors import Broken, Refused
from bloodied.kit import Check, Command, Context, Dice, replace
from bloodied.language.line import Line
from bloodied.language.run import play_line
from bloodied.odds.states import Signature
from bloodied.table.table import Table

G = TypeVar("G")
Rule = Callable[[Context[Any], Any], Any]
SWAPS = 4


def time_is_never_refused_if_so_declared(system_id: str, seed: int) -> None:
    """With `never_refuses_time`, turns, time and encounter boundaries are accepted wherever a random game goes."""
    if not system_named(system_id).never_refuses_time:
        return
    with game_of(system_id, seed) as game:
        random, dice = Random(seed), SeededDice(seed)
        for step in game.steps():
            boundary = f"encounter {random.choice(('start', 'end'))}"
            for text in "next", boundary, "pass 1r", f"pass {random.choice(DURATIONS)}":
                try:
                    play_line(step.after, Line.parse(text), dice, len(game.commands) + 1)
                except Broken:
                    raise
                except Endless:  # This is the table's own limit on how much may happen, which no rule raises.
                    continue
                except Refused as error:
                    game.commands.append(text)
                    raise Fault(f"It declares never_refuses_time, but the last command is refused: {error}") from None


def only_set_changes_sides_if_so_declared(system_id: str, seed: int) -> None:
    """With `never_refuses_time`, no other command changes whether a creature is a player, or which facts it has."""
    system = system_named(system_id)
    if not system.never_refuses_time:
        return
    with game_of(system_id, seed) as game:
        for step in game.steps():
            was, now = step.before.creatures, step.after.creatures
            for id in was.keys() & now.keys() if Line.parse(step.text).verb != "set" else ():
                if Signature.of(system, was[id].state) != Signature.of(system, now[id].state):
                    raise Fault(f"It declares never_refuses_time, but a rule changes {now[id].name}'s side or facts.")


class _SeededContext(Context[Any]):
    """Two of these with the same seed roll the same dice. Each records the promises that a rule makes to it."""

    def __init__(self, options: Any, round_seconds: int, seed: int) -> None:
        super().__init__(options, round_seconds)
        self.random = Random(seed)
        self.promises: list[tuple[str, int]] = []

    def check(self, rule: str, why: str, check: Check[G]) -> G:
        return check.grade(self.random.randint(1, check.sides))

    def roll(self, rule: str, why: str, dice: Dice, id: str = "") -> int:
        return dice.total([self.random.randint(1, sides) for sides in dice.sides])

    def record(self, rule: str, why: str, sides: int) -> int:
        return self.random.randint(1, sides)

    def choose(self, rule: str, why: str, answers: tuple[str, ...], default: str, title: str = "") -> str:
        return default

    def ask_gm(self, rule: str, why: str, offered: int, key: str, title: str = "") -> int:
        return offered

    def only_part(self, field: str, at: int) -> None:
        self.promises.append((field, at))


class _Result(NamedTuple):
    """What a rule did. If it refused, there is no state."""

    state: Any
    restarted: tuple[str, ...]
    promises: list[tuple[str, int]]


class _Step(NamedTuple):
    """A rule with its dice fixed, so that it can be run on one state after another."""

    name: str
    rule: Rule
    options: Any
    round_seconds: int
    seed: int

    def run(self, state: Any) -> _Result:
        ctx = _SeededContext(self.options, self.round_seconds, self.seed)
        try:
            return _Result(self.rule(ctx, state), ctx.restarted, ctx.promises)
        except Broken:
            raise
        except Refused:
            return _Result(None, (), ctx.promises)


def _rules(player: Player, creature: Creature, table: Table) -> Iterator[tuple[str, Rule]]:
    """Gives a name and a rule for each verb, with random arguments, and for each hook and running timer."""

    def carrying_out(command: Command) -> Rule:
        return lambda ctx, state: rule_for(creature.system, command.verb())(ctx, state, command)

    typed = (player.built(verb, creature, table) for verb in typed_verbs(creature.system).values())
    for command in *typed, TurnEnd(), Boundary(), Interrupt():
        if command is not None:
            yield command.typed(), carrying_out(command)
    for timer in creature.system.timers(creature.state):
        yield f"the timer {timer.name}", timer.rule


def _with_other_items(state: Any, field: str, at: int, items: tuple[Any, ...]) -> Any:
    """Returns the state with those items in its tuple, except that it keeps its own item `at`."""
    mixed = list(items)
    mixed[at] = getattr(state, field)[at]
    return replace(state, **{field: tuple(mixed)})


def _check_promises(step: _Step, state: Any, reached: list[Any], random: Random) -> None:
    result = step.run(state)
    for field, at in result.promises:
        own = getattr(state, field)
        promise = f"Next, {step.name} promises only_part({field!r}, {at})"
        if result.state is not None:
            after = getattr(result.state, field)
            if len(after) != len(own) or _with_other_items(result.state, field, at, own) != result.state:
                raise Fault(f"{promise}, but it changes another item.\nBefore: {own}\nAfter: {after}")
            reached.append(result.state)
        alike = [items for other in reached if len(items := getattr(other, field)) == len(own)]
        for swap in range(SWAPS):
            # Half of the swaps take each item from a different state, which finds mixtures that no game reached.
            items = tuple(random.choice(alike)[i] for i in range(len(own))) if swap % 2 else random.choice(alike)
            swapped = _with_other_items(state, field, at, items)
            expected = None if result.state is None else _with_other_items(result.state, field, at, items)
            found = step.run(swapped)
            if found != result._replace(state=expected):
                raise Fault(
                    f"{promise}, but with the same dice its result depends on the other items.\n"
                    f"From {state}\nit gives {result}\nFrom {swapped}\nit gives {found}"
                )


def only_part_promises_hold(system_id: str, seed: int) -> None:
    """A step that calls `ctx.only_part` leaves the other items alone, and does the same whatever they are."""
    with game_of(system_id, seed) as game:
        player = Player(system_id, seed)
        random, reached = player.random, list[Any]()
        for _, _, table, _ in game.steps():
            creature = random.choice(list(table.creatures.values()))
            reached += [each.state for each in table.creatures.values()]
            options, round_seconds = table.options[system_id], table.scene.rulings.round_seconds
            for name, rule in _rules(player, creature, table):
                step = _Step(f"{name} for {creature.name}", rule, options, round_seconds, random.getrandbits(32))
                _check_promises(step, creature.state, reached, random)
