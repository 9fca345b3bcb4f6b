import unittest
from datetime import date

from tally.budgets import Budget
from tally.ledger import Ledger
from tally.recurring import Schedule
from tally.rules import DEFAULT_RULES, categorise
from tests.support import entry


class LedgerTest(unittest.TestCase):
    def test_entries_are_found_by_day(self):
        early, late = entry("2024-03-01"), entry("2024-04-10")
        self.assertEqual(Ledger([late, early]).between(date(2024, 3, 1), date(2024, 3, 31)), [early])

    def test_the_first_rule_that_fits_wins(self):
        self.assertEqual(categorise(entry(amount=-60000), DEFAULT_RULES), "furniture")
        self.assertEqual(categorise(entry(amount=-600), DEFAULT_RULES), "groceries")
        self.assertEqual(categorise(entry(payee="Dentist"), DEFAULT_RULES), "other")

    def test_a_schedule_repeats(self):
        due = Schedule("Water", -3000, date(2024, 1, 15), every_months=3).entries_until(date(2024, 7, 15))
        self.assertEqual([each.day.month for each in due], [1, 4, 7])

    def test_a_budget_knows_what_is_left(self):
        budget = Budget("groceries", 5000)
        self.assertEqual(budget.left(2000), 3000)
        self.assertTrue(budget.is_exceeded(6000))
