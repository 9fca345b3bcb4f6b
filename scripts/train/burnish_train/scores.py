"""How likely a model finds each reply."""

import torch
from transformers import PreTrainedModel

from .examples import Example, Tokens
from .figures import Score


def score_all(model: PreTrainedModel, examples: list[Example]) -> list[list[Score]]:
    model.eval()
    with torch.no_grad():
        return [[score(model, side) for side in example.sides] for example in examples]


def score(model: PreTrainedModel, tokens: Tokens) -> Score:
    ids = torch.tensor(tokens.ids, device=model.device)
    positions = torch.tensor(tokens.trained, device=model.device)
    return Score(log_likelihood=-loss_at(model, ids, positions).item(), tokens=len(positions))


def loss_at(model: PreTrainedModel, ids: torch.Tensor, positions: torch.Tensor) -> torch.Tensor:
    """Summed over those positions."""
    # Logits for a whole prompt would take gigabytes. Some architectures give them all the same.
    logits = model(input_ids=ids[None], logits_to_keep=positions - 1, use_cache=False).logits[0]
    if len(logits) != len(positions):
        logits = logits[positions - 1]
    return torch.nn.functional.cross_entropy(logits.float(), ids[positions], reduction="sum")
