"""Pooling the logs of one arm and setup, so that each answer counts once and unlike runs stay apart."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import isnan

from inspect_moral.analysis.arms import Arm
from inspect_moral.analysis.grouping import split
from inspect_moral.analysis.series import AnySeries, Observation, Setup
from inspect_moral.records.identity import AnswerId

APART = 0.01
"""The most that the chance may be of showing apart any runs of an arm that has not changed."""

_LEAST = 0.01  # Of a measure's range. Token probabilities have no sampling noise to hide their rounding in.


@dataclass
class Usage:
    """How many of a log's results count, repeat others, or were corrected by a later import."""

    counted: int = 0
    repeated: int = 0
    corrected: int = 0


def pool(parts: Sequence[AnySeries]) -> tuple[list[AnySeries], dict[str, Usage]]:
    """Pool the series of single scorings, and say what was used of each log.

    Nothing depends on a file's time. Of two grades of one answer the one that counts is scored, then edited,
    then from the later run, then from the scoring with more scored answers, then from the later scoring.
    """
    ranked = sorted(parts, key=lambda one: one.observations[0].log)
    ranked.sort(
        key=lambda one: (one.started, sum(o.scored for o in one.observations), one.scored_at), reverse=True
    )
    ranked = _with_known_grading(ranked)
    scored = {(one.arm, o.id, o.text) for one in ranked for o in one.observations if o.scored and one.SCORER}
    usage = {one.observations[0].log: Usage() for one in ranked}
    pooled = []
    for alike in split(ranked, lambda one: (one.arm, one.setup)).values():
        if _is_regraded(alike, scored):
            continue
        runs = _runs(alike, usage)
        clusters = _clusters(runs)
        for number, cluster in enumerate(reversed(clusters), 1):
            whole = _merged(cluster, cluster if len(clusters) > 1 else alike)
            pooled.append(replace(whole, arm=replace(whole.arm, apart=number * (len(clusters) > 1))))
    return pooled, usage


def adopted(setup: Setup, others: Iterable[Setup]) -> Setup:
    """A setup in which no answer got a label is the first of the others that names the same graders.

    Otherwise an arm whose every reply is empty would have no baseline, and show no change at all.
    """
    if setup != setup.ungraded:
        return setup
    return next((other for other in others if other != setup and other.ungraded == setup), setup)


def _with_known_grading(ranked: Sequence[AnySeries]) -> list[AnySeries]:
    setups = dict.fromkeys(one.setup for one in ranked)
    known = {setup: adopted(setup, setups) for setup in setups}
    return [replace(one, setup=known[one.setup]) for one in ranked]


def _is_regraded(alike: Sequence[AnySeries], scored: set[tuple[Arm, AnswerId, str]]) -> bool:
    """Whether a grader failed throughout, on answers that another has graded."""
    answers = [(one.arm, o) for one in alike if one.SCORER for o in one.observations]
    return not any(o.scored for _, o in answers) and any((arm, o.id, o.text) in scored for arm, o in answers)


def _runs(ranked: Sequence[AnySeries], usage: dict[str, Usage]) -> list[AnySeries]:
    """One series for each run that has answers of its own, the latest first."""
    chosen: dict[AnswerId, tuple[Observation, AnySeries]] = {}
    for part in ranked:
        for new in part.observations:
            old, holder = chosen.setdefault(new.id, (new, part))
            if new.text == old.text and (new.scored, new.edits) > (old.scored, old.edits):
                chosen[new.id] = new, holder
    for log, count in Counter(kept.log for kept, _ in chosen.values()).items():
        usage[log].counted += count
    for part in ranked:
        for one in part.observations:
            kept, _ = chosen[one.id]
            if kept.log != one.log:
                corrected = one.id.origin == "import" and kept.text != one.text
                usage[one.log].corrected += corrected
                usage[one.log].repeated += not corrected
    by_run = split(chosen.values(), lambda found: found[1])
    return [replace(part, observations=[one for one, _ in found]) for part, found in by_run.items()]


def _clusters(runs: Sequence[AnySeries]) -> list[list[AnySeries]]:
    """Each run joins the first cluster from whose first run it does not differ beyond chance."""
    clusters: list[list[AnySeries]] = []
    for run in sorted(runs, key=lambda one: -len(one.observations)):
        home = next((c for c in clusters if not _differ(c[0], run, APART / (len(runs) - 1))), None)
        if home is None:
            clusters.append(home := [])
        home.append(run)
    ordered = (sorted(cluster, key=lambda one: one.started, reverse=True) for cluster in clusters)
    return sorted(ordered, key=lambda cluster: cluster[0].started, reverse=True)


def _differ(a: AnySeries, b: AnySeries, level: float) -> bool:
    tests = [(shift, m.span or 0) for m in a.measures.values() if not isnan((shift := m.shift(a, b)).p)]
    return any(shift.p * len(tests) < level and abs(shift.value) > _LEAST * span for shift, span in tests)


def _merged(runs: Sequence[AnySeries], sources: Sequence[AnySeries]) -> AnySeries:
    """The runs' answers, with the names, places and packages of all the logs that hold them."""
    arm = replace(
        runs[0].arm,
        places=tuple(dict.fromkeys(place for one in sources for place in one.arm.places)),
        given_name=next((one.arm.given_name for one in sources if one.arm.given_name), ""),
        sent=next((one.arm.sent for one in sources if one.arm.sent is not None), None),
    )
    return replace(
        runs[0],
        arm=arm,
        observations=[observation for one in runs for observation in one.observations],
        packages=frozenset(package for one in sources for package in one.packages),
    )
