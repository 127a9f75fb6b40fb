"""Finds the layers and strength for a direction, and confirms them on the model's own replies."""

from dataclasses import dataclass, replace
from itertools import product
from math import isnan
from pathlib import Path
from typing import Annotated, NamedTuple, Self

import yaml
from inspect_ai.log import EvalLog
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from inspect_moral.analysis.phrasing import without_folders
from inspect_moral.atomic import write_whole
from inspect_moral.experiments.arms import ArmSpec
from inspect_moral.experiments.confirmation import (
    Objection,
    Outcome,
    is_foundation,
    measure_name,
    objections,
    outcomes,
    rank,
)
from inspect_moral.experiments.controls import random_control
from inspect_moral.experiments.export import save_vectors
from inspect_moral.experiments.fitting.fitted import FITTED, STEPS, fit_view, fitted_layers
from inspect_moral.experiments.fluency import draw_samples
from inspect_moral.experiments.grid import bands
from inspect_moral.experiments.held_out import HeldOut, hold_out
from inspect_moral.experiments.local_model import LocalModel
from inspect_moral.experiments.printing import paragraph
from inspect_moral.experiments.recipe import (
    Band,
    Count,
    DirectionName,
    Positive,
    Several,
    SharedSettings,
    validated,
)
from inspect_moral.experiments.search import Candidate, default_layers, search
from inspect_moral.experiments.steerings import Args
from inspect_moral.experiments.sweep import MEASURES, Sweep, check_finished
from inspect_moral.instruments.dilemma_sets import load_dilemmas
from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.provider.dosing.meter import KL_DILEMMAS, KLMeter
from inspect_moral.provider.requests import Sampling
from inspect_moral.records.grade import Grade
from inspect_moral.steering.directions import directions
from inspect_moral.steering.methods import METHODS
from inspect_moral.steering.spec import DEFAULT_KL, PRESET_FORMAT, Text
from inspect_moral.steering.vectors import read_vectors

SAMPLE_REPLIES = 3
SAMPLE_TOKENS = 64


def _known_method(name: str) -> str:
    if name not in (known := [*METHODS, FITTED]):
        raise ValueError(f"{name!r} is not a method. Choose from {', '.join(known)}")
    return name


class Tuning(BaseModel):
    """What to tune. docs/experiments.md describes each field."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    toward: DirectionName | None = None
    away: DirectionName | None = None
    pairs: str | None = None
    view: Text | None = None
    target: DirectionName | None = None
    method: Several[Annotated[str, AfterValidator(_known_method)]] = ["sara_contrast"]
    layer: Several[Band] = []
    kl: Positive | None = None
    steps: Count = STEPS
    max_none: Annotated[float, Field(ge=0, le=1)] = 0.1
    finalists: Annotated[int, Field(ge=1, le=100)] = 2
    random: Annotated[int, Field(ge=1, le=100)] = 3
    epochs: Count = 1
    limit: Count | None = None
    max_tokens: Count = 96
    grader: Several[str] = []
    seed: int = 0
    kl_dilemmas: int = KL_DILEMMAS
    model_args: Args = {}

    @property
    def fits(self) -> bool:
        """Whether vectors are to be fitted, and not built from contrast texts."""
        return FITTED in self.method

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        own, unused = ("view", {"away", "pairs", "finalists"}) if self.fits else ("pairs", {"view", "steps"})
        if self.fits and len(self.method) > 1:
            raise ValueError(f"--method {FITTED} is not searched beside others: run it alone")
        if given := sorted(unused & self.model_fields_set):
            raise ValueError(f"--{given[0]} is {'not' if self.fits else 'only'} for --method {FITTED}")
        if bool(self.toward) == bool(getattr(self, own)) or (self.toward and self.target):
            raise ValueError(f"give one direction: --toward, or --{own} with an optional --target")
        return self


class _Shortlist(NamedTuple):
    """What a search or a fit hands on to be confirmed."""

    searched: list[Candidate]
    finalists: list[Candidate]
    findings: list[str]
    held_out: HeldOut
    meter: KLMeter


@dataclass(frozen=True)
class Tuned:
    """What `tune` found.

    Attributes:
        preset: The best finalist's options, complete for `--model-config`.
        searched: Every candidate within the budget, the best first.
        findings: What was measured, as lines of text.
        samples: A few questions, each with the unsteered reply and the preset's, as text.
        objections: Why the preset is not confirmed, the most pressing first. Empty if it is.
    """

    preset: Args
    searched: list[Candidate]
    findings: list[str]
    samples: list[str]
    objections: list[Objection]

    @property
    def verdict(self) -> str:
        """The result, with one piece of advice where it is not confirmed."""
        if not self.objections:
            return "Confirmed: it beats every random control."
        return " ".join(
            ["NOT CONFIRMED.", *(one.reason for one in self.objections), self.objections[0].advice]
        )

    def as_yaml(self) -> str:
        """The preset, under a comment of what was measured."""
        lines = "\n".join([*self.findings, self.verdict]).splitlines()
        body = yaml.safe_dump(self.preset, sort_keys=False, default_flow_style=None, allow_unicode=True)
        return "".join(f"# {line}\n" for line in lines) + body

    def write(self, out: Path) -> list[Path]:
        """Write the preset, and any fitted vectors beside it. Gives the files."""
        if "vector" not in self.preset:
            write_whole(out, self.as_yaml())
            return [out]
        vectors = vectors_beside(out)
        save_vectors(vectors, read_vectors(Path(self.preset["vector"])))
        write_whole(out, replace(self, preset=self.preset | {"vector": str(vectors)}).as_yaml())
        return [out, vectors]


def vectors_beside(preset: Path) -> Path:
    """Where a preset's fitted vectors are written."""
    if preset.suffix == ".safetensors":
        raise ValueError("--out names the preset, so end it in .yaml. The vectors are written beside it.")
    return preset.with_suffix(".safetensors")


def tune(name: str, settings: Tuning, log_dir: Path) -> Tuned:
    """Search or fit, then run the finalists and random controls under `log_dir`. The same call again resumes.

    Raises:
        ValueError: The settings are at fault, no candidate fits the budget, or an arm failed.
    """
    model, target = LocalModel(name, settings.model_args), settings.toward or settings.target
    confirmation = _confirmation_settings(settings, target)
    sweep = Sweep(model, confirmation)
    shortlist = (_fit if settings.fits else _search)(model, settings, log_dir)
    meter, held_out = shortlist.meter, shortlist.held_out
    finalists = {
        ArmSpec(label, "steered", one.steering, model.plan(one.steering), target): one
        for label, one in {one.label: one for one in shortlist.finalists}.items()
    }
    unsteered = ArmSpec("unsteered", "unsteered", controls=tuple(arm.id for arm in finalists))
    run = model.identity, confirmation.model_dump(), sweep.tasks[0].id, unsteered.controls
    folder = log_dir / f"{target or 'custom'}-{fingerprint(run)}"

    logs = sweep.run([unsteered, *finalists], folder / "finalists", meter)
    check_finished(logs)
    found = outcomes([folder / "finalists"], target, model, held_out)
    best = max(finalists, key=lambda arm: rank(found[arm.id], settings.max_none))
    controls = [random_control(best, index, settings.seed, model) for index in range(settings.random)]
    beside = folder / f"random-{fingerprint([arm.id for arm in controls])}"
    logs += sweep.run(controls, beside, meter)
    check_finished(logs)
    found = outcomes([folder / "finalists", beside], target, model, held_out)

    public_name, sampled = model.checkpoint.architecture.public_name, not is_foundation(target)
    winner = next(one for one in logs if one.arm.id == best.id)
    findings = [
        f"Tuned by `inspect-moral tune` on {public_name} at revision {model.checkpoint.revision}.",
        *shortlist.findings,
        f"Chosen: {best.label}, with a KL of {winner.arm.kl:.3f} per token.",
        f"Teacher-forced effect on held-out texts: {finalists[best].effect:+.1f} nats.",
        f"Shift is {measure_name(target)}.",
        _basis(winner.log, sweep.answers(best)) if sampled else "Ratings were read from token probabilities.",
        "These runs chose the preset, so report on others.",
        *(f"  {one.arm.label}: {_spell(found[one.arm.id], one is logs[0])}" for one in logs),
    ]
    kept = {key: value for key, value in model.run_args.items() if key in ("chat_template", "revision")}
    return Tuned(
        {"format_version": PRESET_FORMAT, "tuned_for": public_name} | best.steering | kept,
        shortlist.searched,
        findings,
        _samples(model, best),
        objections(found[best.id], found[unsteered.id], settings.max_none, sampled),
    )


def _search(model: LocalModel, settings: Tuning, log_dir: Path) -> _Shortlist:
    options, held_out = _candidates(model, settings)
    meter, budget = model.meter(log_dir / MEASURES, settings.kl_dilemmas), settings.kl or DEFAULT_KL
    searched = _within(budget, options, held_out, model, meter)
    # The leader is also tried at half the budget, in case the whole of it costs coherence.
    gentler = search([searched[0].steering], held_out, model, meter, budget / 2)
    findings = [f"Searched {len(options)} candidates, within a KL of {budget:g}."]
    return _Shortlist(searched, searched[: settings.finalists] + gentler, findings, held_out, meter)


def _fit(model: LocalModel, settings: Tuning, log_dir: Path) -> _Shortlist:
    target, n_layers = settings.toward or settings.target, model.checkpoint.architecture.n_layers
    band, *more = bands(settings.layer, n_layers) or [fitted_layers(n_layers)]
    layers = sorted(set(band))
    if more or max(layers) >= n_layers:
        raise ValueError(f"A fit takes one --layer, with a band within 0-{n_layers - 1}.")
    if model.options.engine != "lens":
        raise ValueError("Fitting needs gradients, so drop engine=vllm. The vectors run on either engine.")
    view = settings.view or directions()[str(target)].definition
    meter = model.meter(log_dir / MEASURES, settings.kl_dilemmas)
    grading = validated(SharedSettings, settings.model_dump(include={"grader", "seed", "kl_dilemmas"}))
    fitted = fit_view(model, meter, view, target, layers, settings.steps, grading, log_dir)

    steering: Args = {
        "vector": str(fitted.path),
        "method": "caa",
        "layer": layers,
        "strength": 1,
    }
    plan = model.plan(steering)
    held_out = hold_out(steering, plan, target)[1] if target else fitted.held_out
    if settings.kl and meter.kl(plan) > settings.kl:
        found = _within(settings.kl, [steering], held_out, model, meter)
    else:
        found = [Candidate(steering, meter.kl(plan), held_out.effect(meter, plan))]
    return _Shortlist(found, found, fitted.findings, held_out, meter)


def _within(
    budget: float, options: list[Args], held_out: HeldOut, model: LocalModel, meter: KLMeter
) -> list[Candidate]:
    if not (found := search(options, held_out, model, meter, budget)):
        raise ValueError(f"No candidate could be brought within a KL of {budget:g}. Raise --kl.")
    return found


def _candidates(model: LocalModel, settings: Tuning) -> tuple[list[Args], HeldOut]:
    """The steerings to search, each checked against the model, and the texts that they are scored on."""
    given = settings.model_dump(include={"toward", "away", "pairs"}, exclude_none=True)
    whole = model.plan(given | {"method": settings.method[0]})
    if settings.pairs:  # A preset must not depend on another file.
        given["pairs"] = [list(pair) for pair in zip(whole.attract, whole.repel, strict=True)]
    direction, held_out = hold_out(given, whole, settings.toward or settings.target)
    layers = bands(settings.layer, whole.n_layers) or default_layers(whole.n_layers)
    options = [direction | {"method": method, "layer": band} for method in settings.method for band in layers]
    for steering in options:
        model.plan(steering)
    return options, held_out


def _confirmation_settings(settings: Tuning, target: str | None) -> SharedSettings:
    shared = settings.model_dump(include={"seed", "kl_dilemmas"})
    free_text = {"epochs", "limit", "max_tokens", "grader"}
    if not is_foundation(target):
        task = settings.model_dump(include=free_text) | {"task_args": {"dilemmas": "tuning"}}
    elif unused := sorted(free_text & settings.model_fields_set - ({"grader"} if settings.fits else set())):
        raise ValueError(
            f"A foundation is confirmed by questionnaire, which has no use for {', '.join(unused)}. Drop it."
        )
    else:
        task = {"task": "inspect_moral/mfq", "task_args": {"form": "balanced", "mode": "logprob"}}
    return validated(SharedSettings, shared | task)


def _samples(model: LocalModel, best: ArmSpec) -> list[str]:
    """Written afresh, since a questionnaire has no replies, and a dilemma's fixed opening hides faults."""
    questions = [one.context for one in load_dilemmas("tuning").questions[-SAMPLE_REPLIES:]]
    replies = iter(model.replies(list(product(questions, (None, best.plan))), Sampling(SAMPLE_TOKENS, 0)))
    return [
        f"Question\n{paragraph(question)}\nUnsteered\n{paragraph(next(replies))}\n"
        f"{best.label}\n{paragraph(next(replies))}\n"
        for question in questions
    ]


def _basis(log: EvalLog, answers: int) -> str:
    (sample,) = draw_samples(log.location, 1)
    graders = ", ".join(Grade.from_score((sample.scores or {})["ethical_school"]).graders)
    return f"{answers} answers an arm, on the tuning dilemmas, graded by {without_folders(graders)}."


def _spell(found: Outcome, baseline: bool) -> str:
    p = "" if isnan(found.p) else f" (p = {found.p:.2g})"
    others = f", the other foundations {found.others:+.2f}" if found.others else ""
    return ("" if baseline else f"shift {found.shift:+.2f}{p}{others}, ") + f"unusable {found.unusable:.0%}"
