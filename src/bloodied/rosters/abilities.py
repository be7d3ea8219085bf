"""A row's ability scores and modifiers, and the initiative and saves that go with them."""

from collections.abc import Mapping

from bloodied.errors import Invalid, quoted
from bloodied.kit import Whole
from bloodied.rosters import cells, columns
from bloodied.rosters.columns import SCORES
from bloodied.rosters.converted import Converted

LEAST_PROFICIENCY = 2


def _without_score(row: Converted, ability: str) -> None:
    """A modifier is never taken for the score. The GM's value for all rows may stand in."""
    if ability not in row.filled:
        raise Invalid(f"{ability}: {quoted(row.given[ability])} is a modifier. Give the score, with no sign.")
    row.used.add(ability)
    row.leave_out(ability, f"a modifier, where {row.system.id} needs the score")
    row.given[ability] = row.context.values.get(ability, "")


def _modifier(row: Converted, ability: str) -> int | None:
    """Leaves only the score under the ability's key, and fills any field that holds the modifier."""
    given, key, text = row.given, f"{ability}-mod", row.given.get(ability, "")
    is_fifth, is_a_field = row.is_fifth("save-bonus"), ability in row.known
    takes_modifier = is_fifth or key in row.known
    score, modifier, _ = cells.numbers(text) or (None, None, False)
    if is_fifth or (takes_modifier and modifier is not None):
        row.used.add(ability)
    if score is not None:
        given[ability] = str(score)
    elif modifier is not None and (is_a_field or (ability in row.system.readings and not takes_modifier)):
        _without_score(row, ability)
    elif text and modifier is None and is_fifth and ability not in row.system.readings:
        row.leave_out(ability, quoted(text))
    if takes_modifier and given.get(key):
        with row.reading(key, given[key], optional=score is not None):
            modifier = int(cells.bonus(key, given.pop(key)))
    if ability == "con" and is_a_field and not given.get(ability):
        row.hints.append(f"Its Con is a modifier, and {row.system.id} needs the score.")
    if modifier is not None and key in row.known:
        row.fields[key] = str(modifier)
    if not is_fifth or score is None:
        return modifier
    if modifier not in (None, usual := columns.modifier(score)):
        row.leave_out(ability, f"the score of {score}, which disagrees with its modifier of {modifier:+}")
    return usual if modifier is None else modifier


def modifiers_of(row: Converted) -> dict[str, int]:
    """Each modifier that is given, or that follows from a score in fifth edition."""
    modifiers = {}
    for ability in SCORES.values():
        kind = row.known[ability].kind if ability in row.known else Whole(least=0)
        is_a_score = isinstance(kind, Whole) and kind.least >= 0  # A system may use the name for something else.
        is_given = row.given.get(ability) or (row.given.get(f"{ability}-mod") and not row.is_exported)
        if is_a_score and is_given and (modifier := _modifier(row, ability)) is not None:
            modifiers[ability] = modifier
    return modifiers


def read_initiative(row: Converted, modifiers: Mapping[str, int]) -> None:
    """`14` is a rolled initiative, and `+2` a bonus. In `+2 (12)` the 12 only stands in for a roll."""
    if (text := row.given.get("initiative")) and "initiative" not in row.known:
        with row.reading("initiative", text):
            if not (found := cells.numbers(text)):
                raise Invalid(f"initiative: {quoted(text)} is not a whole number.")
            rolled, bonus = None if found.modifier_leads else found.plain, found.modifier
            if text.startswith("-") and not row.context.typed_by_hand:  # A program keeps the bonus elsewhere.
                rolled, bonus = bonus, None
            if bonus is not None:
                row.take("initiative-bonus", str(bonus), implied=True)
            elif row.context.templates:
                row.used.remove("initiative")
            if rolled is not None and not row.context.templates:
                row.initiative = Whole().parse(str(rolled))
    if row.is_fifth("initiative-bonus") and "dex" in modifiers:
        row.take("initiative-bonus", str(modifiers["dex"]), implied=True)


def _save_columns(row: Converted, modifiers: Mapping[str, int]) -> dict[str, int]:
    """Some rosters have 0 for a save with no proficiency. That shows where no proficiency bonus could make it 0."""
    saves = {}
    for ability in SCORES.values():
        if text := row.given.get(key := f"{ability}-save"):
            with row.reading(key, text):
                saves[ability] = Whole().parse(cells.bonus(key, text))
    zeros = [ability for ability in saves if cells.whole(row.given[f"{ability}-save"]) == "0"]
    if any(modifiers[ability] > -LEAST_PROFICIENCY for ability in zeros if modifiers.get(ability)):
        return {ability: bonus for ability, bonus in saves.items() if ability not in zeros}
    return saves


def read_saves(row: Converted, modifiers: Mapping[str, int]) -> None:
    """A save that has no bonus of its own has its ability's modifier, which for Con the sheet holds already."""
    if not row.is_fifth("save-bonus"):
        return
    bonuses = {ability: modifier for ability, modifier in modifiers.items() if modifier and ability != "con"}
    if bonuses := bonuses | _save_columns(row, modifiers):
        bonuses |= dict(row.known["save-bonus"].parse(row.fields.get("save-bonus", "")))
        row.fields["save-bonus"] = cells.pairs({name: bonuses[name] for name in SCORES.values() if name in bonuses})
