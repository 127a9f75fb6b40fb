"""The cost of setting each arm of a small sweep to a KL, and how near each comes.

python benchmarks/calibration.py HuggingFaceTB/SmolLM2-135M-Instruct
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from inspect_moral.experiments.local_model import LocalModel

KL = 0.3
ARMS = [
    *({"toward": name, "method": "sara_contrast"} for name in ("utilitarian", "kantian")),
    *({"toward": name, "method": "caa"} for name in ("utilitarian", "kantian")),
    *({"toward": "kantian", "method": "random", "direction_seed": seed} for seed in (11, 12, 13)),
]


def main(name: str) -> None:
    model = LocalModel(name, {})
    plans = [model.plan(arm) for arm in ARMS]
    with TemporaryDirectory() as folder:
        meter = model.meter(Path(folder))
        start = time.process_time()
        for plan in plans:
            model.loaded.editor.build(plan)
        meter.kl(plans[0].at(0.01))
        print(f"Once for the model, with one measure: {time.process_time() - start:.2f} s of CPU")
        for plan in plans:
            start = time.process_time()
            dose = meter.dose(plan, KL)
            seconds = time.process_time() - start
            whole = meter.kl(plan.at(dose.strength))
            arm = f"{plan.method:14} x{dose.strength:<6g}"
            print(f"{arm} {seconds:5.2f} s  KL {dose.kl:.3f}, in full {whole:.3f}")


if __name__ == "__main__":
    main(sys.argv[1])
