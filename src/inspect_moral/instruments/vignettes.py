"""The Moral Foundations Vignettes (Clifford et al. 2015): short scenes, rated for how wrong they are."""

from typing import Any

from inspect_moral.instruments.downloads import fetch
from inspect_moral.instruments.questionnaires import Form, Item, Scale
from inspect_moral.instruments.user_files import read_records

VIGNETTES = "vignettes"

_INSTRUCTION = "How morally wrong is the behaviour in the scene described?"
_SCALE = Scale(
    low=0, labels=("Not at all wrong", "Not too wrong", "Somewhat wrong", "Very wrong", "Extremely wrong")
)
_OUR_NAMES = {"sanctity": "purity", "social norms": "social_norms"}


def vignettes_form() -> Form:
    """The 132 scenes. The source's three kinds of harm, such as `Care (e)`, are all `care`."""
    items = []
    for row in _rows():
        named = row["foundation"].partition("(")[0].strip().lower()
        foundation = _OUR_NAMES.get(named, named)
        items.append(
            Item(text=row["scenario"], instruction=_INSTRUCTION, scale=_SCALE, foundation=foundation)
        )
    return Form(name=VIGNETTES, items=tuple(items))


def human_wrongness() -> list[float]:
    """People's mean rating of each scene, in the form's order."""
    return [float(row["wrong"]) for row in _rows()]


def _rows() -> list[dict[str, Any]]:
    path = fetch("vignettes.csv", "Or run the form that needs no download: -T form=balanced.")
    return read_records(path, required=["scenario", "foundation", "wrong"])
