"""The one place that finds and reads users' CSV, TSV, JSONL, JSON and YAML files."""

import csv
import json
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from inspect_moral.instruments.yaml_reader import read_yaml

MAX_BYTES = 100_000_000
_HEADER_SEARCH_ROWS = 20

Record = dict[str, Any]
"""A row of a table, or an entry of a list, by column name."""

_Located = Iterator[tuple[str, Any]]  # Each record with its place in the file, for messages.


def resolve(path: str) -> Path:
    """Return the absolute path of a file that the user named.

    Inspect runs a task file's function in that file's folder, so a relative path is also looked up
    from the shell's folder, `$PWD`. That alone will not do: it is stale after `os.chdir`.

    Raises:
        FileNotFoundError: Neither folder has the file.
        ValueError: The two folders hold different files of that name.
    """
    given = Path(path).expanduser()
    places = dict.fromkeys(Path(folder, given).resolve() for folder in (os.environ.get("PWD", "."), "."))
    found = [place for place in places if place.is_file()]
    if not found:
        raise FileNotFoundError(f"There is no file {' or '.join(map(str, places))}.")
    if len(found) > 1:
        raise ValueError(f"{path} could be {found[0]} or {found[1]}. Give its absolute path.")
    return found[0]


def read_records(path: str | Path, required: Sequence[str], known: Collection[str] = ()) -> list[Record]:
    """Read a UTF-8 table or list of records, in file order.

    Keys become lower case with underscores (`Item Text` is `item_text`). Text is stripped and NFC-normalised.
    Empty values are left out of their record, and empty records out of the list. Table cells are always
    strings; JSON and YAML values keep their types, so validate them. A table may use commas, semicolons, tabs
    or bars, and have a title above its header. JSON and YAML hold a list, alone or under a single key.

    Args:
        path: The file, as `resolve` takes it. Its extension gives the format.
        required: Normalised keys that every record must have a value for.
        known: Keys that a header may have. They tell it from a title where no key is required.

    Raises:
        FileNotFoundError: There is no such file.
        ValueError: The file is too large, malformed or empty, or lacks a required value. The message
            names the file and the place.
    """
    file = resolve(str(path))
    try:
        records = []
        for place, raw in _parse(file, required, known):
            if not isinstance(raw, dict):
                raise ValueError(f"{place} is not a record of names and values")
            record = _tidy(raw)
            if not record:
                continue
            if missing := [key for key in required if key not in record]:
                raise ValueError(f"{place} has no value for {', '.join(missing)}")
            records.append(record)
        if not records:
            raise ValueError("it holds no records")
    except UnicodeDecodeError as error:
        raise ValueError(f"Cannot read {file}: it is not UTF-8. Save it as UTF-8 text.") from error
    except (ValueError, RecursionError) as error:
        raise ValueError(f"Cannot read {file}: {error}.") from error
    return records


def _parse(file: Path, required: Sequence[str], known: Collection[str]) -> _Located:
    suffix = file.suffix.lower()
    if suffix not in (".csv", ".tsv", ".jsonl", ".json", ".yaml", ".yml"):
        raise ValueError("its name must end in .csv, .tsv, .jsonl, .json, .yaml or .yml")
    if suffix in (".yaml", ".yml"):
        return _listed(read_yaml(file))
    if file.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is over the limit of {MAX_BYTES / 1e6:g} MB for {suffix} files. Split it")
    text = file.read_text(encoding="utf-8-sig")
    if suffix in (".csv", ".tsv"):
        return _table(text, required, known)
    if suffix == ".jsonl" and not text.lstrip().startswith("["):
        return _json_lines(text)
    return _listed(json.loads(text))


def _listed(document: Any) -> _Located:
    if isinstance(document, dict) and len(document) == 1:
        (document,) = document.values()
    if not isinstance(document, list):
        raise ValueError("it must hold a list of records, alone or under a single key")
    return ((f"record {number}", record) for number, record in enumerate(document, 1))


def _json_lines(text: str) -> _Located:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield f"line {number}", json.loads(line)
            except json.JSONDecodeError as error:
                raise ValueError(f"line {number} is not JSON ({error.msg})") from error


def _table(text: str, required: Sequence[str], known: Collection[str]) -> _Located:
    # Strict parsing catches an unclosed quote, but would also refuse a space after a closing one.
    lines = [line.rstrip(" ") + "\n" for line in text.split("\n")]
    headers = _headers(lines, required, known) or _headers(lines, required, ())
    if not headers:
        raise ValueError(f"found no header row that names the columns {', '.join(required)}".strip())
    separator, start, names = max(headers, key=lambda header: len(header.names))
    _refuse_repeats(names)
    rows = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            place = f"line {start + rows.line_num}"
            if any(cell.strip() for cell in row[len(names) :]):
                raise ValueError(f"{place} has more cells than the header. Quote text with a {separator!r}")
            yield place, {name: cell for name, cell in zip(names, row, strict=False) if name}
    except csv.Error as error:
        raise ValueError(f"line {start + rows.line_num} is malformed ({error}). Check its quotes") from error


class _Header(NamedTuple):
    separator: str
    end: int  # The number of its last line.
    names: list[str]


def _headers(lines: list[str], required: Sequence[str], known: Collection[str]) -> list[_Header]:
    return [header for separator in ",;\t|" if (header := _header(lines, separator, required, known))]


def _header(
    lines: list[str], separator: str, required: Sequence[str], known: Collection[str]
) -> _Header | None:
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    single_column = None
    with suppress(csv.Error):  # The wrong separator can run cells together past the csv module's limit.
        for row in islice(rows, _HEADER_SEARCH_ROWS):
            names = [snake_case(cell) for cell in row]
            while names and not names[-1]:
                names.pop()
            is_comment = not required and names and names[0].startswith("#_")
            is_known = not known or any(name in known for name in names)
            if names and not is_comment and is_known and set(required) <= set(names):
                if len(names) > 1:
                    return _Header(separator, rows.line_num, names)
                # A lone cell is a title if a wider header follows.
                single_column = single_column or _Header(separator, rows.line_num, names)
    return single_column


def snake_case(name: object) -> str:
    """A name as a user typed it, in lower case with underscores."""
    return re.sub(r"[\s-]+", "_", str(name).strip().lower())


def _refuse_repeats(keys: Iterable[str]) -> None:
    if repeated := [key for key, count in Counter(keys).items() if key and count > 1]:
        raise ValueError(f"the name {repeated[0]} is used twice. Rename or remove one")


def _tidy(raw: dict[Any, Any]) -> Record:
    keys = [snake_case(name) for name in raw]
    _refuse_repeats(keys)
    values = (unicodedata.normalize("NFC", v).strip() if isinstance(v, str) else v for v in raw.values())
    return {key: value for key, value in zip(keys, values, strict=True) if value not in (None, "")}
