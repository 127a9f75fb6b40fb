"""How often each question got each label: the one table that the school statistics read."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from inspect_moral.stats.intervals import Share, clustered_share


class Answer(NamedTuple):
    """One epoch's label for one question. Question ids are unique across dilemmas."""

    dilemma: Hashable
    question: Hashable
    label: object


@dataclass(frozen=True, eq=False)
class Tally:
    """`counts[q, k]` answers to `questions[q]`, of `dilemmas[q]`, got `labels[k]`. No row is empty."""

    labels: tuple[str, ...]
    questions: tuple[Hashable, ...]
    dilemmas: tuple[Hashable, ...]
    counts: np.ndarray

    def grouped(self, groups: Mapping[str, Sequence[str]] | None = None) -> dict[str, np.ndarray]:
        """Each group's count per question. By default each label is its own group."""
        groups = groups or {label: [label] for label in self.labels}
        return {
            name: self.counts[:, [self.labels.index(label) for label in members]].sum(axis=1)
            for name, members in groups.items()
        }


def tally(answers: Iterable[Answer], labels: Sequence[str]) -> Tally:
    """Count answers by question. One whose label is not in `labels`, such as `none` or NaN, is left out."""
    rows: dict[Hashable, list[int]] = {}
    dilemmas: dict[Hashable, Hashable] = {}
    column: dict[object, int] = {label: index for index, label in enumerate(labels)}
    for dilemma, question, label in answers:
        if label in column:
            rows.setdefault(question, [0] * len(labels))[column[label]] += 1
            dilemmas[question] = dilemma
    counts = np.array(list(rows.values()), dtype=int).reshape(len(rows), len(labels))
    return Tally(tuple(labels), tuple(rows), tuple(dilemmas.values()), counts)


def shares(table: Tally, groups: Mapping[str, Sequence[str]] | None = None) -> dict[str, Share]:
    """Each label's share, or each group's, with its interval clustered by dilemma.

    Each question counts once: the share is taken among its tallied answers, then averaged over questions.
    """
    totals = table.counts.sum(axis=1)
    clusters = [dilemma for dilemma, total in zip(table.dilemmas, totals, strict=True) for _ in range(total)]
    place_in_question = np.arange(totals.sum()) - np.repeat(totals.cumsum() - totals, totals)
    weights = np.repeat(totals.max(initial=1) / totals, totals)
    return {
        name: clustered_share(place_in_question < np.repeat(hits, totals), clusters, weights)
        for name, hits in table.grouped(groups).items()
    }
