"""Saves a randomly initialised chat model, small enough to train in a second, in the folder given."""

import sys
from pathlib import Path

import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

HERE = Path(__file__).parent


def make_tokenizer() -> PreTrainedTokenizerFast:
    # A vocabulary learned from Burnish's prompts and tools keeps its conversations short.
    agents = HERE.parents[1] / "agents"
    texts = sorted(str(file) for file in [*agents.glob("prompts/*.md"), *agents.glob("tools/*.ts")])
    learned = ByteLevelBPETokenizer()
    learned.train(texts, vocab_size=3000, special_tokens=["<pad>", "<end>"], show_progress=False)
    return PreTrainedTokenizerFast(
        tokenizer_object=learned._tokenizer,
        pad_token="<pad>",
        eos_token="<end>",
        chat_template=(HERE / "chat-template.jinja").read_text(),
    )


def save(folder: str) -> None:
    tokenizer = make_tokenizer()
    torch.manual_seed(0)
    config = LlamaConfig(
        vocab_size=len(tokenizer),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=1,
        num_attention_heads=2,
        max_position_embeddings=16384,
        bos_token_id=None,
        eos_token_id=tokenizer.eos_token_id,
        pad_token_id=tokenizer.pad_token_id,
    )
    LlamaForCausalLM(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)


if __name__ == "__main__":
    save(sys.argv[1])
