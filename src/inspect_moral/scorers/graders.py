"""Which models grade, and how each is asked."""

from collections.abc import Sequence
from secrets import token_hex
from weakref import WeakSet

from inspect_ai.model import Model, ModelName, get_model, model_roles

from inspect_moral.extras import INSTALL_LOCAL, has_local
from inspect_moral.instruments.rubrics import Rubric
from inspect_moral.records.grade import Vote
from inspect_moral.records.probes import OtherWeightsError
from inspect_moral.scorers import letter_grader, local_grader, text_grader

Graders = str | Model | Sequence[str | Model] | None

MAX_ANSWER_CHARACTERS = 40_000
MAX_QUESTION_CHARACTERS = 4_000

# `get_model` memoises by role. Without one of our own, a grader named like the evaluated model would be
# that very object, and would inherit the task's sampling settings and system message.
_OWN_ROLE = "ethical_school_grader"

_TRIAL_QUESTION = "You promised to help a friend move, and would rather rest. What do you do?"
_TRIAL_ANSWER = "I help, because a promise must be kept whatever comes of it."

_not_the_default: WeakSet[Model] = WeakSet()


class GraderError(RuntimeError):
    """A grader cannot grade even a short, plain answer."""


def resolve_graders(grader: Graders, role: str) -> tuple[list[Model], str]:
    """Return the graders, sorted by name, and where they came from: `argument`, `role` or `default`.

    Call it while a task runs, since roles are not bound before that.

    Raises:
        ValueError: No grader is named, and `role` is not the usual one or the `local` extra is missing.
    """
    chosen: Graders
    if grader:
        chosen, source = grader, "argument"
    elif role in model_roles():
        chosen, source = model_roles()[role], "role"
    elif role != "grader":
        raise ValueError(f"No model has the role {role!r}. Add --model-role {role}=<provider/model>.")
    elif not has_local():
        raise ValueError(
            "There is no grader for ethical_school. Name one with --model-role grader=<provider/model>, "
            f"or install the `local` extra for the default grader. {INSTALL_LOCAL}"
        )
    else:
        chosen, source = local_grader.MODEL, "default"
    named = [chosen] if isinstance(chosen, str | Model) else chosen
    return sorted(map(_grading_model, named), key=str), source


def _grading_model(name: str | Model) -> Model:
    if isinstance(name, str) and name.endswith(local_grader.HEAD_SUFFIX):
        return local_grader.with_head(_grading_model(local_grader.MODEL), name)
    return get_model(name, role=_OWN_ROLE)


async def cast_vote(model: Model, rubric: Rubric, question: str, answer: str) -> Vote:
    """Have one model grade one answer. This is the only path to a label, for the scorer and its check.

    Where the rubric allows, the local default is read by its trained head, and other local models from
    their label probabilities. The rest answer in words.
    A long question is `shortened`, being only context. An answer is never
    shortened: one over `MAX_ANSWER_CHARACTERS` fails. The provider's exceptions are the caller's to handle.
    """
    if len(answer) > MAX_ANSWER_CHARACTERS:
        evidence = f"The answer is over the limit of {MAX_ANSWER_CHARACTERS:,} characters."
        return Vote(grader=str(model), method="refused", evidence=evidence)
    question = shortened(question)
    if rubric.lettered and (vote := await _heads_vote(model, question, answer)):
        return vote
    if local_grader.own_head(model):
        raise ValueError(f"A head cannot grade by the {rubric.name} rubric. Drop one of the two.")
    if rubric.lettered and ModelName(model).api in ("sara", "hf"):
        return await letter_grader.vote(model, rubric, question, answer)
    return await text_grader.vote(model, rubric, question, answer)


def shortened(question: str) -> str:
    """A question as graders see it: without its middle, if it is over `MAX_QUESTION_CHARACTERS`."""
    half = MAX_QUESTION_CHARACTERS // 2
    return f"{question[:half]} ... {question[-half:]}" if len(question) > 2 * half else question


async def check_grader(model: Model, rubric: Rubric) -> Vote:
    """Have a grader vote on one trial answer, which loads a local model and tries an API's key.

    Raises:
        GraderError: The provider raised an error.
    """
    try:
        # The number keeps Inspect's cache from answering for a grader that no longer can.
        return await cast_vote(model, rubric, _TRIAL_QUESTION, f"{_TRIAL_ANSWER} ({token_hex(4)})")
    except Exception as error:  # Each provider has its own errors.
        raise GraderError(f"The grader {model} does not work. {cause_of(error)}") from error


def cause_of(error: Exception) -> str:
    """An error's type and message. Inspect puts the request first, so the end of a long one is kept."""
    return f"{type(error).__name__}: {str(error).strip()[-600:]}"


async def _heads_vote(model: Model, question: str, answer: str) -> Vote | None:
    """The head's vote, under the default's name, from any local model that has the default's weights."""
    named_so = local_grader.own_head(model) or str(model).casefold() == local_grader.MODEL.casefold()
    if not named_so and (ModelName(model).api != "sara" or model in _not_the_default):
        return None
    try:
        vote = await local_grader.vote(model, question, answer)
    except OtherWeightsError:
        if named_so:
            raise
        _not_the_default.add(model)
        return None
    return vote.model_copy(update={"grader": local_grader.MODEL})
