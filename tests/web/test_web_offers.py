"""A form's menus follow the house rules, even before there is a creature."""

import pytest
from playing import played

from bloodied.engine.registry import system_named
from bloodied.kit.fields import fields_of
from bloodied.web.forms.controls import field_control, offered_for, offered_in

OOZE = '[body-parts.bodies]\nooze = ["core:100:head"]'


def sheet_field(system, name):
    return fields_of(system_named(system).sheet)[name]


def words(control):
    return [word for word, _ in control.choices]


@pytest.mark.parametrize(
    ("system", "rules", "name", "offered"),
    [
        ("body-parts", OOZE, "body", "humanoid ooze"),
        ("death-saves", "size-hp.titanic = 40", "size", "tiny small medium large huge gargantuan titanic"),
        ("mortal-wounds", 'energy-types = ["fire", "void"]', "healed-by", "positive fire void"),
    ],
)
def test_a_new_sheet_offers_the_gms_own_words(system, rules, name, offered):
    campaign = played(system)
    campaign.apply_house_rules(rules)
    control = field_control(sheet_field(system, name), None, offered_in(campaign.table(), system_named(system)))
    assert words(control) == offered.split()


def test_an_energy_that_a_house_rule_took_away_is_not_offered():
    table = played("mortal-wounds", "option energy-types=fire,void", "add Imp hp=3 minion").table()
    control = field_control(sheet_field("mortal-wounds", "resist"), None, offered_for(table, *table.creatures.values()))
    assert words(control.new_row.children[0]) == ["fire", "void"]


def test_a_kind_names_its_blank_choice():
    assert field_control(sheet_field("srd5", "death-saves")).hint == "Only a player's character"
