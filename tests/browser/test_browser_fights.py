"""A fight in each system with a GM and two phones, by pointer alone and by keyboard alone."""

import math
import time
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from bloodied.engine.registry import system_ids


class Fight(NamedTuple):
    """The blow fells the victim, by these answers. On their turn, which is the next, they give the `later` ones."""

    victim: str
    friend: str
    before: str
    blow: int
    answers: list[str]
    later: list[str]
    looks: str = "down"


FIGHTS = {
    "body-parts": Fight("Bryn", "Dov", "Ogre", 25, ["33"], []),
    "death-saves": Fight("Dov", "Eda", "Ogre", 33, ["8"], ["none", "12"]),
    "mortal-wounds": Fight("Bryn", "Eda", "Troll", 86, [], ["3"], "staggering"),
    "negative-hp": Fight("Albert", "Bala", "Boar", 9, ["19"], []),
    "srd5": Fight("Cora", "Eda", "Dov", 40, [], ["12"]),
}


class Pointer:
    forbidden = ("keydown", "keyup", "beforeinput")

    def __init__(self):
        self.last = {}

    def press(self, target):
        """Two quick taps in one place are a double tap, so someone who means both leaves a moment between them."""
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        place = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        when, where = self.last.get(target.page, (0, place))
        if math.dist(place, where) < 40:
            time.sleep(max(0, when + 0.5 - time.monotonic()))
        target.click()
        self.last[target.page] = time.monotonic(), place

    def enter(self, form, number):
        for digit in str(number):
            form.locator(f'[data-digit="{digit}"]').click()

    def hit(self, gm, name, amount):
        gm.locator(f'.card[data-name="{name}"] .name').click()
        self.enter(gm.locator("#quick"), amount)
        gm.locator("#quick .primary").click()

    def roll(self, form, face):
        form.locator("summary").click()
        if form.locator(".faces").count():
            self.press(form.locator(f'.faces [value="{face}"]'))
        else:
            self.enter(form, face)
            self.press(form.locator(".primary"))

    def next_turn(self, gm):
        gm.get_by_role("button", name="Next turn").click()

    def undo(self, gm):
        gm.get_by_role("button", name="Undo").click()


class Keyboard:
    forbidden = ("pointerdown", "mousedown", "touchstart")

    def reach(self, target):
        way = """(node) => node === document.activeElement ? "" :
          node.compareDocumentPosition(document.activeElement) & 4 ? "Shift+Tab" : "Tab" """
        for _ in range(80):
            if not (key := target.evaluate(way)):
                return
            target.page.keyboard.press(key)
        pytest.fail(f"Tab never reaches {target}")

    def press(self, target):
        self.reach(target)
        target.page.keyboard.press("Enter")

    def enter(self, form, number):
        self.reach(form.locator("input[required]"))
        form.page.keyboard.type(str(number))

    def hit(self, gm, name, amount):
        gm.keyboard.press("Escape")
        gm.keyboard.type(f"{name} {amount}\n")

    def roll(self, form, face):
        self.enter(form, face)
        form.page.keyboard.press("Enter")

    def next_turn(self, gm):
        gm.keyboard.press("Alt+n")

    def undo(self, gm):
        gm.keyboard.press("Control+z")


def answer(hand, phone, answers):
    for each in answers:
        form = phone.locator(f"#{phone.locator('#asked form').get_attribute('id')}")
        if each.isdigit():
            hand.roll(form, each)
        else:
            hand.press(form.locator(f'[value="{each}"]'))
        expect(form).to_have_count(0)


@pytest.mark.parametrize("kind", [Pointer, Keyboard])
@pytest.mark.parametrize("system", system_ids())
def test_a_fight(serve, system, kind):
    fight, hand = FIGHTS[system], kind()
    table = serve(system, "next")
    gm = table.gm()
    phone, friend = table.phone(gm, fight.victim), table.phone(gm, fight.friend)
    for page in gm, phone, friend:
        page.evaluate(
            "(kinds) => kinds.forEach((kind) => addEventListener(kind, () => console.error(kind), true))",
            list(hand.forbidden),
        )
    card = gm.locator(f'.card[data-name="{fight.victim}"]')
    looks = friend.locator("#others li", has_text=fight.victim).locator(".looks")

    def everyone_sees(hp):
        for figure in card.locator(".hp b"), phone.locator("#own .hp b"):
            expect(figure).to_have_text(str(hp).replace("-", "−"))

    expect(gm.locator(".whose")).to_contain_text(fight.before)
    hand.hit(gm, fight.victim, fight.blow)
    answer(hand, phone, fight.answers)
    expect(card.locator(".status")).to_be_visible()
    expect(looks).to_have_text(fight.looks)
    everyone_sees(table.hp(fight.victim))

    hand.next_turn(gm)
    expect(phone.locator(".whose")).to_contain_text("Your turn")
    expect(friend.locator(".whose")).to_contain_text(fight.victim)
    expect(friend.locator("#asked form")).to_have_count(0)
    answer(hand, phone, fight.later)
    expect(gm.locator("#tray form")).to_have_count(0)
    fallen = table.hp(fight.victim)
    everyone_sees(fallen)

    hand.enter(phone.locator("#propose"), 11)
    hand.press(phone.get_by_role("button", name="I am healed"))
    expect(gm.locator("#tray")).to_contain_text("heal 11")
    assert table.hp(fight.victim) == fallen
    hand.press(gm.get_by_role("button", name="Approve"))
    expect(phone.locator("#proposed")).to_contain_text("approved")
    assert table.hp(fight.victim) > fallen
    everyone_sees(table.hp(fight.victim))

    hand.undo(gm)
    everyone_sees(fallen)
    expect(looks).to_have_text(fight.looks)
