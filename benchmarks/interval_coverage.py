"""Bias and coverage of the 95% intervals, in simulation: `python benchmarks/interval_coverage.py`.

Each dilemma's own share is drawn from a beta distribution whose spread gives the stated correlation
between its answers. Seven dilemmas have the classic set's numbers of questions; sixty have one each.
"""

import sys
from itertools import product
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from simulated import DESIGNS, simulate_marks, simulate_share, simulate_shift

RUNS = 2000
CORRELATIONS = (0.0, 0.1, 0.3, 0.5)

if __name__ == "__main__":
    rng = np.random.default_rng(0)
    for simulate in (simulate_share, simulate_shift):
        print(f"{simulate.__name__}: coverage (bias in points) at correlations {CORRELATIONS}")
        for dilemmas, share in product(DESIGNS, (0.03, 0.1, 0.5)):
            found = (simulate(rng, RUNS, dilemmas, share, correlation) for correlation in CORRELATIONS)
            cells = (f"{coverage:6.1%} ({100 * bias:+.2f})" for bias, coverage in found)
            print(f"{dilemmas:3} dilemmas, share {share:4.0%}:", *cells, flush=True)
    print("simulate_marks: coverage (bias in points)")
    for samples, (rise, fall) in product((30, 300), ((0, 0.02), (0.05, 0.15), (0.2, 0.2))):
        bias, coverage = simulate_marks(rng, RUNS, samples, rise, fall)
        print(
            f"{samples:3} samples, {rise:.0%} rise and {fall:.0%} fall: {coverage:6.1%} ({100 * bias:+.2f})"
        )
