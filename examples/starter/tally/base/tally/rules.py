from tally.text import fold

# Each rule is (category, text in the payee, least size in cents or None). The first that fits wins.
DEFAULT_RULES = [
    ("furniture", "market", 50000),
    ("groceries", "market", None),
    ("eating out", "cafe", None),
    ("transport", "rail", None),
]


def categorise(entry, rules):
    for rule in rules:
        if fold(rule[1]) in fold(entry.payee) and (rule[2] is None or abs(entry.amount) >= rule[2]):
            return rule[0]
    return "other"


def unused_rules(entries, rules):
    """The rules that fit none of the entries."""
    unused = []
    for rule in rules:
        named = [entry for entry in entries if fold(rule[1]) in fold(entry.payee)]
        if not any(rule[2] is None or abs(entry.amount) >= rule[2] for entry in named):
            unused.append(rule)
    return unused
