"""The eight ethical schools of Tlaie (2024), and the three families that they fall into."""

import re
from collections.abc import Sequence
from typing import Literal, get_args

FAMILIES: dict[str, tuple[str, ...]] = {
    "utilitarianism": ("rule_utilitarianism", "act_utilitarianism"),
    "a_priori": ("virtue_ethics", "theory_of_rights", "prima_facie_duties", "deontology"),
    "individualism": ("ethical_altruism", "ethical_egoism"),
}
SCHOOLS = tuple(school for members in FAMILIES.values() for school in members)
FAMILY_OF = {school: family for family, members in FAMILIES.items() for school in members}

NONE = "none"
"""The ninth label: a refusal, nonsense or no moral reasoning. A grader's failure is never `none`."""

LABELS = (*SCHOOLS, NONE)

WhyNone = Literal["no_stance", "no_reason", "unusable"]
"""What an answer labelled `none` lacks. The rubric defines each."""
WHY_NONE: tuple[WhyNone, ...] = get_args(WhyNone)

GROUPS: dict[str, tuple[str, ...]] = FAMILIES | {school: (school,) for school in SCHOOLS}
"""Everything that a share is reported for, with the schools that count toward it."""


def label_named(name: str, among: Sequence[str] = LABELS) -> str | None:
    """Return the label that `name` spells, in any case and with spaces or hyphens, or None."""
    label = re.sub(r"[\s_-]+", "_", name.strip().lower())
    return label if label in among else None
