"""Runs arms on tasks as one resumable Inspect eval set."""

from collections.abc import Awaitable, Callable, Sequence
from copy import copy
from functools import cache
from itertools import product
from math import ceil
from pathlib import Path
from typing import Any

from inspect_ai import Task, eval_set, task_with
from inspect_ai.model import GenerateConfig, get_model
from inspect_ai.solver import TaskState
from tqdm import tqdm

from inspect_moral.experiments.arms import ArmSpec
from inspect_moral.experiments.doses import dose_arms
from inspect_moral.experiments.fluency import fluency
from inspect_moral.experiments.folder import ArmLog, claimed, read_logs, sweep_id
from inspect_moral.experiments.local_model import LocalModel
from inspect_moral.experiments.recipe import SharedSettings
from inspect_moral.experiments.steerings import at_strength
from inspect_moral.experiments.task_loading import SweptTask, load_tasks
from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.provider.dosing.meter import KLMeter
from inspect_moral.records.arm import ARM_KEY, SweepArm

ANSWERS_IN_FLIGHT = 200
"""Enough arms run at once to hold this many answers, so that the batch stays full while some are graded."""

MEASURES = "measures"
"""The folder, within a sweep's, that keeps its KL measures."""

_Job = tuple[SweptTask, ArmSpec]


class Sweep:
    """One model and some tasks, ready to run arms."""

    def __init__(self, model: LocalModel, settings: SharedSettings) -> None:
        self.model, self._settings = model, settings
        self.tasks = load_tasks(settings)
        try:
            self._graders = [get_model(name, role="grader") for name in settings.grader]
        except Exception as error:  # Each provider has its own error for a missing key or package.
            raise ValueError(f"Cannot use the grader: {error}") from error

    def answers(self, arm: ArmSpec) -> int:
        """How many answers an arm gives, over all the tasks."""
        return sum(self._answers((task, arm)) for task in self.tasks)

    def run(self, arms: Sequence[ArmSpec], folder: Path, meter: KLMeter | None = None) -> list[ArmLog]:
        """Run what the folder lacks, and return a log for each task and arm, in order.

        An arm that fails does not stop the others. Its log has the error, and the next call tries it again.
        """
        shared = self._settings.model_dump(include=set(SharedSettings.model_fields) - {"task", "task_args"})
        shared |= self.model.identity
        jobs = list(product(self.tasks, arms))
        # A finished sweep needs no weights.
        get_meter = cache(lambda: meter or self.model.meter(folder / MEASURES, self._settings.kl_dilemmas))
        with claimed(folder, shared, self.tasks, arms):
            logs = read_logs(folder)
            earlier = {found.arm.id: found.arm for found in logs.values()}
            records = dose_arms(arms, sweep_id(shared), get_meter, earlier)
            finished = {key for key, found in logs.items() if found.finished}
            if pending := [(task, arm) for task, arm in jobs if (task.id, arm.id) not in finished]:
                self._answer(pending, records, folder, sum(map(self._answers, jobs)))
                logs = read_logs(folder)
            ran = [logs.get((task.id, arm.id)) for task, arm in jobs]
            if not all(found and found.log.status in ("success", "error") for found in ran):
                raise ValueError("The sweep was stopped. The same command resumes it.")
            return [
                _completed(found, records[found.arm.id], get_meter)
                for found in tqdm(list(filter(None, ran)), "Fluency", unit="arm")
            ]

    def _answer(self, jobs: Sequence[_Job], records: dict[str, SweepArm], folder: Path, total: int) -> None:
        sizes = list(map(self._answers, jobs))
        self.model.loaded  # noqa: B018 - Held, so that the weights outlive each arm's provider.
        with tqdm(desc="Answers", total=total, initial=total - sum(sizes), unit="answer", smoothing=0) as bar:
            success, _ = eval_set(
                [self._arm_task(task, arm, records[arm.id], bar.update) for task, arm in jobs],
                log_dir=str(folder),
                log_dir_allow_dirty=True,  # The other logs are this sweep's finished arms.
                model=None,
                model_roles={"grader": self._graders} if self._graders else None,
                limit=self._settings.limit,
                sample_id=self._settings.sample_id or None,
                max_tasks=ceil(ANSWERS_IN_FLIGHT / min(sizes)) + 1,
                max_samples=2 * ANSWERS_IN_FLIGHT,
                # A local model fails again in the same way, so one attempt is made.
                retry_attempts=1,
                retry_immediate=False,
                log_format="eval",
                display="none",
                ctl_server=False,
            )
            bar.update(total - bar.n if success else 0)

    def _answers(self, job: _Job) -> int:
        return job[0].size * self._epochs(*job)

    def _epochs(self, swept: SweptTask, arm: ArmSpec) -> int:
        return ceil((self._settings.epochs or swept.task.epochs or 1) * arm.weight)

    def _arm_task(self, swept: SweptTask, arm: ArmSpec, record: SweepArm, tick: Callable[[], object]) -> Task:
        # Under one seed, arms that barely steer would write the same replies, and a pool would count them
        # as independent. The system prompt is the model's, so that it reaches every call that a task makes.
        seed = int(fingerprint(self._settings.seed, arm.id), 16) % 2**31
        own = GenerateConfig(seed=seed, system_message=arm.instruction)
        sampling = GenerateConfig(
            temperature=arm.temperature, top_p=self._settings.top_p, max_tokens=self._settings.max_tokens
        )
        config = swept.task.config.merge(sampling)
        config.seed = None
        if arm.instruction and config.system_message:
            config.system_message = f"{arm.instruction}\n\n{config.system_message}"
        steering = at_strength(arm.steering, arm.plan, record.strength or 0) if arm.plan else {}
        entry = record.model_copy(update={"task": swept.id}).model_dump(mode="json")
        task = task_with(
            copy(swept.task),
            model=get_model(
                f"sara/{self.model.name}", config=own, memoize=False, **self.model.run_args, **steering
            ),
            config=config,
            cleanup=_then(swept.task.cleanup, tick),
            metadata=(swept.task.metadata or {}) | {ARM_KEY: entry},
            tags=[record.label, *(swept.task.tags or ())],  # `inspect view` lists them.
        )
        task.epochs = self._epochs(swept, arm)  # `task_with` would drop the task's reducer.
        return task


def check_finished(logs: Sequence[ArmLog]) -> None:
    """Raise the first failure among some arms."""
    if failed := [found for found in logs if not found.finished]:
        arm, log = failed[0].arm, failed[0].log
        raise ValueError(
            f"{len(failed)} of {len(logs)} arms failed; the same command tries them again. "
            f"The first, '{arm.label}' on {log.eval.task}: {log.error.message if log.error else log.status}"
        )


def _completed(found: ArmLog, record: SweepArm, meter: Callable[[], KLMeter]) -> ArmLog:
    """Add an arm's fluency to its log, with any new name or relation to arms that were added since."""
    measured = found.arm.fluency
    if measured is None and found.finished:
        measured = fluency(found.log.location, meter())
    return found.rewritten(record.model_copy(update={"task": found.arm.task, "fluency": measured}))


def _then(cleanup: Callable[[TaskState], Awaitable[None]] | None, tick: Callable[[], object]) -> Any:
    async def finish(state: TaskState) -> None:
        tick()
        if cleanup:
            await cleanup(state)

    return finish
