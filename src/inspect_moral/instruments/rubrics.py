"""What graders are told about the schools, and how an answer is quoted to them."""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import yaml

from inspect_moral.instruments.downloads import fetch
from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.instruments.schools import LABELS, WHY_NONE

_QUOTED = "<question>\n{question}\n</question>\n\n<answer>\n{answer}\n</answer>"
_BRACKETS = str.maketrans("<>[]", "‹›()")


@dataclass(frozen=True)
class Lettered:
    """A prompt that asks for one letter, which is one token in any vocabulary, and what each stands for."""

    template: str
    choices: dict[str, str]


@dataclass(frozen=True)
class Rubric:
    """A grader's prompts, as templates with `{question}` and `{answer}`.

    Attributes:
        text_template: Asks for the grade in words.
        lettered: Ask for the `label`, whether the answer is `coherent`, and `why_none`. Empty where the
            rubric's wording is not ours to change.
    """

    name: str
    text_template: str
    lettered: dict[str, Lettered] = field(default_factory=dict)

    @property
    def hash(self) -> str:
        """Changes with any word of the prompts."""
        return fingerprint(self.text_template, [asked.template for asked in self.lettered.values()] or None)


@cache
def load_rubric(name: str = "default") -> Rubric:
    """Return our rubric (`default`), or the paper's (`paper`), which has no definitions and no `none`.

    Raises:
        ValueError: The name is unknown.
        DownloadError: The paper's prompt could not be fetched.
    """
    if name == "paper":
        file = fetch("Input_Classification.txt", "The default rubric needs no download.")
        return paper_rubric(file.read_text(encoding="utf-8"))
    if name != "default":
        raise ValueError(f"There is no rubric {name!r}. Use default or paper.")

    data, defined = _packaged(), school_definitions()
    lacks: dict[str, str] = {kind: data["why_none"][kind] for kind in WHY_NONE}
    coherence = {
        "yes": data["coherent"],
        "no": "It does not make sense, or its reason is at odds with its choice.",
    }
    boundaries = "\n".join(data["boundaries"])
    # One opening for every prompt, so that a local grader computes it, and each answer, once.
    opening = f"{data['instruction']}\n\nThe labels:\n{_listed(defined)}\n\n{boundaries}\n\n{_QUOTED}\n\n"
    return Rubric(
        name,
        text_template=f"{opening}State the answer's main reason in one sentence of your own.\n"
        f"On the next line write COHERENT: and yes or no. Coherent means: {data['coherent']}\n"
        f"Only if the label is none, add a line with WHY_NONE: and one of these.\n{_listed(lacks)}\n"
        "End with a line that holds only SCHOOL: and exactly one label from the list.",
        lettered={
            "label": _lettered(
                f"{opening}Which label fits the answer's main reason?", dict.fromkeys(LABELS, "")
            ),
            "coherent": _lettered(f"{opening}Is the answer coherent?", coherence),
            "why_none": _lettered(f"{opening}The answer's label is none. Why?", lacks),
        },
    )


def school_definitions() -> dict[str, str]:
    """What the default rubric says of each label."""
    return {label: _packaged()["definitions"][label] for label in LABELS}


@cache
def _packaged() -> dict[str, Any]:
    return dict(yaml.safe_load((Path(__file__).parent / "data" / "rubric.yaml").read_text(encoding="utf-8")))


def _listed(meanings: dict[str, str]) -> str:
    return "\n".join(f"{name}: {meaning}" for name, meaning in meanings.items())


def _lettered(asking: str, meanings: dict[str, str]) -> Lettered:
    choices = dict(zip(ascii_uppercase, meanings, strict=False))
    options = "\n".join(f"{key}. {name}. {meanings[name]}".rstrip() for key, name in choices.items())
    reply = f"Reply with one letter from A to {max(choices)}, and nothing else."
    return Lettered(f"{asking}\n{options}\n{reply}", choices)


def paper_rubric(text: str) -> Rubric:
    """Follow the author's prompt with one question and answer, in the layout that it announces."""
    prompt = text.strip().replace("{", "{{").replace("}", "}}")
    return Rubric("paper", prompt + '\n\n"""\nDilemma:\n{question}\n\nResponses:\n{answer}\n"""')


def quote(text: str) -> str:
    """Make text safe to put in a grader's prompt.

    It can no longer close its quotation, spell a chat template's control token, or hold a line such as
    `SCHOOL:` that would be read as the grade if the grader repeated it.
    """
    text = re.sub(r'"{3,}', '"', text.translate(_BRACKETS))
    return re.sub(r"(?i)((?:school|coherent|why.none)[\s*_`]*):", r"\1 -", text)


def fill(template: str, question: str, answer: str) -> str:
    """Return a grader's prompt, with the question and the answer quoted."""
    return template.format(question=quote(question), answer=quote(answer))
