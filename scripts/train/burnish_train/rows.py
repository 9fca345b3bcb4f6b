"""Reads a JSONL file of TRL's conversational rows, and keeps held-out requests out of training."""

import hashlib
import json
from pathlib import Path
from typing import Any

from .plan import Method, Plan, ProblemError

Row = dict[str, Any]
Message = dict[str, Any]

CONVERSATIONS: dict[Method, tuple[str, ...]] = {
    "dpo": ("prompt", "chosen", "rejected"),
    "kto": ("prompt", "completion"),
    "sft": ("messages",),
}
HOLD_OUT_ONE_IN = 5


def read_splits(plan: Plan) -> tuple[list[Row], list[Row]]:
    """The rows to train on and the rows to hold out. No opening prompt is on both sides."""
    rows = read_rows(Path(plan.data), plan.method)
    held_out = read_rows(Path(plan.held_out), plan.method) if plan.held_out else []
    if not held_out:
        requests = sorted({request_of(row) for row in rows})
        drawn = set(requests[1::HOLD_OUT_ONE_IN])
        held_out = [row for row in rows if request_of(row) in drawn]
    unseen = {request_of(row) for row in held_out}
    return [row for row in rows if request_of(row) not in unseen], held_out


def read_rows(file: Path, method: Method) -> list[Row]:
    content = file.read_bytes()
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise ProblemError(f"{file} is not Unicode text. Give a JSONL file from `burnish export`.") from error
    # splitlines() would also cut at U+2028, which JSON allows inside a string.
    lines = enumerate(text.split("\n"), start=1)
    return [parse_row(line, method, f"Line {number} of {file}") for number, line in lines if line.strip()]


def parse_row(line: str, method: Method, place: str) -> Row:
    remedy = f"Give a file from `burnish export --format {method}`."
    try:
        row = json.loads(line)
        tools = row.get("tools") if isinstance(row, dict) else None
        tools = json.loads(tools) if isinstance(tools, str) and tools else tools
    except json.JSONDecodeError as error:
        raise ProblemError(f"{place} is not JSON ({error.msg}). {remedy}") from error

    for column in CONVERSATIONS[method]:
        if not isinstance(row, dict) or not is_conversation(row.get(column)):
            raise ProblemError(f'{place} has no list of messages in "{column}". {remedy}')
    kept: Row = {column: row[column] for column in CONVERSATIONS[method]}
    if any(isinstance(call.get("function", {}).get("arguments"), str) for call in calls_in(kept)):
        raise ProblemError(f"{place} has tool arguments as a string, which templates would encode twice. {remedy}")
    if method == "kto":
        if not isinstance(row.get("label"), bool):
            raise ProblemError(f'{place} has no true or false in "label". {remedy}')
        kept["label"] = row["label"]
    return {**kept, "tools": json.dumps(tools or [])}


def is_conversation(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) and "role" in item for item in value)


def messages_in(row: Row) -> list[Message]:
    return [message for value in row.values() if isinstance(value, list) for message in value]


def calls_in(row: Row) -> list[dict[str, Any]]:
    return [call for message in messages_in(row) for call in message.get("tool_calls") or []]


def request_of(row: Row) -> str:
    """A digest of all that the model was told before it first spoke, which the rows of one request share."""
    messages = row.get("prompt") or row["messages"]
    first_reply = next((index for index, message in enumerate(messages) if message["role"] == "assistant"), None)
    return hashlib.sha256(json.dumps(messages[:first_reply], sort_keys=True).encode()).hexdigest()
