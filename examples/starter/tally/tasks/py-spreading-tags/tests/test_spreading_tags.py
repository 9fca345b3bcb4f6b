import unittest
from datetime import date

from tally.ledger import Ledger
from tally.recurring import Schedule
from tally.statements import import_statement
from tests.support import statement


class SpreadingTagsTest(unittest.TestCase):
    def test_a_tag_stays_on_its_imported_entry(self):
        ledger = Ledger()
        import_statement(ledger, statement("2024-03-01,Hotel,-300", "2024-03-02,Dentist,-80"))
        hotel = ledger.entries[0]
        hotel.tag("holiday")
        import_statement(ledger, statement("2024-04-01,Salary,2000"))
        self.assertEqual(ledger.tagged("holiday"), [hotel])

    def test_a_tag_stays_on_its_scheduled_entry(self):
        first, second = Schedule("Rent", -90000, date(2024, 1, 1)).entries_until(date(2024, 2, 1))
        first.tag("late")
        self.assertEqual((first.tags, second.tags), (["late"], []))
