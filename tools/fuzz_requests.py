"""What a page or a bot might send to each of the server's routes, for tools/fuzz.py to alter."""

from base64 import b64encode
from secrets import token_hex

from starlette.routing import Route, WebSocketRoute

from bloodied.campaign import collection, deleted
from bloodied.store import backups
from bloodied.web import api, api_keys, pages

_ALL = [*api.routes, *api_keys.routes, *pages.routes]
ROUTES = [(min(each.methods), each.path) for each in _ALL if isinstance(each, Route)]
SOCKETS = [each.path for each in _ALL if isinstance(each, WebSocketRoute)]
ENCOUNTER = "Crypt"
ROSTERS = (
    "Name,HP,Con,Spirit,Player,Count,Current HP,Damage Resistances\nOgre,30,12,9,no,2,12/30,fire\nImp,2d6,9,9,yes,,,\n",
    "sep=;\nname;max hp;con;spirit;note\nOgre;30 (4d10);12;9;big\n",
    '[{"name": "Ogre", "hit_points": 59, "constitution": 16, "damage_resistances": ["fire", "cold"]}]',
    '{"Creatures.a": {"Name": "Imp", "HP": {"Value": 9}, "Abilities": {"Con": 12}, "DamageImmunities": ["fire"]}}',
    '{"name": "Imp", "system": {"attributes": {"hp": {"max": 9, "value": 4}}, "abilities": {"con": {"value": 12}}, '
    '"traits": {"dr": {"value": ["slashing"], "bypasses": ["mgc"]}}}}',
)


def _base_64(text):
    return b64encode(text if isinstance(text, bytes) else text.encode(errors="replace")).decode()


class Samples:
    """Requests about one creature of a campaign. `text` is a command, and `word` goes wherever anything may be typed.

    The routes that delete a campaign are aimed at the `spare` one, which is a path.
    """

    def __init__(self, campaign, spare, id, text, word="Imp", encounter=ENCOUNTER):
        self.campaign, self.spare, self.id, self.text, self.word = campaign, spare, id, text, word
        self.table, self.encounter = campaign.table(), encounter
        creature, prepared = self.table.creatures.get(id), self.table.prepared.get(encounter.casefold())
        self.name = creature.name if creature else "Ash"
        self.system = creature.system_id if creature and not creature.is_marker else self.table.scene.system_id
        self.foe = next((each.stem or each.name for each in (prepared.creatures if prepared else ())), "Orc")
        self.backup = next((each.path for each in backups.backups_of(campaign.path)), None) or campaign.backup()

    def queries(self, path, entry):
        """A route ignores the keys that it has no use for, so most get the same."""
        id, word, encounter = self.id, self.word, self.encounter
        common = {"ids": id, "id": id, "who": id, "target": id, "recent": id, "in": encounter, "text": self.text}
        common |= {"verb": self.text.split()[0], "entry": str(entry), "number": str(entry), "last": "3", "name": word}
        common |= {"span": "all", "gm": "yes", "backup": self.backup.name, "edge": "advantage", "dead": "yes"}
        subjects = {"id": id}, {"who": self.foe, "in": encounter}, {"template": word}, {"like": word, "in": encounter}
        subjects += ({"system": self.system, "side": "player"},)
        choices = {
            "/creature": subjects,
            "/creature-form": subjects,
            "/prepare": ({"in": encounter, "vary": self.foe, "skip": "0"}, {"in": word}),
            "/history": ({"who": id, "before": str(entry)}, {"recap": "all", "gm": "yes"}, {}),
            "/odds": ({"ids": id}, {"fight": encounter}, {"fight": ""}, {}),
            "/correct": [{"entry": str(entry), "action": it, "part": "0"} for it in ("amend", "strike", "insert")],
            "/rule": ({"system": self.system}, {"id": "DS-1"}),
            "/export": [{"file": it} for it in ("roster.csv", "bestiary.csv", "campaign.json")],
            "/house-rules/table": [{"option": "death-saves.wound-table", "name": it} for it in ("", "fire")],
            "/campaigns/delete": ({"campaign": collection.id_of(self.spare)},),
        }
        choices["/correct"].append(common)
        return choices.get(path, [common])

    def bodies(self, entry, roster, house_rules):
        """By path, for every POST route. Each has several if it has several uses."""
        id, word, text, name, once = self.id, self.word, self.text, self.name, {"id": token_hex(8)}
        scene, edit = self.table.scene, {"encounter": self.encounter} | once
        hit = {"verb": "damage", "targets": [id], "parts": [["2d6+1", "", []], ["3", "", []]], "values": {}, "half": []}
        forms = [
            hit | once,
            {"verb": "heal", "targets": [id], "parts": [["3"]]} | once,
            {"verb": "condition", "targets": [id], "values": {"label": word, "for": ["2", "rounds"]}} | once,
            {"verb": "condition", "targets": [id], "values": {"label": word, "until": f"end:{id}"}} | once,
            {"verb": "attack", "targets": [id], "values": {"target": [id], "rolls": ["9"]}, "half": [id]} | once,
            {"verb": "set", "targets": [id], "values": {"note": word, "ac": "12"}} | once,
            {"verb": text.split()[0], "targets": [id], "values": {}, "question": None} | once,
        ]
        fix = {"entry": str(entry), "part": 0, "confirm": ""} | once
        fixes = [hit | fix | {"action": it} for it in ("amend", "insert", "strike", "take-back")]
        fixes.append(fix | {"action": "amend", "text": text})
        action = {"was": "", "system": self.system, "own": {"label": word, "to-hit": "4"}, "hit": {"amount": "1d6"}}
        draft = {"values": {"note": word, "ac": "12"}, "counters": [{"own": {"label": word, "most": "2"}}]} | once
        drafts = [draft | {"query": query} for query in self.queries("/creature", entry)]
        drafts.append(drafts[0] | {"actions": [action], "keep": True, "trial": {"amount": "3"}})
        script = f"chance-of {name} hp<3" if name.isalnum() else f"# {word}\nchance-of all hp<3"
        options = [{"round-seconds": "10"} | once, {"death-saves.wound-table": [["cold", [word] * 10]]}]
        own, spare = {"campaign": collection.id_of(self.campaign.path)}, {"campaign": collection.id_of(self.spare)}
        files = roster, self.backup.read_bytes()
        imported = {"side": "foes", "column Name": "name", "skip-bad": "yes", "everything": "yes", "confirm": ""}
        return {
            "/api/commands": [{"text": text, "dry_run": False, "question": None} | once],
            "/api/proposals": [{"id": "1", "approve": True}],
            "/api/odds": [{"name": name, "bonus": 1, "blow": "2d6"}, {"script": script, "vary": []}, {"fight": True}],
            "/api/keys": [{"name": name}],
            "/api/keys/revoke": [{"name": name}, {"key": "none"}],
            "/forms": forms,
            "/own": forms,
            "/hit": [*forms[:2], hit | {"targets": [*self.table.creatures][:3], "half": [id]}],
            "/own/preview": forms[:2],
            "/own/end": [{"text": "condition prone off"} | once],
            "/offered": [{"target": id, "text": "condition prone"} | once],
            "/proposals": [{"proposal": "1", "approve": True} | once],
            "/next": [{"seen": f"{scene.round} {scene.turn} {scene.turn_begun}"} | once],
            "/clear": [once],
            "/initiative": [{"scores": {id: "12"}, "rolled": [id], "start": not scene.round} | once],
            "/days": [{"routines": {id: {"sleep": ["8", "hours"]}}, "count": "2"} | once, {"count": "1"}],
            "/correction-preview": fixes,
            "/correct": fixes,
            "/recap": [{"span": "all", "gm": "yes"}],
            "/creature-preview": drafts,
            "/creature-save": drafts,
            "/creature-remove": drafts[1:3],
            "/creature-templates": [{"words": word}],
            "/bestiary": [{"words": word, "cr": "", "sort": "hp", "order": "descending"}, {"cr": "1"}],
            "/add": [{"monster": word, "bestiary": "", "count": "2", "hidden": "yes", "roll_hp": ""} | once],
            "/prepare/add": [edit | {"monster": self.foe, "bestiary": ""}],
            "/prepare/count": [edit | {"kind": self.foe, "count": "3"}, edit | {"kind": self.foe, "by": 1}],
            "/prepare/hidden": [edit | {"on": True}],
            "/prepare/rolled": [edit | {"on": True}],
            "/prepare/keep": [edit | {"kind": self.foe}],
            "/prepare/name": [edit | {"name": word}],
            "/prepare/start": [edit | {"others": it, "from_fight": False} for it in ("", "join")],
            "/odds": [
                {"script": script, "from-table": "yes", "vary": it} for it in ([], [["", "round-seconds", "6 to 7"]])
            ],
            "/odds/shown": [{"on": True}],
            "/odds/fight": [{"fight": self.encounter}, {"fight": ""}],
            "/odds/comparison": [{"fight": self.encounter, "vary": f"{self.foe}.count", "low": "1", "high": "2"}],
            "/odds/help": [{"who": id, "bonus": "1", "potion": "2d4+2", "chart": "yes"}],
            "/odds/blow": [hit],
            "/options": options,
            "/options/file": options,
            "/house-rules": [{"file": _base_64(house_rules), "file_name": word, "replace": "no", "confirm": ""}],
            "/house-rules/table": [{"option": "death-saves.wound-table", "name": "acid", "rows": [word] * 10} | once],
            "/import": [imported | {"file": _base_64(roster)}, imported | {"pasted": roster, "all.hp": "9"}],
            "/links": [{"slot": id}, {"slot": "players"}],
            "/address": [{"address": "127.0.0.1", "slot": "shared"}],
            "/trust": [{"character": id, "on": True}],
            "/backups": [own],
            "/backups/restore": [own | {"backup": self.backup.name}],
            "/campaigns": [{"name": word, "system": self.system, "sample": it} for it in ("", "yes")],
            "/campaigns/open": [spare],
            "/campaigns/rename": [own | {"name": f"New {word}"}],
            "/campaigns/upload": [{"file": _base_64(it), "file_name": word} for it in files],
            "/campaigns/delete": [spare],
            "/campaigns/bring-back": [{"campaign": each.folder.name} for each in deleted.all_deleted()] or [spare],
        }


def require_every_route(bodies):
    if unmatched := {path for method, path in ROUTES if method == "POST"} ^ bodies.keys():
        raise LookupError(f"tools/fuzz_requests.py needs a sample body for each POST route: {sorted(unmatched)}")
