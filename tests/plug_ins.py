"""The example plug-in, installed in a folder of its own, and the program run beside it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parent.parent / "examples" / "bloodied-grit"


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """bloodied is on no registry, so pip must not look for the example's dependency."""
    target = tmp_path_factory.getbasetemp() / "grit-site"
    if not target.exists():
        pip = [sys.executable, "-m", "pip", "install", "-q", "--disable-pip-version-check"]
        subprocess.run([*pip, "--no-deps", "--target", target, EXAMPLE], check=True)
    return target


def python(site, *arguments):
    environment = os.environ | {"PYTHONPATH": str(site)}
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, encoding="utf-8")


def bloodied(site, *arguments):
    done = python(site, "-m", "bloodied", *arguments)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout
