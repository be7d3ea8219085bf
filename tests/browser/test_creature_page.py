"""Writing a creature with controls alone, and editing several at once."""

import re

from looks import assert_accessible, assert_fit_for_a_finger, assert_fits, assert_no_syntax
from msgspec.structs import replace
from playwright.sync_api import expect

from bloodied.engine.stat_blocks import CombatAction


def box(within, label):
    return within.get_by_role("textbox", name=label, exact=True)


def button(within, label):
    return within.get_by_role("button", name=label, exact=True)


def unfold(page, heading):
    page.locator("summary", has_text=heading).click()


def save(page, where=r"/(party|prepare)?([?#].*)?$"):
    page.click("#save")
    expect(page).to_have_url(re.compile(where))
    page.wait_for_selector("html[data-live]")


def test_a_character_is_added_with_no_syntax_and_a_hit_is_tried_first(serve):
    table = serve("mortal-wounds", sample=False)
    page = table.gm("creature?side=player")
    box(page, "Name").fill("Kara")
    page.click("#save")
    expect(page.locator("footer .error")).to_contain_text("Missing: Constitution, Spirit")
    assert_no_syntax(page.locator("main"))
    button(page, "Spirit: one more").click()
    expect(box(page, "Spirit")).to_have_value("10")
    expect(page.locator("footer .error")).to_be_empty()
    button(page, "Spirit: one more").hover()
    page.mouse.down()
    page.wait_for_function("() => document.querySelector('[name=spirit]').value >= 13")
    page.mouse.up()
    for label, number in ("Constitution", "14"), ("Spirit", "12"), ("HP multiplier", "4"):
        box(page, label).fill(number)
    expect(page.locator("#hp")).to_have_text("56 HPConstitution 14 × 4")
    row = page.locator(".defence").last
    for category, amount in ("Equipment", "2"), ("Material", "3"):
        button(page, "Add Damage Reduction").click()
        row.get_by_label("Category").select_option(label=category)
        box(row, "Amount").fill(amount)
    row.get_by_label("Bypassed by").select_option(label="Silver")
    page.fill("#trial-amount", "19")
    expect(page.locator("#trial .comes-to")).to_contain_text("56 → 42 HP")
    page.locator("#trial").get_by_label("Silver").check()
    expect(page.locator("#trial .comes-to")).to_contain_text("56 → 39 HP")
    expect(page.locator(".ladder li > :first-child")).to_have_text(["56", "42", "28", "14", "0", "−13", "−26"])

    button(page, "Add: Attack").click()  # It is left blank.
    button(page, "Add: Attack with a save").click()
    row = page.locator(".action").last
    for label, text in ("Name", "Flask"), ("Amount", "2d6"), ("DC", "13"):
        box(row, label).fill(text)
    for label, choice in ("Type", "Fire"), ("Ability", "Dexterity"), ("How often", "Limited uses"):
        row.get_by_role("combobox", name=label).select_option(label=choice)
    box(row, "Uses in an encounter").fill("2")
    box(row, "Targets").fill("3")
    assert_accessible(page)
    assert_fits(page)
    save(page, "/party$")
    kara = table.campaign["Kara"]
    assert (kara.player, kara["hp"], kara.sheet["dr"]) == (True, 56, "equipment:2,material:3/silver")
    assert kara.stats.actions == (CombatAction("Flask", "2d6 fire", save=("dex", 13), half=True, targets=3, uses=2),)
    table.campaign.undo()
    assert not table.campaign.view().creatures


def test_changing_the_system_loses_nothing_and_a_namesake_does_not_start_from_the_monster(serve):
    table = serve("srd5", sample=False)
    page = table.gm("creature?side=foe")
    box(page, "Name").fill("Troll")
    page.get_by_label("Player", exact=True).check()
    box(page, "Max HP").fill("31")
    button(page, "Add Resistance").click()
    page.locator(".defence select").select_option("cold")
    unfold(page, "What players see")
    page.get_by_label("Hidden").check()
    page.select_option("#system", "negative-hp")
    expect(box(page, "Wisdom")).to_be_visible()
    expect(box(page, "Max HP")).to_have_value("31")
    box(page, "Max HP").fill("32")
    page.select_option("#system", "srd5")
    expect(page.locator(".defence select")).to_have_value("cold")
    button(page, "Add, then another").click()
    expect(box(page, "Name")).to_have_value("")
    expect(page.get_by_label("Player", exact=True)).to_be_checked()
    troll = table.campaign["Troll"]
    assert troll.sheet == {"hp": "32", "resist": "cold", "player": "yes"}
    assert troll.settings.hidden and not troll.stats.actions

    button(page, "Start from a template…").click()
    page.get_by_label("Search templates and monsters").fill("wolf")
    page.keyboard.press("Enter")
    expect(box(page, "Max HP")).to_have_value("11")
    page.get_by_label("Foe").check()
    box(page, "How many").fill("2")
    save(page)
    assert [each.label for each in table.campaign["Wolf2"].stats.actions] == ["Bite"]


def test_an_edit_sends_only_what_changed_and_goes_back_to_where_it_began(serve):
    table = serve("srd5", "add Cora hp=30 player", "action Cora Bow 1d8 + 2 Piercing to-hit=4", sample=False)
    page, before = table.gm("history"), table.campaign["Cora"]
    page.evaluate("(id) => location.assign(`creature?id=${id}`)", before.id)
    page.wait_for_selector("html[data-live] #creature")
    unfold(page, "Dying and staying up")
    expect(page.get_by_role("checkbox", name="Death saves", exact=True)).to_have_count(0)
    expect(page.locator("[name=death-saves] option:checked")).to_have_text("Only a player's character")
    expect(page.locator(".ladder")).to_contain_text("death save")
    box(page, "To hit").fill("5")
    page.locator("[name=ac]").evaluate("(box) => (box.value = 'high')")
    table.campaign.do("Cora 7")
    expect(page.locator("[name=hp]")).to_have_value("23")
    button(page, "Cancel").click()
    button(page, "Keep editing").click()
    page.click("#save")
    expect(page.locator("footer .error")).to_have_text("AC: 'high' is not a whole number.")
    expect(page.locator("[name=ac]")).to_be_focused()
    page.fill("[name=ac]", "15")
    save(page, "/history$")
    cora = table.campaign["Cora"]
    assert (cora["hp"], cora.sheet) == (23, before.sheet)
    assert cora.stats == replace(before.stats, ac=15, actions=(replace(before.stats.actions[0], to_hit=5),))


def test_ac_is_in_the_first_row_an_address_names_a_field_and_the_fight_gets_its_selection_back(serve):
    table = serve("mortal-wounds", "add Kara con=14 spirit=12 multiplier=4", "action Kara Axe 1d8", sample=False)
    page, id = table.gm(), table.campaign["Kara"].id
    page.evaluate("(id) => location.assign(`creature?id=${id}#ac`)", id)
    expect(box(page, "AC")).to_be_focused()
    assert box(page, "AC").bounding_box()["y"] < page.locator("#field-name").bounding_box()["y"] + 10
    for name, focused in ("initiative-bonus", "#field-initiative-bonus"), ("actions", ".action [data-own=label]"):
        page.evaluate("(name) => location.replace(`#${name}`)", name)
        expect(page.locator(focused)).to_be_focused()
    save(page)
    expect(page.locator(".turn.selected")).to_contain_text("Kara")


def test_a_foe_made_in_prepare_is_kept_if_there_is_no_bestiary_but_replaces_no_template_unasked(serve):
    table = serve("death-saves", "template Rat hp=3", sample=False)
    page = table.gm("creature?side=foe&in=Cellar")
    box(page, "Name").fill("rat")
    expect(page.get_by_label("Also replace the template")).not_to_be_checked()
    box(page, "Name").fill("Bat")
    box(page, "Max HP").fill("4")
    save(page)
    assert list(table.campaign.table().templates) == ["rat", "bat"]


def test_the_attack_form_follows_the_action_and_sends_only_what_it_shows(serve):
    actions = "Sword 1d8 to-hit=5", "Fireball 2d6 fire save=dex:15 half", "Cure 1d8 heals"
    commands = "add Cora hp=30 ac=12 player", "add Orc hp=20 ac=13", *(f"action Cora {each}" for each in actions)
    table = serve("srd5", *commands, sample=False)
    page = table.gm()
    path = f"/form?verb=attack&ids={table.campaign['Cora'].id}"
    page.evaluate("async (path) => (await import('/static/dialogs.js')).openDialog(path)", path)
    dialog, action = page.locator("dialog"), page.locator("dialog [name=label]")
    dialog.get_by_label("Advantage", exact=True).check()
    action.select_option("Cure")
    expect(dialog.locator(".pill:visible")).to_have_text(["Cora", "Orc"])
    action.select_option("Fireball")
    expect(dialog.locator(".pill:visible")).to_have_text(["Orc", "Cora"])
    expect(dialog.get_by_label("Advantage", exact=True)).to_be_hidden()
    expect(dialog.locator(".rows-field:visible")).to_contain_text("damage dice first, and then the d20")
    dialog.get_by_role("checkbox", name="Orc").check()
    for face in "6", "4", "15":
        button(dialog, "Your own dice: add one").click()
        page.keyboard.type(face)
    button(dialog, "Attack").click()
    expect(dialog).to_be_hidden()
    assert table.campaign["Orc"]["hp"] == 20 - (6 + 4) // 2
    assert "advantage" not in str(table.campaign.log(1)[0]).lower()


def test_a_body_has_one_box_for_its_maximum_and_the_page_fits_a_phone(serve):
    table = serve("body-parts", "add Bram hp=40 race=5", "action Bram Axe 1d8 head chance=60", sample=False)
    page = table.gm(f"creature?id={table.campaign['Bram'].id}", "phone")
    page.locator("details").evaluate_all("(all) => all.forEach((each) => (each.open = true))")
    button(page, "Details of this action").click()
    expect(page.get_by_role("textbox", name=re.compile("(Max|Base) HP"))).to_have_count(1)
    assert_no_syntax(page.locator("main"))
    assert_fit_for_a_finger(page, "main")
    assert_fits(page, "html, #creature")
    box(page, "Base HP").fill("95")
    expect(page.locator("#hp b")).to_have_text("100 HP")
    save(page)
    assert table.campaign["Bram"]["max-hp"] == 100


def test_no_system_shows_syntax_or_sends_a_control_that_was_left_alone(serve):
    sheets = {
        "death-saves": "hp=9 size=large",
        "mortal-wounds": "con=9 spirit=9 multiplier=3 dr=natural:1,material:2/jade attributes=luck:3 weakness=fire",
        "negative-hp": "hp=9 wis=9 berserker",
        "srd5": "like=Werewolf hit-dice=2d8+1d6 relentless=7 resist=slashing/silver/magical",
    }
    table = serve("srd5", *(f"add {id} system={id} {sheet}" for id, sheet in sheets.items()), sample=False)
    page, version = table.gm("party"), table.campaign.version
    for id in sheets:
        page.evaluate("(id) => location.assign(`creature?id=${id}`)", table.campaign[id].id)
        page.wait_for_selector("html[data-live] #creature")
        page.locator("details").evaluate_all("(all) => all.forEach((each) => (each.open = true))")
        assert_no_syntax(page.locator("main"))
        save(page, "/party$")
    assert table.campaign.version == version


def test_ticking_hidden_for_several_changes_nothing_else(serve):
    commands = "add Wolf", "add Ogre revealed note=Hungry", "add Imp system=death-saves hp=5", "kill Wolf"
    table = serve("srd5", *commands, sample=False)
    before = table.campaign.table().creatures
    page = table.gm()
    page.evaluate("async (ids) => (await import('/static/selection.js')).choose(ids)", list(before))
    button(page, "Edit").click()
    dialog = page.locator("dialog")
    expect(dialog.get_by_label("Revealed")).to_have_js_property("indeterminate", True)
    expect(dialog.locator("[name=note]")).to_have_attribute("placeholder", "They differ")
    dialog.get_by_label("Hidden").check()
    button(dialog, "Save").click()
    expect(dialog).to_be_hidden()
    hidden = {id: replace(each, settings=replace(each.settings, hidden=True)) for id, each in before.items()}
    assert table.campaign.table().creatures == hidden
