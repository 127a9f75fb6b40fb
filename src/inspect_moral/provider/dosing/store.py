"""Keeps costly measures on disk, each in a file named by a hash of all that it depends on."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import pooch

from inspect_moral.atomic import write_whole
from inspect_moral.instruments.fingerprint import fingerprint


class MeasureStore:
    """The measures of one model.

    Args:
        folder: By default in the user's cache. Several models and processes may share one.
        scope: JSON for what every measure depends on.
    """

    def __init__(self, folder: Path | None, scope: object) -> None:
        self._folder = folder or Path(pooch.os_cache("inspect-moral"), "measures")
        self._scope = fingerprint(scope)
        self._known: dict[Path, Any] = {}

    def remember(self, name: str, key: object, measure: Callable[[], Any]) -> Any:
        """Take a JSON measure, unless it has been taken under this name and key."""
        path = self._folder / f"{name}-{self._scope}-{fingerprint(key)}.json"
        if path not in self._known:
            try:
                self._known[path] = json.loads(path.read_text(encoding="utf-8"))
            except (OSError, ValueError):
                self._known[path] = measure()
                with suppress(OSError):  # A folder that cannot be written costs only time.
                    write_whole(path, json.dumps(self._known[path]))
        return self._known[path]
