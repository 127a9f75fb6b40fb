"""Times the provider beside its baselines: `python benchmarks/speed.py [--repeats N] [ROW ...]`.

Every run is a fresh process. The two sides of a row alternate, so that drift in the machine hits both.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import astuple, replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import Literal, NamedTuple

import click
import psutil
from inspect_ai.log import list_eval_logs, read_eval_log
from timing import PROMPT_TOKENS, REPLY_TOKENS, SAMPLES, SMALL, Timing

HERE = Path(__file__).resolve().parent
STEERED = ("--model", f"sara/{SMALL}", "-M", "toward=kantian", "-M", "method=sara")
UNGRADED = ("-T", "grader=none", "--no-score")


class Side(NamedTuple):
    """One side of a row. `run` takes the values of the environment variables in `needs`."""

    name: str
    run: Callable[..., Timing]
    needs: tuple[str, ...] = ()


class Row(NamedTuple):
    """A comparison. The target is the least ratio of speeds, or the greatest of peak memory."""

    title: str
    ours: Side
    other: Side
    target: float | None = None
    by: Literal["time", "memory"] = "time"

    @property
    def missing(self) -> list[str]:
        """The environment variables that it needs and lacks."""
        return [name for name in (*self.ours.needs, *self.other.needs) if name not in os.environ]


def execute(*command: str | Path) -> tuple[str, Timing]:
    """A process's output, and its whole time and peak memory."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, status
        output.seek(0)
        text = output.read()
    if status:
        raise click.ClickException(f"{' '.join(map(str, command))} failed:\n{text[-3000:]}")
    return text, Timing(seconds, 0, peak=usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))


def run_script(name: str, arguments: tuple[str, ...], python: str = sys.executable) -> Timing:
    """A script that times itself. Where it ran a subset, its figures are scaled to the whole."""
    output, whole = execute(python, HERE / name, *arguments)
    own = Timing.read(output)
    return replace(own, seconds=own.seconds / own.fraction, tokens=own.tokens / own.fraction, peak=whole.peak)


def run_dilemmas(options: tuple[str, ...], python: str = sys.executable) -> Timing:
    """`inspect eval`, from the shell to its exit."""
    with tempfile.TemporaryDirectory() as folder:
        fixed = "--max-tokens", str(REPLY_TOKENS), "--display", "none", "--log-dir", folder
        _, whole = execute(
            Path(python).with_name("inspect"), "eval", "inspect_moral/dilemmas", *fixed, *options
        )
        log = read_eval_log(list_eval_logs(folder)[0], header_only=True)
    if log.status != "success":
        raise click.ClickException(f"The eval with {' '.join(options)} failed: {log.error}")
    return replace(whole, tokens=log.stats.model_usage[log.eval.model].output_tokens)


def run_llama(binary: str, gguf: str) -> Timing:
    """llama.cpp at its fastest: one prompt that all rows share, flash attention, and no sampling."""
    threads = os.environ.get("OMP_NUM_THREADS") or psutil.cpu_count(logical=False)
    room = SAMPLES * (PROMPT_TOKENS + REPLY_TOKENS)
    options = f"-npp {PROMPT_TOKENS} -ntg {REPLY_TOKENS} -npl {SAMPLES} -c {room} -t {threads} -fa on -pps"
    output, whole = execute(binary, "-m", gguf, *options.split(), "--output-format", "jsonl")
    (found,) = (json.loads(line) for line in output.splitlines() if line.startswith('{"'))
    return replace(whole, seconds=found["t"], tokens=found["tg"] * found["pl"])


def loaded(workload: str, side: str = "sara") -> Side:
    """A function of workloads.py."""
    return Side(side, partial(run_script, "workloads.py", (workload, side)))


def against_hf(title: str, workload: str, target: float | None = None) -> Row:
    """The same workload on both providers."""
    return Row(title, loaded(workload), loaded(workload, "hf"), target)


def against_llama(size: str, workload: str) -> Row:
    """Replies of full length on both."""
    llama = Side("llama.cpp", run_llama, ("LLAMA_BATCHED_BENCH", f"LLAMA_GGUF_{size}"))
    return Row(f"75 replies of 128 tokens, {size.lower()} model", loaded(workload), llama, 1.8)


ROWS = {
    "llama": against_llama("SMALL", "full_length"),
    "llama_large": against_llama("LARGE", "full_length_large"),
    "command": Row(
        "dilemmas as a whole process, ungraded",
        Side("sara", partial(run_dilemmas, (*STEERED, *UNGRADED))),
        Side("hf", partial(run_dilemmas, ("--model", f"hf/{SMALL}", *UNGRADED))),
        3.3,
    ),
    "graded": Row(
        "dilemmas as a whole process, graded",
        Side("sara", partial(run_dilemmas, STEERED)),
        Side("3d1d3e1", partial(run_dilemmas, STEERED), ("PREVIOUS_PYTHON",)),
        1.5,
    ),
    "granite": against_hf("dilemmas, Granite 3.3 2B", "classic_granite", 4),
    "unrelated": against_hf("200 unrelated prompts", "unrelated", 3),
    "long": against_hf("50 prompts of 2,000 tokens, replies of up to 512", "long", 3),
    "kl": Row(
        "KL calibration of three arms",
        loaded("calibration"),
        Side("3d1d3e1", partial(run_script, "previous_calibration.py", ()), ("PREVIOUS_PYTHON",)),
        4,
    ),
    "tenfold": Row(
        "Ten times the samples", loaded("classic"), loaded("tenfold")._replace(name="tenfold"), 1.25, "memory"
    ),
    "dilemmas": against_hf("dilemmas, 360M", "classic"),
    "large": against_hf("dilemmas, 1.7B", "classic_large"),
    "items": against_hf("mfq in item mode, 3 epochs", "items"),
    "alone": against_hf("One request", "alone"),
    "grading": against_hf("The default grader, 75 answers", "grading"),
    "sweep": Row("The paper's sweep, against a plain hook", loaded("sweep"), loaded("sweep", "hook")),
    "steering": Row("caa, against unsteered", loaded("classic", "caa"), loaded("classic", "unsteered")),
    "vllm": Row(
        "caa, against vLLM with vllm-lens",
        loaded("classic", "caa"),
        Side("vllm", lambda _: loaded("classic", "vllm").run(), ("VLLM_PYTHON",)),
    ),
    "engines": Row(
        "The default engine, against engine=vllm",
        loaded("classic"),
        loaded("classic", "engine_vllm")._replace(needs=("VLLM_PYTHON",)),
    ),
}


def headline(row: Row, ours: Timing, other: Timing) -> str:
    """The row's ratio, and how it stands to its target."""
    if row.by == "memory":
        ratio = other.peak / ours.peak
        found, met = f"{ratio:.2f}x the memory", ratio <= (row.target or 0)
    else:
        ratio = other.seconds / ours.seconds
        found, met = f"{ratio:.2f}x", ratio >= (row.target or 0)
        if other.tokens:
            found += f", or {ratio * ours.tokens / other.tokens:.2f}x per output token"
        if ours.floor:
            found += f", and {other.seconds / ours.floor:.2f}x at the floor"
    return f"{row.title}: {found}" + (
        f". Target {row.target}x: {'met' if met else 'missed'}" if row.target else ""
    )


def details(side: Side, timing: Timing) -> str:
    """One side's own figures."""
    parts = [f"{timing.seconds:7.1f} s", f"peak {timing.peak / 1e9:.2f} GB"]
    if timing.tokens:
        parts.append(f"{timing.tokens:.0f} tokens, {timing.tokens / timing.seconds:.0f} a second")
    if timing.floor:
        parts.append(f"floor {timing.floor:.1f} s")
    if timing.fraction < 1:
        parts.append("scaled from a subset")
    return f"  {side.name:12} {', '.join(parts)}"


@click.command()
@click.argument("rows", nargs=-1, type=click.Choice(list(ROWS)))
@click.option("--repeats", default=3, show_default=True, type=click.IntRange(1))
def main(rows: tuple[str, ...], repeats: int) -> None:
    """Print the medians of these rows, or of all that can run. docs/performance.md says what each needs."""
    if missing := sorted({name for row in rows for name in ROWS[row].missing}):
        raise click.UsageError(f"Set {' and '.join(missing)}, as docs/performance.md describes.")
    for row in [ROWS[name] for name in rows] or [row for row in ROWS.values() if not row.missing]:
        sides = row.ours, row.other
        runs = [[side.run(*map(os.getenv, side.needs)) for side in sides] for _ in range(repeats)]
        medians = [
            Timing(*map(median, zip(*map(astuple, own), strict=True))) for own in zip(*runs, strict=True)
        ]
        click.echo("\n".join([headline(row, *medians), *map(details, sides, medians)]))


if __name__ == "__main__":
    main()
