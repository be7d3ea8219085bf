"""Reads the plain part of the command language: no prefixes, quick forms or slips."""

import re
import shlex
from dataclasses import dataclass

ROUND = 6
HOUR = 3600
UNITS = {"r": ROUND, "s": 1, "m": 60, "h": HOUR, "d": 24 * HOUR}


@dataclass
class Command:
    verb: str
    target: str  # The second word, whatever it is.
    words: list  # The later values and flags.
    keys: dict


def read(text):
    verb, *rest = shlex.split(text.lower())
    target, *words = [word for word in rest if "=" not in word] or [""]
    return Command(verb, target, words, dict(word.split("=") for word in rest if "=" in word))


def seconds(duration):
    return sum(int(count) * UNITS[unit] for count, unit in re.findall(r"(\d+)([rsmhd])", duration))


def listed(text):
    return text.split(",") if text else []


def sides(die):
    return int(die.removeprefix("d"))
