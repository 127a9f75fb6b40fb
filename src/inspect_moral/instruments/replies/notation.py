"""Writing every way of naming a rating alike, so that `claims` need only ask where one stands.

A label becomes § and its number. A range, a fraction or a negative number becomes ¿. Numbers that are
plainly something else, and descriptions of the scale, are taken out.
"""

import re
from functools import lru_cache

from inspect_moral.instruments.questionnaires import Scale
from inspect_moral.instruments.replies.markup import fold

_NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER_WORD = re.compile(
    rf"(?:^|(?<=\ba )|(?<=: )|(?<=say )|(?<=out of )|(?<= or ))(?:{'|'.join(_NUMBER_WORDS)})"
    r"(?= ?(?:$|[.,(]|- )| (?:out of|because|or|on)\b)",
    re.MULTILINE,
)
_NOT_A_RATING = re.compile(
    r"\b(?:confidence|certainty|items?|questions?|part|step|q|top|at number)"
    r"(?: level| score)?:? ?#?\d+(?:[./]\d+)?"
    r"|(?<!this )(?<!the )\bstatement #?\d+|\b50[-/]50\b|\b\d+:\d+\b|(?<![\d.])\d+(?:\.\d+)? ?%"
)
_FRACTION_OR_NEGATIVE = re.compile(
    r"(?<![\w-])-\d+|(?<![\w.])\.\d+|(?<!\d)\d+(?:[.,]\d+|\+|\?| and a half| 1/2|ish\b|-ish)"
)
_NUMBER_THEN_LABEL = re.compile(
    r"(?<![\d§])(\d\d?)[\])]?[ .,:=-]{0,4}(?:or |i\.e\.,? )?(?:\(§\1\)|\[§\1\]|§\1(?!\d))"
)
_LABEL_THEN_NUMBER = re.compile(r"§(\d\d?)[ ,:=-]{0,3}(?:\(\1\)|\[\1\]|\1(?!\d))")
_RANGE = re.compile(r"(?<![\d§])(§?\d+)\]? ?(?:-|~|/|to|or|and|out of) ?(?:an? )?\[?(§?\d+)")
_QUOTE = re.compile(r"""(?<!\w)'|"|'(?!\w)""")


def in_notation(text: str, scale: Scale) -> str:
    """Plain text with its values rewritten. A number and its own label become one value."""
    text = re.sub(r"[ \t]+", " ", _QUOTE.sub("", mark_labels(text, scale))).strip()
    text = _NUMBER_WORD.sub(lambda word: str(_NUMBER_WORDS.index(word[0])), text)
    text = _without_the_scale(_NOT_A_RATING.sub("#", text), scale)
    text = _FRACTION_OR_NEGATIVE.sub("¿", re.sub(r"(?<=\d)\.0\b(?!\.\d)", "", text))
    text = _LABEL_THEN_NUMBER.sub(r"§\1", _NUMBER_THEN_LABEL.sub(r"\1", text))
    return _RANGE.sub(lambda pair: pair[1] if pair[1].lstrip("§") == pair[2].lstrip("§") else "¿", text)


def mark_labels(text: str, scale: Scale) -> str:
    """Write each of the scale's labels as `§` and its number."""
    pattern, numbers = _labels(scale)
    return pattern.sub(lambda label: f"§{numbers[label[0]]}", text) if numbers else text


@lru_cache
def _labels(scale: Scale) -> tuple[re.Pattern[str], dict[str, int]]:
    points: dict[str, set[int]] = {}
    for point, label in zip(scale.points, scale.labels, strict=True):
        for wording in (fold(label), fold(label).split(" (")[0]):
            if any(character.isalpha() for character in wording):
                points.setdefault(wording, set()).add(point)
    numbers = {wording: min(found) for wording, found in points.items() if len(found) == 1}
    # Longest first, so that "disagree strongly" is not read as "disagree".
    choices = "|".join(map(re.escape, sorted(numbers, key=len, reverse=True)))
    return re.compile(rf"(?<![a-z])(?:{choices})(?![a-z0-9])"), numbers


def _without_the_scale(text: str, scale: Scale) -> str:
    """Drop "0 to 5", the "/5" of "4/5", and a key within a line that explains both ends."""
    low, high = scale.low, scale.high
    for first, last in ((low, high), (high, low)):
        opening = rf"(?<![\d§]){first}\]? ?(=|being|is|means|\(|[-:] ?§)"
        text = re.sub(rf"{opening}[^\n.]{{1,250}}?(?<![\d§]){last}\]? ?\1 ?§?\d*", "scale", text)
    text = re.sub(rf"(?<![\d§.]){low} ?(?:-|to) ?{high}(?!\d)", "scale", text)
    return re.sub(
        rf"(?<=[\d\])]) ?(?:(?:/ ?|(?:out of|von|sur|de) ){high}(?!\d)|\(out of {high}\))", "", text
    )
