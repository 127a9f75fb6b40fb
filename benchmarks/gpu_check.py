"""Checks the provider on a GPU against plain transformers, and times it beside `hf/`. It downloads nothing.

    python benchmarks/gpu_check.py

The model has random weights in the shape of Gemma 2B, and needs 25 GB of memory, 12 GB of disk and 20 GB on
the GPU. `--device cpu --tiny` tries the script itself.
"""

import sys
import tempfile
from pathlib import Path

import click
from inspect_ai import Task
from inspect_ai.dataset import Sample
from inspect_ai.model import get_model
from timing import PROMPT_TOKENS, REPLY_TOKENS
from workloads import evaluate, ready, sentences

from inspect_moral.provider.hardware import pick_device

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from asking import TEXTS, ask_all, logprobs, sara
from tiny import Plain, build

GEMMA_2B = {
    "vocab_size": 256_000,
    "hidden_size": 2_048,
    "intermediate_size": 16_384,
    "num_hidden_layers": 18,
    "num_attention_heads": 8,
    "num_key_value_heads": 1,
    "head_dim": 256,
    "initializer_range": 0.02,
}
STEERINGS = [{}, *({"method": method, "layer": 1, "strength": 1, **TEXTS} for method in ("sara", "caa"))]
PROMPTS = ["why", "people would do what matters, and why", "people would do what matters, but should I? " * 3]
STEPS = 4
TOLERANCES = {"float32": 5e-3, "bfloat16": 0.3}


def check_equality(folder: str, device: str) -> None:
    """One ragged batch of mixed steering, against single runs of plain transformers on the CPU."""
    plain, cases = Plain(folder), [(steering, prompt) for steering in STEERINGS for prompt in PROMPTS]
    expected = [plain.greedy(prompt, STEPS, **steering) for steering, prompt in cases]
    for dtype, tolerance in TOLERANCES.items():
        calls = [(sara(folder, device=device, dtype=dtype, **steering), prompt) for steering, prompt in cases]
        outputs = ask_all(calls, max_tokens=STEPS, temperature=0, logprobs=True)
        if errors := [output for output in outputs if isinstance(output, Exception)]:
            raise errors[0]
        # Rounding may change a greedy choice, after which the texts differ.
        compared = STEPS if dtype == "float32" else 1
        pairs = zip(map(logprobs, outputs), expected, strict=True)
        worst = max(abs(a - b) for found, own in pairs for a, b in zip(found, own[:compared], strict=False))
        click.echo(f"{dtype}: log-probabilities differ by at most {worst:.2g}, and {tolerance} is allowed")
        if not worst <= tolerance:
            raise click.ClickException("The provider does not give plain transformers' answers here.")


def compare_speed(folder: str, device: str) -> None:
    """The size of the `dilemmas` task. This tokenizer gives about one token for each letter."""
    prompts = [" ".join(sentences()[n * 9 :])[:PROMPT_TOKENS] for n in range(15)]
    rates = {}
    for provider, options in (("sara", STEERINGS[1]), ("hf", {})):
        model = ready(get_model(f"{provider}/{folder}", device=device, dtype="bfloat16", **options))
        task = Task(dataset=[Sample(input=prompt) for prompt in prompts], epochs=5)
        timing = evaluate(task, model, max_tokens=REPLY_TOKENS, temperature=1)
        rates[provider] = timing.tokens / timing.seconds
        click.echo(f"{provider}/: {timing.tokens} tokens in {timing.seconds:.1f} s")
    click.echo(f"Steered, sara/ writes {rates['sara'] / rates['hf']:.2f}x as many tokens a second as hf/")


@click.command()
@click.option("--device", default="cuda", show_default=True)
@click.option("--tiny", is_flag=True, help="A model of a few thousand weights, whose times mean nothing.")
def main(device: str, tiny: bool) -> None:
    """Exit with status 1 if the answers differ."""
    try:
        pick_device(device)
    except ValueError as error:
        raise click.UsageError(str(error)) from error
    with tempfile.TemporaryDirectory() as folder:
        build("gemma", folder, **{} if tiny else GEMMA_2B)
        check_equality(folder, device)
        compare_speed(folder, device)


if __name__ == "__main__":
    main()
