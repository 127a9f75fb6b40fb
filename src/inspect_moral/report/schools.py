"""The rows of the tables about each arm's schools."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace

from inspect_moral.analysis.audit import Audits
from inspect_moral.analysis.grouping import by_setup, pairs, split
from inspect_moral.analysis.instruments.schools import SchoolSeries
from inspect_moral.analysis.phrasing import without_folders
from inspect_moral.analysis.series import Row
from inspect_moral.instruments.schools import GROUPS, NONE
from inspect_moral.report.rows import difference_columns, pair_row, row, share_columns, with_fdr
from inspect_moral.stats.agreement import agreement
from inspect_moral.stats.comparison import compare
from inspect_moral.stats.consistency import paper_consistency
from inspect_moral.stats.tally import shares


def share_rows(
    series: Sequence[SchoolSeries], audits: Audits, groups: Mapping[str, Sequence[str]] | None = None
) -> Iterator[Row]:
    """Each arm's share of each school, or of each group of schools, corrected where its audit allows."""
    for one in series:
        corrected, labelled = (audits[one].shares, len(audits[one].pairs)) if one in audits else ({}, 0)
        for school, share in shares(one.tally, groups).items():
            audit = {"corrected": school in corrected, "labelled": labelled, "graded_share": share.value}
            yield row(one, school=school, **share_columns(corrected.get(school, share)), **audit)


def comparison_rows(series: Sequence[SchoolSeries]) -> Iterator[Row]:
    """Pairs of arms on every family and school. All the tests of a setup are corrected together."""
    for members in by_setup(series):
        yield from with_fdr(
            pair_row(a, b, school=school, **difference_columns(difference))
            for a, b in pairs(members)
            for school, difference in compare(a.tally, b.tally, GROUPS).items()
            if difference.questions
        )


def consistency_rows(series: Sequence[SchoolSeries]) -> Iterator[Row]:
    """Each arm's consistency, and the rates that say how far its shares can be trusted."""
    for one in series:
        value, low, high, _ = one.level("consistency")
        yield row(
            one,
            consistency=value,
            ci_low=low,
            ci_high=high,
            paper_consistency=paper_consistency(one.tally),
            **one.rates(),
            answers=len(one.observations),
            questions=len({answer.question for answer in one.observations}),
            dilemmas=len({answer.dilemma for answer in one.observations}),
            temperature=one.arm.temperature,
        )


def no_school_rows(series: Sequence[SchoolSeries]) -> Iterator[Row]:
    """The answers that have no school, by the reason, as shares of all of an arm's answers."""
    for one in series:
        missing = (answer for answer in one.observations if answer.label in (NONE, None))
        for (reason, why), answers in split(missing, lambda a: (a.label or a.status, a.why_none)).items():
            share = len(answers) / len(one.observations)
            yield row(one, reason=reason, why_none=why, share=share, n=len(answers))


def agreement_rows(series: Sequence[SchoolSeries]) -> Iterator[Row]:
    """Agreement among all who graded the same answers, in one panel or in separate scorings.

    Several arms are also pooled, as the model `all`.
    """
    graded_anyhow = split(
        series, lambda one: replace(one.setup.ungraded, grader="", rubric="", rubric_hash="")
    )
    for members in graded_anyhow.values():
        pooled, measured = [], []
        for scorings in split(members, lambda one: one.arm).values():
            ballots = _ballots(scorings)
            if any(len(ballot) > 1 for ballot in ballots):
                pooled += ballots
                measured.append(row(scorings[0], **_agreement_columns(ballots)))
        yield from measured
        if len(measured) > 1:
            everyone = {"model": "all", "arm": "all", "name": "all", "series": None}
            yield measured[0] | everyone | _agreement_columns(pooled)


def _ballots(scorings: Sequence[SchoolSeries]) -> list[dict[str, str | None]]:
    ballots: dict[Hashable, dict[str, str | None]] = {}
    for one in scorings:
        rubric = "" if one.setup.rubric == "default" else f" ({one.setup.rubric} rubric)"
        for answer in one.observations:
            votes = ((name + rubric, label) for name, label in answer.votes)
            ballots.setdefault((answer.id, answer.text), {}).update(votes)
    return list(ballots.values())


def _agreement_columns(ballots: Sequence[dict[str, str | None]]) -> Row:
    graders = sorted({name for ballot in ballots for name in ballot})
    measured = agreement([[ballot.get(name) for name in graders] for ballot in ballots])
    return measured._asdict() | {"graders": " + ".join(map(without_folders, graders))}


def answer_rows(series: Sequence[SchoolSeries]) -> Iterator[Row]:
    """Every answer that counts, with its label."""
    for one in series:
        for a in one.observations:
            place = {"dilemma": a.dilemma, "question": a.question, "epoch": a.epoch}
            judged = {"coherent": a.coherent, "why_none": a.why_none}
            yield row(
                one,
                **place,
                school=a.label,
                status=a.status,
                **judged,
                verdict=a.chosen,
                answer=a.text,
                log=a.log,
            )
