"""A sweep's folder: its logs, and the checks that keep it to one experiment."""

import json
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from inspect_ai.log import EvalLog, list_eval_logs, read_eval_log, write_eval_log

from inspect_moral.atomic import replacing, write_whole
from inspect_moral.experiments.arms import ArmSpec
from inspect_moral.experiments.task_loading import SweptTask
from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.records.arm import ARM_KEY, SweepArm

SETTINGS = "sweep.json"
"""Lets a refusal say which setting changed. The logs themselves say whether one did."""

_ELSEWHERE = "choose another --log-dir"


@dataclass(frozen=True)
class ArmLog:
    """One arm's run of one task: its record, and the header of its log."""

    arm: SweepArm
    log: EvalLog

    @property
    def finished(self) -> bool:
        """Whether it need not run again."""
        return self.log.status == "success" and not self.log.invalidated

    def rewritten(self, arm: SweepArm) -> "ArmLog":
        """Put another record in the log. It is done in a copy, so that a kill cannot damage the answers."""
        if arm == self.arm:
            return self
        log = self.log.model_copy(deep=True)
        log.eval.metadata = (log.eval.metadata or {}) | {ARM_KEY: arm.model_dump(mode="json")}
        log.eval.tags = [arm.label if tag == self.arm.label else tag for tag in log.eval.tags or ()]
        log.recompute_tags_and_metadata()
        with replacing(_path(log.location)) as draft:
            shutil.copyfile(_path(log.location), draft)
            write_eval_log(log, draft, format="eval", header_only=True)
        return ArmLog(arm, log.model_copy(update={"location": self.log.location}))


def sweep_id(settings: Mapping[str, Any]) -> str:
    """The hash of what all arms share."""
    return fingerprint(_as_json(settings))


@contextmanager
def claimed(
    folder: Path, settings: Mapping[str, Any], tasks: Sequence[SweptTask], arms: Sequence[ArmSpec]
) -> Iterator[None]:
    """Hold a folder for one sweep, which may add arms and tasks to those that it has.

    Raises:
        ValueError: Another sweep is running there, or it has logs of anything else. Nothing is changed.
    """
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".sweep.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise ValueError(f"Another sweep is running in {folder}. Wait for it, or {_ELSEWHERE}.") from None
    try:
        logs, damaged = _scan(folder)
        if damaged and not logs and not (folder / SETTINGS).exists():
            raise _foreign(folder)
        if changes := list(dict.fromkeys(_changes(folder, logs, settings, tasks, arms))):
            raise ValueError(
                f"{folder} holds a different sweep: {'; '.join(changes[:3])}. "
                f"Restore the settings to resume it, or {_ELSEWHERE}."
            )
        if (folder / SETTINGS).exists() and _recorded_settings(folder) is None:
            print(
                f"{folder / SETTINGS} is damaged, and is written again from these settings.", file=sys.stderr
            )
        write_whole(folder / SETTINGS, json.dumps({"format": 2, "settings": _as_json(settings)}, indent=1))
        for path in damaged:
            kept = _set_aside(path, "damaged")
            print(f"{path} is damaged, so its arm runs again. It is kept as {kept.name}.", file=sys.stderr)
        yield
    finally:
        lock.release()


def read_logs(folder: Path) -> dict[tuple[str, str], ArmLog]:
    """The log that counts, by the ids of task and arm. An unfinished one beside a finished is set aside."""
    chosen: dict[tuple[str, str], ArmLog] = {}
    for found in sorted(
        _scan(folder)[0], key=lambda found: (found.finished, found.log.eval.created), reverse=True
    ):
        best = chosen.setdefault((found.arm.task, found.arm.id), found)
        if best.finished and not found.finished:
            _set_aside(_path(found.log.location), "superseded")
    return chosen


def _scan(folder: Path) -> tuple[list[ArmLog], list[Path]]:
    """The logs that can be read, and the files that cannot."""
    logs, damaged = [], []
    for info in list_eval_logs(str(folder)):
        try:
            log = read_eval_log(info, header_only=True)
        except PermissionError:
            raise
        except Exception:  # A cut file fails in whichever layer first meets the cut.
            damaged.append(_path(info.name))
            continue
        record = (log.eval.metadata or {}).get(ARM_KEY)
        if not record:
            raise _foreign(folder)
        if "format" not in record:
            raise ValueError(
                f"{folder} holds a sweep by an earlier inspect-moral, whose arms were run differently, so it "
                "cannot be resumed. It is unchanged, and `inspect-moral report` reads it. "
                f"To run more, {_ELSEWHERE}."
            )
        logs.append(ArmLog(SweepArm.model_validate(record), log))
    return logs, damaged


def _changes(
    folder: Path,
    logs: Sequence[ArmLog],
    settings: Mapping[str, Any],
    tasks: Sequence[SweptTask],
    arms: Sequence[ArmSpec],
) -> Iterator[str]:
    if {found.arm.sweep for found in logs} - {sweep_id(settings)}:
        old, new = _recorded_settings(folder) or {}, _as_json(settings)
        changed = [
            f"{key} was {old[key]!r} and is now {new.get(key)!r}" for key in old if old[key] != new.get(key)
        ]
        yield from changed or [f"a setting has changed, and {SETTINGS} is too damaged to say which"]
    task_ids, task_names = {task.id for task in tasks}, {task.task.name for task in tasks}
    arm_ids, labels = {arm.id for arm in arms}, {arm.label for arm in arms}
    for found in logs:
        if found.arm.task not in task_ids:
            what = "has other arguments, samples or code" if found.log.eval.task in task_names else "is gone"
            yield f"the task {found.log.eval.task} {what}"
        if found.arm.id not in arm_ids:
            yield f"the arm '{found.arm.label}' {'has changed' if found.arm.label in labels else 'is gone'}"


def _recorded_settings(folder: Path) -> dict[str, Any] | None:
    try:
        return dict(json.loads((folder / SETTINGS).read_text(encoding="utf-8"))["settings"])
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _foreign(folder: Path) -> ValueError:
    return ValueError(f"{folder} holds logs that are not a sweep's: {_ELSEWHERE}.")


def _set_aside(path: Path, why: str) -> Path:
    """Rename a log, so that neither Inspect nor the report reads it."""
    return path.rename(path.with_name(f"{path.name}.{why}"))


def _as_json(settings: Mapping[str, Any]) -> Any:
    return json.loads(json.dumps(settings, default=str))


def _path(location: str) -> Path:
    return Path(location.removeprefix("file://"))
