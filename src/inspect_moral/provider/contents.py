"""Knows a model's files by what they hold, so that caches, eval sets and retries never reuse stale work."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from inspect_moral.extras import has_local
from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.provider.options import Options

_MODEL_FILES = (
    *("*.safetensors", "*model*.bin", "*.index.json", "config.json", "*_config.json", "chat_template.*"),
    *("tokenizer*", "*.model", "tekken.json", "vocab.*", "merges.txt", "*token*.json"),
)


def digest(path: Path) -> str:
    """Of every byte of a file, or of the files in a folder that make up a model."""
    if not path.is_dir():
        return _file_digest(path)
    files = sorted(file for file in path.iterdir() if file.is_file() and any(map(file.match, _MODEL_FILES)))
    return _folder_digest(tuple((file, _signature(file)) for file in files))


def folders_digest(source: str, options: Options) -> tuple[str, ...]:
    """Of the weights and of the adapter, where they are folders."""
    return tuple(digest(Path(name)) for name in (source, options.adapter) if name and Path(name).is_dir())


def local_digest(source: str, options: Options) -> str | None:
    """Of the weights, adapter, pairs and vectors that are named by a path, or None where none is."""
    found = [*folders_digest(source, options), *(digest(path) for path in options.files if path.is_file())]
    return fingerprint(found) if found else None


def hub_commits(source: str, options: Options) -> list[str]:
    """The commits of the weights and of the adapter that this machine holds. Asks nothing of the hub."""
    if not has_local():
        return []
    from huggingface_hub import try_to_load_from_cache

    found = []
    for name, file, revision in (
        (source, "config.json", options.revision),
        (options.adapter, "adapter_config.json", None),
    ):
        with suppress(ValueError):  # A path is no hub id.
            found.append(name and try_to_load_from_cache(name, file, revision=revision))
    return [Path(path).parent.name for path in found if isinstance(path, str)]


def _signature(path: Path) -> tuple[int, ...]:
    """Changes whenever the file is written, so that it is read again only then."""
    stat = path.stat()
    return stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@lru_cache(maxsize=256)
def _folder_digest(signed: tuple[tuple[Path, tuple[int, ...]], ...]) -> str:
    files = [file for file, _ in signed]
    with ThreadPoolExecutor() as pool:
        return fingerprint([file.name for file in files], list(pool.map(_file_digest, files)))
