"""The `sara/` provider. It imports torch only when the first reply is asked for."""

import asyncio
import logging
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from inspect_ai.model import ChatMessage, GenerateConfig, ModelAPI, ModelOutput, modelapi
from inspect_ai.tool import ToolChoice, ToolInfo
from inspect_ai.util import warn_once

from inspect_moral.extras import INSTALL_LOCAL, INSTALL_VLLM, has_local, has_vllm
from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.provider import leases
from inspect_moral.provider.contents import hub_commits, local_digest
from inspect_moral.provider.options import Options, parse_options
from inspect_moral.provider.outputs import to_choice, to_logprobs, to_metadata, to_usage
from inspect_moral.provider.queries import DEFAULT_MAX_TOKENS, asks_to_think, to_query, to_turns
from inspect_moral.provider.requests import Passage
from inspect_moral.provider.samples import current_sample
from inspect_moral.provider.stamps import Stamp
from inspect_moral.provider.threads import in_background
from inspect_moral.provider.writing import Writer
from inspect_moral.steering.methods import METHODS

if TYPE_CHECKING:
    from inspect_moral.provider.loading import Loaded

logger = logging.getLogger(__name__)

IN_FLIGHT = 512
"""Requests let through at once: several batches, so that the epochs of one prompt meet in the queue."""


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
        super().__init__(model_name, None, api_key, [], config)
        self._source = str(Path(model_name).resolve()) if Path(model_name).is_dir() else model_name
        named = [model_args.get(name) for name in ("adapter", "pairs", "vector", "plus")]
        self._stamp = Stamp(config, [model_name, named])
        self.renew_stamp()
        leases.follow(self)
        if config.max_connections is None and config.adaptive_connections is None:
            # Adaptive concurrency ignores max_connections() and starts at 20, far from a full batch. Models
            # named in one --model list share this config, and fall back to their own modest limits.
            config.adaptive_connections = False

    @property
    def base_url(self) -> str:
        """A digest of the model, since Inspect's cache keys on this, and on only the names of our files."""
        # A task keeps the model that it began with, whatever is written to its files meanwhile.
        files = self._stamp.digest if current_sample.get() else self.files_digest()
        return f"sha256:{fingerprint(files, hub_commits(self._source, self.options))}"

    @base_url.setter
    def base_url(self, value: str | None) -> None:
        """There is no server to name."""

    def files_digest(self) -> str | None:
        """Of the local files that the model is made from."""
        return local_digest(self._source, self.options)

    def renew_stamp(self) -> None:
        """Record that digest in the model's config."""
        self._stamp.renew(self.files_digest())

    def load(self, in_task: bool) -> "Loaded":
        """Load the model and its steering. Blocks."""
        self._stamp.check(self.files_digest(), in_task)
        return _load(self._source, self.options)

    async def generate(
        self, input: list[ChatMessage], tools: list[ToolInfo], tool_choice: ToolChoice, config: GenerateConfig
    ) -> ModelOutput:
        """Write a reply. A prompt that leaves no room for one is an error, and never an empty answer."""
        if config.extra_body and config.extra_body.keys() == {"probe"}:
            return await self._classify(input, str(config.extra_body["probe"]))
        query = to_query(input, tools, tool_choice, config)
        lease = leases.current_lease(self)
        model = await asyncio.wrap_future(lease.loading)
        if config.prompt_logprobs and model.plan and METHODS[model.plan.method].scope == "reply":
            raise ValueError(
                f"method={model.plan.method} leaves the prompt alone, so `prompt_logprobs` would be the "
                "unsteered model's. Use method=caa, or leave it unset."
            )
        writer = Writer(model, query, self.options.batch_size)
        prompt, context = writer.prompt.tokens, model.chat.checkpoint.context
        # An agent is told by `model_length` that its conversation has outgrown the model, and can go on.
        if not 0 < len(prompt) < context and all(turn.role != "tool" for turn in query.turns):
            raise ValueError(
                f"The prompt has {len(prompt)} tokens, but {self.model_name} takes from 1 to {context - 1}."
            )
        asker = current_sample.get() or lease.outsider
        seeds = [asker.draw_seed(config.seed, prompt) for _ in range(config.num_choices or 1)]
        replies = await asyncio.gather(*map(writer.write, seeds))
        choices = [to_choice(reply, writer.sampling, model.chat, self.model_name) for reply in replies]
        if config.prompt_logprobs and len(prompt) < context:
            scoring = model.engine.prompt_logprobs(
                Passage(prompt, steering=model.steering), config.prompt_logprobs
            )
            scored = zip(prompt[1:], await asyncio.wrap_future(scoring), strict=True)
            choices[0].prompt_logprobs = to_logprobs(scored, model.chat)
        if query.effort and not writer.prompt.thinks:
            warn_once(logger, f"{self.model_name} does not think here, so the reasoning settings do nothing.")
        return ModelOutput(
            model=self.model_name,
            choices=choices,
            usage=to_usage(len(prompt), replies),
            metadata=to_metadata(model, self.options.engine, writer, config.seed),
        )

    async def tokenize(self, text: str) -> list[int]:
        model = await asyncio.wrap_future(leases.current_lease(self).loading)
        return list(model.chat.encode_reply(text))

    async def count_text_tokens(self, text: str) -> int:
        return len(await self.tokenize(text))

    async def _classify(self, input: list[ChatMessage], name: str) -> ModelOutput:
        turns = [(turn.role, turn.text) for turn in to_turns(input)]
        lease = leases.current_lease(self)
        model = await asyncio.wrap_future(lease.loading)
        from inspect_moral.provider.labelling import Labeller

        if name not in lease.probes:
            lease.probes[name] = in_background(partial(Labeller, name, model))
        labeller = await asyncio.wrap_future(lease.probes[name])
        return await asyncio.wrap_future(labeller.label(turns))

    def close(self) -> None:
        leases.end_leases(self)

    def max_tokens_for_config(self, config: GenerateConfig) -> int | None:
        # Where it thinks, the default depends on the model, which is not loaded yet.
        return None if asks_to_think(config) else DEFAULT_MAX_TOKENS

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
