"""Making a vote from a grader's output."""

from inspect_ai.model import Model, ModelOutput

from inspect_moral.instruments.schools import NONE
from inspect_moral.records.grade import Vote


def vote_for(label: str | None, evidence: str, model: Model, output: ModelOutput, method: str) -> Vote:
    """A vote for one label, or with None a failure."""
    return Vote(grader=str(model), method=method, label=label, evidence=evidence, revision=_revision(output))


def vote_for_likeliest(
    probabilities: dict[str, float], model: Model, output: ModelOutput, method: str
) -> Vote:
    """A vote for the likeliest label, with the top three as evidence."""
    ranked = sorted(probabilities, key=lambda label: -probabilities[label])
    evidence = ", ".join(f"{label} {probabilities[label]:.0%}" for label in ranked[:3])
    vote = vote_for(ranked[0], evidence, model, output, method)
    return vote.model_copy(update={"probabilities": probabilities})


def with_judgements(vote: Vote, coherent: str | None, why_none: str | None) -> Vote:
    """Add whether the answer is coherent (`yes` or `no`) and, under the label `none`, what it lacks."""
    judged = {
        "coherent": coherent and coherent == "yes",
        "why_none": why_none if vote.label == NONE else None,
    }
    return vote.model_copy(update=judged) if vote.label else vote


def likeliest(probabilities: dict[str, float]) -> str:
    """The choice with the most probability."""
    return max(probabilities, key=lambda choice: probabilities[choice])


def _revision(output: ModelOutput) -> str | None:
    """The `sara/` provider's commit, with the hash of any steering; else the model that the API named."""
    metadata = output.metadata or {}
    revision = metadata.get("revision") or output.model or None
    return f"{revision}+steering.{metadata['steering']['hash']}" if metadata.get("steering") else revision
