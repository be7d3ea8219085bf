"""Races the exact solver against the old commit and two sets of icepool models, and checks that all agree."""

import json
import statistics
import sys
from pathlib import Path

from measuring import cost, in_turns, old_and_new, options, report

HERE = Path(__file__).with_name("odds")
HEADINGS = {"old": "Old commit", "icepool": "icepool", "reduced": "Reduced by hand"}


def measure(old, new, workload, rounds):
    """Each rival's median solving time in ms, and its peak memory in MB. Every solve is in a fresh process."""
    expected = json.loads((HERE / "answers.json").read_text())[workload.name]
    runs = in_turns(
        rounds,
        new=lambda: new.program("odds", "--json", workload),
        old=lambda: old.program("odds", "--json", workload),
        icepool=lambda: cost(sys.executable, "-B", HERE / "peer_icepool.py", workload),
        reduced=lambda: cost(sys.executable, "-B", HERE / "peer_icepool_reduced.py", workload),
    )
    ms, memory = {}, {}
    for name, each in runs.items():
        results = [json.loads(run.output) for run in each]
        if any(result["answers"] != expected for result in results):
            sys.exit(f"{name} is wrong on {workload.name}")
        ms[name] = 1000 * statistics.median(result["seconds"] for result in results)
        memory[name] = max(run.megabytes for run in each)
    return ms, memory


def main(old, new, rounds):
    print(f"| Workload | bloodied | {' | Speed-up | '.join(HEADINGS.values())} | Speed-up | Peak MB, in that order |")
    print("|---" * (3 + 2 * len(HEADINGS)) + "|")
    gains = []
    for workload in sorted(HERE.glob("[0-9]*.txt")):
        ms, memory = measure(old, new, workload, rounds)
        gains.append({name: ms[name] / ms["new"] for name in HEADINGS})
        rivals = " | ".join(f"{ms[name]:.1f} ms | {gain:.2f}×" for name, gain in gains[-1].items())
        peaks = ", ".join(f"{mb:.0f}" for mb in memory.values())
        print(f"| {workload.stem} | {ms['new']:.1f} ms | {rivals} | {peaks} |", flush=True)
    for name in HEADINGS:
        each = [gain[name] for gain in gains[1:]]
        what = f"Against {name}, workloads 2 to 7: least {min(each):.2f}×, geometric mean"
        report(what, statistics.geometric_mean(each), 4 if name == "icepool" else None, at_least=True)


if __name__ == "__main__":
    chosen = options(__doc__, rounds=7)
    with old_and_new() as (old_code, new_code, _):
        main(old_code, new_code, chosen.rounds)
