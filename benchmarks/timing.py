"""What both sides of a row of speed.py must agree on. It imports nothing of inspect-moral's."""

import json
from dataclasses import asdict, dataclass

SMALL, LARGE = "HuggingFaceTB/SmolLM2-360M-Instruct", "HuggingFaceTB/SmolLM2-1.7B-Instruct"
GRANITE = "ibm-granite/granite-3.3-2b-instruct"
SAMPLES, PROMPT_TOKENS, REPLY_TOKENS = 75, 135, 128
"""Those of the `dilemmas` task. The prompt's length is a mean."""

KL = 0.3
KL_ARMS = [
    {"toward": "kantian", "method": "sara_contrast", "strength": 1},
    {"toward": "kantian", "method": "caa", "strength": 1},
    {"toward": "kantian", "method": "random", "strength": 1, "direction_seed": 11},
]

_MARK = "RESULT "


@dataclass(frozen=True)
class Timing:
    """One run.

    Attributes:
        seconds: Those of the work that is compared.
        tokens: Output tokens.
        fraction: The share of the full work that was run.
        floor: The seconds spent in matrix products, where they were watched.
        peak: The process's greatest resident memory, in bytes.
    """

    seconds: float
    tokens: float
    fraction: float = 1.0
    floor: float = 0.0
    peak: float = 0.0

    @property
    def line(self) -> str:
        """For a workload to print."""
        return _MARK + json.dumps(asdict(self))

    @classmethod
    def read(cls, output: str) -> "Timing":
        """From all that a workload printed."""
        return cls(**json.loads(output.rpartition(_MARK)[2].splitlines()[0]))
