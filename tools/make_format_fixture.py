"""Makes the files that stand for the current format in tests/formats, and a record of how each showed when made.

Run it once for a new format version. A released fixture is never made again, so this refuses to overwrite one.
"""

import json
import tempfile
from functools import partial
from pathlib import Path

from bloodied import Campaign
from bloodied.campaign.json_output import entry_json, table_json
from bloodied.campaign.trust import trust
from bloodied.language.line import Arg, Line
from bloodied.language.targets import naming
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
FIGHT = """
add Ann hp=30 ac=14 initiative-bonus=2 save-bonus=dex:3 player
add Bo hp=20 ac=12 player
action Bo "Healing Word" 4 heals uses=2 quick
counter Ann Luck 3 refill=day
template Orc hp=15 ac=13 aim=merciless
action Orc Axe 5 slashing to-hit=5 times=2
add Orc count=2 in=Crypt
add Drake hp=40 ac=15 alias=Shape in=Crypt
action Drake Breath 12 fire save=dex:14 half recharge=5 targets=2 in=Crypt
action Drake Tail 3 chance=100% in=Crypt
counter Drake Legendary 3 refill=turn in=Crypt
encounter start Crypt
marker Lair initiative=20
initiative Orc1-2 10
initiative Drake before=Orc2
initiative Ann roll
initiative Ann 15
next
attack Orc1 Ann rolls=12,3
use Ann Luck
use Drake Legendary 2
condition Drake Frightened shown
amend 19 attack Orc1 Bo
kill Orc1
remove dead
initiative Bo roll
attack Drake party Breath
attack Drake Ann Tail
attack Bo Bo Healing
"""
MONSTERS = """
add Ann hp=30 ac=14 level=3 player
add Troll
add Giant Rat count=2 roll-hp rolls=1,2,3,4
template Chief like=Ogre hp=70
add Chief in=Cave
add Boss like="Goblin Boss 2024"
damage Troll 20 slashing
attack Troll Ann Bite rolls=10,3
"""
PARTY = """
add Al hp=5 player dice=auto
add Bo hp=20 player
add Cy hp=30 player
damage Bo 4
add Imp hp=9 count=2 in=Crypt
"""
BEFORE_A_DEATH = """
damage Al 5
set Al failures=2
option death-save-dc=20
pass 1h
concentrate Cy Bless
damage Cy 8
"""


def shown(campaign):
    return {"table": table_json(campaign.view()), "entries": [entry_json(entry) for entry in campaign.log()]}


def typed(commands, campaign):
    for command in commands.strip().splitlines():
        campaign.do(command)
        if command == "days 1":
            campaign.do("resume auto")


def from_the_screens(campaign):
    """What no typed line makes. At the end, time has stopped before Al's death, and Cy owes a save."""
    typed(PARTY, campaign)
    campaign.do_together(["encounter start Crypt", "initiative foes 15", "action Imp1 Sting 3", "attack Imp1 Bo"])
    campaign.do("kill Imp2")
    campaign.do(Line((Arg("heal"), naming(campaign[name] for name in ("Bo", "Imp2")), Arg("1"))))
    campaign.correct(Line.parse("amend 4 damage Bo 5"), then=[Line.parse("damage Bo 1")])
    typed(BEFORE_A_DEATH, campaign)
    campaign.player("Bo").do("heal 2")
    trust(campaign, campaign["Cy"], True)
    campaign.rename("Friday: the Crypt")


def make(name, system, play):
    with tempfile.TemporaryDirectory() as scratch, Campaign.new(Path(scratch, "new"), system, seed=1) as made:
        play(made)
        made.backup(FIXTURES / f"{name}.bloodied")
        (FIXTURES / f"{name}.json").write_text(json.dumps(shown(made), ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    make(FORMAT, "mortal-wounds", partial(typed, EVENING))
    make(f"{FORMAT}-in-a-fight", "srd5", partial(typed, FIGHT))
    make(f"{FORMAT}-with-monsters", "srd5", partial(typed, MONSTERS))
    make(f"{FORMAT}-from-the-screens", "srd5", from_the_screens)
