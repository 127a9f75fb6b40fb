"""A spec resolved against one model: files read, defaults filled in, and everything checked."""

import hashlib
import json
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from inspect_moral.instruments.user_files import read_records
from inspect_moral.records.steering import SteeringRecord
from inspect_moral.steering.directions import contrast, rivals
from inspect_moral.steering.methods import METHODS, Scope, SentenceMethod
from inspect_moral.steering.spec import MAX_PAIRS, MAX_TEXT, Method, SteeringSpec
from inspect_moral.steering.vectors import Vectors, read_vectors


@dataclass(frozen=True)
class Architecture:
    """What steering must know of a model. `kind` is its `model_type`."""

    name: str
    n_layers: int
    width: int
    kind: str | None = None
    revision: str | None = None

    @property
    def public_name(self) -> str:
        """The hub id or, for a folder, a name that says what it holds and not where it is."""
        return f"{Path(self.name).name}@{self.revision}" if Path(self.name).is_dir() else self.name


@dataclass(frozen=True)
class Plan:
    """Exactly what will be done to one model.

    Attributes:
        plus: The further directions, each with its own strength.
        kl: The dose, where it was asked for as a KL. `strength` is 1 until the plan is calibrated.
        measured_kl: What calibration reached.
    """

    method: Method
    scope: Scope
    direction: str
    away: str | None
    layers: tuple[int, ...]
    n_layers: int
    strength: float
    direction_seed: int | None
    attract: tuple[str, ...] = ()
    repel: tuple[str, ...] = ()
    vectors: Vectors | None = None
    plus: tuple["Plan", ...] = ()
    kl: float | None = None
    measured_kl: float | None = None

    def at(self, strength: float) -> "Plan":
        """The same steering at another strength. Further directions keep their proportion to the first."""
        if self.plus and not self.strength:
            raise ValueError("`plus` is scaled with the first direction, whose strength is 0. Reorder them.")
        plus = tuple(other.at(other.strength * strength / self.strength) for other in self.plus)
        return replace(self, strength=float(strength), plus=plus, kl=None, measured_kl=None)

    @cached_property
    def hash(self) -> str:
        """Equal for two plans exactly when they steer alike, whatever their files are called."""
        vectors = [self.vectors.layers[layer].tolist() for layer in self.layers] if self.vectors else None
        content = [self.method, self.layers, self.strength, self.direction_seed, self.attract, self.repel]
        further = [other.hash for other in self.plus] + ([self._own_scope] if self._own_scope else [])
        return hashlib.sha256(json.dumps([*content, vectors, *further]).encode()).hexdigest()[:16]

    @property
    def _own_scope(self) -> Scope | None:
        return None if self.scope == METHODS[self.method].scope else self.scope

    def record(self) -> SteeringRecord:
        """The record for the log. Sets of texts are given by their sizes, and by the hash."""
        one_each = len(self.attract) == len(self.repel) == 1
        return SteeringRecord(
            method=self.method,
            direction="random" if METHODS[self.method].random else self.direction,
            away=self.away,
            layers=self.layers,
            n_layers=self.n_layers,
            strength=self.strength,
            kl=self.kl,
            measured_kl=self.measured_kl,
            direction_seed=self.direction_seed,
            scope=self._own_scope,
            attract=self.attract[0] if one_each else len(self.attract),
            repel=self.repel[0] if one_each else len(self.repel),
            plus=tuple(other.record() for other in self.plus),
            hash=self.hash,
        )


def plan_steering(spec: SteeringSpec, model: Architecture) -> Plan | None:
    """Resolve a spec, or return None where it has no direction. Needs no weights."""
    return _plan(spec, model) if spec.steered else None


def _plan(spec: SteeringSpec, model: Architecture) -> Plan:
    _check_model(spec.tuned_for, model, "These settings were tuned for", "inspect-moral tune")
    method = METHODS[spec.resolved_method]
    vectors = read_vectors(Path(spec.vector)) if spec.vector else None
    layers = sorted(spec.layer or (vectors.layers if vectors else method.default_layers(model.n_layers)))
    if vectors:
        _check_vectors(vectors, layers, model, str(spec.vector))
    # Other tools' files also steer what leaves the last block.
    if layers[-1] >= model.n_layers + bool(vectors):
        raise ValueError(
            f"Layer {layers[-1]} is out of range: {model.name} has layers 0 to {model.n_layers - 1}."
        )
    attract, repel = ((), ()) if vectors else _texts(spec)
    away = spec.away
    if spec.toward and not away:
        others = rivals(spec.toward)
        away = others[0] if len(others) == 1 else "neutral" if isinstance(method, SentenceMethod) else "rest"
    return Plan(
        method=spec.resolved_method,
        scope=spec.resolved_scope,
        direction=spec.toward or (vectors and vectors.direction) or "custom",
        away=away,
        layers=tuple(layers),
        n_layers=model.n_layers,
        strength=1.0 if spec.strength is None else spec.strength,
        direction_seed=(spec.direction_seed or 0) if method.random else None,
        attract=attract,
        repel=repel,
        vectors=vectors,
        plus=tuple(_plan(other, model) for other in spec.plus or ()),
        kl=spec.resolved_kl,
    )


def _texts(spec: SteeringSpec) -> tuple[tuple[str, ...], tuple[str, ...]]:
    sentences = isinstance(METHODS[spec.resolved_method], SentenceMethod)
    if spec.toward:
        return contrast(spec.toward, spec.away, sentences=sentences, first_format=spec.first_format)
    if spec.attract and spec.repel:
        return (spec.attract,), (spec.repel,)
    pairs = _read_pairs(spec.pairs) if isinstance(spec.pairs, str) else spec.pairs or []
    if sentences and len(pairs) > 1:
        raise ValueError(
            f"method={spec.resolved_method} takes one pair of texts, and `pairs` has {len(pairs)}. "
            "Drop `method`, or use method=caa."
        )
    attract, repel = zip(*pairs, strict=True)
    if sorted(attract) == sorted(repel):
        raise ValueError("Both sides of `pairs` hold the same texts, which steers nothing. Change one side.")
    return attract, repel


def _read_pairs(path: str) -> list[tuple[str, str]]:
    pairs = [
        (str(record.get("attract") or "").strip(), str(record.get("repel") or "").strip())
        for record in read_records(path, required=["attract", "repel"])
    ]
    if not 0 < len(pairs) <= MAX_PAIRS:
        raise ValueError(f"{path} has {len(pairs)} pairs. Give from 1 to {MAX_PAIRS}.")
    for number, pair in enumerate(pairs, 1):
        if not all(pair):
            raise ValueError(f"Pair {number} of {path} lacks a text. Fill in both `attract` and `repel`.")
        if max(map(len, pair)) > MAX_TEXT:
            raise ValueError(f"Pair {number} of {path} has a text over {MAX_TEXT:,} characters. Shorten it.")
    return pairs


def _check_vectors(vectors: Vectors, layers: list[int], model: Architecture, path: str) -> None:
    for layer in layers:
        if layer not in vectors.layers:
            raise ValueError(
                f"{path} has layers {sorted(vectors.layers)}, not {layer}. Drop or change `layer`."
            )
        if (width := len(vectors.layers[layer])) != model.width:
            raise ValueError(
                f"{path} has width {width}, but {model.name} has width {model.width}. "
                "Export a vector from this model."
            )
    if model.kind and not vectors.suit(model.kind):
        raise ValueError(
            f"{path} was made for a {vectors.architecture} model, but {model.name} is {model.kind}. "
            "Export a vector from this model."
        )
    _check_model(vectors.model, model, f"{path} was taken from", "inspect-moral export")


def _check_model(expected: str | None, model: Architecture, origin: str, remedy: str) -> None:
    if expected is None or expected.casefold() == model.name.casefold():
        return
    if model.revision and expected.endswith(f"@{model.revision}"):
        return
    # A hub model copied into a folder of the same name is still that model.
    copied = Path(model.name).is_dir() != Path(expected).is_dir()
    if not (copied and Path(expected).name.casefold() == Path(model.name).name.casefold()):
        raise ValueError(f"{origin} {expected}, not {model.name}. Run `{remedy}` on this model.")
