import unittest
from datetime import date

from tally.dates import add_months, parse_date
from tally.money import format_amount, parse_amount
from tally.text import fold, table


class HelpersTest(unittest.TestCase):
    def test_amounts_are_read_and_written(self):
        self.assertEqual(parse_amount("-1,250.50"), -125050)
        self.assertEqual(format_amount(125050), "1,250.50")
        self.assertRaises(ValueError, parse_amount, "ten")

    def test_dates_are_read_in_each_format(self):
        self.assertEqual(parse_date("2024-03-01"), date(2024, 3, 1))
        self.assertEqual(parse_date("01/03/2024"), date(2024, 3, 1))

    def test_a_short_month_ends_early(self):
        self.assertEqual(add_months(date(2023, 12, 31), 2), date(2024, 2, 29))

    def test_folded_text_has_no_case_accents_or_extra_spaces(self):
        self.assertEqual(fold("  CAFÉ   Noir "), "cafe noir")

    def test_columns_line_up(self):
        self.assertEqual(table([("a", "10"), ("bb", "5")]), "a   10\nbb   5")
