import re

AMOUNT = re.compile(r"[+-]?\d+(\.\d{1,2})?")


def parse_amount(text):
    """Reads an amount such as "-1,250.50" as cents."""
    plain = text.strip().replace(",", "")
    if not AMOUNT.fullmatch(plain):
        raise ValueError(f"Not an amount: {text}")
    return int(float(plain) * 100)


def format_amount(cents):
    """Writes cents for people: 125050 is "1,250.50"."""
    return f"{cents // 100:,}.{cents % 100:02d}"
