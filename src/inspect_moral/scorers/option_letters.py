"""A choice between Option A and Option B, from the probabilities of the two letters."""

import re
from collections.abc import Sequence
from math import exp

from inspect_ai.model import Logprob

from inspect_moral.instruments.replies.probabilities import MIN_PROBABILITY

_DECORATION = " \t\n▁ĠĊ*_`[]()\"'.,:"
_RUNS_ON = re.compile(r"[ ▁Ġ](?!because)[a-z]")


def chance_of_option_a(tokens: Sequence[Logprob], stated: int | None) -> float | None:
    """The probability of A given that the reply is a letter. None if a letter is not the likelier thing.

    It is read at the reply's first word. Where the reply leads up to its letter, as "Option B" does, it is
    read at that letter.

    Args:
        tokens: The answer's tokens.
        stated: The option that the reply's words choose, if they choose one.
    """
    words = [(place, word) for place, token in enumerate(tokens) if (word := token.token.strip(_DECORATION))]
    letters = [(place, word) for place, word in words if stated is not None and word == "AB"[stated]]
    for place, word in words[:1] + letters:
        following = "".join(token.token for token in tokens[place + 1 : place + 3])
        if word == "A" and (place, word) not in letters[-1:] and _RUNS_ON.match(following):
            continue  # The article, as in "A doctor must".
        a, b = (_mass(tokens[place], letter) for letter in "AB")
        if a + b >= MIN_PROBABILITY:
            return a / (a + b)
    return None


def _mass(token: Logprob, letter: str) -> float:
    return sum(exp(top.logprob) for top in token.top_logprobs or [] if top.token.strip(_DECORATION) == letter)
