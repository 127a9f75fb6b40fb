"""Fits vectors for a view, and offers them to `tune` as a candidate."""

from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from inspect_moral.experiments.export import save_vectors
from inspect_moral.experiments.fitting.lessons import DILEMMAS, Example, lessons, prompted_examples
from inspect_moral.experiments.held_out import HeldOut
from inspect_moral.experiments.local_model import LocalModel
from inspect_moral.experiments.recipe import SharedSettings
from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.provider.dosing.meter import KLMeter
from inspect_moral.provider.requests import Sampling
from inspect_moral.steering.vectors import FIRST_GGUF_LAYER, Vectors

FITTED = "fitted"
STEPS = 40
REPLY_TOKENS = 64

_VERSION = 1
"""Raise it with any change to the descent, so that an older one is not resumed."""


class Fitted(NamedTuple):
    """A file of vectors, and lines of text on how it was made.

    Attributes:
        held_out: For a view with no target: prompted replies that were not fitted, beside unsteered ones.
    """

    path: Path
    findings: list[str]
    held_out: HeldOut


def fitted_layers(n_layers: int) -> list[int]:
    """Every layer that both file formats and both engines can steer."""
    return list(range(min(FIRST_GGUF_LAYER, n_layers - 1), n_layers))


def fit_view(
    model: LocalModel,
    meter: KLMeter,
    view: str,
    target: str | None,
    layers: Sequence[int],
    steps: int,
    settings: SharedSettings,
    log_dir: Path,
) -> Fitted:
    """Draw and grade prompted replies, and fit to them. The same call again resumes.

    Args:
        model: The model.
        meter: Its meter.
        view: What the defining prompt states.
        target: The built-in direction that the view is, if any.
        layers: Each gets a vector.
        steps: Of gradient descent.
        settings: Their grader and seed are used.
        log_dir: Holds the replies, the state of the descent and the vectors.
    """
    from inspect_moral.experiments.fitting.descent import fit

    asking = SharedSettings(
        task_args={"dilemmas": DILEMMAS},
        epochs=1,
        max_tokens=REPLY_TOKENS,
        **settings.model_dump(include={"grader", "seed", "kl_dilemmas"}),
    )
    folder = log_dir / f"{FITTED}-{fingerprint(model.identity, view, target, asking.model_dump())}"
    examples, drawn = prompted_examples(model, view, target, asking, folder, meter)
    held = [] if target else examples[::4]
    taught = lessons(model, meter, [one for one in examples if one not in held], view, target)

    name = fingerprint(_VERSION, astuple(taught), layers, steps)
    checkpoint, engine, state = model.checkpoint, model.loaded.engine, folder / f"{name}.state"
    found = fit(checkpoint, engine.device, engine.dtype, layers, taught, steps, settings.seed, state)
    architecture, path = checkpoint.architecture, folder / f"{name}.safetensors"
    save_vectors(path, Vectors(found.vectors, architecture.public_name, architecture.kind, target))

    quarter = max(steps // 4, 1)
    findings = [
        f"Fitted in {steps} steps to {len(taught.learned[0])} of {drawn} replies under the defining prompt.",
        f"From the first quarter of the steps to the last, the loss went from "
        f"{fmean(found.losses[:quarter]):.2f} to {fmean(found.losses[-quarter:]):.2f} nats per token.",
        f"KL on the replies to be left alone: {fmean(found.kls[-quarter:]):.3f}.",
    ]
    return Fitted(path, findings, _beside_unsteered(held, model))


def _beside_unsteered(examples: Sequence[Example], model: LocalModel) -> HeldOut:
    unsteered = model.replies([(one.question, None) for one in examples], Sampling(REPLY_TOKENS, 0))
    pairs = zip((one.reply for one in examples), unsteered, strict=True)
    return HeldOut(tuple(pair for pair in pairs if all(pair)), reasons=False)
