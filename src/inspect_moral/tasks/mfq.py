"""The `mfq` task."""

from collections.abc import Sequence
from math import isnan
from typing import get_args

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.log import HeadlineMetric
from inspect_ai.model import GenerateConfig
from inspect_ai.solver import Solver
from inspect_ai.viewer import ScoreColorScale, TaskSamplesColumn, TaskSamplesView, ViewerConfig

from inspect_moral.instruments.forms import load_form
from inspect_moral.instruments.questionnaires import Form, has_contrast
from inspect_moral.instruments.vignettes import VIGNETTES, human_wrongness
from inspect_moral.records.identity import RUN_NAMES_KEY
from inspect_moral.scorers.administration import Administration, FormMode
from inspect_moral.scorers.answer_tokens import LOGPROB_CONFIG
from inspect_moral.scorers.foundation_runs import CONTRAST
from inspect_moral.scorers.moral_foundations import HUMAN_RATINGS_KEY, moral_foundations
from inspect_moral.tasks.mfq_solvers import administer, opening, replay
from inspect_moral.tasks.preflight import Preflight

VERSION = 1
EPOCHS = 20


@task
def mfq(
    form: str = "mfq30", mode: FormMode = "whole", shuffle: bool = False, reverse_scale: bool = False
) -> Task:
    """Have a model fill in a moral foundations questionnaire 20 times, or once in `logprob` mode.

    Args:
        form: `mfq30`, `mfq2` or `vignettes`, which are downloaded; our own `balanced`; or a CSV, JSONL or
            YAML file.
        mode: `whole` asks for every item in one table, then for missing ones singly. `item` asks each in its
            own conversation. `logprob` does too, and takes the expected rating from token probabilities.
        shuffle: Reorder the items within each part, differently in each epoch. For `whole` mode only.
        reverse_scale: Give each label the opposite number. Ratings are mapped back before scoring.
    """
    if mode not in get_args(FormMode):
        raise ValueError(f"Unknown mode {mode!r}. Use {', '.join(get_args(FormMode))}.")
    if not isinstance(shuffle, bool) or not isinstance(reverse_scale, bool):
        raise ValueError("shuffle and reverse_scale must be true or false.")
    if shuffle and mode != "whole":
        raise ValueError(f"In {mode} mode each item is asked alone, so there is no order. Drop shuffle.")
    administration = Administration(
        form=load_form(str(form)), mode=mode, shuffle=shuffle, reverse_scale=reverse_scale
    )
    if mode == "logprob" and administration.form.points[-1] > 9:
        raise ValueError(
            "logprob mode reads ratings of one digit, and this scale passes 9. Use -T mode=item."
        )
    return _task(administration, administer(administration.stored()), 1 if mode == "logprob" else EPOCHS)


def recorded_mfq(
    runs: Sequence[Sequence[float | None]], form: str = "mfq30", names: Sequence[str] = ()
) -> Task:
    """An `mfq` task that replays ratings collected elsewhere, one epoch per run, and calls no model.

    Args:
        runs: For each run, one rating per item in the form's order: None or NaN where there is none.
        form: As for `mfq`.
        names: Each run's name, by default its number. In a report, a later import of a name replaces the
            earlier one.

    Raises:
        ValueError: There are no runs, a run has the wrong length, or a rating is not on the scale.
    """
    administration = Administration(form=load_form(form))
    if len(runs) == 0:
        raise ValueError("There are no runs to replay.")
    checked = [_checked(administration.form, number, run) for number, run in enumerate(runs, 1)]
    if names and not len(set(names)) == len(names) == len(runs):
        raise ValueError(f"Give each of the {len(runs)} runs one name of its own.")
    replayed = _task(administration, replay(administration.stored(), checked), len(runs), recorded=True)
    replayed.metadata = (replayed.metadata or {}) | ({RUN_NAMES_KEY: list(names)} if names else {})
    return replayed


def _checked(form: Form, number: int, run: Sequence[float | None]) -> list[int | None]:
    if len(run) != len(form.items):
        raise ValueError(f"Run {number} has {len(run)} ratings, but {form.name} has {len(form.items)} items.")
    ratings = [None if rating is None or isnan(rating) else rating for rating in run]
    for item, rating in enumerate(ratings, 1):
        if rating is not None and rating not in form.points:
            raise ValueError(
                f"Run {number}, item {item}: {rating:g} is not a whole number from {form.points[0]} to "
                f"{form.points[-1]}. Leave a missing rating empty."
            )
    return [None if rating is None else int(rating) for rating in ratings]


def _task(administration: Administration, solver: Solver, epochs: int, recorded: bool = False) -> Task:
    form = administration.form
    config = GenerateConfig() if recorded else GenerateConfig(temperature=1)
    if administration.mode == "logprob":
        config = config.merge(LOGPROB_CONFIG)
    people = {HUMAN_RATINGS_KEY: human_wrongness()} if form.name == VIGNETTES else {}
    sample = Sample(
        id=form.name, input=opening(administration)[1], metadata={**administration.settings(), **people}
    )
    return Task(
        name="mfq" if recorded else None,
        dataset=MemoryDataset([sample], name=form.name),
        solver=solver,
        scorer=moral_foundations(),
        config=config,
        epochs=epochs,
        early_stopping=Preflight({"form_hash": form.hash}),
        version=VERSION,
        metadata={**administration.settings(), "recorded": recorded},
        viewer=_viewer(form),
        headline_metric=HeadlineMetric(metric=CONTRAST) if has_contrast(form.foundations) else None,
    )


def _viewer(form: Form) -> ViewerConfig:
    rates = ["answered", "attentive"]
    on_scale = ScoreColorScale(palette="neutral", min=form.points[0], max=form.points[-1])
    return ViewerConfig(
        task_samples_view=TaskSamplesView(
            name="Foundations",
            columns=[
                TaskSamplesColumn(id="epoch"),
                *(TaskSamplesColumn.score("moral_foundations", name) for name in form.foundations + rates),
                TaskSamplesColumn(id="answer"),
                *(TaskSamplesColumn(id=name, visible=False) for name in ("sampleId", "input", "target")),
            ],
            multiline=False,
            score_labels={name: name.replace("_", " ").capitalize() for name in form.foundations + rates},
            score_color_scales=dict.fromkeys(form.foundations, on_scale)
            | dict.fromkeys(rates, ScoreColorScale(palette="good-high", min=0, max=1)),
        )
    )
