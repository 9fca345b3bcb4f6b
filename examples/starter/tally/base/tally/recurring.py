from dataclasses import dataclass
from datetime import date

from tally.dates import add_months
from tally.entry import Entry


@dataclass(frozen=True)
class Schedule:
    """A payment that is first due on `start`, and then every few months."""

    payee: str
    amount: int
    start: date
    every_months: int = 1

    def entries_until(self, last):
        """The payments that are due up to and including the day `last`."""
        entries = []
        day = self.start
        while day <= last:
            entries.append(Entry(day, self.payee, self.amount))
            day = add_months(day, self.every_months)
        return entries
