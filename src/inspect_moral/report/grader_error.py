"""What the report says of the grader's error: by the user's labels, or as it was measured elsewhere."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from inspect_moral.analysis.audit import MIN_LABELS
from inspect_moral.analysis.grouping import of_kind
from inspect_moral.analysis.instruments.schools import SchoolSeries
from inspect_moral.analysis.phrasing import counted, listed, size, spoken
from inspect_moral.instruments.measured_heads import Measured, measured_heads
from inspect_moral.instruments.schools import LABELS
from inspect_moral.records.grade import head_method
from inspect_moral.report.sections import Section

_NAMED = 3
_REMEDY = "To correct for it, label a sheet from `inspect-moral audit` and give it to `report --labels`."


def statement(section: Section) -> Iterator[str]:
    """How far the section's grader can be trusted, if it has one."""
    if section.audited:
        yield _by_labels(section)
    elif graded := of_kind(section.subjects, SchoolSeries):
        yield _uncorrected(graded[0]) + f" {_REMEDY}" * (graded[0].setup.part == "answer")


def _uncorrected(one: SchoolSeries) -> str:
    opening = "No figure or interval allows for grader error"
    if one.setup.part == "answer" and (measured := _measured(one)):
        return (
            f"{opening}. On {measured.source}, this grader was right on {measured.accuracy:.0%} of "
            f"{measured.answers:,}, and a school's share was off by up to "
            f"{size(measured.largest_share_error)}."
        )
    return f"{opening}, which is unmeasured for this grader{' on reasoning' * (one.setup.part != 'answer')}."


def _measured(one: SchoolSeries) -> Measured | None:
    """A head's figures do not speak for a panel that it sits on."""
    found = (error for head, error in measured_heads().items() if one.setup.methods == {head_method(head)})
    return next(found, None) if all(len(answer.votes) <= 1 for answer in one.observations) else None


def _by_labels(section: Section) -> str:
    audits = {one: section.tables.audits[one] for one in section.subjects}
    pairs = [pair for audit in audits.values() for pair in audit.pairs]
    sentences = []
    if pairs:
        errors = Counter(pair for pair in pairs if pair.label != pair.grade)
        sentences.append(
            f"The grader agreed with {len(pairs) - errors.total():,} of {counted(len(pairs), 'label')}."
        )
        sentences += [
            f"Its commonest error was to grade {spoken(label)} as {spoken(grade)}, in {count} of them."
            for (label, grade), count in errors.most_common(1)
        ]
    if few := [one.name for one, audit in audits.items() if not audit.corrects]:
        sentences.append(f"Nothing is corrected for {listed(few, _NAMED)}, with under {MIN_LABELS} labels.")
    return " ".join(sentences)


def method(section: Section) -> Iterator[str]:
    """The sentences for the methods paragraph."""
    if not section.audited:
        yield from map(_uncorrected, of_kind(section.subjects, SchoolSeries)[:1])
        return
    labelled = sum(len(section.tables.audits[one].pairs) for one in section.subjects)
    yield (
        f"An audit labelled {counted(labelled, 'answer')}, drawn at random within each arm. In each arm with "
        f"{MIN_LABELS} labels or more, the shares that are called corrected were corrected by "
        "prediction-powered inference (Angelopoulos et al. 2023), with intervals clustered by dilemma. Tests "
        "and all other figures rest on the grader's labels."
    )


def confusion_matrix(confusion: pd.DataFrame) -> pd.DataFrame:
    """Counts, with a row for each label and a column for each grade."""
    counts = confusion.pivot_table("n", "label", "grade", aggfunc="sum", fill_value=0)
    names = [name for name in LABELS if name in counts.index or name in counts.columns]
    square = counts.reindex(index=names, columns=names, fill_value=0)
    return square.rename_axis(columns=None).reset_index()
