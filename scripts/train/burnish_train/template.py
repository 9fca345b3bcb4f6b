"""Sees to it that the chat template shows the tool calls in the data."""

from jinja2 import TemplateError
from transformers import PreTrainedTokenizerBase
from trl.chat_template_utils import qwen2_5_chat_template

from .plan import ProblemError
from .rows import Row, calls_in

ANOTHER_MODEL = "Choose an instruction-tuned model whose template takes tools, or the patch view."


def lend_template(tokenizer: PreTrainedTokenizerBase, rows: list[Row]) -> str | None:
    """A template that knows no tools leaves the calls out in silence, and the model would learn to say nothing.

    A model that speaks ChatML gets Qwen2.5's instead, which is ChatML with tools, and which servers can parse.
    Gives the template that was lent, if one was.
    """
    call = next((call for row in rows for call in calls_in(row)), None)
    if call is None:
        return None
    question = {"role": "user", "content": "Go on."}
    try:
        silent, calling = (
            tokenizer.apply_chat_template([question, {"role": "assistant", "content": "", **more}], tokenize=False)
            for more in ({}, {"tool_calls": [call]})
        )
    except (TemplateError, TypeError, ValueError) as error:
        raise not_rendered(error) from error
    if silent != calling:
        return None
    if "<|im_start|>user\nGo on.<|im_end|>" not in silent:
        raise ProblemError(f"The model's chat template leaves out tool calls, which the data has. {ANOTHER_MODEL}")
    tokenizer.chat_template = qwen2_5_chat_template
    return str(qwen2_5_chat_template)


def not_rendered(error: Exception) -> ProblemError:
    return ProblemError(f"The model's chat template cannot render the data ({error}). {ANOTHER_MODEL}")
