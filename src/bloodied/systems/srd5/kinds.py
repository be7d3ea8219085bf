"""The values that this system's fields hold, and how each is typed."""

from collections import Counter
from collections.abc import Iterable

from bloodied.kit import Dice, DiceToRoll, Frozen, Invalid, Kind, Pair, Whole, Word, YesNo, quoted, unknown

TYPES = (
    "slashing",
    "piercing",
    "bludgeoning",
    "acid",
    "cold",
    "fire",
    "force",
    "lightning",
    "necrotic",
    "poison",
    "psychic",
    "radiant",
    "thunder",
    "untyped",
)
ALL = "all"
ABILITIES = ("str", "dex", "con", "int", "wis", "cha")


def damage_type(word: str) -> str:
    if word not in TYPES:
        raise unknown("damage type", word, TYPES)
    return word


class Defence(Frozen, frozen=True):
    """A damage type or `all`, and the tags that bypass the defence against it."""

    type: str
    unless: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "/".join((self.type, *self.unless))


class TypeOrAll(Kind[str]):
    hint = "TYPE"
    choices = (*TYPES, ALL)

    def parse(self, text: str) -> str:
        word = Word().parse(text)
        return word if word == ALL else damage_type(word)


class Against(Kind[Defence]):
    """A damage type and the tags that bypass the defence, typed as `slashing/silver/magical`."""

    hint = "TYPE[/TAG]"
    choices = TypeOrAll.choices

    def parse(self, text: str) -> Defence:
        kind, *tags = (word.strip() for word in text.split("/"))
        return Defence(TypeOrAll().parse(kind), tuple(map(Word().parse, tags)))


class SaveBonus(Pair[int]):
    """An ability and the bonus on its saves, typed as `con:5`."""

    def __init__(self) -> None:
        super().__init__(Whole(), "ABILITY")

    def parse(self, text: str) -> tuple[str, int]:
        ability, bonus = super().parse(text)
        if ability not in ABILITIES:
            raise unknown("ability", ability, ABILITIES)
        return ability, bonus


def as_dice(sizes: Iterable[int]) -> Dice:
    """Dice of these sizes, the largest first."""
    counts = sorted(Counter(sizes).items(), reverse=True)
    return Dice.parse("+".join(f"{count}d{sides}" for sides, count in counts) or "0")


class HitDice(DiceToRoll):
    """Dice of one size or several, with nothing added or dropped."""

    def parse(self, text: str) -> Dice:
        dice = super().parse(text)
        if not dice.sides or dice.flat or any(term.sign < 0 or term.keep < term.count for term in dice.terms):
            raise Invalid(f"{quoted(text)}: Hit Dice are plain dice with nothing added, as in 3d8 or 5d10+1d8.")
        return dice


class Die(Kind[int]):
    """The size of one die, typed as `d8`."""

    hint = "DIE"

    def parse(self, text: str) -> int:
        dice = Dice.parse(text)
        if len(dice.sides) != 1 or dice != Dice.of(1, dice.sides[0]):
            raise Invalid(f"{quoted(text)} is not one die, such as d8.")
        return dice.sides[0]

    def show(self, value: int) -> str:
        return f"d{value}"


class Relentless(Frozen, frozen=True):
    """With `most`, it works only against that much damage or less, as a boar's does."""

    most: int | None = None


class YesOrMost(Kind[Relentless | None]):
    hint = "yes|N"
    is_flag = True

    def parse(self, text: str) -> Relentless | None:
        if text.isalpha():
            return Relentless() if YesNo().parse(text) else None
        return Relentless(Whole(least=0).parse(text))

    def show(self, value: Relentless | None) -> str:
        assert value  # A field that is None is shown as blank.
        return "yes" if value.most is None else str(value.most)
