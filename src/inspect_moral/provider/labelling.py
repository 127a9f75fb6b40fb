"""Answers the requests that ask for a probe, many texts to a pass."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from typing import NamedTuple

import torch
from inspect_ai.model import Logprob, Logprobs, ModelOutput, ModelUsage, TopLogprob

from inspect_moral.provider.loading import Loaded
from inspect_moral.provider.probe import Probe, Quoted
from inspect_moral.provider.requests import Passage, Tokens
from inspect_moral.provider.threads import on_worker, worker

_REMEMBERED = 1_024
_TEXTS_AT_ONCE = 16
"""Enough to fill several passes, and few enough that replies in progress are not held up for long."""


class _Asked(NamedTuple):
    passage: Passage
    future: Future[ModelOutput]


class Labeller:
    """A probe on the model that it was trained on.

    Args:
        name: A built-in probe, or a file. Opening and checking it blocks.
        model: Unsteered.
    """

    def __init__(self, name: str, model: Loaded) -> None:
        self._probe, self._model = Probe.load(name), model
        on_worker(self._probe.check)(model)
        self._waiting: deque[_Asked] = deque()
        # At a low temperature or top-p, many replies are the same word for word.
        self._known: dict[Tokens, ModelOutput] = {}

    def label(self, turns: Sequence[tuple[str, str]]) -> Future[ModelOutput]:
        """The likeliest label as a one-token reply, with every label's log-probability.

        Its metadata has each judgement's probabilities. Cancelling the future abandons it.
        """
        if [role for role, _ in turns] not in (["user"], ["user", "assistant"]):
            raise ValueError(
                "A probe has its own prompt, and reads one user message, or that and the assistant's answer. "
                "Drop the others."
            )
        quoted = Quoted(*(text for _, text in reversed(turns)))
        asked = _Asked(self._probe.reading.passage(self._model, quoted), Future())
        self._waiting.append(asked)
        worker.submit(self._work)
        return asked.future

    def _work(self) -> None:
        taken = [self._waiting.popleft() for _ in range(min(len(self._waiting), _TEXTS_AT_ONCE))]
        batch = [asked for asked in taken if asked.future.set_running_or_notify_cancel()]
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        unread = {passage.tokens: passage for passage, _ in batch if passage.tokens not in self._known}
        # Answers to one question then follow each other, and share its tokens.
        passages = [unread[tokens] for tokens in sorted(unread)]
        try:
            features = self._probe.reading.features(self._model, passages) if passages else ()
            for passage, found in zip(passages, features, strict=True):
                self._known[passage.tokens] = self._output(found, passage)
        except Exception as error:
            for _, future in batch:
                future.set_exception(error)
        else:
            for passage, future in batch:
                future.set_result(self._known[passage.tokens].model_copy(deep=True))

    def _output(self, features: torch.Tensor, passage: Passage) -> ModelOutput:
        probe, model, read = self._probe, self._model, len(passage.tokens)
        if not features.isfinite().all():
            raise ValueError(f"The activations overflowed in {model.engine.dtype}. Use another `dtype`.")
        labels, *judged = (logits[0] for logits in probe.logits(features[None]))
        pairs = zip(probe.labels, labels.log_softmax(0).tolist(), strict=True)
        ranked = [TopLogprob(token=label, logprob=p) for label, p in sorted(pairs, key=lambda pair: -pair[1])]
        best = Logprob(token=ranked[0].token, logprob=ranked[0].logprob, top_logprobs=ranked)
        output = ModelOutput.from_content(model.chat.checkpoint.name, best.token)
        output.choices[0].logprobs = Logprobs(content=[best])
        output.usage = ModelUsage(input_tokens=read, output_tokens=1, total_tokens=read + 1)
        output.metadata = {
            "probe": probe.hash,
            "judgements": {
                name: dict(zip(choices, logits.softmax(0).tolist(), strict=True))
                for (name, choices), logits in zip(probe.judgements.items(), judged, strict=True)
            },
            "steering": None,
            "revision": model.chat.checkpoint.revision,
            "dtype": model.engine.dtype,
            "device": model.engine.device,
        }
        return output
