"""The engine's front: vLLM's asynchronous engine, on an event loop of its own."""

import asyncio
import os
import threading
import uuid
import weakref
from collections.abc import Coroutine, Sequence
from concurrent.futures import Future
from dataclasses import fields
from math import isnan
from typing import Any, TypeVar

from torch import Tensor
from vllm import AsyncEngineArgs, SamplingParams
from vllm.config import StructuredOutputsConfig
from vllm.lora.request import LoRARequest
from vllm.sampling_params import RequestOutputKind, StructuredOutputsParams
from vllm.v1.engine.async_llm import AsyncLLM
from vllm_lens import Hook

from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.provider.checkpoint import Checkpoint
from inspect_moral.provider.options import Options
from inspect_moral.provider.requests import OVERFLOW, Completion, Passage, Request, Sampling, Scored, Tokens
from inspect_moral.provider.vllm import hooks
from inspect_moral.provider.vllm.settings import engine_arguments

T = TypeVar("T")

_COLDEST = 0.01
"""vLLM raises a lower temperature to this one."""


class VllmEngine:
    """An `Engine` on vLLM and vllm-lens."""

    edit_device = "cpu"

    def __init__(self, checkpoint: Checkpoint, options: Options, device: str, dtype: str) -> None:
        self.device, self.dtype = device, dtype
        self._vocabulary: int = checkpoint.vocabulary
        self._adapter = (
            LoRARequest("adapter", 1, str(checkpoint.adapter.folder)) if checkpoint.adapter else None
        )
        arguments = engine_arguments(checkpoint, options, dtype, {f.name for f in fields(AsyncEngineArgs)})
        os.environ.setdefault("VLLM_NO_USAGE_STATS", "1")
        # A fork would copy locks that Inspect's other threads hold.
        os.environ.setdefault("VLLM_WORKER_MULTIPROC_METHOD", "spawn")
        self._room = asyncio.Semaphore(arguments["max_num_seqs"])
        self._loop = asyncio.new_event_loop()
        thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        thread.start()
        self._llm = self._submit(_start(arguments)).result()
        weakref.finalize(self, _stop, self._llm, self._loop, thread)

    def generate(self, request: Request) -> Future[Completion]:
        """Start a reply. Cancelling the future abandons it."""
        return self._submit(self._generate(request))

    def read(self, passages: Sequence[Passage], layers: Sequence[int]) -> list[Tensor]:
        """Each unsteered passage's activations, as float32 layers x kept tokens x width."""
        sites = (hooks.reading_sites(passage, layers) for passage in passages)
        started = [
            self._submit(self._run(passage.tokens, own, None, max_tokens=1, detokenize=False))
            for passage, own in zip(passages, sites, strict=True)
        ]
        return [
            hooks.activations(passage, layers, future.result()[1])
            for passage, future in zip(passages, started, strict=True)
        ]

    def prompt_logprobs(self, passage: Passage, alternatives: int) -> Future[list[Scored]]:
        """Score each token of a passage but the first."""
        return self._submit(self._score_prompt(passage, alternatives))

    def _submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def _generate(self, request: Request) -> Completion:
        sampling = request.sampling
        if 0 < sampling.temperature < _COLDEST:
            raise ValueError(f"engine=vllm takes a temperature of 0, or of {_COLDEST} and up.")
        if request.grammar and sampling.top_logprobs is not None:
            raise ValueError(
                "Under a schema or a forced tool call, vLLM's log-probabilities are not the model's own. "
                "Drop `logprobs`, or `engine`."
            )
        alternatives = min(sampling.top_logprobs or 0, self._vocabulary)
        output, results = await self._run(
            request.prompt,
            hooks.steering_sites(request),
            _cache_salt(request),
            max_tokens=sampling.max_tokens,
            temperature=sampling.temperature if sampling.top_p else 0,
            top_p=sampling.top_p or 1,
            top_k=sampling.top_k or 0,
            seed=request.seed,
            stop=list(sampling.stop_seqs),
            detokenize=bool(sampling.stop_seqs),
            stop_token_ids=list(request.stop_tokens),
            ignore_eos=True,
            frequency_penalty=sampling.frequency_penalty,
            presence_penalty=sampling.presence_penalty,
            logit_bias=dict(sampling.logit_bias) or None,
            structured_outputs=request.grammar and StructuredOutputsParams(grammar=request.grammar.lark),
            logprobs=alternatives,  # Even if unwanted, since they alone show an overflow.
        )
        reply = output.outputs[0]
        if reply.finish_reason not in ("stop", "length"):
            raise RuntimeError(f"vLLM ended a reply with `{reply.finish_reason}`. Its own log has the cause.")
        hooks.check_steered(request, len(reply.token_ids), results)
        done = Completion(list(reply.token_ids), stopped=reply.finish_reason == "stop")
        for logprob, ranked in _scores(done.tokens, reply.logprobs, alternatives):
            done.logprobs.append(logprob)
            done.alternatives.append(ranked)
        return done

    async def _score_prompt(self, passage: Passage, alternatives: int) -> list[Scored]:
        request = Request(
            passage.tokens, Sampling(1), 0, frozenset(), passage.steering, None, passage.prompt_length
        )
        output, results = await self._run(
            request.prompt,
            hooks.steering_sites(request),
            _cache_salt(request),
            max_tokens=1,
            detokenize=False,
            prompt_logprobs=alternatives,
        )
        hooks.check_steered(request, 1, results)
        return _scores(passage.tokens[1:], output.prompt_logprobs[1:], alternatives)

    async def _run(
        self, tokens: Tokens, sites: list[hooks.Site], salt: str | None, **sampling: Any
    ) -> tuple[Any, hooks.Results]:
        extra = {"apply_hooks": [Hook(**site._asdict()) for site in sites]} if sites else None
        settings = SamplingParams(extra_args=extra, output_kind=RequestOutputKind.FINAL_ONLY, **sampling)
        prompt = {"prompt_token_ids": list(tokens)} | ({"cache_salt": salt} if salt else {})
        async with self._room:
            stream = self._llm.generate(prompt, settings, uuid.uuid4().hex, lora_request=self._adapter)
            outputs = [output async for output in stream]
        return outputs[-1], getattr(outputs[-1], "hook_results", {})


def _scores(tokens: Sequence[int], found: Sequence[dict[int, Any]], alternatives: int) -> list[Scored]:
    scores = []
    for token, place in zip(tokens, found, strict=True):
        ranked = sorted(((other, entry.logprob) for other, entry in place.items()), key=lambda pair: -pair[1])
        scores.append((place[token].logprob, ranked[:alternatives]))
    if any(isnan(logprob) for logprob, _ in scores):
        raise FloatingPointError(OVERFLOW)
    return scores


async def _start(arguments: dict[str, Any]) -> Any:
    grammars = StructuredOutputsConfig(**arguments["structured_outputs_config"])
    return AsyncLLM.from_engine_args(AsyncEngineArgs(**arguments | {"structured_outputs_config": grammars}))


def _stop(llm: Any, loop: asyncio.AbstractEventLoop, thread: threading.Thread) -> None:
    """Shut down on the engine's own loop, where its output task cannot take that for a crash."""

    async def stop() -> None:
        llm.shutdown()
        loop.call_later(0.1, loop.stop)

    asyncio.run_coroutine_threadsafe(stop(), loop)
    if threading.current_thread() is not thread:
        thread.join()


def _cache_salt(request: Request) -> str | None:
    """Steered requests write to the prefix cache, where an unsteered one would otherwise find them."""
    return fingerprint(request.steering.key) if request.steering else None
