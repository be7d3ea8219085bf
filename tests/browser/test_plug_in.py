"""The example plug-in in the browser: installed, and then gone."""

from looks import assert_no_syntax
from playwright.sync_api import expect

from bloodied import Campaign


def test_a_fight_from_the_first_page(grit, serve):
    table = serve(None)
    gm = table.gm()
    gm.check('[name="system"][value="grit"]')
    gm.get_by_role("button", name="Try a sample fight").click()
    gm.wait_for_selector("html[data-live]")
    row = gm.locator("[data-name=Wren]")
    row.locator(".who").click()
    gm.keyboard.type("7")
    expect(gm.locator(".preview")).to_contain_text("7 → 0 HP")
    gm.keyboard.press("Enter")
    expect(row).to_contain_text("Dying")
    assert_no_syntax(gm.locator("main"))
    phone = table.phone("Wren")
    gm.fill("#command", "pass 1m")
    gm.press("#command", "Enter")
    expect(phone.locator("#asked")).to_contain_text("9 or more")
    phone.locator("#asked .pad button").nth(8).tap()
    for figure in row.locator(".hp b"), phone.locator("#brief .figure-hp b"):
        expect(figure).to_have_text("1")


def test_its_campaign_is_read_without_it(grit, serve):
    table = serve("grit")
    table.stop()
    grit.uninstall()
    table.start()
    gm, phone = table.gm(), table.phone("Wren")
    gm.click("[data-name=Wren] .who")
    for figure in gm.locator("[data-name=Wren] .hp b"), phone.locator("#vital .figure-hp b"):
        expect(figure).to_have_text("7")
    expect(gm.locator("#chosen")).to_contain_text("7 /12")
    expect(gm.locator("#latest")).to_contain_text("12 → 7 HP")
    why = "can be read but not played until its system grit is installed"
    expect(gm.locator("#warnings")).to_contain_text(why)
    gm.click("#next")
    expect(gm.locator("#toast")).to_contain_text(why)
    with Campaign.open(table.campaign.path) as campaign:
        assert campaign.view().turn == "Wren"
