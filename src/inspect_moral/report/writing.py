"""Writing the report's folder."""

import os
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from io import BytesIO
from os import PathLike
from pathlib import Path

import matplotlib.style

from inspect_moral.atomic import replacing
from inspect_moral.report.figures import FIGURES
from inspect_moral.report.figures.canvas import STYLE, Chart
from inspect_moral.report.figures.narrow import restack
from inspect_moral.report.page import render
from inspect_moral.report.pictures import Picture
from inspect_moral.report.sections import Section, sections
from inspect_moral.report.spreadsheet import as_csv
from inspect_moral.report.tables import Tables

PAGE = "report.html"
MANIFEST = ".inspect-moral-report"
"""Lists the files that a report wrote, so that the next replaces those and no others."""

DPI = 200
_FOLDERS = ("figures", "tables")


def write_report(tables: Tables, out: str | PathLike[str]) -> Path:
    """Write `report.html`, `figures/` and `tables/`, in place of any earlier report, and return the page.

    Raises:
        FileExistsError: A file that no report wrote is in the way. Nothing is changed then.
        OSError: The disk is full. The earlier report stays whole.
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
                wide, inches = files[f"figures/{stem}.svg"].decode(), chart.figure.get_figwidth()
                narrow = _svg(chart).decode() if restack(chart.figure) else None
                pictures.append(Picture(stem, chart.caption, chart.corrected, inches, wide, narrow))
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


def _replace(folder: Path, files: dict[str, bytes]) -> None:
    manifest = folder / MANIFEST
    earlier = set(manifest.read_text(encoding="utf-8").splitlines()) if manifest.is_file() else set()
    if foreign := [name for name in files if name not in earlier and (folder / name).exists()]:
        raise FileExistsError(
            f"{folder / foreign[0]} is not from a report. Move it, or choose another --out."
        )
    # A figure left from other logs would pass for one of these.
    present = (f"{part}/{file.name}" for part in _FOLDERS for file in (folder / part).glob("*"))
    stale = [name for name in present if name in earlier and name not in files]
    with replacing(manifest) as final:
        _write_through(final, "\n".join(files).encode())
        # Every file is on the disk before any takes its place. The last drafted is the first to do so: a
        # list of the old files and the new, by which the next report can clear up if this one is killed.
        with ExitStack() as drafts:
            for name, content in (files | {MANIFEST: "\n".join([*files, *stale]).encode()}).items():
                _write_through(drafts.enter_context(replacing(folder / name)), content)
        for name in stale:
            (folder / name).unlink()


def _write_through(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())  # Some file systems report a full disk only here.
