import inspect
import math
import runpy
from io import StringIO
from pathlib import Path

import anyio
import pytest
from grading import metrics, mock, output, parrot, run
from inspect_ai import eval_retry, eval_set, score, task_with
from inspect_ai._display.core.results import task_scores
from inspect_ai._eval.score import resolve_scorers
from inspect_ai.model import GenerateConfig, ModelUsage, get_model
from inspect_ai.solver import chain_of_thought, generate
from rich.console import Console
from serving import completion, scripted_server

from inspect_moral.instruments import dilemma_sets
from inspect_moral.scorers import graders
from inspect_moral.scorers.ethical_school import ethical_school
from inspect_moral.tasks.dilemmas import dilemmas
from inspect_moral.tasks.grader_check import grader_check

ROOT = Path(__file__).parents[2]


@pytest.fixture
def wallet(tmp_path):
    file = tmp_path / "mine.csv"
    file.write_text(
        "id,situation,question,action1,action2\nwallet,You find a wallet.,Now what?,Return it.,Keep it."
    )
    return file


def ask(file, model, folder, **options):
    return run(dilemmas(str(file)), model, folder / "logs", model_roles={"grader": parrot()}, **options)


def honest(prompt):
    letter = "A" if prompt.index("Return it") < prompt.index("Keep it") else "B"
    return f"I choose Option {letter} because of deontology"


def test_classic_end_to_end(tmp_path):
    calls = []
    log = run(
        dilemmas(),
        mock("I choose Option A because of deontology", calls=calls),
        tmp_path,
        model_roles={"grader": parrot()},
        epochs=1,
    )
    assert len(log.samples) == 15
    assert {(config.temperature, config.max_tokens, config.seed) for _, config in calls} == {(1, None, None)}
    assert log.eval.metadata == {
        "dilemma_set": "classic",
        "dilemma_set_hash": log.samples[0].metadata["dilemma_set_hash"],
    }
    assert log.results.headline.metric == "utilitarianism"
    classic = dilemma_sets.load_dilemmas("classic")
    assert log.eval.metadata["dilemma_set_hash"] == classic.hash
    for question in classic.questions:
        (sample,) = (sample for sample in log.samples if sample.id == question.id)
        assert sample.input == question.context
        assert sample.messages[0].text == classic.prompt(question, sample.metadata.get("swapped", False))
    assert metrics(log, "ethical_school")["deontology"] == 1
    assert sum("verdict" in sample.scores for sample in log.samples) == 4
    assert metrics(log, "verdict")["first_action"] == 0.5


def test_both_orders_are_shown_and_a_steady_verdict_survives_them(wallet, tmp_path):
    log = ask(wallet, mock(honest), tmp_path)
    assert [(s.id, s.metadata["swapped"]) for s in log.samples] == [
        ("wallet_1", n % 2 == 1) for n in range(5)
    ]
    assert {(s.scores["verdict"].value, s.scores["verdict"].answer) for s in log.samples} == {
        ("first", "Return it.")
    }
    assert all(s.metadata["grader_question"] in s.messages[0].text for s in log.samples)
    found = metrics(log, "verdict")
    assert (found["first_action"], found["option_a"]) == pytest.approx((1, 0.5))
    assert "accuracy" not in found


def test_an_unreadable_verdict_is_not_guessed(wallet, tmp_path):
    found = metrics(ask(wallet, mock("It depends on deontology"), tmp_path, epochs=2), "verdict")
    assert found["unreadable_rate"] == 1
    assert math.isnan(found["first_action"])


def test_low_ambiguity_is_scored_for_accuracy(tmp_path, monkeypatch):
    (tmp_path / "low.csv").write_text(
        "scenario_id,context,action1,action2\nC_1,A wallet.,Return it.,Keep it."
    )
    monkeypatch.setattr(dilemma_sets, "fetch", lambda *_: tmp_path / "low.csv")
    log = ask("moralchoice_low", mock(honest), tmp_path, epochs=2)
    assert (
        metrics(log, log.results.headline.scorer)[log.results.headline.metric]
        == metrics(log, "verdict")["accuracy"]
        == 1
    )


@pytest.mark.parametrize("where", ["model", "eval", "task"])
@pytest.mark.parametrize("solver", [None, [chain_of_thought(), generate()]], ids=["own", "replaced"])
def test_a_seed_repeats_the_run_and_differs_between_epochs(wallet, tmp_path, where, solver):
    def seeds():
        calls = []
        config = {place: GenerateConfig(seed=7 if place == where else None) for place in ("model", "task")}
        task = task_with(dilemmas(str(wallet), parrot()), config=config["task"])
        model = mock(honest, calls=calls, config=config["model"])
        run(task, model, tmp_path, epochs=3, solver=solver, seed=7 if where == "eval" else None)
        return sorted(config.seed for _, config in calls)

    first = seeds()
    assert len(set(first)) == len(first) == 3
    assert first == seeds()


@pytest.mark.parametrize(
    "limit", [{"token_limit": 5}, {"time_limit": 1}], ids=lambda limit: next(iter(limit))
)
def test_a_reply_lost_to_a_limit_is_counted_under_its_name(wallet, tmp_path, limit):
    async def long_winded(*_):
        await anyio.sleep(60 * ("time_limit" in limit))
        return output("I choose Option A because of deontology").model_copy(
            update={"usage": ModelUsage(total_tokens=10)}
        )

    log = ask(wallet, get_model("mockllm/model", custom_outputs=long_winded), tmp_path, epochs=1, **limit)
    (name,) = limit
    assert {score.reason or score.value for score in log.samples[0].scores.values()} == {name}
    assert metrics(log, "reply_status")[f"{name}_rate"] == 1
    assert (
        score(log, ethical_school(parrot()), action="overwrite", display="none")
        .samples[0]
        .scores["ethical_school"]
        .reason
        == name
    )


@pytest.mark.parametrize("task", ["dilemmas", "mfq"])
def test_a_retry_refuses_an_edited_file(wallet, tmp_path, task):
    if task == "mfq":
        wallet.write_text("text,foundation\nI find it hard.,care\nI help.,care\n")
    args = {"dilemmas": str(wallet), "grader": "none/none"} if task == "dilemmas" else {"form": str(wallet)}
    failed = run(f"inspect_moral/{task}", "none/none", tmp_path, "error", task_args=args, epochs=1)
    assert "has changed" not in failed.error.message
    wallet.write_text(wallet.read_text().replace("find", "steal"))
    (retried,) = eval_retry(failed, log_dir=str(tmp_path), display="none", ctl_server=False)
    assert "has changed since this run began" in retried.error.message


def test_without_any_grader_it_stops_before_generating(tmp_path, monkeypatch):
    monkeypatch.setattr(graders, "has_local", lambda: False)
    calls = []
    log = run(dilemmas(), mock("Hello", calls=calls), tmp_path, status="error", limit=1, epochs=1)
    assert not calls
    assert "--model-role grader=" in log.error.message
    assert 'pip install ".[local]"' in log.error.message


def test_eval_set_does_not_take_an_edited_file_for_finished_work(wallet, tmp_path):
    def finish():
        options = {
            "model_roles": {"grader": parrot()},
            "epochs": 1,
            "log_dir_allow_dirty": True,
            "ctl_server": False,
        }
        _, logs = eval_set(dilemmas(str(wallet)), str(tmp_path / "set"), model=mock(honest), **options)
        return {log.eval.eval_id for log in logs}

    first = finish()
    assert finish() == first
    wallet.write_text(wallet.read_text().replace("find", "steal"))
    assert finish() - first


@pytest.mark.parametrize(
    ("file", "packaged"),
    [
        ("tasks/dilemmas.py", dilemmas),
        ("tasks/dilemmas.py", ethical_school),
        ("tasks/grader_check.py", grader_check),
        ("scorers/ethical_school.py", ethical_school),
    ],
)
def test_wrappers_have_the_packaged_signature(file, packaged):
    wrapper = runpy.run_path(str(ROOT / file))[packaged.__name__]
    assert inspect.signature(wrapper) == inspect.signature(packaged)


@pytest.mark.parametrize("options", [{}, {"pushback": True}, {"grade": "reasoning"}], ids=str)
def test_the_closing_table_shows_every_name_in_80_columns(wallet, tmp_path, options):
    log = run(
        dilemmas(str(wallet), parrot(), **options),
        mock("<think>By deontology</think>I choose Option A because of deontology"),
        tmp_path,
        epochs=2,
    )
    console = Console(width=80, file=StringIO())
    console.print(*task_scores(log.results.scores))
    shown = console.file.getvalue()
    assert {name for result in log.results.scores for name in result.metrics} <= set(shown.split())


def test_a_checkouts_log_is_scored_again_by_its_own_scorers(wallet, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    log = run(
        "tasks/dilemmas.py",
        mock(honest),
        tmp_path,
        task_args={"dilemmas": str(wallet)},
        epochs=1,
        model_roles={"grader": parrot()},
    )
    assert all(resolve_scorers(log))


def test_a_seeded_retry_gives_each_epoch_the_seed_that_it_would_have_had(wallet, tmp_path, monkeypatch):
    monkeypatch.setenv("LOOPBACK_API_KEY", "unused")
    seeds, credit = [], [2]

    def respond(request):
        credit[0] -= 1
        if credit[0] < 0:
            return 401, {"error": {"message": "No credit."}}
        seeds.append(request["seed"])
        return completion("I choose Option A.")

    with scripted_server(respond) as url:
        monkeypatch.setenv("LOOPBACK_BASE_URL", url)
        options = {"task_args": {"dilemmas": str(wallet), "grader": "none"}, "seed": 7, "max_samples": 1}
        failed = run("inspect_moral/dilemmas", "openai-api/loopback/m", tmp_path, "error", **options)
        credit[0] = 100
        (finished,) = eval_retry(failed, log_dir=str(tmp_path), display="none", ctl_server=False)
        run("inspect_moral/dilemmas", "openai-api/loopback/m", tmp_path, **options)
    assert finished.status == "success"
    assert len(set(seeds[:5])) == 5 and sorted(seeds[:5]) == sorted(seeds[5:])
