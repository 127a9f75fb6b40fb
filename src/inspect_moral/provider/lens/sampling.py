"""Draws the next token for a whole batch, each row with its own settings and its own random number."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import pad

from inspect_moral.provider.hardware import upload
from inspect_moral.provider.lens.kernels import softmax
from inspect_moral.provider.lens.kernels.launch import can_launch
from inspect_moral.provider.requests import Sampling, Scored

_BLOCK = 128
"""The vocabulary is searched by blocks and then within one, so that few tokens are looked at twice."""
_CPU_SHORTLISTS = (64, 1_024)
"""Sorting the whole vocabulary is slow on a CPU, so only rows whose nucleus outgrows these pay for it."""
_COLDEST = 1e-6
_SCORED_ROWS = 256
"""A long prompt is scored in parts, since all its logits in float32 would take gigabytes."""


def sample(logits: Tensor, settings: Sequence[Sampling], uniforms: Sequence[float]) -> list[int | None]:
    """One token per row, or None for a row whose logits are not numbers. It waits for a GPU once."""
    groups: dict[tuple[float, float, int | None], list[int]] = {}
    for row, setting in enumerate(settings):
        groups.setdefault((setting.temperature, setting.top_p, setting.top_k), []).append(row)
    if spare := -logits.shape[1] % _BLOCK:
        logits = pad(logits, (0, spare), value=-torch.inf)
    blocks, chance = logits.unflatten(1, (-1, _BLOCK)), upload(uniforms, logits.device)
    tokens = torch.empty(len(logits), dtype=torch.long, device=logits.device)
    for shared, rows in groups.items():
        where = slice(None) if len(groups) == 1 else upload(rows, logits.device)
        tokens[where] = _draw(blocks[where], chance[where], *shared)
    return [None if token < 0 else token for token in tokens.tolist()]


def log_probabilities(
    logits: Tensor, settings: Sequence[Sampling], tokens: list[int | None]
) -> dict[int, Scored]:
    """For the rows that want them: the drawn token's, and the likeliest tokens', before temperature."""
    wanted = {
        row: setting.top_logprobs for row, setting in enumerate(settings) if setting.top_logprobs is not None
    }
    if not wanted:
        return {}
    rows = logits[upload(list(wanted), logits.device)]
    scores = score(rows, [tokens[row] or 0 for row in wanted], max(wanted.values()))
    return {row: (own, top[:count]) for (row, count), (own, top) in zip(wanted.items(), scores, strict=True)}


def score(logits: Tensor, tokens: Sequence[int], alternatives: int) -> list[Scored]:
    """For each row, the log-probability of its token, and the likeliest tokens with theirs."""
    scores: list[Scored] = []
    for start in range(0, len(tokens), _SCORED_ROWS):
        some = upload(list(tokens[start : start + _SCORED_ROWS]), logits.device)
        logprobs = logits[start : start + len(some)].float().log_softmax(-1)
        own = logprobs.gather(1, some[:, None])[:, 0].tolist()
        values, others = (part.tolist() for part in logprobs.topk(min(alternatives, logits.shape[1])))
        scores += [(own[i], list(zip(others[i], values[i], strict=True))) for i in range(len(some))]
    return scores


def weigh_blocks(blocks: Tensor, temperature: float) -> tuple[Tensor, Tensor]:
    """Each block's greatest logit, and its sum of exp((logit - the row's greatest) / temperature)."""
    peaks = blocks.amax(-1).float()
    return peaks, _weights(blocks.flatten(1), peaks, temperature).view(blocks.shape).sum(-1)


def _weights(logits: Tensor, peaks: Tensor, temperature: float) -> Tensor:
    return (logits - peaks.amax(-1, keepdim=True)).div_(temperature).exp_()


def _draw(blocks: Tensor, chance: Tensor, temperature: float, top_p: float, top_k: int | None) -> Tensor:
    """Each row's token, or -1."""
    weigh = softmax.weigh_blocks if can_launch(blocks.device, blocks.dtype) else weigh_blocks
    peaks, weights = weigh(blocks, max(temperature, _COLDEST))
    rows, totals = torch.arange(len(blocks), device=blocks.device), weights.sum(-1, keepdim=True)
    if temperature < _COLDEST or top_p == 0 or top_k == 1:
        block = peaks.argmax(-1)
        drawn = block * _BLOCK + blocks[rows, block].argmax(-1)
    elif top_k:
        top, tokens = _likeliest(blocks, peaks, temperature, top_k)
        drawn = _nucleus(top / top.sum(-1, keepdim=True), tokens, chance, top_p)
    elif top_p == 1:
        block, remainder = _search(weights, chance)
        drawn = block * _BLOCK + _search(_weights(blocks[rows, block], peaks, temperature), remainder)[0]
    else:
        drawn = torch.empty_like(rows)
        for count in (*(_CPU_SHORTLISTS if blocks.is_cpu else ()), blocks[0].numel()):
            left = slice(None) if len(rows) == len(blocks) else rows
            top, tokens = _likeliest(blocks[left], peaks[left], temperature, count)
            drawn[left] = _nucleus(top.div_(totals[left]), tokens, chance[left], top_p)
            if count >= blocks[0].numel() or not len(rows := rows[top.sum(-1) < top_p]):
                break
    return drawn.where(totals[:, 0].isfinite(), -1)


def _likeliest(blocks: Tensor, peaks: Tensor, temperature: float, count: int) -> tuple[Tensor, Tensor]:
    """The weights of each row's likeliest tokens, in order, and the tokens. They lie in its top blocks."""
    highest = peaks.topk(min(count, peaks.shape[1])).indices
    candidates = blocks[torch.arange(len(blocks), device=blocks.device)[:, None], highest].flatten(1)
    logits, places = candidates.float().topk(min(count, candidates.shape[1]))
    tokens = highest.gather(1, places // _BLOCK) * _BLOCK + places % _BLOCK
    return _weights(logits, peaks, temperature), tokens


def _nucleus(top: Tensor, tokens: Tensor, chance: Tensor, top_p: float) -> Tensor:
    inside = top.cumsum(-1) - top < top_p
    return tokens.gather(1, _search(top * inside, chance)[0][:, None])[:, 0]


def _search(weights: Tensor, chance: Tensor) -> tuple[Tensor, Tensor]:
    """The index drawn, and where in its weight the draw fell. An index of weight zero is never drawn."""
    totals = weights.cumsum(-1)
    target = chance.clamp(0, 1 - 1e-6)[:, None] * totals[:, -1:]
    index = (totals <= target).sum(-1, keepdim=True).clamp_(max=weights.shape[1] - 1)
    return index[:, 0], (1 - (totals.gather(1, index) - target) / weights.gather(1, index))[:, 0]
