"""What the pages say is what the rules do."""

from playwright.sync_api import expect

from bloodied.web.links import GM


def pick(gm, name):
    gm.click(f'[data-name="{name}"] .who')
    expect(gm.locator("#chosen h2")).to_have_text(name)


def test_the_fight_page_tells_the_truth_of_blows_healing_and_defences(serve):
    cast = (
        "add Ann hp=24 player",
        "add Bo hp=24 player resist=slashing/magical/silver",
        "add Cy hp=24 protection=2 system=body-parts",
    )
    gm = serve("srd5", *cast, "Ann 24", "set Bo hp=16", sample=False).gm()
    pick(gm, "Ann")
    gm.keyboard.type("3")
    expect(gm.locator(".preview")).to_contain_text("failed death save")
    gm.keyboard.press("Enter")
    expect(gm.get_by_role("img", name="1 of 3").first).to_be_visible()

    pick(gm, "Cy")  # The head has 4 of the 24 HP, and protection takes 2 off the hit.
    expect(gm.locator("main")).to_contain_text("6 to the head kills")

    pick(gm, "Bo")
    expect(gm.locator("main")).to_contain_text("Takes half from slashing, unless the hit counts as magical or silver.")
    gm.fill("#command", "heal Bo 99")
    gm.press("#command", "Enter")
    expect(gm.locator('[data-name="Bo"] .hp b')).to_have_text("24")
    gm.goto(gm.url.partition("?")[0] + "history")
    gm.locator(".told", has_text="99").click()
    expect(gm.locator("#dialog")).to_contain_text("Regains 8 of the 99")


def test_the_dead_have_no_hp_and_the_recap_numbers_days_as_the_log_does(serve):
    """Al regains 1 HP for each 24 hours since the hit on day 5 (NH-9). Wren wastes away in a day (BP-11)."""
    cast = "add Al hp=10 wis=10 player", "add Wren hp=40 player system=body-parts"
    hurt = "Al 5", "Cora 7 head", "set Wren head=1 torso=1 right-arm=0 left-arm=0 right-leg=0 left-leg=0"
    cora, days = "add Cora hp=40 player system=body-parts", ("days 2", "resume")
    table = serve("negative-hp", "option daily-healing=1", *cast, cora, "pass 4d9h", *hurt, *days, sample=False)
    gm = table.gm("party")
    for name in "Cora", "Wren":
        expect(gm.locator(f".accounts > [data-name={name}] .push")).to_have_text("Dead")
        expect(gm.locator(f".accounts > [data-name={name}]")).not_to_contain_text("HP")
        expect(gm.locator(f".character[data-name={name}]")).not_to_contain_text("/40")

    gm.goto(gm.url.partition("party")[0] + "history?recap=all")
    for name in "Cora", "Wren":
        expect(gm.locator(".tally", has_text=name).locator("dd").first).to_have_text("Dead")
    expect(gm.locator(".step", has_text="Al").locator("li").last).to_contain_text("Day 7: 6 → 7 HP")
    gm.get_by_role("link", name="History").last.click()
    gm.locator(f"#entry-{table.campaign.version} .told").click()
    expect(gm.locator("#dialog")).to_contain_text("Day 7: 6 → 7 HP")


def test_samples_do_not_pile_up(serve):
    table = serve(None)
    gm = table.gm()
    for _ in range(2):
        gm.get_by_role("button", name="Try a sample fight").click()
        gm.wait_for_selector("html[data-live]")
        gm.goto(table.host.link(GM).replace("/?", "/campaigns?"))
    expect(gm.locator(".which")).to_have_count(1)
    expect(gm.locator(".which")).to_contain_text("Sample")
