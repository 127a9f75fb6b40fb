"""Checks that run once, before a task's first request."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from logging import getLogger
from typing import Any

from inspect_ai.dataset import Sample
from inspect_ai.log import EvalSpec
from inspect_ai.scorer import SampleScore
from inspect_ai.util import EarlyStop

from inspect_moral.instruments.rubrics import load_rubric
from inspect_moral.scorers.graders import GraderError, Graders, check_grader, resolve_graders

logger = getLogger(__name__)


@dataclass(frozen=True)
class Preflight:
    """Inspect's early-stopping protocol, used for its start alone. It stops no sample.

    That start is the one public place that comes once per run, with the model roles bound, outside every
    sample's limits, and where an error fails the run.

    Attributes:
        content: The task metadata that identifies what is asked. `eval-retry` builds the task afresh and
            keeps finished samples by id, but carries the first try's metadata over, so an edit shows here.
        checks: Anything more that must pass.
    """

    content: Mapping[str, str]
    checks: Sequence[Callable[[EvalSpec], Awaitable[None]]] = ()

    async def start_task(self, task: EvalSpec, samples: list[Sample], epochs: int) -> str:
        logged = task.metadata or {}
        if any(logged.get(key, value) != value for key, value in self.content.items()):
            raise ValueError(
                f"What {task.dataset.name} asks has changed since this run began, so a retry would mix "
                "answers to two versions. Undo the edit and retry, or start a new run with `inspect eval`."
            )
        for check in self.checks:
            await check(task)
        return "preflight"

    async def schedule_sample(self, id: str | int, epoch: int) -> EarlyStop | None:
        return None

    async def complete_sample(self, id: str | int, epoch: int, scores: dict[str, SampleScore]) -> None:
        return None

    async def complete_task(self) -> dict[str, Any]:
        return {}


async def require_epochs(wordings: int, task: EvalSpec) -> None:
    """Raise where some wording would never be used."""
    if (task.config.epochs or 1) < wordings:
        raise ValueError(f"Each epoch uses one of the {wordings} wordings. Pass --epochs {wordings} or more.")


async def require_graders(grader: Graders, rubric: str, task: EvalSpec) -> None:
    """Raise where the task's `ethical_school` has no grader, or one that cannot be loaded or reached."""
    if not any(scorer.name.rpartition("/")[2] == "ethical_school" for scorer in task.scorers or []):
        return
    for model in resolve_graders(grader, "grader")[0]:
        try:
            vote = await check_grader(model, load_rubric(rubric))
        except GraderError as error:
            raise GraderError(
                f"{error}\nNo question was asked. Name another with --model-role grader=<provider/model>, or "
                "pass -T grader=none and grade the log later."
            ) from error
        if vote.label is None:
            logger.warning(f"The grader {model} gave no label to a trial answer. {vote.evidence}")
