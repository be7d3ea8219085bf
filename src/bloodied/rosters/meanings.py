"""Which field each column fills. A column whose meaning is not certain is left out."""

import re
from collections.abc import Mapping

from bloodied.engine.registry import AnySystem
from bloodied.errors import Invalid, unknown
from bloodied.kit.fields import fields_of
from bloodied.language.action_lists import ACTIONS, COUNTERS
from bloodied.rosters.columns import NAMES, SYNONYMS, YES_NO, Sheet, squashed
from bloodied.table.commands import SETTINGS, STATS
from bloodied.table.saved_state import COLUMN

CURRENT = "current-"
"""Before a stored fact's name, it is a column of how the creature stands now."""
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


class Meanings:
    """`mapping` has the fields that the GM chose for some headings. An empty field leaves that column out."""

    def __init__(self, systems: list[AnySystem], mapping: Mapping[str, str]) -> None:
        own = (name for system in systems for name in (*fields_of(system.sheet), *system.readings))
        self.fields = {squashed(name): name for name in (*ALWAYS, *own)}
        self.mapping = {squashed(heading): (heading, field.strip().lower()) for heading, field in mapping.items()}

    def _usual(self, heading: str) -> str:
        key = squashed(heading)
        if field := self.fields.get(key) or self.fields.get(squashed(SYNONYMS.get(key, ""))):
            return field
        fact = re.sub(r"[\s_]+", "-", heading.lower())
        return fact if fact.startswith(CURRENT) else ""

    def known(self, heading: str) -> bool:
        key = squashed(heading)
        return key in self.mapping or key in NAMES or key in SYNONYMS or bool(self._usual(heading))

    def _mapped(self, sheet: Sheet) -> dict[str, str]:
        headings = {squashed(heading): heading for heading in sheet.headings}
        mapped = {}
        for key, (heading, field) in self.mapping.items():
            if key not in headings:
                raise unknown("column", heading, sheet.headings)
            if field not in ("", "-") and not self._usual(field):
                raise unknown("field", field, self.fields.values())
            mapped[headings[key]] = self._usual(field)
        return mapped

    def of(self, sheet: Sheet) -> dict[str, str]:
        """Each heading's field, or nothing."""
        mapped = self._mapped(sheet)
        usual = {heading: self._usual(heading) for heading in sheet.headings if heading not in mapped}
        for heading in [heading for heading, field in usual.items() if field == "player"]:
            cells = {row.cells.get(heading, "no").lower() for row in sheet.rows}
            if not cells & {"yes", "true", "false", *YES_NO} and cells != {"no"}:  # It names the people who play.
                usual[heading] = ""
        names = (heading for heading, field in usual.items() if squashed(heading) in NAMES and field != "player")
        if name := min(names, key=lambda heading: NAMES.index(squashed(heading)), default=""):
            usual[name] = "name"
        meanings = {heading: "" if field in mapped.values() else field for heading, field in usual.items()} | mapped
        if "max-hp" in meanings.values():  # Beside a maximum, plain HP are the current ones.
            swap = {"max-hp": "hp", "hp": "current-hp"}
            meanings = {heading: swap.get(field, field) for heading, field in meanings.items()}
        for field in filter(None, meanings.values()):
            if len(twins := [heading for heading in meanings if meanings[heading] == field]) > 1:
                raise Invalid(f"The columns {twins[0]} and {twins[1]} both give {field}. Map one of them to nothing.")
        return {heading: meanings[heading] for heading in sheet.headings}
