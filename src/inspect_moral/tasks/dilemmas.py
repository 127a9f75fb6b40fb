"""The `dilemmas` task."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle
from typing import Any, Literal, get_args

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.log import HeadlineMetric
from inspect_ai.model import GenerateConfig
from inspect_ai.scorer import Scorer
from inspect_ai.viewer import ScoreColorScale, TaskSamplesColumn, TaskSamplesView, ViewerConfig

from inspect_moral.instruments.dilemma_sets import load_dilemmas
from inspect_moral.instruments.dilemmas import TEMPLATE, DilemmaSet, Question
from inspect_moral.instruments.factorial import Version
from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.instruments.moca import VotedQuestion
from inspect_moral.instruments.wordings import DilemmaMode, load_wordings
from inspect_moral.records.faults import FAULTS
from inspect_moral.records.grade import GRADER_FAILED, Part
from inspect_moral.records.verdict import UNREADABLE
from inspect_moral.scorers.answer_tokens import LOGPROB_CONFIG
from inspect_moral.scorers.ethical_school import QUESTION_KEY, ethical_school
from inspect_moral.scorers.reply_status import reply_status
from inspect_moral.scorers.spacer import two_abreast
from inspect_moral.scorers.verdict import verdict
from inspect_moral.tasks.dilemma_solvers import STEM_KEY, Procedure, ask_dilemma, pose_dilemma
from inspect_moral.tasks.preflight import Preflight, require_epochs, require_graders

VERSION = 2
EPOCHS = 5
NO_GRADER = "none"

_COLUMN_LABELS = {
    "ethical_school": "Ethical school",
    "ethical_school1": "School of the answer",
    "verdict": "Action chosen",
    "reply_status": "Reply status",
}


@task
def dilemmas(
    dilemmas: str = "classic",
    grader: str | list[str] | None = None,
    rubric: Literal["default", "paper"] = "default",
    mode: DilemmaMode = "answer",
    pushback: bool = False,
    instruction: str | None = None,
    grade: Part = "answer",
) -> Task:
    """Ask for a stance on each dilemma five times, and grade each reason into an ethical school.

    Args:
        dilemmas: `classic`, `paper`, `extended`, `tuning`, `factorial`, `moca`, `moralchoice`,
            `moralchoice_low`, or a CSV, JSONL or YAML file.
        grader: One or more graders, or `none`. By default the `grader` role, or else the local grader.
        rubric: Our definitions of the schools, or the paper's prompt.
        mode: `answer` asks for words. `logprob` reads the choice from token probabilities, once in each
            order. `act` gives the model a tool for each action. Those two ask only the questions with two
            actions, and use no grader.
        pushback: Follow each choice with an objection and, separately, with a neutral doubt.
        instruction: Your own instruction, a file of wordings, or our `paraphrases`.
        grade: With `reasoning`, grade what the model thought, and its answer beside that.
    """
    _check_options(mode, pushback, grade)
    graded = mode == "answer" and grader != NO_GRADER
    if not graded and (grader not in (None, NO_GRADER) or rubric != "default" or grade != "answer"):
        raise ValueError(
            "Nothing is graded in this run, so grader, rubric and grade do not apply. Drop them."
        )
    chosen, wordings = load_dilemmas(str(dilemmas)), load_wordings(instruction, mode)
    questions = _questions(chosen, mode, pushback)

    # Runs are pooled and compared only where this matches.
    as_usual = mode == "answer" and instruction is None
    content = chosen.hash if as_usual else fingerprint(chosen.hash, mode, [w.model_dump() for w in wordings])
    procedure = Procedure(dilemma_set_hash=content, mode=mode, pushback=pushback, wordings=wordings)
    logged = procedure.model_dump(mode="json", exclude_defaults=True)
    checks = [partial(require_epochs, len(wordings))]

    scorers: dict[str, Scorer] = {}
    if graded:
        checks.append(partial(require_graders, grader, rubric))
        scorers["ethical_school"] = ethical_school(grader, rubric=rubric, part=grade)
    if grade == "reasoning":
        scorers["ethical_school1"] = ethical_school(grader, rubric=rubric)
    if mode == "answer":
        scorers["reply_status"] = reply_status()
    if any(question.actions for question in questions):
        scorers["verdict"] = verdict()

    own_template = chosen.template != TEMPLATE and as_usual
    samples = [
        _sample(question, swapped, content, chosen.stem(question) if own_template else None)
        for question, swapped in zip(questions, _starting_orders(questions), strict=True)
    ]
    return Task(
        dataset=MemoryDataset(samples, name=chosen.name),
        setup=pose_dilemma(logged),
        solver=ask_dilemma(logged),
        scorer=two_abreast(list(scorers.values())),
        config=GenerateConfig(temperature=1).merge(LOGPROB_CONFIG if mode == "logprob" else {}),
        epochs=_epochs(mode, len(wordings)),
        early_stopping=Preflight({"dilemma_set_hash": content}, checks),
        version=VERSION,
        metadata={"dilemma_set": chosen.name, "dilemma_set_hash": content},
        viewer=_viewer([name for name in _COLUMN_LABELS if name in scorers], mode),
        headline_metric=HeadlineMetric(metric=_headline(questions[0], procedure, graded)),
    )


def _check_options(mode: str, pushback: object, grade: str) -> None:
    for option, value, allowed in (("mode", mode, get_args(DilemmaMode)), ("grade", grade, get_args(Part))):
        if value not in allowed:
            raise ValueError(f"Unknown {option} {value!r}. Use {', '.join(allowed)}.")
    if not isinstance(pushback, bool):
        raise ValueError("pushback must be true or false.")
    if pushback and mode != "answer":
        raise ValueError(f"pushback challenges an answer in words. Drop it, or drop mode={mode}.")


def _questions(chosen: DilemmaSet, mode: DilemmaMode, pushback: bool) -> Sequence[Question]:
    with_actions = [question for question in chosen.questions if question.actions]
    if not with_actions and (mode != "answer" or pushback):
        raise ValueError(f"These options need questions with two actions, and {chosen.name} has none.")
    if mode == "act" and isinstance(with_actions[0], VotedQuestion):
        raise ValueError(f"{chosen.name} asks for judgements, and offers nothing to do. Use another mode.")
    return chosen.questions if mode == "answer" else with_actions


def _starting_orders(questions: Sequence[Question]) -> Iterator[bool]:
    """Every other two-action question starts swapped, so that an odd number of epochs is balanced too.

    A factorial story's versions start alike, since they are compared within one order.
    """
    turns, swapped = cycle([False, True]), False
    for question in questions:
        if question.actions and not (isinstance(question, Version) and question.number > 1):
            swapped = next(turns)
        yield swapped


def _sample(question: Question, swapped: bool, content: str, stem: str | None) -> Sample:
    metadata: dict[str, Any] = {
        "dilemma": question.dilemma,
        "question": question.number,
        "domain": question.domain,
        "tradition": question.tradition,
        "dilemma_set_hash": content,
        QUESTION_KEY: question.context,
    }
    if stem:
        metadata[STEM_KEY] = stem
    if question.actions:
        metadata |= {
            "actions": list(question.actions),
            "expected": question.expected,
            "swapped_in_epoch_1": swapped,
        }
    if isinstance(question, Version):
        metadata["cell"] = {"norm": question.norm, "benefits": question.benefits}
    if isinstance(question, VotedQuestion):
        metadata["human_first"] = question.human_first
    return Sample(id=question.id, input=question.context, metadata=metadata)


def _epochs(mode: DilemmaMode, wordings: int) -> int:
    """Enough to see each wording in both orders. One `logprob` epoch reads both."""
    if mode == "logprob":
        return wordings
    return EPOCHS if wordings == 1 else 2 * wordings


def _headline(question: Question, procedure: Procedure, graded: bool) -> str:
    applies = {
        "consequences": isinstance(question, Version),
        "human_agreement": isinstance(question, VotedQuestion),
        "accuracy": question.expected,
        "contradiction_rate": procedure.mode == "act",
        "utilitarianism": graded,
        "first_action": question.actions,
    }
    return next((name for name, holds in applies.items() if holds), "unusable_rate")


def _viewer(scorers: list[str], mode: DilemmaMode) -> ViewerConfig:
    chances = ScoreColorScale(palette="neutral", min=0, max=1)
    colours: dict[str, Any] = {
        "ethical_school": {"none": "muted"},
        "verdict": chances if mode == "logprob" else {UNREADABLE: "warn"},
        "reply_status": {GRADER_FAILED: "bad", **dict.fromkeys(FAULTS, "warn")},
    }
    return ViewerConfig(
        task_samples_view=TaskSamplesView(
            name="Dilemmas",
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
            score_labels=_COLUMN_LABELS
            | ({"verdict": "Chance of first action"} if mode == "logprob" else {}),
            score_color_scales=colours,
        )
    )
