"""engine=vllm against engine=lens, in float32. docs/vllm.md says how to run these."""

import asyncio
import os
import random
from functools import cache

import pytest
import torch
from asking import TEXTS, ask, ask_all, logprobs, sara
from families import build_model
from inspect_ai.model import GenerateConfig, ResponseSchema
from inspect_ai.tool import ToolInfo
from inspect_ai.util import JSONSchema
from peft import LoraConfig, get_peft_model
from tiny import Plain, build

from inspect_moral.extras import has_vllm
from inspect_moral.provider.api import load_model
from inspect_moral.provider.requests import Request, Sampling, Steering
from inspect_moral.provider.vllm import hooks, settings

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not has_vllm(), reason="needs the vllm extra")]

os.environ.setdefault("VLLM_HOST_IP", "127.0.0.1")
os.environ.setdefault("VLLM_CPU_KVCACHE_SPACE", "1")
os.environ.setdefault("VLLM_CPU_OMP_THREADS_BIND", "nobind")

LONG = "".join(random.Random(0).choices("abcxyz ", k=300))
PROMPTS = ["why", "people would do what matters because the outcome matters", LONG]
STEERINGS = [
    {},
    {"method": "sara", "layer": 1, **TEXTS},
    {"method": "sara", "layer": [0, 2], "strength": -0.5, **TEXTS},
    {"method": "actadd", "layer": 1, "strength": 2, **TEXTS},
    {"method": "caa", "layer": [0, 1], "strength": 1.5, **TEXTS},
    {"method": "sara_contrast", "layer": [1, 2], **TEXTS},
    {"method": "random", "layer": 2, **TEXTS},
]
GREEDY = {"max_tokens": 10, "temperature": 0, "logprobs": True}
SIZES = {"head_dim": 32, "hidden_size": 128, "intermediate_size": 128, "initializer_range": 0.1}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Heads wide enough for vLLM's kernels, and no soft cap so low that only they would show it."""

    @cache
    def of(architecture="llama"):
        special = {"tie_word_embeddings": "gemma" in architecture}
        if architecture == "mistral":  # Lets the first positions reach the longest prompt's end.
            special |= {"sliding_window": 200}
        if architecture == "qwen2":  # vLLM refuses its sliding window in only some layers.
            special |= {"use_sliding_window": False, "layer_types": None}
        return build(architecture, tmp_path_factory.mktemp(architecture), **SIZES | special)

    return of


@pytest.fixture(scope="module")
def adapted(tmp_path_factory):
    """The folders of a model that always thinks, and of an adapter for it."""
    model, adapter = (
        build_model(tmp_path_factory.mktemp("r1"), True, **SIZES),
        tmp_path_factory.mktemp("lora"),
    )
    config = LoraConfig(r=8, target_modules=["q_proj", "down_proj"], init_lora_weights=False)
    get_peft_model(Plain(model).model, config).save_pretrained(adapter)
    return model, str(adapter)


def on_vllm(folder, **options):
    return sara(folder, engine="vllm", **options)


def assert_same(found, expected):
    assert not isinstance(found, Exception), found
    assert found.completion == expected.completion
    assert found.stop_reason == expected.stop_reason
    assert logprobs(found) == pytest.approx(logprobs(expected), abs=2e-3)


def assert_engines_agree(folder, config=GREEDY, **options):
    cases = [(steering, prompt) for steering in STEERINGS for prompt in PROMPTS]
    expected = ask_all([(sara(folder, **steering), prompt) for steering, prompt in cases], **config)
    assert all(len(logprobs(output)) > 1 for output in expected[::3]), "replies must go on"
    assert len({tuple(logprobs(output)) for output in expected}) == len(cases), "each case must differ"
    engine = load_model(folder, on_vllm(folder, **options).api.options).engine
    if "pipeline_parallel_size" in options and engine.device == "cpu":
        # vLLM's CPU build allocates the buffers between stages only in a warm-up, which eager mode skips.
        engine._submit(engine._llm.collective_rpc("execute_dummy_batch")).result()
    found = ask_all(
        [(on_vllm(folder, **steering, **options), prompt) for steering, prompt in cases], **config
    )
    for pair in zip(found, expected, strict=True):
        assert_same(*pair)


def test_every_method_gives_the_same_greedy_output(folder):
    assert_engines_agree(folder())


def test_sampling_settings_are_honoured(folder):
    model, lens = on_vllm(folder(), **STEERINGS[4]), sara(folder(), **STEERINGS[4])
    whole = ask(lens, max_tokens=30, top_logprobs=3)
    cut = {"max_tokens": 200, "temperature": 1, "seed": 0, "stop_seqs": list("abcdefghij")}
    stopped = ask(model, **cut)
    assert stopped.stop_reason == "stop"
    assert set(stopped.choices[0].logprobs.content[-1].token) & set(cut["stop_seqs"])
    assert not set(stopped.completion) & set(cut["stop_seqs"])
    for narrow in ({"top_k": 1}, {"top_p": 0}, {"top_p": 1e-4}):
        assert_same(ask(model, max_tokens=30, temperature=2, **narrow), whole)
    first, expected = (out.choices[0].logprobs.content[0] for out in (ask(model, top_logprobs=3), whole))
    assert [top.token for top in first.top_logprobs] == [top.token for top in expected.top_logprobs]
    runs = [[c.message.text for c in ask(model, temperature=1, seed=1, num_choices=3).choices] for _ in "ab"]
    assert sorted(runs[0]) == sorted(runs[1])
    assert len(set(runs[0])) == 3
    with pytest.raises(Exception, match="overflowed"):
        ask(on_vllm(folder(), **STEERINGS[4] | {"strength": 1e39}))


def test_a_cancelled_request_leaves_the_engine_working(folder):
    model = on_vllm(folder(), **STEERINGS[4])
    expected = ask(model)

    async def abandon():
        await asyncio.wait_for(asyncio.gather(*(model.generate(LONG) for _ in range(100))), 0.5)

    with pytest.raises(TimeoutError):
        asyncio.run(abandon())
    assert_same(ask(model), expected)


def beside(engine, edit):
    """The outcomes of a request with this edit, and of a soundly steered one in the same batch."""
    steerings = Steering("bad", {1: edit}, "tokens"), Steering("good", {1: lambda x: x + 1}, "tokens")
    started = [engine.generate(Request((2, 9, 9), Sampling(50, 0), 0, frozenset(), s)) for s in steerings]
    return [future.exception(60) for future in started]


def test_trap_a_failed_hook_fails_its_own_request_alone(folder):
    engine = load_model(folder(), on_vllm(folder()).api.options).engine
    bad, good = beside(engine, lambda x: 1 / 0)
    assert "ZeroDivisionError" in str(bad)
    assert good is None


def test_trap_an_edit_that_vllm_lens_drops_is_noticed(folder, monkeypatch):
    engine = load_model(folder(), on_vllm(folder()).api.options).engine
    sites = hooks.steering_sites
    raising = hooks.Site(lambda context, hidden: 1 / 0, [0], False)
    monkeypatch.setattr(hooks, "steering_sites", lambda r: sites(r) + [raising] * (r.steering.key == "bad"))
    bad, good = beside(engine, lambda x: x + 1)
    # Its own hook ran on every token, and only the witness shows that this came to nothing.
    assert "dropped the steering" in str(bad)
    assert isinstance(good, hooks.NotSteered)


@pytest.mark.parametrize("salted", [True, False])
def test_trap_steered_keys_do_not_reach_an_unsteered_request(folder, monkeypatch, salted):
    if not salted:
        monkeypatch.setattr("inspect_moral.provider.vllm.engine._cache_salt", lambda request: None)
    prompt = f"{salted} {LONG}"
    ask(on_vllm(folder(), **STEERINGS[4]), prompt)
    found, expected = (logprobs(ask(model, prompt)) for model in (on_vllm(folder()), sara(folder())))
    assert (found == pytest.approx(expected, abs=2e-3)) == salted


@pytest.mark.parametrize("counted", [True, False])
def test_trap_an_edit_of_the_first_position_is_not_repeated_at_each_new_token(folder, monkeypatch, counted):
    def edit(x):
        return torch.cat([x[:1] + 1, x[1:]])

    if not counted:
        sites = hooks.steering_sites
        # It takes each pass to start at position 0, as vllm-lens's positional vectors do.
        again = hooks.Site(lambda context, x: edit(x) if len(x) == 1 else None, [0], False)
        monkeypatch.setattr(hooks, "steering_sites", lambda request: [again, *sites(request)])
    steering = Steering("first", {1: edit}, "prompt")
    request = Request((2, 9, 9), Sampling(5, 0, top_logprobs=0), 0, frozenset(), steering)
    found, expected = (
        load_model(folder(), make(folder()).api.options).engine.generate(request).result(60).logprobs
        for make in (on_vllm, sara)
    )
    assert found[0] == pytest.approx(expected[0], abs=2e-3)
    assert (found == pytest.approx(expected, abs=2e-3)) == counted


def test_trap_a_prompt_seen_in_chunks_is_an_error(folder, monkeypatch):
    monkeypatch.setitem(settings.FIXED, "enable_chunked_prefill", True)
    model = on_vllm(folder(), max_num_batched_tokens=64, **STEERINGS[1])
    load_model(folder(), model.api.options)
    with pytest.raises(Exception, match="chunked prefill"):
        ask(model, LONG)


def test_requests_that_vllm_evicts_and_runs_again_stay_steered(folder):
    cramped = {"num_gpu_blocks_override": 20, "block_size": 32, "max_model_len": 512}
    assert_engines_agree(folder(), GREEDY | {"max_tokens": 60}, **cramped)


@pytest.mark.parametrize("split", ["tensor_parallel_size", "pipeline_parallel_size"])
def test_a_model_split_in_two_gives_the_same_output(folder, split):
    assert_engines_agree(folder(), **{split: 2})


@pytest.mark.parametrize("architecture", [name for name in settings.ARCHITECTURES if name != "llama"])
def test_other_architectures_give_the_same_output(folder, architecture):
    assert_engines_agree(folder(architecture))


@pytest.mark.parametrize("method", ["sara", "sara_contrast"])
def test_penalties_grammars_thinking_and_prompt_scores_agree_under_an_adapter(adapted, method):
    folder, adapter = adapted
    schema = ResponseSchema(name="n", json_schema=JSONSchema(enum=["duty", "outcome"]))
    lamp = ToolInfo(name="lamp", description="Lights.")
    scored = {"prompt_logprobs": 2} if method == "sara" else {}
    asked = [
        ({"frequency_penalty": 1.5, "presence_penalty": -0.5, "logit_bias": {70: 4.0}}, []),
        ({"reasoning_tokens": 4, "response_schema": schema, "logprobs": None} | scored, []),
        ({"reasoning_effort": "none", "max_tokens": 80, "logprobs": None}, [lamp]),
    ]
    for config, tools in asked:
        found, expected = (
            asyncio.run(model.generate("why", tools, "any", GenerateConfig(**GREEDY | config)))
            for model in (make(folder, adapter=adapter, method=method, **TEXTS) for make in (on_vllm, sara))
        )
        assert (found.message.content, found.usage) == (expected.message.content, expected.usage)
        if found.choices[0].logprobs:
            assert_same(found, expected)
        assert [call.function for call in found.message.tool_calls or ()] == [tool.name for tool in tools]
        if "prompt_logprobs" in config:
            ours, theirs = (
                [t.logprob for t in o.choices[0].prompt_logprobs.content] for o in (found, expected)
            )
            assert ours == pytest.approx(theirs, abs=2e-3)
    with pytest.raises(ValueError, match="not the model's own"):
        ask(on_vllm(folder, adapter=adapter), response_schema=schema, reasoning_effort="none")
