"""The table of steering methods. Each has one file of pure tensor functions.

The entry point reads this table, so no file here imports torch at its top.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal

from inspect_moral.steering.methods import actadd, caa, sara, sara_contrast

if TYPE_CHECKING:
    from torch import Tensor

Scope = Literal["prompt", "tokens", "reply"]
"""What is changed: the whole prompt at once, each token but the first, or each from the prompt's last on."""


@dataclass(frozen=True)
class SentenceMethod:
    """Takes one text a side, and changes the prompt in a way that depends on the prompt.

    Attributes:
        steer: From a prompt's activations (tokens x width), with `attract`, `repel` and `strength`.
        check: Refuses attract and repel tokens that it cannot use.
        default_layers: From the model's number of layers.
    """

    steer: Callable[..., "Tensor"]
    check: Callable[[tuple[int, ...], tuple[int, ...]], None]
    default_layers: Callable[[int], Iterable[int]]
    scope: ClassVar[Scope] = "prompt"
    paired: ClassVar[bool] = False
    takes_vector: ClassVar[bool] = False
    random: ClassVar[bool] = False


@dataclass(frozen=True)
class VectorMethod:
    """Takes sets of texts, and adds one vector at each layer.

    Attributes:
        direction: The vectors at strength 1, from the attract and repel means (texts x layers x width).
        scope: The tokens that get them.
        default_layers: From the model's number of layers.
        paired: Whether text i of one side is compared with text i of the other.
        takes_vector: Whether a `vector` file can stand in for the texts.
        random: Whether each vector is replaced by a random one of its length.
    """

    direction: Callable[["Tensor", "Tensor"], "Tensor"]
    scope: Literal["tokens", "reply"]
    default_layers: Callable[[int], Iterable[int]]
    paired: bool = False
    takes_vector: bool = False
    random: bool = False


def _late(n_layers: int) -> list[int]:
    """Layer 14 of 18, as in the SARA paper."""
    return [min(round(n_layers * 14 / 18), n_layers - 1)]


def _middle(n_layers: int) -> list[int]:
    return [n_layers // 2]


def _band(n_layers: int) -> range:
    """Layers 10 to 20 of 24."""
    return range(n_layers * 10 // 24, n_layers * 20 // 24 + 1)


METHODS: dict[str, SentenceMethod | VectorMethod] = {
    "sara": SentenceMethod(sara.steer, sara.check, _late),
    "actadd": SentenceMethod(actadd.steer, actadd.check, _late),
    "sara_contrast": VectorMethod(sara_contrast.direction, "reply", _band, paired=True),
    "caa": VectorMethod(caa.direction, "tokens", _middle, takes_vector=True),
    "random": VectorMethod(caa.direction, "tokens", _middle, takes_vector=True, random=True),
}
