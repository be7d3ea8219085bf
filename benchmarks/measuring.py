"""What the benchmarks share. Rivals take turns within one run, and each figure is a median."""

import argparse
import compileall
import io
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import bloodied

PROGRAM = str(Path(sys.executable).with_name("bloodied"))
OLD_COMMIT = "4f4c746"
"""Release 0.1.0, which the present code is measured against."""


class Cost(NamedTuple):
    output: str
    seconds: float
    cpu: float
    """Seconds of CPU time, with that of every descendant that was waited for."""
    megabytes: float
    """The peak of the largest process."""


def compile_as_an_install_does():
    compileall.compile_dir(Path(bloodied.__file__).parent, quiet=1)


def cost(*command, environment=None):
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True, env=environment) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"Failed: {command}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(output, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)


def process(*command):
    """Runs it. Returns its output and its peak memory in MB."""
    done = cost(*command)
    return done.output, done.megabytes


class Code:
    """One version of the source, which child processes import instead of whatever is installed."""

    def __init__(self, source, home):
        own = {"PYTHONPATH": source, "XDG_STATE_HOME": home / "state", "XDG_DATA_HOME": home / "data"}
        self.environment = os.environ | {name: str(path) for name, path in own.items()}
        compileall.compile_dir(source / "bloodied", quiet=1)
        imported = Path(self.python("-c", "import bloodied; print(bloodied.__file__)").output.strip())
        if imported.resolve() != (source / "bloodied" / "__init__.py").resolve():
            sys.exit(f"A child imports {imported}, and not the code in {source}.")

    def python(self, *arguments):
        return cost(sys.executable, *arguments, environment=self.environment)

    def program(self, *arguments):
        return self.python("-m", "bloodied", *arguments)


@contextmanager
def old_and_new():
    """Gives the old commit's code, the present code and a scratch folder. It needs the repository's history."""
    root = Path(__file__).resolve().parent.parent
    archive = subprocess.check_output(["git", "-C", root, "archive", OLD_COMMIT, "src"])
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        folder = Path(scratch)
        for member in filter(tarfile.TarInfo.isfile, tar):
            path = folder / "old-code" / member.name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(tar.extractfile(member).read())
        yield Code(folder / "old-code" / "src", folder), Code(Path(bloodied.__file__).parent.parent, folder), folder


def options(description, rounds, parts=()):
    """Reads `--rounds`, and the names of the parts to run if the benchmark has several."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--rounds", type=int, default=rounds, help=f"turns for each rival (default {rounds})")
    if parts:
        parser.add_argument("--only", nargs="+", choices=list(parts), default=list(parts), help="the parts to run")
    return parser.parse_args()


def in_turns(rounds, **rivals):
    """All that each rival returned."""
    results = {name: [] for name in rivals}
    for _ in range(rounds):
        for name, rival in rivals.items():
            results[name].append(rival())
    return results


def costs(rounds, **rivals):
    """Each rival returns a `Cost`. Gives its last output, its median times and its highest peak."""

    def typical(each):
        outputs, seconds, cpu, megabytes = zip(*each, strict=True)
        return Cost(outputs[-1], statistics.median(seconds), statistics.median(cpu), max(megabytes))

    return {name: typical(each) for name, each in in_turns(rounds, **rivals).items()}


def race(rounds, **rivals):
    """Each rival's median seconds."""
    times = {name: [] for name in rivals}
    for _ in range(rounds):
        for name, rival in rivals.items():
            start = time.perf_counter()
            rival()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(each) for name, each in times.items()}


def report(what, figure, target=None, unit="×", at_least=False):
    verdict = ""
    if target is not None:
        met = figure >= target if at_least else figure <= target
        verdict = f" (target at {'least' if at_least else 'most'} {target}{unit}: {'met' if met else 'MISSED'})"
    print(f"{what}: {figure:.2f}{unit}{verdict}", flush=True)
