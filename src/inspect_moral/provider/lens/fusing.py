"""Swaps single operations of a transformers model for faster ones on a CPU. Its own code still runs."""

import math
import weakref
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from inspect import signature
from types import FunctionType, MethodType
from typing import Any

import torch
from torch import Tensor, nn

from inspect_moral.provider.hardware import Arena, cpu_has_bfloat16, cpu_has_matrix_units
from inspect_moral.provider.lens import linears
from inspect_moral.provider.lens.kernels import product, tokenwise
from inspect_moral.provider.lens.kernels.launch import can_launch
from inspect_moral.provider.lens.kernels.vectors import LANES
from inspect_moral.provider.lens.linears import PackedLinear, Packer, Siblings, Weights, WidenedLinear

_SIBLINGS = (("q_proj", "k_proj", "v_proj"), ("gate_proj", "up_proj"))
"""Layers that are given the same input, so that one product can serve them all."""
_GATED = ({"gate_proj", "up_proj", "down_proj", "act_fn"}, {"gate_up_proj", "down_proj", "activation_fn"})
"""The parts of a module that computes down(activation(gate(x)) * up(x))."""
_ACTIVATIONS = {"SiLU": product.SILU, "SiLUActivation": product.SILU, "GELUTanh": product.GELU_TANH}
_ROTARY = "apply_rotary_pos_emb"


def fuse(model: nn.Module) -> None:
    """Speed up a bfloat16 model, as far as this CPU allows."""
    kernels = can_launch("cpu", torch.bfloat16)
    if cpu_has_bfloat16() and (cpu_has_matrix_units() or not kernels) and linears.can_pack_for_onednn():
        for parent, layers in _linear_layers(model):
            _pack(parent, layers, linears.pack_for_onednn)
    elif kernels:
        pack = partial(product.Product, arena=Arena())
        for parent, layers in _linear_layers(model):
            if all(layer.matrix.shape[1] % 2 == 0 for layer in layers.values()):
                _fuse_gate(parent, layers, pack)
                _pack(parent, layers, pack)
    if kernels:
        for parent in list(model.modules()):
            _fuse_norms(parent)
            _fuse_rotary(parent)


def widen(model: nn.Module, keep: Callable[[], bool]) -> None:
    """Make a 16-bit model compute in float32, without converting its matrices. See `WidenedLinear`."""
    for parent, layers in _linear_layers(model):
        for name, layer in layers.items():
            _replace(parent, name, WidenedLinear(layer, keep))
    for module in model.modules():
        if type(module) is nn.Embedding:
            module.register_forward_hook(lambda _, __, found: found.float())
        else:
            for parameter in module.parameters(recurse=False):
                parameter.data = parameter.data.float()


def _linear_layers(model: nn.Module) -> Iterator[tuple[nn.Module, dict[str, Weights]]]:
    readers = Counter(tensor.data_ptr() for _, tensor in model.named_parameters(remove_duplicate=False))
    for parent in list(model.modules()):
        yield (
            parent,
            {
                name: Weights(child.weight.data, child.bias, readers[child.weight.data_ptr()] > 1)
                for name, child in parent.named_children()
                if type(child) is nn.Linear and child.weight.itemsize == 2
            },
        )


def _replace(parent: nn.Module, name: str, operation: Callable[..., Any]) -> None:
    """Put a plain function in place of a module, which is also quicker to look up and to call."""
    delattr(parent, name)
    setattr(parent, name, operation)


def _alike(layers: list[Weights]) -> bool:
    return len({layer.bias is None for layer in layers}) == 1


def _pack(parent: nn.Module, layers: dict[str, Weights], pack: Packer) -> None:
    for names in _SIBLINGS:
        if layers.keys() >= set(names) and _alike([layers[name] for name in names]):
            siblings = Siblings([layers.pop(name) for name in names], pack)
            for index, name in enumerate(names):
                _replace(parent, name, partial(siblings.part, index))
    for name, layer in layers.items():
        _replace(parent, name, PackedLinear([layer], pack))


def _fuse_gate(parent: nn.Module, layers: dict[str, Weights], pack: partial[product.Product]) -> None:
    parts = dict(parent.named_children())
    activation = _ACTIVATIONS.get(type(parts.get("act_fn", parts.get("activation_fn"))).__name__)
    if parts.keys() not in _GATED or len(layers) != len(parts) - 1 or not activation:
        return
    inner = [layers[name] for name in ("gate_proj", "up_proj", "gate_up_proj") if name in layers]
    if _alike(inner):
        gated = PackedLinear(inner, partial(pack, activation=activation))
        down = PackedLinear([layers["down_proj"]], pack)
        parent.forward = lambda x: down(gated(x))
        while layers:
            delattr(parent, layers.popitem()[0])


def _fuse_norms(parent: nn.Module) -> None:
    for name, norm in list(parent.named_children()):
        weight = getattr(norm, "weight", None)
        if type(norm).__name__.endswith("RMSNorm") and weight is not None and len(weight) % LANES == 0:
            epsilon: Any = getattr(norm, "variance_epsilon", None) or norm.eps
            # Some multiply by their weight and some by one more than it, so the gain is measured.
            gain = norm(torch.ones_like(weight, dtype=torch.float32)) * math.sqrt(1 + epsilon)
            _replace(parent, name, partial(tokenwise.rms_norm, gain, epsilon))


def _fuse_rotary(attention: nn.Module) -> None:
    """Give this one module its own copy of its `forward`, so that other models are not touched."""
    forward = type(attention).forward
    if _ROTARY in forward.__code__.co_names and (fused := _with_fused_rotary(forward)):
        attention.forward = MethodType(fused, weakref.proxy(attention))


@cache
def _with_fused_rotary(forward: Any) -> FunctionType | None:
    plain = forward.__globals__[_ROTARY]
    if list(signature(plain).parameters)[:4] != ["q", "k", "cos", "sin"]:
        return None

    def rotate(query: Tensor, key: Tensor, cos: Tensor, sin: Tensor) -> tuple[Tensor, Tensor]:
        return (tokenwise.rotate if tokenwise.can_rotate(query, key, cos) else plain)(query, key, cos, sin)

    names = forward.__globals__ | {_ROTARY: rotate}
    return FunctionType(forward.__code__, names, None, forward.__defaults__, forward.__closure__)
