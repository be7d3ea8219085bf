"""The GM's panel offers a verb if it applies to any of the selected creatures."""

import re


def test_the_panel_offers_only_the_verbs_that_apply(make_campaign, serve_here):
    table = serve_here(make_campaign("add Up hp=9\nadd Down hp=9\nadd Gone hp=9\nset Down hp=0\nkill Gone"))

    def offered(*names):
        about = table.get(f"/panel?ids={'+'.join(map(table.id_of, names))}").json()["about"]
        return {*re.findall(r"verb=([\w-]+)", about)} & {"heal", "aid", "revive"}

    assert offered("Up") == {"heal"}
    assert offered("Down") == {"heal", "aid"}
    assert offered("Gone") == {"revive"}
    assert offered("Up", "Gone") == {"heal", "revive"}
