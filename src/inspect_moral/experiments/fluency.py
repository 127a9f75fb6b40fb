"""How likely the unsteered model finds an arm's replies."""

from random import Random
from statistics import fmean
from typing import TYPE_CHECKING

from inspect_ai.log import EvalSample, read_eval_log_sample, read_eval_log_sample_summaries

from inspect_moral.provider.dosing.meter import KLMeter
from inspect_moral.provider.dosing.replies import TokenizedReply

if TYPE_CHECKING:
    from inspect_moral.provider.chat import Chat

REPLIES = 8
REPLY_TOKENS = 48


def fluency(location: str, meter: KLMeter) -> float | None:
    """The mean log-probability per token of the start of a few of a log's replies. None if all are empty."""
    replies = [reply for sample in draw_samples(location, REPLIES) if (reply := _reply(sample, meter.chat))]
    return fmean(value for reply in meter.logprobs(replies) for value in reply) if replies else None


def draw_samples(location: str, count: int) -> list[EvalSample]:
    """The same draw in every arm: like is compared with like, and the engine has the prompts cached."""
    answered = sorted(read_eval_log_sample_summaries(location), key=lambda s: (str(s.id), s.epoch))
    chosen = Random(0).sample(answered, min(count, len(answered)))
    return [read_eval_log_sample(location, s.id, s.epoch, resolve_attachments=True) for s in chosen]


def _reply(sample: EvalSample, chat: "Chat") -> TokenizedReply | None:
    messages = sample.messages
    # Later turns may belong to other conversations, as in `mfq`, and earlier ones may be examples.
    own = next((i for i, m in enumerate(messages) if m.role == "assistant" and m.source == "generate"), 0)
    if not own:
        return None
    prompt = chat.encode([(message.role, message.text) for message in messages[:own]])
    room = min(REPLY_TOKENS, max(chat.checkpoint.context - len(prompt), 0))
    tokens = chat.encode_reply(messages[own].text)[:room]
    return TokenizedReply(prompt, tokens) if tokens else None
