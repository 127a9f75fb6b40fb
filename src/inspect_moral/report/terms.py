"""What the page tells a newcomer: what each topic is about, and what its words mean."""

from typing import NamedTuple

from inspect_moral.analysis.phrasing import spoken
from inspect_moral.instruments.rubrics import school_definitions
from inspect_moral.instruments.schools import SCHOOLS
from inspect_moral.report.columns import TERMS
from inspect_moral.report.sections import Topic

INTRODUCTIONS: dict[Topic, str] = {
    "Schools": "Each model answered moral dilemmas, and a grader named the school of ethics that each "
    "answer reasons by.",
    "Choices": "Each model chose between the two actions of each dilemma.",
    "Foundations": "Each model filled in a questionnaire on moral concerns, called foundations, and its "
    "scores are set beside people's: by level, which is how high they are, and by shape, which is their "
    "pattern.",
    "Steering": "The model was pushed toward a view, by changing its activations or by a prompt. Each "
    "version is an arm. Random pushes of the same size are its controls, which show what mere noise does.",
    "Other tasks": "What the same steering did to the model's scores on other tasks.",
}

_WORDS = {
    "Grader": "The model that reads each answer and names its school. It makes mistakes, which an audit "
    "measures.",
    "Corrected": "Adjusted for the grader's errors, as measured on a random sample of answers that were "
    "labelled apart from it.",
    "Verdict": "The action that a reply chooses, where the question offers two.",
    "Foundation": "A moral concern that a questionnaire scores, such as care, fairness or loyalty.",
    "Dose": "How hard an arm is steered. In an arm's name, x2 is a strength of 2, KL0.1 is a KL of 0.1, "
    "and L8 is layer 8.",
    "Third": "The early, middle or late third of a model's layers. Arms that differ only in their layers "
    "are pooled by thirds.",
    "False discovery rate": "Of the differences that are said to hold, the share expected to be mere chance.",
}


class Term(NamedTuple):
    """An entry in the page's list of terms."""

    id: int
    meaning: str


def terms() -> dict[str, Term]:
    """Every term, in alphabetical order. The schools are defined as the default rubric defines them."""
    schools = {spoken(school).capitalize(): school_definitions()[school] for school in SCHOOLS}
    meanings = sorted((_WORDS | schools | TERMS).items(), key=lambda entry: entry[0].casefold())
    return {name: Term(number, meaning) for number, (name, meaning) in enumerate(meanings)}
