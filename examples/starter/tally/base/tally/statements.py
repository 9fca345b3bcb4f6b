from tally.dates import parse_date
from tally.entry import Entry
from tally.money import parse_amount
from tally.rules import DEFAULT_RULES, categorise


def read_statement(text):
    """The entries of a bank's CSV, whose first line is "date,payee,amount"."""
    entries = []
    for line in text.splitlines()[1:]:
        day, payee, amount = line.split(",")
        entries.append(Entry(parse_date(day), payee.strip(), parse_amount(amount)))
    return entries


def import_statement(ledger, text, rules=DEFAULT_RULES):
    """Adds a statement's entries to the ledger, and returns how many it added."""
    entries = read_statement(text)
    for entry in entries:
        entry.category = categorise(entry, rules)
        ledger.add(entry)
    return len(entries)
