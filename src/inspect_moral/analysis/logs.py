"""Finding logs, choosing those that count, and reading them into named series."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from inspect_ai.log import EvalLog, list_eval_logs, read_eval_log

from inspect_moral.analysis.arm_reading import STEERABLE
from inspect_moral.analysis.design import set_baselines
from inspect_moral.analysis.naming import name_series
from inspect_moral.analysis.phrasing import natural, without_folders
from inspect_moral.analysis.places import Places
from inspect_moral.analysis.pooling import Usage, pool
from inspect_moral.analysis.reading import has_our_scores, read_series
from inspect_moral.analysis.series import AnySeries

MAX_LOGS = 20_000

LogSource = str | PathLike[str] | EvalLog
Logs = LogSource | Iterable[LogSource]

_UNRELATED = "unrelated", "It has none of our scores, and no steered run of the same task."


class Listing(NamedTuple):
    """What became of one log.

    Attributes:
        status: `used`, `repeat`, `corrected`, `retried`, `failed`, `partial`, `unrelated` or `unreadable`.
    """

    log: str
    status: str
    note: str = ""
    task: str = ""
    model: str = ""


def load_series(logs: Logs, every_task: bool = False) -> tuple[list[AnySeries], list[Listing]]:
    """Read logs into named series, and list every log with what became of it.

    Args:
        logs: A folder (searched with its subfolders), a log file or a saved `EvalLog`, or several of them.
        every_task: Keep other people's tasks even where the model has no steered run of them.

    Raises:
        FileNotFoundError: A path does not exist, or there is no log at all.
        ValueError: There are more than `MAX_LOGS`.
    """
    listings, headers = [], []
    with _rare_collection():
        for location in _locations(logs):
            try:
                headers.append(read_eval_log(location, header_only=True))
            except Exception as error:  # A damaged archive raises whatever its codec or parser does.
                listings.append(Listing(location, "unreadable", _cause(error)))
        parts, outcomes = _read(headers, every_task)

    steered = {(one.setup, one.arm.model) for one in parts if one.arm.steering or one.arm.places}
    series, usage = pool(
        [one for one in parts if every_task or one.SCORER or (one.setup, one.arm.model) in steered]
    )
    for log in headers:
        status, note = outcomes[log.location]
        if status == "used":
            status, note = _used(usage[log.location], note) if log.location in usage else _UNRELATED
        listings.append(Listing(log.location, status, note, log.eval.task, without_folders(log.eval.model)))
    set_baselines(series)
    return name_series(series), sorted(listings, key=lambda listing: natural(listing.log))


def _read(headers: list[EvalLog], every_task: bool) -> tuple[list[AnySeries], dict[str, tuple[str, str]]]:
    """The series of each log that may count, and every log's status and note so far."""
    # Every try of a task shares its id. A log and its re-scored copy share the `eval_id` too.
    tries = sorted(headers, key=lambda log: (log.status == "success", log.eval.created, log.eval.eval_id))
    best = {log.eval.task_id: log.eval.eval_id for log in tries}
    places, parts, outcomes = Places(headers), [], {}
    for log in headers:
        if best[log.eval.task_id] != log.eval.eval_id:
            outcome = "retried", "Another try of the same run takes its place."
        elif log.status == "error":
            outcome = "failed", _first_line(log.error.message if log.error else "")
        elif log.status != "success":  # Its finished samples are the quick ones, and no fair sample.
            outcome = "partial", "The run did not finish. Complete it with `inspect eval-retry`."
        elif not (every_task or has_our_scores(log) or log.eval.model.startswith(STEERABLE)):
            outcome = _UNRELATED
        else:
            try:
                found, lost = read_series(log, places.of(log))
                parts += found
                outcome = "used", f"{lost} failed or invalidated samples are left out." * bool(lost)
            except Exception as error:  # As for headers.
                outcome = "unreadable", _cause(error)
        outcomes[log.location] = outcome
    return parts, outcomes


def _used(usage: Usage, note: str) -> tuple[str, str]:
    corrected = f"A later import under the same name replaces {usage.corrected} of its results."
    if not usage.counted:
        repeat = "repeat", "Its results are already counted from another log."
        return ("corrected", corrected) if usage.corrected else repeat
    repeated = f"{usage.repeated} results that are already counted are left out."
    return "used", " ".join(
        filter(None, [note, repeated * bool(usage.repeated), corrected * bool(usage.corrected)])
    )


def _locations(logs: Logs) -> list[str]:
    sources = [logs] if isinstance(logs, str | PathLike | EvalLog) else list(logs)
    names = [source.location if isinstance(source, EvalLog) else str(source) for source in sources]
    found: dict[str, None] = {}
    for name in names:
        path = Path(name.removeprefix("file://")).expanduser().resolve()
        is_remote = "://" in name.removeprefix("file://")
        if not is_remote and not (name and path.exists()):
            raise FileNotFoundError(f"There is no log or folder {name!r}.")
        place = name if is_remote else str(path)
        if name.endswith((".eval", ".json")) if is_remote else path.is_file():
            found[place] = None
        else:
            found |= dict.fromkeys(info.name.removeprefix("file://") for info in list_eval_logs(place))
    if not found:
        raise FileNotFoundError(f"There are no Inspect logs in {', '.join(names) or 'an empty list'}.")
    if len(found) > MAX_LOGS:
        raise ValueError(f"There are {len(found):,} logs, over the limit of {MAX_LOGS:,}. Name fewer.")
    return list(found)


@contextmanager
def _rare_collection() -> Iterator[None]:
    """Parsing makes millions of short-lived objects, and each full collection walks all that was kept."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _cause(error: Exception) -> str:
    return _first_line(f"{type(error).__name__}: {error}".removeprefix("ValueError: "))


def _first_line(text: str) -> str:
    return without_folders(text.strip().partition("\n")[0][:1000])[:200]
