import json
from pathlib import Path

from tally.dates import parse_date
from tally.entry import Entry
from tally.ledger import Ledger


def load(path):
    """The ledger in a file, or an empty one if there is no file yet."""
    if not Path(path).exists():
        return Ledger()
    saved = json.loads(Path(path).read_text(encoding="utf-8"))
    return Ledger(Entry(**{**row, "day": parse_date(row["day"])}) for row in saved["entries"])


def save(ledger, path):
    rows = [{**vars(entry), "day": entry.day.isoformat()} for entry in ledger.entries]
    Path(path).write_text(json.dumps({"entries": rows}, indent=2), encoding="utf-8")
