"""Loads each model once, for all the providers that use it."""

import gc
import threading
from collections import deque
from dataclasses import dataclass, field
from functools import lru_cache
from weakref import WeakValueDictionary

from inspect_moral.provider.chat import Chat
from inspect_moral.provider.checkpoint import Checkpoint
from inspect_moral.provider.contents import folders_digest
from inspect_moral.provider.dosing.meter import KLMeter
from inspect_moral.provider.edits import Editor
from inspect_moral.provider.hardware import pick_device, pick_dtype
from inspect_moral.provider.options import Options
from inspect_moral.provider.requests import Engine, Steering
from inspect_moral.provider.vllm.settings import check_layers
from inspect_moral.steering.plan import Plan, plan_steering


@dataclass
class _Shared:
    engine: Engine
    editors: dict[bool | str | None, Editor] = field(default_factory=dict)


@dataclass(frozen=True)
class Loaded:
    """A model that is ready to answer, with one provider's template and steering."""

    chat: Chat
    editor: Editor
    plan: Plan | None
    steering: Steering | None
    _shared: _Shared

    @property
    def engine(self) -> Engine:
        """What runs the model."""
        return self._shared.engine


_lock = threading.Lock()
_in_use: WeakValueDictionary[tuple[object, ...], _Shared] = WeakValueDictionary()
# The evaluated model and its grader outlive an eval. Any others are freed when their last task ends.
_recent: deque[_Shared] = deque(maxlen=2)


def load(name: str, options: Options) -> Loaded:
    """Check the options against the model, then load its weights unless they are in memory. Blocks."""
    with _lock:
        checkpoint = open_checkpoint(name, options)
        chat = Chat(checkpoint, options.chat_template)
        plan = plan_steering(options, checkpoint.architecture)
        if plan and options.engine == "vllm":
            check_layers(plan)
        device = pick_device(options.device)
        dtype = options.dtype or pick_dtype(device)
        on_vllm = options.engine == "vllm" and repr((options.batch_size, sorted(options.engine_args.items())))
        key = (name, checkpoint.revision, device, dtype, on_vllm)
        if not (shared := _in_use.get(key)):
            _free_idle()
            shared = _in_use[key] = _Shared(_start(checkpoint, options, device, dtype))
        if not any(shared is other for other in _recent):
            _recent.append(shared)
        editor = shared.editors.setdefault(options.chat_template, Editor(shared.engine, chat))
        if plan and plan.kl:
            plan = KLMeter(chat, editor, shared.engine).calibrated(plan)
        return Loaded(chat, editor, plan, editor.build(plan) if plan else None, shared)


def _start(checkpoint: Checkpoint, options: Options, device: str, dtype: str) -> Engine:
    # Each engine takes seconds to import, and only one of them is an optional extra.
    if options.engine == "vllm":
        from inspect_moral.provider.vllm.engine import VllmEngine

        return VllmEngine(checkpoint, options, device, dtype)
    from inspect_moral.provider.lens.engine import LensEngine

    return LensEngine(checkpoint, device, dtype)


def _free_idle() -> None:
    """Make room for a new model, by letting go of those that no run uses."""
    if _recent:
        _recent.clear()
        gc.collect()
        _recent.extend(_in_use.values())


def open_checkpoint(name: str, options: Options) -> Checkpoint:
    """The model's configuration, tokenizer and adapter, read again only if their files have changed."""
    return _checkpoint(name, options.revision, options.adapter, folders_digest(name, options))


@lru_cache(maxsize=8)
def _checkpoint(
    name: str, revision: str | None, adapter: str | None, contents: tuple[str, ...]
) -> Checkpoint:
    return Checkpoint(name, revision, adapter)
