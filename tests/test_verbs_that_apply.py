"""A screen may leave a verb out only if it could have done nothing."""

import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from bloodied import Campaign, Refused, system_ids
from bloodied.campaign.cards import card_of
from bloodied.conformance.random_player import Player
from bloodied.engine.dice_sources import SeededDice
from bloodied.engine.verbs import typed_verbs
from bloodied.language.line import Line
from bloodied.language.run import play_line


@pytest.mark.parametrize("system", system_ids())
def test_a_verb_that_does_not_apply_is_refused_or_changes_nothing(system):
    tried = 0
    for seed in range(8):
        player, dice = Player(system, seed), SeededDice(seed)
        table, opening = player.empty, player.opening()
        for entry in range(1, 150):
            line, before = Line.parse(opening.pop(0) if opening else player.command(table)), table
            with suppress(Refused):
                table = play_line(table, line, dice, entry).table
            for id, creature in before.creatures.items():
                aimed_at_it = line.verb in typed_verbs(creature.system) and line.args[1].text == creature.name
                if aimed_at_it and not card_of(creature, before).offers(line.verb):
                    tried += 1
                    assert table.creatures[id].state == creature.state, f"seed {seed}: {line}"
    assert tried > 20


def test_a_card_from_an_older_release_offers_every_verb(tmp_path):
    with Campaign.open(shutil.copy(Path(__file__).with_name("formats") / "1.bloodied", tmp_path)) as campaign:
        assert all(card.offers("aid") and card.offers("revive") for card in campaign.view().creatures)
