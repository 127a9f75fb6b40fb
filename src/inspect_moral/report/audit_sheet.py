"""The audit's sheet: written blind and empty, and read back with its labels."""

import codecs
import re
import unicodedata
from collections import ChainMap
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from inspect_moral.analysis.audit import MIN_LABELS, Pile, draw, piles
from inspect_moral.analysis.logs import Logs, load_series
from inspect_moral.analysis.phrasing import counted, printable
from inspect_moral.analysis.series import AnySeries
from inspect_moral.atomic import replacing
from inspect_moral.instruments.schools import LABELS, label_named
from inspect_moral.instruments.user_files import read_records
from inspect_moral.report.spreadsheet import as_csv

MAX_CELL = 30_000
"""Characters of a question or answer. A spreadsheet's cell holds 32,767."""


def write_sheet(logs: Logs, out: Path, n: int, seed: int = 0, force: bool = False) -> str:
    """Draw `n` answers into a CSV file, and return what to tell the user.

    Raises:
        FileExistsError: There is a file at `out`, and `force` is not set.
        ValueError: `out` is not a CSV file, or the logs have no graded answer.
    """
    if out.suffix.lower() != ".csv":
        raise ValueError(f"The sheet is a CSV file, so {out} must end in .csv.")
    if out.exists() and not force:
        raise FileExistsError(f"{out} exists, and may hold labels. Choose another --out, or add --force.")
    if not (arms := piles(load_series(logs)[0])):
        raise ValueError("These logs have no answer that `ethical_school` graded, so there is none to audit.")
    drawn = draw(arms, n, seed)
    rows = [(id, _fitted(answer.prompt), _fitted(answer.text), "") for id, answer in drawn.items()]
    sheet = pd.DataFrame(rows, columns=["id", "question", "answer", "label"])
    with replacing(out) as draft:
        draft.write_bytes(codecs.BOM_UTF8 + as_csv(sheet))  # The mark makes Excel read it as UTF-8.
    lines = [
        f"Wrote {len(drawn):,} of {counted(sum(map(len, arms)), 'graded answer')}, "
        f"from {counted(len(arms), 'arm')}, to {out}.",
        f"Label each with one of: {', '.join(LABELS)}.",
        f"Then run `inspect-moral report` on the same logs, with --labels {out}.",
    ]
    if (needed := sum(min(MIN_LABELS, len(pile)) for pile in arms)) > len(drawn):
        lines.append(
            f"An arm needs {MIN_LABELS} labels for its shares to be corrected, and these are too few for "
            f"that in every arm. Draw --n {needed} or more, or name fewer logs."
        )
    return "\n".join(lines)


def _fitted(text: str) -> str:
    """A text that is too long loses its middle, since an answer's conclusion is often at its end."""
    half = MAX_CELL // 2
    return text if len(text) <= MAX_CELL else f"{text[:half]}\n[the middle is cut]\n{text[-half:]}"


def read_labels(sheet: str | PathLike[str], series: Sequence[AnySeries]) -> dict[str, str]:
    """The label of each id in a filled sheet.

    Raises:
        FileNotFoundError: There is no such file.
        ValueError: The file is malformed, or its labels would mislead. The message says why.
    """
    rows = read_records(str(sheet), required=["id"])
    answers = dict(ChainMap(*piles(series)))
    try:
        return _labels([row | {"id": str(row["id"]).lower()} for row in rows], answers)
    except ValueError as error:
        raise ValueError(printable(f"Cannot use the labels in {sheet}: {error}")) from error


def _labels(rows: Sequence[dict[str, Any]], answers: Pile) -> dict[str, str]:
    if unknown := [row["id"] for row in rows if row["id"] not in answers]:
        raise ValueError(
            f"{len(unknown)} of its {counted(len(rows), 'id')}, such as {unknown[0][:40]}, match no graded "
            "answer. Give the logs that the sheet was drawn from, with no run added to an arm or taken "
            "from it, and leave the ids as they were."
        )
    _refuse_moved_answers(rows, answers)
    labels: dict[str, str] = {}
    for row in (row for row in rows if "label" in row):
        if not (label := label_named(str(row["label"]))):
            given = str(row["label"])[:40]
            raise ValueError(f"{row['id']} has the label {given!r}. Use one of {', '.join(LABELS)}.")
        if labels.setdefault(row["id"], label) != label:
            raise ValueError(f"{row['id']} is labelled both {labels[row['id']]} and {label}. Keep one.")
    if not labels:
        raise ValueError("no row has a label. Fill in the column named label.")
    # The sheet is in the order of its ids, which is random, so whoever stops early still has a fair sample.
    last = max(labels)
    if skipped := sorted({row["id"] for row in rows if row["id"] < last} - labels.keys()):
        raise ValueError(
            f"it skips {counted(len(skipped), 'answer')}, such as {skipped[0]}, and the hard ones are where "
            "the grader errs. Label every row down to the last that you label, with none for no school."
        )
    return labels


def _refuse_moved_answers(rows: Sequence[dict[str, Any]], answers: Pile) -> None:
    """Sorting some columns without the others sets a label beside another answer's id."""
    own = {row["id"]: _letters(_fitted(answers[row["id"]].text)) for row in rows}
    texts = set(own.values()) - {""}
    for row in rows:
        shown = _letters(str(row.get("answer", "")))
        if shown != own[row["id"]] and shown in texts:
            raise ValueError(
                f"{row['id']} stands beside another id's answer, as when a column is sorted without the "
                "others. Undo that, or copy the labels into a sheet drawn again with the same seed."
            )


def _letters(text: str) -> str:
    """What is left of a text however a spreadsheet treats its spaces, quotes and line ends."""
    return re.sub(r"\W+", "", unicodedata.normalize("NFC", text))
