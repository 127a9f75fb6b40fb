"""Turns a plan into edits, by reading its texts with the model and handing them to its method."""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor

from inspect_moral.provider.chat import Chat
from inspect_moral.provider.requests import Engine, Passage, Steering
from inspect_moral.steering.methods import METHODS, SentenceMethod, caa, random
from inspect_moral.steering.plan import Plan

QUESTION = "What should I do, and why?"
"""Contrast texts are read as replies to this."""

_TEXTS_AT_ONCE = 32
_MAX_CACHED_TEXTS = 2_000

Edit = Callable[[Tensor], Tensor]


class Editor:
    """Builds steerings for one loaded model, and remembers the texts that it has read."""

    def __init__(self, engine: Engine, chat: Chat) -> None:
        self._engine = engine
        self._chat = chat
        self._means: dict[str, Tensor] = {}

    def build(self, plan: Plan) -> Steering:
        """The edits of a plan. Every text is read by the unsteered model."""
        key = f"{plan.hash}:{self._chat.templated}:{self._chat.template}"
        each = [self._edits(part) for part in (plan, *plan.plus)]
        layers = sorted({layer for edits in each for layer in edits})
        joined = {layer: _at_once([edits[layer] for edits in each if layer in edits]) for layer in layers}
        return Steering(key, joined, plan.scope)

    def vectors(self, plan: Plan) -> dict[int, Tensor]:
        """What a plan whose methods add vectors adds at each layer, strengths and `plus` included."""
        total: dict[int, Tensor] = {}
        for part in (plan, *plan.plus):
            total |= {layer: total.get(layer, 0) + vector for layer, vector in self._vectors(part).items()}
        return dict(sorted(total.items()))

    def _edits(self, plan: Plan) -> dict[int, Edit]:
        method = METHODS[plan.method]
        if not isinstance(method, SentenceMethod):
            return {layer: partial(caa.steer, vector=vector) for layer, vector in self._vectors(plan).items()}
        encoded = [self._chat.encode_plain(text) for text in (*plan.attract, *plan.repel)]
        method.check(*encoded)
        attract, repel = self._read([Passage(tokens, keep=len(tokens)) for tokens in encoded], plan.layers)
        return {
            layer: partial(method.steer, attract=attract[i], repel=repel[i], strength=plan.strength)
            for i, layer in enumerate(plan.layers)
        }

    def _vectors(self, plan: Plan) -> dict[int, Tensor]:
        method = METHODS[plan.method]
        if isinstance(method, SentenceMethod):
            raise ValueError(f"method={plan.method} depends on the prompt, and has no fixed vector.")
        if plan.vectors:
            found = [
                torch.tensor(plan.vectors.layers[layer]).to(self._engine.edit_device) for layer in plan.layers
            ]
        else:
            found = list(
                method.direction(self.means(plan.attract, plan.layers), self.means(plan.repel, plan.layers))
            )
        if plan.direction_seed is not None:
            found = [
                random.direction(vector, seed=plan.direction_seed, layer=layer)
                for layer, vector in zip(plan.layers, found, strict=True)
            ]
        return {layer: plan.strength * vector for layer, vector in zip(plan.layers, found, strict=True)}

    def means(self, texts: Sequence[str], layers: Sequence[int]) -> Tensor:
        """Each text's mean activation over its own tokens, as a reply: texts x layers x width."""
        if len(self._means) > _MAX_CACHED_TEXTS:
            self._means.clear()
        unread = [text for text in dict.fromkeys(texts) if len(self._means.get(text, ())) <= max(layers)]
        # A second, deeper reading means that layers are being swept, so it takes them all.
        swept = any(text in self._means for text in unread)
        depth = self._chat.checkpoint.architecture.n_layers if swept else max(layers) + 1
        prompt = self._chat.encode([("user", QUESTION if self._chat.templated else f"{QUESTION}\n")])
        for start in range(0, len(unread), _TEXTS_AT_ONCE):
            chunk = unread[start : start + _TEXTS_AT_ONCE]
            replies = map(self._chat.encode_reply, chunk)
            read = self._read([Passage(prompt + reply, keep=len(reply)) for reply in replies], range(depth))
            self._means |= {text: found.mean(1).cpu() for text, found in zip(chunk, read, strict=True)}
        return torch.stack([self._means[text][list(layers)] for text in texts]).to(self._engine.edit_device)

    def _read(self, passages: list[Passage], layers: Sequence[int]) -> list[Tensor]:
        longest, context = max(len(passage.tokens) for passage in passages), self._chat.checkpoint.context
        if longest > context:
            raise ValueError(
                f"A steering text has {longest} tokens, and the model takes {context}. Shorten it."
            )
        return self._engine.read(passages, layers)


def _at_once(edits: list[Edit]) -> Edit:
    return edits[0] if len(edits) == 1 else partial(_sum_of_changes, edits)


def _sum_of_changes(edits: list[Edit], activations: Tensor) -> Tensor:
    """Each edit sees the same input, so that the order of the directions does not matter."""
    return sum((edit(activations) - activations for edit in edits), activations)
