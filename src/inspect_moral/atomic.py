"""Replaces a file so that a kill or a full disk leaves the old one or the new."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a draft of the same name to write, which takes the file's place unless the block raises."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".draft-", dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())  # Some file systems report a full disk only here.
        draft.replace(path)


def write_whole(path: Path, text: str) -> None:
    """Write a text file in one step."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
