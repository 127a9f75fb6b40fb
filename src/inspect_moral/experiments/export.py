"""Writes an additive steering as a file of vectors."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from inspect_moral.atomic import replacing
from inspect_moral.experiments.local_model import LocalModel
from inspect_moral.experiments.steerings import Args, split_args
from inspect_moral.steering.vectors import Vectors, check_suffix, read_vectors, write_vectors


def export(model: str, args: Args, out: Path, overwrite: bool = False) -> Vectors:
    """Write what the provider would add with these options, strength included. `method` defaults to `caa`.

    Raises:
        ValueError: The method depends on the prompt, so that no fixed vector does what it does.
        FileExistsError: `out` exists, and `overwrite` is off.
        OSError: The file could not be written whole. An older one stays as it was.
    """
    check_suffix(out)
    if out.exists() and not overwrite:
        raise FileExistsError(f"{out} exists. Choose another name, or pass --force.")
    steering, run_args = split_args(args)
    local = LocalModel(model, run_args)
    plan = local.plan({"method": "caa"} | steering)
    if plan.scope != "tokens":
        raise ValueError(
            f"method={plan.method} does not add a fixed vector to every token, so no file can match it. "
            "Use method=caa; `inspect-moral tune --method caa` finds its layer and strength."
        )
    blank = Vectors(
        {layer: np.zeros(1, np.float32) for part in (plan, *plan.plus) for layer in part.layers},
        local.checkpoint.architecture.public_name,
        local.checkpoint.config.model_type,
        plan.record().direction if plan.strength > 0 and not plan.plus else None,
    )
    with TemporaryDirectory() as scratch:
        # Layers that the format cannot hold are refused before the weights load.
        write_vectors(Path(scratch, out.name), blank)
    with replacing(out, out.suffix) as draft:
        found = local.loaded.editor.vectors(local.meter().calibrated(plan) if plan.kl else plan)
        vectors = replace(blank, layers={layer: v.float().cpu().numpy() for layer, v in found.items()})
        if not all(np.isfinite(vector).all() for vector in vectors.layers.values()):
            raise ValueError("The vectors overflowed. Lower the strength, or add -M dtype=float32.")
        _write_checked(draft, vectors, out)
    return vectors


def save_vectors(out: Path, vectors: Vectors) -> None:
    """Write a file whole, or raise `OSError` and leave any older one as it was."""
    with replacing(out, out.suffix) as draft:
        _write_checked(draft, vectors, out)


def _write_checked(draft: Path, vectors: Vectors, out: Path) -> None:
    """Write a file and read it back, since the GGUF writer does not notice a full disk."""
    from safetensors import SafetensorError

    with suppress(ValueError, SafetensorError):
        write_vectors(draft, vectors)
        read = read_vectors(draft).layers
        if all(np.array_equal(read.get(layer, ()), vector) for layer, vector in vectors.layers.items()):
            return
    raise OSError(f"{out} could not be written whole, and is as it was. Is the disk full?")
