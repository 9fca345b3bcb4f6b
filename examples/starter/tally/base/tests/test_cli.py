from tests.support import CommandTest


class CliTest(CommandTest):
    def test_a_statement_is_imported_and_reported(self):
        lines = ["2024-03-01,Salary,2000", "2024-03-02,Corner Market,-45.50", "2024-03-03,Café Noir,-4.25"]
        self.assertEqual(self.import_lines(*lines), (0, "Imported 3"))
        self.assertEqual(self.tally("balance"), (0, "1,950.25"))
        self.assertEqual(self.tally("report", "2024-03"), (0, "groceries   45.50\neating out   4.25"))

    def test_a_bad_statement_changes_nothing(self):
        status, output = self.import_lines("2024-03-01,Salary,2000", "soon,Rent,-900")
        self.assertEqual(status, 2)
        self.assertIn("Not a date: soon", output)
        self.assertEqual(self.tally("balance"), (0, "0.00"))
