"""The values that this system's fields hold, and how each is typed."""

from collections import Counter
from collections.abc import Iterable, Sequence

from bloodied.kit import (
    ABILITY_NAMES,
    Dice,
    DiceToRoll,
    Frozen,
    Invalid,
    Kind,
    ListOf,
    OneOf,
    Pair,
    Whole,
    Word,
    YesNo,
    as_word,
    listed,
    quoted,
    require_pieces,
    unknown,
)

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
TYPE_NAMES = {ALL: "all damage"}
ABILITIES = tuple(ABILITY_NAMES)
USUAL_TAGS = ("magical", "silver", "adamantine")
CLASS_DICE = ("d6", "d8", "d10", "d12")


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


def tags_in_words(tags: Iterable[str]) -> str:
    return listed(map(Word().name_of, tags), "or")


class TypeOrAll(Kind[str]):
    hint = "TYPE"
    choices = (*TYPES, ALL)
    names = TYPE_NAMES

    def parse(self, text: str) -> str:
        word = Word().parse(text)
        return word if word == ALL else damage_type(word)


class Against(Kind[Defence]):
    """A damage type and the tags that bypass the defence, typed as `slashing/silver/magical`."""

    hint = "TYPE[/TAG]"
    choices = TypeOrAll.choices
    pieces = (
        TypeOrAll(label="Type"),
        ListOf("", Word(usual=USUAL_TAGS), label="Unless the hit is"),
    )

    def parse(self, text: str) -> Defence:
        kind, *tags = (word.strip() for word in text.split("/"))
        return Defence(TypeOrAll().parse(kind), tuple(map(Word().parse, tags)))

    def in_words(self, value: Defence) -> str:
        return TypeOrAll().name_of(value.type) + f" (unless {tags_in_words(value.unless)})" * bool(value.unless)

    def split(self, text: str) -> Sequence[str]:
        kind, *tags = text.split("/")
        return kind, ",".join(tags)

    def join(self, texts: Sequence[str]) -> str:
        require_pieces(self, texts[:1])
        return "/".join(filter(None, map(as_word, [texts[0], *texts[1].split(",")])))


class SaveBonus(Pair[int]):
    """An ability and the bonus on its saves, typed as `con:5`."""

    join = Pair.join

    def __init__(self) -> None:
        super().__init__(Whole(label="Bonus"), "ABILITY")
        self.pieces = OneOf("", *ABILITIES, label="Ability", names=ABILITY_NAMES), self.value

    def parse(self, text: str) -> tuple[str, int]:
        ability, bonus = super().parse(text)
        if ability not in ABILITIES:
            raise unknown("ability", ability, ABILITIES)
        return ability, bonus


def as_dice(sizes: Iterable[int]) -> Dice:
    """Dice of these sizes, the largest first."""
    counts = sorted(Counter(sizes).items(), reverse=True)
    return Dice.parse("+".join(f"{count}d{sides}" for sides, count in counts) or "0")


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


class DiceOfOneSize(DiceToRoll):
    pieces = Whole(least=1, label="Number"), Die(label="Die", usual=("d4", *CLASS_DICE, "d20"))

    def split(self, text: str) -> Sequence[str]:
        count, _, sides = text.partition("d")
        return count, sides and f"d{sides}"

    def join(self, texts: Sequence[str]) -> str:
        require_pieces(self, texts)
        count, die = (piece.parse(text) for piece, text in zip(self.pieces, texts, strict=True))
        return f"{count}d{die}"


class HitDice(DiceToRoll):
    """Dice of one size or several, with nothing added or dropped."""

    each = DiceOfOneSize()

    def parse(self, text: str) -> Dice:
        dice = super().parse(text)
        if not dice.sides or dice.flat or any(term.sign < 0 or term.keep < term.count for term in dice.terms):
            raise Invalid(f"{quoted(text)}: Hit Dice are plain dice with nothing added, as in 3d8 or 5d10+1d8.")
        return dice

    def split(self, text: str) -> Sequence[str]:
        return text.split("+") if text else ()

    def join(self, texts: Sequence[str]) -> str:
        return "+".join(texts)


class Relentless(Frozen, frozen=True):
    """With `most`, it works only against that much damage or less, as a boar's does."""

    most: int | None = None


class YesOrMost(Kind[Relentless | None]):
    hint = "yes|N"
    is_flag = True
    pieces = (
        OneOf(
            "",
            "no",
            "yes",
            "up-to",
            label="Works against",
            names={"no": "nothing", "yes": "any hit", "up-to": "hits up to a size"},
        ),
        Whole(least=0, label="Largest hit"),
    )

    def parse(self, text: str) -> Relentless | None:
        if text.isalpha():
            return Relentless() if YesNo().parse(text) else None
        return Relentless(Whole(least=0).parse(text))

    def show(self, value: Relentless | None) -> str:
        assert value  # A field that is None is shown as blank.
        return "yes" if value.most is None else str(value.most)

    def in_words(self, value: Relentless | None) -> str:
        if not value:
            return "no"
        return "against any hit" if value.most is None else f"against a hit of up to {value.most}"

    def split(self, text: str) -> Sequence[str]:
        return ("up-to", text) if text.isdigit() else (text or "no", "")

    def join(self, texts: Sequence[str]) -> str:
        works, most = texts
        if works == "up-to":
            require_pieces(self, texts)
        return {"no": "", "yes": "yes"}.get(works, most)
