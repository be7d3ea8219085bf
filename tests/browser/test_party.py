"""The Party page: rests, days, routines and the players' links."""

from looks import assert_accessible, assert_fit_for_a_finger, assert_fits, assert_no_syntax
from playwright.sync_api import expect


def card(page, name):
    return page.locator(f".character[data-name='{name}']")


def account(page, name):
    return page.locator(f".accounts > [data-name='{name}']")


def let_days_pass(page, count):
    page.locator("#days").get_by_role("textbox").fill(str(count))
    page.get_by_role("button", name=f"Let {count} days pass").click()


def test_one_who_is_dead_or_at_0_holds_up_no_rest_and_no_healing(serve):
    """A long rest restores all HP, but only to one who starts it with at least 1 (S5-8)."""
    party = [f"add {name} hp=20 player dice=auto" for name in ("Ann", "Bo", "Cy", "Di")]
    table = serve("srd5", *party, "Ann,Di 15", "kill Bo", "Cy 20", "set Cy stable=yes", sample=False)
    gm = table.gm("party")
    expect(gm.locator("#rests").get_by_label("Bo")).not_to_be_checked()
    gm.locator("#rests").get_by_label("Bo").check()
    gm.locator("#rests").get_by_label("Di").uncheck()
    gm.get_by_role("button", name="Long 8 hours").click()
    expect(account(gm, "Ann")).to_contain_text("5 → 20 HP")
    expect(account(gm, "Bo")).to_contain_text("Passed over. Already dead.")
    expect(account(gm, "Cy")).to_contain_text("Passed over. A long rest needs at least 1 HP.")
    expect(account(gm, "Di")).to_contain_text("Took no part.")
    assert_accessible(gm)

    gm.get_by_role("button", name="Undo").click()
    expect(card(gm, "Ann").locator(".total b")).to_have_text("5")
    gm.get_by_role("button", name="Hurt or heal them").click()
    gm.get_by_label("Amount").fill("4")
    gm.get_by_role("button", name="Heal", exact=True).click()
    expect(card(gm, "Ann").locator(".total b")).to_have_text("9")
    assert [table.hp(name) for name in ("Ann", "Cy", "Di")] == [9, 4, 5] and table.campaign["Bo"].dead


def test_no_time_passes_over_the_dying_until_the_gm_says_so(serve):
    table = serve("srd5", "add Ann hp=9 player", "add Bo hp=9 player", "Ann 9", sample=False)
    gm, version = table.gm("party"), table.campaign.version
    gm.locator("#days").get_by_role("textbox").press("Enter")
    expect(gm.locator("dialog")).to_contain_text("Ann is dying.")
    gm.keyboard.press("Escape")
    gm.get_by_role("button", name="Short 1 hour").click()
    expect(gm.get_by_role("group", name="Help for Ann")).to_be_visible()
    assert table.campaign.version == version
    gm.get_by_role("button", name="Let time pass anyway").press("Enter")
    expect(gm.locator("#fared")).to_contain_text("so far")
    assert table.campaign["Ann"].question and 3500 < table.campaign.view().time_kept <= 3600


def test_days_stop_before_a_death_and_then_mark_it_on_the_day_that_the_clock_showed(serve):
    """Severe and untreated, Wren loses a tenth of 100 HP in a day, which is all that is left (BP-11)."""
    wasting = "set Wren head=2 torso=3 right-arm=1 left-arm=1 right-leg=1 left-leg=1"
    table = serve("body-parts", "pass 2d1m23s", "add Wren hp=100 player", wasting, sample=False)
    gm = table.gm("party")
    expect(card(gm, "Wren").locator(".not-healing")).to_contain_text("Severe and untreated")
    let_days_pass(gm, 6)
    box = gm.get_by_role("group", name="Stopped time")
    expect(box).to_contain_text("Wren is about to die")
    expect(box).to_contain_text("About 5 days still to pass")
    expect(gm.locator("#fared")).to_contain_text("so far")
    expect(gm.locator("#clock b")).to_have_text("Day 4")
    assert_no_syntax(gm.locator("main"))
    box.locator(".answer").click()
    expect(box).to_have_count(0)
    assert not table.campaign["Wren"].dead

    gm.get_by_role("button", name="Undo").click()
    box.get_by_role("button", name="Go on, even to a death").click()
    expect(gm.locator(".died-on")).to_have_text("Wren died on Day 4.")
    expect(account(gm, "Wren").locator(".died")).to_contain_text("Day 4 Wren dies.")
    expect(gm.get_by_role("link", name="Recap and chart")).to_have_attribute("href", "history?recap=4")
    assert_no_syntax(gm.locator("main"))
    assert_accessible(gm, ".came")


def test_a_routine_saves_itself_and_the_card_says_when_it_heals_nothing(serve):
    """Each hour asleep gives 2 HP, and time alone gives none (DS-12)."""
    table = serve("death-saves", "add Ann hp=60 player", "add Orc hp=9", "set Ann hp=1", sample=False)
    gm = table.gm("party")
    ann = card(gm, "Ann")
    sleep = ann.get_by_role("group", name="Sleep").get_by_role("textbox")
    expect(ann.locator(".not-healing")).to_have_count(0)
    sleep.fill("0")
    table.campaign.do("condition Ann Prone")  # As from another screen.
    expect(ann).to_contain_text("Prone")
    expect(sleep).to_have_value("0")
    sleep.press("Enter")
    expect(ann.locator(".not-healing")).to_contain_text("no full hour of rest or sleep")
    gm.get_by_role("button", name="Undo").click()
    expect(sleep).to_have_value("8")

    sleep.fill("25")
    let_days_pass(gm, 2)
    expect(gm.locator("#days .error")).to_contain_text("more than a day")
    expect(sleep).to_have_value("25")
    assert table.campaign.view().clock == 0
    sleep.fill("3")
    let_days_pass(gm, 2)
    expect(account(gm, "Ann")).to_contain_text("1 → 13 HP")

    gm.get_by_role("button", name="Foes’ routines").click()
    gm.locator("dialog").get_by_role("group", name="Sleep").get_by_role("combobox").select_option("minutes")
    expect(gm.locator("#toast")).to_contain_text("8 minutes")
    assert table.campaign["Orc"].routine == "Sleep 8 minutes"


def test_the_clock_lets_time_pass_from_any_page(serve):
    table = serve("negative-hp", sample=False)
    gm = table.gm()
    gm.locator("#clock").click()
    gm.get_by_role("button", name="10 minutes").click()
    expect(gm.locator("#clock")).to_contain_text("00:10")
    gm.locator("#clock").click()
    expect(gm.get_by_role("textbox", name="How long")).to_be_focused()
    assert_accessible(gm, "dialog")
    gm.keyboard.type("x\n")
    expect(gm.locator("dialog .error").first).to_contain_text("not a number of hours")
    gm.get_by_role("textbox", name="How long").fill("26")
    gm.keyboard.press("Enter")
    expect(gm.locator("#clock")).to_contain_text("Day 202:10")


def test_a_replaced_link_shows_its_own_new_code_and_no_other(serve):
    table = serve("death-saves", "add Traitor hp=9 player hidden", "set Eda alias=Mask")
    gm = table.gm("party")
    gm.locator("#joined").click()
    dialog, codes = gm.locator("dialog"), gm.locator("dialog img")
    expect(dialog.get_by_role("button", name="Mask")).to_be_visible()
    expect(codes).to_have_count(0)
    dialog.get_by_role("button", name="Dov").click()
    dialog.get_by_role("switch").click()
    expect(dialog.get_by_role("switch")).to_be_checked()
    old = dialog.get_by_role("link").inner_text()
    dialog.get_by_role("button", name="Revoke and replace").click()
    expect(dialog.get_by_role("link")).not_to_have_text(old)
    expect(codes).to_have_attribute("alt", "QR code of the link for Dov")
    assert not any(secret in gm.locator("body").inner_text() for secret in ("Traitor", "Eda", "Ogre"))
    assert_accessible(gm, "dialog")
    dialog.get_by_text("Any hidden characters").click()
    expect(dialog.get_by_role("button", name="Traitor")).to_be_visible()

    dialog.get_by_text("If a link has got out").click()
    with gm.expect_navigation():
        dialog.get_by_role("button", name="Replace my own link").click()
    gm.get_by_role("link", name="Party", exact=True).click()
    expect(card(gm, "Dov").get_by_role("switch")).to_be_checked()
    with gm.context.expect_page() as opening:
        gm.get_by_role("link", name="Print").click()
    sheet = opening.value
    expect(sheet.locator("main")).to_contain_text("Dov")
    assert "Traitor" not in sheet.content() and "key=" not in sheet.url + gm.url
    sheet.get_by_role("link", name="See the GM’s version").click()
    expect(sheet.locator("main")).to_contain_text("Traitor")


def test_it_starts_empty_and_fits_a_phone_with_a_party_of_several_systems(serve):
    table = serve("mortal-wounds", "marker Lair", sample=False)
    gm = table.gm("party", "phone")
    expect(gm.get_by_role("heading", name="The party has nobody in it yet")).to_be_visible()
    table.campaign.do_together(
        [
            "add Kara con=10 spirit=10 hp=40 dr=equipment:2 player",
            f"add {'Bartholomew' * 3} hp=20 system=death-saves player",
            "add Bryn hp=52 system=body-parts player",
            "set Kara hp=18",
            "condition Kara Prone",
        ]
    )
    gm.get_by_role("button", name="Long Rest").tap()
    expect(account(gm, "Kara")).to_contain_text("18 → 28 HP")  # MW-26.
    card(gm, "Kara").get_by_text("Sheet").tap()
    assert_fits(gm, "html, .between, .members, .character")
    assert_fit_for_a_finger(gm, "main")
    assert_no_syntax(gm.locator("main"))
    card(gm, "Kara").get_by_role("button", name="End Prone").tap()
    expect(card(gm, "Kara")).not_to_contain_text("Prone")
