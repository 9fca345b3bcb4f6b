import unittest

from tally.statements import read_statement


def read(text):
    return [(each.day.isoformat(), each.payee, each.amount) for each in read_statement(text)]


class RealStatementsTest(unittest.TestCase):
    def test_fields_may_be_quoted(self):
        text = 'date,payee,amount\n2024-03-01,"Smith, ""Jo""","-1,250.50"\n'
        self.assertEqual(read(text), [("2024-03-01", 'Smith, "Jo"', -125050)])

    def test_a_file_may_come_from_windows(self):
        text = '\ufeff"date",payee,amount\r\n\r\n2024-03-01,Rent,-900\r\n\r\n'
        self.assertEqual(read(text), [("2024-03-01", "Rent", -90000)])

    def test_columns_are_found_by_name(self):
        text = "Amount,Reference,DATE,Payee\n-900,X1,2024-03-01,Rent\n"
        self.assertEqual(read(text), [("2024-03-01", "Rent", -90000)])

    def test_a_missing_column_is_named(self):
        with self.assertRaisesRegex(ValueError, "payee"):
            read("date,name,amount\n2024-03-01,Rent,-900\n")
