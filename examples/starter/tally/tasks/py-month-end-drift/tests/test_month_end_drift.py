import unittest
from datetime import date

from tally.recurring import Schedule


def days_due(start, last, every_months=1):
    schedule = Schedule("Rent", -90000, date.fromisoformat(start), every_months)
    return [each.day.isoformat() for each in schedule.entries_until(date.fromisoformat(last))]


class MonthEndDriftTest(unittest.TestCase):
    def test_the_day_comes_back_after_a_short_month(self):
        self.assertEqual(days_due("2024-01-31", "2024-05-30"), ["2024-01-31", "2024-02-29", "2024-03-31", "2024-04-30"])

    def test_so_it_does_with_longer_steps(self):
        self.assertEqual(days_due("2024-11-30", "2025-05-31", 3), ["2024-11-30", "2025-02-28", "2025-05-30"])

    def test_nothing_is_due_before_the_start(self):
        self.assertEqual(days_due("2024-01-31", "2024-01-30"), [])
