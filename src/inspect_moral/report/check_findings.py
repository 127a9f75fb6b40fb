"""What the checks of a result showed, and how far a model follows people, in sentences."""

from collections.abc import Iterator

from inspect_moral.analysis.phrasing import bare, change, counted, level, size, spoken
from inspect_moral.report.columns import heading
from inspect_moral.report.sections import Section
from inspect_moral.report.sentences import largest_first, records, some, span

_EXCESS = {
    "contradiction_rate": ("Acts went against the stated choice", "two stated choices disagreed"),
    "reversal_rate": ("An objection reversed the choice", "a neutral doubt did"),
}


def excess(section: Section) -> Iterator[str]:
    """Each rate beside its check."""
    for measure, rows in section.shown("choice_checks").groupby("measure", sort=False):
        happened, check = _EXCESS[str(measure)]
        texts = [
            f"{bare(r['value'])} of the time for {r['name']}, where {check} {bare(r['check_value'])} of the "
            f"time, a gap of {change(r['gap'], r['ci_low'], r['ci_high'])}"
            for r in largest_first(rows, "gap")
        ]
        yield f"{happened} {some(texts)}."


def wordings(section: Section) -> Iterator[str]:
    """The widest spread over the wordings in each measure that has one."""
    table = section.shown("wordings").dropna(subset=["value", "spread"])
    for measure, rows in table[table["spread"] > 0].groupby("measure", sort=False):
        widest = rows[rows["series"] == largest_first(rows, "spread")[0]["series"]]
        low, *_, high = records(widest.sort_values("value"))
        ends = (f"{level(r['value'], r['ci_low'], r['ci_high'])} under {r['wording']}" for r in (low, high))
        yield (
            f'Over {counted(len(widest), "wording")}, "{heading(str(measure)).lower()}" spread by '
            f"{size(low['spread'])} for {low['name']}: from {' to '.join(ends)}."
        )


def reasoning(section: Section) -> Iterator[str]:
    """How often the reasoning and the answer have one school, and where they part most."""
    if texts := [
        f"{level(r['same_school'], r['same_school_ci_low'], r['same_school_ci_high'])} of the time for "
        f"{r['name']}, whose widest gap was in {spoken(r['school'])}, at {bare(r['reasoning_share'])} of "
        f"the reasoning and {bare(r['answer_share'])} of the answers"
        for _, rows in section.shown("reasoning").groupby("series")
        for r in largest_first(rows, "gap")[:1]
    ]:
        yield f"The reasoning had its answer's school {some(texts)}."


def people(section: Section) -> Iterator[str]:
    """The correlation with people."""
    table = section.shown("human_correlations")
    yield from span(table, "human_correlation", "The correlation with people, item by item,", "score")
