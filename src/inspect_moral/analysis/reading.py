"""From one finished log to its series: one for each way in which it was scored."""

from datetime import datetime
from itertools import islice

from inspect_ai.event import ScoreEvent
from inspect_ai.log import EvalLog, read_eval_log, read_eval_log_samples

from inspect_moral.analysis.arm_reading import STEERABLE, read_arm
from inspect_moral.analysis.instruments import INSTRUMENTS
from inspect_moral.analysis.series import AnySeries, OpenLog, scorer_of
from inspect_moral.records.arm import SweepArm

_SAMPLES_FOR_STEERING = 3


def has_our_scores(header: EvalLog) -> bool:
    """Whether one of our scorers was run on a log."""
    names = [scorer.name for scorer in header.eval.scorers or []]
    names += [score.scorer for score in header.results.scores] if header.results else []
    return any(scorer_of(name) == instrument.SCORER for name in names for instrument in INSTRUMENTS)


def read_series(header: EvalLog, place: SweepArm | None) -> tuple[list[AnySeries], int]:
    """Return a log's series, and the number of samples left out as failed or invalidated.

    Raises:
        ValueError: The log cannot be used. The message says why.
    """
    own_task = bool({"dilemma_set_hash", "form_hash"} & (header.eval.metadata or {}).keys())
    # Skipping fields is slower than parsing our short samples whole, but an agent's transcript is huge.
    log = read_eval_log(
        header.location, exclude_fields=None if own_task else {"events", "store", "attachments"}
    )
    logged = log.samples or []
    samples = [sample for sample in logged if not sample.error and not sample.invalidation]

    witnesses = samples
    if not own_task and header.eval.model.startswith(STEERABLE):
        # A solver can replace the output, and then only the transcript shows the steering.
        stream = read_eval_log_samples(header.location, all_samples_required=False)
        witnesses = [
            *islice((sample for sample in stream if not sample.error), _SAMPLES_FOR_STEERING),
            *samples,
        ]
    opened = OpenLog(log, samples, read_arm(log, witnesses, own_task, place), own_task)

    found = [series for instrument in INSTRUMENTS for series in instrument.read(opened)]
    if not found:
        raise ValueError("it has no scored samples. Run `inspect score` on it")
    # The log's own time is in whole seconds, which may not tell two imports apart.
    times = [sample.started_at for sample in samples if sample.started_at] or [log.eval.created]
    scorings = [e.timestamp for sample in samples for e in sample.events if isinstance(e, ScoreEvent)]
    for series in found:
        series.packages = frozenset(f"{name} {version}" for name, version in log.eval.packages.items())
        series.started = datetime.fromisoformat(max(times))
        series.scored_at = max(scorings, default=series.started)
    return found, len(logged) - len(samples)
