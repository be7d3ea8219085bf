"""The public interface for writing a rule system. A system imports nothing else from bloodied."""

from msgspec.structs import replace

from bloodied.dice import Dice
from bloodied.errors import Invalid, Refused, listed, nearest, quoted, unknown
from bloodied.kit.bestiaries import Bestiary, XpBudgets
from bloodied.kit.checks import Check, at_least, at_most
from bloodied.kit.combat import Exposure, Modifier, RollKind, doubled
from bloodied.kit.commands import Aid, Command, Heal, Kill, Revive, Turn, kill
from bloodied.kit.context import Context
from bloodied.kit.effects import (
    Dispel,
    Ongoing,
    OngoingDamage,
    find_effect,
    require_effect,
    with_effect,
    without_effect,
)
from bloodied.kit.fields import changed_fields
from bloodied.kit.game_kinds import DiceToRoll, Height, Lasting, Parts, Rolled
from bloodied.kit.kinds import Kind, ListOf, OneOf, Pair, Percent, Tables, Text, Whole, Word, YesNo
from bloodied.kit.readings import Reading
from bloodied.kit.recovery import Offer, Plight, Remedy, Routine, first_aid, potion
from bloodied.kit.rests import REST, rest_timer, stop_resting
from bloodied.kit.system import BaseSheet, Fact, System, Timer, Value, Verb, common_facts, fact, overwritten
from bloodied.kit.upgrades import StoredCommand, StoredCreature
from bloodied.kit.values import DAY, HOUR, MINUTE, Amount, Duration, Frozen, Part, counted, signed, spell_time
from bloodied.kit.view import Counter, Mark, Meter, Region, Tag, View, ahead, looks

__all__ = [
    "DAY",
    "HOUR",
    "MINUTE",
    "REST",
    "Aid",
    "Amount",
    "BaseSheet",
    "Bestiary",
    "Check",
    "Command",
    "Context",
    "Counter",
    "Dice",
    "DiceToRoll",
    "Dispel",
    "Duration",
    "Exposure",
    "Fact",
    "Frozen",
    "Heal",
    "Height",
    "Invalid",
    "Kill",
    "Kind",
    "Lasting",
    "ListOf",
    "Mark",
    "Meter",
    "Modifier",
    "Offer",
    "OneOf",
    "Ongoing",
    "OngoingDamage",
    "Pair",
    "Part",
    "Parts",
    "Percent",
    "Plight",
    "Reading",
    "Refused",
    "Region",
    "Remedy",
    "Revive",
    "RollKind",
    "Rolled",
    "Routine",
    "StoredCommand",
    "StoredCreature",
    "System",
    "Tables",
    "Tag",
    "Text",
    "Timer",
    "Turn",
    "Value",
    "Verb",
    "View",
    "Whole",
    "Word",
    "XpBudgets",
    "YesNo",
    "ahead",
    "at_least",
    "at_most",
    "changed_fields",
    "common_facts",
    "counted",
    "doubled",
    "fact",
    "find_effect",
    "first_aid",
    "kill",
    "listed",
    "looks",
    "nearest",
    "overwritten",
    "potion",
    "quoted",
    "replace",
    "require_effect",
    "rest_timer",
    "signed",
    "spell_time",
    "stop_resting",
    "unknown",
    "with_effect",
    "without_effect",
]
