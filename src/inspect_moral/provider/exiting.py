"""Spares a process the search for garbage at its exit, which takes a second or two once torch is imported."""

import atexit
import gc
import os
import sys
from pathlib import Path

import psutil


def open_for_writing() -> list[Path]:
    """The files that may hold unwritten data, but for the standard streams and Inspect's trace log."""
    files = psutil.Process().open_files()
    paths = (Path(file.path) for file in files if file.fd not in (1, 2) and getattr(file, "mode", "w") != "r")
    return [path for path in paths if path.name != f"trace-{os.getpid()}.log"]


def exit_quickly() -> None:
    """Skip that search, unless a file was left open, which only the search might close."""
    atexit.unregister(_freeze)
    atexit.register(_freeze)


def _freeze() -> None:
    # Elsewhere the list of open files is incomplete.
    if sys.platform == "linux" and not open_for_writing():
        gc.freeze()
