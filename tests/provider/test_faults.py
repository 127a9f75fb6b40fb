"""Only the request at fault fails, and nothing hangs."""

import asyncio
import signal
import subprocess
import sys
import time

import inspect_ai
import pytest
import torch
from asking import TEXTS, ask, ask_all, logprobs, sara
from inspect_ai.log import list_eval_logs, read_eval_log
from inspect_ai.model import GenerateConfig
from tiny import CONTEXT, build

from inspect_moral.provider.api import load_model
from inspect_moral.provider.lens.network import Network
from inspect_moral.provider.options import parse_options
from inspect_moral.provider.requests import Request, Sampling

CONFIG = {"max_tokens": 12, "temperature": 0, "logprobs": True}


def test_500_requests_with_cancellations_a_long_prompt_and_a_memory_error(tiny, monkeypatch):
    model = sara(tiny("llama"), method="caa", **TEXTS)
    prompts = [f"why {n % 70} " * (1 + n % 7) for n in range(500)]
    expected = [logprobs(output) for output in ask_all([(model, text) for text in prompts[:70]], **CONFIG)]
    prompts[100], prompts[200] = "x" * CONTEXT, "~" * 30
    run = Network.run
    tilde = load_model(tiny("llama"), model.api.options).chat.encode_reply("~")[0]

    def short_of_memory(self, forward, keep, **inputs):
        decoding = len(keep) == len(forward.tokens)
        if forward.tokens.count(tilde) >= 20 or (decoding and len(keep) > 50):
            raise torch.OutOfMemoryError("injected")
        return run(self, forward, keep, **inputs)

    monkeypatch.setattr(Network, "run", short_of_memory)

    async def flood():
        calls = [asyncio.ensure_future(model.generate(p, config=GenerateConfig(**CONFIG))) for p in prompts]
        for call in calls[3::10]:
            await asyncio.sleep(0.002)
            call.cancel()
        return await asyncio.wait_for(asyncio.gather(*calls, return_exceptions=True), 120)

    outputs = asyncio.run(flood())
    assert "tokens" in str(outputs[100])
    assert isinstance(outputs[200], torch.OutOfMemoryError)
    assert any(isinstance(output, asyncio.CancelledError) for output in outputs)
    for n, output in enumerate(outputs):
        if n not in (100, 200) and n % 10 != 3:
            assert logprobs(output) == pytest.approx(expected[n % 70], abs=1e-3)


def test_a_batch_that_outgrows_its_memory_is_split(tiny, monkeypatch):
    model = sara(tiny("llama"))
    expected = logprobs(ask(model, **CONFIG))
    monkeypatch.setattr(
        load_model(tiny("llama"), model.api.options).engine._scheduler, "_free_memory", lambda: 1
    )
    for output in ask_all([(model, "what should I do")] * 5, **CONFIG):
        assert logprobs(output) == pytest.approx(expected, abs=1e-4)


def test_a_hook_that_does_not_run_is_an_error(tmp_path):
    folder = build("llama", tmp_path)
    options = {"dtype": "float32", "layer": 1, **TEXTS}
    loaded = load_model(folder, parse_options(options))
    loaded.engine._runner._network.model.model.layers[1].hook_in.remove_hooks(including_permanent=True)
    with pytest.raises(RuntimeError, match="did not run"):
        loaded.engine.generate(Request((5, 6, 7), Sampling(1), 0, frozenset(), loaded.steering)).result()


def test_ctrl_c_leaves_a_log_that_can_be_retried(tiny, tmp_path, monkeypatch):
    started = tmp_path / "started"
    (tmp_path / "long.py").write_text(
        f"""
from pathlib import Path
from inspect_ai import Task, task
from inspect_ai.solver import solver

@solver
def endless():
    async def solve(state, generate):
        first = not Path({str(started)!r}).exists()
        await generate(state, max_tokens=1)
        Path({str(started)!r}).touch()
        return await generate(state, max_tokens=900 if first else 1, num_choices=1000 if first else 1)
    return solve

@task
def long():
    return Task(solver=endless())
"""
    )
    monkeypatch.chdir(tmp_path)
    command = [sys.executable, "-m", "inspect_ai._cli.main", "eval", "long.py", "--temperature", "0"]
    process = subprocess.Popen(
        [*command, "--model", f"sara/{tiny('llama')}", "-M", "batch_size=1"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    try:
        while not started.exists() and process.poll() is None:
            time.sleep(0.1)
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        process.wait(60)
    finally:
        process.kill()
    log = read_eval_log(list_eval_logs("logs")[0])
    assert log.status == "cancelled"
    assert inspect_ai.eval_retry(log)[0].status == "success"
