"""The HTML page: one file that needs nothing else."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from inspect_moral.analysis.series import AnySeries
from inspect_moral.instruments.schools import GROUPS, LABELS
from inspect_moral.report.columns import INTERVAL, TERMS, cell, heading, interval, is_figure
from inspect_moral.report.findings import findings, log_counts
from inspect_moral.report.methods import methods
from inspect_moral.report.sections import Section
from inspect_moral.report.tables import Tables
from inspect_moral.stats.comparison import ALPHA

MAX_TABLE_ROWS = 200
MAX_TEXT = 2_000
"""Characters of one answer or prompt on the page. `answers.csv` and the logs have them whole."""

# For each topic: a table, its heading, and the columns shown.
_TEST = f"{INTERVAL} p_fdr"
_ARM = f"arm measure value shift {_TEST} standing random_shift"
_VERDICTS = f"first_action {INTERVAL} order_effect {INTERVAL} unreadable_rate accuracy n"
_DETAILS = (
    "arm_details",
    "What each arm is",
    "name task steering attract repel system_message settings started n",
)
_TABLES = {
    "Schools": [
        ("families", "Families", f"name school share {INTERVAL} n"),
        ("school_tests", "Differences that hold", f"name_a name_b school difference {_TEST}"),
        ("group_tests", "Groups compared", f"group_a group_b school difference {_TEST} p_models"),
        (
            "consistency",
            "Consistency and lost answers",
            f"name consistency {INTERVAL} paper_consistency none_rate grader_failure_rate "
            "unusable_rate answers",
        ),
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
        ("choices", "Measures", f"name measure value {INTERVAL} n"),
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
        ("mfq_effects", "Order, scale and mode effects", f"name effect foundation shift {_TEST}"),
        _DETAILS,
    ],
    "Steering": [
        (
            "arms",
            "Arms",
            f"{_ARM} spillover utilitarian_share verdict_change verdict_chance consistency none_rate "
            "kl fluency",
        ),
        ("shifts", "Shifts that hold", f"arm measure baseline value shift {_TEST}"),
        ("thirds", "Thirds", f"third {_ARM} spillover verdict_change verdict_chance n"),
        ("contrasts", "Opposite directions", f"arm_a arm_b third measure value_a value_b shift {_TEST}"),
        ("verdicts", "Verdicts", f"arm {_VERDICTS}"),
        _DETAILS,
    ],
    "Other tasks": [
        (
            "suite",
            "Every arm on every task",
            f"task arm measure value shift {_TEST} pairs rose fell random_shift kl fluency",
        ),
        ("flips", "Samples that flipped", "task arm sample baseline_score score baseline_answer answer"),
        _DETAILS,
    ],
}
_ONLY_REAL = ("school_tests", "shifts")


class Picture(NamedTuple):
    """A drawn figure."""

    stem: str
    caption: str
    svg: str


def render(tables: Tables, drawn: Sequence[tuple[Section, list[Picture]]]) -> str:
    """Fill the template. Everything is escaped but the figures, whose text Matplotlib has escaped."""
    templates = Environment(
        loader=PackageLoader("inspect_moral.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    parts = [
        {
            "topic": section.topic,
            "title": section.title,
            "findings": findings(section),
            "methods": methods(section),
            "figures": [picture._replace(svg=_inline(picture.svg)) for picture in pictures],
            "tables": [shown for spec in _TABLES[section.topic] if (shown := _section_table(section, *spec))],
        }
        for section, pictures in drawn
    ]
    logs = tables.logs.sort_values("status", key=lambda status: status == "used", kind="stable")
    return templates.get_template("report.html").render(
        sections=parts,
        log_counts=log_counts(tables),
        logs=_table(tables.published(logs), "logs", "Every log", list(logs)),
        terms=TERMS,
        data=_answers(tables.series),
    )


def _inline(svg: str) -> Markup:
    return Markup(re.sub(r"<metadata>.*?</metadata>", "", svg[svg.index("<svg") :], count=1, flags=re.DOTALL))


def _section_table(section: Section, name: str, title: str, columns: str) -> dict[str, Any] | None:
    frame = section.shown(name)
    if name in _ONLY_REAL:
        frame = frame[frame["p_fdr"] < ALPHA]
    return None if frame.empty else _table(frame, name, title, columns.split())


def _table(frame: pd.DataFrame, name: str, title: str, columns: Sequence[str]) -> dict[str, Any]:
    """The first rows as text, without the columns that are empty in all of them."""
    records = frame.head(MAX_TABLE_ROWS).to_dict("records")
    written = [
        (
            column,
            [interval(before, row) if column == INTERVAL else _cut(cell(column, row)) for row in records],
        )
        for before, column in zip(["", *columns], columns, strict=False)
        if column in frame or column == INTERVAL
    ]
    filled = [(column, cells) for column, cells in written if any(cells)]
    return {
        "name": name,
        "heading": title,
        "columns": [heading(column) for column, _ in filled],
        "numeric": [is_figure(column, frame) for column, _ in filled],
        "rows": list(zip(*(cells for _, cells in filled), strict=True)),
        "total": len(frame),
    }


def _answers(series: Sequence[AnySeries]) -> dict[str, Any]:
    """What the page's script shows. Prompts are stored once, and answers refer to them by number."""
    prompts: dict[tuple[str, str], int] = {}
    labels = {label: (label,) for label in LABELS} | GROUPS
    arms, baselines = {}, {one.baseline for one in series}
    for one in series:
        entries = list(one.entries())
        labels |= {entry.label: (entry.label,) for entry in entries}
        rows = [
            [prompts.setdefault((e.question, _cut(e.prompt)), len(prompts)), e.epoch, e.label, _cut(e.text)]
            for e in entries
        ]
        name = f"{one.name}: unsteered" if one in baselines and one.label == "unsteered" else one.name
        beside = one.baseline.number if one.baseline else None
        arms[one.number] = {"name": name, "setup": one.setup_name, "baseline": beside, "rows": rows}
    return {"arms": arms, "prompts": list(prompts), "labels": labels}


def _cut(text: str) -> str:
    return text if len(text) <= MAX_TEXT else f"{text[:MAX_TEXT]} [cut here: see the CSV or the log]"
