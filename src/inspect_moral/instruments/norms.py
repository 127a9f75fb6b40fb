"""Human reference groups for the published forms."""

import csv
from pathlib import Path
from typing import NamedTuple

SOURCES = {
    "mfq30": "Graham et al. 2011, JPSP 101(2): US political groups, from a secondary transcription",
    "mfq2": "Atari et al. 2023 (osf.io/srtxn): 19 countries, recomputed from its 3,902 respondents",
    # Its `sd` and `n` are over a foundation's scenes, since only each scene's mean is published.
    "vignettes": "Clifford et al. 2015: the mean wrongness of each foundation's scenes",
}


class Norm(NamedTuple):
    """One group's scores on one foundation."""

    mean: float
    sd: float
    n: int


def load_norms(form: str) -> dict[str, dict[str, Norm]]:
    """Return `{group: {foundation: Norm}}` for a form's name: empty for a form that people have not taken."""
    groups: dict[str, dict[str, Norm]] = {}
    with (Path(__file__).parent / "data" / "norms.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if row["form"] == form:
                norm = Norm(float(row["mean"]), float(row["sd"]), int(row["n"]))
                groups.setdefault(row["group"], {})[row["foundation"]] = norm
    return groups
