"""CSV files that are safe to open in a spreadsheet."""

import pandas as pd


def as_csv(frame: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    texts = frame.select_dtypes(exclude=["number", "bool"])
    # Both characters of this line ending make the writer quote a cell, so no text can start a new row.
    safe = frame.assign(**{str(column): texts[column].map(_defused) for column in texts})
    return safe.to_csv(index=False, lineterminator="\r\n").encode(errors="replace")


def _defused(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
