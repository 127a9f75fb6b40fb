"""A model's text, made fit for a terminal."""

import re
from textwrap import fill

WIDTH = 100
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def paragraph(text: str) -> str:
    """Indent and wrap a text. Control characters, which a terminal would obey, are shown as marks."""
    lines = [_CONTROL.sub("\ufffd", line.expandtabs()) for line in text.splitlines() if line.strip()]
    return "\n".join(
        fill(line, WIDTH, initial_indent="  ", subsequent_indent="  ") for line in lines or ["(empty)"]
    )
