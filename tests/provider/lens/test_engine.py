"""What the engine asks of transformers, of the device and of the caller's thread."""

import subprocess
import sys
from collections import Counter

import pytest
import torch
from torch.overrides import TorchFunctionMode

from inspect_moral.provider.checkpoint import Checkpoint
from inspect_moral.provider.lens.engine import LensEngine
from inspect_moral.provider.lens.job import Job
from inspect_moral.provider.requests import Passage, Request, Sampling, Steering

WAITS = {"item", "tolist", "__bool__", "__int__", "__float__", "__index__", "nonzero", "cpu", "numpy"}


class Waits(TorchFunctionMode):
    """Counts the calls that would wait for a GPU."""

    def __init__(self):
        super().__init__()
        self.calls = Counter()

    def __torch_function__(self, function, types, args=(), kwargs=None):
        self.calls.update({function.__name__} & WAITS)
        return function(*args, **kwargs or {})


@torch.inference_mode()
def test_a_decode_step_reads_nothing_from_the_device_but_its_tokens(tiny):
    scheduler = LensEngine(Checkpoint(tiny("gemma2")), "cpu", "float32")._scheduler
    steering = Steering("added", {1: lambda x: x + 1}, "tokens")
    for n, sampling in enumerate([Sampling(9), Sampling(9, 0), Sampling(9, 0.7, 0.9, 20)] * 2):
        request = Request((5,) * 70 * (n + 1), sampling, n, frozenset(), steering if n % 2 else None)
        scheduler.inbox.append(Job(request, 80, str))
    while len(scheduler._rows) < 6:
        scheduler.step()
    with Waits() as waits:
        for _ in range(3):
            scheduler.step()
    assert waits.calls == {"tolist": 3}


def test_an_unknown_argument_to_attention_is_an_error(tiny):
    engine = LensEngine(Checkpoint(tiny("llama")), "cpu", "float32")
    attention = engine._runner._network.model.model.layers[1].self_attn
    attention.register_forward_pre_hook(
        lambda _, args, named: (args, named | {"s_aux": 1.0}), with_kwargs=True
    )
    with pytest.raises(NotImplementedError, match="s_aux"):
        next(engine.logits([Passage((5, 6, 7))]))


@pytest.mark.skipif(sys.platform != "linux", reason="only GNU's OpenMP lets one thread end its team")
def test_a_caller_that_has_run_torch_gives_up_its_threads():
    # In a process of its own, where no other thread comes or goes.
    script = """
import psutil, time, torch
from inspect_moral.provider.threads import on_worker
torch.set_num_threads(4)
on_worker(int)()
before = psutil.Process().num_threads()
assert torch.ones(1 << 20).exp().sum() > 0 and psutil.Process().num_threads() == before + 3
on_worker(int)()
while psutil.Process().num_threads() > before:
    time.sleep(0.01)
assert torch.ones(1 << 20).sum() == 1 << 20
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)
