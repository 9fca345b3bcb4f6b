import unittest

from tally.ledger import Ledger
from tests.support import entry

PAYEES = ["Café Noir", "CAFETERIA", "Pinot Noir Ltd", "Müller & Söhne"]


def found(query):
    return [each.payee for each in Ledger(entry(payee=payee) for payee in PAYEES).search(query)]


class PayeeSearchTest(unittest.TestCase):
    def test_every_word_must_be_there_in_any_order(self):
        self.assertEqual(found(" noir   cafe "), ["Café Noir"])
        self.assertEqual(found("noir bakery"), [])

    def test_case_and_accents_make_no_difference(self):
        self.assertEqual(found("CAFÉ"), ["Café Noir", "CAFETERIA"])
        self.assertEqual(found("sohne mull"), ["Müller & Söhne"])

    def test_no_words_find_nothing(self):
        self.assertEqual((found(""), found("  ")), ([], []))
