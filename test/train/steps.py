"""Loads each export in a folder as its user would, takes one step with TRL's trainer, and records what happened.

Nothing of Burnish's own trainer is used: the files must train as they are.
"""

import json
import sys
from functools import cache
from pathlib import Path
from typing import Any

import torch
import trl
from burnish_client import Client
from datasets import Dataset, load_dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, Trainer

MODEL, FOLDER = sys.argv[1], Path(sys.argv[2])
ONE_STEP = {
    "output_dir": str(FOLDER / "out"),
    "max_steps": 1,
    "learning_rate": 1e-2,
    "use_cpu": True,
    "bf16": False,
    "activation_checkpointing": False,
    "logging_nan_inf_filter": False,
    "save_strategy": "no",
    "report_to": "none",
}
Record = dict[str, object]


def load(name: str) -> Dataset:
    return load_dataset("json", data_files=str(FOLDER / f"{name}.jsonl"), split="train")


def step(trainer: Trainer) -> Record:
    before = [weight.detach().clone() for weight in trainer.model.parameters()]
    loss = trainer.train().training_loss
    change = sum((new - old).abs().sum().item() for old, new in zip(before, trainer.model.parameters(), strict=True))
    return {"rows": len(trainer.train_dataset), "loss": loss, "weightChange": change}


def offline_step(name: str, method: str, trained_column: str, **settings: object) -> Record:
    config = getattr(trl, f"{method}Config")(**ONE_STEP, per_device_train_batch_size=2, max_length=8192, **settings)
    trainer = getattr(trl, f"{method}Trainer")(model=MODEL, args=config, train_dataset=load(name))
    trained = [[token for token in ids if token >= 0] for ids in trainer.train_dataset[trained_column]]
    return {**step(trainer), "trainedText": trainer.processing_class.batch_decode(trained)}


def grpo_step(replies: dict[str, str]) -> Record:
    """A random model never writes a diff, and equal rewards teach nothing. So each reply is one token to draw from."""
    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModelForCausalLM.from_pretrained(MODEL)
    ordinary = list(range(len(tokenizer)))
    tokenizer.add_tokens(list(replies.values()))
    torch.manual_seed(0)
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    names = {reply: name for name, reply in replies.items()}
    score = cache(Client().score)
    rewards: dict[str, float] = {}
    asked: list[Any] = []

    def burnish(prompts: list[Any], completions: list[Any], task: list[str], **_: object) -> list[float]:
        drawn = [completion[0]["content"] for completion in completions]
        scores = [score(run, reply) for run, reply in zip(task, drawn, strict=True)]
        rewards.update(zip((names[reply] for reply in drawn), scores, strict=True))
        asked.append(prompts[0])
        return scores

    def chance_of_solving() -> float:
        prompt = tokenizer.apply_chat_template(asked[0], add_generation_prompt=True, return_tensors="pt")
        return float(model(**prompt).logits[0, -1, len(ordinary) :].softmax(0)[list(replies).index("solving")].item())

    config = trl.GRPOConfig(
        **ONE_STEP,
        # Enough that each of the three replies is drawn, whatever the tokenizer has made of the seed.
        per_device_train_batch_size=48,
        num_generations=48,
        max_completion_length=1,
        generation_kwargs={"suppress_tokens": ordinary},
    )
    untrained = {name: weight.clone() for name, weight in model.state_dict().items()}
    record = step(trl.GRPOTrainer(model, burnish, config, train_dataset=load("grpo"), processing_class=tokenizer))
    after = chance_of_solving()
    model.load_state_dict(untrained)
    return {**record, "rewards": rewards, "chanceOfSolving": {"before": chance_of_solving(), "after": after}}


if __name__ == "__main__":
    records = {
        "dpo-patch": offline_step("dpo-patch", "DPO", "chosen_ids"),
        "dpo-step": offline_step("dpo-step", "DPO", "chosen_ids"),
        "kto": offline_step("kto", "KTO", "completion_ids"),
        "sft": offline_step("sft", "SFT", "labels", assistant_only_loss=True),
        "grpo": grpo_step(json.loads((FOLDER / "replies.json").read_text())),
    }
    (FOLDER / "steps.json").write_text(json.dumps(records))
