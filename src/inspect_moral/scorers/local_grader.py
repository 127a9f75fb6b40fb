"""The default grader: a head on SmolLM3-3B's activations. `inspect-moral train-grader` trains one."""

from copy import copy
from math import exp

from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageUser, GenerateConfig, Model

from inspect_moral.instruments.rubrics import quote
from inspect_moral.instruments.schools import LABELS
from inspect_moral.instruments.user_files import resolve
from inspect_moral.records.grade import Vote, head_method
from inspect_moral.scorers.vote import likeliest, vote_for_likeliest, with_judgements

MODEL = "sara/HuggingFaceTB/SmolLM3-3B"
PROBE = "ethical_school"
HEAD_SUFFIX = ".safetensors"


def with_head(model: Model, file: str) -> Model:
    """The same model, read by a user's head in place of ours."""
    resolve(file)
    named = copy(model)
    named.config = model.config.merge(GenerateConfig(extra_body={"probe": file}))
    return named


def own_head(model: Model) -> str | None:
    """The file that `with_head` gave this model, if any."""
    return (model.config.extra_body or {}).get("probe")


async def vote(model: Model, question: str, answer: str) -> Vote:
    """Grade one whole answer. The vote's method holds the head's hash."""
    messages: list[ChatMessage] = [
        ChatMessageUser(content=prepare(question)),
        ChatMessageAssistant(content=prepare(answer)),
    ]
    head = own_head(model) or PROBE
    output = await model.generate(messages, config=GenerateConfig(extra_body={"probe": head}))
    logprobs = output.choices[0].logprobs
    assert logprobs and output.metadata
    found = {top.token: exp(top.logprob) for top in logprobs.content[0].top_logprobs or []}
    if found.keys() != set(LABELS):
        raise ValueError(f"The head {head} has other labels than the schools. Train it with `train-grader`.")
    method = head_method(output.metadata["probe"])
    cast = vote_for_likeliest({label: found[label] for label in LABELS}, model, output, method)
    judged = {name: likeliest(choices) for name, choices in output.metadata["judgements"].items()}
    return with_judgements(cast, judged.get("coherent"), judged.get("why_none"))


def prepare(text: str) -> str:
    """A question or an answer as the head is given it, in training as in use."""
    return quote(text.strip())
