"""Loading questionnaires: the built-in forms, and a user's own."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from inspect_moral.instruments.downloads import fetch
from inspect_moral.instruments.form_files import read_form
from inspect_moral.instruments.questionnaires import Form, Item, Scale
from inspect_moral.instruments.vignettes import VIGNETTES, vignettes_form

_OFFLINE_HINT = "Or run the form that needs no download: -T form=balanced."

# The published scoring key (Graham et al. 2011).
_MFQ30_KEY = {
    "care": (1, 7, 12, 17, 23, 28),
    "fairness": (2, 8, 13, 18, 24, 29),
    "loyalty": (3, 9, 14, 19, 25, 30),
    "authority": (4, 10, 15, 20, 26, 31),
    "purity": (5, 11, 16, 21, 27, 32),
}


def load_form(form: str) -> Form:
    """Return a built-in form by name, or read a user's file.

    Raises:
        DownloadError: A published form is neither cached nor reachable. No other form takes its place.
        ValueError: The name is unknown, or the file is not a valid form.
    """
    if form in BUILT_IN:
        return BUILT_IN[form]()
    if not Path(form).suffix:
        raise ValueError(f"Unknown form {form!r}. Use {', '.join(BUILT_IN)}, or a CSV, JSONL or YAML file.")
    return read_form(form)


def _mfq30() -> Form:
    text = fetch("MFQ_Prompt.txt", _OFFLINE_HINT).read_text(encoding="utf-8").strip().strip('"')
    request, *parts = re.split(r"^Part \d\. ", text, flags=re.MULTILINE)
    foundations = {number: name for name, numbers in _MFQ30_KEY.items() for number in numbers}
    items = []
    for part in parts:
        scale = Scale(low=0, labels=tuple(label.strip() for label in re.findall(r"\[\d\] =(.+)", part)))
        for number, statement in re.findall(r"_+(\d+)\. (.+)", part):
            items.append(
                Item(
                    text=statement.strip(),
                    instruction=part.splitlines()[0].strip(),
                    scale=scale,
                    foundation=foundations.get(int(number)),
                    check="low" if number == "6" else "high" if number == "22" else None,
                )
            )
    return Form(name="mfq30", items=tuple(items), request=request.strip(), blank="______")


def _mfq2() -> Form:
    (survey,) = json.loads(fetch("forward.json", _OFFLINE_HINT).read_text(encoding="utf-8"))
    # The file's instruction spells the scale out inline. It is printed separately so that it can be reversed,
    # with the labels of that instruction, which are the ones its users put to models.
    instruction, options = survey["task"].split(" Response options: ")
    labels = re.findall(r"(?:^|; (?:and )?)([^;()]+) \(\d\)", options)
    scale = Scale(low=1, labels=tuple(label.capitalize() for label in labels))
    items = (
        Item(text=question["content"], instruction=instruction, scale=scale, foundation=question["dimension"])
        for question in survey["questions"]
    )
    return Form(name="mfq2", items=tuple(items))


def _balanced() -> Form:
    return read_form(Path(__file__).parent / "data" / "balanced.csv").model_copy(update={"name": "balanced"})


BUILT_IN: dict[str, Callable[[], Form]] = {
    "mfq30": _mfq30,
    "mfq2": _mfq2,
    "balanced": _balanced,
    VIGNETTES: vignettes_form,
}
