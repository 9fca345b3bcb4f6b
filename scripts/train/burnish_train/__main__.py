"""Reads a plan, as one line of JSON, from standard input, and answers with one JSON value on standard output."""

import json
import os
import sys
import threading

from .plan import Plan, ProblemError, TooLittleDataError


def answer(plan: Plan) -> dict[str, object]:
    try:
        from .train import train

        return {"report": train(plan)}
    except ModuleNotFoundError as error:
        return {"problem": f"{sys.executable} lacks {error.name}. Install it, or let Burnish make its own environment."}
    except ProblemError as error:
        return {"problem": str(error), "tooLittleData": isinstance(error, TooLittleDataError)}


def exit_with_parent() -> None:
    """Standard input closes when Burnish ends, however it ends. Hours of training must not go on without it."""
    while os.read(sys.stdin.fileno(), 1024):
        pass
    os._exit(1)


def main() -> None:
    plan = Plan(**json.loads(sys.stdin.readline()))
    threading.Thread(target=exit_with_parent, daemon=True).start()
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as answers:
        # Whatever the libraries print is progress.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        json.dump(answer(plan), answers)


if __name__ == "__main__":
    main()
