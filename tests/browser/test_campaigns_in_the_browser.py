"""The first page, the list of campaigns, and the ways out of every dead end."""

import re
import shutil

from looks import assert_accessible, assert_fit_for_a_finger, assert_fits, assert_no_syntax
from playwright.sync_api import expect
from served_tables import key_in

from bloodied import Campaign, home
from bloodied.web.links import GM, SHARED, player_of


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def first_page(table, device="laptop"):
    return table.visit(table.host.link(GM).replace("/?", "/campaigns?"), device)


def addresses_kept_by(page):
    history = page.context.new_cdp_session(page).send("Page.getNavigationHistory")
    return " ".join([page.url, *(entry["url"] for entry in history["entries"])])


def test_every_campaign_is_found_renamed_deleted_and_brought_back_and_the_first_page_fits(serve, tmp_path):
    with Campaign.new(first := tmp_path / "The first of all.bloodied", "negative-hp") as campaign:
        campaign.do("add Albert hp=9 wis=9 player")
    home.remember_campaign(first)
    for number in range(14):
        home.remember_campaign(shutil.copy(first, tmp_path / f"{number} {'long ' * 14}.bloodied"))
    gm = serve(None).gm()
    for height in 768, 650:
        gm.set_viewport_size({"width": 1366, "height": height})
        assert_fits(gm)
        expect(gm.get_by_role("button", name="New campaign")).to_be_in_viewport(ratio=1)
    assert_accessible(gm)
    gm.get_by_role("link", name="All 15 campaigns").click()
    gm.get_by_role("searchbox").fill("first")
    row = gm.locator(".campaigns > li:visible")
    expect(row).to_have_count(1)
    for fact in "The first of all", "Albert", "Negative HP", "Today · day 1":
        expect(row).to_contain_text(fact)

    press(gm, "Rename, restore or delete The first of all")
    gm.get_by_label("Campaign name").fill("Tom's <Keep>")
    press(gm, "Rename")
    press(gm, "Rename, restore or delete Tom's <Keep>")
    press(gm, "Delete…")
    expect(gm.get_by_role("heading", name="Delete Tom's <Keep>?")).to_be_visible()
    press(gm, "Delete")
    expect(gm.locator("#deleted")).to_contain_text("Tom's <Keep>")
    assert not first.exists()
    press(gm, "Bring back Tom's <Keep>")
    gm.get_by_role("button", name=re.compile("(Open|Resume) Tom's")).click()
    expect(gm).to_have_title("Fight · Tom's <Keep>")
    gm.wait_for_selector("html[data-live]")


def test_after_a_switch_the_gms_tabs_follow_and_the_others_wait_and_no_address_holds_a_key(serve):
    table = serve("srd5", "add Traitor hp=9 player hidden")
    gm, tablet, phone = first_page(table), table.gm("settings", "tablet"), table.phone("Cora")
    (tv := gm.context.new_page()).goto(table.host.shared_link)  # One browser's screens must stay apart.
    keys = [key_in(table.host.link(each)) for each in (GM, SHARED, player_of(table.campaign, table.campaign["Cora"]))]
    gm.get_by_label("Campaign name").fill("Ashes of Veyl")
    press(gm, "New campaign")
    expect(gm).to_have_title("Fight · Ashes of Veyl")
    expect(tablet).to_have_title("Settings · Ashes of Veyl")
    for page in phone, tv:
        expect(page.locator("main")).to_contain_text("comes back by itself")
        assert "Veyl" not in page.content() and "revoked" not in page.content()
    keys.append(key_in(table.host.link(GM)))

    gm.locator("#campaign").click()
    press(gm, "Open table")
    expect(tablet).to_have_title("Settings · table")
    for page in gm, tablet, phone, tv:
        page.wait_for_selector("html[data-live]")
    expect(gm.locator("main")).to_contain_text("Traitor")
    assert "Traitor" not in tv.content()
    for page in gm, tablet, phone, tv:
        assert not [key for key in keys if key in addresses_kept_by(page) + page.content()] and "key=" not in page.url


def test_a_phone_comes_back_after_an_undone_removal_and_only_a_revoked_link_says_so(serve):
    table = serve("srd5")
    phone = table.phone("Cora")
    table.campaign.do("remove Cora")
    expect(phone.locator("main")).to_contain_text("away from the table")
    table.campaign.do("undo")
    phone.wait_for_selector("html[data-live]")
    gm = first_page(table, "phone")
    assert_fit_for_a_finger(gm)
    assert gm.request.post(gm.url.replace("campaigns", "api/keys/revoke"), data={"name": "Cora"}).ok
    expect(phone.locator("main")).to_contain_text("has been revoked")


def test_a_replaced_file_gives_a_page_and_then_a_button_for_the_lost_entries(serve, tmp_path):
    table = serve("srd5", "add Imp hp=10", sample=False)
    older, path = table.campaign.backup(tmp_path / "older"), table.campaign.path
    table.campaign.do("Imp 3")
    gm, tv = table.gm("settings"), table.tv()
    older.replace(path)
    press(gm, "What to do")
    expect(gm.locator("main")).to_contain_text("moved, deleted or replaced")
    assert_accessible(gm)
    press(gm, "Open it again")
    gm.wait_for_selector("html[data-live]")
    expect(gm.locator("#warnings")).to_contain_text("up to entry 2")
    assert "bloodied restore" not in gm.locator("#warnings").inner_text()
    press(gm, "Go back to it…")
    assert_no_syntax(gm.locator("dialog"))
    press(gm, "Restore")
    expect(gm.locator("#warnings")).to_be_empty()
    assert table.host.session.campaign["Imp"]["hp"] == 7
    expect(tv.locator("#offline")).to_be_hidden()
    gm.get_by_role("link", name="Settings").click()
    gm.wait_for_selector(".on-settings")
    gm.wait_for_selector("html[data-live]")
    expect(gm.locator("#latest-backups li", has_text="before a restore")).to_contain_text("1 entry")
