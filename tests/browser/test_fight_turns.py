"""Turns, conditions and owed rolls on the Fight page."""

from playwright.sync_api import expect

DYING = "add Orc hp=30", "add Ann hp=9 player", "add Bob hp=9 player", "initiative Orc 20", "initiative Ann 15"
DYING += "initiative Bob 10", "next", "Ann 9", "Bob 9"


def names(gm):
    return gm.locator(".turn .name")


def test_a_fight_is_started_reordered_and_ended_with_the_mouse(serve):
    table = serve("srd5", "add Ann hp=9 player", "add Imp hp=9 initiative-bonus=50", "add Orc hp=9", sample=False)
    gm, entries = table.gm(), table.campaign.version
    gm.get_by_role("button", name="Start a fight").click()
    gm.locator("dialog").get_by_label("Orc").fill("30")
    gm.click("dialog .primary")
    gm.locator("#owed [data-answer]").fill("25")
    gm.get_by_role("button", name="Total", exact=True).click()
    expect(names(gm)).to_have_text(["Imp", "Orc", "Ann"])
    assert table.campaign.version == entries + 2

    # Only a blank is rolled for, so nobody's initiative changes.
    gm.get_by_role("button", name="Initiative", exact=True).click()
    gm.click("dialog .primary")
    expect(gm.locator("dialog")).to_be_hidden()
    assert table.campaign.version == entries + 2

    gm.hover("[data-name=Orc] .grip")
    gm.mouse.down()
    gm.hover("[data-name=Imp] .who")
    gm.keyboard.press("Escape")
    gm.mouse.up()
    gm.locator("[data-name=Ann] .grip").drag_to(gm.locator("[data-name=Imp] .who"))
    expect(names(gm)).to_have_text(["Ann", "Imp", "Orc"])
    gm.press("[data-name=Ann] .grip", "ArrowDown")
    expect(names(gm)).to_have_text(["Imp", "Ann", "Orc"])
    gm.keyboard.press("ArrowDown")
    expect(names(gm)).to_have_text(["Imp", "Orc", "Ann"])

    gm.dblclick("#next", delay=100)
    expect(gm.locator(".turn.now .name")).to_have_text("Imp")
    expect(gm.locator("#chosen h2")).to_have_text("Imp")
    table.campaign.do("Orc 9")
    expect(names(gm)).to_have_text(["Imp", "Ann"])
    gm.get_by_role("button", name="1 dead foe").click()
    expect(names(gm)).to_have_text(["Imp", "Ann", "Orc"])
    gm.get_by_role("button", name="Clear away").click()
    expect(names(gm)).to_have_text(["Imp", "Ann"])
    assert table.campaign.view().turn == "Imp"

    gm.get_by_role("button", name="End fight").dblclick(delay=100)
    gm.locator("dialog .primary").dblclick(delay=100)
    expect(gm.locator("#next")).to_have_text("Start a fight")
    assert table.last == "encounter end"


def test_a_screen_that_is_behind_cannot_pass_a_turn_again(serve):
    table = serve("srd5", "add Imp hp=9 count=3", "next", sample=False)
    gm = table.gm()
    expect(gm.get_by_role("button", name="End fight")).to_be_enabled()
    gm.route("**/next", lambda route: (table.campaign.do("next"), route.continue_()))
    gm.click("#next")
    expect(gm.locator("#toast")).to_contain_text("The turn has just moved on")
    assert table.campaign.view().turn == "Imp2"


def test_the_number_typed_after_a_command_is_the_die_that_it_called_for(serve):
    table = serve("srd5", *DYING, sample=False)
    gm = table.gm()
    gm.click("[data-name=Orc] .who")
    gm.click("#next")
    expect(gm.locator("#owed [data-answer]")).to_be_focused()
    gm.keyboard.type("14\n")
    expect(gm.locator("[data-name=Ann]").get_by_label("Successes: 1 of 3")).to_be_visible()

    gm.click("[data-name=Bob] .who")
    gm.get_by_role("button", name="First aid").click()
    gm.click("dialog .primary")
    expect(gm.locator("#owed [data-answer]")).to_be_focused()
    gm.keyboard.type("15\n")
    expect(gm.locator("[data-name=Bob]")).to_contain_text("Stable")
    assert (table.hp("Orc"), table.campaign["Ann"]["failures"], table.campaign["Bob"]["failures"]) == (30, 0, 0)

    # The same, if the update comes before the reply.
    table.campaign.do_together(["add Cy hp=30 player", "concentrate Cy Bless"])
    gm.route("**/forms", lambda route: route.fetch(), times=1)
    gm.click("[data-name=Cy] .who")
    gm.keyboard.type("4\n")
    expect(gm.locator("#owed [data-answer]")).to_be_focused()


def test_an_owed_roll_moves_nothing_and_a_late_number_goes_nowhere(serve):
    table = serve("srd5", *DYING, sample=False)
    gm = table.gm()
    gm.click("[data-name=Orc] .who")
    expect(gm.locator("#about .btn").first).to_be_visible()
    boxes = "all => all.map((each) => JSON.stringify(each.getBoundingClientRect()))"
    steady = gm.locator(".turn, #hit button:visible, #about button, #next")
    before = steady.evaluate_all(boxes)
    for command in "turn Ann", "turn Bob", "heal Ann 5":
        table.campaign.do(command)
    expect(gm.locator("#owed [data-current]")).to_contain_text("Heal 5")
    assert steady.evaluate_all(boxes) == before

    gm.click("#owed [data-current] [data-answer]")
    gm.keyboard.type("1")
    table.campaign.do("roll Ann 12")
    expect(gm.locator("#owed [data-current] h2")).to_contain_text("Bob")
    gm.keyboard.type("7\n")
    expect(gm.locator("#toast")).to_contain_text("answered on another screen")
    assert (table.last, steady.evaluate_all(boxes)) == ("roll Ann 12", before)

    gm.get_by_role("button", name="Pick the face…").click()
    gm.get_by_role("button", name="20", exact=True).click()
    expect(gm.locator("[data-name=Bob] .hp b")).to_have_text("1")
    expect(gm.locator(".owed")).to_have_text("No rolls owed", use_inner_text=True)


def test_conditions_are_picked_and_ended_by_a_click_and_typing_outlasts_an_update(serve):
    table = serve("srd5", "add Orc hp=30", "add Imp hp=30", "next", sample=False)
    gm = table.gm()
    gm.click("[data-name=Imp] .who")
    gm.keyboard.type("7 fi")
    gm.click("#about >> text=Condition")
    gm.get_by_label("2 rounds").check()
    gm.locator("dialog input[name=label]").press_sequentially("pro\n")
    chip = gm.locator("[data-name=Imp] .chip")
    expect(chip).to_contain_text("Prone2 rounds")
    chip.click()
    expect(chip).to_have_count(0)
    gm.keyboard.press("Control+z")
    expect(chip).to_have_count(1)
    table.campaign.do('set Imp name="<b>x</b>" note="<i>y</i>"')
    expect(gm.locator("#chosen h2")).to_have_text("<b>x</b>")
    expect(gm.locator("#about")).to_contain_text("<i>y</i>")
    gm.click("#hit .hurt")
    expect(gm.locator(".selected .hp b")).to_have_text("23")
    assert table.last.endswith("7 fire")

    gm.locator("#latest li").last.scroll_into_view_if_needed()
    table.campaign.do_together(
        [f"condition Orc {each}" for each in ("Frightened", "Restrained", "Incapacitated", "Grappled", "Deafened")]
    )
    expect(gm.locator("#latest li", has_text="Frightened")).to_be_in_viewport()
    shown = gm.locator("[data-name=Orc] .chip:visible").count()
    expect(gm.locator("[data-name=Orc] .state")).to_have_attribute("data-more", f"+{5 - shown}")


def test_the_command_bar_completes_recalls_looks_up_and_keeps_what_is_refused(serve):
    table = serve("srd5")
    gm = table.gm()
    bar = gm.locator("#command")
    gm.keyboard.type("wig")
    expect(gm.locator("#offers li")).to_have_count(1)
    gm.keyboard.press("Tab")
    gm.keyboard.type("5 fire\n")
    expect(gm.locator("[data-name=Wight] .hp b")).to_have_text("40")
    gm.keyboard.press("ArrowUp")
    expect(bar).to_have_value("Wight 5 fire")
    bar.fill("nobody 5")
    bar.press("Enter")
    expect(gm.locator("#toast")).to_contain_text("nobody")
    expect(bar).to_have_value("nobody 5")
    bar.fill("show Wight")
    bar.press("Enter")
    expect(gm.locator("dialog .lookup")).to_contain_text("40/45")
