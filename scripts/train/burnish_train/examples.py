"""Turns rows into tokens as TRL will, to find those that would teach nothing before any time is spent on them."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Any

from jinja2 import TemplateError
from transformers import PreTrainedTokenizerBase
from trl.chat_template_utils import get_training_chat_template

from .plan import Method, ProblemError
from .rows import Message, Row, calls_in

TOO_LONG = "over the length limit"
ANOTHER_MODEL = "Choose an instruction-tuned model whose template takes tools, or the patch view."


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    trained: list[int]
    """The positions that the loss covers."""


@dataclass(frozen=True)
class Example:
    row: Row
    sides: list[Tokens]
    """Chosen and rejected for DPO. The other methods have one."""


@dataclass(frozen=True)
class Sifted:
    kept: list[Example]
    dropped: Counter[str]
    shortest_too_long: int | None


def sift(rows: list[Row], method: Method, tokenizer: PreTrainedTokenizerBase, max_tokens: int) -> Sifted:
    """A long row is dropped whole: cutting it could remove the answer, or all that tells the two sides apart."""
    try:
        require_tool_calls_rendered(rows, tokenizer)
        examples = [Example(row, encode(row, method, tokenizer)) for row in rows]
    except (TemplateError, TypeError, ValueError) as error:
        raise ProblemError(f"The model's chat template cannot render the data ({error}). {ANOTHER_MODEL}") from error

    faults = [fault_in(example, max_tokens) for example in examples]
    too_long = [length_of(example) for example, fault in zip(examples, faults, strict=True) if fault == TOO_LONG]
    return Sifted(
        kept=[example for example, fault in zip(examples, faults, strict=True) if not fault],
        dropped=Counter(fault for fault in faults if fault),
        shortest_too_long=min(too_long, default=None),
    )


def fault_in(example: Example, max_tokens: int) -> str | None:
    first, *others = example.sides
    if not all(side.trained for side in example.sides):
        return "with no reply to learn"
    if first in others:
        return "with identical sides"
    return TOO_LONG if length_of(example) > max_tokens else None


def length_of(example: Example) -> int:
    return max(len(side.ids) for side in example.sides)


def encode(row: Row, method: Method, tokenizer: PreTrainedTokenizerBase) -> list[Tokens]:
    def apply(messages: list[Message], **options: object) -> Any:
        tools = json.loads(row["tools"]) or None
        return tokenizer.apply_chat_template(messages, tools=tools, return_dict=True, **options)

    if method == "sft":
        template = get_training_chat_template(tokenizer, require_prefix_preservation=False)
        whole = apply(row["messages"], chat_template=template, return_assistant_tokens_mask=True)
        return [Tokens(whole["input_ids"], [at for at, own in enumerate(whole["assistant_masks"]) if own and at > 0])]

    prompt: list[int] = apply(row["prompt"], add_generation_prompt=True)["input_ids"]
    columns = ["chosen", "rejected"] if method == "dpo" else ["completion"]
    sides: list[list[int]] = [apply(row["prompt"] + row[column])["input_ids"] for column in columns]
    # A template may end a prompt in one way when it stands alone, and in another before a reply.
    parting = (at for at, tokens in enumerate(zip(prompt, *sides, strict=False)) if len(set(tokens)) > 1)
    start = max(1, next(parting, len(prompt)))
    return [Tokens(ids, list(range(start, len(ids)))) for ids in sides]


def require_tool_calls_rendered(rows: list[Row], tokenizer: PreTrainedTokenizerBase) -> None:
    """A template that knows no tools leaves the calls out in silence, and the model would learn to say nothing."""
    call = next((call for row in rows for call in calls_in(row)), None)
    if call is None:
        return
    question = {"role": "user", "content": "Go on."}
    silent, calling = (
        tokenizer.apply_chat_template([question, {"role": "assistant", "content": "", **more}], tokenize=False)
        for more in ({}, {"tool_calls": [call]})
    )
    if silent == calling:
        raise ProblemError(f"The model's chat template leaves out tool calls, which the data has. {ANOTHER_MODEL}")
