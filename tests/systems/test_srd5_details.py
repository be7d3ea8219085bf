"""What neither a script nor a story can reach in srd5."""

from playing import played


def test_each_row_that_stops_damage_names_its_defence():
    campaign = played("srd5", "add A hp=20 absorb=fire threshold=5", "effect A Shield ward=2", "effect A Wolf form=9")
    results = campaign.do("damage A 4 + 3 fire"), campaign.do("damage A 6")
    notes = [note for result in results for report in result.reports for note in report.notes]
    stopped = {note.defence: -note.amount for note in notes if note.defence}
    assert stopped == {"absorption": 3, "threshold": 4, "ward": 2, "form": 4}
