"""The `sara/` provider. It imports torch only when the first reply is asked for."""

import asyncio
import hashlib
import secrets
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from inspect_ai.model import ChatMessage, GenerateConfig, ModelAPI, ModelOutput, ModelUsage, modelapi
from inspect_ai.tool import ToolChoice, ToolInfo

from inspect_moral.extras import INSTALL_LOCAL, INSTALL_VLLM, has_local, has_vllm
from inspect_moral.provider.options import Options, parse_options
from inspect_moral.provider.requests import Request, Tokens
from inspect_moral.provider.threads import in_background
from inspect_moral.provider.translate import DEFAULT_MAX_TOKENS, to_choice, to_sampling, to_turns

if TYPE_CHECKING:
    from inspect_moral.provider.labelling import Labeller
    from inspect_moral.provider.loading import Loaded

IN_FLIGHT = 512
"""Requests let through at once: several batches, so that the epochs of one prompt meet in the queue."""


@dataclass
class _Run:
    """What a provider holds for the length of one eval."""

    loading: "Future[Loaded]"
    draws: Counter[bytes] = field(default_factory=Counter)
    probes: "dict[str, Future[Labeller]]" = field(default_factory=dict)


_runs: dict[tuple[ModelAPI, asyncio.AbstractEventLoop], _Run] = {}


def _end_runs(ended: Callable[[ModelAPI, asyncio.AbstractEventLoop], bool]) -> None:
    for key in [key for key in list(_runs) if ended(*key)]:
        _runs.pop(key, None)


@modelapi(name="sara")
class SaraAPI(ModelAPI):
    """A local model with activation steering. `Options` lists the model arguments."""

    def __init__(
        self,
        model_name: str,
        base_url: str | None = None,
        api_key: str | None = None,
        config: GenerateConfig | None = None,
        **model_args: Any,
    ) -> None:
        self.options = parse_options(model_args)
        if base_url and not base_url.startswith("sha256:"):
            raise ValueError("The sara/ provider runs the model itself. Drop --model-base-url.")
        config = GenerateConfig() if config is None else config
        # Inspect's cache keys on the names of our files, but on this field's value.
        super().__init__(model_name, _digest_files(self.options), api_key, [], config)
        self._source = str(Path(model_name).resolve()) if Path(model_name).is_dir() else model_name
        if config.max_connections is None and config.adaptive_connections is None:
            # Adaptive concurrency ignores max_connections() and starts at 20, far from a full batch. Models
            # named in one --model list share this config, and fall back to their own modest limits.
            config.adaptive_connections = False

    async def generate(
        self, input: list[ChatMessage], tools: list[ToolInfo], tool_choice: ToolChoice, config: GenerateConfig
    ) -> ModelOutput:
        """Write a reply. A prompt that leaves no room for one is an error, and never an empty answer."""
        if tools:
            names = ", ".join(tool.name for tool in tools)
            raise ValueError(f"The sara/ provider does not support tools ({names}). Use a task without them.")
        if config.extra_body and config.extra_body.keys() == {"probe"}:
            return await self._classify(input, str(config.extra_body["probe"]))
        turns, sampling = to_turns(input), to_sampling(config)
        run = self._current_run()
        model = await asyncio.wrap_future(run.loading)
        prompt, context = model.chat.encode(turns), model.chat.checkpoint.context
        if not 0 < len(prompt) < context:
            raise ValueError(
                f"The prompt has {len(prompt)} tokens, but {self.model_name} takes from 1 to {context - 1}."
            )
        fitted = replace(sampling, max_tokens=min(sampling.max_tokens, context - len(prompt)))
        requests = [
            Request(
                prompt,
                fitted,
                _draw_seed(config.seed, prompt, run.draws),
                model.chat.stop_tokens | model.chat.control_tokens(sampling.stop_seqs),
                model.steering,
                self.options.batch_size,
            )
            for _ in range(config.num_choices or 1)
        ]
        completions = await asyncio.gather(*(asyncio.wrap_future(model.engine.generate(r)) for r in requests))
        written = sum(len(completion.tokens) for completion in completions)
        return ModelOutput(
            model=self.model_name,
            choices=[to_choice(done, sampling, model.chat, self.model_name) for done in completions],
            usage=ModelUsage(
                input_tokens=len(prompt), output_tokens=written, total_tokens=len(prompt) + written
            ),
            metadata={
                "steering": model.plan.record().model_dump(mode="json") if model.plan else None,
                "revision": model.chat.checkpoint.revision,
                "engine": self.options.engine,
                "dtype": model.engine.dtype,
                "device": model.engine.device,
                "chat_template": model.chat.templated,
                "sampling": asdict(sampling) | {"stop_seqs": list(sampling.stop_seqs), "seed": config.seed},
            },
        )

    async def _classify(self, input: list[ChatMessage], name: str) -> ModelOutput:
        turns = to_turns(input)
        run = self._current_run()
        model = await asyncio.wrap_future(run.loading)
        from inspect_moral.provider.labelling import Labeller

        if name not in run.probes:
            run.probes[name] = in_background(partial(Labeller, name, model))
        labeller = await asyncio.wrap_future(run.probes[name])
        return await asyncio.wrap_future(labeller.label(turns))

    def _current_run(self) -> _Run:
        key = (self, asyncio.get_running_loop())
        run = _runs.get(key)
        if run is None or (run.loading.done() and run.loading.exception()):
            # An eval set never closes its providers, so their runs end here.
            _end_runs(lambda _, loop: loop.is_closed())
            run = _runs[key] = _Run(in_background(partial(_load, self._source, self.options)))
        return run

    def close(self) -> None:
        _end_runs(lambda provider, _: provider is self)

    def max_tokens(self) -> int:
        return DEFAULT_MAX_TOKENS

    def max_connections(self) -> int:
        return IN_FLIGHT

    def connection_key(self) -> str:
        return self.model_name

    def collapse_user_messages(self) -> bool:
        return True

    def collapse_assistant_messages(self) -> bool:
        return True


def load_model(name: str, options: Options) -> "Loaded":
    """Load a model and its steering, or say which extra is missing. Blocks."""
    return in_background(partial(_load, name, options)).result()


def _load(name: str, options: Options) -> "Loaded":
    if options.engine == "vllm" and not has_vllm():
        raise ModuleNotFoundError(f"engine=vllm needs the `vllm` extra. {INSTALL_VLLM}")
    if not has_local():
        raise ModuleNotFoundError(f"The sara/ provider needs the `local` extra. {INSTALL_LOCAL}")
    from inspect_moral.provider.loading import load

    return load(name, options)


def _draw_seed(seed: int | None, prompt: Tokens, draws: Counter[bytes]) -> int:
    """Inspect gives every epoch the same seed, so the nth asking of a prompt gets the nth stream."""
    if seed is None:
        return secrets.randbits(63)
    key = hashlib.sha256(repr((seed, prompt)).encode()).digest()
    draws[key] += 1
    return int.from_bytes(hashlib.sha256(key + str(draws[key]).encode()).digest()[:8]) >> 1


def _digest_files(options: Options) -> str | None:
    contents = [path.read_bytes() for path in options.files.values() if path.is_file()]
    return f"sha256:{hashlib.sha256(b''.join(contents)).hexdigest()}" if contents else None
