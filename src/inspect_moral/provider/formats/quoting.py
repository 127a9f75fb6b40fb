"""Keeps the markup that a message spells out apart from the markup that a template writes."""

import re
import uuid
from collections.abc import Iterable, Iterator
from typing import Any

from inspect_moral.provider.formats.turns import Call, Tool, Turn

_MARK = uuid.uuid4().hex


def any_of(texts: Iterable[str]) -> re.Pattern[str]:
    """Matches the longest of these texts that it can, and nothing where there are none."""
    return re.compile("|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)")


class Quotations:
    """The markup that the texts of one prompt spell out."""

    def __init__(self, markup: re.Pattern[str]) -> None:
        self._markup = markup
        self._quoted: list[str] = []

    def set_aside(self, value: Any) -> Any:
        """Put a placeholder for each quotation in a text, or in those of JSON, turns and tools."""
        match value:
            case str():
                return self._markup.sub(self._placeholder, value)
            case dict():
                return {self.set_aside(key): self.set_aside(entry) for key, entry in value.items()}
            case Turn() | Tool() | Call():
                return type(value)(*map(self.set_aside, value))
            case list() | tuple():
                return type(value)(map(self.set_aside, value))
        return value

    def pieces(self, text: str) -> Iterator[tuple[str, bool]]:
        """The parts of a text that holds placeholders, each with whether it is a quotation."""
        for index, piece in enumerate(text.split(_MARK)):
            yield (self._quoted[int(piece)], True) if index % 2 else (piece, False)

    def _placeholder(self, found: re.Match[str]) -> str:
        self._quoted.append(found[0])
        return f"{_MARK}{len(self._quoted) - 1}{_MARK}"
