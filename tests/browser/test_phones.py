"""A player's phone and the shared screen."""

import re

from looks import assert_accessible, assert_fit_for_a_finger, assert_fits, assert_no_syntax
from playwright.sync_api import expect

CORA = "add Cora hp=30 hit-dice=3d10 con-mod=2 ac=15 player"
DYING = "set Cora hp=0", "turn Cora"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def face(page, number):
    return page.locator(f"#asked .pad [value='{number}']")


def type_on_the_keypad(page, text, within="dialog"):
    for key in text:
        page.locator(f"{within} [data-digit='{key}']").tap()


def test_a_double_tap_counts_once_and_the_outcome_stays_in_sight(serve):
    table = serve("srd5", CORA, *DYING, "turn Cora", sample=False)
    phone = table.phone("Cora")
    phone.set_viewport_size({"width": 360, "height": 600})
    expect(face(phone, 1)).to_contain_text("two failures")
    assert_fit_for_a_finger(phone)
    box = face(phone, 14).bounding_box()
    for _ in range(2):
        phone.touchscreen.tap(box["x"] + 9, box["y"] + 9)
    # A second save is owed, and the first one's outcome must not look like that one's.
    expect(phone.get_by_text("Your last answer.")).to_be_in_viewport(ratio=1)
    expect(phone.locator("#outcome .told")).to_contain_text("rolled 14")
    expect(phone.locator("#outcome h2")).to_be_hidden()
    assert table.campaign["Cora"]["successes"] == 1 and table.campaign["Cora"].question

    table.campaign.do("roll Cora 3")  # The GM answers first.
    expect(phone.locator("#outcome h2")).to_have_text("Failure")
    expect(phone.locator("#outcome")).to_be_in_viewport(ratio=1)
    assert_accessible(phone)
    table.campaign.do("condition Cora Cursed")
    expect(phone.locator("#rolling")).to_be_hidden()
    expect(button(phone, "I’m hit")).to_be_in_viewport()


def test_an_outcome_gives_way_to_the_next_turn_and_a_phone_leaves_a_closed_campaign(serve):
    table = serve("srd5", CORA, "add Imp hp=3", "set Cora hp=0", "next", sample=False)
    phone = table.phone("Cora")
    phone.set_viewport_size({"width": 360, "height": 740})
    face(phone, 14).click()
    expect(phone.locator("#outcome h2")).to_have_text("Success")
    table.campaign.do("next")
    expect(phone.locator("#rolling")).to_be_hidden()
    assert_fits(phone)

    button(phone, "I’m hit").click()
    fourth_column = button(phone, "force")  # It is cut off, which shows that there are more.
    expect(fourth_column).to_be_in_viewport(ratio=0.3)
    expect(fourth_column).not_to_be_in_viewport(ratio=0.8)
    table.stop()
    table.campaign = None
    table.start()
    expect(phone.get_by_role("heading", name="Waiting for the GM")).to_be_visible()


def test_the_second_of_two_dice_is_plainly_the_second(serve):
    table = serve("srd5", CORA, "set Cora save-advantage=yes", *DYING, sample=False)
    phone = table.phone("Cora")
    expect(phone.locator("#asked")).to_contain_text("Die 1 of 2")
    face(phone, 4).click()
    expect(phone.locator("#asked .later")).to_contain_text("Die 2 of 2")
    expect(phone.locator("#asked .rolled")).to_have_text("4")
    face(phone, 12).click()
    expect(phone.locator("#outcome .face")).to_have_text("4 · 12")
    assert table.campaign["Cora"]["successes"] == 1


def test_a_player_enters_initiative_and_spends_hit_dice(serve):
    table = serve("srd5", CORA, "Cora 20", "encounter start", sample=False)
    phone = table.phone("Cora")
    expect(button(phone, "Spend Hit Dice")).to_have_count(0)
    button(phone, "Enter your initiative").click()
    phone.get_by_role("textbox", name="Your total").fill("17")
    phone.keyboard.press("Enter")
    button(phone, "Done").click()
    assert table.campaign["Cora"].initiative == 17
    table.campaign.do("rest Cora short")
    button(phone, "Spend Hit Dice").click()
    button(phone, "Apply").click()
    face(phone, 7).click()
    expect(phone.locator("#outcome")).to_contain_text("10 → 19")
    assert (table.campaign["Cora"]["hit-dice"], table.campaign.proposals()) == (2, [])


def test_a_refused_or_retried_proposal_stays_as_built_and_lands_once(serve):
    table = serve("srd5", f"{CORA} resist=fire", sample=False)
    phone, gm = table.phone("Cora"), table.gm()
    button(phone, "I’m hit").click()
    type_on_the_keypad(phone, "12d")
    button(phone, "fire").click()
    phone.get_by_label("Half").check()
    button(phone, "Send").click()
    expect(phone.locator("dialog [role=alert]")).to_contain_text("12d")
    assert_fit_for_a_finger(phone, "dialog")
    button(phone, "Delete").click()
    expect(phone.locator(".preview")).to_contain_text("30 → 27")  # 12 is halved, and then resisted.

    phone.route("**/own", lambda route: (route.fetch(), route.abort()), times=1)  # It arrives, but the reply is lost.
    button(phone, "Send").click()
    expect(phone.locator("dialog [role=alert]")).to_contain_text("cannot be reached")
    button(phone, "Send").click()
    expect(phone.locator("dialog")).to_be_hidden()
    assert len(table.campaign.proposals()) == 1
    expect(gm.locator("#owed")).to_contain_text(re.compile("12 fire, halved.*30 → 27", re.S))
    button(gm, "Approve").click()
    expect(phone.locator("#story li").first).to_contain_text("−3")

    table.campaign.player("Cora").do("heal 2")
    table.campaign.kill("Cora")
    button(gm, "Approve").click()
    expect(gm.locator("#toast")).to_contain_text(re.compile("dead", re.I))
    button(gm, "Decline").click()
    expect(phone.locator("#verdicts li").first).to_contain_text("Declined")


def test_every_verdict_stays_and_an_undone_one_says_so(serve):
    table = serve("srd5", CORA, "condition Cora Prone", sample=False)
    campaign, phone = table.campaign, table.phone("Cora")
    button(phone, "End Prone").click()
    button(phone, "Send").click()
    expect(phone.locator("#waiting")).to_contain_text("End Prone")
    for text in "temp 5", "damage 3":
        campaign.player("Cora").do(text)
    first, second, third = campaign.proposals()
    campaign.decline(first.id), campaign.approve(second.id), campaign.approve(third.id), campaign.undo()
    expect(phone.locator("#verdicts small")).to_have_text(["Approved, and then undone.", "Approved.", "Declined."])
    assert_no_syntax(phone.locator("body"))


def test_a_hit_is_told_on_screen_in_the_second_person_and_the_dead_have_no_hit_points(serve):
    table = serve("body-parts", "damage Bryn 9 left-arm", "set Ogre revealed")
    phone, tv = table.phone("Bryn"), table.tv()
    phone.set_viewport_size({"width": 360, "height": 560})
    assert_accessible(phone)
    assert_fit_for_a_finger(phone)
    table.campaign.do("Bryn 5")
    expect(phone.locator("#asked")).to_contain_text("Hit location")
    type_on_the_keypad(phone, "55", "#asked")
    button(phone, "Enter").click()
    expect(phone.locator("#outcome h2")).to_have_text("Right arm")
    button(phone, "Done").click()
    table.campaign.do("damage Bryn 30 torso")
    expect(phone.locator("#toast")).to_contain_text("You were hit")
    expect(phone.locator("#toast")).to_be_in_viewport(ratio=1)
    assert not re.search(r"\b(its?|she|her|he|his)\b", phone.locator(".sheet").inner_text(), re.I)

    for line in "next", "kill Bryn,Ogre":
        table.campaign.do(line)
    expect(phone.locator("#vital .figure-hp")).to_have_text("Dead")
    expect(tv.locator(".seen.now")).to_have_text(re.compile(r"^\s*O\s*Ogre\s+Dead\s*$"))


def test_your_turn_ends_when_a_hidden_foes_begins_and_the_tv_keeps_the_turn_in_sight(serve):
    foes = "add Lurker hp=9 hidden", "add Imp hp=3 count=70", "kill Imp1-5", "add Ogre hp=9"
    order = "initiative Imps 20", "initiative Cora 10", "initiative Lurker 5", "initiative Ogre 1"
    table = serve("srd5", CORA, *foes, *order, *["next living"] * 66, sample=False)
    phone, tv = table.phone("Cora"), table.tv()
    tv.set_viewport_size({"width": 1280, "height": 720})
    expect(phone.locator("#whose")).to_contain_text(re.compile("Your turn.*Ogre.is next", re.S))
    table.campaign.do("next living")
    expect(phone.locator("#whose h1")).to_have_text("Ogre’s turn")
    expect(tv.locator("#whose")).to_contain_text(re.compile("Ogre’s turn.*Round 1.*Imp6.is next", re.S))
    expect(tv.locator("#dead")).to_have_text("5 dead")
    for part in "#whose", ".seen.now", "#dead":
        expect(tv.locator(part)).to_be_in_viewport(ratio=0.99)
    assert_fits(tv)
    assert_accessible(tv, "#whose, .seen.now, #dead")
    phone.locator("#whose").tap()
    expect(phone.locator("#order li").first).to_contain_text("Unhurt")
    assert "Lurker" not in phone.content() + tv.content()


def test_an_answer_from_a_screen_that_is_behind_is_refused_and_the_phone_reconnects(serve):
    table = serve("srd5", CORA, *DYING, "turn Cora", sample=False)
    phone = table.phone("Cora")
    phone.route_web_socket("**", lambda socket: None)  # From now on a new socket hears nothing.
    phone.reload()
    table.campaign.do("roll Cora 3")
    face(phone, 15).click()
    expect(phone.locator("#toast")).to_contain_text("no longer open")
    assert (table.campaign["Cora"]["successes"], table.campaign["Cora"]["failures"]) == (0, 1)

    phone = table.phone("Cora")
    table.stop()
    expect(phone.locator("#offline")).to_contain_text("Out of touch")
    table.campaign.do("roll Cora 20")
    table.start()
    expect(phone.locator("#outcome .face")).to_have_text("20")
    expect(phone.locator("#offline")).to_be_hidden()
