"""What makes two logged answers one and the same, so that each counts once."""

from typing import Literal, Self

from inspect_ai.log import EvalLog, EvalSample
from pydantic import BaseModel

from inspect_moral.instruments.fingerprint import fingerprint

RECORDED = "none/"
"""Opens the model name of answers that were collected elsewhere and imported."""

RUN_NAMES_KEY = "run_names"
"""Task metadata of imported questionnaire runs: each epoch's name in the user's table."""


class AnswerId(BaseModel, frozen=True):
    """Equal, within one arm, for one answer wherever it is logged. A questionnaire run is one answer.

    Attributes:
        origin: What ties the answer to its copies.
            `generation`: Inspect gives each reply an id, which a copied or regraded log and the cache keep.
            `seed`: A seeded run repeats its draws, so the same words in the same place are no new evidence.
            `import`: Its place in the user's file. The newest import of a place corrects the earlier ones.
        epoch: Its number, or the name of an imported run.
        mark: A hash of the replies' ids, or of the seed and their words. Empty for an import.
    """

    origin: Literal["generation", "seed", "import"]
    sample: str
    epoch: str
    mark: str = ""

    @classmethod
    def of(cls, log: EvalLog, sample: EvalSample) -> Self:
        """Identify a sample, given with its messages. The log's header will do."""
        place = {"sample": str(sample.id), "epoch": str(sample.epoch)}
        if log.eval.model.startswith(RECORDED):
            if names := (log.eval.metadata or {}).get(RUN_NAMES_KEY):
                place["epoch"] = names[sample.epoch - 1]
            return cls(origin="import", **place)

        replies = [m for m in sample.messages if m.role == "assistant" and m.source == "generate"]
        replies += [choice.message for choice in sample.output.choices]
        seed = log.eval.model_generate_config.merge(log.plan.config).seed
        if seed is not None:
            said = [(reply.text, [call.function for call in reply.tool_calls or []]) for reply in replies]
            return cls(origin="seed", mark=fingerprint(seed, said), **place)
        # A sample that a limit stopped has no reply, but its own id goes with it into every copy.
        ids = sorted({reply.id for reply in replies if reply.id}) or [sample.uuid or log.eval.eval_id]
        return cls(origin="generation", mark=fingerprint(ids), **place)
