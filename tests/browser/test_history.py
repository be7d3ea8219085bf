"""Correcting an entry, letting days pass, and looking back."""

import re

from playwright.sync_api import expect
from test_browser_looks import assert_accessible


def from_the_menu(gm, label):
    gm.get_by_role("button", name="More").click()
    gm.locator("#menu").get_by_role("button", name=label).click()


def test_a_late_mistake_is_corrected_from_the_log(serve):
    table = serve("death-saves", "add Mira hp=20 wound-threshold=7 death-saves=1 player")
    do = table.campaign.do
    do("Mira 7 fire rolls=6")
    wrong = do("Mira 8 rolls=3").number
    # With two Wounds the Medicine roll needs 16, and with one 14 (DS-9).
    for command in "Mira 6", "Mira 2", "aid Mira total=15", "turn Mira rolls=2":
        do(command)
    assert table.card("Mira")["dead"]
    gm = table.gm()
    dialog = gm.locator("#dialog")

    gm.get_by_role("button", name=f"Correct entry {wrong}").click()
    command = dialog.get_by_label("The command")
    expect(command).to_have_value("Mira 8 rolls=3")
    command.fill("Nobody 5")
    command.press("Enter")
    expect(dialog.get_by_role("alert")).to_contain_text("Nobody")
    command.fill("Mira 5")
    command.press("Enter")
    expect(dialog.locator(".preview")).to_contain_text("dead → 1 HP")
    expect(dialog.locator(".preview")).to_contain_text(re.compile("Void.*Death Saving Throw"))
    assert table.card("Mira")["dead"]
    assert_accessible(gm, "#dialog")

    dialog.get_by_role("button", name="Make this correction").click()
    expect(dialog).to_be_hidden()
    assert (table.hp("Mira"), table.card("Mira")["wounds"]) == (1, 1)
    expect(gm.locator(f"#entry-{wrong}")).to_contain_text("Mira 8 rolls=3")
    expect(gm.locator(f"#entry-{wrong} .remark").first).to_contain_text("Mira 5")

    gm.get_by_role("button", name=f"Correct entry {wrong}").click()
    expect(command).to_have_value("Mira 5")
    dialog.get_by_label("Put a forgotten command before it").check()
    expect(command).to_have_value("")
    dialog.get_by_label("Strike it out").check()
    expect(command).to_be_disabled()
    dialog.get_by_role("button", name="Preview").click()
    expect(dialog.locator(".preview")).to_contain_text("1 HP → 5 HP")
    dialog.get_by_label("Change it").check()
    expect(command).to_have_value("Mira 5")
    expect(dialog.locator(".preview")).to_have_count(0)


def test_days_pass_by_the_form_and_are_told_with_a_chart(serve):
    table = serve("death-saves", "add Mira hp=30 player", "set Mira hp=2")
    gm = table.gm()
    dialog = gm.locator("#dialog")
    from_the_menu(gm, "Let days pass")
    dialog.get_by_label("Days", exact=True).fill("3")
    sleep = dialog.get_by_role("group", name="Mira").get_by_label("Sleep")
    sleep.fill("30h")
    sleep.press("Enter")
    expect(dialog.get_by_role("alert")).to_contain_text(re.compile("Mira.*more than a day"))
    sleep.fill("3h")
    assert_accessible(gm, "#dialog")
    dialog.get_by_role("button", name="Let them pass").click()

    # Three hours of sleep at 2 HP each (DS-12).
    expect(dialog.locator(".log p", has_text="Mira").locator(".day")).to_have_text(
        ["Day 1: 2 → 8 HP.", "Day 2: 8 → 14 HP.", "Day 3: 14 → 20 HP."]
    )
    expect(dialog.locator(".chart")).not_to_have_js_property("naturalWidth", 0)
    assert_accessible(gm, "#dialog")
    gm.keyboard.press("Escape")
    expect(gm.locator("#log li").first).to_contain_text("Day 3: 14 → 20 HP.")
    from_the_menu(gm, "Let days pass")
    expect(sleep).to_have_value("3h")


def test_a_condition_a_saved_recap_and_a_printed_party(serve):
    table = serve("death-saves", "Dov 20 fire rolls=8", "g1 20", 'add "*x* | <b>" hp=9 player', '"*x* | <b>" 2')
    gm = table.gm()
    dialog = gm.locator("#dialog")
    gm.locator(".name", has_text="Dov").click()
    gm.get_by_role("button", name="Condition…").click()
    dialog.get_by_label("Label").fill("Dazzled")
    dialog.get_by_label("Until").select_option("end:Ogre")
    assert_accessible(gm, "#dialog")
    dialog.get_by_role("button", name="Condition", exact=True).click()
    card = gm.locator(".card[data-name=Dov]")
    expect(card).to_contain_text("Dazzled")
    gm.get_by_role("button", name="Next turn").click()
    expect(gm.locator(".whose")).to_contain_text("Ogre")
    expect(card).to_contain_text("Dazzled")
    gm.get_by_role("button", name="Next turn").click()
    expect(card).not_to_contain_text("Dazzled")

    from_the_menu(gm, "Recap")
    expect(dialog.get_by_role("cell", name="*x* | <b>", exact=True)).to_be_visible()
    assert_accessible(gm, "#dialog")
    with gm.expect_download() as saving:
        dialog.get_by_role("link", name="Save as Markdown").click()
    assert saving.value.suggested_filename == "recap.md"
    assert "| Dov | 14 | 0 | 0 | 12/26 HP, ok |" in saving.value.path().read_text("utf-8")
    dialog.get_by_label("Of what").select_option("all")
    expect(dialog.get_by_role("heading", name="The campaign")).to_be_visible()
    gm.keyboard.press("Escape")

    with gm.context.expect_page() as opening:
        from_the_menu(gm, "The party, to print")
    party = opening.value
    expect(party.locator("tbody td:first-child")).to_have_text(["Cora", "Dov", "Eda", "*x* | <b>"])
    assert_accessible(party)
    assert len(re.findall(rb"/Type\s*/Page\b", party.pdf(format="A4"))) == 1
