"""The unsteered activations of recently scored texts, so that steering them again skips the layers below."""

from collections import OrderedDict
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from inspect_moral.provider.requests import Tokens

Ending = tuple[Tokens, int]
"""A text, and how many of its last tokens a pass computes."""


class StreamCache:
    """Each block's input for the last tokens of some texts, up to `max_tokens` in all."""

    def __init__(self, max_tokens: int) -> None:
        self._max_tokens = max_tokens
        self._texts: OrderedDict[Tokens, dict[int, Tensor]] = OrderedDict()

    def get(self, endings: Sequence[Ending], layer: int) -> Tensor | None:
        """One layer's input for these endings in a row, if all are here."""
        parts = []
        for tokens, count in endings:
            held = self._texts.get(tokens, {}).get(layer)
            if held is None or len(held) < count:
                return None
            self._texts.move_to_end(tokens)
            parts.append(held[len(held) - count :])
        return torch.cat(parts) if parts else None

    def add(self, endings: Sequence[Ending], inputs: Mapping[int, Tensor]) -> None:
        """Keep the inputs of a pass over these endings, and forget the oldest texts."""
        for layer, stream in inputs.items():
            for (tokens, count), part in zip(endings, stream.split([n for _, n in endings]), strict=True):
                layers = self._texts.setdefault(tokens, {})
                if len(layers.get(layer, ())) < count <= self._max_tokens:
                    layers[layer] = part.clone()
        sizes = [max(map(len, layers.values()), default=1) for layers in self._texts.values()]
        while sum(sizes) > self._max_tokens:
            self._texts.popitem(last=False)
            sizes.pop(0)
