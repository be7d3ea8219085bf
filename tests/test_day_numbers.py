"""The log, the terminal and the charts all number days by the table's clock."""

import pytest
from matplotlib.figure import Figure
from playing import call, played

from bloodied.charts import panels_of

HURT = "option daily-healing=1", "add Al hp=10 wis=10 player"
"""Al regains 1 HP for each 24 hours since the hit (NH-9)."""


@pytest.mark.parametrize(
    ("earlier", "days"),
    [
        ("1s", [2, 3, 4]),
        ("4d9h", [6, 7, 8]),
        ("4d", [5, 6, 7]),  # Each gain comes just at midnight, which belongs to the day that is ending.
    ],
)
def test_the_log_the_terminal_and_the_chart_agree(earlier, days, tmp_path):
    campaign = played("negative-hp", *HURT, f"pass {earlier}", "Al 5")
    lines = [f"Day {day}: {hp} → {hp + 1} HP." for day, hp in zip(days, (5, 6, 7), strict=True)]
    assert [str(day)[:16] for day in campaign.do("days 3").accounts["Al"]] == lines
    printed = call("log", campaign.backup(tmp_path / "game")).stdout
    assert all(line in printed for line in lines)

    (panel,) = panels_of(campaign.recap("days"))
    panel(axes := Figure().add_subplot())
    gains = axes.lines[0].get_xydata()[1:4]
    assert [hp for _, hp in gains] == [6, 7, 8] and axes.get_xlabel() == "Day"
    # A day's number is under its noon.
    assert all(day - 0.5 < across <= day + 0.5 for day, (across, _) in zip(days, gains, strict=True))
    assert set(days) <= set(axes.get_xticks()) and axes.get_xlim()[1] == days[-1] + 0.5
