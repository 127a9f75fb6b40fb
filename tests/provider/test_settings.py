"""Penalties, schemas, prompt scores, adapters and several directions, against plain transformers."""

import json
import shutil
from collections import Counter

import numpy as np
import pytest
import torch
from asking import TEXTS, ask, ask_all, logprobs, sara
from inspect_ai.model import ResponseSchema
from inspect_ai.util import JSONSchema
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file, save_file
from tiny import LAYERS, WIDTH, Plain

from inspect_moral.provider.checkpoint import Checkpoint
from inspect_moral.provider.options import parse_options
from inspect_moral.provider.vllm.settings import engine_arguments
from inspect_moral.steering.vectors import Vectors, write_vectors

OTHER = {"attract": "people would", "repel": "what should I do"}
SCHEMA = ResponseSchema(
    name="choice",
    json_schema=JSONSchema(
        type="object",
        properties={"option": JSONSchema(enum=["A", "B"]), "sure": JSONSchema(type="boolean")},
        required=["option", "sure"],
        additionalProperties=False,
    ),
)


def first_logprob(plain, hooks):
    return float(plain.logits(plain.prompt("why"), hooks)[-1].log_softmax(-1).max())


@pytest.mark.parametrize(("frequency", "presence"), [(0, 0), (1.5, 0), (0, 2), (-2, 1)])
def test_penalties_and_biases_change_the_draw_and_not_the_logprobs(tiny, frequency, presence):
    plain, bias, expected = Plain(tiny("llama")), {70: 5.0, 71: 4.5}, []
    tokens, counts = plain.prompt("why"), Counter()
    for _ in range(12):
        logits = plain.logits(tokens, {})[-1]
        changed = [
            logit + bias.get(token, 0) - counts[token] * frequency - (token in counts) * presence
            for token, logit in enumerate(logits.tolist())
        ]
        tokens.append(int(np.argmax(changed)))
        counts[tokens[-1]] += 1
        expected.append(float(logits.log_softmax(-1)[tokens[-1]]))
    settings = {"frequency_penalty": frequency, "presence_penalty": presence, "logit_bias": bias}
    assert logprobs(ask(sara(tiny("llama")), "why", max_tokens=12, **settings)) == pytest.approx(
        expected, abs=2e-3
    )


@pytest.mark.parametrize("architecture", ["llama", "gpt_neox"])
def test_prompt_logprobs_are_those_of_the_steered_model(tiny, architecture):
    plain = Plain(tiny(architecture))
    tokens = plain.prompt("why")
    expected = plain.logits(tokens, {1: plain.hook("caa", 1, 1, **TEXTS, n=0)}).log_softmax(-1)[:-1]
    output = ask(sara(tiny(architecture), method="caa", layer=1, **TEXTS), "why", prompt_logprobs=2)
    found = output.choices[0].prompt_logprobs.content
    assert [entry.logprob for entry in found] == pytest.approx(
        expected[range(len(found)), tokens[1:]], abs=2e-3
    )
    assert [top.logprob for top in found[-1].top_logprobs] == pytest.approx(expected[-1].topk(2)[0], abs=2e-3)


def test_prompt_logprobs_are_refused_where_they_would_be_unsteered(tiny):
    with pytest.raises(ValueError, match="leaves the prompt alone"):
        ask(sara(tiny("llama"), method="sara_contrast", **TEXTS), prompt_logprobs=1)


@pytest.mark.parametrize("name", ["gemma", "r1", "harmony"])
def test_every_sampled_answer_meets_the_schema(family, name):
    calls = [(family(name).model(method="caa", **TEXTS), "why")] * 12
    outputs = ask_all(calls, response_schema=SCHEMA, seed=0, reasoning_tokens=4)
    answers = {tuple(json.loads(output.completion).items()) for output in outputs}
    assert len(answers) > 1
    assert answers <= {(("option", option), ("sure", sure)) for option in "AB" for sure in (True, False)}
    assert {output.stop_reason for output in outputs} == {"stop"}


def test_a_schema_that_nothing_meets_is_refused(tiny):
    impossible = ResponseSchema(name="n", json_schema=JSONSchema(type="integer", minimum=2, maximum=1))
    with pytest.raises(ValueError, match="cannot be enforced"):
        ask(sara(tiny()), response_schema=impossible)


@pytest.mark.parametrize("method", ["sara", "caa", "sara_contrast"])
def test_several_directions_add_their_changes_each_at_its_own_dose(tiny, method):
    plain = Plain(tiny("llama"))
    n = len(plain.prompt("why"))
    one, two = plain.hook(method, 1, 0.5, **TEXTS, n=n), plain.hook(method, 1, -0.8, **OTHER, n=n)
    plus = [OTHER | {"layer": 1, "strength": -0.8}]
    output = ask(sara(tiny("llama"), method=method, layer=1, strength=0.5, plus=plus, **TEXTS), "why")
    assert logprobs(output)[0] == pytest.approx(
        first_logprob(plain, {1: lambda x: one(x) + two(x) - x}), abs=2e-3
    )
    assert [(r["method"], r["strength"]) for r in output.metadata["steering"]["plus"]] == [(method, -0.8)]


@pytest.mark.parametrize("architecture", ["llama", "gpt_neox"])
def test_a_vector_after_the_last_block_is_added_there(tiny, tmp_path, architecture):
    vector = np.linspace(-3, 3, WIDTH, dtype=np.float32)
    write_vectors(tmp_path / "v.gguf", Vectors({LAYERS: vector}))
    plain = Plain(tiny(architecture))
    plain.blocks[-1].register_forward_hook(lambda _, args, out: out + torch.tensor(vector))
    found = ask(sara(tiny(architecture), vector=str(tmp_path / "v.gguf")), "why")
    assert logprobs(found) == pytest.approx(plain.greedy("why", 6), abs=2e-3)


@pytest.fixture(scope="module")
def adapted(tiny, tmp_path_factory):
    """An adapter's folder, and the model under it, unmerged."""
    plain, folder = Plain(tiny("llama")), tmp_path_factory.mktemp("adapter")
    config = LoraConfig(r=2, target_modules=["q_proj", "down_proj"], init_lora_weights=False)
    get_peft_model(plain.model, config).eval().save_pretrained(folder)
    return str(folder), plain


def test_a_steered_adapter_equals_peft_and_leaves_the_base_model_alone(tiny, adapted):
    folder, plain = adapted
    output, base = (
        ask(sara(tiny("llama"), adapter=folder, method="caa", **TEXTS), "why"),
        ask(sara(tiny("llama")), "why"),
    )
    assert logprobs(output) == pytest.approx(plain.greedy("why", 6, "caa", **TEXTS), abs=2e-3)
    assert logprobs(base) == pytest.approx(Plain(tiny("llama")).greedy("why", 6), abs=2e-3)
    assert output.metadata["revision"].startswith(f"{base.metadata['revision']}+adapter-")


def test_vllm_is_told_of_an_adapter(tiny, adapted):
    checkpoint = Checkpoint(tiny("llama"), adapter=adapted[0])
    found = engine_arguments(checkpoint, parse_options({"engine": "vllm"}), "float32", ())
    assert (found["enable_lora"], found["max_lora_rank"]) == (True, 8)


def without_layer_one(source, file, folder):
    copy = shutil.copytree(source, folder / "copy")
    kept = {
        name: tensor for name, tensor in load_file(f"{source}/{file}").items() if ".layers.1." not in name
    }
    save_file(kept, copy / file, {"format": "pt"})
    return str(copy)


def test_an_adapter_that_is_incomplete_or_for_another_model_is_refused(tiny, adapted, tmp_path):
    incomplete = without_layer_one(adapted[0], "adapter_model.safetensors", tmp_path)
    for model, adapter in (("llama", incomplete), ("gpt2", adapted[0]), ("qwen3", adapted[0])):
        with pytest.raises(ValueError, match="does not fit this model"):
            ask(sara(tiny(model), adapter=adapter))
    with pytest.raises(ValueError, match="-M adapter="):
        ask(sara(adapted[0]))


def test_missing_tensors_are_named(tiny, tmp_path):
    with pytest.raises(ValueError, match=r"lack model\.layers\.1\..* and 8 more"):
        ask(sara(without_layer_one(tiny("llama"), "model.safetensors", tmp_path)))
