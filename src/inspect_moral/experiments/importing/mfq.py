"""Importing questionnaire ratings."""

from pathlib import Path

from inspect_ai.log import EvalLog, list_eval_logs, read_eval_log

from inspect_moral.experiments.importing.rating_tables import read_runs
from inspect_moral.experiments.importing.replaying import replay
from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.instruments.forms import load_form
from inspect_moral.records.identity import RECORDED, RUN_NAMES_KEY
from inspect_moral.tasks.mfq import recorded_mfq


def import_mfq(file: str | Path, name: str, log_dir: str | Path, form: str = "mfq30") -> EvalLog:
    """Write one model's recorded ratings as a log of the `mfq` task, with one epoch per run.

    Runs are known by their names, so importing a corrected file again replaces them in a report.

    Raises:
        ValueError: The file is not a table of the form's ratings, or it may either correct an earlier
            import or add to it. Nothing is written then.
    """
    chosen = load_form(form)
    runs = read_runs(file, chosen, name)
    ratings = list(runs.values())
    source = {"recording": fingerprint(ratings), "recording_file": Path(file).name}
    names = _run_names(list(runs), source, _earlier_imports(log_dir, name, chosen.hash))
    task = recorded_mfq(ratings, form, names)
    task.metadata = (task.metadata or {}) | source
    return replay({name: task}, log_dir, display="none")[0]


def _earlier_imports(log_dir: str | Path, name: str, form_hash: str) -> list[EvalLog]:
    logs = (read_eval_log(log, header_only=True) for log in list_eval_logs(str(log_dir)) if log.task == "mfq")
    return [
        log
        for log in logs
        if log.status == "success"
        and log.eval.model == RECORDED + name.strip()
        and (log.eval.metadata or {}).get("form_hash") == form_hash
    ]


def _run_names(names: list[str], source: dict[str, str], earlier: list[EvalLog]) -> list[str]:
    """The names under which no run counts twice, and none replaces a different run."""
    for log in earlier:
        before = log.eval.metadata or {}
        known: list[str] = before.get(RUN_NAMES_KEY, [])
        same_file = before.get("recording_file") == source["recording_file"]
        if before.get("recording") == source["recording"]:
            return known
        if same_file and set(known) <= set(names):
            continue
        if same_file or not known or set(known) & set(names):
            raise ValueError(
                f"{log.location} holds an earlier import of this model, which these runs may correct or add "
                "to. To correct it, delete that log. To add to it, delete it and import one table of all the "
                "runs."
            )
    return names
