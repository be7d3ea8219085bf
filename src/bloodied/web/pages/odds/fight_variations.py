"""What can be varied in a comparison of a fight's odds: a kind's count, a creature's numbers, or an option."""

from collections import Counter
from collections.abc import Iterator
from string import digits
from typing import Any, NamedTuple

from bloodied import limits
from bloodied.engine.stat_blocks import StatBlock
from bloodied.errors import Invalid
from bloodied.kit import Whole
from bloodied.kit.fields import Field, fields_of
from bloodied.kit.kinds import for_forms
from bloodied.table.commands import STATS
from bloodied.table.table import PreparedEncounter, Table
from bloodied.web.pages.prepare.foe_kinds import figures_of, kinds_of

MOST_CASES = 9
MOST_KINDS = 40
COUNT = Field("count", "count", Whole("", 1, limits.FIGHTERS, label="How many"), 1)


class Variation(NamedTuple):
    """`key` is as a sweep takes it. `now` is the present value of a number, and None for a choice."""

    key: str
    whose: str
    field: Field
    now: int | None

    @property
    def usual_range(self) -> tuple[int, int]:
        kind = self.field.kind
        assert self.now is not None and isinstance(kind, Whole)
        reach = self.now // 2 if self.now > 24 else 2
        return max(kind.least, self.now - reach), min(kind.most, self.now + reach)

    def values(self, low: str, high: str) -> dict[str, str]:
        """Each value as it is typed, and in words. A long range is gone through in steps."""
        kind = self.field.kind
        if self.now is None:
            return {each: kind.name_of(each) for each in kind.choices}
        first, last = sorted(self.field.parse(each.strip()) for each in (low, high))
        if first == last:
            raise Invalid("Give two different numbers to compare.")
        numbers = (first + round((last - first) * at / (MOST_CASES - 1)) for at in range(MOST_CASES))
        return {str(each): str(each) for each in numbers}


def _numbers(name: str, sheet: Any, stats: StatBlock, hp: int) -> Iterator[Variation]:
    own = fields_of(type(sheet))
    values = {key: (field, getattr(stats, field.attribute)) for key, field in STATS.items()}
    values = {key: (field, getattr(sheet, field.attribute)) for key, field in own.items()} | {
        key: each for key, each in values.items() if key not in own
    }
    for key, (field, value) in values.items():
        if isinstance(field.kind, Whole) and value:
            yield Variation(f"{name}.{key}", name, field, hp if key == "hp" else value)


def _of_creatures(table: Table, encounter: PreparedEncounter | None) -> Iterator[Variation]:
    for kind in (kinds_of(encounter) if encounter else [])[:MOST_KINDS]:
        yield Variation(f"{kind.name}.count", kind.name, COUNT, len(kind.members))
        if figures := figures_of(table, kind.model):
            yield from _numbers(kind.name, figures.state.sheet, kind.model.stats, figures.hp)
    living = [it for it in table.creatures.values() if not (it.dead or it.is_marker) and (it.player or not encounter)]
    counts = Counter(it.name.rstrip(digits) or it.name for it in living)
    alike = {it.name.rstrip(digits) or it.name: it for it in sorted(living, key=lambda it: it.player)}
    for name, each in list(alike.items())[:MOST_KINDS]:
        if not each.player:
            yield Variation(f"{name}.count", name, COUNT, counts[name])
        yield from _numbers(name, each.state.sheet, each.stats, each.state.max_hp)


def _of_options(table: Table) -> Iterator[Variation]:
    for system in table.systems:
        for name, field in fields_of(system.options).items():
            now = getattr(table.options[system.id], field.attribute)
            if isinstance(field.kind, Whole) and now is not None:
                yield Variation(f"{system.id}.{name}", system.title, field, now)
            elif field.kind.choices and not for_forms(field.kind).each:
                yield Variation(f"{system.id}.{name}", system.title, field, None)


def variations_of(table: Table, encounter: PreparedEncounter | None) -> dict[str, Variation]:
    return {each.key: each for each in (*_of_creatures(table, encounter), *_of_options(table))}
