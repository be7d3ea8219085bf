"""Rosters, templates and house rules in the browser."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def open_from_menu(gm, item):
    gm.get_by_role("button", name="More", exact=True).click()
    gm.get_by_role("button", name=item, exact=True).click()


def serious_faults(page):
    return [each["id"] for each in Axe().run(page).response["violations"] if each["impact"] in ("serious", "critical")]


def test_an_uploaded_roster_is_previewed_mapped_filled_in_and_imported(serve):
    table = serve("mortal-wounds")
    gm = table.gm()
    open_from_menu(gm, "Import and export")
    roster = "Name;Vigour;Con\r\nSøren;12/20;10\r\n".encode("cp1252")
    gm.get_by_label("A file").set_input_files({"name": "party.csv", "mimeType": "text/csv", "buffer": roster})
    expect(gm.locator("dialog")).to_contain_text("Line 2 (Søren): Give spirit= and multiplier= or hp=.")
    assert serious_faults(gm) == []
    gm.get_by_label("Vigour").select_option("hp")
    expect(gm.locator("dialog")).to_contain_text("Line 2 (Søren): Give spirit=.")
    gm.get_by_label("Spirit", exact=True).fill("9")
    gm.get_by_role("button", name="Preview again").click()
    gm.get_by_role("button", name="Import 1 creature").click()
    expect(gm.locator(".card", has_text="Søren")).to_contain_text("12/20")


def test_pasted_rows_become_templates_that_need_no_stats_and_export(serve):
    table = serve("negative-hp")
    gm = table.gm()
    open_from_menu(gm, "Import and export")
    gm.get_by_label("Or rows pasted").fill("Monster\tHP\tInt\nKobold\t4\t8")
    gm.get_by_label("As templates").check()
    gm.get_by_role("button", name="Import 1 template").click()
    expect(gm.locator("dialog")).to_be_hidden()
    gm.get_by_role("button", name="Add", exact=True).click()
    gm.locator("dialog [name=name]").fill("Kobold")
    gm.locator("dialog [name=count]").fill("2")
    gm.keyboard.press("Enter")
    expect(gm.locator(".card", has_text="Kobold2")).to_contain_text("4/4")
    open_from_menu(gm, "Import and export")
    with gm.expect_download() as saving:
        gm.get_by_role("link", name="the bestiary").click()
    assert saving.value.path().read_text("utf-8-sig") == "name,system,hp,int\nKobold,negative-hp,4,8\n"


def test_house_rules_are_edited_previewed_and_applied(serve):
    table = serve("negative-hp")
    gm = table.gm()
    open_from_menu(gm, "House rules")
    editor = gm.get_by_label("This campaign's rulings")
    editor.fill(editor.input_value().replace("# daily-healing = 0", "daily-heeling = 2"))
    gm.get_by_role("button", name="Show what would change").click()
    expect(gm.locator("dialog .error")).to_contain_text("Did you mean 'daily-healing'?")
    editor.fill(editor.input_value().replace("heeling", "healing"))
    gm.get_by_role("button", name="Show what would change").click()
    expect(gm.locator("dialog .result")).to_contain_text("negative-hp.daily-healing: 0 → 2")
    assert serious_faults(gm) == []
    gm.get_by_role("button", name="Apply from here on").click()
    expect(gm.locator("dialog")).to_be_hidden()
    table.campaign.pass_time("1d")
    assert table.campaign["Albert"]["hp"] == 7


def test_the_values_are_previewed_in_a_table_and_bad_rows_can_be_skipped(serve):
    table = serve("srd5")
    gm = table.gm()
    open_from_menu(gm, "Import and export")
    rows = [f"Orc {at},15 (2d8+6),13,16 (+3),cold" for at in range(12)]
    pasted = ["Name,HP,AC,Con,Resistances", *rows, "<b>Imp</b>,9,,,", "Shade,varies,,,"]
    gm.get_by_label("Or rows pasted").fill("\n".join(pasted))
    gm.get_by_role("button", name="Preview", exact=True).click()
    expect(gm.locator("dialog")).to_contain_text("Skipping the bad rows would import 13 creatures.")
    gm.get_by_label("Skip bad rows").check()
    values = gm.get_by_role("region", name="The values that were read").locator("tbody tr")
    expect(values.first.get_by_role("cell")).to_have_text(["15", "13", "+3", "2d8", "resists cold"])
    expect(values).to_have_count(8)
    gm.get_by_label("Show every row").check()
    expect(values.last.get_by_role("rowheader")).to_have_text("<b>Imp</b>")
    assert serious_faults(gm) == []
    gm.get_by_role("button", name="Import 13 creatures").click()
    expect(gm.locator(".card", has_text="Orc 11")).to_contain_text("15/15")
