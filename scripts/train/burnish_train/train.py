"""The whole job: sift the data, score, fit, score again, and save."""

import json
from dataclasses import asdict
from math import isfinite
from pathlib import Path

import torch
from transformers import PrinterCallback, TrainerCallback, TrainerState

from .examples import Example, Sifted, sift
from .figures import Figures, Score, dpo_figures, kto_figures, loss_figure
from .model import load_model, load_tokenizer
from .plan import Plan, ProblemError, TooLittleDataError
from .rows import read_splits
from .scores import score_all
from .template import lend_template
from .trainers import make_trainer


def train(plan: Plan) -> dict[str, object]:
    splits = read_splits(plan)
    tokenizer, context = load_tokenizer(plan.model)
    template = lend_template(tokenizer, [row for rows in splits for row in rows])
    limit = min(plan.max_tokens, context or plan.max_tokens)
    training, held_out = (sift(rows, plan.method, tokenizer, limit) for rows in splits)
    require_rows(training, "to train on", plan.min_rows, limit)
    require_rows(held_out, "to hold out", 1, limit)
    if plan.method == "kto" and len({example.row["label"] for example in training.kept}) == 1:
        raise TooLittleDataError("KTO needs accepted and rejected work, and the data has one kind. Use sft for now.")

    try:
        trainer = make_trainer(plan, load_model(plan.model), tokenizer, training.kept)
        trainer.remove_callback(PrinterCallback)
        trainer.add_callback(Progress())
        # A new adapter changes nothing, so these are the base model's scores.
        print(f"Scoring {len(held_out.kept)} held-out rows", flush=True)
        before = score_all(trainer.model, held_out.kept)
        result = trainer.train()
        print("Scoring them again", flush=True)
        after = score_all(trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False), held_out.kept)
    except torch.OutOfMemoryError as error:
        raise ProblemError("The GPU ran out of memory. Lower --max-tokens, or choose a smaller model.") from error
    if not all(isfinite(score.log_likelihood) for sides in after for score in sides):
        raise ProblemError("Training diverged, so no adapter was saved. Lower --learning-rate.")

    trainer.model.save_pretrained(plan.out)
    if template:
        Path(plan.out, "chat_template.jinja").write_text(template)
    write_scores(Path(plan.out, "held-out.jsonl"), held_out.kept, before, after)
    return {
        "device": trainer.model.device.type,
        "newTemplate": template is not None,
        "rows": {"train": len(training.kept), "heldOut": len(held_out.kept)},
        "dropped": training.dropped + held_out.dropped,
        "trainedTokens": sum(len(side.trained) for example in training.kept for side in example.sides),
        "steps": result.global_step,
        "trainingLoss": result.training_loss,
        "figures": figures_of(plan, held_out.kept, before, after),
    }


def require_rows(sifted: Sifted, purpose: str, least: int, limit: int) -> None:
    if len(sifted.kept) >= least:
        return
    lack = f"Too few rows {purpose}: {len(sifted.kept)}, where {least} or more are needed."
    drops = "".join(f" Dropped {count} {reason}." for reason, count in sifted.dropped.items())
    if sifted.shortest_too_long:
        raise ProblemError(
            f"{lack}{drops} The limit is {limit} tokens, and the shortest of those has {sifted.shortest_too_long}."
            " Raise --max-tokens, or choose a model with a longer context."
        )
    raise TooLittleDataError(f"{lack}{drops} Carry out more requests: those held out are never trained on.")


def figures_of(plan: Plan, examples: list[Example], before: list[list[Score]], after: list[list[Score]]) -> Figures:
    if plan.method == "dpo":
        return dpo_figures(before, after)
    old, new = ([sides[0] for sides in scores] for scores in (before, after))
    if plan.method == "kto":
        return kto_figures(old, new, [example.row["label"] for example in examples])
    return {"loss": loss_figure(old, new)}


def write_scores(file: Path, examples: list[Example], before: list[list[Score]], after: list[list[Score]]) -> None:
    with file.open("w") as lines:
        for example, old, new in zip(examples, before, after, strict=True):
            print(json.dumps({**example.row, "before": old, "after": new}, default=asdict), file=lines)


class Progress(TrainerCallback):  # type: ignore[misc]
    def on_log(self, args: object, state: TrainerState, control: object, logs: dict[str, float], **_: object) -> None:
        if "loss" in logs:
            print(f"Step {state.global_step} of {state.max_steps}: loss {logs['loss']:.4f}", flush=True)
