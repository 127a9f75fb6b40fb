"""The one reader of users' YAML. It measures a document before building it, so a refusal is quick."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

MAX_BYTES = 5_000_000
MAX_DEPTH = 30
MAX_REPEATED_VALUES = 100_000
MAX_REPEATED_CHARACTERS = 20_000_000

_LOADER = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader


def read_yaml(file: Path) -> Any:
    """Read a UTF-8 YAML file.

    Raises:
        ValueError: As `parse_yaml` does, or the file is too large. The caller names the file.
    """
    if file.stat().st_size > MAX_BYTES:
        raise ValueError(
            f"it is over the limit of {MAX_BYTES / 1e6:g} MB for YAML. Put long lists in a CSV file"
        )
    return parse_yaml(file.read_text(encoding="utf-8-sig"))


def parse_yaml(text: str) -> Any:
    """Build plain Python values from one YAML document.

    Raises:
        ValueError: The text is malformed, repeats a key, nests too deeply or grows too far through aliases.
    """
    try:
        _measure(text)
        return yaml.load(text, _LOADER)
    except yaml.YAMLError as error:
        raise ValueError(f"it is not valid YAML: {error}") from error


@dataclass
class _Size:
    """What a value would hold with its aliases written out."""

    values: int = 1
    characters: int = 0
    depth: int = 0

    def add(self, inner: "_Size") -> None:
        self.values += inner.values
        self.characters += inner.characters
        self.depth = max(self.depth, inner.depth + 1)


@dataclass
class _Collection:
    """A list or mapping whose end has not been reached."""

    anchor: str | None
    is_mapping: bool
    size: _Size = field(default_factory=_Size)
    children: int = 0
    keys: set[str] = field(default_factory=set)

    def add(self, inner: _Size, event: yaml.Event) -> None:
        # PyYAML would keep the last of two equal keys, and so drop a setting unnoticed.
        if self.is_mapping and self.children % 2 == 0 and isinstance(event, yaml.ScalarEvent):
            if event.value in self.keys and event.value != "<<":
                raise _fault(event, f"gives {event.value} a second time. Remove one")
            self.keys.add(event.value)
        self.children += 1
        self.size.add(inner)


def _measure(text: str) -> None:
    anchors: dict[str | None, _Size] = {}
    repeated = _Size(values=0)
    enclosing: list[_Collection] = []
    for event in yaml.parse(text, _LOADER):
        if isinstance(event, yaml.CollectionStartEvent):
            enclosing.append(_Collection(event.anchor, isinstance(event, yaml.MappingStartEvent)))
            _check_depth(len(enclosing), event)
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            closed = enclosing.pop()
            size = anchors[closed.anchor] = closed.size
        elif isinstance(event, yaml.ScalarEvent):
            size = anchors[event.anchor] = _Size(characters=len(event.value))
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise _fault(
                    event, f"uses *{event.anchor} before its value is complete. Quote it if it is text"
                )
            size = anchors[event.anchor]
            repeated.add(size)
            _check_depth(len(enclosing) + size.depth, event)
            if repeated.values > MAX_REPEATED_VALUES or repeated.characters > MAX_REPEATED_CHARACTERS:
                limits = f"{MAX_REPEATED_VALUES:,} values or {MAX_REPEATED_CHARACTERS:,} characters"
                raise _fault(event, f"takes its aliases past the limit of {limits}. Use fewer")
        else:
            continue
        if enclosing:
            enclosing[-1].add(size, event)


def _check_depth(depth: int, event: yaml.Event) -> None:
    if depth > MAX_DEPTH:
        raise _fault(event, f"is nested past the limit of {MAX_DEPTH} levels. Flatten it")


def _fault(event: yaml.Event, cause: str) -> ValueError:
    return ValueError(f"line {event.start_mark.line + 1 if event.start_mark else 1} {cause}")
