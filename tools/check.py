"""Runs every check, in a virtual environment that it makes and fills. Arguments go to pytest."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")


def run(tool, *arguments):
    print("$", tool, *arguments, flush=True)
    if status := subprocess.run([TOOLS / tool, *arguments], cwd=ROOT).returncode:
        sys.exit(status)


if not TOOLS.exists():
    venv.create(TOOLS.parent, with_pip=True)
run("python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", ".[dev]")
run("ruff", "check")
run("ruff", "format", "--check")
run("mypy")
run("lint-imports")
run("pytest", "-q", "-n", "auto", *sys.argv[1:])
