"""The provider's `-M` options."""

import difflib
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from pydantic import Field, ValidationError, model_validator

from inspect_moral.instruments.user_files import resolve
from inspect_moral.steering.spec import SteeringSpec

S = TypeVar("S", bound=SteeringSpec)


class Options(SteeringSpec):
    """The steering options, and those that say how the model is run.

    Attributes:
        chat_template: False for plain text, or a Jinja template. By default the model's own, if it has one.
        adapter: A LoRA adapter's folder or hub id.
        revision: A branch, tag or commit on the hub.
        dtype: By default bfloat16 where the device is fast at it, and otherwise float32.
        device: By default CUDA, then MPS, then the CPU.
        batch_size: The most replies written at once. Fewer are, where memory is short.
        engine: What runs the model.
        engine_args: vLLM's own options. With engine=vllm they may also stand beside ours.
    """

    chat_template: bool | str | None = None
    adapter: str | None = Field(default=None, min_length=1)
    revision: str | None = Field(default=None, coerce_numbers_to_str=True)
    dtype: Literal["float32", "bfloat16", "float16"] | None = None
    device: str | None = None
    batch_size: int | None = Field(default=None, ge=1, le=4096)
    engine: Literal["lens", "vllm"] = "lens"
    engine_args: dict[str, Any] = Field(default_factory=dict)

    @property
    def files(self) -> list[Path]:
        """The files that the directions are read from."""
        return [Path(path) for spec in (self, *(self.plus or ())) for path in _files(spec).values()]

    @model_validator(mode="after")
    def _fits_engine(self) -> Self:
        if self.engine_args and self.engine != "vllm":
            raise ValueError("`engine_args` would be ignored: add engine=vllm, or drop it")
        if self.device and self.engine == "vllm":
            raise ValueError("vLLM picks its own devices: drop `device`, and set CUDA_VISIBLE_DEVICES")
        return self


def parse_options(model_args: dict[str, Any]) -> Options:
    """Validate the options, and fix their paths before Inspect changes the working directory."""
    unknown = {name: value for name, value in model_args.items() if name not in Options.model_fields}
    if unknown and model_args.get("engine") == "vllm" and "engine_args" not in model_args:
        ours = {name: value for name, value in model_args.items() if name not in unknown}
        return parse_options(ours | {"engine_args": unknown})
    for name in unknown:
        close = difflib.get_close_matches(name, Options.model_fields, n=1)
        hint = f"Did you mean `{close[0]}`?" if close else f"It takes {', '.join(Options.model_fields)}."
        raise ValueError(f"The sara/ provider has no option `{name}`. {hint}")
    try:
        options = Options(**model_args)
    except ValidationError as error:
        first = error.errors()[0]
        where = f" `{first['loc'][0]}`" if first["loc"] else "s"
        raise ValueError(f"Bad sara/ option{where}: {first['msg'].removeprefix('Value error, ')}.") from None
    if "adapter" in model_args and not options.adapter:
        raise ValueError("`adapter` has no value. Give it one, or drop it for the base model.")
    empty = [name for name in ("toward", "attract", "pairs", "vector") if name in model_args]
    if empty and not options.steered:
        raise ValueError(f"`{empty[0]}` has no value. Give it one, or drop it for an unsteered model.")
    if options.adapter and (folder := Path(options.adapter).expanduser()).is_dir():
        options = options.model_copy(update={"adapter": str(folder.resolve())})
    # A missing file is reported at the first reply, so that `inspect score` works without it.
    with suppress(FileNotFoundError):
        return _with_absolute_files(options)
    return options


def _files(spec: SteeringSpec) -> dict[str, str]:
    named = {"pairs": spec.pairs, "vector": spec.vector}
    return {name: value for name, value in named.items() if isinstance(value, str)}


def _with_absolute_files(spec: S) -> S:
    plus = [_with_absolute_files(other) for other in spec.plus] if spec.plus else None
    paths = {name: str(resolve(path)) for name, path in _files(spec).items()}
    return spec.model_copy(update={**paths, "plus": plus})
