from collections import defaultdict

from tally.dates import month_of
from tally.money import format_amount
from tally.text import table


def spending(ledger, month):
    """What was spent in a month such as "2024-03", as positive cents by category. Income is left out."""
    totals = defaultdict(int)
    for entry in ledger.entries:
        if entry.amount < 0 and month_of(entry.day) == month:
            totals[entry.category] -= entry.amount
    return dict(totals)


def spending_report(ledger, month):
    totals = sorted(spending(ledger, month).items(), key=lambda item: (-item[1], item[0]))
    return table([(category, format_amount(total)) for category, total in totals])
