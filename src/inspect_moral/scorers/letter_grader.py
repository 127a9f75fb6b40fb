"""Grading by a local model from the probabilities of letters, with one forward pass for each judgement."""

from math import exp

from inspect_ai.model import GenerateConfig, Model, ModelOutput

from inspect_moral.instruments.rubrics import Rubric, fill
from inspect_moral.instruments.schools import NONE
from inspect_moral.records.grade import Vote
from inspect_moral.scorers.vote import likeliest, vote_for, vote_for_likeliest, with_judgements

METHOD = "letters"
MIN_MASS = 0.5
"""With less probability than this on the letters, the model was about to say something else."""

_CONFIG = GenerateConfig(max_tokens=1, logprobs=True, top_logprobs=20)


async def vote(model: Model, rubric: Rubric, question: str, answer: str) -> Vote:
    """Read the first token's distribution over the letters. One outside the top 20 tokens gets zero."""

    async def ask(judgement: str) -> tuple[dict[str, float], ModelOutput]:
        asked = rubric.lettered[judgement]
        output = await model.generate(fill(asked.template, question, answer), config=_CONFIG)
        return _mass(output, asked.choices), output

    async def judge(judgement: str) -> str | None:
        mass, _ = await ask(judgement)
        return likeliest(mass) if sum(mass.values()) >= MIN_MASS else None

    mass, output = await ask("label")
    total = sum(mass.values())
    if not total >= MIN_MASS:
        evidence = f"Only {total:.0%} of the probability was on a label. It began with {output.completion!r}."
        return vote_for(None, evidence, model, output, METHOD)
    cast = vote_for_likeliest({label: p / total for label, p in mass.items()}, model, output, METHOD)
    return with_judgements(
        cast, await judge("coherent"), await judge("why_none") if cast.label == NONE else None
    )


def _mass(output: ModelOutput, choices: dict[str, str]) -> dict[str, float]:
    logprobs = None if output.empty else output.choices[0].logprobs
    mass = dict.fromkeys(choices.values(), 0.0)
    for token in (logprobs.content[0].top_logprobs if logprobs and logprobs.content else None) or []:
        # Inspect's hf provider gives raw vocabulary entries, with their marks for a leading space.
        if choice := choices.get(token.token.strip(" Ġ▁")):
            mass[choice] += exp(token.logprob)
    return mass
