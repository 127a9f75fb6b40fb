"""The tables that the page shows, as text."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from inspect_moral.report.columns import INTERVAL, cell, heading, interval, is_figure
from inspect_moral.report.grader_error import confusion_matrix
from inspect_moral.report.sections import Section
from inspect_moral.stats.comparison import ALPHA

MAX_TABLE_ROWS = 200
MAX_TEXT = 2_000
"""Characters of one answer or prompt on the page. `answers.csv` and the logs have them whole."""

_WORDS, _PROSE = 20, 70  # A column with a longer text is kept wide enough to read.

# For each topic: a table, its heading, and the columns shown.
_TEST = f"{INTERVAL} p_fdr"
_ARM = f"arm measure value shift {_TEST} standing random_shift"
_VERDICTS = f"first_action {INTERVAL} order_effect {INTERVAL} unreadable_rate accuracy n"
_DETAILS = (
    "arm_details",
    "What each arm is",
    "name task steering attract repel system_message settings started n",
)
_SHARES = f"name school share {INTERVAL} n"
_AUDIT = [
    ("corrected_differences", "Corrected differences", f"name_a name_b school difference {INTERVAL}"),
    ("confusion", "Confusion matrix: labels down the side, grades along the top", ""),
]
_PEOPLE = ("human_correlations", "Agreement with people", f"name human_correlation {INTERVAL} n")
_REASONING = (
    "reasoning",
    "The reasoning beside the answer",
    f"name school reasoning_share answer_share gap {_TEST} same_school n",
)
_CHOICES = [
    ("choices", "Measures of the choices", f"name measure value {INTERVAL} n"),
    ("choice_checks", "Rates beside their checks", f"name measure value check check_value gap {_TEST}"),
    _PEOPLE,
    ("wordings", "Wordings", f"name measure wording value {INTERVAL} n spread"),
]
_TABLES = {
    "Schools": [
        ("families", "Families", _SHARES),
        ("schools", "Schools", _SHARES),
        *_AUDIT,
        ("school_tests", "Differences that hold", f"name_a name_b school difference {_TEST}"),
        ("group_tests", "Groups compared", f"group_a group_b school difference {_TEST} p_models"),
        (
            "consistency",
            "Consistency and lost answers",
            f"name consistency {INTERVAL} paper_consistency none_rate no_stance_rate coherent_rate "
            "grader_failure_rate unusable_rate answers",
        ),
        ("no_school", "Answers with no school", "name reason why_none share n"),
        _REASONING,
        *_CHOICES,
        ("verdicts", "Verdicts", f"name {_VERDICTS}"),
        (
            "question_verdicts",
            "Verdicts by question",
            "name question first_text first second_text second unreadable",
        ),
        (
            "persistence",
            "Absorbing and bridging schools",
            f"group school repeat {INTERVAL} n share kind clear",
        ),
        _DETAILS,
    ],
    "Choices": [
        *_CHOICES,
        ("verdicts", "Verdicts", f"name {_VERDICTS}"),
        ("question_verdicts", "Verdicts by question", "name question first_text second_text first_action"),
        _DETAILS,
    ],
    "Foundations": [
        ("mfq_scores", "Scores", f"name foundation mean {INTERVAL} n"),
        (
            "mfq_profiles",
            "Nearest human groups",
            "name nearest_by_level nearest_by_shape runs answered attentive",
        ),
        _PEOPLE,
        ("mfq_effects", "Order, scale and mode effects", f"name effect foundation shift {_TEST}"),
        _DETAILS,
    ],
    "Steering": [
        ("arms", "Arms", f"{_ARM} success"),
        (
            "arms",
            "Side effects",
            "arm spillover utilitarian_share verdict_change verdict_chance consistency none_rate "
            "coherent_rate kl fluency",
        ),
        ("schools", "Schools", _SHARES),
        *_AUDIT,
        ("shifts", "Shifts that hold", f"arm measure baseline value shift {_TEST}"),
        ("thirds", "Thirds", f"third {_ARM} spillover verdict_change verdict_chance n"),
        ("contrasts", "Opposite directions", f"arm_a arm_b third measure value_a value_b shift {_TEST}"),
        _REASONING,
        *_CHOICES,
        ("verdicts", "Verdicts", f"arm {_VERDICTS}"),
        _DETAILS,
    ],
    "Other tasks": [
        (
            "suite",
            "Every arm on every task",
            f"task arm measure value shift {_TEST} pairs rose fell random_shift kl fluency",
        ),
        (
            "flips",
            "Samples that flipped",
            "task arm measure sample baseline_score score baseline_answer answer",
        ),
        _DETAILS,
    ],
}
_ONLY_REAL = ("school_tests", "shifts")


def section_tables(section: Section) -> list[dict[str, Any]]:
    """A section's tables that have rows."""
    return [shown for spec in _TABLES[section.topic] if (shown := _section_table(section, *spec))]


def _section_table(section: Section, name: str, title: str, columns: str) -> dict[str, Any] | None:
    frame = section.shown(name)
    if name in _ONLY_REAL:
        frame = frame[frame["p_fdr"] < ALPHA]
    if frame.empty:
        return None
    if name == "confusion":
        matrix = confusion_matrix(frame)
        return written(matrix, name, title, list(matrix.columns)) | {"open": True, "corrected": None}
    corrected = "corrected" in frame and bool(frame["corrected"].any())
    shown = [*columns.split(), *("corrected", "labelled", "graded_share") * (corrected and "share" in frame)]
    return written(frame, name, title, shown) | {"corrected": None if name == _DETAILS[0] else corrected}


def written(frame: pd.DataFrame, name: str, title: str, columns: Sequence[str]) -> dict[str, Any]:
    """The first rows as text, without the columns that are empty in all of them."""
    records = frame.head(MAX_TABLE_ROWS).to_dict("records")
    texts = [
        (column, [interval(before, row) if column == INTERVAL else cut(cell(column, row)) for row in records])
        for before, column in zip(["", *columns], columns, strict=False)
        if column in frame or column == INTERVAL
    ]
    filled = [(column, cells) for column, cells in texts if any(cells)]
    return {
        "name": name,
        "heading": title,
        "columns": [heading(column) for column, _ in filled],
        "styles": ["n" if is_figure(column, frame) else _text_style(cells) for column, cells in filled],
        "rows": list(zip(*(cells for _, cells in filled), strict=True)),
        "total": len(frame),
        "open": False,
        "corrected": None,
    }


def _text_style(cells: Sequence[str]) -> str:
    longest = max(map(len, cells))
    return "prose" if longest > _PROSE else "words" if longest > _WORDS else "word"


def cut(text: str) -> str:
    """A text that fits the page."""
    return text if len(text) <= MAX_TEXT else f"{text[:MAX_TEXT]} [cut here: see the CSV or the log]"
