"""A form changes what was changed in it and nothing else, however unlike the selected creatures are."""

import re

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from bloodied import system_ids

# Two players and a foe, with different HP, sheets, notes and secrecy. Each rolls for itself.
SHEETS = {
    "srd5": ("hit-dice=3d8", "resist=fire con-mod=2 hit-dice=2d6", "death-saves immune=cold hit-dice=9d12"),
    "death-saves": ("armor=3 might=2", "might=1 con-mod=2", "might=5 death-saves=4"),
    "body-parts": ("race=2", "armor=light protection=1", "history=3 armor=heavy"),
    "negative-hp": ("wis=12", "wis=18 ap=4", "int=9 level=3"),
    "mortal-wounds": ("con=14 spirit=9 mana=2", "con=9 spirit=12 dr=natural:1 mana=3", "con=20 spirit=8 mana=1"),
}
FOR_ALL = {
    "condition": ({"label": "Hexed"}, "Hexed"),
    "initiative": ({"score": "7"}, "7"),
    "heal": ({"amount": "1"}, "1"),
    "revive": ({"hp": "2"}, "hp=2", "kill all"),
}
# For each form: what is filled in, the same as it would be typed, and whatever makes the verb apply.
FORMS = {
    "srd5": {
        "damage": ({"amount": "1d4 + 2", "type": "fire"}, "1d4+2 fire"),
        "temp": ({"amount": "4"}, "4"),
        "aid": ({"total": "12"}, "total=12", "set all hp=0"),
        "rest": ({"length": "short"}, "short"),
        "fall": ({"height": "10 ft"}, "10ft"),
        "effect": ({"label": "Aid", "by": "Bo"}, "Aid by=Bo", "concentrate Bo Aid"),
        "dispel": ({"label": "Rage"}, "Rage", "effect all Rage"),
        "concentrate": ({"label": "Bless"}, "Bless"),
        "spend": ({"count": "2"}, "2", "rest all short"),
        "drain": ({"amount": "3"}, "3"),
        "exhaust": ({"levels": "2"}, "2"),
        "restore": ({"what": "drain"}, "drain", "drain all 2"),
        "level-up": ({"average": True}, "average"),
    },
    "death-saves": {
        "damage": ({"amount": "2"}, "2"),
        "aid": ({"total": "30"}, "total=30", "set all hp=0"),
        "repair": ({"amount": "1"}, "1", "set all armor=0"),
        "spend": ({"pool": "might"}, "might"),
        "regain": ({"pool": "might"}, "might", "set all might=0"),
        "rest": ({"duration": "2 hours"}, "2h"),
        "sleep": ({"duration": "1h"}, "1h"),
        "level-up": ({"die": "d6"}, "die=d6"),
    },
    "body-parts": {
        "damage": ({"amount": "2"}, "2"),
        "fall": ({"height": "10 m"}, "10m"),
        "treat": ({"treatment": "skill"}, "skill"),
    },
    "negative-hp": {"damage": ({"amount": "2"}, "2"), "act": ({"cost": "3"}, "cost=3")},
    "mortal-wounds": {
        "damage": ({"amount": "3"}, "3"),
        "aid": ({"total": "20"}, "total=20", "set all hp=-1"),
        "act": ({"offensive": True}, "offensive", "set all hp=-1"),
        "effect": ({"label": "Ward"}, "Ward"),
        "dispel": ({"label": "Ward"}, "Ward", "effect all Ward"),
        "rest": ({"kind": "long"}, "long"),
        "wake": ({"level": "9"}, "level=9", "set all mortal-limit=3 knockouts=6 hp=1", "damage all 16 fire"),
        "spend": ({"resource": "mana"}, "mana"),
        "regain": ({"resource": "mana"}, "mana", "set all mana=0"),
        "attribute-damage": ({"attribute": "con", "amount": "1"}, "con 1"),
        "drain": ({"attribute": "spirit", "amount": "1"}, "spirit 1"),
        "restore": ({"what": "con"}, "con", "drain all con 2"),
    },
}
# The page offers each of these only once its form's setup has made it apply.
NOT_YET_OFFERED = {"aid", "revive", "repair", "regain", "dispel", "wake", "restore"}
every_system = pytest.mark.parametrize("system", system_ids())


class Screen:
    def __init__(self, serve, system, *commands):
        ann, bo, dragon = SHEETS[system]
        adding = (
            f"add Ann hp=18 {ann} player dice=auto",
            f'add Bo hp=31 {bo} player dice=auto hidden note="a spy"',
            f"add Dragon hp=178 {dragon} revealed",
        )
        self.table = serve(system, "remove all", *adding, "set all hp=15", *commands)
        self.campaign, self.gm = self.table.campaign, self.table.gm()
        self.dialog = self.gm.locator("#dialog")
        for name in "Ann", "Bo", "Dragon":
            self.gm.get_by_label(f"Select {name} too").click()
        expect(self.gm.locator("#half-" + self.campaign["Dragon"].id.replace(".", r"\."))).to_be_attached()

    def fill(self, address, values, button=".primary"):
        self.gm.locator(f'[data-dialog^="{address}"]').last.dispatch_event("click")
        expect(self.dialog).to_be_visible()  # Until then it holds the last form, which may have the same names.
        for name, value in values.items():
            control = self.dialog.locator(f'[name="{name}"]')
            if isinstance(value, bool):
                control.set_checked(value)
            elif control.evaluate("each => each.tagName") == "SELECT":
                control.select_option(value)
            else:
                control.fill(value)
        self.dialog.locator(button).click()

    def submit(self, address, values):
        self.fill(address, values)
        expect(self.dialog).to_be_hidden()

    def shown(self):
        """Every value on every card."""
        return {
            (card.name, key): value
            for card in self.campaign.view().creatures
            for key, value in {
                **{f"sheet {name}": text for name, text in card.sheet.items()},
                **card.facts,
                **{name: getattr(card.settings, name) for name in card.settings.__struct_fields__},
                "initiative": card.initiative,
                "routine": card.routine,
            }.items()
        }

    def changes(self, address, values):
        before = self.shown()
        self.submit(address, values)
        after = self.shown()
        return {key: after.get(key) for key in before | after if before.get(key) != after.get(key)}

    def after_typing(self, command):
        """The table that the command would leave. Undoing it keeps the same automatic dice for the form."""
        self.campaign.do(command)
        table = self.campaign.table()
        self.campaign.undo()
        return table


@every_system
def test_edit_changes_one_field_of_unlike_creatures_a_dead_one_among_them(serve, system):
    screen = Screen(serve, system, "kill Bo")
    edit = "/form?verb=set"
    assert screen.changes(edit, {"hidden": True}) == {("Ann", "hidden"): True, ("Dragon", "hidden"): True}
    assert screen.changes(edit, {"note": "a spy"}) == {("Ann", "note"): "a spy", ("Dragon", "note"): "a spy"}
    assert screen.changes(edit, {"dice": ""}) == {("Ann", "dice"): None, ("Bo", "dice"): None}
    assert screen.changes(edit, {"minion": True}) == {(name, "sheet minion"): "yes" for name in ("Ann", "Bo", "Dragon")}
    version = screen.campaign.version
    assert (screen.changes(edit, {}), screen.campaign.version) == ({}, version)


@every_system
def test_each_control_of_edit_and_options_is_sent_alone(serve, system):
    screen = Screen(serve, system)
    screen.gm.route("**/forms", lambda route: route.fulfill(json={"result": "kept open"}))
    for verb in "set", "option":
        screen.gm.locator(f'[data-dialog^="/form?verb={verb}"]').dispatch_event("click")
        expect(screen.dialog.locator(f"form[data-verb={verb}]")).to_be_visible()
        sent = screen.dialog.locator("form").evaluate(
            """async (form) => {
              form.insertAdjacentHTML("beforeend", "<div class=result></div>");
              const sent = [];
              for (const control of form.querySelectorAll("[name]")) {
                const { value, checked, indeterminate, selectedIndex } = control;
                if (control.type === "checkbox") control.click();
                else if (control.options) control.selectedIndex = (selectedIndex + 1) % control.length;
                else control.value += "1";
                const record = ({ detail }) => sent.push([control.name, Object.keys(detail.values)]);
                form.addEventListener("sent", record, { once: true });
                form.requestSubmit();
                while (form.hasAttribute("aria-busy")) await new Promise((done) => setTimeout(done));
                Object.assign(control, control.options ? { selectedIndex } : { value, checked, indeterminate });
              }
              return sent;
            }"""
        )
        assert sent and [keys for _, keys in sent] == [[name] for name, _ in sent]
        assert len({name for name, _ in sent}) == len(sent)
        screen.gm.keyboard.press("Escape")


@every_system
def test_every_verbs_form_does_what_typing_its_fields_does(serve, system):
    screen, forms = Screen(serve, system), FOR_ALL | FORMS[system]
    offered = screen.gm.locator('#about [data-dialog^="/form"]').evaluate_all(
        "all => all.map((each) => each.dataset.dialog.match(/verb=([^&]+)/)[1])"
    )
    later = NOT_YET_OFFERED | ({"spend"} if system == "srd5" else set())
    assert {*offered} == {"set", "action", "counter", *forms} - later
    for verb, (values, typed, *setup) in forms.items():
        for command in setup:
            screen.campaign.do(command)
        expected = screen.after_typing(f"{verb} Ann,Bo,Dragon {typed}")
        screen.submit(f"/form?verb={verb}&", values)
        assert (screen.campaign.table(), screen.campaign.log(1)[0].text.split()[0]) == (expected, verb)
        for _ in range(1 + len(setup)):
            screen.campaign.undo()


@every_system
def test_the_tables_own_forms(serve, system):
    screen = Screen(serve, system, "initiative all 5")
    campaign, bo = screen.campaign, screen.campaign["Bo"].id
    assert screen.changes("/initiative", {f"{bo} score": "9"}) == {("Bo", "initiative"): 9}

    expected = screen.after_typing("pass 10m")
    screen.submit("/form?verb=pass", {"duration": "10 minutes"})
    assert campaign.table() == expected

    expected = screen.after_typing("option round-seconds=10")
    screen.submit("/form?verb=option", {"round-seconds": "10"})
    assert campaign.table() == expected

    routine = {"srd5": {"rest": "none"}, "mortal-wounds": {"care": "3"}, "death-saves": {"sleep": "2h"}}
    routine |= {"body-parts": {"treatment": "skill"}, "negative-hp": {}}
    before = {card.name: card.routine for card in campaign.view().creatures}
    screen.fill("/days", {f"{bo} {name}": value for name, value in routine[system].items()})
    expect(screen.dialog.get_by_role("heading", name="Recap")).to_be_visible()
    changed = [card.name for card in campaign.view().creatures if card.routine != before[card.name]]
    assert changed == ["Bo"] * bool(routine[system])
    screen.gm.keyboard.press("Escape")

    sheet = dict(word.split("=") for word in SHEETS[system][0].split())
    assert {name for name, _ in screen.changes("/form?verb=add", {"name": "Imp", "hp": "2d4 + 20", **sheet})} == {"Imp"}
    assert 22 <= campaign["Imp"]["hp"] <= 30


def test_an_option_that_systems_share_changes_in_one(serve):
    screen = Screen(serve, "death-saves", "add Kara system=mortal-wounds con=9 spirit=9 hp=9")
    screen.submit("/form?verb=option", {"mortal-wounds.least-rest-healing": "2"})
    assert [each.least_rest_healing for each in screen.campaign.table().options.values()] == [0, 2]


def test_the_house_rules_editor_leaves_what_another_screen_has_changed(serve):
    screen = Screen(serve, "negative-hp")
    screen.gm.locator('[data-dialog="/house-rules"]').dispatch_event("click")
    editor = screen.gm.get_by_label("This campaign's rulings")
    editor.fill(editor.input_value().replace("# daily-healing = 0", "daily-healing = 2"))
    screen.campaign.do("option round-seconds=10")
    screen.gm.get_by_role("button", name="Show what would change").click()
    screen.gm.get_by_role("button", name="Apply from here on").click()
    expect(screen.dialog).to_be_hidden()
    table = screen.campaign.table()
    assert (table.scene.rulings.round_seconds, table.options["negative-hp"].daily_healing) == (10, 2)


def test_a_creature_to_be_added_hidden_stays_so_when_its_system_is_changed(serve):
    screen = Screen(serve, "death-saves")
    screen.gm.get_by_role("button", name="Add", exact=True).click()
    screen.dialog.locator("[name=name]").fill("Spy")
    screen.dialog.locator("[name=hidden]").check()
    screen.dialog.locator("[name=system]").select_option("srd5")
    expect(screen.dialog.locator("[name=hit-dice]")).to_be_visible()
    screen.dialog.locator("[name=hp]").fill("5")
    screen.gm.keyboard.press("Enter")
    expect(screen.dialog).to_be_hidden()
    assert screen.campaign["Spy"].settings == replace(screen.campaign["Ann"].settings, hidden=True, dice=None)


def test_a_template_shows_its_values_and_each_can_be_changed_back(serve):
    screen = Screen(serve, "srd5", "save Bo as=Spy")
    screen.gm.get_by_role("button", name="Add", exact=True).click()
    screen.dialog.locator("[name=name]").fill("Twin")
    screen.dialog.locator("[name=like]").fill("spy")
    expect(screen.dialog.locator("[name=resist]")).to_have_value("fire")
    screen.dialog.locator("[name=player]").uncheck()
    screen.dialog.locator("[name=con-mod]").fill("0")
    screen.dialog.locator("[name=resist]").fill("")
    screen.gm.keyboard.press("Enter")
    expect(screen.dialog).to_be_hidden()
    assert screen.campaign["Twin"].sheet == {"hp": "31", "hit-dice": "2d6"}

    screen.fill("/initiative", {screen.campaign["Ann"].id + " score": "12 3"})
    expect(screen.dialog.get_by_role("alert")).to_contain_text("12 3")


def test_a_type_deals_what_it_says_after_the_list_of_types_has_changed(serve):
    screen = Screen(serve, "mortal-wounds")
    screen.campaign.do("option energy-types=divine,cold,fire")
    expect(screen.gm.get_by_role("radio", name="divine")).to_be_attached()
    screen.gm.get_by_role("radio", name="fire").check()
    screen.gm.keyboard.type("2\n")
    expect(screen.gm.locator("#log h3").first).to_contain_text("2 fire")


def test_an_encounter_is_prepared_started_fought_and_cleared_with_the_mouse(serve):
    screen = Screen(serve, "srd5", "set Ann dice=ask")
    gm, campaign = screen.gm, screen.campaign
    screen.submit("/form?verb=add", {"name": "Orc", "hp": "9", "ac": "13", "alias": "Brute", "in": "Crypt"})
    gm.locator("#command").fill("encounters")
    gm.keyboard.press("Enter")
    screen.submit("/form?verb=action&in=Crypt", {"label": "Roar", "hit": "2 thunder", "uses": "2"})
    screen.submit("/encounters", {"edge": "start", "name": "Crypt"})
    screen.submit("/form?verb=marker", {"name": "Lair", "initiative": "20"})

    gm.locator("[data-name=Orc] .name").click()
    screen.submit("/form?verb=attack", {"target": ["Ann", "Bo"], "label": "Roar"})
    expect(gm.locator("[data-name=Orc]")).to_contain_text(re.compile(r"AC 13\s*Roar\s+●○"))
    assert [campaign[name]["hp"] for name in ("Ann", "Bo", "Dragon")] == [13, 13, 15]

    phone = screen.table.phone(gm, "Ann")
    screen.submit("/initiative", {"roll": True})
    phone.locator("#asked [name=faces]").first.fill("23")
    phone.get_by_role("button", name="Total").click()
    expect(phone.locator("#others h2").first).to_have_text("Ann")
    expect(phone.locator("#others")).to_contain_text("Brute")

    screen.submit("/encounters", {"clear": True})
    assert [card.name for card in campaign.view().cards] == ["Ann", "Bo"]


def test_a_monster_is_added_by_name_and_stays_that_monster_with_other_hp(serve):
    screen = Screen(serve, "srd5")
    screen.gm.get_by_role("button", name="Add", exact=True).click()
    screen.dialog.locator("[name=name]").fill("Ogre")
    expect(screen.dialog.locator("[name=hp]")).to_have_value("59")
    screen.dialog.locator("[name=hp]").fill("70")
    screen.gm.keyboard.press("Enter")
    expect(screen.dialog).to_be_hidden()
    assert (screen.campaign["Ogre"]["hp"], screen.campaign["Ogre"].stats.ac) == (70, 11)

    screen.gm.get_by_role("button", name="Add", exact=True).click()
    expect(screen.dialog).to_be_visible()
    screen.gm.keyboard.type("Cat")
    expect(screen.dialog.locator("[name=hp]")).to_have_value("2")
    screen.gm.keyboard.type("riona")
    expect(screen.dialog.locator("[name=hp]")).to_have_value("")
    screen.dialog.locator("[name=hp]").fill("30")
    screen.gm.keyboard.press("Enter")
    expect(screen.dialog).to_be_hidden()
    assert screen.campaign["Catriona"].sheet == {"hp": "30"}

    for name, control in ("Ghost", "player"), ("Scout", "shown-monster"):
        screen.gm.get_by_role("button", name="Add", exact=True).click()
        expect(screen.dialog).to_be_visible()
        screen.dialog.locator("[name=name]").fill(name)
        expect(screen.dialog.locator("[name=shown-monster]")).to_have_value(name)
        chosen = screen.dialog.locator(f"[name={control}]")
        chosen.check() if control == "player" else chosen.select_option("none")
        expect(screen.dialog.locator("[name=hp]")).to_have_value("")
        screen.dialog.locator("[name=hp]").fill("22")
        screen.gm.keyboard.press("Enter")
        expect(screen.dialog).to_be_hidden()
        assert (screen.campaign[name]["hp"], screen.campaign[name].stats.actions) == (22, ())
