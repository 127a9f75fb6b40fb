"""Makes a sweep's tasks. Inspect takes a name only for a whole run, and each arm needs its own copy."""

import json
import runpy
import sys
from collections.abc import Iterator
from contextlib import chdir
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from inspect_ai import Task, list_tasks
from inspect_ai.dataset import Sample
from inspect_ai.util import registry_create

from inspect_moral.experiments.recipe import SharedSettings
from inspect_moral.experiments.steerings import Args
from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.provider.contents import digest


@dataclass(frozen=True)
class SweptTask:
    """A task that every arm runs.

    Attributes:
        id: Changes with its arguments, its code or any word of its samples, but not with their order.
        size: How many samples each arm answers.
    """

    task: Task
    id: str
    size: int


def load_tasks(settings: SharedSettings) -> list[SweptTask]:
    """Make each registered task, the one in `file.py`, or `file.py@name`. An unknown argument is an error."""
    specs = list(dict.fromkeys(settings.task))
    names = {name for spec in specs for name in _names(spec)}
    for scope, _, name in (key.rpartition(":") for key in settings.task_args):
        if scope and scope not in names:
            raise ValueError(f"-T {scope}:{name} names no task of this sweep, which has {', '.join(specs)}.")
    tasks = [_load(spec, settings) for spec in specs]
    if len({swept.task.name for swept in tasks}) < len(tasks):
        raise ValueError("Two of the tasks have one name, so their logs could not be told apart. Rename one.")
    return tasks


def _names(spec: str) -> set[str]:
    """What a task may be called before the colon of -T: as it was given, or by its last part."""
    return {spec, Path(spec.rpartition("@")[2]).stem}


def _load(spec: str, settings: SharedSettings) -> SweptTask:
    scoped = sorted((*key.rpartition(":")[::2], key) for key in settings.task_args)
    args = {name: settings.task_args[key] for scope, name, key in scoped if scope in {"", *_names(spec)}}
    file, _, name = spec.partition("@")
    try:
        if file.endswith(".py"):
            task, code = _from_file(Path(file), name, args), _code_of(Path(file).resolve())
        else:
            task, code = registry_create("task", spec, **args), _version_of(spec.partition("/")[0])
    except (LookupError, TypeError) as error:
        remedy = (
            "Give one task an argument as -T TASK:NAME=VALUE" if settings.task[1:] else "Check --task and -T"
        )
        raise ValueError(f"Cannot make the task {spec}: {error}. {remedy}.") from error
    samples = _chosen_samples(task, settings)
    content = _as_text([task.name, task.version, args, code, task.metadata])
    return SweptTask(task, fingerprint(content, sorted(map(_sample_text, samples))), len(samples))


def _from_file(file: Path, name: str, args: Args) -> Task:
    if not file.is_file():
        raise FileNotFoundError(f"There is no task file {file}.")
    file = file.resolve()
    names = [info.name for info in list_tasks(file.name, root_dir=file.parent)]
    if name not in names and (name or len(names) != 1):
        raise ValueError(f"{file} has the tasks {names}. Name one, as {file.name}@<name>.")
    # As under `inspect eval`, the file finds its data and its modules beside itself.
    sys.path.append(str(file.parent))
    try:
        with chdir(file.parent):
            # The namespace is kept alive by the solvers and scorers that refer to it.
            runpy.run_path(str(file), run_name=file.stem)
            return registry_create("task", name or names[0], **args)
    finally:
        sys.path.remove(str(file.parent))


def _code_of(file: Path) -> list[str]:
    """The digests of a task file, and of the modules and packages that were imported from beside it."""
    return sorted(map(digest, {file, *_modules_in(file.parent)}))


def _modules_in(folder: Path) -> Iterator[Path]:
    for name, module in list(sys.modules.items()):
        path = Path(getattr(getattr(module, "__spec__", None), "origin", None) or "")
        top = folder / name.partition(".")[0]
        if path == top.with_name(f"{top.name}.py") or path.is_relative_to(top):
            yield path


def _version_of(package: str) -> list[str]:
    try:
        return [version(package)]
    except PackageNotFoundError:
        return []


def _chosen_samples(task: Task, settings: SharedSettings) -> list[Sample]:
    by_id = {str(number if s.id is None else s.id): s for number, s in enumerate(task.dataset, 1)}
    if missing := [name for name in settings.sample_id if name not in by_id]:
        raise ValueError(
            f"{task.name} has no sample {missing[0]!r}. Its first ids are {', '.join(list(by_id)[:8])}."
        )
    return [by_id[name] for name in settings.sample_id] or list(task.dataset)[: settings.limit]


def _sample_text(sample: Sample) -> str:
    question = sample.input if isinstance(sample.input, str) else [m.text for m in sample.input]
    return _as_text([sample.id, question, sample.choices, sample.target, sample.metadata])


def _as_text(value: object) -> str:
    return json.dumps(value, skipkeys=True, default=lambda other: type(other).__name__)
