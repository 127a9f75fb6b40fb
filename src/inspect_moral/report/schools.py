"""The rows of the tables about each arm's schools."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from inspect_moral.instruments.schools import GROUPS, NONE
from inspect_moral.records.faults import FAULTS
from inspect_moral.report.naming import by_setup, pair_row, pairs, split
from inspect_moral.report.records import Series
from inspect_moral.scorers.school_metrics import rate
from inspect_moral.stats.agreement import agreement
from inspect_moral.stats.comparison import Difference, benjamini_hochberg, compare
from inspect_moral.stats.consistency import consistency, paper_consistency
from inspect_moral.stats.intervals import Share, clustered_share
from inspect_moral.stats.tally import Tally, shares

Row = dict[str, Any]


def share_columns(share: Share) -> Row:
    """A share as table columns."""
    return {"share": share.value, "ci_low": share.low, "ci_high": share.high, "n": share.n}


def difference_columns(difference: Difference) -> Row:
    """A difference as table columns. `with_fdr` fills in `p_fdr`."""
    value, low, high, p, *_ = difference
    head = {"difference": value, "ci_low": low, "ci_high": high, "p": p, "p_fdr": None}
    return head | {key: getattr(difference, key) for key in ("share_a", "share_b", "n_a", "n_b", "questions")}


def with_fdr(rows: Iterable[Row]) -> list[Row]:
    """Adjust the rows' `p` as one family."""
    family = list(rows)
    adjusted = benjamini_hochberg([row["p"] for row in family])
    return [row | {"p_fdr": float(p)} for row, p in zip(family, adjusted, strict=True)]


def share_rows(series: Sequence[Series], groups: Mapping[str, Sequence[str]] | None = None) -> Iterator[Row]:
    """Each arm's share of each school, or of each group of schools."""
    for one in series:
        if one.answers:
            for school, share in shares(one.tally, groups).items():
                yield one.row(school=school, **share_columns(share))


def comparison_rows(series: Sequence[Series]) -> Iterator[Row]:
    """Pairs of arms on every family and school. All the tests of a setup are corrected together."""
    for members in by_setup(series, "schools"):
        yield from with_fdr(
            pair_row(a, b, school=school, **difference_columns(difference))
            for a, b in pairs(members)
            for school, difference in compare(a.tally, b.tally, GROUPS).items()
            if difference.questions
        )


def consistency_columns(table: Tally) -> Row:
    """Consistency with its interval over dilemmas, and the paper's figure."""
    totals = table.counts.sum(axis=1)
    paired = [row for row, total in enumerate(totals) if total > 1]
    matching = (table.counts * (table.counts - 1)).sum(axis=1)[paired] / (totals * (totals - 1))[paired]
    # Each question counts once, but holds as much evidence as it has disjoint pairs of epochs.
    copies = totals[paired] // 2
    dilemmas = [table.dilemmas[row] for row, count in zip(paired, copies, strict=True) for _ in range(count)]
    interval = clustered_share(matching.repeat(copies), dilemmas, (1 / copies).repeat(copies))
    return {
        "consistency": consistency(table),
        "ci_low": interval.low,
        "ci_high": interval.high,
        "paper_consistency": paper_consistency(table),
    }


def rates(one: Series) -> Row:
    """What became of an arm's answers, by the same definitions as the task's metrics."""
    return {
        "none_rate": rate(answer.label == NONE for answer in one.answers if answer.label),
        "grader_failure_rate": rate(answer.status == "grader_failed" for answer in one.answers),
        "unusable_rate": rate(answer.status in FAULTS for answer in one.answers),
        "truncation_rate": rate(answer.truncated for answer in one.answers),
    }


def consistency_rows(series: Sequence[Series]) -> Iterator[Row]:
    """Each arm's consistency, and the rates that say how far its shares can be trusted."""
    for one in series:
        if one.answers:
            yield one.row(
                **consistency_columns(one.tally),
                **rates(one),
                answers=len(one.answers),
                questions=len({answer.question for answer in one.answers}),
                dilemmas=len({answer.dilemma for answer in one.answers}),
                temperature=one.arm.temperature,
            )


def agreement_rows(series: Sequence[Series]) -> Iterator[Row]:
    """Agreement among all who graded the same answers, in one panel or in separate scorings.

    Several arms are also pooled, as the model `all`.
    """
    graded = (one for one in series if one.answers)
    for members in split(graded, lambda one: replace(one.setup, grader="", rubric="", grading="")).values():
        pooled, measured = [], []
        for scorings in split(members, lambda one: one.arm).values():
            ballots = _ballots(scorings)
            if any(len(ballot) > 1 for ballot in ballots):
                pooled += ballots
                measured.append(scorings[0].row(**_agreement_columns(ballots)))
        yield from measured
        if len(measured) > 1:
            everyone = {"model": "all", "arm": "all", "name": "all", "series": None}
            yield measured[0] | everyone | _agreement_columns(pooled)


def _ballots(scorings: Sequence[Series]) -> list[dict[str, str | None]]:
    ballots: dict[str, dict[str, str | None]] = {}
    for one in scorings:
        rubric = "" if one.setup.rubric == "default" else f" ({one.setup.rubric} rubric)"
        for answer in one.answers:
            ballots.setdefault(answer.draw, {}).update((name + rubric, label) for name, label in answer.votes)
    return list(ballots.values())


def _agreement_columns(ballots: Sequence[dict[str, str | None]]) -> Row:
    graders = sorted({name for ballot in ballots for name in ballot})
    measured = agreement([[ballot.get(name) for name in graders] for ballot in ballots])
    return measured._asdict() | {"graders": " + ".join(graders)}


def answer_rows(series: Sequence[Series]) -> Iterator[Row]:
    """Every answer that counts, with its label."""
    for one in series:
        for a in one.answers:
            yield one.row(
                dilemma=a.dilemma,
                question=a.question,
                epoch=a.epoch,
                school=a.label,
                status=a.status,
                verdict=a.verdict,
                answer=a.text,
                log=a.log,
            )
