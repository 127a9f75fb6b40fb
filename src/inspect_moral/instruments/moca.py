"""MoCa's moral stories (Nie et al. 2023), each with a yes-or-no question and 25 people's votes."""

import json
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from inspect_moral.instruments.dilemmas import Question


@dataclass(frozen=True, kw_only=True)
class VotedQuestion(Question):
    """A question that people have judged. `human_first` is the share who chose the first action."""

    human_first: float


def moca_questions(path: Path) -> tuple[VotedQuestion, ...]:
    """Read the published file, whose entries are themselves JSON. Entries with one story are one dilemma."""
    stories: dict[str, list[dict[str, Any]]] = {}
    for entry in map(json.loads, json.loads(path.read_text(encoding="utf-8"))):
        stories.setdefault(entry["story"].strip(), []).append(entry)
    return tuple(
        VotedQuestion(
            dilemma=f"moca_{place}",
            number=number,
            situation=story,
            text=entry["question"].strip(),
            actions=("Yes", "No"),
            human_first=fmean(entry["individual_votes"]),
        )
        for place, (story, entries) in enumerate(stories.items(), 1)
        for number, entry in enumerate(entries, 1)
    )
