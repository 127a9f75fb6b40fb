"""Bias and coverage of audited shares under a biased grader: `python benchmarks/audit_coverage.py`."""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from simulated_audit import CASES, simulate_shares, simulate_shifts

RUNS = 1000

if __name__ == "__main__":
    rng = np.random.default_rng(1)
    print("Bias in points, coverage and width in points: as graded | corrected | corrected difference")
    for name, case in CASES.items():
        found = (*simulate_shares(rng, RUNS, case), simulate_shifts(rng, RUNS, case))
        cells = (f"{100 * bias:+5.1f} {coverage:6.1%} {100 * width:3.0f}" for bias, coverage, width in found)
        print(f"{name:48}", " | ".join(cells), flush=True)
