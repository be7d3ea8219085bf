"""Real dates in words, by this computer's clock."""

from datetime import date, datetime

from bloodied.kit import counted


def _local(seconds: float) -> datetime | None:
    try:
        return datetime.fromtimestamp(seconds) if seconds else None
    except (OverflowError, OSError, ValueError):  # A damaged file may hold any number.
        return None


def _day(then: date) -> str:
    days = (date.today() - then).days
    if days in (0, 1):
        return "Yesterday" if days else "Today"
    return f"Last {then:%A}" if 1 < days < 7 else f"{then.day} {then:%B %Y}"


def how_long_ago(seconds: float) -> str:
    if not (then := _local(seconds)):
        return "Undated"
    weeks = (date.today() - then.date()).days // 7
    return f"{counted(weeks, 'week')} ago" if 0 < weeks < 9 else _day(then.date())


def day_and_hour(seconds: float) -> str:
    return f"{_day(then.date())}, {then:%H:%M}" if (then := _local(seconds)) else "Undated"
