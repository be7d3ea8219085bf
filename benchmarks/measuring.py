"""What the benchmarks share. Rivals take turns within one run, and each figure is a median."""

import compileall
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import bloodied

PROGRAM = str(Path(sys.executable).with_name("bloodied"))


def compile_as_an_install_does():
    compileall.compile_dir(Path(bloodied.__file__).parent, quiet=1)


def process(*command):
    """Runs it. Returns its output and its peak memory in MB."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"Failed: {command}")
    return output, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def race(rounds, **rivals):
    """Each rival's median seconds."""
    times = {name: [] for name in rivals}
    for _ in range(rounds):
        for name, rival in rivals.items():
            start = time.perf_counter()
            rival()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(each) for name, each in times.items()}


def report(what, figure, target, unit="×"):
    print(f"{what}: {figure:.2f}{unit} (target at most {target}{unit}: {'met' if figure <= target else 'MISSED'})")
