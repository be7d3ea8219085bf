"""The formats that are not read. Each is refused by its name, with what to do instead."""

import io
import re
import zipfile
from contextlib import suppress
from xml.etree.ElementTree import Element

from bloodied.errors import Invalid, harmless
from bloodied.rosters.formats.values import Json

_BY_HAND = "Put each creature's name and HP in a spreadsheet, and import that."
_EXPORT = "In Foundry, right-click an actor, choose Export Data, and import that JSON."
_LEVELDB_FOOTER = bytes.fromhex("57fb808b247547db")
_SIGNATURES = {
    rb"%PDF-": ("a PDF", _BY_HAND),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*|....ftyp(?:heic|avif)": ("an image", _BY_HAND),
    rb"\{\\rtf": ("an RTF document", _BY_HAND),
    rb"SQLite format 3\x00": ("an SQLite database", "If it is a campaign, open it, and export its roster as CSV."),
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a": ("a compressed archive", "Unpack it, and import a file from it."),
    rb".{7,40}!(?:actors|items|folders)[!.]": ("a Foundry LevelDB pack", _EXPORT),
}
_MEMBERS = {
    r"word/.*": ("a Word document", "Copy its table into a spreadsheet, and import that."),
    r"ppt/.*": ("a PowerPoint presentation", _BY_HAND),
    r"Index/.*\.iwa": ("an Apple Numbers or Pages document", "Export it as CSV, and import that."),
    r"herolab/.*": ("a Hero Lab portfolio", _BY_HAND),
    r"definition\.xml": ("a Fantasy Grounds module", _BY_HAND),
}
_TEXTS = {
    r"(?is)\A\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body|table|div|meta)\b": (
        "a web page (HTML)",
        "Copy its table into a spreadsheet, or save the JSON that the site offers.",
    ),
    r"\A\s*(?:```|//|/\*).*\n\s*[\[{]": ("JSON under a comment or an open code fence", "Take that line out."),
    r"(?m)^_id: \w{16}\r?$": ("a YAML source file of a Foundry pack", _EXPORT),
    r"(?m)^[>*\- ]{0,9}(?:Hit Points|HP)[*: ]{1,9}\d+ \(\d+d\d+[^,;\t\n]{0,20}$": ("a stat block as text", _BY_HAND),
}
_JSON_KEYS = {
    ("build.attributes",): "a Pathbuilder character",
    ("schema_version", "attribs"): "a Roll20 character",
    ("schema_version", "character.attribs"): "a Roll20 character",
    ("schema_version", "characters"): "a Roll20 campaign",
    ("hpText", "conPoints"): "a Tetra-cube .monster file",
    ("stats.numHitDie",): "a CritterDB creature",
    ("portfolio", "actors"): "a Hero Lab export",
    ("document.public.character",): "a Hero Lab export",
    ("saveVersion", "HP.HD"): "a 5e Monster Maker file",
    ("averageHitPoints", "hitPointDice"): "a D&D Beyond monster",
}
_FOUNDRY_KEYS = {"pages": "journal", "walls": "scene", "command": "macro", "displayRoll": "table", "sorting": "folder"}
_NOT_MONSTERS = ("monsterFluff", "legendaryGroup", "spell", "item", "adventure")
_SYSTEMS = {
    "pf2e": "Pathfinder",
    "pf1": "Pathfinder",
    "sfrpg": "Starfinder",
    "sf2e": "Starfinder",
    "D35E": "D&D 3.5",
    "dnd4e": "D&D 4e",
    "a5e": "Level Up",
    "sw5e": "Star Wars 5e",
    "archmage": "13th Age",
    "swade": "Savage Worlds",
    "CoC7": "Call of Cthulhu",
    "wfrp4e": "Warhammer Fantasy",
}
_SHAPES = {
    "sfrpg": ("attributes.eac",),
    "pf1": ("attributes.savingThrows.fort", "attributes.bab", "traits.eres"),
    "pf2e": (
        *("saves.fortitude", "traits.rarity", "details.keyability", "resources.heroPoints"),
        *("attributes.immunities", "attributes.resistances", "attributes.weaknesses"),
    ),
    "archmage": ("attributes.pd",),
    "a5e": ("attributes.hp.baseMax", "traits.damageImmunities"),
    "dnd4e": ("defences.fort",),
    "sw5e": ("attributes.force",),
}


def refusal(name: str, advice: str = _BY_HAND) -> Invalid:
    return Invalid(f"This is {name}, which is not read. {advice}")


def _refuse_archive(data: bytes) -> None:
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError):  # The reader of workbooks reports damage.
        names = zipfile.ZipFile(io.BytesIO(data)).namelist()
        for pattern, told in _MEMBERS.items():
            if any(re.fullmatch(pattern, name) for name in names):
                raise refusal(*told)
        if b"opendocument.text" in data[:100]:
            raise refusal("an OpenDocument text", "Copy its table into a spreadsheet, and import that.")
        if not any(name.startswith("xl/") or name in ("mimetype", "META-INF/manifest.xml") for name in names):
            raise refusal("a zip archive", "Unpack it, and import a file from it.")


def refuse_by_name(data: bytes) -> None:
    """Refuses a binary file that is not a workbook."""
    if data.startswith(b"PK\x03\x04"):
        _refuse_archive(data)
    if data.startswith(b"\xd0\xcf\x11\xe0") and "WordDocument".encode("utf-16-le") in data:
        raise refusal(*_MEMBERS["word/.*"])
    if data.endswith(_LEVELDB_FOOTER):
        raise refusal("a Foundry LevelDB pack", _EXPORT)
    for pattern, told in _SIGNATURES.items():
        if re.match(pattern, data, re.DOTALL):
            raise refusal(*told)


def refuse_text(text: str) -> None:
    for pattern, told in _TEXTS.items():
        if re.search(pattern, text):
            raise refusal(*told)


def xml_refusal(root: Element) -> Invalid:
    if root.tag == "root" and ("version" in root.attrib or "release" in root.attrib):
        return refusal("Fantasy Grounds XML")
    if "Hero Lab" in root.get("signature", ""):
        return refusal("Hero Lab XML")
    if root.tag in ("pc", "characters"):
        return refusal("a Fight Club player's own file", "Use its export for Game Master, and import that.")
    if root.tag.endswith("}Workbook"):
        return refusal("an Excel 2003 XML workbook", "Save it as XLSX or CSV.")
    return refusal("XML, but not Fight Club's, and so a format")


def refuse_json(record: Json) -> None:
    for each in record, record["creatures"].first, record["data"].first:
        for paths, name in _JSON_KEYS.items():
            if all(each[path].raw is not None for path in paths):
                raise refusal(name)
    if record["success"].raw is False and "message" in record:
        raise Invalid("This is a site's error message. On D&D Beyond, make the character public, and save it again.")
    if "clock" in record and "creatures" in record:
        raise Invalid(
            "This is bloodied's JSON of a campaign, which is for other programs to read. To move a whole campaign, "
            "make a backup and open that file. To move its creatures, export the roster as CSV and import that."
        )
    if not (record["name"] or record["monster"]) and any("source" in record[key].first for key in _NOT_MONSTERS):
        raise refusal("a 5e.tools file with no monsters", "Import a bestiary file.")
    if any(key in record for key in ("_id", "_stats", "flags")):
        for key, name in _FOUNDRY_KEYS.items():
            if key in record:
                raise refusal(f"a Foundry {name}", _EXPORT)


def refuse_foundry(record: Json) -> None:
    """Refuses all but the creatures and vehicles of the dnd5e system."""
    system = record["system"] | record["data"]
    named = record["_stats.systemId"] | record["_stats.exportSource.systemId"] | record["flags.exportSource.system"]
    shaped = (id for id, paths in _SHAPES.items() if any(system[path].raw is not None for path in paths))
    id = named.text or next(shaped, "")
    if "description" in system and not any(key in record for key in ("items", "prototypeToken", "token")):
        raise refusal("a Foundry item", _EXPORT)
    if id not in ("", "dnd5e"):
        game = f"{_SYSTEMS[id]} actor" if id in _SYSTEMS else "actor of another game"
        raise Invalid(f"This is a Foundry {game} ({harmless(id[:40])}), and only dnd5e actors are read. {_BY_HAND}")
    if record["type"].text in ("group", "encounter"):
        raise Invalid(
            "This is a Foundry group, which only points to its members. Export each member, and import those."
        )
    # Other games have these keys too, but fill them with amounts, as a list or as text.
    has_other_defences = any(it and not it.is_object for it in (system["traits"][key] for key in ("dr", "di", "dv")))
    looks_fifth = "value" in system["abilities.con"] and not has_other_defences
    if not system["attributes.hp"].is_object or not (id or looks_fifth):
        raise Invalid(f"It is not a dnd5e actor: other game systems keep their numbers elsewhere. {_BY_HAND}")
