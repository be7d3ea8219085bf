"""A control gives back the value that it was made from, in every system."""

import pytest
from msgspec.structs import replace

from bloodied import Campaign
from bloodied.engine.bestiaries import all_rows
from bloodied.engine.registry import system_named
from bloodied.engine.verbs import accepted_verbs
from bloodied.errors import Invalid
from bloodied.kit.fields import fields_of
from bloodied.language.line import Line
from bloodied.language.monsters import template_of
from bloodied.language.system_verbs import read_for
from bloodied.web.forms.controls import field_control, field_text
from bloodied.web.forms.filled_forms import args_for
from bloodied.web.pages.creature.rows import action_of, action_row, checked
from bloodied.web.pages.creature.subjects import of_creature

SYSTEMS = "body-parts", "death-saves", "mortal-wounds", "negative-hp", "srd5"
# Boxes that are ticked have no order of their own, so lists of words are in the order that a page offers them.
TEXTS = """
yes; no; 3; -2; 25%; fire; cold-iron; Some words; 2d6+3; 3d8+2d10; 1/4; 3r; 90m; 40ft; 12m; cold,fire; fire:5,cold:2;
dex:-1; dex:15; equipment:2,material:3/silver; natural,typed:2; fire,slashing/magical/silver; 7 slashing + 2d6 fire;
2d6 piercing precision; 1d8+2 + 3; fire:2d6
"""


def samples(field):
    """Each value that the field reads from one of the texts above, or from its own choices."""
    for text in (*TEXTS.split(";"), *field.kind.choices):
        try:
            yield field.parse(text.strip())
        except Invalid:
            continue


def through_its_control(field, value):
    return field_text(field, field_control(field, field.show(value)).value)


@pytest.mark.parametrize("id", SYSTEMS)
def test_every_field_of_a_creature_comes_back_from_its_control(id):
    campaign = Campaign(id)
    campaign.add_sample()
    creature = next(each for each in campaign.table().creatures.values() if not each.is_marker)
    for field in of_creature(creature).fields.values():
        values = list(samples(field))
        assert values, field.name
        for value in values:
            assert field.parse_or_clear(through_its_control(field, value)) == value, field.name


@pytest.mark.parametrize("id", SYSTEMS)
def test_every_verbs_form_does_what_typing_its_fields_does(id):
    system, compared = system_named(id), set()
    for verb, command in accepted_verbs(system).items():
        fields = fields_of(command)
        needed = {name: next(samples(field)) for name, field in fields.items() if field.required}
        for name, field in fields.items():
            for value in samples(field):
                given = needed | {name: value}
                try:
                    typed = command(**{fields[key].attribute: each for key, each in given.items()})
                except Invalid:  # These fields do not go together.
                    continue
                data = {key: field_control(fields[key], fields[key].show(each)).value for key, each in given.items()}
                assert read_for(system, verb, list(args_for(fields, data))) == typed, (verb, data)
                compared.add(verb)
    assert {"damage", "heal"} < compared


def through_its_row(action, system, old):
    row = action_row(action, [system], {})
    own, hit = ({each.name: each.value for each in controls} for controls in (row.own.values(), row.hit))
    return checked(action_of(own, hit, system, old), [system])


def assert_comes_back(action, system):
    """With its old self at hand, even the words are the same. Without, they mean the same."""
    assert through_its_row(action, system, action) == action
    afresh, verb = through_its_row(action, system, None), "heal" if action.heals else "damage"
    assert replace(afresh, words="") == replace(action, words="")
    assert read_for(system, verb, Line.parse(afresh.words).args) == read_for(
        system, verb, Line.parse(action.words).args
    )


def test_every_action_of_every_monster_comes_back_from_its_row():
    system = system_named("srd5")
    actions = {replace(it, label="A") for row in all_rows(system) for it in template_of(row).stats.actions}
    assert len(actions) > 500
    for action in actions:
        assert_comes_back(action, system)


@pytest.mark.parametrize(
    ("id", "typed"),
    [
        ("srd5", "5"),
        ("srd5", "2d6 to-hit=0 times=0"),
        ("srd5", "1d4 - 1 Fire + 3 + d6 cold tags=magical,silver,holy drain critical to-hit=-1 times=20"),
        ("srd5", "8d6 fire save=luck:15 half targets=3 recharge=5 times=0"),
        ("srd5", "2d8+3 heals quick uses=2 times=2"),
        ("mortal-wounds", "2d6 piercing precision + 3 fire ignore=natural,typed:2 min=2 crit=3 nonlethal chance=0"),
        ("mortal-wounds", "2d8 heals energy=negative over-max mundane"),
        ("body-parts", "1d8 + 2 left-arm ignore-armor chance=55%"),
        ("body-parts", "4 internal uses=1"),
        ("body-parts", "5 head heals"),
        ("death-saves", "1d6 sonic ignore-armor save=con:9"),
        ("negative-hp", "2d4kh1 to-hit=3 recharge=6"),
    ],
)
def test_an_action_that_was_typed_comes_back_from_its_row(id, typed):
    campaign = Campaign(id)
    campaign.do_together(["add Ann hp=9 minion", f'action Ann "Half 2" {typed}'])
    assert_comes_back(campaign["Ann"].stats.actions[0], system_named(id))
