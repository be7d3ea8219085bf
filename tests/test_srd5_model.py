"""Plays random srd5 games in bloodied and in an independent model, and compares every fact.

BLOODIED_SEEDS sets how many games are played in each edition.
"""

import os
import re

import pytest
from srd5_model.games import record
from srd5_model.shrinking import shrink

from bloodied import ExpectationFailed, Refused, run_script

SEEDS = int(os.environ.get("BLOODIED_SEEDS", "40"))


def disagreement(script):
    """The error that bloodied raises, if any."""
    try:
        run_script(script, strict=True)
        # In a strict run, a `refused` line also holds if the command merely lacks a face.
        run_script(script, seed=0)
    except (ExpectationFailed, Refused) as error:
        return error
    return None


def explain(script):
    error = disagreement(script)
    line = re.match(r"Line (\d+)", str(error))
    lines = script.splitlines()[: int(line[1]) if line else None]
    earlier = [each for each in lines[:-1] if not each.lstrip().startswith("expect")]
    return "\n".join([*earlier, lines[-1], "", str(error)])


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("edition", [2014, 2024])
def test_bloodied_agrees_with_the_model(edition, seed):
    recording = record(seed, edition)
    if disagreement(recording.script()):
        pytest.fail(explain(shrink(recording.moves, disagreement)), pytrace=False)
