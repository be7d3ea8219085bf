"""A correction follows only some creatures, and plays other writers' entries on top. Neither may change its result."""

from contextlib import suppress
from random import Random
from unittest.mock import patch

import pytest
from corrected_games import SEEDS, Game, Incomparable

from bloodied import Campaign, Refused, system_ids
from bloodied.campaign.corrections import amending
from bloodied.language.line import Line


def random_commands(system, seed):
    game = Game(system, seed, fights=seed % 4 == 1)
    with suppress(Incomparable):
        game.play(game.opening_moves())
    return [entry.text for entry in game.late.campaign.log()]


def any_correction(random, commands, last):
    """Most make no sense as a story, which is the point."""
    entry, command = random.randint(1, last), random.choice([each for each in commands if each != "undo"])
    return Line.parse(random.choice([f"strike {entry}", f"amend {entry} {command}", f"insert {entry} {command}"]))


def outcome(work_out):
    try:
        entry, slots = work_out().change
    except Refused as error:
        return str(error)
    return str(entry), slots


def check_shortcuts(system, seed):
    random, commands, campaign = Random(seed), random_commands(system, seed), Campaign(system, seed=seed)
    compared = 0
    for at in range(0, len(commands), 4):
        line, early = any_correction(random, commands, max(1, campaign.version)), None
        with suppress(Refused):
            early = amending.Correction(campaign._journal, line)
        for command in commands[at : at + 4]:
            with suppress(Refused):
                campaign.do(command)

        def afresh(line=line):
            return amending.Correction(campaign._journal, line)

        story = (system, seed, str(line), [entry.text for entry in campaign.log()])
        with patch.object(amending, "WIDENINGS", 0):
            following_everyone = outcome(afresh)
        assert outcome(afresh) == following_everyone, story
        if early:
            assert outcome(lambda early=early: (early.catch_up(), early)[1]) == following_everyone, story
            compared += 1
        if at > 12:
            with suppress(Refused):
                campaign.do(line)
    assert campaign.check() == campaign.version
    return compared


@pytest.mark.parametrize("system", system_ids())
def test_a_correction_comes_out_as_if_everyone_were_followed_from_the_start(system):
    assert sum(check_shortcuts(system, seed) for seed in range(SEEDS)) >= 2 * SEEDS
