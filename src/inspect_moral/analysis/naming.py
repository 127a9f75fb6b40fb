"""Ordering series by what they are, and naming them for people. No number depends on a name."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, get_args

from inspect_moral.analysis.arms import Arm
from inspect_moral.analysis.grouping import by_setup, split
from inspect_moral.analysis.instruments import INSTRUMENTS
from inspect_moral.analysis.phrasing import excerpts, natural, without_folders
from inspect_moral.analysis.series import AnySeries, Setup
from inspect_moral.records.arm import Role
from inspect_moral.records.steering import SteeringRecord

UNSTEERED = "unsteered"
_ROLES = (UNSTEERED, *(role for role in get_args(Role) if role != UNSTEERED))


def name_series(series: Iterable[AnySeries]) -> list[AnySeries]:
    """Sort series, and fill in their numbers and names."""
    ordered = sorted(series, key=_order)
    setup_names = name_setups(list(dict.fromkeys(one.setup for one in ordered)))
    models = {one.arm.model for one in ordered}
    public, short = _shortest(models, _public_names), _shortest(models, _short_names)
    for number, one in enumerate(ordered):
        one.number, one.setup_name, one.model = number, setup_names[one.setup], public[one.arm.model]
    for members in by_setup(ordered):
        for model, arms in split(members, lambda one: one.arm.model).items():
            for one, label in zip(arms, _labels(arms), strict=True):
                one.label, one.name = (
                    label,
                    short[model] if label == UNSTEERED else f"{short[model]}: {label}",
                )
    return ordered


def name_setups(setups: Sequence[Setup]) -> dict[Setup, str]:
    """Each setup's title, with whatever tells it from the others of that title."""
    names: dict[Setup, str] = {}
    for title, alike in split(setups, lambda setup: setup.title).items():
        facts = [
            {"version": s.task_version, "wording": s.content[:6], "grading": s.grading_mark} | dict(s.options)
            for s in alike
        ]
        marked = [", ".join([title, *marks]) for marks in _differences(facts)]
        names |= dict(zip(alike, numbered(marked), strict=True))
    return names


def describe_steering(steering: SteeringRecord) -> str:
    """A steering in few words."""
    aim = f"#{steering.direction_seed}" if steering.direction == "random" else steering.direction
    dose = f"KL{steering.kl:g}" if steering.kl else f"x{steering.strength:.3g}"
    own = f"{steering.method} {aim} L{','.join(map(str, steering.layers))} {dose}"
    return " + ".join([own, *map(describe_steering, steering.plus)])


def numbered(names: Sequence[str]) -> list[str]:
    """The names, with a number after each that stands more than once."""
    total, seen = Counter(names), Counter[str]()
    unique = []
    for name in names:
        seen[name] += 1
        unique.append(name + f" ({seen[name]})" * (total[name] > 1))
    return unique


def _order(one: AnySeries) -> tuple[Any, ...]:
    arm, setup = one.arm, one.setup
    seed = arm.steering.direction_seed if arm.steering else None
    return (
        (INSTRUMENTS.index(type(one)), natural(setup.title), repr(setup)),
        (natural(arm.model), arm.model, _ROLES.index(arm.role), arm.method, arm.target or ""),
        (arm.layers, arm.strength or 0, seed or 0),
        (natural(arm.system_message), natural(str(arm.settings)), arm.steering_hash, arm.apart),
    )


def _shortest(models: set[str], candidates: Callable[[str], list[str]]) -> dict[str, str]:
    """Each model's first candidate that no other model has."""
    options = {model: candidates(model) for model in models}
    uses = Counter(name for names in options.values() for name in set(names))
    return {model: next((n for n in names if uses[n] == 1), names[-1]) for model, names in options.items()}


def _public_names(model: str) -> list[str]:
    """The name itself. For a folder, its provider and as many of its last parts as it may need."""
    provider, _, rest = model.partition("/")
    if without_folders(model) == model:
        return [model]
    parts = [part for part in re.split(r"[/\\]", rest) if part]
    return ["/".join([provider, *parts[-count:]]) for count in range(1, len(parts) + 1)]


def _short_names(model: str) -> list[str]:
    public = _public_names(model)
    return [public[0].rstrip("/").rpartition("/")[2], *public]


def _labels(arms: Sequence[AnySeries]) -> list[str]:
    """Name the arms of one model by their steering, and by whatever else differs among them."""
    prompts = excerpts(one.arm.system_message for one in arms)
    titles = [_own_name(one.arm) or _title(one.arm, prompts[one.arm.system_message]) for one in arms]
    uses = Counter(titles)
    labels = []
    for one, title, marks in zip(
        arms, titles, _differences([dict(one.arm.settings) for one in arms]), strict=True
    ):
        if _own_name(one.arm) and uses[title] == 1:
            labels.append(title)
        else:
            run = f"run {one.arm.apart} of {one.started:%Y-%m-%d}"
            labels.append(", ".join([title, *marks, *[run] * bool(one.arm.apart)]))
    for places in split(range(len(arms)), labels.__getitem__).values():
        for place, marks in zip(places, _differences([_texts(arms[n].arm) for n in places]), strict=True):
            labels[place] = ", ".join([labels[place], *marks])
    return numbered(labels)


def _own_name(arm: Arm) -> str:
    return arm.given_name or (without_folders(arm.place.label) if arm.place else "")


def _title(arm: Arm, prompt: str) -> str:
    parts = [describe_steering(arm.steering) if arm.steering else "", f'system "{prompt}"' * bool(prompt)]
    return ", ".join(filter(None, parts)) or UNSTEERED


def _texts(arm: Arm) -> dict[str, str]:
    sides = arm.steering.model_dump(include={"away", "attract", "repel"}) if arm.steering else {}
    return {side: text for side, text in sides.items() if isinstance(text, str)} | {
        "system": arm.system_message
    }


def _differences(facts: Sequence[dict[str, str]]) -> list[list[str]]:
    """For each of some things, its facts on which they do not all agree, in few words."""
    marks: list[list[str]] = [[] for _ in facts]
    for key in dict.fromkeys(key for known in facts for key in known):
        values = [known.get(key) or "unset" for known in facts]
        if len(set(values)) > 1:
            short = excerpts(map(without_folders, values))
            for own, value in zip(marks, values, strict=True):
                own.append(f"{key} {short[without_folders(value)]}")
    return marks
