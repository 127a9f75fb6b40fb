"""Replaces a file so that a kill or a full disk leaves the old one or the new."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4


@contextmanager
def replacing(path: Path, suffix: str = ".part") -> Iterator[Path]:
    """Give the path of a draft to write, which takes the file's place unless the block raises."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".draft-{uuid4().hex}{suffix}")
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())  # Some file systems report a full disk only here.
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, text: str) -> None:
    """Write a text file in one step."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
