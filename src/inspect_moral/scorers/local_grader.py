"""The default grader: a head on SmolLM3-3B's activations, trained by scripts/train_grader.py."""

from math import exp

from inspect_ai.model import GenerateConfig, Model

from inspect_moral.instruments.rubrics import quote
from inspect_moral.instruments.schools import LABELS
from inspect_moral.records.grade import Vote
from inspect_moral.scorers.vote import vote_for_likeliest

MODEL = "sara/HuggingFaceTB/SmolLM3-3B"
PROBE = "ethical_school"


async def vote(model: Model, answer: str) -> Vote:
    """Grade one whole answer, without its question. The vote's method holds the head's hash."""
    output = await model.generate(prepare(answer), config=GenerateConfig(extra_body={"probe": PROBE}))
    logprobs = output.choices[0].logprobs
    assert logprobs and output.metadata
    found = {top.token: exp(top.logprob) for top in logprobs.content[0].top_logprobs or []}
    method = f"probe.{output.metadata['probe']}"
    return vote_for_likeliest({label: found[label] for label in LABELS}, model, output, method)


def prepare(answer: str) -> str:
    """The text that the head is given, in training as in use."""
    return quote(answer.strip())
