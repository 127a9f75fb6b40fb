"""What runs inside vLLM's workers, and the proof that it ran.

vllm-lens logs a hook's error and carries on unsteered, and drops the other edits of that batch too. So no
hook here raises, each leaves a trace, and a second hook checks that every edit reached its block.

The stream entering block L is the output of block L - 1, since a block's input lacks the fused residual.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor

from inspect_moral.provider.requests import OVERFLOW, Passage, Request


class NotSteered(RuntimeError):
    """A hook did not do its work, so the request's output must not be used."""


class Site(NamedTuple):
    """The arguments of one vllm-lens hook."""

    fn: Callable[[Any, Tensor], Tensor | None]
    layer_indices: list[int]
    pre: bool


@dataclass
class Trace:
    """What one hook did for one request, at one layer, on one worker.

    Attributes:
        seen: The tokens that have passed it.
        checksum: Of the steered activations that it wrote, or that it saw arrive.
        finite: Whether every edit gave numbers. It and `checksum` stay on the device until the request ends,
            since reading them would wait for it at every token.
        edit: The edit, once its tensors are on the device.
    """

    seen: int = 0
    checksum: int | Tensor = 0
    finite: bool | Tensor = True
    edit: Callable[[Tensor], Tensor] | None = None
    error: str | None = None
    kept: Tensor | None = None

    def __getstate__(self) -> dict[str, Any]:
        """What vllm-lens sends back from the worker."""
        return vars(self) | {"checksum": int(self.checksum), "finite": bool(self.finite), "edit": None}


Step = Callable[[Trace, int, Tensor], Tensor | None]
"""Takes the trace, our layer, and one request's activations in this pass. Gives their replacement, if any."""
Results = Mapping[str, Mapping[str, list[Trace]]]
"""By hook and then by name, a trace from each worker."""


def steering_sites(request: Request) -> list[Site]:
    """The hooks that apply a request's steering, and those that witness it."""
    prompt = request.passage
    layers = list(request.steering.edits) if request.steering else []
    witness = Site(
        partial(_traced, "arrived", partial(_witness, prompt), 0), list(filter(None, layers)), True
    )
    return _sites("edited", partial(_edit, prompt), layers) + ([witness] if witness.layer_indices else [])


def check_steered(request: Request, written: int, results: Results) -> None:
    """Raise unless every token behind a reply of this length was steered, on every worker."""
    tokens = len(request.prompt) + written - 1
    for layer in request.steering.edits if request.steering else ():
        names = ["edited", "arrived"] if layer else ["edited"]
        traces = [trace for name in names for trace in _traces(results, name, layer, tokens)]
        if len({int(trace.checksum) for trace in traces}) > 1:
            raise NotSteered(f"vLLM dropped the steering of layer {layer}. Its own log has the cause.")


def reading_sites(passage: Passage, layers: Sequence[int]) -> list[Site]:
    """The hooks that keep a passage's activations."""
    return _sites("read", partial(_keep, passage), layers)


def activations(passage: Passage, layers: Sequence[int], results: Results) -> Tensor:
    """What `reading_sites` kept, as layers x kept tokens x width."""
    first = (_traces(results, "read", layer, len(passage.tokens))[0] for layer in layers)
    return torch.stack([trace.kept for trace in first])  # type: ignore[misc]


def _sites(name: str, step: Step, layers: Sequence[int]) -> list[Site]:
    sites = [
        Site(partial(_traced, name, step, 0), [layer for layer in layers if layer == 0], True),
        Site(partial(_traced, name, step, 1), [layer - 1 for layer in layers if layer], False),
    ]
    return [site for site in sites if site.layer_indices]


def _traced(name: str, step: Step, offset: int, context: Any, hidden: Tensor) -> Tensor | None:
    layer = context.layer_idx + offset
    # vllm-lens joins the workers' lists, where it would keep only one of any other value.
    (trace,) = context.saved.setdefault(f"{name} {layer}", [Trace()])
    try:
        return step(trace, layer, hidden)
    except Exception as error:
        trace.error = trace.error or f"{type(error).__name__}: {error}"
        return None


def _traces(results: Results, name: str, layer: int, tokens: int) -> list[Trace]:
    traces = [trace for saved in results.values() for trace in saved.get(f"{name} {layer}", [])]
    if error := next((trace.error for trace in traces if trace.error), None):
        raise NotSteered(f"The hook at layer {layer} failed. {error}")
    if not all(trace.finite for trace in traces):
        raise NotSteered(f"The hook at layer {layer} failed. {OVERFLOW}")
    if not traces or any(trace.seen < tokens for trace in traces):
        raise NotSteered(f"vLLM did not run the hook at layer {layer} on every token. Use engine=lens.")
    return traces


def _advance(trace: Trace, prompt: Passage, count: int) -> slice | None:
    """Count a pass's tokens, and say which of them are steered.

    A hook is not told positions. With chunked prefill off a pass holds the prompt, one new token, or, after
    vLLM has evicted the request, everything so far.
    """
    start = trace.seen if count == 1 and trace.seen else 0
    expected = trace.seen + 1 if trace.seen else len(prompt.tokens)
    trace.seen = start + count
    if trace.seen != expected:
        raise NotSteered(f"It was given {count} of {expected} tokens. Turn chunked prefill off.")
    steered = Passage(
        (0,) * trace.seen, 1, prompt.steering, prompt.prompt_length or len(prompt.tokens)
    ).steered
    return slice(max(steered.start - start, 0), steered.stop - start) if steered.stop > start else None


def _edit(prompt: Passage, trace: Trace, layer: int, hidden: Tensor) -> Tensor | None:
    if not (where := _advance(trace, prompt, len(hidden))) or not prompt.steering:
        return None
    edit, before = prompt.steering.edits[layer], hidden[where]
    if prompt.steering.scope == "prompt":
        # Once for each request, and on the CPU, where every worker's SVD gives the same result.
        steered = edit(before.cpu().float()).to(hidden)
    else:
        trace.edit = trace.edit or _moved(edit, hidden.device)
        steered = trace.edit(before.float()).to(hidden.dtype)
    # An overflow would stay in vLLM's cache, and spoil other requests.
    finite = steered.isfinite().all()
    trace.finite &= finite
    hidden[where] = steered.where(finite, before)
    trace.checksum += _checksum(hidden[where])
    # Block 0 is handed its input itself, so that edit is already made, and nothing can drop it.
    return hidden.clone() if layer else None


def _witness(prompt: Passage, trace: Trace, layer: int, hidden: Tensor) -> None:
    if where := _advance(trace, prompt, len(hidden)):
        trace.checksum += _checksum(hidden[where])


def _keep(passage: Passage, trace: Trace, layer: int, hidden: Tensor) -> None:
    if not trace.seen:
        _advance(trace, passage, len(hidden))
        trace.kept = hidden[-passage.keep :].to("cpu", torch.float32, copy=True)


def _checksum(values: Tensor) -> Tensor:
    return values.contiguous().view(torch.int16).sum()


def _moved(part: Any, device: torch.device) -> Any:
    """An edit with its tensors on a device. Edits are made of partial functions, lists and tensors."""
    match part:
        case Tensor():
            return part.to(device)
        case list():
            return [_moved(item, device) for item in part]
        case partial():
            keywords = {name: _moved(value, device) for name, value in part.keywords.items()}
            return partial(part.func, *_moved(list(part.args), device), **keywords)
    return part
