"""Which models grade, and how each is asked."""

from collections.abc import Sequence

from inspect_ai.model import Model, ModelName, get_model, model_roles

from inspect_moral.extras import INSTALL_LOCAL, has_local
from inspect_moral.instruments.rubrics import Rubric, fill
from inspect_moral.records.grade import Vote
from inspect_moral.scorers import letter_grader, local_grader, text_grader

Graders = str | Model | Sequence[str | Model] | None

MAX_ANSWER_CHARACTERS = 40_000
MAX_QUESTION_CHARACTERS = 4_000

# `get_model` memoises by role. Without one of our own, a grader named like the evaluated model would be
# that very object, and would inherit the task's sampling settings and system message.
_OWN_ROLE = "ethical_school_grader"


def resolve_graders(grader: Graders, role: str) -> tuple[list[Model], str]:
    """Return the graders, sorted by name, and where they came from: `argument`, `role` or `default`.

    Call it while a sample runs, since roles are not bound before that.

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
    return sorted((get_model(model, role=_OWN_ROLE) for model in named), key=str), source


async def cast_vote(model: Model, rubric: Rubric, question: str, answer: str) -> Vote:
    """Have one model grade one answer. This is the only path to a label, for the scorer and its check.

    Where the rubric allows, the local default is read by its trained head, and other local models from
    their label probabilities. The rest answer in words.
    A question over `MAX_QUESTION_CHARACTERS` loses its middle, being only context. An answer is never
    shortened: one over `MAX_ANSWER_CHARACTERS` fails. The provider's exceptions are the caller's to handle.
    """
    if len(answer) > MAX_ANSWER_CHARACTERS:
        evidence = f"The answer is over the limit of {MAX_ANSWER_CHARACTERS:,} characters."
        return Vote(grader=str(model), method="refused", evidence=evidence)
    if len(question) > MAX_QUESTION_CHARACTERS:
        half = MAX_QUESTION_CHARACTERS // 2
        question = f"{question[:half]} ... {question[-half:]}"

    if rubric.letter_template and str(model) == local_grader.MODEL:
        return await local_grader.vote(model, answer)
    if rubric.letter_template and ModelName(model).api in ("sara", "hf"):
        return await letter_grader.vote(model, fill(rubric.letter_template, question, answer))
    return await text_grader.vote(model, rubric, question, answer)
