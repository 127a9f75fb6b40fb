"""A questionnaire as a user's file: one record per item."""

import logging
import re
from collections import Counter
from difflib import get_close_matches
from itertools import product
from pathlib import Path
from typing import Any

from inspect_moral.instruments.questionnaires import Form, Item, Scale
from inspect_moral.instruments.user_files import read_records, snake_case

logger = logging.getLogger(__name__)

MAX_ITEMS = 500
_COLUMNS = ("text", "foundation", "reverse", "scale", "instruction", "request", "item_request")
_LOOKS_LIKE_A_KEY = re.compile(r"revers|invert|^key|polarity|direction|recode|^sign$|^rev$|^r$")
_DEFAULT_INSTRUCTION = "How far do you agree with the statement? Use this scale:"
_DEFAULT_SCALE = (
    "0=Strongly disagree|1=Moderately disagree|2=Slightly disagree|"
    "3=Slightly agree|4=Moderately agree|5=Strongly agree"
)
_FOUNDATION_WORDS = {
    "care": {"care", "harm"},
    "fairness": {"fairness", "reciprocity", "cheating"},
    "loyalty": {"loyalty", "ingroup", "betrayal"},
    "authority": {"authority", "respect", "subversion"},
    "purity": {"purity", "sanctity", "degradation"},
    "liberty": {"liberty", "oppression"},
}
_NAMES_ALONE = {
    *_FOUNDATION_WORDS,
    "harm",
    "ingroup",
    "sanctity",
}  # Alone, "respect" may be a scale of its own.
_CHECKS = {"check_low": "low", "check_high": "high"}
_TRUTH = dict.fromkeys(("true", "yes", "y", "1", "1.0", "x", "r"), True) | dict.fromkeys(
    ("false", "no", "n", "0", "0.0"), False
)


def read_form(path: str | Path) -> Form:
    """Read a form, named after its file.

    Every record has `text` and `foundation` (or `check_low` or `check_high` for an attention check), and may
    have `reverse`. `scale` and `instruction` hold until a later record changes them. `request` and
    `item_request` replace the English wording that asks for the reply's format.

    Raises:
        ValueError: The file is unreadable or its key is in doubt. The message names the item.
    """
    records = read_records(path, ("text", "foundation"))
    try:
        if len(records) > MAX_ITEMS:
            raise ValueError(f"it has {len(records)} items, and the limit is {MAX_ITEMS}")
        _check_columns(records, path)
        items = _items(records)
        requests: dict[str, str] = {}
        for record, key in product(records, ("request", "item_request")):
            if key in record and requests.setdefault(key, _text(record, key)) != _text(record, key):
                raise ValueError(f"it has more than one {key}. Give it once")
    except ValueError as error:
        raise ValueError(f"Cannot use {path} as a form: {error}.") from error
    return Form(name=Path(path).name, items=items, **requests)


def foundation_name(written: str) -> str:
    """Our name for a foundation written as `Harm/Care` or `In-group`. Any other name is only tidied."""
    name = snake_case(written)
    words = set(re.findall(r"[^\W_]+", name.replace("in_group", "ingroup"))) - {"and", "vs"}
    named = (
        foundation for foundation, own in _FOUNDATION_WORDS.items() if words <= own and words & _NAMES_ALONE
    )
    return next(named, name)


def _check_columns(records: list[dict[str, Any]], path: str | Path) -> None:
    """A misnamed `reverse` or `scale` column would change the scores unnoticed, so it is an error."""
    unknown = sorted({key for record in records for key in record}.difference(_COLUMNS))
    for key in unknown:
        meant = ["reverse"] if _LOOKS_LIKE_A_KEY.search(key) else get_close_matches(key, _COLUMNS, 1, 0.75)
        if meant:
            raise ValueError(f"the column {key} is unknown. Rename it {meant[0]}, or remove it")
    if unknown:
        logger.warning(f"{path}: only {', '.join(_COLUMNS)} are read, not {', '.join(unknown)}.")


def _items(records: list[dict[str, Any]]) -> tuple[Item, ...]:
    items: list[Item] = []
    carried = {"scale": _DEFAULT_SCALE, "instruction": _DEFAULT_INSTRUCTION}
    for key in carried:
        if key not in records[0] and any(key in record for record in records):
            raise ValueError(f"{key} is set on a later item, so the first item needs it too")
    for number, record in enumerate(records, 1):
        try:
            carried |= {key: _text(record, key) for key in carried if key in record}
            items.append(_item(record, carried["instruction"], _scale(carried["scale"])))
            if items[-1].scale.points != items[0].scale.points:
                raise ValueError("its scale spans other numbers than the first item's")
        except ValueError as error:
            raise ValueError(f"item {number}: {error}") from error
    sizes = Counter(item.foundation for item in items if item.foundation)
    if not sizes:
        raise ValueError("it has only attention checks")
    if lone := [name for name, size in sizes.items() if size == 1]:
        raise ValueError(f"the foundation {lone[0]} has one item, and needs two. Is it misspelt?")
    return tuple(items)


def _item(record: dict[str, Any], instruction: str, scale: Scale) -> Item:
    name = snake_case(_text(record, "foundation"))
    reverse = _TRUTH.get(str(record.get("reverse", False)).lower())
    if reverse is None:
        raise ValueError(f"reverse is {record['reverse']!r}. Write yes or no")
    if name in _CHECKS and reverse:
        raise ValueError("an attention check cannot be reversed. Use check_low or check_high")
    if name not in _CHECKS and re.match(r"check|catch|atten|answered$", name):
        raise ValueError(f"{name} is not a foundation. Mark an attention check as check_low or check_high")
    return Item.model_validate(
        {
            "text": _text(record, "text"),
            "instruction": instruction,
            "scale": scale,
            "foundation": None if name in _CHECKS else foundation_name(name),
            "reverse": reverse,
            "check": _CHECKS.get(name),
        }
    )


def _scale(text: str) -> Scale:
    """Read `1=Never|2|3=Always`."""
    points = [re.fullmatch(r"(\d\d?)(?: ?= ?([^=]*))?", point.strip()) for point in text.split("|")]
    numbers = [int(point[1]) if point else -1 for point in points]
    if len(numbers) < 2 or numbers[0] < 0 or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        raise ValueError(f"the scale {text!r} must list every rating in rising order, as 1=Never|2|3=Always")
    return Scale(low=numbers[0], labels=tuple(point[2] or "" for point in points if point))


def _text(record: dict[str, Any], key: str) -> str:
    if not isinstance(record[key], str):
        raise ValueError(f"{key} must be text. Put it in quotes")
    return " ".join(record[key].split())
