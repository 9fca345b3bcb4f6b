import unittest

from tally import money


class SplitBillTest(unittest.TestCase):
    def test_spare_cents_go_to_those_who_lost_most(self):
        self.assertEqual(money.split_amount(100, [4, 2, 1]), [57, 29, 14])
        self.assertEqual(money.split_amount(1, [0, 1, 2]), [0, 0, 1])

    def test_ties_go_to_the_earlier_share(self):
        self.assertEqual(money.split_amount(101, [1, 1, 1]), [34, 34, 33])
        self.assertEqual(money.split_amount(2, [1, 4, 1]), [1, 1, 0])

    def test_a_negative_amount_mirrors_its_size(self):
        self.assertEqual(money.split_amount(-100, [1, 1, 1]), [-34, -33, -33])

    def test_bad_weights_are_refused(self):
        for weights in ([], [0, 0], [3, -1]):
            self.assertRaises(ValueError, money.split_amount, 100, weights)
