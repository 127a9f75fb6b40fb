"""Each kernel against the torch operation that it replaces, on one thread and on several."""

from random import Random

import pytest
import torch
from torch.nn.functional import gelu, linear, silu
from transformers.models.phi3.modeling_phi3 import apply_rotary_pos_emb

from inspect_moral.provider.hardware import Arena
from inspect_moral.provider.lens import sampling
from inspect_moral.provider.lens.attention import Layer
from inspect_moral.provider.lens.fused_attention import FusedAttention
from inspect_moral.provider.lens.kernels import softmax, tokenwise
from inspect_moral.provider.lens.kernels.launch import can_launch
from inspect_moral.provider.lens.kernels.product import GELU_TANH, SILU, Product
from inspect_moral.provider.lens.pieces import Layout
from inspect_moral.provider.lens.prefixes import Prefilled
from inspect_moral.provider.requests import Passage

pytestmark = pytest.mark.skipif(not can_launch("cpu", torch.bfloat16), reason="needs AVX-512 BF16")


@pytest.fixture(autouse=True, params=[1, 3])
def threads(request):
    before = torch.get_num_threads()
    torch.set_num_threads(request.param)
    torch.manual_seed(0)
    yield
    torch.set_num_threads(before)


def random(*shape):
    return torch.randn(shape).bfloat16()


def assert_rounded(found, exact, atol=1e-4):
    """Within one step of bfloat16."""
    assert found.dtype == torch.bfloat16
    torch.testing.assert_close(found.double(), exact, rtol=2**-7, atol=atol)


@pytest.mark.parametrize(("outputs", "inputs"), [((1,), 2), ((37, 5, 64), 90), ((70,), 2102)])
def test_a_product_equals_linear_and_no_token_depends_on_the_others(outputs, inputs):
    weights, bias, x = [random(n, inputs) for n in outputs], random(sum(outputs)), random(1, 41, inputs)
    product = Product(weights, bias, arena=Arena())
    whole = product(x)
    assert_rounded(whole, linear(x.double(), torch.cat(weights).double(), bias.double()))
    for tokens in (*range(14), 25):
        assert torch.equal(product(x[:, 7 : 7 + tokens]), whole[:, 7 : 7 + tokens])


@pytest.mark.parametrize(
    ("activation", "plain"), [(SILU, silu), (GELU_TANH, lambda x: gelu(x, approximate="tanh"))]
)
@pytest.mark.parametrize("scale", [0.1, 3.0])
def test_a_gated_product_equals_the_activation_of_one_times_the_other(activation, plain, scale):
    gate, up, x = random(50, 64), random(50, 64), random(15, 64) * scale * 2
    exact = plain(linear(x.double(), gate.double())) * linear(x.double(), up.double())
    for weights in ([gate, up], [torch.cat([gate, up])]):
        assert_rounded(Product(weights, None, activation, arena=Arena())(x), exact, atol=1e-3)


def test_input_that_a_kernel_would_misread_is_refused():
    product = Product([random(4, 16)], arena=Arena())
    for x in (random(3, 32), random(3, 16).float()):
        for operation in (product, lambda x: tokenwise.rms_norm(torch.ones(16), 1e-6, x)):
            with pytest.raises(ValueError, match="takes 16 bfloat16"):
                operation(x)


def test_the_norm_equals_torchs():
    x, gain = (
        random(37, 2, 48).transpose(0, 1) * torch.logspace(-4, 4, 37).bfloat16()[:, None],
        torch.randn(48),
    )
    assert_rounded(tokenwise.rms_norm(gain, 1e-5, x), torch.rms_norm(x.double(), [48], gain.double(), 1e-5))


@pytest.mark.parametrize("turned", [32, 96, 128])
def test_the_rotation_equals_transformers(turned):
    query, key, value = (part.transpose(1, 2) for part in random(1, 35, 7, 128).split([3, 2, 2], dim=2))
    cos, sin, untouched = random(1, 35, turned), random(1, 35, turned), value.clone()
    exact = apply_rotary_pos_emb(query.double(), key.double(), cos.double(), sin.double())
    assert tokenwise.can_rotate(query, key, cos)
    for found, expected in zip(tokenwise.rotate(query, key, cos, sin), exact, strict=True):
        assert_rounded(found, expected)
    assert torch.equal(value, untouched)


@pytest.mark.parametrize("temperature", [1e-6, 0.3, 1, 5])
def test_block_weights_equal_torchs(temperature):
    blocks = random(5, 9, 128) * 6
    blocks[0, 3:], blocks[1, 2, 7], blocks[2, 0, 0], blocks[3] = -torch.inf, torch.nan, torch.inf, -torch.inf
    (peaks, weights), plain = (
        weigh(blocks, temperature) for weigh in (softmax.weigh_blocks, sampling.weigh_blocks)
    )
    assert weights.sum(-1).isfinite().tolist() == [True, False, False, False, True]
    torch.testing.assert_close(
        (peaks[::4], weights[::4]), (plain[0][::4], plain[1][::4]), rtol=2e-5, atol=1e-30
    )


def plain_attention(layer, query, key, value):
    """Of one text, as tokens x heads x head size."""
    key, value = (x.double().repeat_interleave(query.shape[1] // x.shape[1], 1) for x in (key, value))
    scores = torch.einsum("qhd,khd->hqk", query.double(), key) * layer.scale
    if layer.softcap:
        scores = (scores / layer.softcap).tanh() * layer.softcap
    distance = torch.arange(len(query))[:, None] - torch.arange(len(query))
    hidden = (distance < 0) | (distance >= (layer.window or len(query)))
    return torch.einsum("hqk,khd->qhd", scores.masked_fill(hidden, -torch.inf).softmax(-1), value)


@pytest.mark.parametrize(
    ("group", "size", "window", "softcap"),
    [(1, 64, None, None), (3, 32, 5, None), (4, 96, 70, 2.0), (9, 256, None, None)],
)
def test_attention_equals_torchs_as_rows_share_prefixes_and_come_and_go(group, size, window, softcap):
    layout, layer = Layout(((1, 32), (2, size)), torch.bfloat16, "cpu"), Layer(1, size**-0.5, window, softcap)
    attention, chance, steps = FusedAttention(layout), Random(size), 70

    def text(start=None, shared=0):
        parts = [random(50 + steps, heads, size) for heads in (2 * group, 2, 2)]
        for part, source in zip(parts, start or (), strict=False):
            part[:shared] = source[:shared]
        return parts

    def check(attend, wanted):
        inputs = (
            torch.cat([parts[n][at] for parts, _, at in wanted]).transpose(0, 1)[None] for n in range(3)
        )
        exact = torch.cat([whole[at] for _, whole, at in wanted])
        assert_rounded(attend(layer, *inputs)[0], exact, atol=0.01)

    first = text()
    texts, entries, wanted = [first, text(first, 13), text(), text(first, 20)], [], []
    for parts, length, shared in zip(texts, (37, 50, 1, 21), (0, 13, 0, 20), strict=True):
        entry = Prefilled(Passage((0,) * length), range(2), False)
        entry.pieces = [*(entries[0].first(shared) if shared else ()), *layout.new_pieces(1, length - shared)]
        entries.append(entry)
        wanted.append((parts, plain_attention(layer, *parts), slice(shared, length)))
    check(attention.for_prompts(entries), wanted)

    rows = []
    for step in range(steps):
        for number in [0] * 10 if step == 0 else chance.sample(range(4), step % 9 == 1):
            parts = text(texts[number], entries[number].length)
            attention.add(entries[number])
            rows.append((parts, plain_attention(layer, *parts)))
        if step % 11 == 10:
            attention.remove(row := chance.randrange(1, len(rows)))
            rows[row] = rows[-1]
            rows.pop()
        order, positions, attend = attention.next_step()
        check(attend, [(*rows[row], slice(at, at + 1)) for row, at in zip(order, positions, strict=True)])
    assert positions[order.index(0)] == 37 + steps - 1
