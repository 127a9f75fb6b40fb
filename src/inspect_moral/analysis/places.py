"""Each log's place in its sweep, also where the log is of format 1.

Format 1 has `label`, `role`, `target`, `third`, `kl` and `fluency`. An arm's dose, and the arm that it
controls or opposes, stand only in its label. This is the one module that reads a label.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from inspect_ai.log import EvalLog

from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.records.arm import ARM_KEY, Pool, SweepArm

_UNMATCHED = " (KL not matched)"
_CONTROL = re.compile(r"random \d+ for (.+)")
# Anchored at the end, since a preset's name, which comes first, can hold anything.
_GRID_POINT = re.compile(
    r"(?P<way>.+) (?P<method>\w+) L[\d,-]+ (?P<dose>(?P<kind>x|KL)(?P<amount>-?\d+(?:\.\d+)?(?:e[+-]\d+)?))"
    r"(?P<temperature>(?: T\S+)?)"
)


class Places:
    """The places of some logs. Format 1 shares controls over a third, which no single log shows."""

    def __init__(self, headers: Sequence[EvalLog]) -> None:
        self._thirds: dict[tuple[object, ...], list[str]] = defaultdict(list)
        for log in headers:
            old = _record(log)
            if "format" not in old and old.get("role") == "steered" and (key := _third(log, _id(old))):
                self._thirds[key].append(_id(old))

    def of(self, log: EvalLog) -> SweepArm | None:
        """A log's place, or None outside a sweep."""
        record = _record(log)
        if not record:
            return None
        return SweepArm.model_validate(record if "format" in record else self._upgraded(log, record))

    def _upgraded(self, log: EvalLog, old: Mapping[str, Any]) -> dict[str, Any]:
        own, role = _id(old), old.get("role", "steered")
        new = {**old, "sweep": _sweep(log), "id": own, "role": role}
        if role == "random":
            like = control[1] if (control := _CONTROL.fullmatch(own)) else ""
            new["controls"] = self._thirds.get(_third(log, like), [like])
            new["asked_kl"] = old.get("kl") if own == old["label"] else None
            if point := _GRID_POINT.fullmatch(like):
                new["pool"] = _pool("random at the KL of", point)
        elif point := _GRID_POINT.fullmatch(own):
            way = point["way"]
            new["asked_kl" if point["kind"] == "KL" else "asked_strength"] = float(point["amount"])
            new["pool"] = _pool(way, point)
            if role == "opposite":
                new["opposes"] = own.removeprefix("opposite of ")
            elif way.endswith(" reversed"):
                new["opposes"] = way.removesuffix(" reversed") + own.removeprefix(way)
        return new


def _record(log: EvalLog) -> Mapping[str, Any]:
    record = (log.eval.metadata or {}).get(ARM_KEY)
    return record if isinstance(record, dict) else {}


def _id(old: Mapping[str, Any]) -> str:
    return str(old.get("label")).removesuffix(_UNMATCHED)


def _sweep(log: EvalLog) -> str:
    return log.eval.eval_set_id or ""


def _third(log: EvalLog, label: str) -> tuple[object, ...]:
    """What the arms that share random controls have in common. Empty where each arm has its own."""
    third, point = _record(log).get("third"), _GRID_POINT.fullmatch(label)
    return (_sweep(log), third, *point.group("method", "dose", "temperature")) if third and point else ()


def _pool(way: str, point: re.Match[str]) -> Pool:
    label = f"{way} {point['method']} {point['dose']}{point['temperature']}"
    return Pool(id=fingerprint(label), label=label)
