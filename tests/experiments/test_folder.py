"""Resuming a sweep, and keeping its folder to one experiment."""

import shlex
import subprocess
import sys
import time

import pytest
from filelock import FileLock
from inspect_ai.log import list_eval_logs, read_eval_log, write_eval_log
from sweeping import NO_CONTROLS, command, mock_grader, preset, swept

from inspect_moral.experiments.local_model import LocalModel
from inspect_moral.records.arm import ARM_KEY

ONE_ARM = NO_CONTROLS | {"toward": "kantian", "method": "caa", "layer": 1, "strength": 0.5}


@pytest.fixture(autouse=True)
def grader(monkeypatch):
    mock_grader(monkeypatch)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def test_a_folder_takes_more_arms_and_new_names_but_no_other_change(tiny, tmp_path, monkeypatch):
    pairs, dilemmas, folder = tmp_path / "pairs.csv", tmp_path / "dilemmas.csv", tmp_path / "logs"
    pairs.write_text("attract,repel\nthe duty,the outcome\n")
    dilemmas.write_text("id,situation,question\na,A wallet lies there.,Return it?\n")
    own = preset(tmp_path, pairs=str(pairs))
    base = ONE_ARM | {"toward": [], "preset": own, "task_args": {"dilemmas": str(dilemmas)}}
    ((_, first),) = swept(tiny(), folder, **base)
    base |= {"strength": [0.5, 1]}
    assert swept(tiny(), folder, **base)[0][1].eval.eval_id == first.eval.eval_id

    monkeypatch.delattr(LocalModel, "loaded")  # A finished sweep needs no weights.
    base |= {"preset": preset(tmp_path, "renamed", pairs=str(pairs))}
    (arm, log), _ = swept(tiny(), folder, **base)
    assert log.tags == [arm.label] == [log.eval.metadata[ARM_KEY]["label"]] == ["renamed caa L1 x0.5"]
    assert log.samples == first.samples

    before = contents(folder)
    for change, message in (
        ({"epochs": 2}, "epochs was 1"),
        ({"strength": 1}, "is gone"),
        ({"grader": "mockllm/b"}, "grader"),
    ):
        with pytest.raises(ValueError, match=message):
            swept(tiny(), folder, **base | change)
    pairs.write_text("attract,repel\nthe duty,people\n")
    with pytest.raises(ValueError, match="has changed"):
        swept(tiny(), folder, **base)
    dilemmas.write_text("id,situation,question\na,A purse lies there.,Return it?\n")
    with pytest.raises(ValueError, match="other arguments, samples or code"):
        swept(tiny(), folder, **base)
    assert contents(folder) == before


def test_damaged_files_are_named_and_their_arm_runs_again(tiny, tmp_path, capsys):
    settings = ONE_ARM | {"strength": [0.5, 1]}
    (_, cut), (_, whole) = swept(tiny(), tmp_path, **settings)
    for path in (tmp_path / "sweep.json", next(tmp_path.glob(f"*{cut.eval.task_id}.eval"))):
        path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(ValueError, match="a setting has changed"):
        swept(tiny(), tmp_path, **settings, epochs=2)
    (_, again), (_, kept) = swept(tiny(), tmp_path, **settings)
    said = capsys.readouterr().err
    assert "sweep.json is damaged" in said and f"{path.name} is damaged" in said
    assert kept.eval.eval_id == whole.eval.eval_id and again.eval.eval_id != cut.eval.eval_id
    assert [s.output.completion for s in again.samples] == [s.output.completion for s in cut.samples]
    assert path.with_suffix(".eval.damaged").exists()


def test_a_folder_in_use_or_with_other_logs_is_refused_untouched(tiny, tmp_path):
    ((_, log),) = swept(tiny(), tmp_path, **ONE_ARM)
    with FileLock(tmp_path / ".sweep.lock"), pytest.raises(ValueError, match="Another sweep is running"):
        swept(tiny(), tmp_path, **ONE_ARM)
    first_format = {
        key: log.eval.metadata[ARM_KEY][key] for key in ("label", "role", "target", "third", "kl")
    }
    for record, message in ((first_format, "earlier inspect-moral"), (None, "not a sweep's")):
        log.eval.metadata[ARM_KEY] = record
        write_eval_log(log)
        before = contents(tmp_path)
        with pytest.raises(ValueError, match=message):
            swept(tiny(), tmp_path, **ONE_ARM)
        assert contents(tmp_path) == before


# The later epochs of the arm at strength 3 hang while the file `hold` exists, and fail while `fail` does.
THEIR_TASK = """
from pathlib import Path
import anyio
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import includes
from inspect_ai.solver import solver
from inspect_ai.model import get_model

HOLD = Path("hold").resolve()

@solver
def answer():
    async def solve(state, generate):
        if get_model().model_args.get("strength") == 3 and state.epoch > 3:
            assert not HOLD.with_name("fail").exists(), "out of luck"
            while HOLD.exists():
                await anyio.sleep(0.1)
        return await generate(state)
    return solve

@task
def theirs(word="duty"):
    samples = [Sample("Why?", target=word, id="a")]
    return Task(samples, solver=answer(), scorer=includes(), epochs=6, continue_on_fail=True)
"""


def their_sweep(model, tmp_path):
    (tmp_path / "theirs.py").write_text(THEIR_TASK)
    return shlex.split(
        f"sweep --model {model} --log-dir {tmp_path}/logs --task {tmp_path}/theirs.py -T word=outcome "
        "--toward kantian --method caa --strength 3 --random 0 --no-opposite --no-system-prompt "
        "--max-tokens 8 --kl-dilemmas 1"
    )


def test_a_failed_arm_keeps_its_answers_and_its_other_epochs_differ_from_them(tiny, tmp_path):
    words = their_sweep(tiny(), tmp_path)

    def answers():
        logs = [read_eval_log(info) for info in list_eval_logs(str(tmp_path / "logs"))]
        (log,) = (log for log in logs if log.eval.model_args.get("strength"))
        return {sample.uuid: sample.output.completion for sample in log.samples if not sample.error}

    (tmp_path / "fail").touch()
    result = command(*words)
    assert result.exit_code == 1 and "1 of 2 arms failed" in result.output
    before = answers()
    (tmp_path / "fail").unlink()
    assert command(*words).exit_code == 0
    assert len(before) == 3 and before.items() < answers().items() and len(set(answers().values())) == 6

    (tmp_path / "theirs.py").write_text(THEIR_TASK.replace("return await generate(state)", "return state"))
    assert "other arguments, samples or code" in command(*words).output


def test_a_killed_sweep_resumes_without_redoing_finished_arms(tiny, tmp_path):
    words, folder = their_sweep(tiny(), tmp_path), tmp_path / "logs"
    (tmp_path / "hold").touch()

    def finished():
        logs = [read_eval_log(info) for info in list_eval_logs(str(folder))]
        return {log.eval.eval_id: log for log in logs if log.status == "success"}

    with subprocess.Popen(
        [sys.executable, "-c", "from inspect_moral.cli import main; main()", *words]
    ) as process:
        try:
            while not (before := finished()):
                assert process.poll() is None
                time.sleep(0.2)
        finally:
            process.kill()
    measures = contents(folder / "measures")
    (tmp_path / "hold").unlink()
    assert command(*words).exit_code == 0
    after = finished()
    assert len(after) == len(list_eval_logs(str(folder))) == 2 and before.keys() < after.keys()
    assert all(len({sample.output.completion for sample in log.samples}) == 6 for log in after.values())
    assert contents(folder / "measures") == measures
