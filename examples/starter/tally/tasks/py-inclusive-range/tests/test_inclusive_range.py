import unittest
from datetime import date

from tally.ledger import Ledger
from tests.support import entry


class InclusiveRangeTest(unittest.TestCase):
    def setUp(self):
        self.entries = [entry(day) for day in ("2024-02-29", "2024-03-01", "2024-03-31", "2024-04-01")]
        self.ledger = Ledger(self.entries)

    def test_both_ends_are_included(self):
        self.assertEqual(self.ledger.between(date(2024, 3, 1), date(2024, 3, 31)), self.entries[1:3])

    def test_a_range_may_be_one_day(self):
        self.assertEqual(self.ledger.between(date(2024, 3, 1), date(2024, 3, 1)), self.entries[1:2])
