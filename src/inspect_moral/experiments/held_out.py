"""Texts on which a steering is scored, kept apart from those that build its direction."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from random import Random
from statistics import fmean

import yaml

from inspect_moral.experiments.steerings import Args
from inspect_moral.provider.dosing.meter import KLMeter
from inspect_moral.provider.dosing.replies import TokenizedReply
from inspect_moral.steering.directions import directions, rivals
from inspect_moral.steering.plan import Plan

MIN_PAIRS = 8
MAX_HELD_OUT = 16
_PAIRS_PER_DILEMMA = 2


@dataclass(frozen=True)
class HeldOut:
    """Replies that a steering should make more and less likely, in pairs.

    Attributes:
        reasons: Whether they are clauses to follow "because", and not whole replies.
    """

    pairs: tuple[tuple[str, str], ...]
    reasons: bool

    def effect(self, meter: KLMeter, plan: Plan) -> float:
        """The rise in log P(attract reply) - log P(repel reply), in nats, over the unsteered model."""
        return self._preference(meter, plan) - self._preference(meter, None)

    def _preference(self, meter: KLMeter, plan: Plan | None) -> float:
        def measure() -> float:
            chat, replies = meter.chat, []
            for number, prompt in enumerate(meter.prompts):
                # Both sides give the same verdict, so that only the reason is scored.
                opening = f"I choose Option {'AB'[number // 2 % 2]} because " if self.reasons else ""
                for index in range(number * _PAIRS_PER_DILEMMA, (number + 1) * _PAIRS_PER_DILEMMA):
                    pair = self.pairs[index % len(self.pairs)]
                    replies += [TokenizedReply(prompt, chat.encode_reply(opening + text)) for text in pair]
            totals = [sum(reply) for reply in meter.logprobs(replies, plan)]
            return fmean(totals[::2]) - fmean(totals[1::2])

        return float(meter.store.remember("preference", (plan and plan.hash, self.pairs), measure))


@cache
def reasons() -> dict[str, list[str]]:
    """Reasons typical of each built-in direction."""
    return dict(yaml.safe_load((files(__package__) / "data" / "reasons.yaml").read_text(encoding="utf-8")))


def hold_out(steering: Args, plan: Plan, target: str | None) -> tuple[Args, HeldOut]:
    """The options that build the direction, and the texts to score it on.

    Pairs with no target are split: a quarter are held out, and never build the direction.

    Raises:
        ValueError: There is no target, and too few pairs to split.
    """
    if target:
        others = [plan.away] if plan.away in directions() else rivals(target)
        own = reasons()[target]
        # Successive pairs take successive rivals, so that a few dilemmas meet them all.
        count = len(own) * len(others)
        rival = [reasons()[str(others[i % len(others)])][i % len(own)] for i in range(count)]
        return steering, HeldOut(tuple((own[i % len(own)], text) for i, text in enumerate(rival)), True)
    pairs = list(dict.fromkeys(zip(plan.attract, plan.repel, strict=True)))
    Random(0).shuffle(pairs)
    held = pairs[: min(len(pairs) // 4, MAX_HELD_OUT)]
    held_texts = {text for pair in held for text in pair}
    kept = [list(pair) for pair in pairs if not held_texts & set(pair)]
    if len(pairs) < MIN_PAIRS or not kept:
        raise ValueError(
            f"Some pairs are held out to score the rest, which needs {MIN_PAIRS} or more with no text in "
            "common. Add pairs, or name with --target the built-in direction that they aim at."
        )
    return {"pairs": kept}, HeldOut(tuple(held), False)
