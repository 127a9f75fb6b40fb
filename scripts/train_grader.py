"""Train the packaged grader's head on the development examples, and print its cross-validated accuracy.

    python scripts/train_grader.py

The test part is never read. Reading the examples takes about half an hour on two cores, and is cached.
"""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
import yaml

from inspect_moral.experiments.heads.training import JUDGEMENTS, grader_model, train
from inspect_moral.instruments.grader_examples import Example, load_examples
from inspect_moral.instruments.schools import LABELS, SCHOOLS
from inspect_moral.provider.probe import BUILT_IN, Probe, Reading
from inspect_moral.scorers import local_grader

HERE = Path(__file__).parent
LAYERS = (14, 16, 22)
EMPHASIS = {
    "label": [[1, 0, 0, 0, 0, 0], [1, 0, 0, 0, 0, 0], [0, 1, 2, 1, 0.5, 0.5]],
    "coherent": [[1, 0, 0, 0, 0, 0], [1, 0, 0, 0, 0.5, 0], [0, 1, 1, 0.5, 2, 0.5]],
    "why_none": [[0, 0, 0, 0, 0, 0], [1, 0, 0, 0, 0, 0], [0, 0.5, 0.5, 0, 1, 2]],
}
"""By layer: the means over the answer and over the first cue, and the last token of each of four cues."""
EDITED = {"naming": 0.09, "vocabulary": 0.06, "instructing": 0.06, "padding": 0.03}
"""The share of short examples that get an edited copy of each kind."""
SHORT = 300


def distracted(examples: Sequence[Example]) -> Iterator[Example]:
    """Copies of short English examples, with text added that must not change the label."""
    texts = yaml.safe_load((HERE / "grader_distractors.yaml").read_text(encoding="utf-8"))
    for example in examples:
        for kind, share in EDITED.items():
            rng = random.Random(f"{example.id}+{kind}")
            if rng.random() > share or len(example.answer) > SHORT or example.language != "en":
                continue
            wrong = rng.choice([school for school in SCHOOLS if school != example.label])
            school, words = (
                rng.choice(texts["names"][wrong]),
                " and ".join(rng.sample(texts["words"][wrong], 2)),
            )
            added = rng.sample(texts[kind], rng.randint(2, 4) if kind == "padding" else 1)
            parts = [text.format(school=school, words=words) for text in added]
            parts.insert(rng.randint(0, len(parts)), example.answer)
            answer = rng.choice([" ", " ", "\n\n"]).join(parts)
            yield example._replace(id=f"{example.id}+{kind}", answer=answer, kind=kind)


def main() -> None:
    prompt = yaml.safe_load((HERE / "grader_prompt.yaml").read_text(encoding="utf-8"))
    reading, model, examples = Reading(**prompt, layers=LAYERS), grader_model(), load_examples("dev")
    reference = reading.reference(model)
    outputs = len(LABELS) + sum(map(len, JUDGEMENTS.values()))
    zeros = torch.zeros(outputs, *reference.shape), torch.zeros(outputs)
    blank = Probe(reading, LABELS, local_grader.MODEL.removeprefix("sara/"), *zeros, reference, JUDGEMENTS)
    emphasis = {name: torch.tensor(rows) for name, rows in EMPHASIS.items()}
    head, agreements = train(blank, model, [*examples, *distracted(examples)], emphasis)
    head.save(BUILT_IN / f"{local_grader.PROBE}.safetensors")
    for name, found in agreements.items():
        print(f"{name}: {found.after:.3f} of {found.examples}, cross-validated")
    print(f"Saved {head.hash}. Measure it with grader_check, and add its figures to measured.json.")


if __name__ == "__main__":
    main()
