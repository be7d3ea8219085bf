"""The GM's panel offers a verb if it applies to any of the selected creatures."""

import re


def test_the_panel_offers_only_the_verbs_that_apply(make_campaign, serve_here):
    table = serve_here(make_campaign("add Up hp=9\nadd Down hp=9\nadd Gone hp=9\nset Down hp=0\nkill Gone"))

    def offered(*names):
        everything = table.get(f"/actions?ids={'+'.join(map(table.id_of, names))}").text
        return {*re.findall(r"verb=([\w-]+)", everything)} & {"rest", "aid", "revive"}

    assert offered("Up") == {"rest"}
    assert "aid" in offered("Down") and "revive" not in offered("Down")
    assert offered("Gone") == {"revive"}
    assert offered("Up", "Gone") == {"rest", "revive"}
