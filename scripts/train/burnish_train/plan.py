"""What the trainer is asked to do. The TypeScript side has checked it."""

from dataclasses import dataclass
from typing import Literal

Method = Literal["dpo", "kto", "sft"]


@dataclass(frozen=True)
class Plan:
    method: Method
    model: str
    data: str
    held_out: str | None
    out: str
    epochs: float
    learning_rate: float
    batch_size: int
    rank: int
    beta: float
    max_tokens: int
    min_rows: int
    seed: int


class ProblemError(Exception):
    """A failure that its reader can act on. The message says what is wrong, then the remedy."""


class TooLittleDataError(ProblemError):
    """More runs will mend this, so a night that meets it has not failed."""
