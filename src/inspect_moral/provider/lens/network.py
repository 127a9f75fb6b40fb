"""The model itself, steered at the `blocks.L.hook_in` points that TransformerLens gives it."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad
from transformer_lens.model_bridge.generalized_components import BlockBridge
from transformer_lens.model_bridge.sources import build_bridge_from_module

from inspect_moral.provider.checkpoint import Checkpoint
from inspect_moral.provider.hardware import upload
from inspect_moral.provider.lens.architectures import has_known_layers
from inspect_moral.provider.lens.fusing import fuse, widen
from inspect_moral.provider.lens.linears import limit_onednn_caches
from inspect_moral.provider.lens.weights import UNHOOKED, load_weights
from inspect_moral.provider.requests import Passage, Steering

Where = slice | Tensor


class Abandoned(Exception):
    """Nobody waits for this pass any more."""


class _Done(Exception):
    """Every layer that was to be read has been."""


@dataclass
class Pass:
    """One forward pass, and what the hooks do in it.

    Attributes:
        tokens: One flat run, with no padding.
        positions: Each token's place in its own text.
        lengths: The length so far of each token's text.
        edits: By layer, which tokens to edit and how. The layer after the last is the last block's output.
        read: The layers whose activations are wanted in place of logits. The pass ends at the last.
        abandoned: Asked at each layer, so that a long pass can be cancelled.
        first_layer: The blocks below it are not run, and `inputs` gives its input.
        inputs: By layer, tokens x width before any edit. The pass fills in those of the layers in `noted`.
    """

    tokens: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)
    edits: dict[int, list[tuple[Where, Callable[[Tensor], Tensor]]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    read: tuple[int, ...] = ()
    abandoned: Callable[[], bool] = bool
    first_layer: int = 0
    inputs: dict[int, Tensor] = field(default_factory=dict)
    noted: range = range(0)

    @classmethod
    def of_replies(
        cls, tokens: list[int], positions: list[int], steerings: list[Steering | None], device: str
    ) -> "Pass":
        """A decode step: the last token of each text, steered if it has a steering."""
        step = cls(tokens, positions, [position + 1 for position in positions])
        places: dict[Steering, list[int]] = defaultdict(list)
        for place, steering in enumerate(steerings):
            if steering:
                places[steering].append(place)
        for steering, members in places.items():
            step._steer(steering, slice(None) if len(members) == len(tokens) else upload(members, device))
        return step

    def add_passage(self, passage: Passage, skipped: int = 0) -> range:
        """Append a passage, less the `skipped` tokens that are cached. Gives its kept tokens' places."""
        offset, length = len(self.tokens) - skipped, len(passage.tokens)
        if passage.steering and (start := max(passage.steered.start, skipped)) < passage.steered.stop:
            self._steer(passage.steering, slice(offset + start, offset + passage.steered.stop))
        self.tokens += passage.tokens[skipped:]
        self.positions += range(skipped, length)
        self.lengths += [length] * (length - skipped)
        return range(len(self.tokens) - passage.keep, len(self.tokens))

    def _steer(self, steering: Steering, where: Where) -> None:
        for layer, edit in steering.edits.items():
            self.edits[layer].append((where, edit))


class _Hooks:
    """The hooks' state. It stands apart from the model, so that no cycle delays freeing the weights."""

    def __init__(self, width: int) -> None:
        self.current = Pass()
        self.seen: dict[int, Tensor] = {}
        self._width = width

    def at(self, layer: int, activations: Tensor, hook: Any) -> Tensor:
        current = self.current
        if current.abandoned():
            raise Abandoned
        if layer in current.inputs:
            activations = current.inputs[layer][None]
        elif layer in current.noted:
            current.inputs[layer] = activations[0]
        if layer not in current.edits and layer not in current.read:
            return activations
        shape = len(current.tokens), self._width
        if activations.ndim != 3 or activations.flatten(0, 1).shape != shape:
            raise ValueError(
                f"The blocks of this model take activations of shape {tuple(activations.shape)}, and not one "
                f"vector of {self._width} for each token. It can be run, but not steered or probed."
            )
        stream = self.seen[layer] = activations.reshape(shape).clone()
        for where, edit in current.edits.get(layer, ()):
            stream[where] = edit(stream[where].float()).to(stream.dtype)
        if current.read and layer == max(current.read):
            raise _Done
        return stream.view(activations.shape) if layer in current.edits else activations

    def rotary(self, plain: Callable[..., Any], longest_short: int, x: Tensor, position_ids: Tensor) -> Any:
        """Give each text the frequencies for its own length, where `plain` goes by the pass's longest."""
        short = plain(x, position_ids.clamp(max=longest_short - 1))
        if max(self.current.lengths) <= longest_short:
            return short
        long = plain(x, pad(position_ids, (0, 1), value=longest_short))
        is_long = upload(self.current.lengths, x.device).view(*position_ids.shape, 1) > longest_short
        return tuple(torch.where(is_long, a[:, :-1], b) for a, b in zip(long, short, strict=True))


class Network:
    """A transformers model whose blocks, and nothing smaller, are wrapped by TransformerLens.

    Attributes:
        longest_short: Where the model has LongRoPE, the most tokens in a text that counts as short. All the
            tokens of a longer one are embedded otherwise, so nothing cached for its start holds.
    """

    def __init__(self, checkpoint: Checkpoint, device: str, dtype: str) -> None:
        self.device = device
        self.dtype: torch.dtype = getattr(torch, dtype)
        self.model = model = load_weights(checkpoint, device, self.dtype)
        self.config = model.config.get_text_config()
        self._hooks = hooks = _Hooks(self.config.hidden_size)
        try:
            points = layer_points(model)
        except KeyError as error:
            raise ValueError(f"The blocks of {checkpoint.name} cannot be hooked. {UNHOOKED}") from error
        for layer, point in enumerate(points):
            point.add_hook(partial(hooks.at, layer), is_permanent=True)

        rope = getattr(self.config, "rope_parameters", None) or {}
        self.longest_short: int | None = None
        if rope.get("rope_type") == "longrope":
            self.longest_short = rope["original_max_position_embeddings"]
            rotary = model.get_decoder().rotary_emb
            rotary.forward = partial(hooks.rotary, rotary.forward, rope["original_max_position_embeddings"])

        if torch.device(device).type == "cpu":
            limit_onednn_caches()
            if self.dtype == torch.float32 and model.dtype != torch.float32:
                # A model that is only read, as a grader is, never needs the room.
                widen(model, keep=lambda: not hooks.current.read)
            elif self.dtype == torch.bfloat16 and has_known_layers(model.config):
                fuse(model)

    def run(self, forward: Pass, keep: list[int], rows: int = 1, **inputs: Any) -> Tensor:
        """Gives the kept tokens' logits, or their activations (layers x tokens x width).

        Args:
            forward: The tokens, and what to steer and read.
            keep: The places, within a row, of the tokens whose results are wanted.
            rows: How many rows of equal length the tokens make.
            **inputs: For the transformers model.
        """
        hooks, kept = self._hooks, upload(keep, self.device)
        hooks.current, hooks.seen = forward, {}
        ids, positions = upload([forward.tokens, forward.positions], self.device).view(2, rows, -1)
        if forward.first_layer:
            inputs["first_layer"] = forward.first_layer
        try:
            logits = self.model(input_ids=ids, position_ids=positions, logits_to_keep=kept, **inputs).logits
        except _Done:
            logits = None
        seen, hooks.seen = hooks.seen, {}
        due = [n for n in (*forward.edits, *forward.read) if n <= max(forward.read, default=n)]
        if missed := sorted(set(due) - seen.keys()):
            raise RuntimeError(f"The hooks of layers {missed} did not run, so this model cannot be steered.")
        if logits is None:
            return torch.stack([seen[layer][kept] for layer in forward.read]).float()
        # A few architectures ignore logits_to_keep.
        return (logits if logits.shape[1] == len(keep) else logits[:, kept]).flatten(0, 1)


class _Block(BlockBridge):
    """A block that a flat pass can skip, or run without TransformerLens's checks for other architectures."""

    def __call__(self, *args: Any, first_layer: int = 0, **kwargs: Any) -> Any:
        if "attend" not in kwargs:
            return super().__call__(*args, **kwargs)
        if first_layer and self.hook_in.layer() < first_layer:
            return args[0]
        block: Any = self.original_component
        return self.hook_out(block(self.hook_in(args[0]), *args[1:], **kwargs))


def layer_points(model: Any) -> list[Any]:
    """Wrap a model's blocks in place. Gives the hook point of each one's input, then of the last output."""
    bridge = build_bridge_from_module(
        model, type(model).__name__, hf_config=model.config, post_adapter_hook=_only_blocks
    )
    return [*(block.hook_in for block in bridge.blocks), bridge.blocks[-1].hook_out]


def _only_blocks(adapter: Any) -> None:
    """Wrappers of a block's parts would only cost time here, and some of them copy their weights."""
    block = _Block(adapter.component_mapping["blocks"].name)
    block.hook_aliases = {}
    adapter.component_mapping = {"blocks": block}
