"""`Monster`, which a search of the bestiary returns, and its forms as text and as JSON."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from bloodied.campaign.json_output import stats_json
from bloodied.engine.bestiaries import MonsterRow
from bloodied.engine.registry import AnySystem, system_named
from bloodied.engine.stat_blocks import StatBlock
from bloodied.errors import squashed
from bloodied.kit import Bestiary, changed_fields, counted, signed
from bloodied.language.monsters import HP_DICE, template_of
from bloodied.language.reference import aligned, paragraphs
from bloodied.table.table import SheetTemplate
from bloodied.table.verbs.roster import Add

_IN_THE_HEADING = ("hp", "cr", "xp", "ac", "initiative-bonus", "not-run")
_REFILLS = {"": "", "turn": ", refilled as its turn starts", "day": ", refilled each day"}


class Monster(Struct, frozen=True):
    """`bestiary` is "" for a campaign's own template. `sheet` holds its fields as they would be typed."""

    name: str
    system: str
    bestiary: str
    size: str
    kind: str
    cr: str
    xp: int | None
    hp_dice: str
    sheet: dict[str, str]
    stats: StatBlock
    credit: str

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        stats, hp = self.stats, self.sheet.get("hp", "")
        about = [
            f"{self.size} {self.kind}".strip(),
            self.cr and f"CR {self.cr}",
            "" if self.xp is None else f"{self.xp:,} XP",
        ]
        yield ": ".join(filter(None, [f"{self.name} ({self.bestiary or 'template'})", ", ".join(filter(None, about))]))
        figures = [hp and f"HP {hp}" + f" ({self.hp_dice})" * bool(self.hp_dice)]
        figures += ["" if stats.ac is None else f"AC {stats.ac}", f"initiative {signed(stats.initiative_bonus)}"]
        yield f"  {', '.join(filter(None, figures))}."
        for name, text in (self.sheet | changed_fields(stats)).items():
            if name not in _IN_THE_HEADING:
                yield f"  {name}" + f": {text.replace(',', ', ')}" * (text != "yes")
        yield from (f"  {each.label}: {each}." for each in stats.actions)
        yield from (f"  {each.label}: {each.most}{_REFILLS[each.refill]}." for each in stats.counters)
        yield from (f"  {each}" for each in stats.not_run_in_words)


def of_template(template: SheetTemplate, row: MonsterRow | None = None) -> Monster:
    system, sheet, cells = system_named(template.system_id), dict(template.fields), row.cells if row else {}
    xp = None
    if system.xp_budgets:
        xp = system.xp_budgets.xp(system.sheet(**dict(Add("", system=system.id).with_sheet(sheet).sheet)))
    return Monster(
        name=template.name,
        system=system.id,
        bestiary=row.bestiary.name if row else "",
        size=cells.get("size", ""),
        kind=cells.get("kind", ""),
        cr=sheet.get("cr", cells.get("cr", "")),
        xp=xp,
        hp_dice=cells.get(HP_DICE, ""),
        sheet=sheet,
        stats=template.stats,
        credit=row.bestiary.credit if row else "",
    )


@cache
def _made_from(system: AnySystem, bestiary: Bestiary, cells: tuple[tuple[str, str], ...]) -> Monster:
    row = MonsterRow(system, bestiary, dict(cells))
    return of_template(template_of(row), row)


def of_row(row: MonsterRow) -> Monster:
    """A row is read only once, since a search may be made at every keystroke. Each caller gets its own `sheet`."""
    monster = _made_from(row.system, row.bestiary, tuple(row.cells.items()))
    return replace(monster, sheet=dict(monster.sheet))


def _list(monsters: Sequence[Monster]) -> str:
    rows = [["Name", "CR", "XP", "HP", "AC", "From", "Kind"]]
    for it in monsters:
        numbers = ["" if it.xp is None else f"{it.xp:,}", it.sheet.get("hp", ""), str(it.stats.ac or "")]
        rows.append([it.name, it.cr, *numbers, it.bestiary or "template", f"{it.size} {it.kind}".strip()])
    return "\n".join(aligned(rows, range(1, 5)))


def _credits(monsters: Sequence[Monster]) -> list[str]:
    return list(dict.fromkeys(each.credit for each in monsters if each.credit))


def monsters_text(monsters: Sequence[Monster], words: str) -> str:
    """The one that was named, or that alone fits, is given in full. The others get a line each."""
    is_alone = len({each.name for each in monsters}) == 1
    named = [
        each
        for each in monsters
        if is_alone or squashed(words) in (squashed(each.name), squashed(each.name + each.bestiary))
    ]
    others = [each for each in monsters if each not in named]
    listing = [_list(others), f"{counted(len(monsters), 'monster')}."] * bool(others)
    return paragraphs(*map(str, named), *listing, "\n".join(_credits(monsters))) or "No monster fits all of that."


def monsters_json(monsters: Sequence[Monster]) -> dict[str, Any]:
    plain = ("name", "system", "bestiary", "size", "kind", "cr", "xp", "hp_dice", "sheet")
    documents = [
        {name.replace("_", "-"): getattr(each, name) for name in plain}
        | stats_json(each.stats)
        | {
            "counters": [
                {"label": it.label, "most": it.most, "refill": it.refill or None} for it in each.stats.counters
            ]
        }
        for each in monsters
    ]
    return {"monsters": documents, "credits": _credits(monsters)}
