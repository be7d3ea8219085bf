"""What the creature page saves, for a new creature, one at the table, some that are prepared, and a template."""

import re

import pytest
import toy_systems
from msgspec.structs import replace

from bloodied import Campaign
from bloodied.engine.stat_blocks import CombatAction, NamedCounter
from bloodied.web.forms.controls import offered_for
from bloodied.web.pages.creature.drafts import Draft
from bloodied.web.pages.creature.groups import controls_of
from bloodied.web.pages.creature.saving import lines_for
from bloodied.web.pages.creature.subjects import subject_of

CLAW = {
    "system": "srd5",
    "own": {"label": "Claw", "how": "to-hit", "to-hit": "+4", "often": "2", "uses": "1"},
    "hit": {"amount": [["1d6+2", "slashing"], ["3", "fire"]], "tags": ["magical"], "drain": "no"},
}
AS_TYPED = CombatAction("Claw", "1d6+2 slashing + 3 fire tags=magical", to_hit=4, times=2)
RAGE = {"own": {"label": "Rage", "most": "3", "refill": "day"}}


@pytest.fixture
def table(serve_here, make_campaign):
    commands = "add Ogre\nadd Cora hp=20 player\nsave Ogre\nadd Wolf count=3 in=Crypt\nmarker Lair"
    return serve_here(make_campaign(commands, "srd5"))


def held(table):
    return table.host.session.campaign.table()


def named(table, name):
    return next(each for each in held(table).creatures.values() if each.name == name)


def save(table, query, values={}, **more):  # noqa: B006
    response = table.post("/creature-save", query=query, values=values, **more)
    assert response.status_code == 200, response.text


def test_adding_several_with_their_actions_and_a_template_is_one_entry_and_counts_once(table):
    before = held(table)
    for _ in range(2):
        values = {"name": "Ash, the Hound", "count": "2", "hp": "2d1+5", "hidden": "yes"}
        save(table, {"side": "foe"}, values, actions=[CLAW], counters=[RAGE], keep=True, id="one")
    template, second = held(table).templates["ash, the hound"], named(table, "Ash, the Hound2")
    assert len(held(table).creatures) == len(before.creatures) + 2
    assert (second.state.hp, second.settings.hidden, dict(template.fields)["hp"]) == (7, True, "2d1+5")
    assert second.stats.actions == template.stats.actions == (AS_TYPED,)
    assert second.stats.counters == template.stats.counters == (NamedCounter("Rage", 3, "day"),)
    table.do("undo")
    assert held(table) == before


def test_a_monster_is_changed_as_it_is_added_and_its_hp_can_be_rolled(table):
    gone = [{"was": "Bite", "removed": True}]
    save(table, {"side": "foe", "like": "Troll"}, {"regeneration": "", "ac": "", "minion": "yes"}, actions=gone)
    troll = named(table, "Troll")
    assert (troll.state.sheet.regeneration, troll.stats.ac, troll.state.sheet.minion) == (0, None, True)
    assert "Bite" not in [each.label for each in troll.stats.actions] and troll.stats.actions
    save(table, {"side": "foe", "like": "Troll"}, {"roll-hp": "yes"})
    assert [each.sides for each in table.host.session.campaign.log(1)[0].throws] == [10] * 8


def test_those_prepared_are_edited_together_and_keep_what_they_differ_in(table):
    table.do("set Wolf2 hp=30 in=Crypt")
    query = {"in": "Crypt", "who": "Wolf"}
    assert re.search(r'name="hp"[^>]*placeholder="Differ"', table.get("/creature-form", params=query).text)
    save(table, query, {"count": "4", "ac": "19"}, actions=[{"was": "Bite", **CLAW}])
    wolves = held(table).prepared["crypt"].creatures
    assert [dict(each.fields)["hp"] for each in wolves] == ["11", "30", "11", "11"]
    assert {(each.stats.ac, each.stats.actions) for each in wolves} == {(19, (AS_TYPED,))}
    save(table, {"side": "foe", "in": "Crypt"}, {"name": "Ogre", "hp": "5"}, actions=[CLAW])
    table.post("/creature-remove", query=query)
    assert [(each.name, each.stats.actions) for each in held(table).prepared["crypt"].creatures] == [
        ("Ogre", (AS_TYPED,))
    ]


def test_a_template_is_edited_renamed_and_deleted_without_touching_its_namesake_at_the_table(table):
    ogre, old = named(table, "Ogre"), held(table).templates["ogre"]
    save(table, {"template": "Ogre"}, {"hp": "70"}, actions=[CLAW])
    assert held(table).templates["ogre"].stats == replace(old.stats, actions=(*old.stats.actions, AS_TYPED))
    gone = [{"was": each.label, "removed": True} for each in (*old.stats.actions, AS_TYPED)]
    save(table, {"template": "Ogre"}, actions=gone)
    save(table, {"template": "Ogre"}, {"name": "Brute"})
    (brute,) = held(table).templates.values()
    assert (brute.name, dict(brute.fields), brute.stats.actions) == ("Brute", dict(old.fields) | {"hp": "70"}, ())
    assert "already" in table.post("/creature-save", query={"template": "yes"}, values={"name": "brute"}).text
    table.post("/creature-remove", query={"template": "Brute"})
    assert not held(table).templates and named(table, "Ogre") == ogre


def test_a_renamed_action_keeps_its_place_unless_that_would_restore_a_use(table):
    table.do("action Ogre Roar 1 thunder uses=1")
    query = {"id": named(table, "Ogre").id}
    first, *others = (each.label for each in named(table, "Ogre").stats.actions)
    save(table, query, actions=[{"was": first, **CLAW}])
    assert [each.label for each in named(table, "Ogre").stats.actions] == ["Claw", *others]
    table.do("attack Ogre Cora Roar")
    used = named(table, "Ogre").used
    save(table, query, actions=[CLAW | {"was": "Claw", "own": CLAW["own"] | {"label": "Fist"}}])
    assert used and named(table, "Ogre").used == used


def test_a_refusal_names_the_field_by_its_label_and_saves_nothing(table):
    before = held(table)
    for more, expected in (
        ({"values": {"name": ""}}, "Name:"),
        ({"values": {"name": "Ogre"}}, "There is already a creature called 'Ogre'."),
        ({"values": {"con-mod": "x"}}, "Constitution modifier: 'x' is not a whole number."),
        ({"values": {"max-hit-dice": [["3", ""]]}}, "Hit Dice: Give the die too."),
        ({"values": {"hp": "21"}}, "cannot be above the maximum of 20."),
        ({"actions": [CLAW, CLAW]}, "Two actions are called 'Claw'."),
        ({"actions": [CLAW | {"hit": {"amount": [["", ""]]}}]}, "The action 'Claw': Give an amount."),
        ({"actions": [CLAW | {"own": CLAW["own"] | {"to-hit": ""}}]}, "The action 'Claw': Fill in “To hit”"),
        ({"counters": [{"own": {"label": "Ki", "most": "0"}}]}, "The counter 'Ki': How many: 0 is too low"),
    ):
        error = table.post("/creature-save", query={"id": named(table, "Cora").id}, **more).json()["error"]
        assert expected in error and "=" not in error
    assert held(table) == before


def test_an_address_that_leads_nowhere_says_why_and_players_are_kept_out(table):
    for query, expected in (
        ("id=9.9", "has left the table"),
        ("template=Imp", "no template called"),
        ("in=Crypt&who=Imp", "In Crypt"),
        ("side=foe&like=Trol", "Did you mean"),
        (f"id={named(table, 'Lair').id}", "Edit the marker"),
    ):
        assert expected in table.get(f"/creature?{query}").text
    for path in "/creature-save", "/creature-preview", "/creature-remove", "/creature-templates":
        assert table.post(path, table.shared, query={"id": named(table, "Ogre").id}).status_code == 403


def test_the_preview_is_not_held_up_by_an_owed_roll_or_a_half_filled_row(table):
    for command in "concentrate Cora Bless", "damage Cora 2":
        table.do(command)
    assert named(table, "Cora").open_question  # The hit itself waits for the roll.
    before, values = held(table), {"resist": [["fire", []]], "max-hit-dice": [["3", ""]]}
    trial = {"amount": "9", "type": "fire"}
    parts = table.post("/creature-preview", query={"id": named(table, "Cora").id}, values=values, trial=trial).json()
    assert "20 → 16 HP" in parts["parts"]["trial"] and "Give the die too" in parts["parts"]["picture"]
    assert held(table) == before


def test_a_plug_in_that_declares_nothing_has_a_working_page(monkeypatch, serve_here, make_campaign):
    table = serve_here(make_campaign("", toy_systems.register(monkeypatch, toy_systems.toy())))
    assert 'name="hp"' in table.get("/creature?side=foe").text
    save(table, {"side": "foe"}, {"name": "Toy", "hp": "12"})
    assert 'data-tries="amount"' in table.get(f"/creature?id={named(table, 'Toy').id}").text


def test_unlike_systems_share_only_the_controls_that_mean_the_same(table):
    save(table, {"system": "mortal-wounds"}, {"name": "Kara", "con": "9", "spirit": "9", "multiplier": "3"})
    table.do("kill Ogre")

    def controls(*names):
        return set(re.findall(r'name="([^"]+)"', table.get("/edit?ids=" + "+".join(map(table.id_of, names))).text))

    assert {"hp", "temp", "ac", "hidden"} <= controls("Kara", "Ogre")
    assert not {"resist", "save-bonus", "con", "name"} & controls("Kara", "Ogre")
    assert controls("Kara", "Ogre", "Lair") == {"hidden", "alias", "note", "initiative-bonus"}
    assert controls("Lair") == {"name", "hidden", "alias", "note", "initiative-bonus"}
    ids = list(map(table.id_of, ("Kara", "Ogre", "Lair")))
    table.post("/forms", verb="set", targets=ids, values={"note": "Asleep", "initiative-bonus": "2"})
    assert {(it.settings.note, it.stats.initiative_bonus) for it in map(held(table).creatures.get, ids)} == {
        ("Asleep", 2)
    }


@pytest.mark.parametrize("id", ["body-parts", "death-saves", "mortal-wounds", "negative-hp", "srd5"])
def test_each_control_is_sent_alone_and_its_own_value_changes_nothing(id):
    campaign = Campaign(id)
    campaign.add_sample()
    table = campaign.table()
    creature = next(each for each in table.creatures.values() if each.player and each.state.conscious)
    subject = subject_of(table, {"id": creature.id})
    for control in controls_of(subject.first, offered_for(table, creature)):
        (line,) = lines_for(campaign, subject, Draft({}, {control.name: control.value}))
        assert [each.key for each in line.args[2:]] == [control.name]
        assert campaign.try_together(table, [line])[1].creatures == table.creatures, control.name
