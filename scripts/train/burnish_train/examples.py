"""Turns rows into tokens as TRL will, to find those that would teach nothing before any time is spent on them."""

import json
from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from jinja2 import TemplateError
from transformers import PreTrainedTokenizerBase
from trl.chat_template_utils import get_training_chat_template

from .plan import Method
from .rows import Message, Row
from .template import not_rendered

TOO_LONG = "over the length limit"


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
        examples = [Example(row, encode(row, method, tokenizer)) for row in rows]
    except (TemplateError, TypeError, ValueError) as error:
        raise not_rendered(error) from error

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
        return [Tokens(whole["input_ids"], weighted(whole["assistant_masks"], row["messages"]))]

    prompt: list[int] = apply(row["prompt"], add_generation_prompt=True)["input_ids"]
    columns = ["chosen", "rejected"] if method == "dpo" else ["completion"]
    sides: list[list[int]] = [apply(row["prompt"] + row[column])["input_ids"] for column in columns]
    # A template may end a prompt in one way when it stands alone, and in another before a reply.
    parting = (at for at, tokens in enumerate(zip(prompt, *sides, strict=False)) if len(set(tokens)) > 1)
    start = max(1, next(parting, len(prompt)))
    return [Tokens(ids, list(range(start, len(ids)))) for ids in sides]


def weighted(mask: list[int], messages: list[Message]) -> list[int]:
    """The positions of the replies, less those with a weight of 0. Each reply is one stretch of the mask."""
    stretches = [list(stretch) for own, stretch in groupby(range(1, len(mask)), mask.__getitem__) if own]
    weights = [message.get("weight") != 0 for message in messages if message["role"] == "assistant"]
    if all(weights):
        return [at for stretch in stretches for at in stretch]
    if len(weights) != len(stretches):
        raise ValueError("it does not mark each reply apart, so rejected work cannot be kept out of the loss")
    return [at for stretch, weight in zip(stretches, weights, strict=True) if weight for at in stretch]
