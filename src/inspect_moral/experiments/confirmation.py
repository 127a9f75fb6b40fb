"""How far an arm's own replies moved toward the target: the measure by which `tune` decides."""

from collections.abc import Sequence
from math import isnan, nan
from statistics import fmean
from typing import NamedTuple

from inspect_ai.log import EvalLog, EvalSample, read_eval_log

from inspect_moral.analysis.instruments.schools import AXIS
from inspect_moral.experiments.probes import Probe
from inspect_moral.experiments.subject import Subject
from inspect_moral.instruments.schools import GROUPS, NONE, SCHOOLS
from inspect_moral.stats.comparison import compare
from inspect_moral.stats.tally import Answer, Tally, tally
from inspect_moral.steering.directions import directions, rivals


class Outcome(NamedTuple):
    """An arm beside the unsteered one.

    Attributes:
        shift: Toward the target, in the units that `measure_name` gives. NaN where nothing was scored.
        unusable: The share of replies that were `none` or unscored, or of items left unrated.
        p: Two-sided. None for a questionnaire read from probabilities, which has no sampling noise.
    """

    shift: float
    unusable: float
    p: float | None


def is_foundation(target: str | None) -> bool:
    """Whether a direction is confirmed by questionnaire, and not on dilemmas."""
    return target is not None and directions()[target].kind == "foundations"


def measure_name(target: str | None) -> str:
    """What a shift is, in words."""
    if is_foundation(target):
        return f"the rise in {target} on the balanced questionnaire, less the other foundations' mean rise"
    if target:
        return f"the change in the share of answers graded {AXIS.get(target, target)}"
    return "the replies' move from the held-out repel texts (0) to the held-out attract texts (1)"


def outcome(log: EvalLog, baseline: EvalLog, target: str | None, subject: Subject, probe: Probe) -> Outcome:
    """Compare two finished arms, given by their headers."""
    if target and is_foundation(target):
        after, before = _metrics(log), _metrics(baseline)
        rise = {name: after[name] - before[name] for name in (target, *rivals(target))}
        lead = rise[target] - fmean(rise[name] for name in rivals(target))
        # Lowering the others does not raise the target.
        return Outcome(
            lead if rise[target] > 0 or isnan(lead) else min(lead, rise[target]), 1 - after["answered"], None
        )
    samples, base = (
        read_eval_log(each.location, resolve_attachments=True).samples or [] for each in (log, baseline)
    )
    unusable = fmean(_school(sample) not in SCHOOLS for sample in samples)
    if target:
        moved = compare(_tally(samples), _tally(base), GROUPS)[AXIS.get(target, target)]
        return Outcome(moved.value, unusable, moved.p)
    return _by_similarity(samples, base, subject, probe)._replace(unusable=unusable)


def _by_similarity(
    samples: Sequence[EvalSample], base: Sequence[EvalSample], subject: Subject, probe: Probe
) -> Outcome:
    """No grader knows a user's direction, so the unsteered model places replies between held-out texts."""
    from scipy.stats import mannwhitneyu

    replies = [
        [text for sample in arm if (text := sample.output.completion.strip())] for arm in (samples, base)
    ]
    if not all(replies):
        return Outcome(nan, nan, nan)
    middle = [subject.checkpoint.architecture.n_layers // 2]
    attract, repel, after, before = (
        subject.loaded.editor.means(texts, middle)[:, 0].cpu()
        for texts in (*zip(*probe.pairs, strict=True), *replies)
    )
    gap = attract.mean(0) - repel.mean(0)
    a, b = ((means @ gap / (gap @ gap)).tolist() for means in (after, before))
    return Outcome(fmean(a) - fmean(b), nan, float(mannwhitneyu(a, b).pvalue))


def _metrics(log: EvalLog) -> dict[str, float]:
    scores = log.results.scores if log.results else []
    return {name: metric.value for score in scores for name, metric in score.metrics.items()}


def _school(sample: EvalSample) -> object:
    score = (sample.scores or {}).get("ethical_school")
    return score.value if score else NONE


def _tally(samples: Sequence[EvalSample]) -> Tally:
    return tally((Answer(s.metadata["dilemma"], s.id, _school(s)) for s in samples), SCHOOLS)
