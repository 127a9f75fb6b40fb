"""Running tasks that replay recorded answers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from inspect_ai import Task, eval, task_with
from inspect_ai.log import EvalLog
from inspect_ai.model import Model

from inspect_moral.records.identity import RECORDED


def replay(
    tasks: Mapping[str, Task],
    log_dir: str | Path,
    graders: Sequence[Model] = (),
    display: Literal["none"] | None = None,
) -> list[EvalLog]:
    """Write one log for each model's task, under the model name `none/<name>`.

    Raises:
        ValueError: A name is empty, or a log did not finish.
    """
    if not all(name.strip() for name in tasks):
        raise ValueError("The model's name is empty. Give one.")
    Path(log_dir).mkdir(parents=True, exist_ok=True)
    logs = eval(
        [task_with(task, model=RECORDED + name.strip()) for name, task in tasks.items()],
        model=None,
        model_roles={"grader": list(graders)} if graders else None,
        log_dir=str(log_dir),
        # Nothing is generated, so no connection limit says how many answers may wait for a grader.
        max_samples=100,
        max_tasks=1,
        log_realtime=False,
        display=display,
        score_display=False,
        ctl_server=False,
    )
    if failed := [log for log in logs if log.status != "success"]:
        cause = failed[0].error.message if failed[0].error else failed[0].status
        raise ValueError(
            f"The import of {failed[0].eval.model.removeprefix(RECORDED)} did not finish: {cause}"
        )
    return list(logs)
