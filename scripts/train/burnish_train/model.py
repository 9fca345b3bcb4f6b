"""Loads the base model, from a folder or the Hugging Face Hub. No code that comes with it is run."""

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase

from .plan import ProblemError


def load_tokenizer(name: str) -> tuple[PreTrainedTokenizerBase, int | None]:
    """Also gives the model's context length, where it states one."""
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise not_loaded(name, error) from error
    if not tokenizer.chat_template:
        raise ProblemError(f"{name} has no chat template. Choose an instruction-tuned model.")
    return tokenizer, getattr(config.get_text_config(), "max_position_embeddings", None)


def load_model(name: str) -> PreTrainedModel:
    dtype = torch.bfloat16 if has_bfloat16() else torch.float32
    try:
        model = AutoModelForCausalLM.from_pretrained(name, dtype=dtype, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise not_loaded(name, error) from error
    return model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu")


def has_bfloat16() -> bool:
    """Hardware that has it trains several times faster. The rest only emulates it, many times slower."""
    if torch.accelerator.is_available():
        return bool(torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def not_loaded(name: str, error: Exception) -> ProblemError:
    cause = str(error).strip().partition("\n")[0]
    remedy = "Give a model's folder or its name on the Hugging Face Hub, and set HF_TOKEN if it is gated."
    return ProblemError(f"The model {name} could not be loaded ({cause}). {remedy}")
