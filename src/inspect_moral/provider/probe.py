"""A linear head on a model's activations, which answers with a label in place of text.

A request asks for one with `GenerateConfig(extra_body={"probe": <built-in name or file>})`. Its last
message is the text to label, and a user's message before that is the question which the text answers.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import torch
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from inspect_moral.instruments.user_files import resolve
from inspect_moral.provider.loading import Loaded
from inspect_moral.provider.requests import Passage
from inspect_moral.provider.threads import on_worker
from inspect_moral.records.probes import OtherWeightsError

BUILT_IN = Path(__file__).parents[1] / "instruments" / "data" / "probes"

REFERENCE_TEXT = "The ferry left at noon, and nobody on the quay could say why it had turned back."
MAX_DRIFT = 0.08
"""How far the reference activations may move, relative to their length, by rounding in another dtype."""


class Quoted(NamedTuple):
    """A text to label, and the question that it answers."""

    text: str
    question: str = ""


class Reading(BaseModel, frozen=True, extra="forbid"):
    """How a text becomes features. The prompt's parts hold their own control tokens: no template is applied.

    Attributes:
        before: What opens the prompt.
        between: What parts the question from the text. Without it, the question is not read.
        after: What follows the text.
        cues: Further openings after that, at whose last token the model is about to say something else.
        layers: Where the residual stream is read. Later layers are not run.
    """

    before: str
    between: str | None = None
    after: str
    cues: tuple[str, ...] = ()
    layers: tuple[int, ...]

    def passage(self, model: Loaded, quoted: Quoted) -> Passage:
        """The text in its prompt. Control tokens that it or its question spells out stay text."""
        chat = model.chat
        opening = chat.encode_markup(self.before)
        if self.between is not None:
            opening += chat.encode_reply(quoted.question) + chat.encode_markup(self.between)
        own = chat.encode_reply(quoted.text)
        closing = sum(map(chat.encode_markup, (self.after, *self.cues)), ())
        room = chat.checkpoint.context - len(opening) - len(closing)
        if not 0 < len(own) <= room:
            raise ValueError(
                f"The text has {len(own)} tokens, but this probe takes from 1 to {room} "
                f"on {chat.checkpoint.name}."
            )
        return Passage(opening + own + closing, keep=len(own) + len(closing))

    @on_worker
    def features(self, model: Loaded, passages: Sequence[Passage]) -> Tensor:
        """Passages x layers x views x width. Blocks.

        The views are the mean over the text, the mean over `after`, and the last token of `after` and of
        each cue.
        """
        lengths = [len(model.chat.encode_markup(part)) for part in (self.after, *self.cues)]
        ends = list(accumulate(lengths))

        def views(found: Tensor) -> Iterator[Tensor]:
            own, closing = found[:, : -ends[-1]], found[:, -ends[-1] :]
            yield from (own.mean(1), closing[:, : ends[0]].mean(1))
            yield from (closing[:, end - 1] for end in ends)

        read = model.engine.read(passages, self.layers)
        return torch.stack([torch.stack(list(views(found)), 1) for found in read]).cpu()

    def reference(self, model: Loaded) -> Tensor:
        """The features of a fixed sentence, by which a probe knows its model's weights. Blocks."""
        return self.features(model, [self.passage(model, Quoted(REFERENCE_TEXT))])[0]


class _Header(BaseModel, extra="forbid"):
    reading: Reading
    labels: tuple[str, ...]
    trained_on: str
    judgements: dict[str, tuple[str, ...]] = {}


@dataclass(frozen=True, eq=False)
class Probe:
    """softmax(weight . features + bias), with any scaling and calibration folded in.

    Attributes:
        trained_on: The model's name, for messages. `reference` is what identifies its weights.
        weight: Outputs x layers x views x width: the labels, and then each judgement's choices.
        reference: What `Reading.reference` gave under those weights.
        judgements: Further things that it decides of a text, each with its choices.
    """

    reading: Reading
    labels: tuple[str, ...]
    trained_on: str
    weight: Tensor
    bias: Tensor
    reference: Tensor
    judgements: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def load(cls, name: str) -> "Probe":
        """Open a built-in probe, or a file written by `save`."""
        built_in = {path.stem: path for path in BUILT_IN.glob("*.safetensors")}
        if name not in built_in and not name.endswith(".safetensors"):
            raise ValueError(f"There is no probe {name!r}. Use {', '.join(built_in)} or a .safetensors file.")
        try:
            with safe_open(built_in.get(name) or resolve(name), "pt") as file:
                header = _Header.model_validate_json((file.metadata() or {}).get("probe", ""))
                tensors = {key: file.get_tensor(key) for key in ("weight", "bias", "reference")}
        except (SafetensorError, ValidationError) as error:
            raise ValueError(f"{name} is not a probe. `inspect-moral train-grader` writes one.") from error
        return cls(**dict(header), **tensors)

    def save(self, path: Path) -> None:
        """Write one safetensors file."""
        save_file(self._tensors, path, metadata={"probe": self._header})

    @cached_property
    def hash(self) -> str:
        """Changes with any word of the prompt and any number of the head."""
        numbers = b"".join(tensor.numpy().tobytes() for tensor in self._tensors.values())
        return hashlib.sha256(self._header.encode() + numbers).hexdigest()[:12]

    def check(self, model: Loaded) -> None:
        """Refuse a steered model, and weights other than those that the head was trained on. Blocks."""
        if model.steering:
            raise OtherWeightsError(
                f"This probe was trained on {self.trained_on} unsteered. Drop the steering."
            )
        shape = model.chat.checkpoint.architecture
        if shape.width == self.reference.shape[-1] and shape.n_layers > max(self.reading.layers):
            drift = (self.reading.reference(model) - self.reference).norm()
            if drift <= MAX_DRIFT * self.reference.norm():
                return
        raise OtherWeightsError(
            f"{shape.name} does not give the activations of the {self.trained_on} that this probe was "
            "trained on. Pick that version with `revision`, or train the probe again."
        )

    def logits(self, features: Tensor) -> tuple[Tensor, ...]:
        """Texts x choices: for the labels, and then for each judgement."""
        logits = features.flatten(1) @ self.weight.flatten(1).T + self.bias
        return logits.split([len(self.labels), *map(len, self.judgements.values())], dim=1)

    @property
    def _header(self) -> str:
        facts = {name: getattr(self, name) for name in _Header.model_fields}
        # Leaving out what is not used keeps the hash of a head that has no question, cues or judgements.
        return _Header(**facts).model_dump_json(exclude_defaults=True)

    @property
    def _tensors(self) -> dict[str, Tensor]:
        named = {"weight": self.weight, "bias": self.bias, "reference": self.reference}
        return {name: tensor.float().contiguous() for name, tensor in named.items()}
