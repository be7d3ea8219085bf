"""Makes the file that stands for the current format in tests/formats, and a record of how it showed when made.

Run it once for a new format version. A released fixture is never made again, so this refuses to overwrite one.
"""

import json
import tempfile
from pathlib import Path

from bloodied import Campaign
from bloodied.campaign.json_output import entry_json, table_json
from bloodied.store.schema import FORMAT

FIXTURES = Path(__file__).resolve().parent.parent / "tests" / "formats"
EVENING = """
add Kara con=14 spirit=12 multiplier=4 dr=equipment:2,material:5/silver resist=fire:3 attributes=str:9 mana=4 player
add Troll con=18 spirit=8 hp=60 regeneration=5 weakness=fire hidden note="Lurks below"
add Cora hp=20 armor=3 might=1 system=death-saves player
add Bryn hp=40 armor=light system=body-parts
add Albert hp=14 wis=18 system=negative-hp player
add Monk hp=20 hit-dice=3d8 resist=slashing/silver system=srd5 player
template Rat hp=1d4 minion
add Rat count=2
option saves-counted=passed size-die=medium:1d8
encounter start
initiative Troll 14
next
damage Kara 21 fire
effect Kara Ward temp=5 con=2 for=2d
effect Troll Acid continuous=1d4:acid until=end:Kara
drain Kara str 2
condition Bryn Poisoned for=3d
damage Bryn 9 left-arm
damage Cora 12 cold rolls=4
damage Monk 40 knock-out
amend 13 damage Kara 12 fire
kill Rat1
undo
routine Cora sleep=6h rest=2h
days 1
routine Kara care=15
damage Albert 18
heal Albert 2
rest Kara long
"""


def shown(campaign):
    return {"table": table_json(campaign.view()), "entries": [entry_json(entry) for entry in campaign.log()]}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, Campaign.new(Path(scratch, "new"), "mortal-wounds", seed=1) as made:
        for command in EVENING.strip().splitlines():
            made.do(command)
            if command == "days 1":
                made.do("resume auto")
        made.backup(FIXTURES / f"{FORMAT}.bloodied")
        (FIXTURES / f"{FORMAT}.json").write_text(json.dumps(shown(made), ensure_ascii=False) + "\n", "utf-8")
