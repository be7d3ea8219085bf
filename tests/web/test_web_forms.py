"""A verb's form asks only what applies to the creature."""

import pytest

from bloodied import Campaign
from bloodied.web.forms.verb_forms import form_for


@pytest.fixture
def controls(tmp_path):
    def made(system, commands, verb, **texts):
        with Campaign.new(tmp_path / f"{len(list(tmp_path.iterdir()))}.bloodied", system, seed=1) as campaign:
            for command in commands.split(";"):
                campaign.do(command)
            form = form_for(campaign.table(), verb, [campaign["Dov"].id], texts)
        return {each.name: each for group in form.groups.values() for each in group}

    return made


@pytest.mark.parametrize(
    ("system", "commands", "verb", "field", "choices", "chosen"),
    [
        ("death-saves", "add Dov hp=9 stamina=3", "spend", "pool", ["stamina"], "stamina"),
        ("death-saves", "add Dov hp=9 might=1 stamina=3", "regain", "pool", ["might", "stamina"], ""),
        ("mortal-wounds", "add Dov con=9 spirit=9 hp=9 mana=4", "spend", "resource", ["mana"], "mana"),
        ("srd5", "add Dov hp=9;exhaust Dov", "restore", "what", ["exhaustion"], "exhaustion"),
        ("srd5", "add Dov hp=9", "rest", "length", ["short", "long"], ""),
    ],
)
def test_a_short_required_menu_is_pills_of_what_the_creature_has(
    controls, system, commands, verb, field, choices, chosen
):
    control = controls(system, commands, verb)[field]
    assert (control.widget, list(dict(control.choices)), control.value) == ("pills", choices, chosen)


def test_a_repair_starts_from_what_would_fill_the_pool(controls):
    assert controls("death-saves", "add Dov hp=9 armor=10;Dov 7", "repair")["amount"].value == "7"


def test_a_flag_that_ends_something_is_shown_only_to_correct_it_or_take_a_counter_away(controls):
    for verb in "concentrate", "condition", "action", "counter":
        assert "off" not in controls("srd5", "add Dov hp=9", verb)
    assert "off" in controls("srd5", "add Dov hp=9", "concentrate", off="yes")
    assert "off" in controls("srd5", "add Dov hp=9;counter Dov Rage 2", "counter")


def test_a_dead_foe_is_not_offered_because_its_id_is_part_of_the_chosen_ones():
    campaign = Campaign("srd5")
    for command in "add Rat hp=1", "Rat 9", *(f"add Orc{number} hp=9" for number in range(8)), "add Dov hp=9":
        campaign.do(command)
    rat, dov = campaign["Rat"], campaign["Dov"]
    assert rat.dead and rat.id in dov.id
    form = form_for(campaign.table(), "condition", [dov.id], {"until": f"end:{dov.id}"})
    (until,) = (each for group in form.groups.values() for each in group if each.name == "until")
    assert f"end:{dov.id}" in dict(until.choices) and f"end:{rat.id}" not in dict(until.choices)


def test_the_reply_to_a_form_calls_a_systems_verb_by_its_title(serve_here, make_campaign):
    table = serve_here(make_campaign("add Dov hp=9 player", "srd5"))
    dov = table.host.session.campaign["Dov"].id
    assert table.post("/offered", target=dov, text="temp 4").json()["said"].startswith("Temp HP for Dov: 4.")
