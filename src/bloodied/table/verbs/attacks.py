"""Making an action, and playing a whole fight out."""

from collections import Counter
from functools import partial
from typing import Annotated

from msgspec import field

from bloodied import limits
from bloodied.engine.actions import RunTableStep
from bloodied.engine.creature import Creature
from bloodied.engine.stat_blocks import CombatAction
from bloodied.engine.uses import Presumed
from bloodied.errors import Invalid, Refused
from bloodied.kit import Text, Whole, YesNo
from bloodied.table.attacks import ActionCommands, Readiness, make_action, readiness
from bloodied.table.commands import BoundCommand, TableCommand
from bloodied.table.operations import ForEach, Plan, PlayOut, Read, Say, amounts_of
from bloodied.table.play import Play


def _presumed_ready(creature: Creature) -> Readiness:
    """A correction has left it owing a roll, so how it stood is not known. The answer plays this entry again."""
    return readiness(creature)._replace(why_not_able="", used=()) if creature.queue else readiness(creature)


class Attack(TableCommand, frozen=True):
    """Makes one action on the targets, or if none is named all the usual attacks. The dice are rolled for you."""

    targeted = yields_to_systems = True
    target: Annotated[str, Text("who is attacked", limits.COMMAND, positional=True)]
    label: Annotated[str, Text("one of the attacker's actions", positional=True, label="Action")] = ""
    advantage: Annotated[bool, YesNo("the attack roll is the higher of two d20s")] = False
    disadvantage: Annotated[bool, YesNo("the attack roll is the lower of two d20s")] = False
    attacker: str = ""
    actions: tuple[CombatAction, ...] = ()
    commands: ActionCommands = field(default_factory=dict)

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        attacker, targets = play.creatures[self.attacker], [play.creatures[id] for id in bound.targets]
        self._refuse_too_many_dice(targets)
        reading = readiness if play.stops_for_players or not attacker.queue else _presumed_ready
        yield Read(self.attacker, reading, partial(self._made, attacker, targets, bound), bound.targets)

    def _refuse_too_many_dice(self, targets: list[Creature]) -> None:
        count = 0
        for system, victims in Counter(each.system_id for each in targets).items():
            for action in self.actions:
                command = self.commands[action, system]
                amounts = amounts_of(command) if action.rolls_to_hit and not isinstance(command, str) else ()
                count += victims * (1 + sum(len(each.dice.sides) for each in amounts if each.dice))
        if count > (most := limits.ATTACK_DICE):
            raise Refused(f"One attack rolls at most {most:,} dice, and this could take {count:,}. Name fewer targets.")

    def _made(self, attacker: Creature, targets: list[Creature], bound: BoundCommand, ready: Readiness) -> Plan:
        if ready.why_not_able:
            raise Refused(f"{attacker.name} is {ready.why_not_able}, and cannot act.")
        if not ready.has(first := self.actions[0]):
            until = (
                f"a d6 of {first.recharge} or more at the start of a turn" if first.recharge else "the encounter ends"
            )
            raise Refused(f"{attacker.name}'s {first.label} is spent, until {until}.")
        if attacker.queue:
            yield ForEach(RunTableStep(Presumed()), (attacker.id,))
        if (self.advantage or self.disadvantage) and all(each.to_hit is None for each in self.actions):
            yield Say("Advantage and disadvantage count only for an attack roll, so they change nothing here.")
        modifier = ready.modifier.with_edge(self.advantage, self.disadvantage)
        for at, action in enumerate(self.actions):
            yield from make_action(attacker, action, modifier, targets, self.commands, bound.optional, at)


class Fight(TableCommand, frozen=True):
    """In a script, plays the fight on until the party or the foes have nobody up."""

    title = "Play the fight out"
    script_only = yields_to_systems = True
    rounds: Annotated[int | None, Whole("stops after the round under way and this many more", 0, limits.ROUNDS)] = None
    notes_drops: bool = False
    commands: ActionCommands = field(default_factory=dict)

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        refuse_a_crowd(len(play.creatures))
        yield PlayOut(self.commands, self.rounds, self.notes_drops)


def refuse_a_crowd(creatures: int) -> None:
    if creatures > limits.FIGHTERS:
        raise Invalid(f"A fight is played out with at most {limits.FIGHTERS} creatures, and this has {creatures:,}.")
