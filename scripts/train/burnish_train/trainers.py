"""TRL's trainer for each method, set up to fit a LoRA adapter."""

from math import ceil

import torch
from datasets import Dataset
from peft import LoraConfig
from transformers import PreTrainedModel, PreTrainedTokenizerBase, Trainer
from trl import DPOConfig, DPOTrainer, KTOConfig, KTOTrainer, SFTConfig, SFTTrainer

from .examples import Example, Tokens
from .model import has_bfloat16
from .plan import Plan
from .rows import Row
from .scores import loss_at

IGNORED = -100


def make_trainer(
    plan: Plan, model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, examples: list[Example]
) -> Trainer:
    rows = [labelled(example.sides[0]) if plan.method == "sft" else example.row for example in examples]
    # KTO estimates its baseline from the other rows of a pass, so it needs two at once.
    at_once = 2 if plan.method == "kto" else 1
    on_accelerator = model.device != torch.device("cpu")
    settings = {
        "output_dir": plan.out,
        "num_train_epochs": plan.epochs,
        "learning_rate": plan.learning_rate,
        "per_device_train_batch_size": at_once,
        "gradient_accumulation_steps": ceil(plan.batch_size / at_once),
        "max_length": None,
        "pad_to_multiple_of": None,
        "seed": plan.seed,
        "bf16": has_bfloat16(),
        "use_cpu": not on_accelerator,
        "dataloader_pin_memory": on_accelerator,
        # It saves memory at the price of a second forward pass, and a processor is shorter of time.
        "activation_checkpointing": on_accelerator,
        "logging_steps": 1,
        "logging_nan_inf_filter": False,
        "disable_tqdm": True,
        "save_strategy": "no",
        "report_to": "none",
    }
    parts = {
        "model": model,
        "processing_class": tokenizer,
        # Without this, every tool call would gain the other tools' arguments, as nulls.
        "train_dataset": Dataset.from_list(rows, on_mixed_types="use_json"),
        "peft_config": LoraConfig(
            task_type="CAUSAL_LM", r=plan.rank, lora_alpha=2 * plan.rank, target_modules="all-linear"
        ),
    }
    match plan.method:
        case "dpo":
            return DPOTrainer(args=DPOConfig(**settings, beta=plan.beta), **parts)
        case "kto":
            return KTOTrainer(args=KTOConfig(**settings, beta=plan.beta, **label_weights(rows)), **parts)
        case "sft":
            return (SFTTrainer if on_accelerator else ProcessorSFTTrainer)(args=SFTConfig(**settings), **parts)


class ProcessorSFTTrainer(SFTTrainer):  # type: ignore[misc]
    """Without a GPU, TRL computes logits for every token. A row is mostly prompt, so that is mostly waste."""

    def compute_loss(
        self, model: PreTrainedModel, inputs: Row, num_items_in_batch: int | None = None, **_: object
    ) -> torch.Tensor:
        (ids,), (labels,) = inputs["input_ids"], inputs["labels"]
        positions = (labels != IGNORED).nonzero()[:, 0]
        return loss_at(model, ids, positions) / (num_items_in_batch or len(positions))


def labelled(tokens: Tokens) -> Row:
    """TRL knows no weights of messages, so it is told which tokens to learn."""
    trained = set(tokens.trained)
    labels = [token if at in trained else IGNORED for at, token in enumerate(tokens.ids)]
    return {"input_ids": tokens.ids, "labels": labels}


def label_weights(rows: list[Row]) -> dict[str, float]:
    """Weighs the rarer label up, until the two count alike."""
    desirable = sum(row["label"] for row in rows)
    undesirable = len(rows) - desirable
    most = max(desirable, undesirable)
    return {"desirable_weight": most / desirable, "undesirable_weight": most / undesirable}
