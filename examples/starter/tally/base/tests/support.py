import io
import tempfile
import unittest
from contextlib import redirect_stderr, redirect_stdout
from datetime import date
from pathlib import Path

from tally.cli import main
from tally.entry import Entry


def entry(day="2024-03-10", payee="Corner Market", amount=-1000, category="other"):
    return Entry(date.fromisoformat(day), payee, amount, category, [])


def statement(*lines):
    return "\n".join(["date,payee,amount", *lines]) + "\n"


class CommandTest(unittest.TestCase):
    """Runs the command line on a ledger in a temporary folder."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.file = Path(folder.name, "ledger.json")

    def tally(self, *args):
        """Returns the exit status, and all that was printed."""
        output = io.StringIO()
        with redirect_stdout(output), redirect_stderr(output):
            try:
                status = main(["--file", str(self.file), *args])
            except SystemExit as stop:
                status = stop.code
        return status, output.getvalue().rstrip("\n")

    def import_lines(self, *lines):
        path = self.file.with_name("statement.csv")
        path.write_text(statement(*lines), encoding="utf-8")
        return self.tally("import", str(path))
