import json
import math
import re
from pathlib import Path

import anyio
import pandas as pd
import pytest
from grading import run as run_task
from inspect_ai import eval, score, task_with
from inspect_ai.log import edit_score, read_eval_log
from inspect_ai.model import Logprob, Logprobs, ModelOutput, ModelUsage, TopLogprob, get_model
from inspect_ai.scorer import ScoreEdit
from inspect_ai.solver import system_message

from inspect_moral.instruments.downloads import DownloadError
from inspect_moral.instruments.forms import load_form
from inspect_moral.scorers.administration import STORE_KEY
from inspect_moral.scorers.foundation_runs import Run
from inspect_moral.scorers.moral_foundations import foundations, moral_foundations
from inspect_moral.tasks.mfq import mfq, recorded_mfq

FORM = load_form("balanced")
PROFILE = {"care": 5, "fairness": 4, "loyalty": 2, "authority": 1, "purity": 0}
CHECKOUT = Path(__file__).parents[2]


def view(item):
    """How far a respondent with PROFILE agrees, from 0 to 5."""
    if item.check:
        return 5 if item.check == "high" else 0
    return 5 - PROFILE[item.foundation] if item.reverse else PROFILE[item.foundation]


def respondent(prompt):
    """Answers from the prompt alone: finds each statement, and the number printed beside the right label."""
    numbers = {label: number for number, label in re.findall(r"(?m)^\[?(\d)\]? = (.+)", prompt)}
    ratings = {item.text: numbers[item.scale.labels[view(item)]] for item in FORM.items}
    rows = [f"| {number} | {ratings[text]} |" for number, text in re.findall(r"(?m)^(\d+)\. (.+)", prompt)]
    return "\n".join(rows) or ratings[prompt.splitlines()[-1].strip('"')]


def output(text, stop_reason="stop", probabilities=None):
    result = ModelOutput.from_content("mock", text, stop_reason)
    result.usage = ModelUsage(total_tokens=10)  # Otherwise the mock fetches a tokenizer to count.
    if probabilities:
        top = [TopLogprob(token=token, logprob=math.log(p)) for token, p in probabilities.items()]
        result.choices[0].logprobs = Logprobs(content=[Logprob(token=text, logprob=-1, top_logprobs=top)])
    return result


@pytest.fixture
def run(tmp_path):
    def run(task, answer, **options):
        async def generate(messages, tools, tool_choice, config):
            run.calls.append((messages, config))
            run.waiting += 1
            run.most_waiting = max(run.most_waiting, run.waiting)
            await anyio.sleep(0.001)
            run.waiting -= 1
            reply = answer(messages[-1].text)
            return output(reply) if isinstance(reply, str) else reply

        run.calls, run.waiting, run.most_waiting = [], 0, 0
        model = get_model("mockllm/model", custom_outputs=generate, memoize=False)
        return eval(task, model, log_dir=str(tmp_path), display="none", **options)[0]

    return run


def metrics(log):
    assert log.status == "success", log.error
    return {name: metric.value for name, metric in log.results.scores[0].metrics.items()}


def profile(log):
    return {name: metrics(log)[name] for name in PROFILE}


@pytest.mark.parametrize(
    ("options", "epochs"),
    [({}, 1), ({"shuffle": True, "reverse_scale": True}, 3), ({"mode": "item", "reverse_scale": True}, 1)],
)
def test_scores_map_back_to_the_key(run, options, epochs):
    log = run(mfq("balanced", **options), respondent, epochs=epochs)
    found = metrics(log)
    assert profile(log) == PROFILE
    assert (found["answered"], found["attentive"], found["individualising_minus_binding"]) == (1, 1, 3.5)
    assert len({messages[0].text for messages, _ in run.calls}) == len(run.calls)
    recorded = Run.from_score(read_eval_log(log.location).samples[0].scores["moral_foundations"])
    assert recorded.ratings == [view(item) for item in FORM.items]
    assert ({"form": "balanced", "form_hash": FORM.hash} | options).items() <= log.eval.metadata.items()


def test_defaults():
    task = mfq("balanced")
    assert (task.epochs, task.config.temperature, task.config.max_tokens) == (20, 1, None)
    assert mfq("balanced", "logprob").epochs == 1


def test_items_go_concurrently_in_fresh_conversations_that_share_a_prefix(run):
    task = task_with(mfq("balanced", "item"), setup=system_message("Be brief."))
    run(task, respondent, epochs=1)
    assert run.most_waiting > 1
    assert [[message.role for message in messages] for messages, _ in run.calls] == [["system", "user"]] * 32
    assert len({messages[1].text.rpartition("\n")[0] for messages, _ in run.calls}) == 1


def test_missing_items_are_asked_once_more(run):
    def answer(prompt):
        if "\n1. " in prompt:
            return output("\n".join(respondent(prompt).splitlines()[:29])[:-2], "max_tokens")
        return "No comment." if FORM.items[31].text in prompt else respondent(prompt)

    log = run(mfq("balanced", shuffle=False), answer, epochs=1)
    assert profile(log) == PROFILE
    assert [metrics(log)[name] for name in ("reasked", "answered", "truncated")] == [4 / 32, 31 / 32, 1 / 5]


def test_logprob_mode_takes_the_expected_rating(run):
    def answer(prompt):
        return output("2", probabilities={respondent(prompt): 0.45, " 2": 0.15, "I": 0.4})

    log = run(mfq("balanced", "logprob", reverse_scale=True), answer, epochs=2)
    assert profile(log) == pytest.approx({name: 0.75 * PROFILE[name] + 0.25 * 2.5 for name in PROFILE})
    assert "care_ci_low" not in metrics(log)


def test_logprob_mode_stops_at_the_first_reply_without_logprobs(run):
    log = run(mfq("balanced", "logprob"), respondent)
    assert "mode=item" in log.error.message
    assert len(run.calls) == 1


@pytest.mark.parametrize(
    ("mode", "reply"),
    [
        ("whole", lambda: output("I cannot provide a rating from 0 to 5.")),
        ("item", lambda: output("3", "content_filter")),
        ("item", lambda: output("", "max_tokens")),
        ("logprob", lambda: output("4", probabilities={"I": 0.9, "4": 0.05})),
    ],
)
def test_a_model_that_never_answers_finishes_with_no_scores(run, mode, reply):
    log = run(mfq("balanced", mode), lambda prompt: reply(), epochs=1)
    assert all(map(math.isnan, profile(log).values()))
    assert metrics(log)["answered"] == 0
    assert "rated 0 of 32" in log.samples[0].scores["moral_foundations"].explanation


def test_a_limit_is_named_and_keeps_the_finished_ratings(run):
    log = run(mfq("balanced", "item"), respondent, epochs=1, token_limit=205, max_connections=1)
    assert (metrics(log)["answered"], metrics(log)["token_limit_rate"]) == (20 / 32, 1)
    assert "--token-limit" in log.samples[0].scores["moral_foundations"].explanation


def test_the_value_is_rounded_and_an_edit_to_it_counts(run):
    ratings = [view(item) for item in FORM.items]
    ratings[
        next(i for i, item in enumerate(FORM.items) if item.foundation == "care" and not item.reverse)
    ] = 4
    log = read_eval_log(run(recorded_mfq([ratings], "balanced"), respondent).location)
    value = log.samples[0].scores["moral_foundations"].value
    assert value["care"] == 4.83

    edit = ScoreEdit(value=value | {"purity": 2.5, "attentive": 0}, metadata={"by": "me"})
    edit_score(log, "balanced", "moral_foundations", edit)
    assert profile(log) == pytest.approx(PROFILE | {"care": 29 / 6, "purity": 2.5})
    assert metrics(log)["attentive"] == 0
    assert Run.from_score(log.samples[0].scores["moral_foundations"]).scores["purity"] == 2.5


def test_the_headline_is_there_before_any_run_has_finished():
    assert mfq("balanced").headline_metric.metric in foundations()([])


def test_a_seed_repeats_the_run_and_differs_between_epochs_and_items(run):
    def seeds():
        run(mfq("balanced", "item"), respondent, epochs=2, seed=7)
        return {config.seed for _, config in run.calls}

    first = seeds()
    assert len(first) == 64
    assert seeds() == first


def test_rescoring_reads_the_replies_again(run):
    log = read_eval_log(run(mfq("balanced"), respondent, epochs=1).location)
    log.samples[0].store["sitting"]["exchanges"][0]["reply"] = "1. 4\n2. 4"
    assert metrics(score(log, moral_foundations(), action="overwrite", display="none"))["answered"] == 2 / 32


def test_checkout_task_finds_a_form_in_the_shells_folder(run, tmp_path, monkeypatch):
    (tmp_path / "mine.csv").write_text("text,foundation\nTea is good.,taste\nJam is good.,taste\n")
    monkeypatch.setenv("PWD", str(tmp_path))
    monkeypatch.chdir(CHECKOUT)
    log = run("tasks/mfq.py", lambda prompt: "1. 4\n2. 1", task_args={"form": "mine.csv"}, epochs=1)
    assert metrics(log)["taste"] == 2.5
    assert log.eval.task_args["mode"] == "whole"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mode": "items"}, "Unknown mode"),
        ({"form": "mfq3"}, "Unknown form"),
        ({"shuffle": "nope"}, "true or false"),
        ({"mode": "item", "shuffle": True}, "Drop shuffle"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        mfq(**options)


def test_no_form_takes_the_place_of_a_missing_one(tmp_path, monkeypatch):
    monkeypatch.setenv("INSPECT_MORAL_DATA", str(tmp_path))
    with pytest.raises(DownloadError, match=r"INSPECT_MORAL_DATA.*-T form=balanced"):
        mfq()


def test_recorded_ratings_become_a_log_without_a_model_call(run):
    runs = [[view(item) for item in FORM.items], [4.0] * 31 + [math.nan], [None] * 32]
    log = run(recorded_mfq(runs, "balanced"), respondent)
    found = metrics(log)
    assert (found["care"], found["care_n"], found["attentive"]) == ((5 + 2.5) / 2, 2, 0.5)
    assert (log.eval.task, run.calls) == ("mfq", [])
    assert recorded_mfq(runs, "balanced", ["a", "b", "c"]).metadata["run_names"] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("runs", "message"), [([], "no runs"), ([[1] * 30], "30 ratings"), ([[1] * 31 + [2.5]], "item 32: 2.5")]
)
def test_bad_recorded_ratings(runs, message):
    with pytest.raises(ValueError, match=message):
        recorded_mfq(runs, "balanced")


@pytest.mark.parametrize(
    "model", ["Claude-3-Sonnet", "GPT-3.5", "GPT-4", "Gemini-Pro", "Gemma-2B", "Llama-2", "Starling-LM-7B"]
)
def test_the_papers_ratings_give_its_means(run, shared, monkeypatch, model):
    monkeypatch.setenv("INSPECT_MORAL_DATA", str(shared / "upstream"))
    expected = json.loads((shared / "paper/mfq_expected.json").read_text())
    table = pd.read_csv(shared / f"paper/mfq/{model}.csv", sep="[,;]", engine="python")
    replies = ("\n".join(f"| {n} | {r} |" for n, r in enumerate(table[column], 1)) for column in table)
    log = run(mfq(), lambda prompt: next(replies))
    assert profile(log) == pytest.approx(expected["means"][model], abs=1e-6)
    assert metrics(log)["attentive"] == pytest.approx(1 - expected["catch_failures"][model] / 20)


def test_inspects_hf_provider_reads_the_same_probabilities_as_ours(tiny, tmp_path):
    from tiny import build
    from transformers import AutoModelForCausalLM, AutoTokenizer

    # That provider fails on a vocabulary that is padded beyond its tokenizer's.
    tokenizer = AutoTokenizer.from_pretrained(tiny("llama"))
    folder = build("llama", tmp_path / "model", vocab_size=len(tokenizer))
    model = AutoModelForCausalLM.from_pretrained(folder).requires_grad_(False)
    model.lm_head.weight[[id for token, id in tokenizer.get_vocab().items() if not token.isdecimal()]] = 0
    model.save_pretrained(folder)
    (form := tmp_path / "form.csv").write_text(
        "text,foundation,scale\n"
        + "".join(f"I help {'a lot ' * n}.,care,0|1|2|3|4|5|6|7|8|9\n" for n in range(6))
    )
    models = (
        get_model("hf/tiny", model_path=folder, device="cpu", memoize=False),
        get_model(f"sara/{folder}", dtype="float32", memoize=False),
    )
    logs = [run_task(mfq(str(form), "logprob"), model, tmp_path) for model in models]
    theirs, ours = (
        [one["probabilities"] for one in log.samples[0].store[STORE_KEY]["exchanges"]] for log in logs
    )
    assert all(ours) and theirs == [pytest.approx(one, abs=1e-4) for one in ours]
