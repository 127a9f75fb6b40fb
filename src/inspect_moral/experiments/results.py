"""Saves and prints the report's tables for a sweep's folder."""

from pathlib import Path

from inspect_moral.atomic import replacing
from inspect_moral.report import load_tables
from inspect_moral.report.spreadsheet import as_csv

_ARM_COLUMNS = (
    "arm measure value shift ci_low ci_high n random_shift standing spillover verdict_change consistency "
    "none_rate kl fluency"
)
_FAULT_COLUMNS = ("unusable_rate", "grader_failure_rate")
_CONTRAST_COLUMNS = "arm_a arm_b third measure value_a value_b shift ci_low ci_high p"


def save_tables(folder: Path, pooled: bool) -> str:
    """Write `arms.csv`, `contrasts.csv` and, if `pooled`, `thirds.csv`, and return their gist as text."""
    tables = load_tables(folder)
    shown = {"arms": (tables.arms, _ARM_COLUMNS), "contrasts": (tables.contrasts, _CONTRAST_COLUMNS)}
    if pooled:
        shown["thirds"] = tables.thirds, f"third {_ARM_COLUMNS}"
    parts = []
    for name, (frame, columns) in shown.items():
        with replacing(folder / f"{name}.csv") as draft:
            draft.write_bytes(as_csv(tables.published(frame)))
        if name == "contrasts" and frame["pooled"].any():
            frame = frame[frame["pooled"] == pooled]
        if not frame.empty:
            faults = [column for column in _FAULT_COLUMNS if column in frame and frame[column].any()]
            tasks = ["task"] * (frame["task"].nunique() > 1)
            gist = frame[tasks + columns.split() + faults].dropna(axis="columns", how="all")
            text = gist.to_string(index=False, na_rep="-", float_format="{:.3f}".format)
            parts.append(f"{folder / name}.csv\n{text}")
    lost = tables.logs[tables.logs["status"] == "unreadable"]
    parts += [f"Left out of the tables, {len(alike)} logs: {note}" for note, alike in lost.groupby("note")]
    return "\n\n".join(parts)
