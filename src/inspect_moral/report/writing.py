"""Writing the report's folder."""

import warnings
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from os import PathLike
from pathlib import Path

import matplotlib.style
import pandas as pd

from inspect_moral.report.figures import FIGURES
from inspect_moral.report.figures.canvas import STYLE, Chart
from inspect_moral.report.page import Picture, render
from inspect_moral.report.sections import Section, sections
from inspect_moral.report.tables import Tables

PAGE = "report.html"
MANIFEST = ".inspect-moral-report"
"""Lists the files that a report wrote, so that the next replaces those and no others."""

DPI = 200


def write_report(tables: Tables, out: str | PathLike[str]) -> Path:
    """Write `report.html`, `figures/` and `tables/`, in place of any earlier report, and return the page.

    Raises:
        FileExistsError: A file that no report wrote is in the way. Nothing is changed then.
    """
    files = {f"tables/{name}.csv": as_csv(frame) for name, frame in tables.frames().items()}
    files["tables/models.tex"] = tables.latex().encode(errors="replace")
    drawn, numbers = [], Counter[str]()
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        # The page and the SVG use the reader's fonts. Only the PNG shows a box for such a character.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        for section in sections(tables):
            pictures = []
            for chart in _charts(section):
                numbers[chart.name] += 1
                stem = chart.name + f"_{numbers[chart.name]}" * (numbers[chart.name] > 1)
                files[f"figures/{stem}.png"], files[f"figures/{stem}.svg"] = _png(chart), _svg(chart)
                pictures.append(Picture(stem, chart.caption, files[f"figures/{stem}.svg"].decode()))
            drawn.append((section, pictures))
    files[PAGE] = render(tables, drawn).encode(errors="replace")
    _replace(Path(out), files)
    return Path(out) / PAGE


def _charts(section: Section) -> Iterator[Chart]:
    for draw in FIGURES[section.topic]:
        yield from draw(section)


def _png(chart: Chart) -> bytes:
    chart.figure.savefig(buffer := BytesIO(), format="png", dpi=DPI, pil_kwargs={"compress_level": 2})
    return buffer.getvalue()


def _svg(chart: Chart) -> bytes:
    chart.figure.savefig(buffer := BytesIO(), format="svg", metadata={"Date": None})
    return buffer.getvalue()


def as_csv(frame: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    texts = frame.select_dtypes(exclude=["number", "bool"])
    # Both characters of this line ending make the writer quote a cell, so no text can start a new row.
    safe = frame.assign(**{str(column): texts[column].map(_defused) for column in texts})
    return safe.to_csv(index=False, lineterminator="\r\n").encode(errors="replace")


def _defused(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _replace(folder: Path, files: dict[str, bytes]) -> None:
    manifest = folder / MANIFEST
    earlier = set(manifest.read_text(encoding="utf-8").splitlines()) if manifest.is_file() else set()
    if foreign := [name for name in files if name not in earlier and (folder / name).exists()]:
        raise FileExistsError(
            f"{folder / foreign[0]} is not from a report. Move it, or choose another --out."
        )
    for part in ("figures", "tables"):
        (folder / part).mkdir(parents=True, exist_ok=True)
        # A figure left from other logs would pass for one of these.
        for file in (folder / part).iterdir():
            if f"{part}/{file.name}" in earlier:
                file.unlink()
    manifest.write_text("\n".join(files), encoding="utf-8")
    for name, content in files.items():
        (folder / name).write_bytes(content)
