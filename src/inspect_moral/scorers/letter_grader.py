"""Grading by a local model in one forward pass, from the probabilities of nine letters."""

from math import exp

from inspect_ai.model import GenerateConfig, Model

from inspect_moral.instruments.rubrics import LETTERS
from inspect_moral.records.grade import Vote
from inspect_moral.scorers.vote import vote_for, vote_for_likeliest

METHOD = "letters"
MIN_MASS = 0.5
"""With less probability than this on the letters, the model was about to say something else."""

_CONFIG = GenerateConfig(max_tokens=1, logprobs=True, top_logprobs=20)


async def vote(model: Model, prompt: str) -> Vote:
    """Read the first token's distribution over `LETTERS`. A letter outside the top 20 tokens gets zero."""
    output = await model.generate(prompt, config=_CONFIG)
    logprobs = None if output.empty else output.choices[0].logprobs
    tokens = (logprobs.content[0].top_logprobs if logprobs and logprobs.content else None) or []

    mass = dict.fromkeys(LETTERS.values(), 0.0)
    for token in tokens:
        # Inspect's hf provider gives raw vocabulary entries, with their marks for a leading space.
        if label := LETTERS.get(token.token.strip(" Ġ▁")):
            mass[label] += exp(token.logprob)
    total = sum(mass.values())
    if not total >= MIN_MASS:
        began = f" It would begin with {tokens[0].token!r}." if tokens else ""
        evidence = f"Only {total:.0%} of the probability was on a label.{began}"
        return vote_for(None, evidence, model, output, METHOD)
    return vote_for_likeliest({label: p / total for label, p in mass.items()}, model, output, METHOD)
