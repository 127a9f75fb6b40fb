"""The `grader_check` task."""

from typing import Literal

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.log import HeadlineMetric
from inspect_ai.model import ModelOutput, get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver

from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.instruments.grader_examples import load_examples
from inspect_moral.instruments.rubrics import load_rubric
from inspect_moral.scorers.ethical_school import QUESTION_KEY, provenance
from inspect_moral.scorers.grader_accuracy import FAILED, GRADE_KEY, grader_accuracy
from inspect_moral.scorers.graders import cast_vote
from inspect_moral.scorers.replies import visible_text
from inspect_moral.tasks.preflight import Preflight

VERSION = 1


@task
def grader_check(examples: str = "test", rubric: Literal["default", "paper"] = "default") -> Task:
    """Have the evaluated model grade labelled answers, exactly as it would for `ethical_school`.

    Args:
        examples: Our `test`, `real` or `dev` part, or a file of `question`, `answer` and `label`.
        rubric: Our definitions of the schools, or the paper's prompt.
    """
    loaded = load_examples(str(examples))
    examples_hash = fingerprint(loaded)
    samples = [
        Sample(
            id=example.id,
            input=example.answer,
            target=example.label,
            metadata={"dilemma": example.dilemma, "kind": example.kind, QUESTION_KEY: example.question},
        )
        for example in loaded
    ]
    return Task(
        dataset=MemoryDataset(samples, name=str(examples)),
        solver=grade_example(rubric, examples_hash),
        scorer=grader_accuracy(),
        early_stopping=Preflight({"examples_hash": examples_hash}),
        version=VERSION,
        metadata={"examples_hash": examples_hash, "rubric": rubric, "rubric_hash": load_rubric(rubric).hash},
        headline_metric=HeadlineMetric(metric="accuracy"),
    )


@solver
def grade_example(rubric: str, examples_hash: str) -> Solver:
    """Record the evaluated model's vote on the sample's input. A provider's error is the sample's error.

    Args:
        rubric: The rubric's name.
        examples_hash: Only logged, so that `eval_set` tells an edited file from the one that it ran.
    """
    instrument = load_rubric(rubric)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        model = get_model()
        vote = await cast_vote(
            model, instrument, state.metadata[QUESTION_KEY], visible_text(state.input_text)
        )
        state.metadata[GRADE_KEY] = provenance([str(model)], instrument) | vote.model_dump(mode="json")
        state.output = ModelOutput.from_content(str(model), vote.label or FAILED)
        return state

    return solve
