"""What fits on the Fight page, what it offers, and what axe finds."""

import pytest
from looks import assert_accessible, assert_fit_for_a_finger, assert_fits, assert_no_syntax
from playwright.sync_api import expect

from bloodied.engine.registry import system_ids

CROWDS = {
    "body-parts": ["add Wolf hp=20 count=4", "Ogre 25 torso", "Dov 17 torso", "Wolf4 8 torso", "Bryn 6"],
    "death-saves": ["add Wolf hp=20 count=4", "Dov 33 fire rolls=8", "Ogre 30 cold", "g1 2", "Eda 9 fire"],
    "mortal-wounds": ["add Wolf con=12 spirit=8 hp=20 count=4", "Kara 44", "Bryn 22 nonlethal", "g1 4", "turn Kara"],
    "negative-hp": ["add Wolf hp=20 wis=8 count=4", "Albert 9 rolls=19", "Boar 19", "n1 3", "Cora 22"],
    "srd5": ["add Wolf hp=20 count=4", "Dov 40 fire", "Wight 30 cold", "Wolf1 2", "Troll 90 fire", "turn Dov"],
}


@pytest.mark.parametrize("system", system_ids())
def test_twelve_are_in_view_in_plain_words(serve, system):
    table = serve(system, *CROWDS[system], "marker Lair initiative=20", "add Rat hp=1 minion", "kill Rat")
    gm = table.gm()
    asked = next(iter(table.campaign.view().questions))
    expect(gm.locator(".turn:not(.marker)")).to_have_count(12)
    gm.locator(".name", has_text=asked).click()
    expect(gm.locator("#about .now-buttons")).to_be_visible()
    assert_fits(gm, "html, #turns, #panel, #owed > [data-current]")
    assert_no_syntax(gm.locator("main"))
    assert_accessible(gm)


def test_its_dialogs_are_accessible_and_offer_only_what_applies(serve):
    gm = serve("mortal-wounds").gm()
    gm.click("[data-name=Bryn] .who")
    expect(gm.locator("#about .now-buttons")).to_be_visible()
    assert gm.locator("#about .now-buttons button").count() <= 4
    for opener in "text=All actions…", "#about >> text=Condition", "#about >> text=Effect", "#tools >> text=Initiative":
        gm.click(opener)
        expect(gm.locator("dialog")).to_be_visible()
        assert not {"Revive", "Rejoin", "Wake", "First"} & set(
            gm.locator("dialog").inner_text().replace("…", "").split()
        )
        gm.locator("dialog details").evaluate_all("all => all.forEach((each) => (each.open = true))")
        assert_no_syntax(gm.locator("dialog"))
        assert_accessible(gm, "dialog")
        gm.keyboard.press("Escape")


@pytest.mark.parametrize("device", ["tablet", "phone"])
def test_a_hit_and_a_roll_by_touch_with_their_results_in_view(serve, device):
    table = serve("srd5", "Eda 27", "turn Eda")
    gm = table.gm(device=device)
    assert_fit_for_a_finger(gm)
    gm.tap("[data-name=Wight] .who")
    gm.tap("#hit [data-keypad]")
    gm.tap('#keypad [data-digit="6"]')  # It is for the creature that was tapped, though a roll is owed.
    gm.tap("#hit [data-keypad]")
    gm.tap("button[data-type=fire]")
    expect(gm.locator(".preview")).to_contain_text("45 → 39 HP")
    for each in ".preview", "#hit .hurt", "#owed .answer":
        expect(gm.locator(each)).to_be_in_viewport(ratio=1)
    assert_fit_for_a_finger(gm, "#panel")
    assert_fits(gm)
    gm.tap("#hit .hurt")
    result = gm.locator("#toast" if device == "phone" else "#latest li >> nth=0")
    expect(result).to_contain_text("45 → 39 HP")
    expect(result).to_be_in_viewport(ratio=1)
    gm.get_by_role("button", name="Pick the face…").tap()
    gm.get_by_role("button", name="12", exact=True).tap()
    expect(result).to_contain_text("success")


def test_a_low_screen_and_a_phone_on_its_side_keep_what_matters_in_view(serve):
    table = serve("srd5", "Zombie1 99 radiant")
    gm = table.gm()
    gm.set_viewport_size({"width": 1366, "height": 650})
    gm.click("[data-name=Troll] .who")
    expect(gm.locator(".attacks .btn", has_text="Claw +7")).to_be_in_viewport(ratio=1)
    phone = table.gm(device="phone")
    phone.get_by_role("button", name="Hit several").tap()
    for name in "Wight", "Zombie2":
        phone.tap(f"[data-name={name}] .who")
    expect(phone.locator("[data-name=Bryn]")).to_be_in_viewport(ratio=1)
    phone.get_by_role("button", name="Go on").tap()
    expect(phone.locator("#targets li")).to_have_count(2)
    phone.set_viewport_size({"width": 844, "height": 390})
    assert phone.locator("#turns").bounding_box()["height"] > 4 * 62
