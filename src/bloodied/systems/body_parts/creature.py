"""The sheet, the state, and the values derived from them (BP-5, BP-6, BP-8)."""

from typing import Annotated

from bloodied.kit import (
    DEFENCES,
    ESSENTIAL,
    BaseSheet,
    Context,
    FromOptions,
    Frozen,
    OneOf,
    Percent,
    Tables,
    Whole,
    Word,
    unknown,
)
from bloodied.systems.body_parts.body import Anatomy, BodyList, BodyListKind

TREATMENTS = ("none", "mending", "skill", "magic")
TREATMENT_NAMES = {"skill": "skilled care"}
BONUSES = "Bonus HP"
SERPENT = {"serpent": ["head:20:head", "coils:55:torso", "tail:25:limb"]}
BODIES = Tables("the GM's own lists of body parts, whose shares of HP add up to 100", BodyListKind(), example=SERPENT)


class Options(Frozen, frozen=True):
    severe_magic_rate: Annotated[
        int,
        Percent(
            "the percentage of HP that the severely hurt regain each day under magic",
            0,
            100,
            label="Daily healing by magic when severe",
        ),
    ] = 20
    bodies: Annotated[tuple[tuple[str, BodyList], ...], BODIES] = ()


Ctx = Context[Options]


@FromOptions
def body_names(options: Options) -> list[str]:
    return ["humanoid", *dict(options.bodies)]


class Sheet(BaseSheet, frozen=True):
    hp: Annotated[int, Whole("HP before the bonuses from race, history and class", least=0, likely=10, label="Base HP")]
    race: Annotated[int, Whole("HP from race", group=BONUSES)] = 0
    history: Annotated[int, Whole("HP from history", group=BONUSES)] = 0
    class_: Annotated[int, Whole("HP from class", group=BONUSES)] = 0
    body: Annotated[
        str,
        Word(
            "which parts share the HP; the house rules can add bodies",
            offers=body_names,
            usual=("humanoid",),
            group=ESSENTIAL,
        ),
    ] = "humanoid"
    armor: Annotated[
        str, OneOf("the armor worn, which softens falls", "none", "light", "heavy", "magic", group=DEFENCES)
    ] = "none"
    protection: Annotated[int, Whole("taken off each hit", least=0, group=DEFENCES)] = 0


class BodyPart(Frozen, frozen=True, cache_hash=True):
    hp: int
    zeros: int = 0
    lost: bool = False


class State(Frozen, frozen=True):
    sheet: Sheet
    anatomy: Anatomy
    parts: tuple[BodyPart, ...]
    treatment: str = "none"
    last_fall: str = "none"
    dead: bool = False

    def place(self, name: str) -> int:
        if name not in self.anatomy.places:
            raise unknown("body part", name, self.anatomy.places)
        return self.anatomy.places[name]

    @property
    def hp(self) -> int:
        return sum([part.hp for part in self.parts])

    @property
    def max_hp(self) -> int:
        return self.anatomy.total

    @property
    def kept(self) -> list[int]:
        """BP-6: each part's maximum, or 0 for a lost limb."""
        return [0 if part.lost else most for part, most in zip(self.parts, self.anatomy.maxima, strict=True)]

    @property
    def missing(self) -> list[int]:
        return [most - part.hp for part, most in zip(self.parts, self.kept, strict=True)]

    @property
    def whole(self) -> bool:
        return not any(self.missing)

    @property
    def severe(self) -> bool:
        return 100 * sum(self.missing) >= 80 * sum(self.kept)

    @property
    def down(self) -> bool:
        shares = self.anatomy.shares
        return any(share.role == "torso" and not part.hp for share, part in zip(shares, self.parts, strict=True))

    @property
    def status(self) -> str:
        return "dead" if self.dead else "down" if self.down else "ok"

    @property
    def conscious(self) -> bool:
        return self.status == "ok"

    def percent(self, percent: int) -> int:
        """BP-7, BP-11: that percentage of its maximum HP without lost limbs, rounded half up, and at least 1."""
        return max(1, (sum(self.kept) * percent + 50) // 100)
