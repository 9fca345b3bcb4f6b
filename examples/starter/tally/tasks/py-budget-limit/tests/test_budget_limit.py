import unittest

from tally.budgets import Budget


class BudgetLimitTest(unittest.TestCase):
    def test_the_limit_itself_may_be_spent(self):
        self.assertFalse(Budget("groceries", 5000).is_exceeded(5000))

    def test_one_cent_decides(self):
        self.assertFalse(Budget("groceries", 5000).is_exceeded(4999))
        self.assertTrue(Budget("groceries", 5000).is_exceeded(5001))
