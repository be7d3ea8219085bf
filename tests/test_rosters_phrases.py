"""A roster may spell a word as the screens do."""

import pytest

from bloodied import Campaign
from bloodied.engine.registry import system_named
from bloodied.kit.fields import fields_of
from bloodied.language.line import Arg, Line
from bloodied.rosters.cells import as_typed


@pytest.mark.parametrize(
    ("system", "field", "cell", "typed"),
    [
        ("body-parts", "body", "Giant bat", "giant-bat"),
        ("death-saves", "size", "Very large", "very-large"),
        ("mortal-wounds", "dr", "material:5/Cold iron", "material:5/cold-iron"),
        ("mortal-wounds", "resist", "Black flame:5, cold:2", "black-flame:5, cold:2"),
        ("mortal-wounds", "weakness", "fire cold", "fire cold"),
        ("srd5", "resist", "fire cold", "fire cold"),
        ("srd5", "hp", "a great many", "a great many"),
    ],
)
def test_a_phrase_is_one_word_unless_it_lacks_a_comma(system, field, cell, typed):
    assert as_typed(fields_of(system_named(system).sheet)[field].kind, cell) == typed


def test_a_body_is_imported_by_the_name_that_the_screens_show():
    campaign = Campaign("body-parts", seed=1)
    campaign.do(Line((Arg("option"), Arg('{"giant-bat": "head:20:head,wing:80:limb"}', "bodies"))))
    campaign.import_roster(b"Name,HP,Body\nFlap,30,Giant bat\n")
    assert campaign["Flap"].sheet["body"] == "giant-bat"
