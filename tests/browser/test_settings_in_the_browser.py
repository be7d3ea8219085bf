"""House rules, imports and exports on the Settings page."""

from looks import assert_accessible, assert_fit_for_a_finger, assert_fits, assert_no_syntax
from playwright.sync_api import expect

from bloodied import check_house_rules


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose(page, label, text, name="file.csv"):
    data = text if isinstance(text, bytes) else text.encode()
    page.get_by_label(label, exact=True).set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})


def assert_asks_before_leaving(page):
    with page.expect_event("dialog") as asking:
        page.evaluate("setTimeout(() => location.reload())")
    assert asking.value.type == "beforeunload"
    asking.value.dismiss()


def test_a_wound_table_is_made_with_controls_and_outlasts_esc_and_leaving(serve):
    table = serve("death-saves", sample=False)
    gm = table.gm("settings")
    press(gm, "Add to the Wound Tables")
    gm.locator("dialog select").select_option("fire")
    wounds = [f"Burn, degree {face}" for face in range(1, 11)]
    for box, wound in zip(gm.locator("dialog li input").all(), wounds, strict=True):
        box.fill(wound)
    gm.evaluate("document.activeElement.blur()")
    for _ in range(3):
        gm.keyboard.press("Escape")
    assert_asks_before_leaving(gm)
    gm.locator("dialog").get_by_role("button", name="Save").click()
    expect(gm.locator("#toast")).to_contain_text("Wound Tables: fire added")
    expect(gm.locator(".tables")).to_contain_text("Burn, degree 1")
    assert table.campaign.table().options["death-saves"].wound_table == (("fire", tuple(wounds)),)
    assert_no_syntax(gm.locator("main"))
    assert_accessible(gm)


def test_typed_options_outlast_another_screens_change_and_go_into_the_file_and_only_they_are_saved(serve):
    table = serve("death-saves", sample=False)
    gm = table.gm("settings", "phone")
    gm.get_by_label("HP by Size: add one").click()
    gm.get_by_label("Size", exact=True).select_option("small")
    gm.get_by_label("HP", exact=True).fill("4")
    gm.get_by_label("Seconds in a round", exact=True).fill("10")
    table.campaign.do("option death-saves.least-rest-healing=2")
    expect(gm.get_by_label("Least HP from rest", exact=True)).to_have_value("2")
    expect(gm.locator("#unsaved")).to_have_text("2 unsaved changes")
    assert_fits(gm)
    assert_fit_for_a_finger(gm, "main")
    assert_asks_before_leaving(gm)
    with gm.expect_download() as saving:
        press(gm, "Save them as a file")
    text = saving.value.path().read_text("utf-8")
    assert check_house_rules(text) == {
        "round-seconds": "10",
        "death-saves.size-hp": "small:4",
        "death-saves.least-rest-healing": "2",
    }
    press(gm, "Save")
    expect(gm.locator("#toast")).to_contain_text("Seconds in a round: 6 → 10")
    expect(gm.locator("#unsaved")).to_be_empty()
    assert table.last == "option death-saves.size-hp=small:4 round-seconds=10"

    press(gm, "Undo")
    expect(gm.get_by_label("Seconds in a round", exact=True)).to_have_value("6")
    press(gm, "Load a file…")
    choose(gm, "A file of house rules", text.replace("round-seconds", "round-secnds"))
    expect(gm.locator("dialog .error")).to_contain_text("Did you mean")
    choose(gm, "A file of house rules", text)
    expect(gm.locator("dialog .result")).to_contain_text("HP by Size: none → small 4")
    press(gm, "Apply from here on")
    expect(gm.get_by_label("Seconds in a round", exact=True)).to_have_value("10")
    gm.get_by_label("Dark").check()
    gm.reload()
    gm.wait_for_selector("html[data-live]")
    expect(gm.get_by_label("Dark")).to_be_checked()
    expect(gm.locator("html")).to_have_css("color-scheme", "dark")


def test_a_file_is_mapped_and_filled_in_and_another_file_starts_afresh(serve):
    table = serve("mortal-wounds", sample=False)
    gm, roster = table.gm("settings"), "Name;Vigour;Con\r\nSøren;12/20;10\r\n".encode("cp1252")
    press(gm, "Import creatures…")
    choose(gm, "The file", "Name,Vigour\nOrc,9")
    gm.get_by_label("Vigour").select_option("ac")
    expect(gm.locator("dialog")).to_contain_text("Vigour as AC")
    choose(gm, "The file", roster, "party.csv")
    expect(gm.locator(".problems")).to_contain_text("Søren")
    expect(gm.locator("dialog")).to_contain_text("Left out: Vigour")
    assert_no_syntax(gm.locator("dialog"))
    assert_accessible(gm, "dialog")
    gm.get_by_label("Vigour").select_option("hp")
    gm.get_by_label("The party").check()
    gm.locator("[name='all.spirit']").fill("9")
    press(gm, "Import 1 creature")
    expect(gm.locator("#toast")).to_have_text("Imported 1 creature.")
    søren = table.campaign["Søren"]
    assert (søren["hp"], søren["max-hp"], søren.player) == (12, 20, True)


def test_the_rows_in_sight_are_the_ones_read_and_bad_ones_are_skipped_and_templates_export(serve):
    table = serve("srd5", sample=False)
    gm = table.gm("settings")
    press(gm, "Import creatures…")
    choose(gm, "The file", "Name,HP\nFiled,9")
    expect(gm.locator("dialog")).to_contain_text("Filed")
    gm.get_by_label("Pasted rows").check()
    expect(gm.get_by_label("The file", exact=True)).to_be_hidden()
    rows = [f"Orc {at},15 (2d8+6),13,16 (+3),cold" for at in range(12)]
    pasted = ["Name,HP,AC,Con,Resistances", *rows, "<b>Imp</b>,9,,,", "Shade,varies,,,"]
    gm.get_by_label("Rows from a spreadsheet").fill("\n".join(pasted))
    expect(gm.locator("dialog")).to_contain_text("Skipping the bad rows would import 13 creatures.")
    gm.get_by_label("Skip bad rows").check()
    values = gm.get_by_role("region", name="The values that were read").locator("tbody tr")
    expect(values.first.get_by_role("cell")).to_have_text(["15", "13", "+3", "2d8", "resists cold"])
    expect(values).to_have_count(8)
    gm.get_by_label("Show every row").check()
    expect(values.last.get_by_role("rowheader")).to_have_text("<b>Imp</b>")
    gm.get_by_label("Monsters for the bestiary").check()
    press(gm, "Import 13 templates")
    with gm.expect_download() as saving:
        gm.get_by_role("link", name="Export your own monsters").click()
    text = saving.value.path().read_text("utf-8-sig")
    assert "\nOrc 11,srd5," in text and "Filed" not in text and not table.campaign.view().creatures
