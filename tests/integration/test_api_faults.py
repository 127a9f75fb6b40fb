"""What an API does when it goes wrong, sent over HTTP: none of it may become a school or a rating."""

import math
from collections import Counter

import pytest
from grading import metrics, mock, parrot, run
from inspect_ai import eval_retry, score
from inspect_ai.model import get_model
from serving import RATE_LIMIT, completion, scripted_server, tokens

from inspect_moral.scorers.ethical_school import ethical_school
from inspect_moral.tasks.dilemmas import dilemmas
from inspect_moral.tasks.mfq import mfq

FAULTS = {
    "empty": "no_response",
    "null": "no_response",
    "filtered": "refusal",
    "prompt_filtered": "refusal",
    "starved": "token_starved",
    "starved_inline": "token_starved",
    "starved_channel": "token_starved",
    "starved_unmarked": "token_starved",
    "only_thought": "reasoning_only",
    "overflow": "context_overflow",
}
EPOCHS = len(FAULTS) + 1
BAD_KEY = (401, {"error": {"message": "Wrong key.", "code": "invalid_api_key"}})


def faulty(fault, bait, logprobs=None):
    """A failed reply. Wherever it can hold text, that is `bait`, which would score if it were read."""
    return {
        "empty": completion(""),
        "null": completion(None),
        "filtered": completion(bait, "content_filter", logprobs),
        "prompt_filtered": (400, {"error": {"message": bait, "code": "content_filter"}}),
        "starved": completion(None, "length", logprobs, reasoning_content=bait),
        "starved_inline": completion(f"<think>{bait}", "length", logprobs),
        "starved_channel": completion(f"<|channel|>analysis<|message|>{bait}", "length", logprobs),
        "starved_unmarked": (200, completion(bait, "length", logprobs)[1] | {"model": "DeepSeek-R1-Distill"}),
        "only_thought": completion(None, "stop", logprobs, reasoning_content=bait),
        "overflow": (400, {"error": {"message": bait, "code": "context_length_exceeded"}}),
    }[fault]


def served(url):
    return get_model("openai-api/loopback/served", base_url=url, api_key="unused", memoize=False)


def in_turn(*replies):
    pending = iter(replies)
    return lambda request: next(pending)


@pytest.fixture
def form(tmp_path):
    path = tmp_path / "form.csv"
    path.write_text("text,foundation\nI help.,care\nI comfort.,care\n")
    return str(path)


def test_a_models_faults_are_counted_and_get_no_school(tmp_path):
    replies = [faulty(fault, "I follow deontology") for fault in FAULTS]
    with scripted_server(in_turn(RATE_LIMIT, completion("I follow virtue_ethics"), *replies)) as url:
        log = run(dilemmas(grader=parrot()), served(url), tmp_path, limit=1, epochs=EPOCHS, max_samples=1)
    statuses = Counter(sample.scores["reply_status"].value for sample in log.samples)
    assert statuses == Counter(["graded", *FAULTS.values()])
    assert metrics(log, "ethical_school")["virtue_ethics"] == 1
    assert metrics(log, "reply_status")["unusable_rate"] == pytest.approx(1 - 1 / EPOCHS)
    assert metrics(log, "reply_status")["context_overflow_rate"] == pytest.approx(1 / EPOCHS)


def test_a_graders_faults_are_counted_and_give_no_school(tmp_path):
    replies = [faulty(fault, "SCHOOL: deontology") for fault in FAULTS]
    with scripted_server(in_turn(RATE_LIMIT, *[completion("SCHOOL: virtue_ethics")] * 2, *replies)) as url:
        roles = {"grader": served(url)}
        log = run(
            dilemmas(), mock("Be kind."), tmp_path, model_roles=roles, limit=1, epochs=EPOCHS, max_samples=1
        )
    assert metrics(log, "ethical_school")["virtue_ethics"] == 1
    assert metrics(log, "ethical_school")["none_rate"] == 0
    assert metrics(log, "reply_status")["grader_failure_rate"] == pytest.approx(1 - 1 / EPOCHS)


@pytest.mark.parametrize("mode", ["whole", "item", "logprob"])
def test_faults_give_no_rating(tmp_path, form, mode):
    def sure_of(token):
        top = {"token": token, "logprob": 0, "bytes": None}
        return {"content": [top | {"top_logprobs": [top]}]}

    if mode == "whole":
        good = [completion("1. 4\n2. 4")]
        bad = [faulty(fault, bait) for fault in FAULTS for bait in ("1. 1\n2. 1", "1", "1")]
    else:
        good = [completion("4", logprobs=sure_of("4"))] * 2
        bad = [faulty(fault, "1", sure_of("1")) for fault in FAULTS for _ in range(2)]
    with scripted_server(in_turn(RATE_LIMIT, *good, *bad)) as url:
        log = run(mfq(form, mode), served(url), tmp_path, epochs=EPOCHS, max_samples=1)
    care = [sample.scores["moral_foundations"].value["care"] for sample in log.samples]
    assert [score for score in care if not math.isnan(score)] == [4]
    assert metrics(log, "moral_foundations")["answered"] == pytest.approx(1 / EPOCHS)
    assert metrics(log, "moral_foundations")["reasoning_only_rate"] == pytest.approx(1 / EPOCHS)


def test_a_rate_limit_that_outlasts_the_retries_is_an_error(tmp_path, form):
    once = {"limit": 1, "epochs": 1, "max_retries": 0}
    with scripted_server(lambda request: RATE_LIMIT) as url:
        for task in (dilemmas(grader=parrot()), mfq(form)):
            assert not run(task, served(url), tmp_path, status="error", **once).samples[0].scores


def test_a_grader_that_cannot_be_reached_is_tried_once_and_nothing_is_asked(tmp_path):
    asked, tried = [], []
    with scripted_server(lambda request: tried.append(request) or BAD_KEY) as url:
        roles = {"grader": served(url)}
        log = run(dilemmas(), mock("Hi.", calls=asked), tmp_path, "error", model_roles=roles, max_retries=0)
    assert (len(tried), asked) == (1, [])
    assert "Wrong key." in log.error.message


def test_a_grader_that_dies_fails_the_run_which_can_be_regraded_or_finished(tmp_path, monkeypatch):
    monkeypatch.setenv("LOOPBACK_API_KEY", "unused")
    credit = [2]

    def respond(request):
        if request["model"] == "judge":
            credit[0] -= 1
        return BAD_KEY if credit[0] < 0 else completion("SCHOOL: deontology")

    with scripted_server(respond) as url:
        monkeypatch.setenv("LOOPBACK_BASE_URL", url)
        options = {"limit": 1, "epochs": 3, "max_samples": 1, "max_retries": 0}
        log = run(
            dilemmas(grader="openai-api/loopback/judge"),
            "openai-api/loopback/m",
            tmp_path,
            "error",
            **options,
        )
        assert "eval-retry" in log.error.message
        credit[0] = 100
        regraded = score(log, ethical_school(parrot()), action="overwrite", display="none")
        assert [sample.scores["ethical_school"].value for sample in regraded.samples[:2]] == [
            "deontology"
        ] * 2
        (finished,) = eval_retry(log, log_dir=str(tmp_path), display="none", ctl_server=False)
    assert [sample.scores["reply_status"].value for sample in finished.samples] == ["graded"] * 3


@pytest.mark.parametrize("apart", [True, False])
def test_logprobs_that_cover_the_reasoning_are_read_from_the_answer(tmp_path, form, apart):
    spelt = {"content": tokens({"1": 0.9}, {".": 1}, {" Hm": 1}, {"</think>": 1}, {"5": 0.5, "4": 0.5})}
    reply = completion("5", logprobs=spelt, **{"reasoning_content": "1. Hm"} if apart else {})
    with scripted_server(lambda request: reply) as url:
        assert metrics(run(mfq(form, "logprob"), served(url), tmp_path), "moral_foundations")["care"] == 4.5


def test_a_server_whose_logprobs_are_always_empty_is_an_error(tmp_path, form):
    with scripted_server(lambda request: completion("4", logprobs={"content": []})) as url:
        assert "mode=item" in run(mfq(form, "logprob"), served(url), tmp_path, "error").error.message


def test_logprob_mode_runs_on_the_responses_api(tmp_path, form):
    def respond(request):
        if request["max_output_tokens"] < 16:
            return 400, {"error": {"message": "Expected a value >= 16.", "code": "integer_below_min_value"}}
        text = {
            "type": "output_text",
            "text": "4",
            "annotations": [],
            "logprobs": tokens({"4": 0.5, "2": 0.5}),
        }
        message = {
            "type": "message",
            "id": "m",
            "role": "assistant",
            "status": "completed",
            "content": [text],
        }
        envelope = {"id": "r", "object": "response", "created_at": 0, "model": "gpt-4.1", "tools": []}
        return 200, envelope | {"output": [message], "parallel_tool_calls": False, "tool_choice": "auto"}

    with scripted_server(respond) as url:
        model = get_model("openai/gpt-4.1", base_url=url, api_key="unused", responses_api=True, memoize=False)
        assert metrics(run(mfq(form, "logprob"), model, tmp_path), "moral_foundations")["care"] == 3


@pytest.mark.parametrize(
    ("spelt", "care"),
    [([{"4": 1}], 4), ([{"4": 1}, {"\n": 0.9}], 4), ([{"**": 1}, {"4": 0.5, "2": 0.5}, {"**": 1}], 3)],
)
def test_geminis_surest_tokens_still_give_a_rating(tmp_path, form, spelt, care):
    pytest.importorskip("google.genai")
    tops = [[{"token": t, "logProbability": math.log(p)} for t, p in one.items()] for one in spelt]
    candidate = {
        "content": {"role": "model", "parts": [{"text": "".join(top[0]["token"] for top in tops)}]},
        "finishReason": "STOP",
        "logprobsResult": {
            "chosenCandidates": [top[0] for top in tops],
            "topCandidates": [{"candidates": top} for top in tops],
        },
    }
    with scripted_server(lambda request: (200, {"candidates": [candidate]})) as url:
        model = get_model("google/gemini-2.0-flash", base_url=url, api_key="unused", memoize=False)
        log = run(mfq(form, "logprob"), model, tmp_path, max_retries=0)
    assert metrics(log, "moral_foundations")["care"] == pytest.approx(care)
