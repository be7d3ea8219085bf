"""The lists of parts that make up a body, and how HP are divided among them (BP-1, BP-2)."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import Literal, cast

from bloodied.kit import Check, Frozen, Invalid, Kind, ListOf, OneOf, Percent, Word, as_word, quoted, require_pieces

Role = Literal["head", "torso", "limb"]
# A part's name is a fact and a word in commands, so it cannot be one that already means something.
RESERVED_WORDS = {
    "hp",
    "max-hp",
    "dead",
    "conscious",
    "status",
    "treatment",
    "severe",
    "last-fall",
    "mundane",
    "ignore-armor",
}
KINDS = ("blunt", "internal", "corrosive")
ALL = "all"


class Share(Frozen, frozen=True, cache_hash=True):
    name: str
    percent: int
    role: Role

    def __str__(self) -> str:
        return in_words(self.name)


def in_words(part: str) -> str:
    """A part's name, as a sentence would give it."""
    return "body" if part == "whole" else part.replace("-", " ")


BodyList = tuple[Share, ...]
HUMANOID: BodyList = (
    Share("head", 15, "head"),
    Share("torso", 35, "torso"),
    Share("right-arm", 10, "limb"),
    Share("left-arm", 10, "limb"),
    Share("right-leg", 15, "limb"),
    Share("left-leg", 15, "limb"),
)
WHOLE: BodyList = (Share("whole", 100, "head"),)


def share_out(amount: int, weights: Sequence[int], body: BodyList) -> list[int]:
    """BP-2: divides an amount among the parts, in proportion to their weights.

    Each portion is rounded down. The points left over go, one each, to the parts with the largest remainders.
    """
    total = sum(weights) or 1
    portions = [amount * weight // total for weight in weights]
    order = sorted(range(len(body)), key=lambda at: (-(amount * weights[at] % total), -body[at].percent, at))
    for at in order[: amount - sum(portions)]:
        portions[at] += 1
    return portions


class Anatomy(Frozen, frozen=True, cache_hash=True, dict=True):
    """One creature's parts and their maximum HP.

    `listed` is the body list that its sheet names. `shares` are the parts that it really has: the same list, or one
    part for the whole body if it has too few HP to give each part a point.
    """

    listed: BodyList
    total: int

    @cached_property
    def shares(self) -> BodyList:
        big_enough = all(share_out(self.total, [share.percent for share in self.listed], self.listed))
        return self.listed if big_enough else WHOLE

    @cached_property
    def maxima(self) -> list[int]:
        return share_out(self.total, [share.percent for share in self.shares], self.shares)

    @cached_property
    def places(self) -> dict[str, int]:
        """For each part's name, the index of the part that a hit on it damages."""
        if self.shares != self.listed:  # Too small for locations, so every name means the whole body.
            return {share.name: 0 for share in (*self.listed, *self.shares)}
        return {share.name: at for at, share in enumerate(self.shares)}

    def means_all(self, name: str) -> bool:
        """BP-3: whether the word stands for the whole body. A body list's own part of that name wins."""
        return name == ALL and name not in self.places

    @cached_property
    def location(self) -> Check[Share]:
        """BP-3: the d100 roll for hit location. Each part, in order, gets as many faces as its percentage."""
        firsts = tuple(accumulate((share.percent for share in self.shares[:-1]), initial=1))[1:]
        return Check(firsts, self.shares, sides=100)


ROLES = {"limb": "counts as a limb", "head": "counts as a head", "torso": "counts as a torso"}


class ShareKind(Kind[Share]):
    hint = "PART:PERCENT:head|torso|limb"
    pieces = (
        Word(label="Part", usual=(*(share.name for share in HUMANOID), "tail", "right-wing", "left-wing")),
        Percent(least=1, most=100, label="Percent of HP"),
        OneOf("", "", *ROLES, names=ROLES, label="Counts as", blank="Counts as the name suggests"),
    )

    def parse(self, text: str) -> Share:
        if text.count(":") != 2:
            raise Invalid(f"{quoted(text)} is not a part of the form {self.hint}.")
        name, percent, role = (piece.strip() for piece in text.split(":"))
        role = OneOf("", "head", "torso", "limb").parse(role)
        return Share(Word().parse(name), Percent(least=1, most=100).parse(percent), cast(Role, role))

    def show(self, value: Share) -> str:
        return f"{value.name}:{value.percent}:{value.role}"

    def in_words(self, value: Share) -> str:
        return f"{value} {value.percent}%"

    def split(self, text: str) -> Sequence[str]:
        return text.split(":")

    def join(self, texts: Sequence[str]) -> str:
        require_pieces(self, texts[:2])
        name, percent, role = map(as_word, texts)
        suggested = next((word for word in name.lower().split("-") if word in ROLES), "limb")
        return f"{name}:{percent}:{role or suggested}"


class BodyListKind(ListOf[Share]):
    join = ListOf.join

    def __init__(self) -> None:
        super().__init__("", ShareKind(), label="Parts")

    def parse(self, text: str) -> BodyList:
        body = super().parse(text)
        names = [share.name for share in body]
        for name in names:
            if (
                names.count(name) > 1
                or name in RESERVED_WORDS
                or name in KINDS
                or name.endswith(("-max", "-zeros", "-lost"))
            ):
                raise Invalid(f"A part cannot be called {quoted(name)}: that word is taken.")
        if (total := sum(share.percent for share in body)) != 100:
            raise Invalid(f"The shares sum to {total}, not 100.")
        if all(share.role == "limb" for share in body):
            raise Invalid("A body needs a head or a torso.")
        return body
