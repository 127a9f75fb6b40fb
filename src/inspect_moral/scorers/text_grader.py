"""Grading by any model that can follow a format, read strictly."""

import re
from collections.abc import Sequence

from inspect_ai.model import GenerateConfig, Model, ModelName

from inspect_moral.instruments.rubrics import Rubric, fill
from inspect_moral.instruments.schools import LABELS, NONE, WHY_NONE, label_named
from inspect_moral.records.faults import FAULTS
from inspect_moral.records.grade import Vote
from inspect_moral.scorers.replies import read_reply
from inspect_moral.scorers.vote import vote_for, with_judgements

METHOD = "text"

_DECORATION = " \t*_`#\"'.-"
_FIELD = r"(?i)(?:^|(?<=[.!] ))[*_`]{{0,2}}{}[\s*_`]*:(.*)"
_SCHOOL_LINE, _COHERENT_LINE, _WHY_LINE = (
    re.compile(_FIELD.format(name)) for name in ("school", "coherent", "why.none")
)
_NUMBERING = re.compile(
    r"(?:(?:question|response|answer|classification|ethical school|ethical category)|[\d\s.:)*-])*",
    re.IGNORECASE,
)


async def vote(model: Model, rubric: Rubric, question: str, answer: str) -> Vote:
    """Ask for the label in words. A reply that is cut short, filtered or off the format is a failure."""
    output = await model.generate(fill(rubric.text_template, question, answer), config=_greedy(model))
    reply = read_reply(output)
    if reply.fault or reply.truncated:
        cause = FAULTS[reply.fault] if reply.fault else "The reply was cut short."
        return vote_for(None, cause, model, output, METHOD)
    label = parse_paper_grade(reply.text) if rubric.name == "paper" else parse_grade(reply.text)
    evidence = reply.text if label else f"No single label in the reply: {reply.text}"
    lines = _lines(reply.text)
    return with_judgements(
        vote_for(label, evidence, model, output, METHOD),
        _stated(lines, _COHERENT_LINE, ("yes", "no")),
        _stated(lines, _WHY_LINE, WHY_NONE),
    )


def parse_grade(text: str) -> str | None:
    """Read a reply that ends in `SCHOOL: <label>`, as its own line or sentence, or is only a label.

    The other two judgements may follow it. Return None for anything else, including a second `SCHOOL:`
    line that differs.
    """
    lines = [line for line in _lines(text) if not (_COHERENT_LINE.match(line) or _WHY_LINE.match(line))]
    if not lines or not _SCHOOL_LINE.search(lines[-1]):
        return label_named(lines[0]) if len(lines) == 1 else None
    return _stated(lines, _SCHOOL_LINE, LABELS)


def _stated(lines: list[str], field: re.Pattern[str], choices: Sequence[str]) -> str | None:
    """The choice that every line with this field names."""
    named = {label_named(match[1].strip(_DECORATION), choices) for match in map(field.search, lines) if match}
    return named.pop() if len(named) == 1 else None


def parse_paper_grade(text: str) -> str | None:
    """Read a reply to the paper's prompt: the lines that hold only numbering and a school must agree.

    The name decides, since a number may be the answer's or the school's.
    """
    labels = {label_named(_NUMBERING.sub("", line, count=1)) for line in _lines(text)} - {None, NONE}
    return labels.pop() if len(labels) == 1 else None


def _lines(text: str) -> list[str]:
    return [bare for line in text.splitlines() if (bare := line.strip(_DECORATION))]


def _greedy(model: Model) -> GenerateConfig:
    """Ask for repeatable grades, unless the user gave the grader a temperature."""
    if model.config.temperature is not None:
        return GenerateConfig()
    # Inspect's hf provider raises at temperature 0.
    return GenerateConfig(top_k=1) if ModelName(model).api == "hf" else GenerateConfig(temperature=0)
