"""Writes an additive steering as a file of vectors."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from inspect_moral.experiments.subject import Args, Subject, split_args
from inspect_moral.steering.methods import METHODS
from inspect_moral.steering.vectors import Vectors, check_suffix, write_vectors


def export(model: str, args: Args, out: Path, overwrite: bool = False) -> Vectors:
    """Write what the provider would add with these options, strength included. `method` defaults to `caa`.

    Raises:
        ValueError: The method depends on the prompt, so that no fixed vector does what it does.
        FileExistsError: `out` exists, and `overwrite` is off.
    """
    check_suffix(out)
    if out.exists() and not overwrite:
        raise FileExistsError(f"{out} exists. Choose another name, or pass --force.")
    steering, run_args = split_args(args)
    subject = Subject(model, run_args)
    plan = subject.plan({"method": "caa"} | steering)
    if not METHODS[plan.method].exportable:
        raise ValueError(
            f"method={plan.method} does not add a fixed vector to every token, so no file can match it. "
            "Use method=caa; `inspect-moral tune --method caa` finds its layer and strength."
        )
    blank = Vectors(
        dict.fromkeys(plan.layers, np.zeros(1, np.float32)),
        subject.name,
        subject.checkpoint.config.model_type,
        plan.record().direction if plan.strength > 0 and not plan.plus else None,
    )
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out.parent) as scratch:
        draft = Path(scratch, out.name)
        write_vectors(draft, blank)  # Layers that the format cannot hold are refused before weights load.
        found = subject.loaded.editor.vectors(plan)
        vectors = replace(
            blank, layers={layer: vector.float().cpu().numpy() for layer, vector in found.items()}
        )
        write_vectors(draft, vectors)
        draft.replace(out)
    return vectors
