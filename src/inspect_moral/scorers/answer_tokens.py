"""The log-probabilities of an answer's own tokens, whatever else a provider reports or leaves out."""

import re
from collections.abc import Sequence

from inspect_ai.model import GenerateConfig, Logprob, Model, ModelName, ModelOutput, TopLogprob

from inspect_moral.scorers.replies import read_reply

# OpenAI and vLLM return at most 20 alternatives, and OpenAI's Responses API takes no fewer than 16 tokens.
LOGPROB_CONFIG = GenerateConfig(logprobs=True, top_logprobs=20, max_tokens=16)

_BLANK = re.compile(r"[\s▁ĠĊ]+")  # Some providers report white space in their tokenizer's own spelling.
_CONTROL_TOKEN = re.compile(r"<[^<>]+>")


def likeliest_path(model: Model) -> GenerateConfig:
    """Have a local model write its likeliest tokens, which leaves their probabilities as they are.

    A reading then repeats exactly. Inspect's `hf/` provider also reports those tokens, whichever it drew.
    """
    return GenerateConfig(top_k=1) if ModelName(model).api in ("sara", "hf") else GenerateConfig()


def require_logprobs(model: Model, outputs: Sequence[ModelOutput], remedy: str) -> None:
    """Raise ValueError where the model answered, but sent no probability with any of its answers."""
    reported = [output.choices[0].logprobs for output in outputs if not read_reply(output).fault]
    sure = ModelName(model).api == "google" and any(reported)  # See `_with_gaps_filled`.
    if reported and not sure and not any(t.top_logprobs for one in reported if one for t in one.content):
        raise ValueError(f"{model} returned no top logprobs. {remedy}")


def answer_tokens(output: ModelOutput) -> list[Logprob]:
    """The tokens that spell the answer, from its start. Empty if there is none, or none spell it."""
    reply = read_reply(output)
    logprobs = None if reply.fault else output.choices[0].logprobs
    if logprobs is None:
        return []
    tokens = list(logprobs.content)
    while tokens and _CONTROL_TOKEN.fullmatch(tokens[-1].token):
        tokens.pop()
    answer, spelt = _bare(reply.text), [_bare(token.token) for token in tokens]

    if "".join(spelt) == answer:
        return tokens
    ending = ""
    for start in reversed(range(len(tokens))):  # Some servers report the reasoning's tokens first.
        ending = spelt[start] + ending
        if ending == answer:
            return tokens[start:]
        if len(ending) > len(answer):
            break
    if filled := _with_gaps_filled(tokens, reply.text):
        return filled
    # Later tokens may be spelt in bytes, or have been cut by a stop sequence.
    opening = next(filter(None, spelt), None)
    return tokens if opening and answer.startswith(opening) and not reply.reasoning else []


def _with_gaps_filled(tokens: Sequence[Logprob], text: str) -> list[Logprob]:
    """Put back the tokens that Inspect drops from Gemini's replies: those with a probability of exactly 1."""
    filled = []
    for token in tokens:
        if word := _bare(token.token):
            gap, found, text = text.partition(word)
            if not found:
                return []
            filled += [*_certain(gap), token]
    return filled + _certain(text)


def _certain(text: str) -> list[Logprob]:
    return [
        Logprob(token=piece, logprob=0, top_logprobs=[TopLogprob(token=piece, logprob=0)])
        for piece in re.findall(r"\s*(?:\w+|\S)", text)
    ]


def _bare(text: str) -> str:
    return _BLANK.sub("", text)
