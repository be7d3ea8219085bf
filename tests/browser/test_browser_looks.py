"""What fits, and what axe finds."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from bloodied.engine.registry import system_ids

CROWDS = {
    "body-parts": ["add Wolf hp=20 count=4", "Ogre 25 torso", "Dov 17 torso", "Wolf4 8 torso", "Bryn 6"],
    "death-saves": ["add Wolf hp=20 count=4", "Dov 33 fire rolls=8", "Ogre 30 cold", "g1 20", "Eda 9 fire"],
    "mortal-wounds": ["add Wolf con=12 spirit=8 hp=20 count=4", "Kara 44", "Bryn 22 nonlethal", "g1 40", "turn Kara"],
    "negative-hp": ["add Wolf hp=20 wis=8 count=4", "Albert 9 rolls=19", "Boar 19", "n1 30", "Cora 22"],
    "srd5": ["add Wolf hp=20 count=4", "Dov 40 fire", "Wight 30 cold", "Wolf1 20", "Troll 90 fire", "turn Dov"],
}
SPILLS = """(all) => all
  .filter((node) => node.scrollHeight > node.clientHeight + 1 || node.scrollWidth > node.clientWidth + 1)
  .map((node) => node.dataset.name ?? (node.id || node.tagName))"""


def assert_accessible(page, within=None):
    """The scheme changes only colours, so the second pass needs only the rule about them."""
    page.emulate_media(color_scheme="light")
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    for scheme, only in ("light", {}), ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]}):
        page.emulate_media(color_scheme=scheme)
        found = page.evaluate(
            "async ([within, options]) => (await axe.run(within ?? document, options)).violations",
            [within, {"resultTypes": ["violations"], **only}],
        )
        assert not [
            (scheme, each["id"], node["html"], node["failureSummary"])
            for each in found
            if each["impact"] in ("serious", "critical")
            for node in each["nodes"]
        ]


@pytest.mark.parametrize("system", system_ids())
def test_a_crowded_table_fits_and_is_accessible(serve, system):
    table = serve(system, *CROWDS[system])
    gm = table.gm()
    asked = next(card.name for card in table.campaign.view().creatures if card.question)
    expect(gm.locator("#cards .card")).to_have_count(12)
    expect(gm.get_by_role("button", name="Odds…")).to_have_count(0)
    assert not gm.locator("html, #cards, #cards .card").evaluate_all(SPILLS)

    gm.locator(".name", has_text=asked).click()
    expect(gm.locator("#about .verbs")).to_be_visible()
    expect(gm.locator("#log h3").first).to_be_in_viewport(ratio=1)
    assert_accessible(gm)
    phone = table.phone(gm, asked)
    phone.locator("#asked summary").click()
    assert_accessible(phone)
    assert phone.evaluate("document.documentElement.scrollWidth") == 390

    gm.set_viewport_size({"width": 390, "height": 800})
    assert not gm.locator("html, #cards .card").evaluate_all(SPILLS)


def test_dialogs_and_the_shared_screen_are_accessible(serve):
    table = serve("mortal-wounds", "Kara 44", "g1 40", "set Troll revealed")
    assert_accessible(table.visit(table.shared_link))
    gm = table.gm()
    gm.locator(".name", has_text="Kara").click()
    for opener in [
        "#log .rule",
        "#about >> text=Edit…",
        "#about >> text=Damage…",
        "nav >> text=Add",
        "nav >> text=Players",
    ]:
        gm.locator(opener).first.click()
        expect(gm.locator("dialog")).to_be_visible()
        assert_accessible(gm, "dialog")
        gm.keyboard.press("Escape")
    for item in gm.locator("#menu [data-dialog]").all():
        gm.get_by_role("button", name="More").click()
        item.click()
        expect(gm.locator("dialog")).to_be_visible()
        assert_accessible(gm, "dialog")
        gm.keyboard.press("Escape")


def test_a_downed_card_shows_its_odds_and_opens_their_chart(serve):
    gm = serve("mortal-wounds", "Kara 44").gm()
    odds = gm.locator("[data-name=Kara] .odds")
    expect(odds).to_contain_text("% to die")
    odds.click()
    chart = gm.locator("dialog .chart")
    expect(chart).to_be_visible()
    expect(chart).not_to_have_js_property("naturalWidth", 0)
    assert gm.locator("dialog tr").count() > 2
    assert_accessible(gm, "dialog")


def test_the_first_page_is_accessible_and_makes_a_sample_fight(serve):
    page = serve(None).gm()
    assert_accessible(page)
    page.locator("[name=system][value=death-saves]").check()
    page.get_by_role("button", name="Try a sample fight").click()
    expect(page.locator("#cards .card")).to_have_count(8)
    page.wait_for_load_state()
    page.get_by_role("button", name="Next turn").click()
    expect(page.locator(".whose")).to_contain_text("Ogre")
