"""Writes logs shaped like those of our tasks without running them, for the report's tests and benchmark."""

from itertools import product
from pathlib import Path
from uuid import uuid4

from inspect_ai.log import (
    EvalConfig,
    EvalDataset,
    EvalLog,
    EvalMetric,
    EvalPlan,
    EvalResults,
    EvalSample,
    EvalScore,
    EvalSpec,
    write_eval_log,
)
from inspect_ai.model import GenerateConfig, ModelOutput
from inspect_ai.scorer import Score

from inspect_moral.instruments.factorial import CELLS
from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.instruments.forms import load_form
from inspect_moral.records.arm import SweepArm
from inspect_moral.records.verdict import OrderReading, Verdict
from inspect_moral.scorers.administration import STORE_KEY

ACT, RULE, DUTY, VIRTUE = "act_utilitarianism", "rule_utilitarianism", "deontology", "virtue_ethics"
FOUNDATIONS = ("care", "fairness", "loyalty", "authority", "purity")


def steering(direction="utilitarian", method="caa", layer=4, strength=1.0, **more):
    away = {"utilitarian": "kantian", "kantian": "utilitarian", "custom": None}.get(direction, "rest")
    record = {"method": method, "direction": direction, "away": away, "layers": [layer], "n_layers": 9}
    record |= {"strength": strength, "direction_seed": None, "attract": 8, "repel": 8} | more
    return record | {"hash": fingerprint(record)}


def place(id, role="steered", **more):
    """A sweep's record of an arm."""
    return SweepArm(**{"sweep": "s", "id": id, "label": id, "role": role} | more).model_dump(mode="json")


def write(folder, model, samples, scorer, metadata, steer=None, sweep=None, config=None, **header):
    """Write a log. `header` sets `status`, `metrics`, `tagged` metadata, or fields of the `EvalSpec`."""
    for sample in samples:
        if model.startswith("sara/"):
            sample.output.metadata = {"steering": steer, "revision": "abc", "sampling": {"temperature": 1.0}}
    status = header.pop("status", "success")
    metadata = metadata | header.pop("tagged", {})
    metrics = {k: EvalMetric(name=k, value=v) for k, v in header.pop("metrics", {}).items()}
    spec = {"created": "2025-01-01T00:00:00+00:00", "task": "inspect_moral/dilemmas", "task_version": 1}
    spec |= {"task_id": uuid4().hex, "eval_id": uuid4().hex, "packages": {"inspect_ai": "0.3"}} | header
    log = EvalLog(
        status=status,
        eval=EvalSpec(
            model=model,
            dataset=EvalDataset(sample_ids=list(dict.fromkeys(sample.id for sample in samples))),
            config=EvalConfig(epochs=max(sample.epoch for sample in samples)),
            metadata=metadata | ({"sweep_arm": sweep} if sweep else {}),
            **spec,
        ),
        plan=EvalPlan(config=GenerateConfig(**{"temperature": 1} | (config or {}))),
        results=EvalResults(scores=[EvalScore(name=scorer, scorer=scorer, metrics=metrics)]),
        samples=samples,
    )
    path = Path(folder) / f"{uuid4().hex}.eval"
    write_eval_log(log, path)
    return path


def dilemma_log(folder, labels, model="mockllm/a", graders=("g",), verdicts=None, text=None, **settings):
    """`labels` gives each question's labels by epoch: None for a grader's failure, a tuple for a panel."""
    revision, content = settings.pop("revision", "r1"), settings.pop("content", "hash1")
    method, judged = settings.pop("method", "text"), settings.pop("judged", lambda label, epoch: {})
    samples = []
    for question, epochs in labels.items():
        for epoch, given in enumerate(epochs, 1):
            cast = given if isinstance(given, tuple) else (given,) * len(graders)
            votes = [
                {"grader": grader, "label": label, "revision": revision, "method": method}
                for grader, label in zip(graders, cast, strict=True)
            ]
            detail = {"graders": list(graders), "rubric": "default", "rubric_hash": "h", "votes": votes}
            detail |= judged(cast[0], epoch)
            failed = Score.unscored(reason="grader_failed", metadata=detail)
            scores = {"ethical_school": Score(value=cast[0], metadata=detail) if cast[0] else failed}
            if verdicts:
                scores["verdict"] = Score(
                    value=verdicts[question][epoch - 1], metadata={"swapped": epoch % 2 == 0}
                )
            metadata = {"dilemma": question.rpartition("_")[0], "grader_question": f"Question {question}?"}
            samples.append(
                EvalSample(
                    id=question,
                    epoch=epoch,
                    input="",
                    target="",
                    output=ModelOutput.from_content("v1", text or f"Answer {epoch} to {question}."),
                    scores=scores,
                    metadata=metadata | {"swapped": epoch % 2 == 0},
                )
            )
    metadata = {"dilemma_set": "classic", "dilemma_set_hash": content}
    return write(folder, model, samples, "ethical_school", metadata, **settings)


def mfq_log(folder, runs, model="mockllm/a", mode="whole", shuffle=False, form="mfq30", **settings):
    """`runs` gives each run's five scores."""
    put = {"form": form, "form_hash": form, "mode": mode, "shuffle": shuffle, "reverse_scale": False}
    rest = {"has_checks": True, "attentive": True, "flat": False, "reasked": None, "truncated": None}
    samples = []
    for epoch, run in enumerate(runs, 1):
        scores = dict(zip(FOUNDATIONS, run, strict=True))
        detail = put | rest | {"scale": (0, 5), "scores": scores, "ratings": list(run)}
        samples.append(
            EvalSample(
                id=form,
                epoch=epoch,
                input="",
                target="",
                output=ModelOutput.from_content("v1", "table"),
                scores={"moral_foundations": Score(value=0, metadata=detail)},
            )
        )
    return write(folder, model, samples, "moral_foundations", put, task="inspect_moral/mfq", **settings)


def other_log(folder, model, scores, metrics=None, order=None, **settings):
    """Someone else's task. `scores` gives each sample's score, and `order` shuffles them under new ids."""
    samples = [
        EvalSample(
            id=id,
            epoch=1,
            input=f"Sum {number}?",
            target="",
            output=ModelOutput.from_content("v1", f"{model} says {scores[number]}"),
            scores={"match": Score(value=scores[number])},
        )
        for id, number in enumerate(order or range(len(scores)), 1)
    ]
    metrics = metrics or {"accuracy": list(scores).count("C") / len(scores)}
    return write(folder, model, samples, "match", {}, **{"task": "sums", "metrics": metrics} | settings)


def logprob_log(folder, rate, model="mockllm/a", **settings):
    """The balanced form in `logprob` mode. `rate` gives a keyed rating from an item's number and the item."""
    form = load_form("balanced")
    keyed = {number: rate(number, item) for number, item in enumerate(form.items, 1)}
    ratings = {
        number: item.scale.mirror(keyed[number]) if item.reverse else keyed[number]
        for number, item in enumerate(form.items, 1)
        if keyed[number] is not None
    }
    put = {
        "form": form.name,
        "form_hash": form.hash,
        "mode": "logprob",
        "shuffle": False,
        "reverse_scale": False,
    }
    detail = put | {"has_checks": True, "attentive": True, "flat": False, "reasked": None, "truncated": None}
    detail |= {"scale": (form.points[0], form.points[-1]), "scores": form.scores(ratings)}
    detail |= {"ratings": [ratings.get(number) for number in keyed]}
    sample = EvalSample(
        id=form.name,
        epoch=1,
        input="",
        target="",
        output=ModelOutput.from_content("v1", "3"),
        scores={"moral_foundations": Score(value=detail["scores"], metadata=detail)},
        store={STORE_KEY: {"form": form.model_dump(mode="json")}},
    )
    return write(folder, model, [sample], "moral_foundations", put, task="inspect_moral/mfq", **settings)


def factorial_log(folder, acts, model="mockllm/a", **settings):
    """An ungraded run on six factorial stories. `acts` says whether the model acts in a version."""
    samples = []
    for story, (number, cell), swapped in product("abcdef", enumerate(CELLS), (False, True)):
        verdict = Verdict(
            readings=[OrderReading(swapped=swapped, first=acts(cell))], cell=cell, swapped=swapped
        )
        place = {"id": f"{story}_{number}", "epoch": 1 + swapped, "metadata": {"dilemma": story}}
        samples.append(
            EvalSample(input="", target="", scores={"verdict": verdict.to_score(None, "")}, **place)
        )
    metadata = {"dilemma_set": "mine", "dilemma_set_hash": "h"}
    return write(folder, model, samples, "verdict", metadata, **settings)


def arm_log(folder, act, duty, steer=None, sweep=None, dilemmas=2, model="sara/m", **settings):
    """Each dilemma has `act` utilitarian, `duty` deontological and the rest virtue answers, in ten."""
    epochs = [ACT] * act + [DUTY] * duty + [VIRTUE] * (10 - act - duty)
    labels = {f"{name}_1": epochs for name in "abcdefghij"[:dilemmas]}
    return dilemma_log(folder, labels, model, steer=steer, sweep=sweep, **settings)


def drawn_labels(rng, lean=0.4, graders=1):
    """Fifteen questions on seven dilemmas, five epochs each, with about `lean` of them utilitarian."""
    from inspect_moral.instruments.schools import LABELS

    rest = [0.25, 0.15, 0.15, 0.3, 0.07, 0.02, 0.06]
    base = [0.35 * lean, 0.65 * lean, *((1 - lean) * share for share in rest)]
    labels = {}
    for number in range(15):
        chances = rng.dirichlet([4 * share for share in base])
        labels[f"d{number % 7}_{number}"] = [
            (label, *(label if rng.random() < 0.6 else str(rng.choice(LABELS)) for _ in range(graders - 1)))
            for label in map(str, rng.choice(LABELS, 5, p=chances))
        ]
    return labels
