"""The fast runner: all rows in one pass, with prompts computed, stored and read once."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from transformers import PreTrainedConfig

from inspect_moral.provider.hardware import cpu_has_bfloat16, free_memory, zeros
from inspect_moral.provider.lens import attention
from inspect_moral.provider.lens.cohort import Cohort, cohort_of, tokens_held
from inspect_moral.provider.lens.network import Network, Pass
from inspect_moral.provider.lens.packing import pack_weights
from inspect_moral.provider.lens.prefixes import Prefilled, PrefixCache
from inspect_moral.provider.lens.slab import Slab
from inspect_moral.provider.requests import Passage, Steering

ARCHITECTURES = frozenset(
    {
        "gemma",
        "gemma2",
        "gemma3_text",
        "gpt2",
        "granite",
        "llama",
        "mistral",
        "olmo2",
        "qwen2",
        "qwen3",
        "smollm3",
    }
)
"""Those whose attention is all that mixes tokens. The tests hold each equal to plain transformers."""


def supports(config: PreTrainedConfig) -> bool:
    """Whether this runner gives the model's own answers."""
    # These kinds of rotary embedding depend on the longest position in a pass, and so on the other rows.
    by_length = any(kind in str(getattr(config, "rope_parameters", "")) for kind in ("dynamic", "longrope"))
    both_ways = getattr(config, "use_bidirectional_attention", False)
    return config.model_type in ARCHITECTURES and not by_length and not both_ways


class BatchedRunner:
    """A `Runner` that lays the tokens of all its rows end to end, with no padding."""

    def __init__(self, network: Network) -> None:
        self._network = network
        config = network.model.config
        config._attn_implementation = attention.NAME
        if network.device == "cpu" and network.dtype == torch.bfloat16 and cpu_has_bfloat16():
            pack_weights(network.model)
        self._n_layers: int = config.num_hidden_layers
        self._heads: int = getattr(config, "num_key_value_heads", config.num_attention_heads)
        self._size: int = (
            getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
        )
        self._token_bytes = self._n_layers * 2 * self._heads * self._size * network.dtype.itemsize
        self._prefixes = PrefixCache(free_memory(network.device) // 8 // self._token_bytes)
        self.clear()

    def clear(self) -> None:
        self._cohorts: dict[int, Cohort] = {}

    def prefill(
        self, passages: Sequence[Passage], read: tuple[int, ...] = (), abandoned: Callable[[], bool] = bool
    ) -> list[tuple[Tensor, Any]]:
        plan, depth = Pass(read=read, abandoned=abandoned), max(read, default=self._n_layers)
        entries: list[Prefilled] = []
        fresh: list[Prefilled] = []
        tokens: list[int] = []
        positions: list[int] = []
        kept: list[range] = []
        try:
            for passage in passages:
                entry, skipped = self._look_up(passage, depth)
                entries.append(entry)
                if skipped == len(passage.tokens):
                    continue
                fresh.append(entry)
                plan.steer_passage(passage, len(tokens), skipped)
                tokens += passage.tokens[skipped:]
                positions += range(skipped, len(passage.tokens))
                kept.append(range(len(tokens) - passage.keep, len(tokens)))
            results = self._run_prompts(plan, fresh, tokens, positions, kept) if fresh else {}
        except BaseException:
            self._prefixes.discard(fresh)
            raise
        return [(results.get(entry, entry.logits), entry) for entry in entries]  # type: ignore[misc]

    def _look_up(self, passage: Passage, depth: int) -> tuple[Prefilled, int]:
        """An entry for the passage, and how many of its tokens are there already."""
        entry = Prefilled(passage, depth)
        if passage.keep == 1 and (same := self._prefixes.same(entry)) and same.logits is not None:
            return same, entry.length
        source, shared = self._prefixes.longest(entry)
        skipped = min(shared, entry.length - passage.keep)
        shape = depth, 2, self._heads, len(passage.tokens) - skipped, self._size
        own = zeros(shape, self._network.dtype, self._network.device)
        entry.pieces = [*(source.first(skipped) if source else []), own]
        self._prefixes.add(entry)
        return entry, skipped

    def _run_prompts(
        self, plan: Pass, entries: list[Prefilled], tokens: list[int], positions: list[int], kept: list[range]
    ) -> dict[Prefilled, Tensor]:
        device = self._network.device
        output = self._network.run(
            plan,
            tokens,
            torch.tensor([index for span in kept for index in span], device=device),
            position_ids=torch.tensor([positions], device=device),
            use_cache=False,
            attend=partial(attention.attend_to_prompts, entries),
        )
        results = dict(zip(entries, output.split([len(span) for span in kept], dim=-2), strict=True))
        if not plan.read:
            for entry, logits in results.items():
                entry.logits = logits[-1:].clone()
        return results

    def add(self, state: Prefilled) -> None:
        key, row = cohort_of(state.length), self._count()
        if key not in self._cohorts:
            shape = self._n_layers, self._heads, self._size, self._network.dtype, self._network.device
            self._cohorts[key] = Cohort(partial(Slab, *shape))
        self._cohorts[key].add(row, state)

    def remove(self, row: int) -> None:
        last = self._count() - 1
        for key, cohort in list(self._cohorts.items()):
            if row in cohort.rows:
                cohort.remove(row)
            cohort.rows = [row if held == last else held for held in cohort.rows]
            if not cohort.rows:
                del self._cohorts[key]

    def _count(self) -> int:
        return sum(len(cohort.rows) for cohort in self._cohorts.values())

    def decode(self, tokens: list[int], steerings: list[Steering | None]) -> Tensor:
        device = self._network.device
        order = [row for cohort in self._cohorts.values() for row in cohort.rows]
        places: dict[Steering, list[int]] = defaultdict(list)
        for place, row in enumerate(order):
            if steering := steerings[row]:
                places[steering].append(place)
        plan = Pass()
        for steering, members in places.items():
            plan.steer(
                steering, slice(None) if len(members) == len(order) else torch.tensor(members, device=device)
            )
        steps = [cohort.next_step() for cohort in self._cohorts.values()]
        return self._network.run(
            plan,
            [tokens[row] for row in order],
            torch.tensor(order, device=device).argsort(),
            position_ids=torch.cat([step.positions for step in steps])[None],
            use_cache=False,
            attend=steps[0] if len(steps) == 1 else partial(attention.attend_in_turn, steps),
        )

    def memory(self, prompts: Sequence[tuple[int, int]], reply_tokens: int) -> int:
        return tokens_held(prompts, reply_tokens) * self._token_bytes
