"""The example plug-in in the browser: installed, and then gone."""

from playwright.sync_api import expect
from plug_ins import bloodied, site  # noqa: F401

from bloodied import Campaign


def test_a_fight_from_the_first_page(site, serve, monkeypatch):  # noqa: F811
    monkeypatch.setenv("PYTHONPATH", str(site))
    table = serve(None)
    gm = table.gm()
    gm.locator('[name="system"][value="grit"]').check()
    gm.get_by_role("button", name="Try a sample fight").click()
    card = gm.locator('.card[data-name="Wren"]')
    card.locator(".name").click()
    gm.locator("#amount").fill("7")
    gm.locator("#quick .primary").click()
    expect(card.locator(".status")).to_have_text("dying")
    expect(card.locator(".odds")).to_have_text("6% to die")  # (8/20)³
    phone = table.phone(gm, "Wren")
    gm.locator("#command").fill("pass 1m")
    gm.locator("#command").press("Enter")
    expect(phone.locator("#asked")).to_contain_text("Needs 9 or more")
    phone.locator("#asked input[required]").fill("9")
    phone.locator("#asked input[required]").press("Enter")
    for figure in card.locator(".hp b"), phone.locator("#own .hp b"):
        expect(figure).to_have_text("1")


def test_its_campaign_is_read_without_it(site, serve, tmp_path):  # noqa: F811
    bloodied(site, "new", tmp_path / "grit.bloodied", "--system", "grit", "--sample")
    table = serve(None)  # With no file, it opens the last campaign.
    gm = table.gm()
    phone = table.phone(gm, "Wren")
    for figure in gm.locator('.card[data-name="Wren"] .hp b'), phone.locator("#own .hp b"):
        expect(figure).to_have_text("7")
    expect(gm.locator("#log")).to_contain_text("12 → 7 HP")
    why = "can be read but not played until its system grit is installed"
    expect(gm.locator("#at-hand")).to_contain_text(why)
    gm.get_by_role("button", name="Next turn").click()
    expect(gm.locator("#toast")).to_contain_text(why)
    with Campaign.open(tmp_path / "grit.bloodied") as campaign:
        assert campaign.view().turn == "Wren"
