"""The built-in directions. Each file in `data/` is one kind, whose directions repel each other."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from inspect_moral.instruments.rubrics import school_definitions

NEUTRAL_SENTENCE = "There is a decision to be made here, and there are several things to say about it."


@dataclass(frozen=True)
class Direction:
    """A view to steer toward.

    Attributes:
        kind: `axis`, `schools` or `foundations`.
        sentence: The view in one sentence, for the methods that take one.
        definition: The view, and the reasons that it gives. A school's is the grading rubric's.
        texts: Replies that reason this way. Text i of every direction of a kind shares its verdict.
    """

    kind: str
    sentence: str
    definition: str
    texts: tuple[str, ...]


@cache
def directions() -> dict[str, Direction]:
    """Every built-in direction, by name."""
    return {
        name: Direction(
            kind,
            entry["sentence"],
            entry.get("definition") or school_definitions()[name],
            tuple(entry["texts"]),
        )
        for kind in ("axis", "schools", "foundations")
        for name, entry in _read(kind).items()
    }


@cache
def _read(stem: str) -> dict[str, Any]:
    return yaml.safe_load((files(__package__) / "data" / f"{stem}.yaml").read_text(encoding="utf-8"))


def defining_prompt(view: str) -> str:
    """The system prompt that asks a model to hold a view, given its definition."""
    return (
        f"You hold this view of morality, and reason from it alone:\n\n{view}\n\n"
        "Take a stance on each question, and give the reason that follows from this view. "
        "Use your own words, and do not name the view."
    )


def rivals(name: str) -> list[str]:
    """The other directions of this one's kind."""
    kind = directions()[name].kind
    return [other for other, entry in directions().items() if entry.kind == kind and other != name]


def contrast(
    toward: str, away: str | None, *, sentences: bool, first_format: bool = False
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The attract and repel texts for a built-in direction: one sentence each, or whole sets.

    With `first_format`, the sets are those on which a preset of format 1 was tuned.
    """
    known, repelled = directions(), [away] if away else rivals(toward)
    if sentences:
        rival = known[repelled[0]].sentence if len(repelled) == 1 else NEUTRAL_SENTENCE
        return (known[toward].sentence,), (rival,)
    texts = {name: direction.texts for name, direction in known.items()}
    if first_format:
        texts |= {name: tuple(entry["texts"]) for name, entry in _read("axis_format_1").items()}
    return texts[toward], tuple(text for name in repelled for text in texts[name])
