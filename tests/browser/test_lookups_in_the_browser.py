"""A lookup that has no dialog of its own."""

from playwright.sync_api import expect


def test_a_lookup_typed_in_the_bar_is_shown_as_text(serve):
    gm = serve("death-saves", 'set Cora note="<b>poisoner</b>"').gm()
    gm.keyboard.type("show cora\n")
    expect(gm.get_by_role("dialog", name="Show")).to_contain_text("Note: <b>poisoner</b>")
