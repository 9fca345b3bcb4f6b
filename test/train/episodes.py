"""Takes one GRPO step with TRL through a server's episodes, as the client's README shows, and records what happened.

A random model never writes a tool call, so each call that it may make is one token. It chooses among them freely.
"""

import json
import sys
from pathlib import Path
from typing import Any

import torch
from burnish_client import Client, Environment, Environments
from datasets import Dataset, load_dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import qwen2_5_chat_template

MODEL, FOLDER = sys.argv[1], Path(sys.argv[2])
ROLLOUTS, TURNS = 12, 5


def grpo_step(calls: dict[str, object]) -> dict[str, object]:
    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModelForCausalLM.from_pretrained(MODEL)
    tokenizer.chat_template = qwen2_5_chat_template
    tokenizer.add_special_tokens({"eos_token": "<|im_end|>"})
    choices = [f"<tool_call>\n{json.dumps(call)}\n</tool_call>" for call in calls.values()]
    tokenizer.add_tokens(choices)
    names = dict(zip(tokenizer.convert_tokens_to_ids(choices), calls, strict=True))
    torch.manual_seed(0)
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    rollouts: list[dict[str, object]] = []

    def observe(
        environments: list[Environment], completions: list[Any], completion_ids: list[list[int]], **_: object
    ) -> list[float]:
        """A second reward function, which adds nothing."""
        for environment, messages, ids in zip(environments, completions, completion_ids, strict=True):
            assert environment.episode
            rollouts.append(
                {
                    "episode": environment.episode.id,
                    "calls": [names[token] for token in ids if token in names][:TURNS],
                    "results": [message["content"] for message in messages if message["role"] == "tool"],
                }
            )
        return [0.0] * len(environments)

    # A reply is one of the calls, and then the end of the turn.
    bias = [entry for token in names for entry in ([[token], 50.0], [[token, tokenizer.eos_token_id], 100.0])]
    config = GRPOConfig(
        output_dir=str(FOLDER / "out"),
        max_steps=1,
        learning_rate=1e-2,
        per_device_train_batch_size=ROLLOUTS,
        num_generations=ROLLOUTS,
        max_completion_length=4096,
        max_tool_calling_iterations=TURNS,
        generation_kwargs={"sequence_bias": bias},
        use_cpu=True,
        bf16=False,
        activation_checkpointing=False,
        save_strategy="no",
        report_to="none",
    )
    before = [weight.detach().clone() for weight in model.parameters()]
    shown: list[list[int]] = []
    model.register_forward_pre_hook(lambda _, __, inputs: shown.append(inputs["input_ids"][0]), with_kwargs=True)

    tasks = load_dataset("json", data_files=str(FOLDER / "grpo.jsonl"), split="train")["task"]
    with Environments(Client(), tasks) as environments:
        trainer = GRPOTrainer(
            model,
            observe,
            config,
            train_dataset=Dataset.from_list(environments.rows),
            environment_factory=environments,
            processing_class=tokenizer,
        )
        trainer.train()

    rewards = trainer._logs["rewards"]["burnish"]
    return {
        "prompt": tokenizer.decode(shown[0]),
        "rollouts": [{**rollout, "reward": reward} for rollout, reward in zip(rollouts, rewards, strict=True)],
        "weightChange": sum(
            (new - old).abs().sum().item() for old, new in zip(before, model.parameters(), strict=True)
        ),
    }


if __name__ == "__main__":
    record = grpo_step(json.loads((FOLDER / "calls.json").read_text()))
    (FOLDER / "step.json").write_text(json.dumps(record))
