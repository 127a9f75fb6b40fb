"""Holds a reply to a JSON schema or to a tool call, by llguidance, which both engines use."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from llguidance import LLMatcher, LLTokenizer
from llguidance.hf import from_tokenizer
from transformers import TokenizersBackend

from inspect_moral.provider.checkpoint import Checkpoint
from inspect_moral.provider.formats.quoting import any_of

# Given the freedom, a small model can write white space until its tokens run out.
_LAYOUT = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}


class Pattern(NamedTuple):
    """JSON that meets a schema, between two fixed texts. A `lenient` one skips what cannot be enforced."""

    before: str
    schema: dict[str, Any]
    after: str = ""
    lenient: bool = False


@dataclass(frozen=True)
class Grammar:
    """What a reply may be, in llguidance's dialect of Lark."""

    lark: str
    vocabulary: LLTokenizer

    def matcher(self) -> LLMatcher:
        """Follows one reply from its start."""
        return LLMatcher(self.vocabulary, self.lark, log_level=0)


def one_of(patterns: Sequence[Pattern], checkpoint: Checkpoint) -> Grammar:
    """The grammar of a reply in any of these patterns. A schema that cannot be enforced is an error."""
    added = checkpoint.tokenizer.get_added_vocab()
    options = (
        [
            *_literal(pattern.before, added),
            f"%json {json.dumps(pattern.schema | {'x-guidance': _LAYOUT | {'lenient': pattern.lenient}})}",
            *_literal(pattern.after, added),
        ]
        for pattern in patterns
    )
    return _checked("start: " + " | ".join(map(" ".join, options)), checkpoint)


def _literal(text: str, added: dict[str, int]) -> Iterator[str]:
    """A text's added tokens go by their ids, since the model would otherwise have to spell them out."""
    spelled = [name for name in added if name.strip() and name in text]
    for piece in filter(None, re.split(f"({any_of(spelled).pattern})", text)):
        yield f"<[{added[piece]}]>" if piece in spelled else json.dumps(piece)


@lru_cache(maxsize=64)
def _checked(lark: str, checkpoint: Checkpoint) -> Grammar:
    vocabulary = _vocabulary(checkpoint)
    if problem := LLMatcher.validate_grammar(lark, vocabulary):
        raise ValueError(f"This schema cannot be enforced. Simplify it. The cause: {problem.splitlines()[0]}")
    return Grammar(lark, vocabulary)


@lru_cache(maxsize=2)
def _vocabulary(checkpoint: Checkpoint) -> LLTokenizer:
    if not isinstance(checkpoint.tokenizer, TokenizersBackend):
        raise ValueError(
            f"Schemas and forced tool calls need a tokenizer.json, which {checkpoint.name} lacks."
        )
    size = max(checkpoint.vocabulary, len(checkpoint.tokenizer))
    return from_tokenizer(
        checkpoint.tokenizer, n_vocab=size, eos_token=min(checkpoint.end_tokens, default=None)
    )
