"""The odds of four against six, in every system, against a plain loop over the table itself.

Each is a whole call of `bloodied odds FILE --fight Crypt`, which uses one process. The fights in a second are its
runs over the CPU seconds that it reports. Whole calls are set against a bare Python start.
"""

import json
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from measuring import PROGRAM, compile_as_an_install_does, cost, costs, options, report

from bloodied import Campaign, Chance, run_script

PARTY = {
    "Bryn": (44, 18, "Longsword 1d8+4 TYPE to-hit=6"),
    "Cora": (31, 15, "Rapier 1d8+2d6+3 TYPE to-hit=6"),
    "Dov": (35, 17, "Mace 1d6+3 TYPE to-hit=5", "Prayer 1d4+3 heals uses=3 quick"),
    "Eda": (26, 13, "Bolt 1d10 TYPE to-hit=6", "Blast 3d6 TYPE save=dex:14 half targets=3 uses=2"),
}
ORCS = "Orc", 6, "hp=15 ac=13 initiative-bonus=1", "Greataxe 1d12+3 TYPE to-hit=5"
TROLLS = (
    "Troll",
    2,
    "hp=84 ac=15 con-mod=5 regeneration=10 regeneration-stopped-by=fire,acid regenerates-at-zero",
    "Bite 1d6+4 piercing to-hit=7",
    "Claw 2d6+4 slashing to-hit=7 times=2",
)
ZOMBIES = "Zombie", 4, "hp=22 ac=8 con-mod=3 undead-fortitude", "Slam 1d6+1 bludgeoning to-hit=3"
SHEETS = {"srd5": "", "mortal-wounds": "con=14 spirit=12", "death-saves": "", "negative-hp": "wis=12", "body-parts": ""}


def setting_up(system, foes=(ORCS,), times=1):
    lines = []
    for name, (hp, ac, *actions) in PARTY.items():
        for copy in [name] if times == 1 else [f"{name}{number + 1}" for number in range(times)]:
            lines += [f"add {copy} hp={hp} ac={ac} {SHEETS[system]} player", *(f"action {copy} {it}" for it in actions)]
    for name, count, sheet, *actions in foes:
        lines.append(f"add {name} count={count * times} {sheet} {SHEETS[system]} in=Crypt")
        lines += [f"action {name} {action} in=Crypt" for action in actions]
    return [line.replace("TYPE", "" if system == "body-parts" else "slashing") for line in lines]


def with_traits():
    lines = [line.replace("3d6 slashing", "3d6 fire") for line in setting_up("srd5", (TROLLS, ZOMBIES))]
    stronger = [f"action {name} {PARTY[name][2].replace('TYPE', 'fire')} times=3" for name in ("Bryn", "Cora")]
    return [*lines, *stronger, "effect Bryn Rage"]


def plain_loop(script, fights):
    """Plays that many fights at a real table. Returns how many the party won, and the fights in a CPU second."""

    def play(text):
        start = time.process_time()
        tables = [run_script(text, seed=seed) for seed in range(fights)]
        return tables, time.process_time() - start

    (tables, seconds), (_, to_set_up) = play(f"{script}\nfight rounds=100"), play(script)
    wins = sum(not any(card["conscious"] for card in table.creatures if not card.player) for table in tables)
    return Chance.sampled(wins, fights), fights / (seconds - to_set_up)


def main(rounds, folder):
    cases = {system: (system, setting_up(system)) for system in SHEETS}
    cases |= {"traits": ("srd5", with_traits()), "ten times": ("srd5", setting_up("srd5", times=10))}
    calls = {"bare": partial(cost, sys.executable, "-c", "pass")}
    for name, (system, lines) in cases.items():
        with Campaign.new(file := folder / f"{name}.bloodied", system, seed=1) as campaign, campaign.together():
            for line in lines:
                campaign.do(line)
        calls[name] = partial(cost, PROGRAM, "odds", file, "--fight", "Crypt", "--json")
    script = "\n".join(["system srd5", *cases["srd5"][1], "encounter start Crypt"])
    (folder / "script.txt").write_text(f"{script}\nfight\nchance-of table foes-up=0\n")
    calls["script"] = partial(cost, PROGRAM, "odds", folder / "script.txt", "--json")
    took = costs(rounds, **calls)
    odds = {name: json.loads(each.output) for name, each in took.items() if name != "bare"}
    for name in cases:
        wins, rounds = odds[name]["party-wins"], sum(it["value"] * it["probability"] for it in odds[name]["rounds"])
        print(
            f"  {name}: {odds[name]['samples']:,} fights of {rounds:.1f} rounds in {odds[name]['seconds']:.2f} s, "
            f"the whole call {took[name].seconds:.2f} s, won {wins['low']:.1%} to {wins['high']:.1%}"
        )
    speed = odds["srd5"]["samples"] / odds["srd5"]["seconds"]
    wins, baseline = plain_loop(script, 600)
    print(f"  A plain loop over the table: {baseline:.0f} fights a second, won {wins}")
    if abs(wins.probability - odds["srd5"]["party-wins"]["probability"]) > wins.high - wins.low:
        sys.exit("The sampler and the table disagree.")
    report("srd5, fights a second", speed, 50_000, "", at_least=True)
    report("srd5, against the plain loop", speed / baseline)
    report("srd5, the whole call in bare starts", took["srd5"].seconds / took["bare"].seconds, 90)
    report("srd5, the same as a script", took["script"].seconds / took["bare"].seconds, 90)
    for name in "mortal-wounds", "death-saves", "negative-hp", "traits", "body-parts":
        report(f"{name}, its seconds over the 0.8 that srd5 may take", odds[name]["seconds"] / 0.8, 3)
        report(f"{name} against srd5", odds[name]["seconds"] / odds["srd5"]["seconds"])
        report(f"{name}, the whole call in bare starts", took[name].seconds / took["bare"].seconds, 270)
    widest = Chance.sampled(odds["body-parts"]["samples"] // 2, odds["body-parts"]["samples"])
    report("body-parts, its widest interval", 50 * (widest.high - widest.low), 2, " points each way")
    for_a_fight = {name: odds[name]["seconds"] / odds[name]["samples"] for name in ("ten times", "srd5")}
    report("Ten times the creatures", for_a_fight["ten times"] / for_a_fight["srd5"], 30)
    report("Ten times the creatures, peak memory", took["ten times"].megabytes, 500, " MB")


if __name__ == "__main__":
    compile_as_an_install_does()
    with tempfile.TemporaryDirectory() as scratch:
        main(options(__doc__, rounds=5).rounds, Path(scratch))
