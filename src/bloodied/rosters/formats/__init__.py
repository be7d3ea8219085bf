"""The JSON of the 5e SRD database, Improved Initiative and Foundry's dnd5e actors, as rows under headings."""

import json
import re
from typing import Any

from bloodied.errors import Invalid
from bloodied.language.line import plain
from bloodied.rosters.columns import SCORES, Row, Sheet, check_size, squashed
from bloodied.rosters.defences import as_prose

DEFENCES = {"dr": "Damage Resistances", "di": "Damage Immunities", "dv": "Damage Vulnerabilities"}
BYPASSES = {"mgc": "magical", "sil": "silver", "ada": "adamantine"}
PHYSICAL = ("bludgeoning", "piercing", "slashing")
_SAVED = re.compile(r"(?:ImprovedInitiative\.)?(PersistentCharacters|Creatures|PlayerCharacters)\..+")


def dig(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _words(value: Any) -> list[str]:
    if isinstance(value, list):
        return [str(each) for each in value]
    return [str(value)] if value else []


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return plain(as_prose(value))
    if isinstance(value, list | dict):
        return "…"
    return "" if value is None else plain(str(value))


def _improved_initiative(saved: dict[str, Any]) -> dict[str, Any]:
    """`HP.Notes` is often a placeholder, so it is never rolled."""
    block = saved["StatBlock"] if isinstance(saved.get("StatBlock"), dict) else saved
    cells = {key: value for key, value in block.items() if key not in ("HP", "Abilities", "Player", "Name")}
    cells |= {score.title(): dig(block, "Abilities", score.title()) for score in SCORES.values()}
    player = bool(block.get("Player")) and block["Player"] != "npc"
    own = {"Name": saved.get("Name") or block.get("Name"), "Max HP": dig(block, "HP", "Value")}
    return own | {"Current HP": saved.get("CurrentHP"), "Player": player} | cells | {"AC": dig(block, "AC", "Value")}


def _srd(monster: dict[str, Any]) -> dict[str, Any]:
    """The first armor class is the usual one. Any others hold only with a spell, or in another form."""
    armors = monster.get("armor_class")
    return monster | {"armor_class": dig(armors[0], "value")} if isinstance(armors, list) and armors else monster


def _foundry_defence(trait: Any) -> list[str]:
    tags = "".join(f"/{BYPASSES.get(tag, tag)}" for tag in _words(dig(trait, "bypasses")))
    kinds = _words(dig(trait, "value"))
    types = [kind + tags if kind in PHYSICAL else kind for kind in kinds if kind != "physical"]
    older = [f"{kind}/magical" for kind in PHYSICAL] if "physical" in kinds else []
    return types + older + _words(dig(trait, "custom"))


def _foundry(actor: dict[str, Any]) -> dict[str, Any]:
    data = actor.get("system", actor.get("data"))
    hp = dig(data, "attributes", "hp")
    if not isinstance(hp, dict) or not isinstance(dig(data, "abilities", "con"), dict):
        raise Invalid("It is not a dnd5e actor: other game systems keep their numbers elsewhere.")
    cells = {
        "Name": actor.get("name"),
        "Max HP": hp.get("max"),
        "Current HP": hp.get("value"),
        "Temp HP": hp.get("temp"),
    }
    cells |= {score.title(): dig(data, "abilities", score, "value") for score in SCORES.values()}
    cells |= {heading: _foundry_defence(dig(data, "traits", key)) for key, heading in DEFENCES.items()}
    armor = dig(data, "attributes", "ac")  # Any other kind is worked out from the actor's items, and not stored.
    cells["AC"] = dig(armor, "flat") if dig(armor, "calc") in ("flat", "natural") else None
    cells["Player"] = squashed(str(actor.get("type"))) == "character"
    # These are never read. A placeholder has the preview name them as left out.
    return cells | {key: [{}] for key in ("items", "effects") if actor.get(key)}


def _record(record: Any) -> tuple[str, dict[str, Any]]:
    if not isinstance(record, dict):
        raise Invalid("It is not a creature.")
    if "StatBlock" in record or isinstance(record.get("HP"), dict):
        return "Improved Initiative", _improved_initiative(record)
    if isinstance(record.get("system", record.get("data")), dict):
        return "Foundry", _foundry(record)
    return ("5e SRD JSON", _srd(record)) if "hit_points" in record else ("JSON", record)


def _loaded(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise Invalid(f"Line {error.lineno}: this is not whole JSON ({error.msg}).") from None
    except (RecursionError, ValueError):
        raise Invalid("The JSON is nested too deeply, or holds a number that is too long.") from None


def _records(document: Any) -> list[Any]:
    if isinstance(document, list):
        return document
    if {"clock", "creatures"} <= document.keys():
        raise Invalid(
            "This is bloodied's JSON of a campaign, which is for other programs to read. To move a whole campaign, "
            "make a backup and open that file. To move its creatures, export the roster as CSV and import that."
        )
    saved = {key: value for key, value in document.items() if _SAVED.fullmatch(key)}
    if not saved and any(key.startswith(("ImprovedInitiative.", "User.", "SavedEncounters")) for key in document):
        return []
    return [_loaded(value) if isinstance(value, str) else value for value in saved.values()] or [document]


def refuse_by_name(data: bytes) -> None:
    """Refuses a binary file that is not a workbook."""
    if data.startswith(b"%PDF-"):
        raise Invalid("This is a PDF, which cannot be read. Copy its numbers into a spreadsheet.")


def read(text: str) -> Sheet | None:
    """None if the text is no other program's format, and so is a spreadsheet."""
    if not (text.lstrip().startswith("{") or "".join(text[:200].split()).startswith(("[{", "[]", "[["))):
        return None
    formats: dict[str, None] = {}
    rows = []
    check_size(cells=sum(map(text.count, ",[{")))  # Once loaded, each takes far more memory than its text did.
    records = _records(_loaded(text))
    check_size(rows=len(records))
    for number, record in enumerate(records, 1):
        try:
            format, values = _record(record)
        except Invalid as error:
            rows.append(Row(f"item {number}", {}, str(error)))
            continue
        check_size(columns=len(values))
        formats[format] = None
        cells = {plain(key): cell for key, value in values.items() if (cell := _text(value))}
        rows.append(Row(f"item {number}", cells))
    headings = dict.fromkeys(heading for row in rows for heading in row.cells)
    check_size(columns=len(headings))
    return Sheet(" and ".join(formats) or "JSON", list(headings), rows)
