"""Other programs' files, as rows under headings. This tells which format a file has, and each module reads one."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar
from xml.etree import ElementTree

from bloodied import limits
from bloodied.errors import Invalid, harmless
from bloodied.rosters.columns import Row, Sheet, check_size
from bloodied.rosters.formats import dnd_beyond, fight_club, five_e_tools, foundry, improved_initiative, srd, unread
from bloodied.rosters.formats.imported_creature import ImportedCreature
from bloodied.rosters.formats.unread import refuse_by_name
from bloodied.rosters.formats.values import Json, cell, loaded
from bloodied.rosters.spellings import means_hit_points

__all__ = ["read", "refuse_by_name"]

R = TypeVar("R")
_ENOUGH_TO_TELL = 10_000
"""How many characters are searched for the signs of a format, so that a huge file is refused quickly."""
_LISTS = {"results": "Open5e", "monster": "5e.tools", "actors": "Foundry"}
"""The keys under which a format has its list of creatures."""


def _sheet(
    records: Sequence[R], reader: Callable[[R], tuple[str, ImportedCreature]], name_of: Callable[[R], str]
) -> Sheet:
    check_size(rows=len(records))
    formats: dict[str, None] = {}
    rows = []
    for number, record in enumerate(records, 1):
        try:
            format, block = reader(record)
            rows.append(block.row(f"item {number}"))
            formats[format] = None
        except Invalid as error:
            if len(records) == 1:
                raise
            name = harmless(name_of(record)[: limits.NAME])
            rows.append(Row(f"item {number} ({name})" if name else f"item {number}", {}, str(error)))
    headings = dict.fromkeys(heading for row in rows for heading in row.cells)
    check_size(columns=len(headings))
    return Sheet(" and ".join(formats) or "JSON", list(headings), rows, typed_by_hand=list(formats) == ["JSON"])


def _creature(record: Json, known_as: str, bestiary: five_e_tools.Bestiary) -> tuple[str, ImportedCreature]:
    if not record.is_object:
        raise Invalid("It is not a creature.")
    unread.refuse_json(record)
    if character := dnd_beyond.character_in(record):
        return "D&D Beyond", dnd_beyond.read(character)
    if "StatBlock" in record or record["HP"].is_object:
        return "Improved Initiative", improved_initiative.read(record)
    if (record["system"] | record["data"]).is_object:
        unread.refuse_foundry(record)
        return "Foundry", foundry.read(record)
    if known_as == "5e.tools" or bestiary.holds_monsters:
        return "5e.tools", bestiary.read(record)
    if "hit_points" in (monster := srd.fields_of(record)):
        return "Open5e" if known_as == "Open5e" or srd.is_open5e(monster) else "5e SRD JSON", srd.read(monster)
    return "JSON", ImportedCreature(record.raw)


def _pack(lines: list[str]) -> list[Any]:
    """Foundry's `.db` has a line for each change, so an actor's last line is the one that counts."""
    records = [Json(loaded(line, number)) for number, line in enumerate(lines, 1) if line.strip()]
    latest = {each["_id"].text or at: each for at, each in enumerate(records)}
    return [each.raw for each in latest.values() if not each["$$deleted"] and not each["$$indexCreated"]]


def _has_hit_points(record: Json) -> bool:
    return any(means_hit_points(key) for key, _ in record.pairs())


def _listed_within(document: Json) -> list[Any] | None:
    """The creatures of an object that is none itself, such as `{"party": [...], "monsters": [...]}`."""
    lists = [value for _, value in document.pairs() if isinstance(value.raw, list) and any(map(_has_hit_points, value))]
    return [each.raw for value in lists for each in value] if lists and not _has_hit_points(document) else None


def _from_json(text: str) -> Sheet:
    check_size(cells=sum(map(text.count, ",[{")))  # Once loaded, each takes far more memory than its text did.
    has_lines = re.match(r"\s*\{[^\n]*\}[ \r]*\n\s*\{", text)
    document = Json(_pack(text.split("\n")) if has_lines else loaded(text))
    records, known_as = document.raw, ""
    if document.is_object:
        unread.refuse_json(document)
        key = next((key for key in _LISTS if isinstance(document[key].raw, list)), "")
        known_as = _LISTS.get(key, "")
        records = document[key].raw if key else improved_initiative.exported(document)
        records = _listed_within(document) if records is None else records
    if known_as == "Open5e" and "url" in document["results"].first and "hit_points" not in document["results"].first:
        raise unread.refusal("a list of names and addresses without hit points", "Save the monsters themselves.")
    creatures = [Json(each) for each in ([document.raw] if records is None else records)]
    reader = partial(_creature, known_as=known_as, bestiary=five_e_tools.Bestiary(creatures))
    sheet = _sheet(creatures, reader, lambda record: cell((record["name"] | record["Name"]).text))
    if known_as == "Open5e" and (document["next"] or document["previous"]):
        return sheet._replace(
            format=f"{sheet.format}, one page of {document['count'].whole():,} monsters; there are more pages"
        )
    return sheet


def _from_xml(text: str) -> Sheet:
    check_size(cells=text.count("<"))
    if "<!DOCTYPE" in text:  # It could declare entities that grow without bound.
        raise Invalid("XML with a DOCTYPE is not read. Fight Club's files have none, so take that line out.")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except (ElementTree.ParseError, ValueError) as error:
        raise Invalid(f"This is not whole XML ({error}).") from None
    if root.tag not in fight_club.ROOTS:
        raise unread.xml_refusal(root)
    if not (creatures := fight_club.creatures(root)):
        raise Invalid("This Fight Club XML holds no monsters or characters.")
    sheet = _sheet(creatures, lambda each: ("", fight_club.read(each)), lambda each: each.findtext("name") or "")
    return sheet._replace(format="Fight Club XML")


def read(text: str) -> Sheet | None:
    """None if the text is no other program's format, and so is a spreadsheet."""
    start = text.lstrip()[:_ENOUGH_TO_TELL]
    if re.match(r"\{|\[\s*[][{]", start):
        return _from_json(text)
    unread.refuse_text(start)
    return _from_xml(text) if re.match(r"<(?:[?!]|[\w:]+(?:\s[^<>]*)?>\s*<)", start) else None
