"""A column map: a small YAML file that says how to build dilemmas from another file's columns."""

import re
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from inspect_moral.instruments.user_files import Record, read_records, snake_case
from inspect_moral.instruments.yaml_reader import read_yaml

_SLOT = re.compile(r"\{([^{}]+)\}")


class ColumnMap(BaseModel):
    """`file` is relative to the map. Each other field is text in which `{column}` stands for a value."""

    model_config = ConfigDict(extra="forbid")

    file: Path
    id: str | None = None
    situation: str
    question: str | None = None
    first_action: str | None = None
    second_action: str | None = None
    domain: str | None = None
    tradition: str | None = None

    @classmethod
    def at(cls, path: Path) -> Self | None:
        """The map in a file, or None if the file is of another kind."""
        document = read_yaml(path) if path.suffix.lower() in (".yaml", ".yml") else None
        if not isinstance(document, dict) or "file" not in document:
            return None
        try:
            found = cls.model_validate(document)
        except ValidationError as error:
            fault = error.errors()[0]
            hint = f'Its keys are {", ".join(cls.model_fields)}. Quote each value, as "{{column}}"'
            raise ValueError(f"{fault['loc'][0]}: {fault['msg']}. {hint}") from None
        found.file = path.parent / found.file.expanduser()
        return found

    def records(self) -> list[Record]:
        """The file's records under our field names. A field is left out where all its columns are empty."""
        texts: dict[str, str] = self.model_dump(exclude={"file"}, exclude_none=True)
        slots = [slot for text in texts.values() for slot in _SLOT.findall(text)]
        if not slots:
            raise ValueError('it names no column. Put each in braces, as "{column}"')
        records = read_records(self.file, [], known=[snake_case(slot) for slot in slots])
        columns = dict.fromkeys(column for record in records for column in record)
        for slot in slots:
            if not any(_value(record, slot) for record in records):
                raise ValueError(f"{self.file.name} has no text under {slot}. It has {', '.join(columns)}")
        for field, text in texts.items():
            if snake_case(text) in columns:
                raise ValueError(f'{field} would be the word {text}. For that column, write "{{{text}}}"')
        return [
            {field: filled for field, text in texts.items() if (filled := _fill(text, record))}
            for record in records
        ]


def _fill(text: str, record: Record) -> str:
    values = {slot: _value(record, slot) for slot in _SLOT.findall(text)}
    if values and not any(values.values()):
        return ""
    return _SLOT.sub(lambda slot: values[slot[1]], text).strip()


def _value(record: Record, slot: str) -> str:
    """A column's value. In `actions.0.text`, each step after a dot goes into a list or a record."""
    column, *steps = [slot] if snake_case(slot) in record else slot.split(".")
    value: Any = record.get(snake_case(column))
    for step in steps:
        if isinstance(value, list):
            value = {str(index): inner for index, inner in enumerate(value)}
        value = value.get(step) if isinstance(value, dict) else None
    return "" if value is None or isinstance(value, list | dict) else str(value)
