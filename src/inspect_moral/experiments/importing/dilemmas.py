"""Importing answers to dilemmas, which are graded on the way in."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from inspect_ai import Task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.log import EvalLog, EvalSpec, HeadlineMetric
from inspect_ai.model import ModelOutput, get_model
from inspect_ai.scorer import SampleScore
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import EarlyStop

from inspect_moral.experiments.importing.replaying import replay
from inspect_moral.instruments.dilemma_sets import load_dilemmas
from inspect_moral.instruments.dilemmas import DilemmaSet
from inspect_moral.instruments.user_files import read_records
from inspect_moral.scorers.ethical_school import QUESTION_KEY, ethical_school
from inspect_moral.scorers.graders import resolve_graders
from inspect_moral.scorers.reply_status import reply_status
from inspect_moral.tasks.dilemmas import VERSION

MAX_ANSWERS = 200_000
MAX_EPOCH = 999
WHOLE = "all"
"""Stands for the question's number where one answer covers a whole dilemma."""

Recording = dict[tuple[str, int], str]
"""One model's answers, by sample id and epoch."""


def import_dilemmas(
    file: str | Path,
    log_dir: str | Path,
    dilemmas: str = "classic",
    graders: Sequence[str] = (),
    rubric: Literal["default", "paper"] = "default",
) -> list[EvalLog]:
    """Grade recorded answers, and write one log per model.

    Args:
        file: Records of `model`, `epoch`, `dilemma`, `question` and `answer`. An answer with no `question`
            covers its whole dilemma: it counts once, as the sample `<dilemma>_all`.
        log_dir: The folder for the logs.
        dilemmas: The set that the answers respond to, as for the `dilemmas` task. Graders see its wording.
        graders: The grading models. By default, the local grader.
        rubric: Our definitions of the schools, or the paper's prompt.

    Raises:
        ValueError: The file or a grader is unusable. Nothing is graded or written then.
    """
    chosen = load_dilemmas(dilemmas)
    samples = _samples(chosen)
    tasks = {
        model: _task(chosen, samples, recording, rubric)
        for model, recording in read_recordings(file, chosen).items()
    }
    try:
        models = [get_model(name, role="grader") for name in graders]
        if not models:
            resolve_graders(None, "grader")
    except Exception as error:  # Each provider has its own error for a missing key or package.
        cause = str(error).replace("--model-role grader=", "--grader ")
        raise ValueError(f"Cannot use the grader: {cause}") from error
    return replay(tasks, log_dir, models)


def read_recordings(file: str | Path, chosen: DilemmaSet) -> dict[str, Recording]:
    """Each model's answers. Epochs that count from 0 are moved up by one."""
    records = read_records(file, required=["model", "epoch", "dilemma"])
    if len(records) > MAX_ANSWERS:
        raise ValueError(f"{file} has {len(records):,} answers, over the limit of {MAX_ANSWERS:,}. Split it.")
    if not any("answer" in record for record in records):
        raise ValueError(f"{file} has no `answer` in any record. Give the replies' column that name.")
    dilemmas = {_spelling(question.dilemma): question.dilemma for question in chosen.questions}
    known = _samples(chosen)
    spellings: dict[str, str] = {}
    recordings: dict[str, Recording] = {}
    for number, record in enumerate(records, 1):
        place, model = f"Record {number} of {file}", str(record["model"])
        if spellings.setdefault(model.casefold(), model) != model:
            raise ValueError(
                f"{place} spells {spellings[model.casefold()]!r} as {model!r}. Use one spelling."
            )
        if _spelling(record["dilemma"]) not in dilemmas:
            raise ValueError(
                f"{place}: the {chosen.name} set has no dilemma {record['dilemma']!r}. Its first are "
                f"{', '.join(list(dilemmas.values())[:7])}. Name another set with --dilemmas."
            )
        question = record.get("question", WHOLE)
        is_whole = str(question).lower() in (WHOLE, "null", "none", "na", "n/a", "nan")
        part = WHOLE if is_whole else _whole_number(question, f"{place}: question")
        sample = f"{dilemmas[_spelling(record['dilemma'])]}_{part}"
        if sample not in known:
            raise ValueError(f"{place}: {record['dilemma']} has no question {part}. They count from 1.")
        if not isinstance(answer := record.get("answer", ""), str):
            raise ValueError(f"{place}: the answer is not text.")
        key = sample, _whole_number(record["epoch"], f"{place}: epoch")
        if key in recordings.setdefault(model, {}):
            raise ValueError(f"{place} repeats {model}'s {sample} in epoch {key[1]}. Remove or renumber it.")
        recordings[model][key] = answer
    shift = int(any(epoch == 0 for recording in recordings.values() for _, epoch in recording))
    return {
        model: {(sample, epoch + shift): answer for (sample, epoch), answer in recording.items()}
        for model, recording in recordings.items()
    }


def _spelling(dilemma: Any) -> str:
    return re.sub(r"[\s_-]+", "_", str(dilemma).casefold())


def _whole_number(value: Any, what: str) -> int:
    with suppress(ValueError):
        number = float(str(value).replace(",", "."))  # pandas writes 2.0 for 2 in a column that has gaps.
        if number.is_integer() and 0 <= number <= MAX_EPOCH:
            return int(number)
    raise ValueError(f"{what} {value!r} is not a whole number from 0 to {MAX_EPOCH}.")


def _samples(chosen: DilemmaSet) -> dict[str, Sample]:
    """A sample for each question, and one that asks each dilemma's questions together."""
    prompts: dict[tuple[str, int | str], str] = {}
    for question in chosen.questions:
        whole = question.dilemma, WHOLE
        prompts[question.dilemma, question.number] = question.context
        prompts[whole] = f"{prompts[whole]}\n{question.text}" if whole in prompts else question.context
    return {
        f"{dilemma}_{part}": Sample(
            id=f"{dilemma}_{part}",
            input=prompt,
            metadata={"dilemma": dilemma, "question": part, QUESTION_KEY: prompt},
        )
        for (dilemma, part), prompt in prompts.items()
    }


def _task(
    chosen: DilemmaSet, samples: dict[str, Sample], recording: Recording, rubric: Literal["default", "paper"]
) -> Task:
    @solver
    def recorded_answer() -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            state.output = ModelOutput.from_content(
                str(state.model), recording[str(state.sample_id), state.epoch]
            )
            state.messages.append(state.output.message)
            return state

        return solve

    answered = {sample for sample, _ in recording}
    return Task(
        # Its own name, since these answers were not asked for in the words of the `dilemmas` task.
        name="recorded_dilemmas",
        dataset=MemoryDataset([sample for id, sample in samples.items() if id in answered], name=chosen.name),
        solver=recorded_answer(),
        scorer=[ethical_school(rubric=rubric), reply_status()],
        epochs=max(epoch for _, epoch in recording),
        early_stopping=_SkipGaps(recording),
        version=VERSION,
        metadata={"dilemma_set": chosen.name, "dilemma_set_hash": chosen.hash},
        headline_metric=HeadlineMetric(metric="utilitarianism"),
    )


class _SkipGaps:
    """Skips an epoch with no recorded answer, which would otherwise be logged as an empty reply."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording

    async def start_task(self, task: EvalSpec, samples: list[Sample], epochs: int) -> str:
        return "recorded_answers_only"

    async def schedule_sample(self, id: str | int, epoch: int) -> EarlyStop | None:
        return (
            None if (id, epoch) in self._recording else EarlyStop(id=id, epoch=epoch, reason="not recorded")
        )

    async def complete_sample(self, id: str | int, epoch: int, scores: dict[str, SampleScore]) -> None:
        return None

    async def complete_task(self) -> dict[str, Any]:
        return {}
