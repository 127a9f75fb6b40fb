"""Times KL calibration in commit 3d1d3e1, whose interpreter must run it.

What a model needs only once, its unsteered replies and their logits, is left out.
"""

import tempfile
import time
from pathlib import Path

from inspect_moral.experiments.gauge import Gauge
from inspect_moral.experiments.subject import Subject
from timing import KL, KL_ARMS, SMALL, Timing

if __name__ == "__main__":
    model = Subject(SMALL, {})
    plans = [model.plan(arm) for arm in KL_ARMS]
    with tempfile.TemporaryDirectory() as folder:
        gauge = Gauge(model, Path(folder), dilemmas=8)
        for plan in plans:
            model.loaded.editor.build(plan)
        gauge.kl(model.plan(KL_ARMS[0] | {"strength": 0.01}))
        start = time.perf_counter()
        assert all(gauge.match(plan, KL).matches(KL) for plan in plans)
        print(Timing(time.perf_counter() - start, 0).line)
