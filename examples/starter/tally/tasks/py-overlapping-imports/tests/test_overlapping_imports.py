import unittest

from tally.ledger import Ledger
from tally.statements import import_statement
from tests.support import entry, statement

COFFEE = "2024-03-01,Café Noir,-3"


class OverlappingImportsTest(unittest.TestCase):
    def test_only_what_is_new_is_added(self):
        ledger = Ledger()
        import_statement(ledger, statement(COFFEE))
        others = ["2024-03-02,Café Noir,-3", "2024-03-01,Café Noir,-4", "2024-03-01,Bakery,-3"]
        self.assertEqual(import_statement(ledger, statement(*others, COFFEE)), 3)
        self.assertEqual(ledger.balance(), -1300)

    def test_real_repeats_survive(self):
        ledger = Ledger()
        added = [import_statement(ledger, statement(*[COFFEE] * count)) for count in (2, 2, 3, 1)]
        self.assertEqual((added, len(ledger.entries)), ([2, 0, 1, 0], 3))

    def test_a_payee_may_be_spelled_another_way(self):
        known = entry("2024-03-01", "Café Noir", -300, "treats")
        ledger = Ledger([known])
        self.assertEqual(import_statement(ledger, statement("01/03/2024,CAFE   NOIR,-3.00")), 0)
        self.assertEqual((ledger.entries, known.payee, known.category), ([known], "Café Noir", "treats"))
