import asyncio
import unittest

from tally.rates import fetch_rates


class Bank:
    """Takes some turns of the event loop to answer, and a few more to hang up."""

    def __init__(self, **turns):
        self.turns = turns
        self.asked, self.answered = [], []
        self.running = self.peak = 0

    async def fetch(self, currency):
        self.asked.append(currency)
        self.running += 1
        self.peak = max(self.peak, self.running)
        try:
            await self.wait(self.turns.get(currency, 20))
            if currency == "BAD":
                raise LookupError(currency)
            self.answered.append(currency)
            return f"rate of {currency}"
        finally:
            await self.wait(5)
            self.running -= 1

    async def wait(self, turns):
        for _ in range(turns):
            await asyncio.sleep(0)


class ConcurrentRatesTest(unittest.TestCase):
    def test_four_requests_run_at_once_by_default(self):
        bank = Bank()
        asyncio.run(fetch_rates(list("ABCDEFG"), bank.fetch))
        self.assertEqual(bank.peak, 4)

    def test_a_slow_request_holds_up_no_other_and_keeps_its_place(self):
        bank = Bank(A=500)
        rates = asyncio.run(fetch_rates(list("ABACD"), bank.fetch, limit=2))
        self.assertEqual(list(rates.items()), [(name, f"rate of {name}") for name in "ABCD"])
        self.assertEqual((sorted(bank.asked), bank.answered[-1], bank.peak), (list("ABCD"), "A", 2))

    def test_a_failure_cancels_the_others_and_waits_for_them(self):
        bank = Bank(A=500, B=500, C=500)

        async def running_after_failure():
            with self.assertRaises(LookupError):
                await fetch_rates(["A", "BAD", "B", "C"], bank.fetch, limit=3)
            return bank.running

        self.assertEqual((asyncio.run(running_after_failure()), bank.answered), (0, []))

    def test_no_currencies_have_no_rates(self):
        self.assertEqual(asyncio.run(fetch_rates([], Bank().fetch)), {})
