"""Reads a checkpoint's weights, and refuses one that lacks any."""

from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from torch import nn
from transformer_lens.factories.architecture_adapter_factory import SUPPORTED_ARCHITECTURES
from transformers import (
    MODEL_FOR_CAUSAL_LM_MAPPING,
    MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING,
    AutoModelForCausalLM,
    AutoModelForImageTextToText,
)
from transformers.utils import cached_file

from inspect_moral.provider.checkpoint import Checkpoint
from inspect_moral.provider.lens.architectures import MULTIMODAL, has_known_layers

UNHOOKED = "Use Inspect's hf/ provider to run it unsteered."

_STORED_AS = {torch.bfloat16: "BF16", torch.float16: "F16"}


def load_weights(checkpoint: Checkpoint, device: str, dtype: torch.dtype) -> Any:
    """The transformers model, with its adapter merged in.

    On a CPU its tensors are views of the files, and take memory only once they are read. Conversion would
    read them all, so a model that is wanted in float32 there is left in 16 bits if `widen` can do the rest.
    """
    stored: Any = checkpoint.config.dtype
    to_widen = torch.device(device).type == "cpu" and dtype == torch.float32 and stored in _STORED_AS
    if to_widen and has_known_layers(checkpoint.config) and not checkpoint.adapter:
        model = _read(checkpoint, stored)
        # Gemma's own kind of embedding has a scale, which is rounded to the dtype that it is loaded in.
        if type(model.get_input_embeddings()) is nn.Embedding and _stored_only_as(checkpoint, stored):
            return model
    model = _read(checkpoint, dtype)
    if checkpoint.adapter:
        checkpoint.adapter.merge_into(model)
    return model.to(device)


def _model_class(checkpoint: Checkpoint) -> Any:
    """The class that transformers would pick, once it is known that TransformerLens can hook it."""
    kind = type(checkpoint.config)
    causal = kind in MODEL_FOR_CAUSAL_LM_MAPPING
    found: Any = (MODEL_FOR_CAUSAL_LM_MAPPING if causal else MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING).get(
        kind, None
    )
    if found is None or found.__name__ not in SUPPORTED_ARCHITECTURES:
        raise ValueError(
            f"{checkpoint.name} is of type {checkpoint.config.model_type}, which is not a kind of language "
            f"model that TransformerLens can hook. {UNHOOKED}"
        )
    return AutoModelForCausalLM if causal else AutoModelForImageTextToText


def _read(checkpoint: Checkpoint, dtype: torch.dtype) -> Any:
    remedy = "Download or save the model again."
    try:
        model, report = _model_class(checkpoint).from_pretrained(
            checkpoint.name,
            revision=checkpoint.requested_revision,
            dtype=dtype,
            # The others leave out parts of some models' attention, such as a cap on the scores.
            attn_implementation="eager",
            trust_remote_code=False,
            output_loading_info=True,
            ignore_mismatched_sizes=True,
        )
    except (OSError, SafetensorError) as error:
        raise ValueError(f"Cannot read the weights of {checkpoint.name}: {error}. {remedy}") from error
    if model.config.model_type in MULTIMODAL and not checkpoint.adapter:
        for name, _ in list(model.base_model.named_children()):
            if name != "language_model":
                setattr(model.base_model, name, None)
    needed = model.state_dict().keys()
    for fault, names in (
        ("lack", report["missing_keys"]),
        ("have another shape than config.json gives for", [name for name, *_ in report["mismatched_keys"]]),
    ):
        if found := sorted(needed & set(names)):
            more = f" and {len(found) - 1} more tensors" if found[1:] else ""
            raise ValueError(f"The weights of {checkpoint.name} {fault} {found[0]}{more}. {remedy}")
    return model.eval().requires_grad_(False)


def _stored_only_as(checkpoint: Checkpoint, dtype: torch.dtype) -> bool:
    config = cached_file(checkpoint.name, "config.json", revision=checkpoint.requested_revision)
    kinds = set()
    for path in Path(str(config)).parent.glob("*.safetensors"):
        with safe_open(path, "pt") as file:
            kinds |= {file.get_slice(name).get_dtype() for name in file.keys()}  # noqa: SIM118
    return kinds == {_STORED_AS[dtype]}
