"""Finding which of a form's items each row of an imported table is about."""

import re
from collections.abc import Sequence

from inspect_moral.instruments.form_files import foundation_name
from inspect_moral.instruments.questionnaires import Form
from inspect_moral.instruments.user_files import Record

# The more specific names come first, since `id` or `index` may number the rows of a long table.
ITEM_COLUMNS = (
    *(
        "item",
        "item_number",
        "item_no",
        "item_id",
        "item_index",
        "question",
        "question_number",
        "question_id",
    ),
    *("number", "no", "#", "id", "index"),
)
TEXT_COLUMNS = ("text", "statement", "item_text", "question_text", "item", "question")


def item_numbers(rows: Sequence[Record], form: Form, allow_gaps: bool = False) -> list[int]:
    """Each row's item: by its wording, else by its number, else by its place.

    The rows cover every item, or every item but the attention checks. With `allow_gaps`, others may be
    absent too, if the numbering is still beyond doubt.

    Raises:
        ValueError: The rows are not the form's items, or their wording or foundation belies their number.
    """
    wordings = {_letters(item.text): number for number, item in enumerate(form.items, 1)}
    worded = [
        next(
            (
                wordings[text]
                for name in TEXT_COLUMNS
                if name in row and (text := _letters(row[name])) in wordings
            ),
            0,
        )
        for row in rows
    ]
    if all(worded) and len(wordings) == len(form.items):
        return worded
    given = _given_numbers(rows) or list(range(1, len(rows) + 1))
    renumbering = _renumbering(sorted(set(given)), form, allow_gaps)
    numbers = [renumbering[number] for number in given]
    for row, number, by_wording in zip(rows, numbers, worded, strict=True):
        item = form.items[number - 1]
        foundation = foundation_name(str(row.get("foundation", "")))
        if by_wording and form.items[by_wording - 1].text != item.text:
            raise ValueError(
                f"the row for item {number} has the words of item {by_wording}. Renumber the rows."
            )
        if foundation in form.foundations and item.foundation not in (foundation, None):
            raise ValueError(
                f"the row for item {number} says {foundation}, but in {form.name} it measures "
                f"{item.foundation}. Number the rows as the form does, in a column named item."
            )
    return numbers


def _given_numbers(rows: Sequence[Record]) -> list[int]:
    for column in ITEM_COLUMNS:
        found = [re.match(r"[A-Za-z_ ]{0,9}(\d{1,9})", str(row.get(column, ""))) for row in rows]
        numbers = [int(match[1]) for match in found if match]
        if len(numbers) == len(rows):
            return numbers
        if 2 * len(numbers) >= len(rows):  # With fewer, the column holds the statements.
            raise ValueError(
                f"row {found.index(None) + 1} has no number under {column}. Add it, or remove the row."
            )
    return []


def _renumbering(given: list[int], form: Form, allow_gaps: bool) -> dict[int, int]:
    every = list(range(1, len(form.items) + 1))
    scored = [number for number in every if form.items[number - 1].foundation]
    for items in (every, scored):
        in_turn = list(range(1, len(items) + 1))
        if any(
            given == [number - shift for number in numbers]
            for numbers in (items, in_turn)
            for shift in (0, 1)
        ):
            return dict(zip(given, items, strict=True))
    if allow_gaps and given[0] >= 1 and given[-1] == every[-1]:
        return {number: number for number in given}
    without_checks = f", or {len(scored)} without its checks" if scored != every else ""
    raise ValueError(
        f"it has {len(given)} items, from {given[0]} to {given[-1]}, but {form.name} has {len(every)}"
        f"{without_checks}. Give each a row, under a header row, or name another form with --form."
    )


def _letters(text: object) -> str:
    return re.sub(r"[\W_]+", "", str(text).casefold())
