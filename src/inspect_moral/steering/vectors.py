"""Additive directions as files: safetensors, and llama.cpp's GGUF control vectors."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FORMAT_VERSION = "1"
FIRST_GGUF_LAYER = 2
_GGUF_PREFIX = "inspect_moral."
_HINT = "controlvector.model_hint"
_LLAMA_CPP_NAMES = {
    "cohere": "commandr",
    "deepseekv2": "deepseek2",
    "deepseekv3": "deepseek2",
    "mistral": "llama",
    "mixtral": "llama",
    "phi": "phi2",
}
"""By `model_type`, llama.cpp's name for an architecture, where they differ in more than punctuation."""
_ADDITION = {
    "mode": ("add", "additive", "addition"),
    "operation": ("add", "additive", "addition"),
    "hook_point": ("residual_stream_post_layer",),
}
"""The keys by which other tools say how a vector is applied, with the values that mean what we do."""


@dataclass(frozen=True)
class Vectors:
    """One vector per layer, to add to the residual stream that enters it.

    Attributes:
        layers: The vectors, already scaled by their strength.
        model: The model that they were taken from. Files from other tools do not say.
        architecture: Its `model_type`.
        direction: What they steer toward.
    """

    layers: dict[int, NDArray[np.float32]] = field(repr=False)
    model: str | None = None
    architecture: str | None = None
    direction: str | None = None

    def suit(self, model_type: str) -> bool:
        """Whether they were made for this architecture, or do not say."""
        ours = _plain_name(model_type)
        return _plain_name(self.architecture or "unknown") in ("unknown", ours, _LLAMA_CPP_NAMES.get(ours))


def _plain_name(architecture: str) -> str:
    """`gemma3_text` is `gemma3`, and `Qwen2.5` is `qwen2`."""
    return re.sub(r"_text$|\.\d+|[-_ ]", "", architecture.lower())


def check_suffix(path: Path) -> None:
    """Refuse a file name that says neither format."""
    if path.suffix.lower() not in (".safetensors", ".gguf"):
        raise ValueError(f"{path} must end in .safetensors or .gguf, which says its format.")


def write_vectors(path: Path, vectors: Vectors) -> None:
    """Write the format that the suffix names. GGUF cannot hold layers 0 and 1."""
    check_suffix(path)
    facts = {"model": vectors.model, "architecture": vectors.architecture, "direction": vectors.direction}
    metadata = {"format_version": FORMAT_VERSION} | {key: value for key, value in facts.items() if value}
    if path.suffix.lower() == ".safetensors":
        from safetensors.numpy import save_file

        save_file({f"layer.{layer}": vector for layer, vector in vectors.layers.items()}, path, metadata)
        return
    if min(vectors.layers) < FIRST_GGUF_LAYER:
        # direction.N is added after block N, and llama.cpp skips direction.0 without a word.
        raise ValueError("llama.cpp cannot steer layers 0 and 1. Choose later layers, or write .safetensors.")
    from gguf import GGUFWriter

    writer = GGUFWriter(path, "controlvector")
    writer.add_string(_HINT, vectors.architecture or "unknown")
    writer.add_int32("controlvector.layer_count", len(vectors.layers))
    for key, value in metadata.items():
        writer.add_string(_GGUF_PREFIX + key, value)
    for layer, vector in vectors.layers.items():
        writer.add_tensor(f"direction.{layer - 1}", vector.astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def read_vectors(path: Path) -> Vectors:
    """Read either format, refusing a file that holds anything but finite vectors."""
    check_suffix(path)
    if not path.is_file():
        raise FileNotFoundError(f"There is no vector file at {path}. `inspect-moral export` writes one.")
    gguf = path.suffix.lower() == ".gguf"
    try:
        tensors, metadata = _read_gguf(path) if gguf else _read_safetensors(path)
    except Exception as error:
        raise ValueError(
            f"{path} is not a readable {path.suffix} file ({error}). Export it again."
        ) from error
    if metadata.get("format_version", FORMAT_VERSION) != FORMAT_VERSION:
        raise ValueError(f"{path} was written by a newer inspect-moral. Upgrade to read it.")
    for key, value in metadata.items():
        if (meant := _ADDITION.get(key.rpartition(".")[2])) and value.lower() not in meant:
            raise ValueError(
                f"{path} has {key}={value}, but vectors here are only added to the residual stream. "
                "Use the tool that wrote it."
            )
    prefix = "direction" if gguf else "layer"
    layers = {}
    for name, tensor in tensors.items():
        match = re.fullmatch(rf"{prefix}\.(\d+)", name)
        if not match or tensor.ndim != 1 or tensor.dtype.kind != "f" or not np.isfinite(tensor).all():
            raise ValueError(
                f"{path} holds {name!r}, but only finite 1-D tensors named {prefix}.N can steer."
            )
        layers[int(match[1]) + gguf] = tensor.astype(np.float32)
    if not layers:
        raise ValueError(f"{path} holds no vectors. Export it again.")
    architecture = metadata.get("architecture") or metadata.get(_HINT)
    return Vectors(layers, metadata.get("model"), architecture, metadata.get("direction"))


def _read_safetensors(path: Path) -> tuple[dict[str, NDArray], dict[str, str]]:
    from safetensors import safe_open

    # Through torch, since NumPy has no bfloat16.
    with safe_open(path, "pt") as file:
        tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        arrays = {name: (t.float() if t.is_floating_point() else t).numpy() for name, t in tensors.items()}
        return arrays, file.metadata() or {}


def _read_gguf(path: Path) -> tuple[dict[str, NDArray], dict[str, str]]:
    from gguf import GGUFReader

    reader = GGUFReader(path)
    metadata = {
        name.removeprefix(_GGUF_PREFIX): str(entry.contents()) for name, entry in reader.fields.items()
    }
    return {tensor.name: tensor.data for tensor in reader.tensors}, metadata
