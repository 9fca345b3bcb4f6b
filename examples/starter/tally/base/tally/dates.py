import calendar
from datetime import date, datetime

FORMATS = ("%Y-%m-%d", "%d/%m/%Y")


def parse_date(text):
    for layout in FORMATS:
        try:
            return datetime.strptime(text.strip(), layout).date()
        except ValueError:
            continue
    raise ValueError(f"Not a date: {text}")


def add_months(day, months):
    """The same day of a later month, or that month's last day if it is too short."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    last = calendar.monthrange(year, month + 1)[1]
    return date(year, month + 1, min(day.day, last))


def month_of(day):
    """The month of a day, as "2024-03"."""
    return f"{day.year}-{day.month:02d}"
