import dataclasses
import unittest

from tally import rules
from tests.support import entry


class RuleObjectsTest(unittest.TestCase):
    def test_a_rule_fits_by_payee_and_size(self):
        rule = rules.Rule("treats", "CAFÉ", least=500)
        fitting = [rule.fits(entry(payee="Le Cafe", amount=amount)) for amount in (-500, -499, 500)]
        self.assertEqual(fitting, [True, False, True])
        self.assertFalse(rule.fits(entry(payee="Dentist")))

    def test_the_default_rules_are_frozen_objects(self):
        self.assertEqual(rules.DEFAULT_RULES[1], rules.Rule(category="groceries", text="market"))
        self.assertRaises(dataclasses.FrozenInstanceError, setattr, rules.DEFAULT_RULES[0], "text", "shop")

    def test_a_subclass_decides_for_itself(self):
        class Income(rules.Rule):
            def fits(self, entry):
                return entry.amount > 0

        income = Income("income", "no such payee")
        self.assertEqual(rules.categorise(entry(amount=100), [income]), "income")
        self.assertEqual(rules.unused_rules([entry(amount=100)], [income]), [])

    def test_tuples_still_work_among_rules(self):
        mixed = [("health", "dentist", None), rules.Rule("pets", "vet"), ("food", "market", 1000)]
        self.assertEqual(rules.categorise(entry(), mixed), "food")
        self.assertEqual(rules.unused_rules([entry()], mixed), mixed[:2])
