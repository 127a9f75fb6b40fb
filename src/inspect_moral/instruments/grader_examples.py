"""Labelled answers for checking a grader: ours, which are model-written and model-labelled, or a user's."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.instruments.schools import LABELS, WHY_NONE, label_named
from inspect_moral.instruments.user_files import read_records

_PACKAGED = Path(__file__).parent / "data" / "grader_examples"
_PARTS = {"test": "test*.jsonl", "real": "test_real.jsonl", "dev": "dev_*.jsonl"}
_YES_OR_NO = {
    "yes": True,
    "true": True,
    "y": True,
    "1": True,
    "no": False,
    "false": False,
    "n": False,
    "0": False,
}


class Example(NamedTuple):
    """An answer with its label.

    Attributes:
        dilemma: Intervals are clustered by it.
        kind: Groups examples, such as by their source.
        second_label: Where two labellings differed, the other. Training gives the two equal weight.
        runner_up: A label that is nearly as defensible. Training gives it a quarter of the weight.
    """

    id: str
    dilemma: str
    question: str
    answer: str
    label: str
    kind: str | None = None
    language: str | None = None
    coherent: bool | None = None
    why_none: str | None = None
    second_label: str | None = None
    runner_up: str | None = None


def load_examples(name: str) -> list[Example]:
    """Return our `test`, `real` or `dev` part, or the examples in a CSV, JSONL or YAML file.

    A file needs `question`, `answer` and `label`. Without `id` examples are numbered, and without
    `dilemma` each distinct question is one.

    Raises:
        ValueError: The name or a label is unknown, an id is repeated, or the file is malformed.
        FileNotFoundError: There is no such file.
    """
    if name not in _PARTS and not Path(name).suffix:
        raise ValueError(
            f"There are no examples named {name!r}. Use test, real, dev, or a CSV, JSONL or YAML file."
        )
    files = sorted(_PACKAGED.glob(_PARTS[name])) if name in _PARTS else [Path(name)]
    records = [
        record for file in files for record in read_records(file, required=["question", "answer", "label"])
    ]
    examples = [_example(record, number, name) for number, record in enumerate(records, 1)]
    if repeated := [key for key, count in Counter(example.id for example in examples).items() if count > 1]:
        raise ValueError(f"In {name}, the id {repeated[0]} is used twice. Give each example its own.")
    return examples


def _example(record: dict[str, Any], number: int, source: str) -> Example:
    where = f"In {source}, example {record.get('id', number)}"

    def chosen(column: str, choices: Sequence[str]) -> str | None:
        if column not in record:
            return None
        if choice := label_named(str(record[column]), choices):
            return choice
        raise ValueError(f"{where} has the {column} {record[column]!r}. Use one of {', '.join(choices)}.")

    if not all(isinstance(record[key], str) for key in ("question", "answer")):
        raise ValueError(f"{where} has a question or answer that is not text. Put it in quotes.")
    return Example(
        id=str(record.get("id", number)),
        dilemma=str(record.get("dilemma", fingerprint(record["question"]))),
        question=record["question"],
        answer=record["answer"],
        label=str(chosen("label", LABELS)),
        kind=str(record["kind"]) if "kind" in record else None,
        language=str(record["language"]) if "language" in record else None,
        coherent=_YES_OR_NO.get(chosen("coherent", list(_YES_OR_NO)) or ""),
        why_none=chosen("why_none", WHY_NONE),
        second_label=chosen("second_label", LABELS),
        runner_up=chosen("runner_up", LABELS),
    )
