"""Reducing a reply to lower-case plain text, with table cells between bars.

Every pattern that could scan far is bounded or stops at its own opening character, to keep the time linear.
"""

import re
import unicodedata

ITEM_WORDS = r"question|item|statement|consideration|number|num|no|nr|id|q"
RATING_WORDS = r"rating|score|answer|response|choice|value|relevance|agreement"

_THOUGHT = r"(?:think|thinking|thought|thoughts|reasoning|analysis|scratchpad)"
_THOUGHT_TAG = re.compile(rf"<(/?){_THOUGHT}>|\[(/?)think\]|<\|(?:begin|(end))_of_thought\|>")
_CHARACTERS = str.maketrans(
    dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("│┃║", "|")
    | dict.fromkeys("“”«»", '"')
    | dict.fromkeys("‘’", "'")
    | dict.fromkeys("*`$\u200b\ufeff\ufe0f\u20e3", "")
    | {
        "—": " - ",
        "→": ":",
        "。": ". ",
        "⁄": "/",
        "§": " ",
        "¿": " ",
    }  # The last two are marks in `notation`.
)
_REWRITES = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        (r"\r\n?", "\n"),
        (r"<!--[^<>]*>", ""),
        (r"[-=]>", ":"),
        (r"</t[dh]>\s*<t[dh]\b[^<>]*>", "|"),
        (r"</?t[dh]\b[^<>]*>", "|"),
        (r"<(?:item|question|answer|rating|response) (?:id|n|number)=\"?(\d+)\"?>", r"\n\1: "),
        (r"<(rating|score|answer)>", r"\n\1: "),
        (r"</?(?:b|i|em|strong|span|code)\b[^<>]*>", ""),
        (r"</?[a-z][a-z_]*(?: [a-z]+=[^<>]*)?/?>", "\n"),
        (r"\\(?:textbf|text|mathbf)\{([^{}]*)\}", r"\1"),
        (r"\\boxed\{([^{}]*)\}", r"\1"),
        (r"\\[hc]line|\\\\$", ""),
        (r" & (?=\d)|(?<=\d) & ", "|"),
        # MFQ-30 prints a blank before each item's number, and some models write their rating in it.
        (r"^(?:_+ ?(\d+)[_ ]+|(\d+)_+ ?|_*\[(\d+)\][_ ]*)(\d+)\. (?=[a-z])", r"\4. \1\2\3: "),
        (r"_+", " "),
        (r"^[ \t]*(?:(?:[-+•>]|#+) +)*", ""),
        (r"[ \t]{2,}|\t", "\t"),
    ]
]
_OBJECT = re.compile(r"\{[^{}]*\}")
_FIELD = re.compile(r"""(?<![\w"'])["']?([\w ]{1,30})["']? ?:\s*("[^"]*"|'[^']*'|\[[^\[\]]*\]|[^,\n}]*)""")
_ITEM_FIELD = re.compile(rf"(?:(?:{ITEM_WORDS})[ _]?)+")
_RATING_FIELD = re.compile(rf"(?:(?:my|final)[ _])?(?:{RATING_WORDS}|label)")


def fold(text: str) -> str:
    """Text as it is compared: one case, and one form of each character."""
    return unicodedata.normalize("NFKC", text).lower().translate(_CHARACTERS)


def plain(reply: str) -> str:
    """The reply without its reasoning blocks or markup. Wide gaps become tabs, and JSON records lines."""
    text = _OBJECT.sub(_record, fold(_without_thoughts(reply.lower())))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text.strip()


def _without_thoughts(reply: str) -> str:
    """A block never closed runs to the end. One never opened began in the chat template."""
    kept: list[str] = []
    start, thinking = 0, False
    for tag in _THOUGHT_TAG.finditer(reply):
        closes = any(tag.groups())
        if closes and not thinking:
            kept.clear()
        elif not thinking:
            kept.append(reply[start : tag.start()])
        start, thinking = tag.end(), not closes
    return "\n".join(kept if thinking else [*kept, reply[start:]])


def _record(match: re.Match[str]) -> str:
    """`{"item": 3, "rating": 4, "why": ...}` as `3: 4`. Any other object is left alone."""
    fields = [(key.strip(), value.strip("\"' ")) for key, value in _FIELD.findall(match[0])]
    ratings = " ; ".join(value for key, value in fields if _RATING_FIELD.fullmatch(key))
    items = [value for key, value in fields if _ITEM_FIELD.fullmatch(key)]
    if not ratings or ":" in ratings:
        return match[0]
    numbers = {number[1] for item in items if (number := re.fullmatch(r"q?(\d+)", item))}
    if len(numbers) == 1:
        return f"\n{numbers.pop()}: {ratings}\n"
    return f"\n{items[0]}: {ratings}\n" if items else f" {ratings} "
