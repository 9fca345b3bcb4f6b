import json

from tests.support import CommandTest


class BudgetCommandsTest(CommandTest):
    def test_budgets_outlast_an_import_and_are_compared_with_the_month(self):
        self.assertEqual(self.tally("budget", "transport", "40"), (0, ""))
        self.tally("budget", "groceries", "100.00")
        self.import_lines("2024-03-02,Market,-120.50", "2024-03-03,Cafe,-4", "2024-04-01,Rail,-9")
        expected = "groceries  120.50  100.00  over\ntransport    0.00   40.00"
        self.assertEqual(self.tally("budgets", "2024-03"), (0, expected))

    def test_a_budget_is_replaced_and_may_be_spent_in_full(self):
        self.import_lines("2024-03-01,Rail,-40")
        self.tally("budget", "transport", "10")
        self.tally("budget", "transport", "40")
        self.assertEqual(self.tally("budgets", "2024-03"), (0, "transport  40.00  40.00"))

    def test_a_bad_amount_changes_nothing(self):
        self.tally("budget", "transport", "40")
        self.assertEqual([self.tally("budget", "transport", amount)[0] for amount in ("0", "-5", "lots")], [2, 2, 2])
        self.assertEqual(self.tally("budgets", "2024-03"), (0, "transport  0.00  40.00"))

    def test_an_older_file_still_loads(self):
        row = {"day": "2024-03-01", "payee": "Rail", "amount": -900, "category": "transport", "tags": []}
        self.file.write_text(json.dumps({"entries": [row]}), encoding="utf-8")
        self.tally("budget", "transport", "40")
        self.assertEqual(self.tally("budgets", "2024-03"), (0, "transport  9.00  40.00"))
