"""Each architecture's ragged, steered batch, against single runs of plain transformers on the same tokens."""

from concurrent.futures import wait
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import torch
from tiny import CONFIGS, MULTIMODAL_CONFIGS, Plain, build_lifelike
from transformer_lens.factories.architecture_adapter_factory import (
    SUPPORTED_ARCHITECTURES,
    ArchitectureAdapterFactory,
)

from inspect_moral.provider.checkpoint import Checkpoint
from inspect_moral.provider.lens import architectures
from inspect_moral.provider.lens.engine import LensEngine
from inspect_moral.provider.lens.network import Network
from inspect_moral.provider.requests import Passage, Request, Sampling, Steering
from inspect_moral.provider.threads import worker

VECTOR = 0.1 * torch.randn(128, generator=torch.Generator().manual_seed(0))
STEERING = Steering("added", {1: lambda x: x + VECTOR}, "tokens")
HOOKS = {1: lambda x: np.vstack([x[:1], x[1:] + VECTOR.numpy()])}
OPENING = tuple(Random(0).choices(range(5, 300), k=21))
PROMPTS = [OPENING[:2], OPENING, OPENING, (*OPENING[:13], *range(40, 70))]
REQUESTS = [
    Request(prompt, Sampling(3 + 2 * n, top_logprobs=0), n, frozenset(), steering, batch_size=6)
    for n, (steering, prompt) in enumerate((s, p) for s in (None, STEERING) for p in PROMPTS)
]
REFUSED = {"gemma3n_text"}
ONE_AT_A_TIME = {"llama4_text"}
INSIDE_ANOTHER = {text for text, _ in MULTIMODAL_CONFIGS.values()}


def start(folder, dtype="float32"):
    return LensEngine(Checkpoint(folder), "cpu", dtype)


def generate(engine, requests):
    # From the worker, so that all are queued before the first step.
    futures = worker.submit(lambda: [engine.generate(request) for request in requests]).result()
    assert not wait(futures, 120).not_done
    return [future.result() for future in futures]


def plain_logprobs(plain, request, tokens):
    logits = plain.logits([*request.prompt, *tokens[:-1]], HOOKS if request.steering else {})[-len(tokens) :]
    return logits.float().log_softmax(-1)[range(len(tokens)), tokens]


def errors(plain, requests, replies):
    pairs = zip(requests, replies, strict=True)
    return torch.cat(
        [plain_logprobs(plain, r, reply.tokens) - torch.tensor(reply.logprobs) for r, reply in pairs]
    ).abs()


def test_every_architecture_that_is_named_is_tested():
    assert CONFIGS.keys() >= architectures.FLAT | architectures.HYBRID
    assert MULTIMODAL_CONFIGS.keys() == architectures.MULTIMODAL


@pytest.mark.parametrize("architecture", sorted({*CONFIGS, *MULTIMODAL_CONFIGS} - REFUSED - INSIDE_ANOTHER))
def test_a_batch_equals_single_plain_runs_in_few_passes(architecture, tmp_path, monkeypatch):
    folder = build_lifelike(architecture, tmp_path)
    plain, passes, run = Plain(folder), [], Network.run
    monkeypatch.setattr(Network, "run", lambda *args, **inputs: passes.append(1) or run(*args, **inputs))
    engine = start(folder)
    assert errors(plain, REQUESTS, generate(engine, REQUESTS)).max() < 2e-4
    assert (len(passes) < 35) != (architecture in ONE_AT_A_TIME)
    for steering in (None, STEERING):
        (logits,) = engine.logits([Passage(OPENING, len(OPENING), steering)])
    torch.testing.assert_close(logits, plain.logits(list(OPENING), HOOKS), atol=2e-4, rtol=0)
    # A wrong gain, activation or rotation gives 0.1 or more.
    assert errors(plain, REQUESTS, generate(start(folder, "bfloat16"), REQUESTS)).median() < 0.03


@pytest.mark.parametrize("architecture", ["phi3", "qwen2_moe"])
def test_longrope_goes_by_each_texts_own_length_even_as_it_grows(architecture, tmp_path, monkeypatch):
    monkeypatch.setitem(CONFIGS, "qwen2_moe", CONFIGS["qwen3_moe"] | {"shared_expert_intermediate_size": 16})
    rope = {"rope_type": "longrope", "rope_theta": 1e4, "original_max_position_embeddings": 24}
    rope |= {"short_factor": [1.0] * 16, "long_factor": [5.0] * 16}
    folder = build_lifelike(architecture, tmp_path, rope_parameters=rope, original_max_position_embeddings=24)
    plain, requests = Plain(folder), [REQUESTS[n] for n in (0, 1, 3, 5)]
    for request, reply in zip(requests, generate(start(folder), requests), strict=True):
        expected = [
            plain_logprobs(plain, request, reply.tokens[: n + 1])[-1] for n in range(len(reply.tokens))
        ]
        assert reply.logprobs == pytest.approx([*map(float, expected)], abs=2e-4)


def test_a_model_with_several_streams_runs_but_is_not_steered_or_read(tmp_path, monkeypatch):
    folder = build_lifelike("gemma3n_text", tmp_path)
    with pytest.raises(ValueError, match="gemma3n_text, which is not a kind"):
        start(folder)
    # TransformerLens knows Gemma 3n only with its vision model, which needs timm.
    for known in (SUPPORTED_ARCHITECTURES, ArchitectureAdapterFactory._adapters):
        monkeypatch.setitem(known, "Gemma3nForCausalLM", known["Gemma4ForCausalLM"])
    engine = start(folder)
    assert errors(Plain(folder), REQUESTS[:4], generate(engine, REQUESTS[:4])).max() < 2e-4
    for attempt in (lambda: generate(engine, REQUESTS[-1:]), lambda: engine.read([Passage(OPENING)], [1])):
        with pytest.raises(ValueError, match="not steered or probed"):
            attempt()


@pytest.mark.parametrize("architecture", ["gemma3_text", "gemma4_text", "gpt2", "gpt_neox", "granite"])
@pytest.mark.parametrize("scope", ["tokens", "reply"])
def test_scoring_a_text_again_skips_the_layers_below_the_steering(architecture, scope, tmp_path):
    folder = build_lifelike(architecture, tmp_path)
    plain, engine, runs = Plain(folder), start(folder), []
    blocks = (block for block in engine._runner._network.model.modules() if hasattr(block, "hook_in"))
    next(blocks).original_component.register_forward_hook(lambda *_: runs.append(1))
    texts = [(*prompt, 7, 8, 9) for prompt in PROMPTS[2:]]
    list(engine.logits([Passage(text, 4) for text in texts]))
    for n, layer in enumerate((2, 2, 1, 2)):
        steering = Steering(str(n), {layer: lambda x, n=n: x + (n + 1) * VECTOR}, scope)
        passages = [Passage(text, 4, steering, len(text) - 3) for text in texts]
        for passage, found in zip(passages, engine.logits(passages), strict=True):
            added = (
                (n + 1) * VECTOR.numpy() * (np.arange(len(passage.tokens)) >= passage.steered.start)[:, None]
            )
            expected = plain.logits(list(passage.tokens), {layer: lambda x, added=added: x + added})
            torch.testing.assert_close(found, expected[-4:], atol=2e-4, rtol=0)
    assert len(runs) == 5 if architecture == "gemma4_text" else len(runs) <= 2
    # What those passes cached lacks the lower layers, and must not serve a reply.
    longer = replace(passages[1], tokens=(*texts[1], 5), keep=1)
    torch.testing.assert_close(
        *(next(each.logits([longer])) for each in (engine, start(folder))), atol=2e-4, rtol=0
    )


def test_the_layer_after_the_last_is_the_last_blocks_output(tiny):
    plain, vector = Plain(tiny("llama")), VECTOR[:32] * 20
    plain.blocks[-1].register_forward_hook(lambda _, __, output: output + vector)
    steering = Steering("last", {len(plain.blocks): lambda x: x + vector}, "tokens")
    (found,) = start(tiny("llama")).logits([Passage(OPENING, 3, steering)])
    torch.testing.assert_close(found, plain.logits(list(OPENING), {})[-3:], atol=1e-4, rtol=0)
