from random import Random

import pytest
import torch

from inspect_moral.provider.lens.sampling import sample
from inspect_moral.provider.requests import Sampling

DRAWS = 3000


@pytest.mark.parametrize(("dtype", "vocabulary"), [(torch.float32, 1500), (torch.bfloat16, 300)])
@pytest.mark.parametrize(
    ("temperature", "top_p", "top_k"),
    [
        (1, 1, None),
        (0.5, 1, None),
        (0.8, 0.3, None),
        (4, 0.9, None),
        (1, 0.8, None),
        (1, 1, 5),
        (2, 0.6, 40),
        (0, 1, None),
    ],
)
def test_evenly_spaced_draws_give_the_exact_distribution(dtype, vocabulary, temperature, top_p, top_k):
    # No two are equal, since either of a tie could end a nucleus.
    values = (2 * torch.randn(9999, generator=torch.Generator().manual_seed(0))).to(dtype).unique()
    logits = values[Random(0).sample(range(len(values)), vocabulary)]
    probabilities = (logits.double() / (temperature or 1e-9)).softmax(0)
    order = probabilities.argsort(descending=True)[:top_k]
    expected, total = torch.zeros(vocabulary, dtype=torch.double), probabilities[order].sum()
    for token in order:
        if top_p == 1 or expected.sum() < top_p * total:
            expected[token] = probabilities[token]
    settings = [Sampling(1, temperature, top_p, top_k)] * DRAWS
    tokens = sample(logits.expand(DRAWS, -1), settings, [(n + 0.5) / DRAWS for n in range(DRAWS)])
    found = torch.tensor(tokens).bincount(minlength=vocabulary) / DRAWS
    assert (found - expected / expected.sum()).abs().max() < 2 / DRAWS
    assert found[expected == 0].sum() == 0


def test_rows_keep_their_own_settings_and_the_ends_draw_no_impossible_token():
    logits = torch.tensor([[-torch.inf, 0.0, 1.0, -torch.inf]]).repeat(4, 1)
    logits[3, 0] = torch.nan
    settings = [Sampling(1), Sampling(1, temperature=0), Sampling(1), Sampling(1)]
    assert sample(logits, settings, [0.0, 0.0, 1 - 1e-16, 0.5]) == [1, 2, 2, None]
