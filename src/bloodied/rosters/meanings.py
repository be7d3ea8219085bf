"""Which field each column fills. A column whose meaning is not certain is left out."""

import re
from collections.abc import Mapping

from bloodied.engine.registry import AnySystem
from bloodied.errors import Invalid, squashed, unknown
from bloodied.kit.fields import fields_of
from bloodied.language.action_lists import ACTIONS, COUNTERS
from bloodied.rosters.cells import YES_NO, words_under
from bloodied.rosters.columns import CURRENT, Sheet
from bloodied.rosters.spellings import FALLBACKS, NAMES, SYNONYMS
from bloodied.table.commands import SETTINGS, STATS
from bloodied.table.saved_state import COLUMN

ALWAYS = (
    "name",
    "system",
    "count",
    "max-hp",
    "current-hp",
    "current-temp",
    COLUMN,
    *SETTINGS,
    *STATS,
    ACTIONS,
    COUNTERS,
)


def _fall_back(meanings: dict[str, str], unread: list[str]) -> None:
    """Gives each field that has no column yet the surest of the unread ones that could fill it."""
    headings = {squashed(heading): heading for heading in reversed(unread)}
    for spelling, field in FALLBACKS.items():
        if spelling in headings and not {field, field.removeprefix("5e-")} & set(meanings.values()):
            meanings[headings[spelling]] = field


class Meanings:
    """`mapping` has the fields that the GM chose for some headings. An empty field leaves that column out."""

    def __init__(self, systems: list[AnySystem], mapping: Mapping[str, str]) -> None:
        own = (name for system in systems for name in (*fields_of(system.sheet), *system.readings))
        self._fields = {squashed(name): name for name in (*ALWAYS, *own)}
        self.fields = list(dict.fromkeys([*self._fields.values(), *FALLBACKS.values()]))
        """All that a column can be mapped to."""
        self.mapping = {squashed(heading): (heading, field.strip().lower()) for heading, field in mapping.items()}

    def _usual(self, heading: str) -> str:
        key = squashed(heading)
        if field := self._fields.get(key) or self._fields.get(squashed(SYNONYMS.get(key, ""))):
            return field
        fact = re.sub(r"[\s_]+", "-", heading.lower())
        return fact if fact.startswith(CURRENT) else ""

    def known(self, heading: str) -> bool:
        key = squashed(heading)
        return key in self.mapping or key in NAMES or key in SYNONYMS or bool(self._usual(heading))

    def mapped(self, sheet: Sheet) -> dict[str, str]:
        """The columns whose meaning the GM has given."""
        headings = {squashed(heading): heading for heading in sheet.headings}
        mapped = {}
        for key, (heading, field) in self.mapping.items():
            if key not in headings:
                raise unknown("column", heading, sheet.headings)
            meaning = field if field in self.fields else self._usual(field) or FALLBACKS.get(squashed(field), "")
            if field not in ("", "-") and not meaning:
                raise unknown("field", field, self.fields)
            mapped[headings[key]] = meaning
        return mapped

    def of(self, sheet: Sheet) -> dict[str, str]:
        """Each heading's field, or nothing."""
        mapped = self.mapped(sheet)
        usual = {heading: self._usual(heading) for heading in sheet.headings if heading not in mapped}
        for heading in [heading for heading, field in usual.items() if field == "player"]:
            cells = words_under(heading, sheet)
            if cells - {"no"} and not cells & {"yes", "true", "false", *YES_NO}:  # It names the people who play.
                usual[heading] = ""
        names = (heading for heading, field in usual.items() if squashed(heading) in NAMES and field != "player")
        if name := min(names, key=lambda heading: NAMES.index(squashed(heading)), default=""):
            usual[name] = "name"
        if "max-hp" in (*usual.values(), *mapped.values()):  # Beside a maximum, plain HP are the current ones.
            swap = {"max-hp": "hp", "hp": "current-hp"}
            usual = {heading: swap.get(field, field) for heading, field in usual.items()}
            mapped = {heading: "hp" if field == "max-hp" else field for heading, field in mapped.items()}
        meanings = {heading: "" if field in mapped.values() else field for heading, field in usual.items()} | mapped
        for field in filter(None, meanings.values()):
            if len(twins := [heading for heading in meanings if meanings[heading] == field]) > 1:
                raise Invalid(f"The columns {twins[0]} and {twins[1]} both give {field}. Map one of them to nothing.")
        _fall_back(meanings, [heading for heading, field in usual.items() if not field])
        return {heading: meanings[heading] for heading in sheet.headings}
