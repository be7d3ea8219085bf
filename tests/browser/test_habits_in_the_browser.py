"""What a GM does without reading the manual."""

from playwright.sync_api import expect


def test_the_number_typed_after_a_hit_is_the_die_that_it_called_for(serve):
    table = serve("death-saves")
    gm = table.gm()
    card = gm.locator(".card", has_text="Eda")
    card.click()
    gm.keyboard.type("6\n")
    expect(card).to_contain_text("15 → 9 HP")
    expect(gm.get_by_label("The face of the d10")).to_be_focused()
    gm.keyboard.type("7\n")
    expect(card).to_contain_text("Wound: untyped 7")
    assert table.hp("Eda") == 9


def test_initiative_is_one_form_for_everyone(serve):
    gm = serve("death-saves", "encounter start").gm()
    gm.get_by_role("button", name="Initiative", exact=True).click()
    gm.get_by_label("Eda", exact=True).fill("40")
    gm.get_by_label("Every foe left blank").fill("d4 + 20")
    gm.keyboard.press("Enter")
    expect(gm.locator(".card").first).to_contain_text("Eda")
    expect(gm.locator(".card").last).to_contain_text("Dov")


def test_words_that_look_open_their_dialogs(serve):
    gm = serve("death-saves").gm()
    gm.keyboard.type("odds cora\n")
    expect(gm.locator("dialog")).to_contain_text("Odds: Cora")
