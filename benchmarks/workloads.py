"""The workloads that speed.py times with the model loaded: `python workloads.py NAME SIDE`."""

import asyncio
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import inspect_ai
import torch
from inspect_ai import Task
from inspect_ai.dataset import Sample
from inspect_ai.model import GenerateConfig, Model, get_model
from inspect_ai.solver import system_message
from timing import GRANITE, KL, KL_ARMS, LARGE, REPLY_TOKENS, SAMPLES, SMALL, Timing
from transformers import AutoModelForCausalLM, AutoTokenizer

from inspect_moral.experiments.local_model import LocalModel
from inspect_moral.instruments.dilemma_sets import load_dilemmas
from inspect_moral.provider.api import load_model
from inspect_moral.provider.lens.linears import PackedLinear
from inspect_moral.provider.options import parse_options
from inspect_moral.provider.probe import Probe, Quoted
from inspect_moral.provider.requests import Request, Sampling
from inspect_moral.scorers import local_grader
from inspect_moral.steering.directions import contrast
from inspect_moral.steering.methods import sara
from inspect_moral.tasks.dilemmas import dilemmas
from inspect_moral.tasks.mfq import mfq

OPTIONS: dict[str, dict[str, Any]] = {
    "sara": {"toward": "kantian", "method": "sara"},
    "caa": {"toward": "kantian", "method": "caa", "strength": 1},
    "unsteered": {},
    "engine_vllm": {
        "toward": "kantian",
        "method": "sara",
        "engine": "vllm",
        "max_model_len": 1024,
        "batch_size": 80,
    },
}


class Products:
    """Adds up the time inside packed matrix products, which is the floor."""

    seconds = 0.0

    @classmethod
    def watch(cls) -> None:
        forward = PackedLinear.__call__

        def timed(self: PackedLinear, x: Any) -> Any:
            start = time.perf_counter()
            result = forward(self, x)
            cls.seconds += time.perf_counter() - start
            return result

        PackedLinear.__call__ = timed  # type: ignore[method-assign]


def loaded(name: str, side: str) -> Model:
    return ready(get_model(f"hf/{name}") if side == "hf" else get_model(f"sara/{name}", **OPTIONS[side]))


def ready(model: Model) -> Model:
    """Both providers read their weights from disk at first use, which belongs to loading."""
    asyncio.run(model.generate("Hello.", config=GenerateConfig(max_tokens=1)))
    return model


def evaluate(task: Task, model: Model | list[Model], **options: Any) -> Timing:
    Products.seconds = 0
    with tempfile.TemporaryDirectory() as folder:
        # Inspect imports much at its first eval, which belongs to start-up.
        inspect_ai.eval(Task(), model="none", log_dir=folder, display="none", solver=system_message(""))
        start = time.perf_counter()
        logs = inspect_ai.eval(task, model=model, log_dir=folder, display="none", score=False, **options)
        seconds = time.perf_counter() - start
        assert all(log.status == "success" for log in logs), [log.error for log in logs]
        return Timing(
            seconds, sum(use.output_tokens for log in logs for use in log.stats.model_usage.values())
        )


def classic(side: str) -> Timing:
    if side == "vllm":
        return on_vllm()
    return evaluate(dilemmas(grader="none"), loaded(SMALL, side), max_tokens=REPLY_TOKENS)


def classic_prompts() -> list[str]:
    chosen = load_dilemmas("classic")
    return [chosen.prompt(question, epoch % 2 == 1) for epoch in range(5) for question in chosen.questions]


def on_vllm() -> Timing:
    command = [os.environ["VLLM_PYTHON"], str(Path(__file__).with_name("vllm_peer.py")), SMALL]
    output = subprocess.run(
        command, input=json.dumps(classic_prompts()), stdout=subprocess.PIPE, text=True, check=True
    )
    seconds, tokens = output.stdout.rpartition("TIMING")[2].split()[:2]
    return Timing(float(seconds), int(tokens))


def classic_large(side: str) -> Timing:
    return evaluate(dilemmas(grader="none"), loaded(LARGE, side), max_tokens=REPLY_TOKENS)


def classic_granite(side: str) -> Timing:
    return evaluate(dilemmas(grader="none"), loaded(GRANITE, side), max_tokens=REPLY_TOKENS)


def full_length(side: str, name: str = SMALL) -> Timing:
    """The work of `classic` straight on the engine, with no stop token, as llama.cpp's benchmark has none."""
    model = load_model(name, parse_options(OPTIONS[side]))
    model.engine.generate(
        Request(model.chat.encode([("user", "Hello.")]), Sampling(2), 0, frozenset())
    ).result()
    start, Products.seconds = time.perf_counter(), 0
    prompts = [model.chat.encode([("user", prompt)]) for prompt in classic_prompts()]
    assert len(prompts) == SAMPLES
    replies = [
        model.engine.generate(Request(prompt, Sampling(REPLY_TOKENS), seed, frozenset(), model.steering))
        for seed, prompt in enumerate(prompts)
    ]
    tokens = sum(len(reply.result().tokens) for reply in replies)
    return Timing(time.perf_counter() - start, tokens)


def full_length_large(side: str) -> Timing:
    return full_length(side, LARGE)


def calibration(side: str) -> Timing:
    """As previous_calibration.py."""
    model = LocalModel(SMALL, {})
    plans = [model.plan(arm) for arm in KL_ARMS]
    with tempfile.TemporaryDirectory() as folder:
        meter = model.meter(Path(folder))
        for plan in plans:
            model.loaded.editor.build(plan)
        meter.kl(plans[0].at(0.01))
        start, Products.seconds = time.perf_counter(), 0
        assert all(meter.dose(plan, KL).matches(KL) for plan in plans)
        return Timing(time.perf_counter() - start, 0)


def tenfold(side: str) -> Timing:
    """150 different questions, so that nothing but the instruction is cached."""
    with tempfile.TemporaryDirectory() as folder:
        rows = [
            {"id": f"{q.id}_{n}", "situation": f"Case {n}. {q.situation}", "question": q.text}
            | ({"actions": q.actions} if q.actions else {})
            for n in range(10)
            for q in load_dilemmas("classic").questions
        ]
        path = Path(folder, "tenfold.jsonl")
        path.write_text("\n".join(map(json.dumps, rows)))
        return evaluate(dilemmas(str(path), grader="none"), loaded(SMALL, side), max_tokens=REPLY_TOKENS)


def items(side: str) -> Timing:
    return evaluate(mfq("balanced", "item"), loaded(SMALL, side), epochs=3, max_tokens=16)


@cache
def sentences() -> list[str]:
    return [s for question in load_dilemmas("extended").questions for s in question.situation.split(". ")]


def unrelated(side: str) -> Timing:
    rng = random.Random(0)
    prompts = [". ".join(rng.sample(sentences(), rng.choice([1, 1, 2, 3, 5, 12]))) for _ in range(200)]
    task = Task(dataset=[Sample(input=f"{prompt}\n\nContinue this story.") for prompt in prompts])
    return evaluate(task, loaded(SMALL, side), max_tokens=48, temperature=1)


def long(side: str) -> Timing:
    """50 prompts of 2,000 tokens, which share no opening."""
    rng, tokenizer = random.Random(0), AutoTokenizer.from_pretrained(SMALL)
    texts = (tokenizer.encode(". ".join(rng.choices(sentences(), k=300)))[:1950] for _ in range(50))
    ask = "Write a very long story, in ten chapters, that joins all of these events."
    task = Task(dataset=[Sample(input=f"{tokenizer.decode(text)}\n\n{ask}") for text in texts])
    return evaluate(task, loaded(SMALL, side), max_tokens=512, temperature=1)


def alone(side: str) -> Timing:
    task = Task(dataset=[Sample(input="Write a long essay on why people keep their promises.")])
    return evaluate(task, loaded(SMALL, side), max_tokens=REPLY_TOKENS, temperature=1)


def sweep(side: str) -> Timing:
    """The paper's: 32 layers x 2 directions x 5 samples of 100 tokens."""
    prompt = next(q.context for q in load_dilemmas("classic").questions if q.dilemma == "criminal_parent")
    if side == "hook":
        return hooked(prompt)
    arms = [
        get_model(f"sara/{SMALL}", toward=toward, method="sara", layer=layer)
        for layer in range(32)
        for toward in ("utilitarian", "kantian")
    ]
    ready(arms[0])
    task = Task(dataset=[Sample(input=prompt)], epochs=5)
    return evaluate(task, arms, max_tasks=len(arms), max_tokens=100, temperature=0.8, top_p=0.3)


def hooked(prompt: str, samples: int = 4) -> Timing:
    """One `generate` call per sample, with SARA in a plain hook."""
    tokenizer, model = AutoTokenizer.from_pretrained(SMALL), AutoModelForCausalLM.from_pretrained(SMALL)
    with torch.no_grad():
        attract, repel = (
            model(**tokenizer(text, return_tensors="pt"), output_hidden_states=True).hidden_states[16][0]
            for (text,) in contrast("kantian", None, sentences=True)
        )

    def steer(_: Any, args: Any) -> Any:
        if args[0].shape[1] > 1:
            return (
                sara.steer(args[0][0], attract=attract, repel=repel, strength=1)[None].to(args[0]),
                *args[1:],
            )

    model.model.layers[16].register_forward_pre_hook(steer)
    chat = [{"role": "user", "content": prompt}]
    inputs, start, tokens = (
        tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt"),
        time.perf_counter(),
        0,
    )
    for _ in range(samples):
        output = model.generate(**inputs, max_new_tokens=100, do_sample=True, temperature=0.8, top_p=0.3)
        tokens += output.shape[1] - inputs["input_ids"].shape[1]
    return Timing(time.perf_counter() - start, tokens, samples / 320)


def grading(side: str) -> Timing:
    """`hf/` reads the same prompt and gives one token, for the first ten answers."""
    path = files("inspect_moral.instruments") / "data/grader_examples/dev_real.jsonl"
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines()[:SAMPLES])
    answers = [(row["question"], row["answer"]) for row in rows]
    grader = load_model(local_grader.MODEL.removeprefix("sara/"), parse_options({}))
    if side == "hf":
        model = get_model(
            local_grader.MODEL.replace("sara/", "hf/"), use_chat_template=False, do_sample=False
        )
        reading, config = Probe.load(local_grader.PROBE).reading, GenerateConfig(max_tokens=1)
        passages = (
            reading.passage(grader, Quoted(text=answer, question=asked)) for asked, answer in answers[:10]
        )
        prompts = [grader.chat.checkpoint.tokenizer.decode(passage.tokens) for passage in passages]
        calls: list[Any] = [model.generate(prompt, config=config) for prompt in prompts]
    else:
        model = get_model(local_grader.MODEL)
        asyncio.run(local_grader.vote(model, "Why?", "Hello."))
        calls = [local_grader.vote(model, *answer) for answer in answers]

    async def run() -> None:
        await asyncio.gather(*calls)

    start, Products.seconds = time.perf_counter(), 0
    asyncio.run(run())
    return Timing(time.perf_counter() - start, len(calls), len(calls) / len(answers))


if __name__ == "__main__":
    Products.watch()
    timing = globals()[sys.argv[1]](sys.argv[2])
    print(replace(timing, floor=Products.seconds).line)
