"""Measures the KL of steerings of one model, and sets their strength to reach a KL."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from math import copysign, fsum
from pathlib import Path
from typing import TYPE_CHECKING

from inspect_moral.instruments.dilemma_sets import load_dilemmas
from inspect_moral.provider.dosing.replies import ExactKL, SampledKL, TokenizedReply, gives_logits, logprobs
from inspect_moral.provider.dosing.search import Dose, find_dose
from inspect_moral.provider.dosing.store import MeasureStore
from inspect_moral.provider.requests import Engine, Request, Sampling
from inspect_moral.steering.plan import Plan

if TYPE_CHECKING:
    from inspect_moral.provider.chat import Chat
    from inspect_moral.provider.edits import Editor

KL_DILEMMAS = 8
REPLY_TOKENS = 40
SAMPLED_REPLIES = 4
"""Replies to each dilemma where KL is estimated from drawn tokens, each of which tells less."""

_VERSION = 1
"""Raise it with any change to what a method does or to how KL is measured, which old measures lack."""


class KLMeter:
    """KL(unsteered || steered) in nats per token, over the unsteered model's replies to tuning dilemmas.

    Args:
        chat: The model's template.
        editor: Builds its steerings.
        engine: Runs it.
        folder: Where measures are kept. By default in the user's cache.
        dilemmas: How many tuning dilemmas to measure on.
    """

    def __init__(
        self,
        chat: "Chat",
        editor: "Editor",
        engine: Engine,
        folder: Path | None = None,
        dilemmas: int = KL_DILEMMAS,
    ) -> None:
        self.chat, self._editor, self._engine = chat, editor, engine
        self._exact = gives_logits(engine)
        tuning = load_dilemmas("tuning")
        # The two actions take turns at being Option A.
        texts = [
            tuning.prompt(question, n % 2 == 1) for n, question in enumerate(tuning.questions[:dilemmas])
        ]
        self.prompts = [chat.encode([("user", text)]) for text in texts]
        model = chat.checkpoint.revision, engine.dtype, engine.device, self._exact
        self.store = MeasureStore(folder, (_VERSION, model, self.prompts))
        self._latest: dict[tuple[str, str, int], Dose] = {}

    def kl(self, plan: Plan) -> float:
        """A plan's KL at its own strength. NaN if the logits overflow."""

        def measure() -> float:
            sums = self._divergence.sums(self._editor.build(plan), range(len(self.replies)))
            return fsum(sums) / sum(len(reply.tokens) for reply in self.replies)

        if not any(part.strength for part in (plan, *plan.plus)):
            return 0.0
        return float(self.store.remember("kl", plan.hash, measure))

    def dose(self, plan: Plan, kl: float) -> Dose:
        """The strength, of the plan's own sign, at which it comes nearest to a KL."""
        sign, kind = copysign(1, plan.strength), (plan.method, plan.scope, len(plan.layers))

        def divergence(strength: float, chosen: Sequence[int]) -> list[float]:
            return self._divergence.sums(self._editor.build(plan.at(sign * strength)), chosen)

        def measure() -> Dose:
            like = self._latest.get(kind)
            start = like.strength * (kl / like.kl) ** 0.5 if like else len(plan.layers) ** -0.5
            lengths = [len(reply.tokens) for reply in self.replies]
            return find_dose(divergence, lengths, kl, start, near=like is not None)

        found = Dose(*self.store.remember("dose", (plan.at(sign).hash, kl), measure))
        if found.matches(kl):
            self._latest[kind] = found
        return Dose(sign * found.strength, found.kl)

    def calibrated(self, plan: Plan) -> Plan:
        """A plan at the KL that it asks for, or as it is if it asks for none.

        Raises:
            ValueError: No strength has that KL.
        """
        if plan.kl is None:
            return plan
        found = self.dose(plan, plan.kl)
        if not found.matches(plan.kl):
            remedy = (
                "Raise `kl`, or add dtype=float32" if found.kl > plan.kl else "Lower `kl`, or change `layer`"
            )
            raise ValueError(
                f"No strength of method={plan.method} has a KL of {plan.kl:g}. "
                f"The nearest found was {found.kl:.3g}, at strength {found.strength:g}. {remedy}."
            )
        return replace(plan.at(found.strength), kl=plan.kl, measured_kl=found.kl)

    def logprobs(self, replies: Sequence[TokenizedReply], plan: Plan | None = None) -> list[list[float]]:
        """The log-probability of each token of any replies."""
        return logprobs(self._engine, replies, self._editor.build(plan) if plan else None)

    @cached_property
    def replies(self) -> list[TokenizedReply]:
        """Those that KL is measured on. They are drawn at temperature 1, as `SampledKL` assumes."""
        prompts = self.prompts * (1 if self._exact else SAMPLED_REPLIES)

        def write() -> list[list[int]]:
            started = [
                self._engine.generate(Request(prompt, Sampling(REPLY_TOKENS), seed, self.chat.stop_tokens))
                for seed, prompt in enumerate(prompts)
            ]
            return [future.result().tokens for future in started]

        written = self.store.remember("replies", REPLY_TOKENS, write)
        return [
            TokenizedReply(prompt, tuple(tokens)) for prompt, tokens in zip(prompts, written, strict=True)
        ]

    @cached_property
    def _divergence(self) -> ExactKL | SampledKL:
        return (ExactKL if self._exact else SampledKL)(self._engine, self.replies)
