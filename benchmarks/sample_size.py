"""How often a difference between two shares is found, in simulation: `python benchmarks/sample_size.py`.

The shares lie either side of 50%, where a difference is hardest to find. It counts as found when the
report's test gives p < 0.05 and its interval lies above zero.
"""

import numpy as np
from scipy.special import ndtr, ndtri

from inspect_moral.instruments.dilemma_sets import load_dilemmas
from inspect_moral.stats.comparison import ALPHA, compare
from inspect_moral.stats.intervals import cluster_numbers
from inspect_moral.stats.tally import Tally

RUNS = 400
DIFFERENCES = (0.05, 0.1, 0.2, 0.3, 0.5)
NONE_RATE = 0.15
LEAN = 0.5
"""The variance of a dilemma's lean toward the school, in probits, where an answer's is 1 in all.

Two answers of one arm to one dilemma then correlate by about a third. Half of the lean is common to the arms.
"""

CLASSIC = cluster_numbers(question.dilemma for question in load_dilemmas("classic").questions)
DESIGNS = [
    (CLASSIC, 5),
    *((np.arange(64), epochs) for epochs in (1, 2, 5, 10)),
    (np.arange(200), 2),
    *((np.arange(680), epochs) for epochs in (1, 4)),
]
"""Each question's dilemma, and the number of epochs."""


def arm(rng, dilemmas, epochs, share, common):
    lean = np.sqrt(LEAN / 2) * (common + rng.normal(size=len(common)))
    chances = ndtr((ndtri(share) + lean) / np.sqrt(1 - LEAN))[dilemmas]
    answers = rng.binomial(epochs, 1 - NONE_RATE, len(dilemmas))
    hits, (kept,) = rng.binomial(answers, chances), answers.nonzero()
    counts = np.column_stack([hits, answers - hits])[kept]
    return Tally(("hit", "miss"), tuple(kept.tolist()), tuple(dilemmas[kept].tolist()), counts)


def is_found(rng, dilemmas, epochs, difference):
    common = rng.normal(size=dilemmas.max() + 1)
    arms = (arm(rng, dilemmas, epochs, (1 + side * difference) / 2, common) for side in (1, -1))
    found = compare(*arms, {"hit": ["hit"]})["hit"]
    return found.p < ALPHA and found.low > 0


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    print("dilemmas epochs answers", *(f"{100 * difference:3.0f}pt" for difference in DIFFERENCES))
    for dilemmas, epochs in DESIGNS:
        rates = (
            np.mean([is_found(rng, dilemmas, epochs, difference) for _ in range(RUNS)])
            for difference in DIFFERENCES
        )
        print(f"{dilemmas.max() + 1:8} {epochs:6} {len(dilemmas) * epochs:7}", *(f"{r:5.0%}" for r in rates))
