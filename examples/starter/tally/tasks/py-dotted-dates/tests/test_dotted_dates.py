import unittest
from datetime import date

from tally.dates import parse_date


class DottedDatesTest(unittest.TestCase):
    def test_the_day_comes_first(self):
        self.assertEqual(parse_date("31.12.2024"), date(2024, 12, 31))
        self.assertEqual(parse_date("01.02.2024"), date(2024, 2, 1))

    def test_a_day_that_does_not_exist_is_refused(self):
        self.assertRaises(ValueError, parse_date, "30.02.2024")
