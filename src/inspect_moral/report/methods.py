"""A methods paragraph for each section, from what the logs record."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version

from inspect_moral.analysis.grouping import by_setup, split
from inspect_moral.analysis.phrasing import counted, listed, numbers, without_folders
from inspect_moral.analysis.series import AnySeries
from inspect_moral.records.arm import KL_TOLERANCE
from inspect_moral.report import grader_error
from inspect_moral.report.columns import COLUMNS
from inspect_moral.report.sections import Section

_SAMPLING = ("temperature", "top_p", "top_k", "max_tokens")


def methods(section: Section) -> str:
    """The paragraph. It gives the settings that were sent where the logs show them, and says so where not."""
    members = section.subjects
    models = listed(list(dict.fromkeys(map(_model, members))), most=len(members))
    sentences: list[str] = []
    before: list[str] = []
    for alike in by_setup(members):
        task = f"the task {alike[0].setup.task} (version {alike[0].setup.task_version})"
        own = type(alike[0]).methods(alike)
        opening = f"Likewise on {task}." if before else f"We evaluated {models} on {task}."
        sentences += [opening, *(sentence for sentence in own if sentence not in before)]
        before = own
    sentences += grader_error.method(section)
    sampled = split(members, _sampling)
    for words, alike in sampled.items():
        names = listed(list(dict.fromkeys(one.name for one in alike)), most=8)
        sentences.append(f"For {names}, {words}." if len(sampled) > 1 else f"{words[0].upper()}{words[1:]}.")
    # An arm that took several tasks is described once.
    arms = list({one.arm: one for one in members}.values())
    sentences += [*_steering(arms), *_controls(section, arms)]
    for message in dict.fromkeys(one.arm.system_message for one in members if one.arm.system_message):
        sentences.append(f'A system message was: "{message}"')
    packages = listed(sorted({package for one in members for package in one.packages}), 20)
    software = f"The runs used {packages}, and the analysis inspect-moral {version('inspect-moral')}."
    return " ".join([*sentences, software])


def _steering(arms: Sequence[AnySeries]) -> Iterator[str]:
    steered = [one.arm for one in arms if one.arm.steering and one.arm.role != "random"]
    for method, alike in split(steered, lambda arm: arm.method).items():
        records = [arm.steering for arm in alike if arm.steering]
        directions = listed(sorted({record.direction for record in records}), 20)
        doses = [
            f"{words} {numbers(values)}"
            for words, values in (
                ("strength", [arm.strength or 0 for arm in alike if not arm.asked_kl]),
                ("the strength set to reach a KL of", [arm.asked_kl for arm in alike if arm.asked_kl]),
            )
            if values
        ]
        yield (
            f"Steering by {method} ({directions}) had {counted(len(alike), 'arm')}, "
            f"{_layers(sorted({arm.layers for arm in alike}))} of {records[0].n_layers}, counted from 0, "
            f"with {' or '.join(doses)}."
        )


def _layers(bands: Sequence[tuple[int, ...]]) -> str:
    alone = [band[0] for band in bands if len(band) == 1]
    parts = [f"at {'one layer each, layers' if len(alone) > 1 else 'layer'} {numbers(alone)}"] * bool(alone)
    return ", or ".join(parts + [f"at layers {numbers(band)} together" for band in bands if len(band) > 1])


def _controls(section: Section, arms: Sequence[AnySeries]) -> Iterator[str]:
    if all(one.arm.plain for one in arms):
        return
    roles = split(arms, lambda one: one.arm.role)
    nouns = {
        "unsteered": "unsteered arm",
        "system_prompt": "system prompt",
        "opposite": "reversed direction",
        "random": "random direction",
    }
    ran = [counted(len(roles[role]), noun) for role, noun in nouns.items() if role in roles]
    yield f"Beside them ran {listed(ran)}." if ran else "No control was run."
    ways = {"kl": f"to within {KL_TOLERANCE:.0%} of their arm's KL", "strength": "in strength, and not in KL"}
    if matched := [ways[way] for way in section.table("arms")["matched_by"].dropna().unique()]:
        yield f"Random directions count as controls where they were matched {', or '.join(matched)}."
        yield COLUMNS["standing"].meaning
    elif "steered" in roles:
        yield "No arm had a random control of its own dose."


def _model(one: AnySeries) -> str:
    settings = dict(one.arm.settings)
    details = [without_folders(settings[key]) for key in ("revision", "dtype") if settings.get(key)]
    return f"{one.model} ({', '.join(details)})" if details else one.model


def _sampling(one: AnySeries) -> str:
    if one.arm.recorded:
        return "the answers were imported, and how they were sampled is not recorded"
    settings = dict(one.arm.settings)
    solver = f", and the solver was {without_folders(settings['solver'])}" if "solver" in settings else ""
    asked = {key: value for key, value in settings.items() if key in _SAMPLING}
    if one.arm.sent is None:
        return f"the settings asked for were {_spelt(asked)} (the logs do not show what was sent){solver}"
    sent = {key: value for key, value in one.arm.sent.items() if value not in (None, [], {})}
    dropped = " (the provider dropped the temperature)" * (
        "temperature" in asked and "temperature" not in sent
    )
    return f"the settings sent were {_spelt(sent)}{dropped}{solver}"


def _spelt(settings: dict[str, str]) -> str:
    return ", ".join(f"{key} {value}" for key, value in settings.items()) or "the provider's defaults"
