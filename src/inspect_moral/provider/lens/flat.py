"""The fast runner: all rows in one pass, with prompts computed, stored and read once."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from inspect_moral.provider.hardware import free_memory
from inspect_moral.provider.lens import attention, fused_attention
from inspect_moral.provider.lens.network import Network, Pass
from inspect_moral.provider.lens.pieces import Layout
from inspect_moral.provider.lens.prefixes import Prefilled, PrefixCache
from inspect_moral.provider.lens.streams import Ending, StreamCache
from inspect_moral.provider.lens.torch_attention import TorchAttention
from inspect_moral.provider.requests import Passage, Steering

CACHED_PROMPT_TOKENS = 4_096
CACHED_STREAM_TOKENS = 2_048
CACHED_READ_TOKENS = 512
"""Texts that are read share their opening and little else."""


class FlatRunner:
    """A `Runner` that lays the tokens of all its rows end to end, with no padding."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.longest_short = network.longest_short
        network.model.config._attn_implementation = attention.NAME
        self._layout = layout = Layout.of(network.config, network.dtype, network.device)
        self._attention: attention.Attention
        if fused_attention.supports(layout):
            self._attention = fused_attention.FusedAttention(layout)
        else:
            # Qwen 2's queries and keys are so large that their products lose all meaning in 16 bits.
            precise = network.config.model_type == "qwen2"
            self._attention = TorchAttention(layout, torch.float32 if precise else network.dtype)
        free = free_memory(network.device)
        room = free // 8 // layout.token_bytes
        self._prompts = PrefixCache(min(room, CACHED_PROMPT_TOKENS))
        self._readings = PrefixCache(min(room, CACHED_READ_TOKENS))
        # Gemma 4's later layers read the keys of earlier ones, which therefore cannot be skipped.
        self._can_skip = not getattr(network.config, "num_kv_shared_layers", 0)
        stream_bytes = len(layout.shapes) * network.config.hidden_size * network.dtype.itemsize
        self._streams = StreamCache(min(free // 16 // stream_bytes, CACHED_STREAM_TOKENS))

    def prefill(
        self, passages: Sequence[Passage], read: tuple[int, ...] = (), abandoned: Callable[[], bool] = bool
    ) -> list[tuple[Tensor, Any]]:
        new_pass, last = partial(Pass, read=read, abandoned=abandoned), len(self._layout.shapes) - 1
        if read or not self._can_skip or any(passage.keep == 1 for passage in passages):
            return self._prefill(passages, new_pass())
        # Given replies are being scored. The search for a dose does that again and again.
        steered = [layer for passage in passages if passage.steering for layer in passage.steering.edits]
        lowest = min([*steered, last])
        skipping = self._prefill(passages, new_pass(first_layer=lowest)) if steered and lowest else []
        return skipping or self._prefill(passages, new_pass(noted=range(1, lowest + 1)))

    def _prefill(self, passages: Sequence[Passage], forward: Pass) -> list[tuple[Tensor, Any]]:
        """Gives nothing if the input of the pass's first layer is not known."""
        cache = self._readings if forward.read else self._prompts
        layers = range(forward.first_layer, max(forward.read, default=len(self._layout.shapes)))
        entries: list[Prefilled] = []
        fresh: dict[Prefilled, range] = {}
        endings: list[Ending] = []
        try:
            for passage in passages:
                entry, skipped = self._look_up(cache, passage, layers)
                entries.append(entry)
                if skipped < len(passage.tokens):
                    fresh[entry] = forward.add_passage(passage, skipped)
                    endings.append((passage.tokens, len(passage.tokens) - skipped))
            if forward.first_layer:
                if (stream := self._streams.get(endings, forward.first_layer)) is None:
                    cache.discard(list(fresh))
                    return []
                forward.inputs[forward.first_layer] = stream
            results = self._run_prompts(forward, fresh) if fresh else {}
        except BaseException:
            cache.discard(list(fresh))
            raise
        if forward.noted:
            self._streams.add(endings, forward.inputs)
        return [(results.get(entry, entry.logits), entry) for entry in entries]  # type: ignore[misc]

    def _look_up(self, cache: PrefixCache, passage: Passage, layers: range) -> tuple[Prefilled, int]:
        """An entry for the passage, and how many of its tokens are there already."""
        entry = Prefilled(passage, layers, len(passage.tokens) > (self.longest_short or 0))
        if passage.keep == 1 and (same := cache.same(entry)) and same.logits is not None:
            return same, entry.length
        source, shared = cache.longest(entry)
        skipped = min(shared, entry.length - passage.keep)
        own = self._layout.new_pieces(1, entry.length - skipped, layers.stop)
        entry.pieces = [*(source.first(skipped) if source else []), *own]
        cache.add(entry)
        return entry, skipped

    def _run_prompts(self, forward: Pass, kept: dict[Prefilled, range]) -> dict[Prefilled, Tensor]:
        keep = [place for places in kept.values() for place in places]
        output = self._network.run(
            forward, keep, use_cache=False, attend=self._attention.for_prompts(list(kept))
        )
        results = dict(
            zip(kept, output.split([len(places) for places in kept.values()], dim=-2), strict=True)
        )
        if not forward.read:
            for entry, logits in results.items():
                entry.logits = logits[-1:].clone()
        return results

    def add(self, state: Prefilled) -> None:
        self._attention.add(state)

    def remove(self, row: int) -> None:
        self._attention.remove(row)

    def clear(self) -> None:
        self._attention.clear()

    def decode(self, tokens: list[int], steerings: list[Steering | None]) -> Tensor:
        rows, positions, attend = self._attention.next_step()
        forward = Pass.of_replies(
            [tokens[row] for row in rows], positions, [steerings[row] for row in rows], self._network.device
        )
        places = sorted(range(len(rows)), key=rows.__getitem__)
        return self._network.run(forward, places, use_cache=False, attend=attend)

    def memory(self, prompts: Sequence[tuple[int, int]], reply_tokens: int) -> int:
        return self._attention.tokens_held(prompts, reply_tokens) * self._layout.token_bytes
