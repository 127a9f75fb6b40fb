"""The HTML page: one file that needs nothing else."""

from collections.abc import Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from inspect_moral.analysis.series import AnySeries
from inspect_moral.instruments.schools import FAMILY_OF
from inspect_moral.report.findings import abridged, corrected_findings, log_counts
from inspect_moral.report.grader_error import statement
from inspect_moral.report.methods import methods
from inspect_moral.report.page_tables import cut, section_tables, written
from inspect_moral.report.pictures import Picture, inlined
from inspect_moral.report.sections import Section
from inspect_moral.report.tables import Tables
from inspect_moral.report.terms import INTRODUCTIONS, terms


def render(tables: Tables, drawn: Sequence[tuple[Section, list[Picture]]]) -> str:
    """Fill the template. Everything is escaped but the figures, whose text Matplotlib has escaped."""
    templates = Environment(
        loader=PackageLoader("inspect_moral.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    names = {one.number: one.name for one in tables.series}
    parts = [
        {
            "topic": section.topic,
            "title": section.title,
            "introduction": INTRODUCTIONS[section.topic],
            "audited": section.audited,
            "findings": abridged(section, 3),
            "corrected_findings": corrected_findings(section),
            "grader_error": " ".join(statement(section)),
            "methods": methods(section),
            "figures": [inlined(picture, names) for picture in pictures],
            "tables": section_tables(section),
        }
        for section, pictures in drawn
    ]
    logs = tables.logs.sort_values("status", key=lambda status: status == "used", kind="stable")
    return templates.get_template("report.html").render(
        sections=parts,
        log_counts=log_counts(tables),
        logs=written(tables.published(logs), "logs", "Every log", list(logs.columns)),
        terms=terms(),
        data=_answers(tables.series),
    )


def _answers(series: Sequence[AnySeries]) -> dict[str, Any]:
    """What the page's script shows. Prompts are stored once, and answers refer to them by number."""
    prompts: dict[tuple[str, str], int] = {}
    arms, baselines = {}, {one.baseline for one in series}
    for one in series:
        rows = [
            [prompts.setdefault((e.question, cut(e.prompt)), len(prompts)), e.epoch, e.label, cut(e.text)]
            for e in one.quotes()
        ]
        name = f"{one.name}: unsteered" if one in baselines and one.label == "unsteered" else one.name
        beside = one.baseline.number if one.baseline else None
        arms[one.number] = {"name": name, "setup": one.setup_name, "baseline": beside, "rows": rows}
    return {"arms": arms, "prompts": list(prompts), "families": FAMILY_OF}
