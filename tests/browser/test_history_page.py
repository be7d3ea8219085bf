"""The log, fixing an entry, and recaps."""

import re

from looks import assert_accessible, assert_fit_for_a_finger, assert_fits, assert_no_syntax
from playwright.sync_api import expect

MIRA = "add Mira hp=20 wound-threshold=7 death-saves=1 player"


def fix(page, number):
    page.get_by_role("button", name=f"Fix entry {number}", exact=True).click()
    return page.locator("#dialog")


def confirm(dialog, label="Make this correction"):
    dialog.locator(".submit").get_by_role("button", name=label).click()
    expect(dialog).to_be_hidden()


def test_a_late_mistake_is_corrected_with_the_hit_builder_and_told_without_syntax(serve):
    # With two Wounds the Medicine roll needs 16, and with one 14 (DS-9).
    later = "Mira 6", "Mira 2", "aid Mira total=15", "turn Mira rolls=2"
    table = serve("death-saves", MIRA, "Mira 7 fire rolls=6", "Mira 8 rolls=3", *later, sample=False)
    gm = table.gm("history")
    expect(gm.locator("#entry-7").get_by_role("img", name="A death")).to_be_visible()

    dialog = fix(gm, 3)
    expect(dialog.get_by_label("Amount")).to_have_value("8")
    dialog.get_by_label("Amount").fill("5")
    expect(dialog.locator(".result")).to_contain_text("dead → 1 HP")
    expect(dialog.locator(".result")).to_contain_text("No longer needed: Death Saving Throw (2)")
    assert table.campaign["Mira"]["dead"]
    assert_no_syntax(dialog)
    assert_accessible(gm, "#dialog")
    confirm(dialog)

    assert (table.hp("Mira"), table.campaign["Mira"]["wounds"]) == (1, 1)
    expect(gm.locator("#entry-3")).to_contain_text("Corrected Mira takes 5 damage: 13 → 8 HP")
    expect(gm.get_by_role("img", name="A death")).to_have_count(0)
    assert not re.search(r"DS-\d|Void", gm.locator("#log").inner_text())
    assert_accessible(gm)
    gm.locator("#entry-3 .told").click()
    expect(dialog.locator(".remark")).to_contain_text("Entry 8 changed this to")
    expect(dialog.get_by_role("button", name="The rule DS-3").first).to_be_visible()
    dialog.get_by_role("button", name="Fix").click()
    expect(dialog.get_by_label("Amount")).to_have_value("5")


def test_fixing_a_correction_takes_back_the_correction_and_not_the_original(serve):
    table = serve("srd5", "add Ann hp=30", "Ann 4", "amend 2 Ann 9", sample=False)
    dialog = fix(table.gm(), 3)
    expect(dialog).to_contain_text("This is a correction of entry 2")
    expect(dialog.get_by_role("button", name="Strike it out")).to_have_count(0)
    expect(dialog.locator(".result")).to_contain_text("21 HP → 26 HP")
    confirm(dialog, "Take this correction back")
    assert table.hp("Ann") == 30 - 4


def test_a_preview_never_outlives_the_form_or_the_table_that_it_was_of(serve):
    table = serve("srd5", "add Ann hp=30", "add Bob hp=20", "Ann 4", sample=False)
    gm = table.gm()
    dialog, held = fix(gm, 3), []
    result, agree = dialog.locator(".result"), dialog.get_by_role("button", name="Make this correction")
    expect(agree).to_be_disabled()
    dialog.get_by_label("Amount").fill("6")
    expect(result).to_contain_text("26 HP → 24 HP")

    gm.route("**/correction-preview", lambda route: held.append(route), times=1)
    with gm.expect_request("**/correction-preview"):
        dialog.get_by_label("Bob", exact=True).check()
    expect(agree).to_be_disabled()
    dialog.get_by_label("Bob takes half").check()
    held[0].continue_()
    expect(result).to_contain_text("20 HP → 17 HP")

    table.campaign.do("Bob 10")
    expect(result).to_contain_text("10 HP → 7 HP")
    expect(dialog.get_by_role("alert")).to_contain_text("The table has changed")
    expect(dialog.get_by_label("Amount")).to_have_value("6")
    confirm(dialog)
    assert (table.hp("Ann"), table.hp("Bob")) == (30 - 6, 20 - 3 - 10)


def test_a_face_is_changed_and_a_forgotten_heal_is_put_in_on_a_phone(serve):
    table = serve("srd5", "add Ann hp=30 player", "Ann 30", "turn Ann", "roll Ann 3", "Ann 1", sample=False)
    gm = table.gm("history", "phone")
    assert_fits(gm)
    assert_fit_for_a_finger(gm, "main")
    dialog = fix(gm, 4)
    face = dialog.locator("#fix-faces input")
    expect(face).to_have_value("3")
    face.fill("12")
    confirm(dialog)
    assert (table.campaign["Ann"]["successes"], table.campaign["Ann"]["failures"]) == (1, 1)

    fix(gm, 5).get_by_role("button", name="Put a forgotten one before it").click()
    expect(dialog.locator(".result")).to_have_attribute("data-hint", re.compile("Fill this in"))
    dialog.get_by_label("What happened").select_option("heal")
    expect(dialog.locator("form")).to_have_attribute("data-verb", "heal")
    dialog.get_by_label("Amount").fill("8")
    assert_fit_for_a_finger(gm, "#dialog")
    confirm(dialog)
    assert table.hp("Ann") == 8 - 1


def test_a_typed_correction_is_a_last_resort_and_its_slips_are_told(serve):
    table = serve("srd5", "add Ann hp=30", "Ann 4", sample=False)
    dialog = fix(table.gm("history?who=1.1"), 2)
    command = dialog.get_by_label("The command")
    expect(command).to_be_hidden()
    dialog.get_by_text("Type it instead").click()
    command.fill("Nobody 5")
    expect(dialog.locator(".result")).to_contain_text("Nobody")
    expect(dialog.get_by_role("button", name="Make this correction")).to_be_disabled()
    command.fill("Ann 5")
    confirm(dialog)
    assert table.hp("Ann") == 30 - 5


def test_what_is_entered_outlasts_another_target_and_another_way_of_fixing_on_a_crowded_phone(serve):
    table = serve("body-parts", "add Ann hp=40", "add Rat hp=40 count=20", sample=False)
    table.campaign.apply_house_rules('body-parts.bodies.winged = ["head:20:head", "torso:50:torso", "wing:30:limb"]')
    table.campaign.do("add Wyrm hp=90 body=winged")
    table.campaign.do("Wyrm 4 wing")
    dialog = fix(table.gm("history", "phone"), 5)
    expect(dialog.get_by_role("radio", name="Wing")).to_be_checked()
    dialog.get_by_label("Amount").fill("6")
    dialog.get_by_label("Ann", exact=True).check()
    dialog.get_by_label("Wyrm", exact=True).uncheck()
    expect(dialog.get_by_role("radio", name="Wing")).to_have_count(0)
    dialog.get_by_role("radio", name="Torso").check()

    dialog.get_by_role("button", name="Strike it out").click()
    expect(dialog.locator("form")).to_have_attribute("data-action", "strike")
    dialog.get_by_role("button", name="Change it").click()
    expect(dialog.get_by_label("Amount")).to_have_value("6")
    expect(dialog.get_by_text("40 HP → 34 HP")).to_be_in_viewport()
    expect(dialog.get_by_role("button", name="Make this correction")).to_be_in_viewport(ratio=1)
    confirm(dialog)
    assert (table.hp("Ann"), table.hp("Wyrm")) == (40 - 6, 90)


def test_an_action_is_fixed_in_its_row_of_controls(serve):
    cast = "add Orc hp=9", "add Ann hp=30 ac=10", "action Orc Club 1d4+2 bludgeoning to-hit=4"
    table = serve("srd5", *cast, "attack Orc Ann rolls=10,3", sample=False)
    dialog = fix(table.gm("history"), 3)
    dialog.locator(".amount input.input").first.fill("1d4+5")
    confirm(dialog)
    assert table.hp("Ann") == 30 - (3 + 5)


def test_a_death_among_the_days_is_marked_and_the_players_recap_has_no_secret(serve):
    cast = "add Ann hp=30 player", 'add "*x* <b>" hp=9 player', "add Orc hp=10 death-saves", "add Lurker hp=7331 hidden"
    hits = "Ann 4", '"*x* <b>" 2', "Orc 10", "Lurker 1"
    table = serve("srd5", *cast, *hits, "days 2 rolls=2,2,2", sample=False)
    gm = table.gm("history")
    expect(gm.locator("#entry-9.fatal")).to_contain_text("2 days pass: Orc dies")
    gm.locator("#entry-9 .told").click()
    expect(gm.locator("#dialog li.fatal").get_by_role("img", name="A death")).to_be_visible()
    gm.keyboard.press("Escape")

    gm.get_by_role("link", name="The campaign").click()
    expect(gm.get_by_role("heading", name="*x* <b>")).to_be_visible()
    expect(gm.locator(".chip", has_text="Orc").get_by_role("img", name="A death")).to_be_visible()
    assert not re.search("Lurker|733", gm.content())
    with gm.expect_download() as saving:
        gm.get_by_role("link", name="Save as Markdown").click()
    assert "| Ann | 4 | 4 | 0 | 30/30 HP, unhurt |" in saving.value.path().read_text("utf-8")

    gm.get_by_role("link", name="Show the GM’s version").click()
    expect(gm.locator(".tally", has_text="Orc")).to_contain_text("Died")
    expect(gm.locator(".step", has_text="Orc").get_by_role("img", name="A death")).to_be_visible()
    expect(gm.get_by_role("img", name="Lurker’s HP went from 7331")).to_be_visible()
    assert_no_syntax(gm.locator("main"))
    assert_accessible(gm)
    gm.emulate_media(media="print")
    expect(gm.get_by_role("button", name="Print")).to_be_hidden()
