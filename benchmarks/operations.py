"""Times the two main CPU kernels beside what they replace: `python benchmarks/operations.py`.

It uses one thread's CPU time and the best of five rounds, on the shapes of SmolLM2-360M. Each round passes
through 32 layers' worth of memory, so that nothing is in the cache, as in a real pass.
"""

import time
from collections.abc import Callable
from functools import partial

import torch

from inspect_moral.provider.hardware import Arena
from inspect_moral.provider.lens.attention import Attend, Attention, Layer
from inspect_moral.provider.lens.fused_attention import FusedAttention
from inspect_moral.provider.lens.kernels.product import Product
from inspect_moral.provider.lens.linears import pack_for_onednn
from inspect_moral.provider.lens.pieces import Layout
from inspect_moral.provider.lens.prefixes import Prefilled
from inspect_moral.provider.lens.torch_attention import TorchAttention
from inspect_moral.provider.requests import Passage

LAYERS = 32
LAYOUT = Layout(((5, 64),) * LAYERS, torch.bfloat16, "cpu")


def compare(title: str, *sides: list[Callable[[], object]]) -> None:
    def one_round(calls: list[Callable[[], object]]) -> float:
        start = time.thread_time()
        for call in calls:
            call()
        return (time.thread_time() - start) / len(calls)

    ours, theirs = map(min, zip(*([*map(one_round, sides)] for _ in range(5)), strict=True))
    print(f"{title}: {ours * 1e3:.2f} ms against {theirs * 1e3:.2f} ms, {theirs / ours:.1f}x")


def prompt(number: int) -> Prefilled:
    entry = Prefilled(Passage((number,) * 135), range(LAYERS), long=False)
    entry.pieces = LAYOUT.new_pieces(1, entry.length)
    entry.pieces[0].buffer.normal_()
    return entry


def each_layer(attend: Attend, tokens: int) -> list[Callable[[], object]]:
    inputs = [torch.randn(1, tokens, heads, 64).bfloat16().transpose(1, 2) for heads in (15, 5, 5)]
    return [partial(attend, Layer(number, 0.125, None, None), *inputs) for number in range(LAYERS)]


def halfway(attention: Attention) -> Attend:
    for entry in map(prompt, range(15)):
        for _ in range(5):
            attention.add(entry)
    return [attention.next_step() for _ in range(64)][-1].attend


@torch.inference_mode()
def main() -> None:
    torch.set_num_threads(1)
    weight, packers = torch.randn(2560, 960).bfloat16(), (partial(Product, arena=Arena()), pack_for_onednn)
    products = [[pack([weight], None) for _ in range(LAYERS)] for pack in packers]
    for tokens in (1, 20, 40, 75, 256):
        x = torch.randn(tokens, 960).bfloat16()
        compare(f"Product, {tokens} tokens", *([partial(product, x) for product in own] for own in products))
    kinds, entry = (FusedAttention(LAYOUT), TorchAttention(LAYOUT, torch.bfloat16)), prompt(0)
    compare("Attention, a prompt of 135", *(each_layer(kind.for_prompts([entry]), 135) for kind in kinds))
    compare("Attention, 75 replies at token 64", *(each_layer(halfway(kind), 75) for kind in kinds))


if __name__ == "__main__":
    main()
