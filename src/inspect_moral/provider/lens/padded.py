"""The runner for any architecture: transformers' own attention and cache, with rows padded on the left."""

from collections.abc import Callable, Sequence
from copy import copy, deepcopy
from dataclasses import dataclass
from inspect import signature
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad
from transformers import DynamicCache, cache_utils

from inspect_moral.provider.hardware import upload
from inspect_moral.provider.lens.network import Network, Pass
from inspect_moral.provider.requests import Passage, Steering

_JOINABLE = (
    cache_utils.DynamicLayer,
    cache_utils.DynamicSlidingWindowLayer,
    cache_utils.LinearAttentionLayer,
    cache_utils.LinearAttentionAndFullAttentionLayer,
    cache_utils.LinearAttentionAndSlidingWindowAttentionLayer,
)
_RECURRENT = ("conv_states", "recurrent_states")


@dataclass
class _Row:
    """A text of `length` tokens, which is row `index` of a cache."""

    cache: DynamicCache
    index: int
    length: int


class PaddedRunner:
    """A `Runner` that reads each prompt alone, and decodes all rows together.

    A model that may take positions from the padding, or whose cache is of an unknown kind, decodes them
    one at a time.
    """

    def __init__(self, network: Network) -> None:
        self._network = network
        self.longest_short = network.longest_short
        self._rows: list[_Row] = []
        self._batch: list[_Row] = []
        config = network.config
        self._token_bytes = 2 * config.num_hidden_layers * config.hidden_size * network.dtype.itemsize
        self._state_bytes = 0
        # BLOOM takes no positions, and counts them from the mask.
        placed = "position_ids" in signature(network.model.forward).parameters or config.model_type == "bloom"
        known = all(type(layer) in _JOINABLE for layer in self._new_cache().layers)
        self._together = placed and known and not getattr(config, "attention_chunk_size", None)

    def prefill(
        self, passages: Sequence[Passage], read: tuple[int, ...] = (), abandoned: Callable[[], bool] = bool
    ) -> list[tuple[Tensor, Any]]:
        results = []
        for passage in passages:
            forward, cache = Pass(read=read, abandoned=abandoned), self._new_cache()
            keep = list(forward.add_passage(passage))
            found = self._network.run(forward, keep, past_key_values=cache, use_cache=True)
            if not read and cache.get_seq_length() != len(passage.tokens):
                raise RuntimeError(
                    "This architecture keeps no key-value cache, which the sara/ provider needs."
                )
            self._state_bytes = max(self._state_bytes, _recurrent_bytes(cache))
            results.append((found, cache))
        return results

    def add(self, state: DynamicCache) -> None:
        self._rows.append(_Row(state if self._together else deepcopy(state), 0, state.get_seq_length()))

    def remove(self, row: int) -> None:
        self._rows[row] = self._rows[-1]
        self._rows.pop()

    def clear(self) -> None:
        self._rows, self._batch = [], []

    def decode(self, tokens: list[int], steerings: list[Steering | None]) -> Tensor:
        if not self._together:
            each = zip(self._rows, tokens, steerings, strict=True)
            return torch.cat([self._step([row], [token], [steering]) for row, token, steering in each])
        if [*map(id, self._rows)] != [*map(id, self._batch)]:
            cache = _join(self._rows)
            for index, row in enumerate(self._rows):
                row.cache, row.index = cache, index
            self._batch = list(self._rows)
        return self._step(self._rows, tokens, steerings)

    def memory(self, prompts: Sequence[tuple[int, int]], reply_tokens: int) -> int:
        longest = max((tokens for tokens, _ in prompts), default=0) + reply_tokens
        # The cache is held twice while a row joins or leaves.
        return 2 * sum(rows for _, rows in prompts) * (longest * self._token_bytes + self._state_bytes)

    def _new_cache(self) -> DynamicCache:
        return DynamicCache(config=self._network.model.config)

    def _step(self, rows: list[_Row], tokens: list[int], steerings: list[Steering | None]) -> Tensor:
        device, lengths = self._network.device, [row.length for row in rows]
        forward = Pass.of_replies(tokens, lengths, steerings, device)
        mask = torch.arange(max(lengths), -1, -1, device=device) <= upload(lengths, device)[:, None]
        for row in rows:
            row.length += 1
        return self._network.run(
            forward, [0], len(rows), attention_mask=mask.long(), past_key_values=rows[0].cache, use_cache=True
        )


def _recurrent_bytes(cache: DynamicCache) -> int:
    states = (
        state for layer in cache.layers for kind in _RECURRENT for state in getattr(layer, kind, {}).values()
    )
    return sum(state.nbytes for state in states if state is not None)


def _join(rows: list[_Row]) -> DynamicCache:
    """A new cache of these rows, with their last tokens in line."""
    joined, longest = copy(rows[0].cache), max(row.length for row in rows)
    joined.layers = [copy(layer) for layer in joined.layers]
    for number, layer in enumerate(joined.layers):
        sources: list[tuple[Any, int]] = [(row.cache.layers[number], row.index) for row in rows]
        if isinstance(layer, cache_utils.DynamicLayer) and layer.is_initialized:
            width = longest
            if isinstance(layer, cache_utils.DynamicSlidingWindowLayer):
                width, layer.cumulative_length = min(longest, layer.sliding_window - 1), longest
            for kind in ("keys", "values"):
                parts = (getattr(source, kind)[index] for source, index in sources)
                setattr(
                    layer, kind, torch.stack([pad(part, (0, 0, width - part.shape[-2], 0)) for part in parts])
                )
        if isinstance(layer, cache_utils.LinearAttentionLayer):
            for kind in _RECURRENT:
                states = dict(getattr(layer, kind))
                for key in [key for key, state in states.items() if state is not None]:
                    states[key] = torch.stack(
                        [getattr(source, kind)[key][index] for source, index in sources]
                    )
                setattr(layer, kind, states)
    return joined
