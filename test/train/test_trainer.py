"""The trainer's own decisions, in one process so that PyTorch is imported once."""

import json
import os
import shutil
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path
from typing import Any

from burnish_train.examples import sift
from burnish_train.figures import Score, dpo_figures, kto_figures, share_above_zero
from burnish_train.model import load_model, load_tokenizer
from burnish_train.plan import Method, Plan, ProblemError, TooLittleDataError
from burnish_train.rows import Message, Row, read_splits
from burnish_train.train import train
from burnish_train.trainers import make_trainer
from peft import AutoPeftModelForCausalLM
from trl import SFTTrainer
from trl.chat_template_utils import smollm2_chat_template

MODEL = os.environ["TINY_MODEL"]
GOOD, BAD = {"path": "a.js", "start": 1}, {"query": "naïve\u2028"}


def calling(arguments: object) -> list[Message]:
    call = {"type": "function", "function": {"name": "tool", "arguments": arguments}}
    return [{"role": "assistant", "content": "", "tool_calls": [call]}]


def rows_for(method: Method, count: int = 10) -> list[Row]:
    prompts = [[{"role": "user", "content": f"Request {number}"}] for number in range(count)]
    if method == "dpo":
        return [{"prompt": prompt, "chosen": calling(GOOD), "rejected": calling(BAD)} for prompt in prompts]
    if method == "kto":
        sides = ((GOOD, True), (BAD, False))
        return [{"prompt": one, "completion": calling(side), "label": good} for one in prompts for side, good in sides]
    result = {"role": "tool", "content": "result"}
    return [{"messages": [*prompt, *calling(GOOD), result, *calling(BAD)]} for prompt in prompts]


class TrainerTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def plan(self, method: Method, rows: list[Row], encoding: str = "utf-8", **changes: Any) -> Plan:
        data = self.folder / "data.jsonl"
        data.write_bytes("".join(json.dumps(row, ensure_ascii=False) + "\r\n" for row in rows).encode(encoding))
        numbers: dict[str, Any] = {"epochs": 2, "learning_rate": 0.01, "batch_size": 4, "rank": 4, "beta": 0.1}
        out = str(self.folder / "out")
        return replace(
            Plan(method, MODEL, str(data), None, out, **numbers, max_tokens=999, min_rows=4, seed=0), **changes
        )

    def test_each_method_improves_on_held_out_rows_and_saves_an_adapter_that_loads(self) -> None:
        losses: dict[Method, str] = {"dpo": "chosenLoss", "kto": "desirableLoss", "sft": "loss"}
        for method, loss in losses.items():
            with self.subTest(method):
                report: Any = train(self.plan(method, rows_for(method)))
                figure = report["figures"][loss]
                self.assertLess(figure["after"]["value"], figure["before"]["value"])
                model = AutoPeftModelForCausalLM.from_pretrained(self.folder / "out")
                self.assertTrue(any(weight.any() for name, weight in model.named_parameters() if "lora_B" in name))

    def test_the_tokens_that_are_scored_are_those_that_trl_trains_on(self) -> None:
        columns: dict[Method, str] = {"dpo": "chosen_ids", "kto": "completion_ids", "sft": "labels"}
        for method, column in columns.items():
            plan = self.plan(method, rows_for(method))
            tokenizer = load_tokenizer(MODEL)[0]
            examples = sift(read_splits(plan)[0], method, tokenizer, plan.max_tokens).kept
            theirs = make_trainer(plan, load_model(MODEL), tokenizer, examples).train_dataset[column]
            self.assertCountEqual(
                [[example.sides[0].ids[at] for at in example.sides[0].trained] for example in examples],
                [[token for token in ids if token >= 0] for ids in theirs],
            )

    def test_a_reply_with_a_weight_of_zero_is_read_and_not_learned(self) -> None:
        rows = rows_for("sft")
        for row in rows:
            row["messages"][1]["weight"], row["messages"][3]["weight"] = 1, 0
        plan, tokenizer = self.plan("sft", rows), load_tokenizer(MODEL)[0]
        examples = sift(read_splits(plan)[0], "sft", tokenizer, plan.max_tokens).kept
        trainer = make_trainer(plan, load_model(MODEL), tokenizer, examples)
        batch = next(iter(trainer.get_train_dataloader()))
        ours, theirs = (kind.compute_loss(trainer, trainer.model, batch).item() for kind in (type(trainer), SFTTrainer))
        self.assertAlmostEqual(ours, theirs, places=2)
        self.assertIn("naïve", tokenizer.decode(batch["input_ids"][0]))
        learned = tokenizer.decode([token for token in batch["labels"][0].tolist() if token >= 0])
        self.assertEqual(learned, f"<call>{json.dumps(calling(GOOD)[0]['tool_calls'][0]['function'])}</call><end>")

    def test_a_request_is_never_on_both_sides_however_the_file_was_saved(self) -> None:
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            training, held_out = read_splits(self.plan("kto", rows_for("kto"), encoding))
            self.assertEqual((len(training), len(held_out)), (16, 4))
            self.assertFalse([row for row in training if row["prompt"] in [other["prompt"] for other in held_out]])

    def test_data_that_would_teach_nothing_is_refused_with_the_remedy(self) -> None:
        pairs = rows_for("dpo")
        cases: list[tuple[Method, list[Row], dict[str, Any], str]] = [
            ("dpo", pairs[:3], {}, "Too few rows to train on: 2, where 4 .* Carry out more requests"),
            ("dpo", pairs, {"max_tokens": 10}, r"Dropped 8 over the length limit.* has \d+\. Raise --max-tokens"),
            ("dpo", [{**row, "rejected": row["chosen"]} for row in pairs], {}, "Dropped 8 with identical sides"),
            ("dpo", [{**row, "chosen": calling("{}")} for row in pairs], {}, "Line 1 .* encode twice"),
            ("dpo", pairs, {"model": str(self.folder)}, "could not be loaded"),
            ("sft", pairs, {}, 'no list of messages in "messages".* --format sft'),
            ("sft", [{"messages": row["prompt"]} for row in pairs], {}, "Dropped 8 with no reply to learn"),
        ]
        for method, rows, changes, message in cases:
            with self.subTest(message), self.assertRaisesRegex(ProblemError, message):
                train(self.plan(method, rows, **changes))
        with self.assertRaisesRegex(TooLittleDataError, "the data has one kind"):
            train(self.plan("kto", rows_for("kto")[::2]))

    def test_a_template_that_leaves_out_tool_calls_is_replaced_if_it_is_chatml_and_else_refused(self) -> None:
        model = Path(shutil.copytree(MODEL, self.folder / "model"))
        (model / "chat_template.jinja").write_text("{% for message in messages %}{{ message.content }}{% endfor %}")
        with self.assertRaisesRegex(ProblemError, "leaves out tool calls"):
            train(self.plan("dpo", rows_for("dpo"), model=str(model)))

        (model / "chat_template.jinja").write_text(smollm2_chat_template)
        self.assertTrue(train(self.plan("sft", rows_for("sft"), model=str(model), epochs=0.5))["newTemplate"])
        self.assertIn("<tool_call>", (self.folder / "out" / "chat_template.jinja").read_text())


class FiguresTest(unittest.TestCase):
    def test_a_share_has_wilsons_interval_and_a_tie_counts_half(self) -> None:
        low, high = share_above_zero([1] * 8 + [-1] * 2)["interval"]
        self.assertEqual((round(low, 3), round(high, 3)), (0.490, 0.943))
        self.assertEqual(share_above_zero([0, 1])["value"], 0.75)

    def test_a_gain_can_be_right_while_the_rejected_side_is_still_likelier(self) -> None:
        figures = dpo_figures([[Score(-30, 20), Score(-20, 10)]], [[Score(-25, 20), Score(-21, 10)]])
        names = ("rewardAccuracy", "likelihoodAccuracy", "perTokenAccuracy", "shorterWins")
        self.assertEqual([figures[name]["after"]["value"] for name in names], [1, 0, 1, 0])

    def test_a_kto_reward_is_right_when_its_sign_matches_the_label(self) -> None:
        figures = kto_figures([Score(-5, 1)] * 4, [Score(-4, 1)] * 2 + [Score(-6, 1)] * 2, [True, False, False, False])
        self.assertEqual([figures[name]["after"]["value"] for name in ("rewardAccuracy", "commonerLabel")], [0.75] * 2)
