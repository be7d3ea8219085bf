"""Tables to test against, all on this computer's loopback address."""

import subprocess
import sys
from contextlib import ExitStack

import pytest
from served_tables import Served, in_a_thread, without_odds

from bloodied import Campaign
from bloodied.web.links import GM

FIGHT = """
add Cora hp=6 wound-threshold=10 player
add Dov hp=26 player
add Goblin hp=20 count=2
add Lurker hp=7331 hidden
"""


@pytest.fixture
def make_campaign(tmp_path_factory):
    """Makes a campaign file from lines of commands, and returns its path."""

    def make(commands=FIGHT, system="death-saves"):
        path = tmp_path_factory.mktemp("campaign") / "fight.bloodied"
        with Campaign.new(path, system, seed=1) as campaign, campaign.together():
            for command in commands.strip().splitlines():
                campaign.do(command.strip())
        return path

    return make


@pytest.fixture
def serve_here(monkeypatch):
    """Serves a campaign file from a thread, which starts far sooner than the program. Cards get no odds."""
    without_odds(monkeypatch)
    with ExitStack() as stack:

        def serve(path):
            host = stack.enter_context(in_a_thread(stack.enter_context(Campaign.open(path))))
            served = stack.enter_context(Served(host.link(GM), host.shared_link, path))
            served.host = host
            return served

        yield serve


@pytest.fixture
def table(serve_here, make_campaign):
    """Two players, two goblins and a hidden Lurker."""
    return serve_here(make_campaign())


@pytest.fixture
def run_program(tmp_path):
    """Starts `bloodied ARGUMENTS --port 0 --no-browser`. The result also has its `process`."""
    with ExitStack() as stack:

        def run(*arguments):
            process = subprocess.Popen(
                [sys.executable, "-m", "bloodied", *arguments, "--port", "0", "--no-browser"],
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
                cwd=tmp_path,
            )
            stack.enter_context(process)
            stack.callback(process.terminate)
            gm, shared = process.stdout.readline(), process.stdout.readline()
            assert gm.startswith("GM: ") and shared.startswith("Players: "), process.communicate()
            served = stack.enter_context(Served(gm.split()[1], shared.split()[1]))
            served.process = process
            return served

        yield run
