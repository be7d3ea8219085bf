"""Building hits on the Fight page: what lands is what was built, once."""

from playwright.sync_api import expect


def pick(gm, name):
    gm.click(f'[data-name="{name}"] .who')
    expect(gm.locator("#chosen h2")).to_have_text(name)


def hp_shown(gm, name):
    return gm.locator(f'[data-name="{name}"] .hp b')


def keys(gm, digits):
    for digit in digits:
        gm.click(f'#keypad [data-digit="{digit}"]')


def test_each_part_keeps_its_own_type_and_is_previewed_by_the_rules(serve):
    table = serve("mortal-wounds", "add Ann con=14 spirit=12 hp=56 dr=equipment:2 resist=fire:5", sample=False)
    gm, entries = table.gm(), table.campaign.version
    pick(gm, "Ann")
    gm.keyboard.type("12")
    gm.click("button[data-type=slashing]")
    gm.keyboard.type("+6")
    gm.click("button[data-type=slashing]")  # The new part began with that type, and keeps it.
    expect(gm.locator(".part .type")).to_have_text(["slashing", "slashing"])
    gm.click("button[data-type=fire]")
    # 12 less 2 Damage Reduction, and 6 less 5 resistance.
    expect(gm.locator(".preview")).to_contain_text("56 → 45 HP")
    expect(gm.locator("#hit .hurt")).to_have_text("Damage 18")
    assert table.campaign.version == entries
    gm.keyboard.press("Enter")
    expect(hp_shown(gm, "Ann")).to_have_text("45")
    assert table.last == "damage Ann 12 slashing + 6 fire"

    expect(gm.locator(".part input")).to_have_value("")
    gm.keyboard.type("5 heal")
    expect(gm.locator(".preview")).to_contain_text("not a type of damage")
    gm.keyboard.press("Control+a")
    gm.keyboard.type("d8")
    expect(gm.locator(".preview")).to_contain_text("45 → between 39 and 45 HP")
    expect(gm.locator("#command")).to_have_value("")
    gm.keyboard.press("Escape")
    gm.keyboard.type("+5\n")
    expect(hp_shown(gm, "Ann")).to_have_text("50")

    # A number that is typed over a default takes its place.
    expect(gm.locator(".part input")).to_have_value("")
    gm.keyboard.type("1")
    gm.click("#hit-flags >> text=More")
    gm.click("#hit [name=min]")
    gm.keyboard.type("2\n")
    expect(gm.locator(".part input")).to_have_value("")
    assert table.last == "damage Ann 1 min=2"


def test_a_plain_hit_is_a_click_two_digits_and_enter_or_the_mouse_alone(serve):
    table = serve("negative-hp", "add Ann hp=50 wis=9", "add Bob hp=50 wis=9", sample=False)
    gm = table.gm()
    gm.route("**/panel?*", lambda route: None)  # The keys do not wait for the panel.
    gm.click("[data-name=Ann] .who")
    gm.keyboard.type("12\n")
    expect(hp_shown(gm, "Ann")).to_have_text("38")
    gm.unroute("**/panel?*")
    pick(gm, "Bob")
    gm.click("#hit [data-keypad]")
    keys(gm, "11")
    gm.dblclick("#hit .hurt")
    expect(hp_shown(gm, "Bob")).to_have_text("39")
    gm.keyboard.type("dama")
    expect(gm.locator("#command")).to_have_value("dama")
    assert table.hp("Bob") == 39


def test_the_amount_outlasts_a_click_on_a_limb_or_on_another_target(serve):
    table = serve("body-parts", "add Ann hp=100", "add Bob hp=100", sample=False)
    gm = table.gm()
    pick(gm, "Ann")
    gm.keyboard.type("7")
    pick(gm, "Bob")
    gm.click(".picks [value=left-arm]")
    gm.keyboard.press("Enter")
    expect(hp_shown(gm, "Bob")).to_have_text("93")
    assert (table.last, table.hp("Ann")) == ("damage Bob 7 left-arm", 100)
    expect(gm.locator(".picks [value=left-arm]")).not_to_be_checked()


def test_an_area_hit_that_is_refused_or_loses_its_reply_stays_whole_and_lands_once(serve):
    table = serve(
        "srd5",
        "add Imp hp=40 resist=fire",
        "add Orc hp=40",
        "add Rat hp=1",
        "Rat 1",
        "add Ann hp=40 player",
        sample=False,
    )
    gm = table.gm()
    gm.get_by_role("button", name="Hit several").click()
    gm.click("#several >> text=The foes")
    gm.click("[data-name=Ann] .who")
    gm.get_by_label("Orc takes half").check()
    gm.fill(".part input", "2x")
    gm.click("button[data-type=fire]")
    gm.click("#hit .hurt")
    expect(gm.locator("#toast")).to_contain_text("'2x'")
    gm.fill(".part input", "20")
    expect(gm.locator("#targets li", has_text="Orc")).to_contain_text("40 → 30 HP")

    gm.route("**/forms", lambda route: (route.fetch(), route.abort()), times=1)
    gm.click("#hit .hurt")
    expect(gm.locator("#toast")).to_contain_text("cannot be reached")
    gm.press(".part input", "Enter")
    expect(gm.locator(".part input")).to_have_value("")
    assert [table.hp(name) for name in ("Imp", "Orc", "Ann")] == [30, 30, 20]


def test_one_who_is_dead_does_not_keep_the_party_from_healing(serve):
    table = serve("srd5", "add Ann hp=20 player", "add Bob hp=20 player", "Ann 9", "kill Bob", sample=False)
    gm = table.gm()
    gm.click("[data-name=Ann] .who")
    gm.click("[data-name=Bob] .who", modifiers=["Shift"])
    gm.keyboard.type("5")
    gm.click("#hit .heal")
    expect(hp_shown(gm, "Ann")).to_have_text("16")
    expect(hp_shown(gm, "Bob")).to_have_text("Dead")
    expect(gm.locator("[data-name=Bob]")).not_to_contain_text("/20")


def test_an_attack_is_one_click_on_the_chosen_target(serve):
    table = serve("srd5")
    gm = table.gm()
    pick(gm, "Troll")
    gm.get_by_label("Target").select_option(label="Cora, AC 18")
    bite = gm.locator(".attacks .btn", has_text="Bite +7")
    expect(bite).to_contain_text("hits 50%")  # 11 or more on a d20.
    gm.get_by_label("Advantage").select_option("advantage")
    expect(bite).to_contain_text("hits 75%")
    bite.click()
    expect(gm.locator("#latest li").first).to_contain_text("Bite")
    assert table.last == "attack Troll Cora Bite advantage"

    # If the target goes, the menu shows the one who would be hit instead.
    table.campaign.do("remove Cora")
    expect(gm.get_by_label("Target").locator("option", has_text="Cora")).to_have_count(0)
    expect(gm.get_by_label("Target").locator("option:checked")).to_have_text("Bryn, AC 15")
    expect(gm.get_by_label("Advantage")).to_have_value("advantage")
    bite.click()
    expect(gm.locator("#latest li").first).to_contain_text("Bryn")

    pick(gm, "Eda")
    gm.locator(".attacks .btn", has_text="Fireball").click()
    for name in "Wight", "Troll":
        gm.locator("dialog").get_by_label(name, exact=True).check()
    gm.click("dialog .primary")
    expect(gm.locator(".attacks .btn", has_text="Fireball")).to_be_disabled()
    assert table.last == "attack Eda Wight,Troll Fireball"


def test_the_keypad_types_in_the_box_at_hand_and_stays_on(serve):
    table = serve("srd5", "add Ann hp=30 player", "add Orc hp=90", "concentrate Ann Bless", sample=False)
    gm = table.gm()
    gm.click(".command [data-keypad]")
    gm.reload()
    pick(gm, "Orc")
    keys(gm, "33")
    pick(gm, "Ann")
    keys(gm, "6")  # It takes the place of the amount that was meant for the Orc.
    gm.click("#hit .hurt")
    expect(gm.locator("#owed [data-answer]")).to_be_focused()
    expect(hp_shown(gm, "Ann")).to_have_text("24")
    keys(gm, "14")
    expect(gm.locator(".part input")).to_have_value("")
    gm.click("#owed .answer")
    expect(gm.locator(".owed .none")).to_be_visible()
    assert table.last == "roll Ann 14"

    gm.get_by_role("button", name="Temp HP").click()
    expect(gm.locator("dialog #keypad")).to_be_visible()
    keys(gm, "5")
    expect(gm.locator("dialog .preview")).to_contain_text("0 → 5")
    gm.keyboard.press("Enter")
    expect(gm.locator("[data-name=Ann]")).to_contain_text("+5 temporary")
    expect(gm.locator(".command #keypad")).to_be_visible()
