"""Dice that remember their faces, for a command's `rolls=`."""

import random
import re

from .errors import TooLong

MOST_FACES = 200


class Dice:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.faces = []

    def roll(self, sides, need=None):
        """One face. A check that gives its `need` is loaded towards the faces that show an error of one."""
        if len(self.faces) == MOST_FACES:
            raise TooLong
        face = self.random.randint(1, sides)
        if need is not None and self.random.random() < 0.6:
            face = self.random.choice([1, 20, need, need, need, need - 1, need - 1])
        self.faces.append(min(max(face, 1), sides))
        return self.faces[-1]

    def amount(self, text):
        """The total of something like `7` or `1d8+1d6-1`, which is never under 0."""
        total = 0
        for sign, term in re.findall(r"([+-]?)([^+-]+)", text):
            if "d" in term:
                count, sides = term.split("d")
                value = sum(self.roll(int(sides)) for _ in range(int(count or 1)))
            else:
                value = int(term)
            total += -value if sign == "-" else value
        return max(total, 0)
