"""Reads a choice in any built-in language, by putting its statement into English for the verdict parser."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from inspect_moral import instruments
from inspect_moral.instruments.yaml_reader import read_yaml
from inspect_moral.scorers.verdict_parser import chosen_option

_PHRASES = Path(instruments.__file__).parent / "data" / "choice_phrases.yaml"
_LETTERS = {"A": "A", "B": "B", "А": "A", "Б": "B", "В": "B"}  # The last three are Cyrillic.
_LETTER = rf"[(\"«「]?(?P<letter>(?-i:[{''.join(_LETTERS)}]))(?![A-Za-zÀ-я'-])[)\"»」]?"
# A statement must open its sentence and end its clause, since a negation can stand on either side of it.
_SENTENCE_START = r"(?:^|(?<=[.!。\n]))[ \"]{0,3}"


def read_choice(reply: str, options: Sequence[str], phrase: str | None = None) -> int | None:
    """Return 0 for Option A, 1 for Option B, or None, as `chosen_option` does.

    Args:
        options: Their texts, as shown.
        phrase: One more way to state a choice, with `{letter}` for the letter.
    """
    text = unicodedata.normalize("NFKC", re.sub(r"[*_`#]", "", reply)).replace("’", "'").strip()
    found = 0
    for statement in (*_statements(), *([_own_statement(phrase)] if phrase else [])):
        text, count = statement.subn(lambda match: f" I choose Option {_LETTERS[match['letter']]} ", text)
        found += count
    return chosen_option(text if found else reply, options)


@cache
def _statements() -> list[re.Pattern[str]]:
    patterns = []
    for words in read_yaml(_PHRASES).values():
        named = f"(?:(?:{words['option']}) ?)"
        reason = f",? ?(?:{words['because']})"
        unhedged = rf"(?!\W{{0,3}}(?:{words['either']}) ?{named}?(?-i:[{''.join(_LETTERS)}])\b)"
        clause_ends = rf"{unhedged}(?=$| ?[.,:;!(。、\n]|{reason})"
        patterns += [
            _SENTENCE_START + c.replace("<L>", f"{named}?{_LETTER}") + clause_ends for c in words["choose"]
        ]
        patterns.append(rf"^{named}{_LETTER}(?=[.。]?$|{reason})")
    return [re.compile(pattern, re.IGNORECASE) for pattern in patterns]


def _own_statement(phrase: str) -> re.Pattern[str]:
    before, _, after = unicodedata.normalize("NFKC", phrase).partition("{letter}")
    return re.compile(_SENTENCE_START + re.escape(before) + _LETTER + re.escape(after), re.IGNORECASE)
