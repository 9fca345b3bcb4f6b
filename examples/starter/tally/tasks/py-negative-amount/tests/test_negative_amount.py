import unittest

from tally.money import format_amount


class NegativeAmountTest(unittest.TestCase):
    def test_a_negative_amount_is_its_size_with_a_minus(self):
        written = [format_amount(cents) for cents in (-150, -5, -200, -125050)]
        self.assertEqual(written, ["-1.50", "-0.05", "-2.00", "-1,250.50"])

    def test_other_amounts_have_no_sign(self):
        self.assertEqual([format_amount(cents) for cents in (0, 5)], ["0.00", "0.05"])
