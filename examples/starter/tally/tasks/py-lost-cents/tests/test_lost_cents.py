from tally.statements import read_statement
from tests.support import CommandTest, statement


class LostCentsTest(CommandTest):
    def test_the_balance_is_exact(self):
        self.import_lines("2024-03-01,Refund,19.99", "2024-03-02,Interest,0.29", "2024-03-03,Refund,4.35")
        self.assertEqual(self.tally("balance"), (0, "24.63"))

    def test_every_amount_is_read_exactly(self):
        lines = [f"2024-03-01,Shop,-{cents // 100}.{cents % 100:02d}" for cents in range(300)]
        misread = [each for cents, each in enumerate(read_statement(statement(*lines))) if each.amount != -cents]
        self.assertEqual(misread, [])

    def test_an_amount_may_have_fewer_decimals(self):
        entries = read_statement(statement("2024-03-01,Shop,-2.5", "2024-03-01,Shop,+7"))
        self.assertEqual([each.amount for each in entries], [-250, 700])
