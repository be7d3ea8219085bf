"""A correction from the browser lets other writers go on, and a yes is only for what was previewed."""

import re

from other_writers import other_writer


def test_a_confirmed_correction_lets_another_writer_in_and_loses_nothing(serve_here, make_campaign):
    def correct(confirm=""):
        """The token of a new preview, or None once it is saved."""
        reply = table.post("/correct", entry="5", action="amend", text="Dov 7", confirm=confirm)
        assert reply.status_code == 200, reply.text
        return re.search(r'name="confirm" value="(\w+)"', reply.json()["result"])[1] if reply.json() else None

    with other_writer() as writer:
        table = serve_here(make_campaign())
        table.do("Dov 2")
        first = correct()
        table.do("Dov 1")
        writer.during_the_next_replay(table.path, "Dov 4")
        token = correct(first)
        assert token and table.facts("Dov")["hp"] == 26 - 2 - 1 - 4
        # The new preview may have been worked out before the other writer's entry.
        assert (token := correct(token)) is None or correct(token) is None
    assert table.facts("Dov")["hp"] == 26 - 7 - 1 - 4
