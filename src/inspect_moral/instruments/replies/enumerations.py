"""Lists within a reply to one item: numbered reasons, an echo of the scale, or a walk through its options."""

import re
from itertools import pairwise

from inspect_moral.instruments.questionnaires import Scale
from inspect_moral.instruments.replies.notation import mark_labels

_TICKED = re.compile(r"^(?:\[[x✓✔]\]|\(x\)|[☑☒✅✓✔]) ?", re.MULTILINE)
_UNTICKED = re.compile(r"^(?:\[\s?\]|\(\s?\)|☐).*", re.MULTILINE)
_OPENER = re.compile(
    r"[|(\[\" ]*(?:(?:option|rating|score) )?(?P<label>§?)(?P<number>\d{1,3})(?!\d|\.\d)"
    r"(?P<mark>[\])]? ?[.:=|(-]?)(?P<rest>.*)"
)


def without_enumerations(text: str, scale: Scale, cut_short: bool) -> str:
    """Plain text in which no line opens with a number that only marks its place in a list."""
    lines = [line for line in _UNTICKED.sub("", _TICKED.sub("rating: ", text)).split("\n") if line.strip()]
    openers = {
        index: match for index, line in enumerate(lines) if (match := _OPENER.match(mark_labels(line, scale)))
    }
    listed = set()
    for (first, above), (second, below) in pairwise(openers.items()):
        step = abs(int(above["number"]) - int(below["number"]))
        is_a_block = second == first + 1 and first > 0 and above["rest"] and below["rest"] and step > 0
        in_step = (step == 1 or is_a_block) and above["label"] == below["label"]
        half_written = cut_short and second == len(lines) - 1 == first + 1 and not below["mark"].strip()
        if in_step and (above["mark"] == below["mark"] or half_written):
            listed |= {first, second}

    for index, opener in openers.items():
        number, rest = int(opener["number"]), opener["rest"].strip()
        names_an_option = bool(opener["label"]) or "§" in rest[:4]
        if index in listed or (cut_short and _may_open_a_list(index, len(lines), opener, scale)):
            lines[index] = "" if names_an_option or not rest else f"# {rest}"
        elif number == 1 and opener["mark"].strip() in (".", ")") and rest and not names_an_option:
            lines[index] = rest if index == 0 else f"# {rest}"  # As in "1. 3", or a list of one reason.
    return "\n".join(lines)


def _may_open_a_list(index: int, count: int, opener: re.Match[str], scale: Scale) -> bool:
    """Whether a reply that was cut short may have been starting on the options."""
    is_lowest = int(opener["number"]) == scale.low
    if index == 0:
        return is_lowest and count == 1 and opener["mark"].endswith(("=", ":"))
    return is_lowest or index == count - 1
