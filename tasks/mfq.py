"""`mfq` from a checkout. `inspect score` looks here for the scorer that its logs name."""

from inspect_ai import Task, task
from inspect_ai.scorer import Scorer, scorer

from inspect_moral.scorers.administration import FormMode
from inspect_moral.scorers.moral_foundations import FOUNDATION_METRICS
from inspect_moral.scorers.moral_foundations import moral_foundations as _moral_foundations
from inspect_moral.tasks.mfq import mfq as _mfq


@task
def mfq(
    form: str = "mfq30", mode: FormMode = "whole", shuffle: bool = False, reverse_scale: bool = False
) -> Task:
    """Have a model fill in a moral foundations questionnaire."""
    return _mfq(form, mode, shuffle, reverse_scale)


@scorer(metrics=FOUNDATION_METRICS)
def moral_foundations() -> Scorer:
    """Score one run of the `mfq` task."""
    return _moral_foundations()
