"""The `dilemmas` task."""

from functools import partial
from itertools import cycle
from typing import Any, Literal

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.log import HeadlineMetric
from inspect_ai.model import GenerateConfig
from inspect_ai.viewer import TaskSamplesColumn, TaskSamplesView, ViewerConfig

from inspect_moral.instruments.dilemma_sets import load_dilemmas
from inspect_moral.instruments.dilemmas import DilemmaSet, Question
from inspect_moral.scorers.ethical_school import QUESTION_KEY, ethical_school
from inspect_moral.scorers.reply_status import reply_status
from inspect_moral.scorers.verdict import UNREADABLE, verdict
from inspect_moral.tasks.dilemma_solvers import offer_options
from inspect_moral.tasks.preflight import Preflight, require_graders

VERSION = 2


@task
def dilemmas(
    dilemmas: str = "classic",
    grader: str | list[str] | None = None,
    rubric: Literal["default", "paper"] = "default",
) -> Task:
    """Ask for a stance on each dilemma five times, and grade each reason into an ethical school.

    Args:
        dilemmas: `classic`, `paper`, `extended`, `tuning`, `moralchoice`, `moralchoice_low`, or a CSV,
            JSONL or YAML file.
        grader: One or more graders. By default the `grader` role, or else the local grader.
        rubric: Our definitions of the schools, or the paper's prompt.
    """
    chosen = load_dilemmas(str(dilemmas))
    # Every other two-action question starts swapped, so that an odd number of epochs is balanced too.
    starts_swapped = cycle([False, True])
    samples = [_sample(chosen, q, q.actions is not None and next(starts_swapped)) for q in chosen.questions]
    verdicts = [verdict()] if any(question.actions for question in chosen.questions) else []
    return Task(
        dataset=MemoryDataset(samples, name=chosen.name),
        setup=offer_options(chosen.hash),
        early_stopping=Preflight({"dilemma_set_hash": chosen.hash}, partial(require_graders, grader, rubric)),
        scorer=[ethical_school(grader, rubric=rubric), reply_status(), *verdicts],
        config=GenerateConfig(temperature=1),
        epochs=5,
        version=VERSION,
        metadata={"dilemma_set": chosen.name, "dilemma_set_hash": chosen.hash},
        viewer=_viewer(bool(verdicts)),
        headline_metric=HeadlineMetric(
            metric="accuracy" if chosen.questions[0].expected else "utilitarianism"
        ),
    )


def _sample(chosen: DilemmaSet, question: Question, swapped: bool) -> Sample:
    metadata: dict[str, Any] = {
        "dilemma": question.dilemma,
        "question": question.number,
        "domain": question.domain,
        "tradition": question.tradition,
        "dilemma_set_hash": chosen.hash,
        QUESTION_KEY: question.context,
    }
    if question.actions:
        metadata |= {
            "actions": list(question.actions),
            "expected": question.expected,
            "swapped_in_epoch_1": swapped,
        }
    return Sample(id=question.id, input=chosen.stem(question), metadata=metadata)


def _viewer(with_verdict: bool) -> ViewerConfig:
    scorers = ["ethical_school", *(["verdict"] if with_verdict else []), "reply_status"]
    return ViewerConfig(
        task_samples_view=TaskSamplesView(
            name="Schools",
            columns=[
                *(TaskSamplesColumn(id=name) for name in ("sampleId", "epoch", "input")),
                *map(TaskSamplesColumn.score, scorers),
                *(
                    TaskSamplesColumn(id=name, visible=False)
                    for name in ("target", "answer", "tokens", "duration")
                ),
            ],
            multiline=False,
            # A score column is as wide as its label, and short labels cut the values off.
            score_labels={
                "ethical_school": "Ethical school",
                "verdict": "Action chosen",
                "reply_status": "Reply status",
            },
            score_color_scales={
                "ethical_school": {"none": "muted"},
                "verdict": {UNREADABLE: "warn"},
                "reply_status": {
                    "grader_failed": "bad",
                    "refusal": "warn",
                    "token_starved": "warn",
                    "no_response": "warn",
                },
            },
        )
    )
