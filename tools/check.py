"""Runs every check, in a virtual environment that it makes and fills. Arguments go to pytest."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
HAS_OWN_BROWSER = """
import os, playwright.sync_api
with playwright.sync_api.sync_playwright() as driver:
    found = os.path.exists(driver.chromium.executable_path)
raise SystemExit(not found)
"""


def run(tool, *arguments, folder=TOOLS):
    print("$", tool, *arguments, flush=True)
    if status := subprocess.run([Path(folder, tool), *arguments], cwd=ROOT).returncode:
        sys.exit(status)


def ensure_browser():
    """The browser tests fail without one."""
    if any(map(shutil.which, BROWSERS)) or not subprocess.run([TOOLS / "python", "-c", HAS_OWN_BROWSER]).returncode:
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        os.environ["DEBIAN_FRONTEND"] = "noninteractive"
        run("apt-get", "update", "-qq", folder="")
        run("apt-get", "install", "-qq", "--no-install-recommends", BROWSERS[0], "fonts-dejavu-core", folder="")
    else:
        run("playwright", "install", "chromium")


if not TOOLS.exists():
    venv.create(TOOLS.parent, with_pip=True)
run("python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", ".[dev]")
run("ruff", "check")
run("ruff", "format", "--check")
run("mypy")
run("lint-imports")
ensure_browser()
run("pytest", "-q", "-n", "auto", *sys.argv[1:])
