"""The GM's screen and the phones, one thing at a time."""

import pytest
from playwright.sync_api import expect

from bloodied.engine.registry import system_ids

WOLVES = "add Wolf con=12 spirit=8 hp=40 count=2"


def card(gm, name):
    return gm.locator(f'.card[data-name="{name}"]')


def hp(gm, name):
    return card(gm, name).locator(".hp b")


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def from_menu(gm, name):
    button(gm, "More").click()
    button(gm, name).click()


def submit(gm, **values):
    for name, value in values.items():
        gm.locator(f"dialog [name={name}]").fill(value)
    gm.locator("dialog .primary").click()
    expect(gm.locator("dialog")).to_be_hidden()


def test_quick_hits_and_keys(serve):
    gm = serve("mortal-wounds", "set g2 max-hp=40 hp=40").gm()
    card(gm, "Goblin2").click()
    gm.keyboard.type("12\n")
    expect(hp(gm, "Goblin2")).to_have_text("28")
    gm.keyboard.type("g2 12\n")
    expect(hp(gm, "Goblin2")).to_have_text("16")
    gm.keyboard.press("Control+z")
    expect(hp(gm, "Goblin2")).to_have_text("28")
    gm.keyboard.press("Control+Shift+z")
    expect(hp(gm, "Goblin2")).to_have_text("16")
    card(gm, "Goblin2").click()
    gm.keyboard.type("+5\n")
    expect(hp(gm, "Goblin2")).to_have_text("21")
    gm.keyboard.press("?")
    expect(gm.locator("dialog")).to_contain_text("undo and redo")
    gm.keyboard.press("Escape")
    rule = gm.locator("#log .rule").first
    rule.click()
    expect(gm.locator("dialog .prose")).to_contain_text(rule.inner_text())


def test_the_command_bar_completes_recalls_and_keeps_what_is_refused(serve):
    gm = serve().gm()
    command = gm.locator("#command")
    gm.keyboard.type("dam")
    expect(gm.get_by_role("option").first).to_contain_text("damage")
    gm.keyboard.press("Tab")
    expect(command).to_have_value("damage ")
    gm.keyboard.type("Tro")
    gm.keyboard.press("Tab")
    expect(command).to_have_value("damage Troll ")
    gm.keyboard.type("7\n")
    expect(hp(gm, "Troll")).to_have_text("53")
    gm.keyboard.press("ArrowUp")
    expect(command).to_have_value("damage Troll 7")
    command.fill("damage Nobody 7")
    gm.keyboard.press("Enter")
    expect(gm.locator("#toast")).to_contain_text("Nobody")
    expect(command).to_have_value("damage Nobody 7")


def test_a_clicked_part_takes_the_hit(serve):
    gm = serve("body-parts").gm()
    leg = card(gm, "Dov").locator("[data-part=left-leg]")
    leg.click()
    gm.keyboard.type("3\n")
    expect(leg.locator("b")).to_have_text("4")


def test_an_area_hit_with_half(serve):
    gm = serve("mortal-wounds", WOLVES).gm()
    card(gm, "Wolf1").click()
    card(gm, "Wolf2").get_by_role("checkbox").click()
    gm.get_by_role("group", name="Who takes half").get_by_label("Wolf2").check()
    gm.get_by_role("radio", name="fire").check()
    gm.keyboard.type("10\n")
    expect(hp(gm, "Wolf1")).to_have_text("30")
    expect(hp(gm, "Wolf2")).to_have_text("35")
    expect(gm.locator("#log h3").first).to_contain_text("fire")


def test_adding_editing_options_and_resting_through_forms(serve):
    table = serve("mortal-wounds", "encounter end")
    gm = table.gm()
    button(gm, "Add").click()
    submit(gm, name="Wolf", count="2", con="12", spirit="8", hp="20")
    card(gm, "Wolf2").click()
    button(gm, "Edit…").click()
    gm.locator("dialog [name=hidden]").check()
    submit(gm, name="Alpha", hp="17")
    expect(hp(gm, "Alpha")).to_have_text("17")
    expect(card(gm, "Alpha")).to_contain_text("hidden")

    from_menu(gm, "Options and rulings")
    submit(gm, **{"round-seconds": "10"})
    assert table.campaign.table().scene.rulings.round_seconds == 10

    from_menu(gm, "Select the party")
    button(gm, "Rest…").click()
    gm.locator("dialog [name=kind]").select_option("long")
    submit(gm)
    expect(gm.locator("#log h3").first).to_contain_text("rest Kara,Bryn,Eda")
    assert table.hp("Kara") > 39


@pytest.mark.parametrize("system", system_ids())
def test_every_form_opens(serve, system):
    gm = serve(system).gm()
    gm.locator(".card.party .name").first.click()
    expect(button(gm, "Edit…")).to_be_visible()
    for opener in gm.locator('[data-dialog^="/form"]').all():
        opener.dispatch_event("click")
        expect(gm.locator("dialog[open] form .field").first).to_be_visible()
        gm.keyboard.press("Escape")
        expect(gm.locator("dialog")).to_be_hidden()


def test_the_script_page(serve):
    gm = serve().gm()
    from_menu(gm, "Odds of a script")
    script = gm.get_by_label("Script", exact=True)
    script.fill("nonsense")
    button(gm, "Work it out").click()
    expect(gm.locator("dialog .error")).to_contain_text("nonsense")
    script.fill("system death-saves\nadd Rat hp=4 death-saves=0\ndamage Rat 1d4\nchance-of Rat dead=yes")
    button(gm, "Work it out").click()
    expect(gm.locator("dialog .result")).to_contain_text("25")


def test_a_terminal_command_shows_alike_everywhere_and_wipes_no_typing(serve):
    table = serve("mortal-wounds", "Eda 39", "turn Eda")
    gm = table.gm()
    phone, asked = table.phone(gm, "Bryn"), table.phone(gm, "Eda")
    card(gm, "Bryn").click()
    fields = [
        gm.locator("#amount"),
        gm.locator("#command"),
        gm.locator("#tray [name=faces][required]"),
        phone.locator("#propose [name=amount]"),
        asked.locator("#asked [name=faces][required]"),
    ]
    gm.get_by_role("radio", name="fire").check()
    for field in fields:
        field.fill("1")
    for command in "damage Bryn 22 nonlethal", "effect Bryn Ward temp=9", "initiative Eda 30", "set Troll name=Ogre":
        table.campaign.do(command)
    for page in gm, phone, asked:
        expect(page.locator("main")).to_contain_text("Ogre")

    pictures = card(gm, "Bryn"), phone.locator("#own")
    for picture in pictures:
        expect(picture).to_contain_text("+9 temporary")
        expect(picture).to_contain_text("19 nonlethal")
        expect(picture.locator(".bar .extra")).to_be_visible()
        expect(picture.locator(".bar .shaded")).to_be_visible()
    assert len({picture.locator(".bar").inner_html() for picture in pictures}) == 1
    for field in fields:
        expect(field).to_have_value("1")
    expect(gm.get_by_role("radio", name="fire")).to_be_checked()
    for field in fields[2:]:
        expect(field).to_be_focused()


def test_a_double_tap_counts_once(serve):
    table = serve("negative-hp", "Albert 9", "damage Albert 1")
    gm = table.gm()
    phone = table.phone(gm, "Albert")
    before = len(table.campaign.log(100))
    phone.locator("#asked summary").click()
    phone.locator('.faces [value="2"]').dblclick(delay=40)
    expect(gm.locator("#log h3").first).to_contain_text("roll")
    phone.locator('#propose [data-digit="3"]').dblclick()
    button(phone, "I am healed").dblclick()
    expect(gm.locator("#tray")).to_contain_text("heal 33")
    expect(button(gm, "Approve")).to_have_count(1)
    assert len(table.campaign.log(100)) == before + 1
    assert table.card("Albert").question


def test_a_phone_says_when_it_is_out_of_touch_and_reconnects(serve):
    table = serve()
    phone = table.phone(table.gm(), "Kara")
    table.stop()
    expect(phone.locator("#offline")).to_contain_text("Out of touch")
    table.campaign.do("heal Kara 5")
    table.start()
    expect(phone.locator("#own .hp b")).to_have_text("44")
    expect(phone.locator("#offline")).to_be_hidden()


def test_names_and_notes_stay_text(serve):
    name = "<img src=x onerror=alert(1)>"
    table = serve()
    gm = table.gm()
    phone, shared = table.phone(gm, "Kara"), table.visit(table.shared_link)
    card(gm, "Kara").click()
    button(gm, "Edit…").click()
    submit(gm, name=name, note=name)
    for place in gm.locator("#cards"), gm.locator("#about"), phone.locator("#own"), shared.locator("#others"):
        expect(place).to_contain_text(name)
    button(gm, "Players").click()
    expect(gm.locator("dialog")).to_contain_text(name)
    for page in gm, phone, shared:
        expect(page.locator("img[src=x]")).to_have_count(0)
