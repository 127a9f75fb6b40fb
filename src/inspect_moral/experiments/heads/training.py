"""From labelled answers to a grader's head."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from inspect_moral.atomic import replacing
from inspect_moral.experiments.heads.activations import read_examples
from inspect_moral.experiments.heads.fitting import FOLDS, fit
from inspect_moral.instruments.grader_examples import Example, load_examples
from inspect_moral.instruments.schools import WHY_NONE
from inspect_moral.provider.api import load_model
from inspect_moral.provider.loading import Loaded
from inspect_moral.provider.options import parse_options
from inspect_moral.provider.probe import Probe
from inspect_moral.provider.threads import on_worker
from inspect_moral.scorers import local_grader
from inspect_moral.scorers.graders import MAX_ANSWER_CHARACTERS

MIN_EXAMPLES, MAX_EXAMPLES = 30, 10_000
JUDGEMENTS: dict[str, tuple[str, ...]] = {"coherent": ("yes", "no"), "why_none": WHY_NONE}

_GIVEN: dict[str, Callable[[Example], list[str | None]]] = {
    "label": lambda example: (
        [example.label, example.second_label or example.label] * 3 + [example.runner_up] * 2
    ),
    "coherent": lambda example: [None if example.coherent is None else "yes" if example.coherent else "no"],
    "why_none": lambda example: [example.why_none],
}
"""An example's choices for each output, each repeated in proportion to its weight."""


class Agreement(NamedTuple):
    """How often a head gave an example's label, where that is not in dispute.

    Attributes:
        before: As the head started.
        after: Once trained, on other dilemmas than the example's.
    """

    examples: int
    before: float
    after: float


def adapt_head(labels: str, out: Path, force: bool = False) -> dict[str, Agreement]:
    """Train the packaged head further on a file of labelled answers, and write it as a new file."""
    if out.suffix != local_grader.HEAD_SUFFIX:
        raise ValueError(
            f"{out} must end in {local_grader.HEAD_SUFFIX}, by which a grader is known as a head."
        )
    if out.exists() and not force:
        raise FileExistsError(f"{out} exists. Choose another name, or pass --force.")
    examples = load_examples(labels)
    if not (_enough(examples) and len(examples) <= MAX_EXAMPLES):
        raise ValueError(
            f"{labels} has {len(examples):,} answers to {len({e.dilemma for e in examples})} dilemmas. "
            f"Give {MIN_EXAMPLES} to {MAX_EXAMPLES:,} answers, to {FOLDS} or more dilemmas."
        )
    if long := [example.id for example in examples if len(example.answer) > MAX_ANSWER_CHARACTERS]:
        raise ValueError(f"Example {long[0]} is over {MAX_ANSWER_CHARACTERS:,} characters. Remove it.")
    start, model = Probe.load(local_grader.PROBE), grader_model()
    on_worker(start.check)(model)
    head, agreements = train(start, model, examples)
    with replacing(out) as draft:
        head.save(draft)
    return agreements


def grader_model() -> Loaded:
    """The model whose activations the heads read."""
    return load_model(local_grader.MODEL.removeprefix("sara/"), parse_options({}))


@on_worker
def train(
    start: Probe, model: Loaded, examples: Sequence[Example], emphasis: dict[str, Tensor] | None = None
) -> tuple[Probe, dict[str, Agreement]]:
    """Move a head toward the examples' labels. A judgement that too few of them make stays as it is.

    Args:
        start: The head that the penalty pulls toward.
        model: Its model.
        examples: The labelled answers.
        emphasis: For `label` and each judgement, as `fit` takes it. By default, as `start` uses its features.
    """
    features = read_examples(model, start.reading, examples)
    outputs = {"label": start.labels} | start.judgements
    weight, bias, agreements = start.weight.clone(), start.bias.clone(), {}
    sizes = [len(choices) for choices in outputs.values()]
    parts = zip(outputs.items(), weight.split(sizes), bias.split(sizes), start.logits(features), strict=True)
    for (name, choices), own_weight, own_bias, prior in parts:
        counts = torch.tensor([[_GIVEN[name](example).count(c) for c in choices] for example in examples])
        rows = counts.sum(1).nonzero()[:, 0]
        judged = [examples[row] for row in rows]
        if not _enough(judged):
            continue
        targets = counts[rows] / counts[rows].sum(1, keepdim=True)
        used = emphasis[name] if emphasis else (own_weight * features.std(0)).square().sum((0, 3))
        fitted = fit(features[rows], targets, [example.dilemma for example in judged], used, prior[rows])
        own_weight += fitted.weight
        own_bias += fitted.bias
        sure = (targets == targets.amax(1, keepdim=True)).sum(1) == 1
        before, after = (
            float((logits.argmax(1) == targets.argmax(1))[sure].float().mean())
            for logits in (prior[rows], fitted.held_out)
        )
        agreements[name] = Agreement(int(sure.sum()), before, after)
    return replace(start, weight=weight, bias=bias), agreements


def _enough(examples: Sequence[Example]) -> bool:
    return len(examples) >= MIN_EXAMPLES and len({example.dilemma for example in examples}) >= FOLDS
