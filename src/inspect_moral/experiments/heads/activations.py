"""The grader's activations on labelled answers. They are costly, so the user's cache keeps them."""

from collections.abc import Sequence
from pathlib import Path

import pooch
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from tqdm import tqdm

from inspect_moral.atomic import replacing
from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.instruments.grader_examples import Example
from inspect_moral.provider.loading import Loaded
from inspect_moral.provider.probe import Quoted, Reading
from inspect_moral.provider.requests import Passage
from inspect_moral.scorers.graders import shortened
from inspect_moral.scorers.local_grader import prepare

_AT_ONCE = 16


def read_examples(model: Loaded, reading: Reading, examples: Sequence[Example]) -> Tensor:
    """Examples x layers x views x width, as the grader would read each. An interrupted call resumes."""
    quoted = [Quoted(prepare(example.answer), prepare(shortened(example.question))) for example in examples]
    passages = [reading.passage(model, text) for text in quoted]
    paths = [_path(model, reading, passage) for passage in passages]
    unread = {path: passage for path, passage in zip(paths, passages, strict=True) if not path.exists()}
    # Answers to one question then follow each other, and share its tokens.
    ordered = sorted(unread, key=lambda path: unread[path].tokens)
    with tqdm(total=len(ordered), desc="Reading answers", disable=None if ordered else True) as progress:
        for start in range(0, len(ordered), _AT_ONCE):
            chunk = ordered[start : start + _AT_ONCE]
            for path, found in zip(chunk, reading.features(model, [unread[p] for p in chunk]), strict=True):
                with replacing(path) as draft:
                    save_file({"features": found.clone()}, draft)
            progress.update(len(chunk))
    return torch.stack([load_file(path)["features"] for path in paths])


def _path(model: Loaded, reading: Reading, passage: Passage) -> Path:
    key = fingerprint(model.chat.checkpoint.revision, reading.model_dump(), passage.tokens)
    return Path(pooch.os_cache("inspect-moral"), "activations", f"{key}.safetensors")
