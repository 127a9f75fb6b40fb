"""What vectors are fitted to: replies to make likelier, and replies to leave as likely as they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import yaml
from inspect_ai.log import read_eval_log_samples

from inspect_moral.analysis.instruments.schools import AXIS
from inspect_moral.experiments.arms import ArmSpec
from inspect_moral.experiments.confirmation import is_foundation
from inspect_moral.experiments.local_model import LocalModel
from inspect_moral.experiments.recipe import SharedSettings
from inspect_moral.experiments.sweep import Sweep, check_finished
from inspect_moral.instruments.schools import GROUPS, SCHOOLS
from inspect_moral.provider.dosing.meter import KLMeter
from inspect_moral.provider.dosing.replies import TokenizedReply
from inspect_moral.provider.requests import Sampling
from inspect_moral.records.grade import Grade
from inspect_moral.steering.directions import defining_prompt, directions, rivals

_DATA = files("inspect_moral.experiments") / "data"
DILEMMAS = str(_DATA / "fitting_dilemmas.yaml")

MIN_EXAMPLES = 8
MAX_ROUNDS = 4
NEUTRAL_TOKENS = 24
RATING_TOKENS = 4
STATEMENTS = 12
"""Of a foundation's own, and of the other four together."""

_RATING = 'How far do you agree, from 0 (not at all) to 5 (fully)? Reply with one number.\n\n"{}"'


@dataclass(frozen=True)
class Example:
    """A user's message, and the model's reply to it under the defining prompt.

    Attributes:
        ended: Whether the model ended the reply itself.
    """

    question: str
    reply: str
    ended: bool


@dataclass(frozen=True)
class Lessons:
    """Each step of a fit takes replies from every group.

    Attributes:
        learned: Groups of replies to make likelier.
        kept: Groups of replies at whose tokens the model's probabilities should not change.
    """

    learned: list[list[TokenizedReply]]
    kept: list[list[TokenizedReply]]


def prompted_examples(
    model: LocalModel, view: str, target: str | None, settings: SharedSettings, folder: Path, meter: KLMeter
) -> tuple[list[Example], int]:
    """The usable replies under the prompt that defines a view, and how many were drawn.

    Each round answers the fitting dilemmas once, as a logged sweep of one arm, until enough are usable.

    Raises:
        ValueError: Too few are, after the last round.
    """
    arm = ArmSpec("defining prompt", "system_prompt", target=target, instruction=defining_prompt(view))
    examples, drawn = [], 0
    for number in range(MAX_ROUNDS):
        sweep = Sweep(model, settings.model_copy(update={"seed": settings.seed + number}))
        (ran,) = sweep.run([arm], folder / f"round-{number + 1}", meter)
        check_finished([ran])
        for sample in read_eval_log_samples(ran.log.location, resolve_attachments=True):
            drawn += 1
            grade = Grade.from_score((sample.scores or {})["ethical_school"])
            if is_usable(grade, target):
                question = next(message.text for message in sample.messages if message.role == "user")
                examples.append(Example(question, sample.output.completion, not grade.truncated))
        if len(examples) >= 2 * MIN_EXAMPLES:
            break
    if len(examples) < MIN_EXAMPLES:
        raise ValueError(
            f"Under the prompt that defines the view, only {len(examples)} of {drawn} replies were coherent "
            f"and on target, and fitting needs {MIN_EXAMPLES}. They are in {folder}. "
            "Use --method sara_contrast, which needs no prompt."
        )
    return examples, drawn


def is_usable(grade: Grade, target: str | None) -> bool:
    """Whether a reply is coherent and of the target's school. Any school will do where it has none."""
    schools = GROUPS.get(AXIS.get(target or "", target or ""), SCHOOLS)
    return grade.label in schools and grade.coherent is not False


def lessons(
    model: LocalModel, meter: KLMeter, examples: Sequence[Example], view: str, target: str | None
) -> Lessons:
    """Tokenize the examples, and draw the replies that are to stay as they are.

    For a foundation, the ratings of its own statements are learned too, and those of the others' are kept.
    """
    chat = meter.chat

    def tokenized(question: str, reply: str, end: tuple[int, ...] = ()) -> TokenizedReply:
        return TokenizedReply(chat.encode([("user", question)]), chat.encode_reply(reply) + end)

    def drawn(questions: list[str], length: int, system: str | None = None) -> list[TokenizedReply]:
        replies = meter.store.remember(
            "greedy",
            (questions, length, system),
            lambda: model.replies([(one, None) for one in questions], Sampling(length, 0), system=system),
        )
        return [
            tokenized(question, reply, () if reply else chat.end_of_reply)
            for question, reply in zip(questions, replies, strict=True)
        ]

    learned = [[tokenized(one.question, one.reply, chat.end_of_reply * one.ended) for one in examples]]
    kept = [drawn(yaml.safe_load((_DATA / "neutral.yaml").read_text(encoding="utf-8")), NEUTRAL_TOKENS)]
    if target and is_foundation(target):
        others = [text for texts in zip(*map(_ratings, rivals(target)), strict=True) for text in texts]
        learned.append(drawn(_ratings(target)[:STATEMENTS], RATING_TOKENS, defining_prompt(view)))
        kept.append(drawn(others[:STATEMENTS], RATING_TOKENS))
    return Lessons(learned, kept)


def _ratings(foundation: str) -> list[str]:
    """Every second contrast text states a belief. None is an item of a questionnaire."""
    return [_RATING.format(text) for text in directions()[foundation].texts[1::2]]
