import argparse
import sys
from pathlib import Path

from tally import storage
from tally.money import format_amount
from tally.reports import spending_report
from tally.statements import import_statement


def run_import(ledger, args):
    added = import_statement(ledger, Path(args.statement).read_text(encoding="utf-8"))
    storage.save(ledger, args.file)
    print(f"Imported {added}")


def run_balance(ledger, args):
    print(format_amount(ledger.balance()))


def run_report(ledger, args):
    print(spending_report(ledger, args.month))


def build_parser():
    parser = argparse.ArgumentParser(prog="tally")
    parser.add_argument("--file", default="ledger.json")
    commands = parser.add_subparsers(dest="command", required=True)

    command = commands.add_parser("import", help="add the entries of a statement")
    command.add_argument("statement")
    command.set_defaults(run=run_import)

    command = commands.add_parser("balance", help="the sum of all entries")
    command.set_defaults(run=run_balance)

    command = commands.add_parser("report", help="a month's spending by category")
    command.add_argument("month")
    command.set_defaults(run=run_report)
    return parser


def main(argv):
    """Returns the exit status: 0, or 2 for bad input."""
    args = build_parser().parse_args(argv)
    try:
        args.run(storage.load(args.file), args)
    except ValueError as error:
        print(error, file=sys.stderr)
        return 2
    return 0
