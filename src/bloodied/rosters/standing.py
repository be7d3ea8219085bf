"""How hurt a creature is as it arrives, from the cells that say so."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from bloodied.engine.facts import Override, override
from bloodied.engine.narrator import Narrator
from bloodied.errors import Invalid, Refused, quoted
from bloodied.kit import Fact, Whole, YesNo
from bloodied.rosters.cells import as_typed
from bloodied.rosters.columns import CURRENT
from bloodied.rosters.converted import Converted
from bloodied.table.play import Play


def keep_dying(row: Converted) -> None:
    """One that has begun its death saves makes them, though in fifth edition a foe otherwise dies at 0 HP."""
    saves = (row.current[fact][1] for fact in ("successes", "failures", "stable") if fact in row.current)
    has_begun = any(as_typed(YesNo(), text).lower() not in ("no", "false") for text in saves)
    is_down = re.fullmatch(r"0|-[0-9]+", row.given.get("current-hp", ""))
    is_a_player = row.fields.get("player", "").lower() in ("yes", "true")
    if has_begun and is_down and row.is_fifth("current-failures") and not (is_a_player or row.is_exported):
        row.take("death-saves", "yes", implied=True)


def _within_range(row: Converted, fact: Fact, text: str, most: int) -> str:
    """Other programs let HP pass the maximum, and people count on below 0."""
    if not isinstance(fact.kind, Whole) or not text.lstrip("+-").isdecimal() or len(text) > 7:
        return text
    hp = min(most, max(fact.kind.least, int(text)))
    if hp != int(text):
        edge = "above its maximum" if hp == most else f"below {hp}"
        row.leave_out("hp", f"{int(text)} is {edge}, so it comes in at {hp}")
    return str(hp)


def standing(play: Play, row: Converted, new: Any, rolls_hp: bool) -> dict[str, str]:
    """The facts for `now=`, given the state that the sheet alone makes."""
    system = row.system

    def after(changes: Mapping[str, str]) -> Any:
        ctx = Narrator.without_dice(play.options_of(system), play.round_seconds)
        return override(system, ctx, new, Override(tuple(changes.items()))) if changes else new

    facts = {fact.name: fact for fact in system.facts(new) if fact.stored and fact.name in row.current}
    now = {}
    for name, fact in facts.items():
        key, text = row.current[name]
        with row.reading(key, text):
            if "," in (text := as_typed(fact.kind, text)):
                raise Invalid(f"{CURRENT}{name}: {quoted(text)} is not one value. Take out the comma.")
            if name != "hp" and row.is_optional(key):
                after({name: text})
            elif row.is_optional(key):
                Whole().parse(text)
            now[name] = text
    if rolls_hp:  # Its maximum is not known yet.
        return now
    if "hp" in now:
        with suppress(Refused):  # Other facts may change the maximum. Any that are wrong are refused with the row.
            most = after({name: text for name, text in now.items() if name != "hp"}).max_hp
            now["hp"] = _within_range(row, facts["hp"], now["hp"], most)
    if optional := [name for name in now if name != "hp" and row.is_optional(row.current[name][0])]:
        state = after(now)
        for name in optional:
            if not state.dead and facts[name].kind.parse(now[name]) not in (facts[name].read(state), 0):
                row.leave_out(
                    CURRENT + name, f"{now[name]}, which the rules clear for a creature that is {state.status}"
                )
    return now
