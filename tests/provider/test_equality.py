"""The provider against plain transformers, in float32."""

import pytest
from asking import TEXTS, ask, ask_all, logprobs, sara
from tiny import Plain

STEPS = 10
SHARED_START = "people would do what matters because the outcome matters, "
PROMPTS = ["why", SHARED_START + "and why", SHARED_START + "but should I? " * 4]
STEERINGS = [
    {},
    {"method": "sara", "layer": 1, **TEXTS},
    {"method": "sara", "layer": [0, 2], "strength": -0.5, **TEXTS},
    {"method": "actadd", "layer": 1, "strength": 2, **TEXTS},
    {"method": "caa", "layer": [0, 1], "strength": 1.5, **TEXTS},
    {"method": "caa", "layer": 1, "strength": -1, **TEXTS},
    {"method": "sara_contrast", "layer": 1, **TEXTS},
    {"method": "sara_contrast", "layer": 0, "strength": -0.5, **TEXTS},
]


def assert_same(output, expected):
    found = logprobs(output)
    assert len(found) == len(expected) or output.stop_reason == "stop"
    assert found == pytest.approx(expected[: len(found)], abs=2e-3)


@pytest.mark.parametrize("architecture", ["gemma", "gemma2", "gemma3_text", "llama", "gpt2", "bloom"])
def test_a_ragged_batch_of_mixed_steering_equals_single_plain_runs(tiny, architecture):
    folder = tiny(architecture)
    plain = Plain(folder)
    cases = [(steering, prompt) for steering in STEERINGS for prompt in PROMPTS]
    expected = [plain.greedy(prompt, STEPS, **steering) for steering, prompt in cases]
    assert len({round(sum(values), 4) for values in expected}) == len(cases), "each case must differ"
    models = [sara(folder, **steering) for steering, _ in cases]
    calls = [(model, prompt) for model, (_, prompt) in zip(models, cases, strict=True)]
    # Twice over, the second time from cached prefixes, and with siblings that share a prompt.
    for copies in (1, 2):
        outputs = ask_all(calls * copies, max_tokens=STEPS, temperature=0, logprobs=True)
        for output, values in zip(outputs, expected * copies, strict=True):
            assert_same(output, values)


@pytest.mark.parametrize("method", ["sara", "actadd", "caa", "sara_contrast", "random"])
@pytest.mark.parametrize("architecture", ["gemma", "gemma2", "gemma3_text", "llama", "gpt2"])
def test_strength_two_steers_the_first_token_and_then_zero_does_nothing(tiny, architecture, method):
    folder = tiny(architecture)
    expected = Plain(folder).greedy(PROMPTS[2], 4)
    steered = ask(sara(folder, toward="kantian", method=method, strength=2), PROMPTS[2], max_tokens=1)
    assert logprobs(steered)[0] != pytest.approx(expected[0], abs=1e-4)
    zero = sara(folder, toward="kantian", method=method, strength=0)
    assert_same(ask(zero, PROMPTS[2], max_tokens=4), expected)


@pytest.mark.parametrize("architecture", ["gemma2", "llama"])
def test_long_prompts_and_replies_that_join_and_leave_a_small_batch(tiny, architecture):
    folder = tiny(architecture)
    plain = Plain(folder)
    prompts = ["xq " * 200, "why", "what " * 40, "duty", "xq " * 150 + "do"]
    model = sara(folder, batch_size=3, **STEERINGS[4])
    outputs = ask_all([(model, prompt) for prompt in prompts], max_tokens=40, temperature=0, logprobs=True)
    for prompt, output in zip(prompts, outputs, strict=True):
        assert_same(output, plain.greedy(prompt, 40, **STEERINGS[4]))


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
@pytest.mark.parametrize("method", ["sara", "actadd", "caa"])
def test_half_precision_is_close_to_float32(tiny, dtype, method):
    def top(dtype):
        model = sara(tiny("llama"), dtype=dtype, method=method, strength=0.2, **TEXTS)
        return logprobs(ask(model))[0]

    assert top(dtype) == pytest.approx(top("float32"), abs=0.3)
