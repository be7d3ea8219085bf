"""T-1: the order of turns."""

from . import clock, turns
from .words import ROUND


def in_order(table):
    return sorted(table.everyone, key=lambda each: (each.initiative is None, -(each.initiative or 0)))


def set_initiative(table, creature, number):
    first = creature.initiative is None
    creature.initiative = number
    order = in_order(table)
    if first and table.last_in_order and order.index(creature) < order.index(table.last_in_order):
        creature.had_turn = True


def next_turn(table):
    turns.close(table)
    if not reach_next(table):
        clock.advance(table, ROUND, with_turns=False)
        new_round(table)
        reach_next(table)


def reach_next(table):
    """Gives the turn to the first who has had none in this round, if there is one."""
    for creature in in_order(table):
        if not creature.had_turn and not creature.removed:
            creature.had_turn = True
            table.last_in_order = creature
            turns.give(table, creature)
            return True
    return False


def new_round(table):
    for creature in table.everyone:
        creature.had_turn = False


def boundary(table):
    turns.close(table)
    new_round(table)
    table.last_in_order = None
