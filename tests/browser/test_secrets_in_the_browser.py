"""No key stays in an address, and what is made for players shows them nothing secret."""

import re

from playwright.sync_api import expect
from served_tables import key_in


def from_the_menu(gm, label):
    gm.get_by_role("button", name="More").click()
    gm.locator("#menu").get_by_role("button", name=label).click()


def addresses_kept_by(page):
    history = page.context.new_cdp_session(page).send("Page.getNavigationHistory")
    return " ".join([page.url, *(entry["url"] for entry in history["entries"])])


def test_no_address_holds_the_key_and_the_screens_of_one_browser_stay_apart(serve):
    table = serve("srd5", "add Traitor hp=9 player hidden", "Traitor 2")
    gm, key = table.gm(), key_in(table.link)
    (tv := gm.context.new_page()).goto(table.shared_link)
    with gm.context.expect_page() as opening:
        from_the_menu(gm, "The party, to print")
    party = opening.value
    expect(party.get_by_role("heading", name="The party")).to_be_visible()
    for page in gm, tv, party:
        page.reload()
        assert key not in addresses_kept_by(page) + page.content() and "key=" not in page.url
    expect(gm.locator("main")).to_contain_text("Traitor")
    assert "Traitor" not in tv.content() + party.content()
    party.get_by_role("link", name="See the GM's version").click()
    expect(party.locator("main")).to_contain_text("Traitor")

    from_the_menu(gm, "Recap")
    expect(gm.locator("dialog .prose")).to_be_visible()
    assert "Traitor" not in gm.locator("dialog").inner_html()
    assert "Traitor" not in gm.locator("body").inner_text()
    gm.emulate_media(media="print")
    assert not gm.locator("#cards").evaluate("each => each.checkVisibility()")
    gm.emulate_media(media="screen")

    held = []
    gm.route("**/recap", lambda route: held.append(route), times=1)
    with gm.expect_request("**/recap"):
        gm.get_by_label("The GM's version").check()
    gm.get_by_label("The GM's version").uncheck()
    held[0].continue_()
    expect(gm.locator("dialog .prose")).to_be_visible()
    assert "Traitor" not in gm.locator("dialog").inner_html()

    gm.get_by_label("The GM's version").check()
    expect(gm.locator("dialog .prose")).to_contain_text("Traitor")
    with gm.expect_download() as saving:
        gm.get_by_role("link", name="Save as Markdown").click()
    assert key not in saving.value.url and "Traitor" in saving.value.path().read_text("utf-8")


def test_a_replaced_link_shows_its_own_new_code_and_no_other(serve):
    gm = serve("death-saves", "add Traitor hp=9 player hidden").gm()
    gm.get_by_role("button", name="Players").click()
    codes, dov = gm.locator("dialog img:visible"), gm.locator(".link", has_text="Dov")
    expect(dov).to_be_visible()
    expect(codes).to_have_count(0)
    dov.locator("summary").click()
    old = dov.get_by_role("link").inner_text()
    dov.get_by_role("button", name="Revoke and replace").click()
    expect(dov.locator("a")).not_to_have_text(old)
    expect(codes).to_have_attribute("alt", "QR code of the link for Dov")
    assert "Traitor" not in gm.locator("body").inner_text()
    gm.get_by_text("Any hidden characters").click()
    expect(gm.locator(".link", has_text="Traitor")).to_be_visible()


def test_an_answer_from_a_screen_that_is_behind_is_refused(serve):
    table = serve("srd5", "add Mira hp=9 player", "Mira 9", "turn Mira", "turn Mira")
    gm = table.gm()
    phone, held = table.phone(gm, "Mira"), []
    phone.route("**/forms", lambda route: held.append(route))
    with phone.expect_request("**/forms"):
        phone.locator("#asked [name=faces][required]").fill("12")
        phone.keyboard.press("Enter")
    gm.locator("#tray [name=faces][required]").fill("12")
    gm.keyboard.press("Enter")
    expect(phone.locator("#story")).to_contain_text("Success 1 of 3")
    held[0].continue_()
    expect(phone.locator("#toast")).to_contain_text("no longer open")
    assert table.card("Mira")["successes"] == 1
    expect(phone.locator("#asked [name=faces][required]")).to_have_value("")

    # Now the phone is first, while the GM is half way through the number and has her card selected.
    gm.locator(".name", has_text="Mira").click()
    gm.locator("#tray [name=faces][required]").click()
    gm.keyboard.type("1")
    table.campaign.do("roll Mira 14")
    expect(gm.locator("#tray form")).to_have_count(0)
    gm.keyboard.type("4\n")
    expect(gm.locator("#toast")).to_contain_text("just been answered")
    gm.keyboard.type("+2\n")
    expect(gm.locator("#log h3").first).to_contain_text("heal Mira 2")
    assert [entry.text for entry in table.campaign.log(2)] == ["roll Mira 14", "heal Mira 2"]


def test_colours_need_no_function_that_older_browsers_lack(serve):
    gm = serve("body-parts").gm()
    styles = gm.evaluate("[...document.styleSheets].flatMap((each) => [...each.cssRules]).map((each) => each.cssText)")
    assert len(styles) > 100 and not re.search(r"light-dark\(|color-mix\(", " ".join(styles))
    for scheme, page in ("dark", "rgb(22, 21, 26)"), ("light", "rgb(241, 237, 230)"):
        gm.emulate_media(color_scheme=scheme)
        expect(gm.locator("body")).to_have_css("background-color", page)
