"""The traits and actions of a spreadsheet's row, whose paragraphs have been run together."""

import re

from bloodied import limits
from bloodied.rosters.formats.features import Feature, Section
from bloodied.rosters.formats.imported_creature import ImportedCreature
from bloodied.rosters.formats.values import without_markup

_WORD = r"[A-Z][\w'/-]{0,30}"
_NAME = re.compile(
    rf"(?:^|(?<=[.\n]) ?)({_WORD}(?:(?: (?:of|the|and|in|to|with|or|from|on|a)){{0,2}} {_WORD}){{0,4}}"
    r"(?:,? \+\d)?(?: \([^()]{1,60}\))?)(?:\.\s?|: (?=Melee|Ranged))(?=[A-Z])"
)


def features(section: Section, text: str) -> list[Feature]:
    intro, *named = _NAME.split(without_markup(text))
    read = [Feature(section, *pair) for pair in zip(named[::2], named[1::2], strict=True)]
    if intro and section == "legendary":
        return [Feature(section, "", intro), *read]
    # Text before the first name is most often a bare list of names.
    names = [name for name in re.split(r"[,;\n]", intro) if re.search(r"[^\W\d]", name)]
    return [Feature(section, name) for name in names[: limits.LIST]] + read


def from_columns(actions: str, traits: str, legendary: str) -> dict[str, str]:
    """The `5e-` cells, from paragraphs that each begin with a name and a full stop."""
    read = features("action", actions) + features("trait", traits) + features("legendary", legendary)
    return ImportedCreature(features=read).fifth_edition()
