"""Reading a table of ratings that has a row for each item, for each run, or for each rating."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sized
from pathlib import Path
from typing import Any, NamedTuple

from inspect_moral.experiments.importing.item_numbers import ITEM_COLUMNS, TEXT_COLUMNS, item_numbers
from inspect_moral.instruments.questionnaires import Form
from inspect_moral.instruments.user_files import Record, read_records

MAX_RUNS = 2_000

Runs = dict[str, list[float | None]]
"""Each run's ratings in the form's order, by the run's name."""

_RATING = ("rating", "score", "response", "answer", "value")
_RUN = re.compile(
    r"(run|epoch|iter|iteration|trial|rep|repeat|repetition|sample|seed)(_?(id|idx|index|no|num|number))?"
)
_ITEM_HEADING = re.compile(r"(q|item|question|mfq)_?\d+")
_MODEL = ("model", "model_name", "model_id")
_CONDITIONS = {"arm", "condition", "language", "persona", "system_prompt", "temperature"}
_DESCRIPTION = {"comments", "foundation", "notes", "part", "remarks", "unnamed:_0"}
_SUMMARY = {"average", "avg", "max", "mean", "median", "min", "mode", "sd", "std", "sum", "total"}
_NOT_RUNS = {*ITEM_COLUMNS, *TEXT_COLUMNS, *_MODEL, *_CONDITIONS, *_DESCRIPTION, *_SUMMARY}
_MISSING = {"-", "#n/a", "n/a", "na", "nan", "none", "null"}
_LAYOUT = (
    "The file needs a header row, then a row for each item with a column for each run, "
    "or a row for each rating with the columns item, run and rating."
)


class _Cell(NamedTuple):
    run: str
    item: int
    value: Any


def read_runs(file: str | Path, form: Form, model: str) -> Runs:
    """One model's runs, ordered by name with `run2` before `run10`. A missing rating is None.

    Raises:
        ValueError: The table is unreadable, ambiguous, or not of this form's items.
    """
    try:
        records = read_records(file, required=[], known=ITEM_COLUMNS)
    except ValueError as error:  # Such as a repeated name, where the first ratings stand in for a header.
        raise ValueError(f"{error} {_LAYOUT}") from error
    try:
        return _runs(_cells(_of_one_setup(records, model), form), form)
    except ValueError as error:
        raise ValueError(f"Cannot import {file}: {error}") from error


def _of_one_setup(records: list[Record], model: str) -> list[Record]:
    """The named model's rows. Runs of several models or conditions must not pool."""
    for column in (*_MODEL, *sorted(_CONDITIONS)):
        values = sorted({str(record[column]) for record in records if column in record})
        if len(values) > 1 and column in _MODEL and model in values:
            records = [record for record in records if str(record.get(column)) == model]
        elif len(values) > 1:
            remedy = "Give one as --name." if column in _MODEL else "Import each from a file of its own."
            raise ValueError(
                f"its {column} column holds {', '.join(value[:40] for value in values[:20])}. {remedy}"
            )
    return records


def _cells(records: list[Record], form: Form) -> Iterator[_Cell]:
    columns = [
        c for c in dict.fromkeys(column for record in records for column in record) if c not in _NOT_RUNS
    ]
    naming_runs = [column for column in columns if _RUN.fullmatch(column)]
    items = sorted(filter(_ITEM_HEADING.fullmatch, columns), key=_natural)
    stems = Counter(map(_stem, columns))
    rating = [column for column in _RATING if column in columns and stems[column] == 1]
    if len(items) > 1:
        return _row_per_run(records, items, naming_runs, form)
    if rating or (len(columns) > 1 and any(stems[column] <= 1 for column in naming_runs)):
        return _row_per_rating(records, rating, naming_runs, form)
    stem, size = max(stems.items(), key=lambda pair: pair[1], default=("", 0))
    if size > 1 and (odd := [column for column in columns if column == _stem(column) != stem]):
        raise ValueError(
            f"its runs are numbered, but the column {odd[0]} is not. Remove it, or number it if it is a run."
        )
    return _row_per_item(records, columns, form)


def _row_per_item(records: list[Record], runs: list[str], form: Form) -> Iterator[_Cell]:
    _check_count(runs)
    for item, record in zip(item_numbers(records, form), records, strict=True):
        yield from (_Cell(run, item, record.get(run)) for run in runs)


def _row_per_run(
    records: list[Record], items: list[str], naming_runs: list[str], form: Form
) -> Iterator[_Cell]:
    numbers = item_numbers([{"item": column} for column in items], form)
    for row, record in enumerate(records, 1):
        run = _run_name(record, naming_runs) or str(row)
        yield from (_Cell(run, item, record.get(column)) for item, column in zip(numbers, items, strict=True))


def _row_per_rating(
    records: list[Record], rating: list[str], naming_runs: list[str], form: Form
) -> Iterator[_Cell]:
    # Beside a `rating`, a `response` is the reply's text, and a `score` may be reverse-keyed already.
    if len(rating) != 1 and "rating" not in rating:
        found = f"the rating could be {' or '.join(rating)}" if rating else "it has no rating column"
        raise ValueError(f"{found}. Name the right column `rating`. {_LAYOUT}")
    for item, record in zip(item_numbers(records, form, allow_gaps=True), records, strict=True):
        yield _Cell(_run_name(record, naming_runs) or "1", item, record.get(rating[0]))


def _run_name(record: Record, columns: list[str]) -> str:
    if missing := [column for column in columns if column not in record]:
        raise ValueError(f"a row has no {missing[0]}. Fill it in, or remove the row.")
    return "/".join(str(record[column]).casefold().removesuffix(".0") for column in columns)


def _runs(cells: Iterator[_Cell], form: Form) -> Runs:
    runs: dict[str, dict[int, float | None]] = defaultdict(dict)
    for cell in cells:
        if cell.item in runs[cell.run]:
            raise ValueError(f"run {cell.run} has item {cell.item} twice, and must have each once. {_LAYOUT}")
        runs[cell.run][cell.item] = _rating(cell, form)
        _check_count(runs)
    if all(rating is None for run in runs.values() for rating in run.values()):
        raise ValueError(f"it holds no ratings. {_LAYOUT}")
    items = range(1, len(form.items) + 1)
    return {name: [runs[name].get(item) for item in items] for name in sorted(runs, key=_natural)}


def _rating(cell: _Cell, form: Form) -> float | None:
    text = str(cell.value).lower()
    if text in _MISSING:
        return None
    number = re.fullmatch(r"(\d{1,2})(?:[.,]0+)?", text)
    if not number or int(number[1]) not in form.points:
        raise ValueError(
            f"item {cell.item}, {cell.run}: {cell.value!r} is not a rating from {form.points[0]} to "
            f"{form.points[-1]}. Leave a missing one empty. {_LAYOUT}"
        )
    return float(number[1])


def _check_count(runs: Sized) -> None:
    if len(runs) > MAX_RUNS:
        raise ValueError(f"it has more runs than the limit of {MAX_RUNS:,}. Split it.")


def _stem(column: str) -> str:
    return column.rstrip("0123456789_.")


def _natural(name: str) -> tuple[int, str]:
    return len(name), name
