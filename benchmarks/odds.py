"""Races the solver against two sets of icepool models, each in a fresh process, and checks that all agree."""

import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

from measuring import PROGRAM, compile_as_an_install_does, process

HERE = Path(__file__).with_name("odds")
ROUNDS = 7
RIVALS = {
    "bloodied": [PROGRAM, "odds", "--json"],
    "icepool": [sys.executable, "-B", str(HERE / "peer_icepool.py")],
    "reduced": [sys.executable, "-B", str(HERE / "peer_icepool_reduced.py")],
}


def measure(workload):
    """Each rival's median solving time in ms, and its peak memory in MB."""
    expected = json.loads((HERE / "answers.json").read_text())[workload.name]
    seconds, memory = {name: [] for name in RIVALS}, {}
    for _ in range(ROUNDS):
        for name, call in RIVALS.items():
            output, memory[name] = process(*call, str(workload))
            result = json.loads(output)
            if result["answers"] != expected:
                sys.exit(f"{name} is wrong on {workload.name}")
            seconds[name].append(result["seconds"])
    return {name: 1000 * statistics.median(each) for name, each in seconds.items()}, memory


def at_large(name, script):
    start = time.perf_counter()
    output, memory = process(*RIVALS["bloodied"], str(script))
    seconds, result = time.perf_counter() - start, json.loads(output)
    chances = [each for answer in result["answers"] for each in answer.get("spread", [answer])]
    widest = max(50 * (each.get("high", 0) - each.get("low", 0)) for each in chances)
    print(f"{name}: {result['method']}, ±{widest:.2f} points, {seconds:.1f} s, {memory:.0f} MB in its largest process")


def main():
    compile_as_an_install_does()
    print("| Workload | bloodied | icepool | Speed-up | Reduced by hand | Speed-up | Peak MB, in that order |")
    print("|---|---|---|---|---|---|---|")
    gains = []
    for workload in sorted(HERE.glob("[0-9]*.txt")):
        ms, memory = measure(workload)
        gains.append((ms["icepool"] / ms["bloodied"], ms["reduced"] / ms["bloodied"]))
        rivals = f"{ms['icepool']:.1f} ms | {gains[-1][0]:.2f}× | {ms['reduced']:.1f} ms | {gains[-1][1]:.2f}×"
        peaks = ", ".join(f"{mb:.0f}" for mb in memory.values())
        print(f"| {workload.stem} | {ms['bloodied']:.1f} ms | {rivals} | {peaks} |")
    for rival, each in zip(("icepool", "reduced"), zip(*gains[1:], strict=True), strict=True):
        mean = statistics.geometric_mean(each)
        print(f"Against {rival}, workloads 2 to 7: geometric mean {mean:.2f}×, least {min(each):.2f}×")
    with tempfile.TemporaryDirectory() as scratch:
        long = Path(scratch, "long.txt")
        long.write_text((HERE / "5-long-fight.txt").read_text().replace("repeat 20", "repeat 200"))
        at_large("Workload 5 with 200 rounds", long)
    at_large("Four players against six goblins", HERE / "melee.txt")


if __name__ == "__main__":
    main()
