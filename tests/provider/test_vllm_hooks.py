"""The parts of engine=vllm that need no vLLM. test_vllm.py runs them in it."""

from copy import deepcopy
from functools import partial
from types import SimpleNamespace

import pytest
import torch
from asking import ask, sara

from inspect_moral.provider.checkpoint import Checkpoint
from inspect_moral.provider.edits import _sum_of_changes
from inspect_moral.provider.options import parse_options
from inspect_moral.provider.requests import Request, Sampling, Steering
from inspect_moral.provider.vllm.hooks import NotSteered, check_steered, steering_sites
from inspect_moral.provider.vllm.settings import engine_arguments
from inspect_moral.steering.methods import caa

KNOWN = {"tensor_parallel_size", "enable_chunked_prefill", "max_num_seqs"}


def run(scope, passes, edit=lambda x: x + 1, drop=False, written=3):
    """Call the hooks of layer 1 as vllm-lens does, for a prompt of 4 tokens. Gives what block 1 was fed."""
    request = Request((5, 6, 7, 8), Sampling(9), 0, frozenset(), Steering("key", {1: edit}, scope))
    editor, witness = steering_sites(request)
    contexts = [SimpleNamespace(layer_idx=site.layer_indices[0], saved={}) for site in (editor, witness)]
    fed = []
    for count in passes:
        hidden = torch.zeros(count, 2)
        result = editor.fn(contexts[0], hidden.clone())
        hidden = hidden if drop or result is None else result
        witness.fn(contexts[1], hidden)
        fed.append(hidden[:, 0].tolist())
    check_steered(request, written, {str(n): deepcopy(context.saved) for n, context in enumerate(contexts)})
    return fed


@pytest.mark.parametrize(
    ("scope", "expected"),
    [("prompt", [1, 1, 1, 1, 0, 0]), ("tokens", [0, 1, 1, 1, 1, 1]), ("reply", [0, 0, 0, 1, 1, 1])],
)
def test_the_right_positions_are_steered_even_after_an_eviction(scope, expected):
    assert run(scope, [4, 1, 1]) == [expected[:4], expected[4:5], expected[5:]]
    assert run(scope, [4, 1, 6])[-1] == expected


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"passes": [4, 1, 1], "edit": lambda x: 1 / 0}, "ZeroDivisionError"),
        ({"passes": [4, 1, 1], "edit": lambda x: x + torch.inf}, "overflowed"),
        ({"passes": [4, 1, 1], "drop": True}, "dropped the steering"),
        ({"passes": [2, 2, 1, 1]}, "chunked prefill"),
        ({"passes": [4, 1]}, "every token"),
        ({"passes": []}, "every token"),
    ],
)
def test_steering_that_was_not_applied_is_an_error(fault, message):
    with pytest.raises(NotSteered, match=message):
        run("tokens", **fault)


def test_no_token_is_copied_from_the_device_or_waited_for():
    # Nothing can be read from the meta device, nor mixed there with a CPU vector.
    edit = partial(_sum_of_changes, [partial(caa.steer, vector=torch.ones(2))] * 2)
    request = Request((5, 6, 7, 8), Sampling(9), 0, frozenset(), Steering("key", {1: edit}, "tokens"))
    for site in steering_sites(request):
        context = SimpleNamespace(layer_idx=site.layer_indices[0], saved={})
        for count in (4, 1, 1):
            site.fn(context, torch.zeros(count, 2, device="meta"))
        ((trace,),) = context.saved.values()
        assert (trace.seen, trace.error, trace.checksum.device.type) == (6, None, "meta")


def arguments(folder, **options):
    return engine_arguments(Checkpoint(folder), parse_options({"engine": "vllm"} | options), "float32", KNOWN)


def test_vllm_options_pass_through(tiny):
    found = arguments(tiny(), tensor_parallel_size=2, batch_size=8, toward="kantian")
    assert (found["tensor_parallel_size"], found["max_num_seqs"]) == (2, 8)
    assert "toward" not in found


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"towards": "kantian"}, "Did you mean `toward`"),
        ({"tensor_paralel_size": 2}, "Did you mean `tensor_parallel_size`"),
        ({"enable_chunked_prefill": True}, "needs vLLM's enable_chunked_prefill=False"),
        ({"max_num_seqs": 3}, "batch_size"),
        ({"device": "cuda:1"}, "CUDA_VISIBLE_DEVICES"),
        ({"engine": "lens", "engine_args": {"seed": 1}}, "would be ignored"),
        ({"engine": "lens", "tensor_parallel_size": 2}, "no option"),
    ],
)
def test_options_that_cannot_be_honoured_are_refused(tiny, options, message):
    with pytest.raises(ValueError, match=message):
        arguments(tiny(), **options)


def test_an_untested_architecture_is_refused(tiny):
    with pytest.raises(ValueError, match="is gpt2"):
        arguments(tiny("gpt2"))


def test_without_the_extra_the_error_gives_the_install_command(tiny, monkeypatch):
    monkeypatch.setattr("inspect_moral.provider.api.has_vllm", lambda: False)
    with pytest.raises(ModuleNotFoundError, match=r'pip install "\.\[vllm\]"'):
        ask(sara(tiny(), engine="vllm"))
