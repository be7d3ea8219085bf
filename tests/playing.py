"""Playing as a user would, through the library or the program."""

from click.testing import CliRunner

from bloodied import Campaign
from bloodied.cli import main


def played(system, *commands, seed=1, campaign=None):
    campaign = campaign or Campaign(system, seed=seed)
    for command in commands:
        campaign.do(command)
    return campaign


def call(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
