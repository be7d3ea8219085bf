"""What a system's own book makes of a fight by its XP, to set beside the odds."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from bloodied.engine.creature import Creature
from bloodied.errors import listed
from bloodied.table.tactics import some_of


class Rating(Struct, frozen=True):
    """`xp` is that of the foes who have any. Without all the figures there is no `name`, and `text` says why."""

    xp: int
    name: str | None
    budgets: dict[str, int]
    text: str
    book: str

    @property
    def in_brief(self) -> str:
        return f"{self.xp:,}, {self.name or 'not rated'}"


def rating_of(fighters: Sequence[Creature]) -> Rating | None:
    """It is None unless some foe is worth XP."""
    party, foes = ([each for each in fighters if each.player == side] for side in (True, False))
    if not (book := next(filter(None, (each.system.xp_budgets for each in foes)), None)):
        return None
    worth = {it.name: book.xp(it.state.sheet) if it.system.xp_budgets is book else None for it in foes}
    shares = {it.name: book.budgets(it.state.sheet) if it.system.xp_budgets is book else None for it in party}
    if all(each is None for each in worth.values()):
        return None
    xp = sum(filter(None, worth.values()))
    lacking = ([name for name, each in side.items() if each is None] for side in (worth, shares))
    said = f"The foes are worth {'at least ' * (None in worth.values())}{xp:,} XP."
    if wanted := [
        f"the {field} of {some_of(names)}" for field, names in zip(book.needs, lacking, strict=True) if names
    ]:
        return Rating(xp, None, {}, f"{said} To rate that, {book.book} needs {listed(wanted)}.", book.book)
    budgets: Counter[str] = Counter()
    for share in shares.values():
        budgets.update(share)
    name = next((name for name, budget in budgets.items() if xp <= budget), f"over {list(budgets)[-1]}")
    limits = listed(f"{budget:,} for {name}" for name, budget in budgets.items())
    text = f"{said} {book.book} rates that {name}: this party's budgets are {limits}."
    return Rating(xp, name, dict(budgets), text, book.book)
