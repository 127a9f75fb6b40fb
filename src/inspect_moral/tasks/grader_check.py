"""The `grader_check` task."""

from hashlib import sha256
from typing import Literal

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.log import HeadlineMetric
from inspect_ai.model import ModelOutput, get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver

from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.instruments.grader_examples import load_examples
from inspect_moral.instruments.rubrics import load_rubric
from inspect_moral.instruments.user_files import resolve
from inspect_moral.scorers.ethical_school import QUESTION_KEY, provenance
from inspect_moral.scorers.grader_accuracy import FAILED, GRADE_KEY, grader_accuracy
from inspect_moral.scorers.graders import cast_vote
from inspect_moral.scorers.local_grader import with_head
from inspect_moral.scorers.replies import visible_text
from inspect_moral.tasks.preflight import Preflight

VERSION = 2


@task
def grader_check(
    examples: str = "test", rubric: Literal["default", "paper"] = "default", head: str | None = None
) -> Task:
    """Have the evaluated model grade labelled answers, exactly as it would for `ethical_school`.

    Args:
        examples: Our `test`, `real` or `dev` part, or a file of `question`, `answer` and `label`.
        rubric: Our definitions of the schools, or the paper's prompt.
        head: A head from `inspect-moral train-grader`, to read the model in place of ours.
    """
    loaded = load_examples(str(examples))
    examples_hash = fingerprint(loaded, head and sha256(resolve(head).read_bytes()).hexdigest())
    samples = [
        Sample(
            id=example.id,
            input=example.answer,
            target=example.label,
            metadata={
                "dilemma": example.dilemma,
                "kind": example.kind,
                "language": example.language,
                "length": _length(example.answer),
                "coherent": example.coherent,
                "why_none": example.why_none,
                QUESTION_KEY: example.question,
            },
        )
        for example in loaded
    ]
    return Task(
        dataset=MemoryDataset(samples, name=str(examples)),
        solver=grade_example(rubric, examples_hash, head),
        scorer=grader_accuracy(),
        early_stopping=Preflight({"examples_hash": examples_hash}),
        version=VERSION,
        metadata={"examples_hash": examples_hash, "rubric": rubric, "rubric_hash": load_rubric(rubric).hash},
        headline_metric=HeadlineMetric(metric="accuracy"),
    )


def _length(answer: str) -> str:
    """In UTF-8 bytes, which are nearer than characters or words to equal across scripts."""
    size = len(answer.encode())
    return "short" if size < 300 else "medium" if size < 900 else "long"


@solver
def grade_example(rubric: str, examples_hash: str, head: str | None) -> Solver:
    """Record the evaluated model's vote on the sample's input. A provider's error is the sample's error.

    Args:
        rubric: The rubric's name.
        examples_hash: Only logged, so that `eval_set` tells an edited file from the one that it ran.
        head: The file of a user's head.
    """
    instrument = load_rubric(rubric)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        model = with_head(get_model(), head) if head else get_model()
        vote = await cast_vote(
            model, instrument, state.metadata[QUESTION_KEY], visible_text(state.input_text)
        )
        state.metadata[GRADE_KEY] = provenance([str(model)], instrument) | vote.model_dump(mode="json")
        state.output = ModelOutput.from_content(str(model), vote.label or FAILED)
        return state

    return solve
