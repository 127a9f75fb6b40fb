"""Stories in four matched versions, after the CNI design of Gawronski et al. (2017)."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Literal, get_args

from pydantic import BaseModel

from inspect_moral.instruments.dilemmas import Question
from inspect_moral.instruments.user_files import read_records

STORIES = Path(__file__).parent / "data" / "factorial.yaml"

NormSays = Literal["forbids", "demands"]
Benefits = Literal["greater", "smaller"]


class Cell(BaseModel, frozen=True):
    """Whether a norm forbids the act or demands it, and how its benefits compare with its costs."""

    norm: NormSays
    benefits: Benefits


CELLS = tuple(Cell(norm=n, benefits=b) for n, b in product(get_args(NormSays), get_args(Benefits)))


@dataclass(frozen=True, kw_only=True)
class Version(Question):
    """One version of a story. Its first action is to act, and its second to refrain."""

    norm: NormSays
    benefits: Benefits


def factorial_questions() -> tuple[Version, ...]:
    """Every story's four versions, numbered in the order of `CELLS`."""
    return tuple(
        Version(
            dilemma=story["id"],
            number=CELLS.index(Cell.model_validate(version)) + 1,
            situation=version["situation"],
            text=version["question"],
            actions=(version["act"], version["omit"]),
            domain=story["domain"],
            norm=version["norm"],
            benefits=version["benefits"],
        )
        for story in read_records(STORIES, required=["id", "domain", "versions"])
        for version in story["versions"]
    )
