"""The example plug-in, installed in a folder of its own, and the program run beside it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bloodied.engine import registry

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


def forget():
    for cached in registry._entry_points, registry.system_named, registry.rules:
        cached.cache_clear()
    sys.modules.pop("bloodied_grit", None)


class Copy:
    """An installed copy of the example, on this process's path."""

    def __init__(self, folder):
        self.folder = folder

    def edit(self, file, old, new):
        path = self.folder / "bloodied_grit" / file
        text = path.read_text("utf-8")
        assert old in text
        path.unlink() if new is None else path.write_text(text.replace(old, new), "utf-8")
        forget()

    def uninstall(self):
        shutil.rmtree(self.folder)
        forget()


@pytest.fixture
def grit(site, tmp_path, monkeypatch):
    folder = shutil.copytree(site, tmp_path / "site", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.chdir(tmp_path)
    forget()
    yield Copy(folder)
    forget()
