"""Which arm wrote a log."""

import json
from collections.abc import Sequence
from typing import Any

from inspect_ai.event import EventTreeSpan, ModelEvent, event_tree, event_tree_walk
from inspect_ai.log import EvalLog, EvalSample

from inspect_moral.analysis.arms import Arm
from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.records.arm import SweepArm
from inspect_moral.records.identity import RECORDED
from inspect_moral.records.steering import SteeringRecord

STEERABLE = "sara/"
NAME_KEY = "arm_name"
"""The entry of a log's metadata in which a user names its arm."""

_SAMPLING = {
    *("temperature", "top_p", "top_k", "max_tokens", "stop_seqs", "best_of", "logit_bias", "extra_body"),
    *("frequency_penalty", "presence_penalty", "reasoning_effort", "reasoning_tokens", "effort", "verbosity"),
    *("reasoning_mode", "reasoning_summary", "reasoning_history", "response_schema", "fallback_models"),
}
_AS_LOADED = ("revision", "dtype", "chat_template")
_SENT = {"temperature", "top_p", "top_k", "max_tokens", "max_completion_tokens", "max_output_tokens"}


def read_arm(log: EvalLog, samples: Sequence[EvalSample], own_task: bool, place: SweepArm | None) -> Arm:
    """Identify a log's arm.

    Args:
        log: Its header will do.
        samples: Some or all of its samples.
        own_task: Whether the task is ours. Other tasks' own system messages are not part of the arm.
        place: What its sweep, if any, recorded of it.

    Raises:
        ValueError: The samples do not show one version and one steering of a `sara/` model, or it judged
            its own answers while steered.
    """
    spec = log.eval
    config = spec.model_generate_config.merge(log.plan.config)  # As in Inspect, the task's settings win.
    settings = config.model_dump(include=_SAMPLING, exclude_none=True) | {"solver": _solver(log, own_task)}

    sent: dict[str, Any] | None
    if spec.model.startswith(STEERABLE):
        resolved = _resolved(spec.model, samples)
        sent = {key: value for key, value in (resolved.get("sampling") or {}).items() if key != "seed"}
        settings |= {key: resolved.get(key) for key in _AS_LOADED}
    else:
        outputs = [sample.output for sample in samples if sample.output.choices]
        resolved = (outputs[0].metadata or {}) if outputs else {}
        sent = _request_settings(spec.model, samples)
        if own_task and not spec.model.startswith(RECORDED):
            settings["revision"] = ", ".join(sorted({output.model for output in outputs}))
        if arguments := {key: value for key, value in spec.model_args.items() if value is not None}:
            # The values are hashed, since they can hold credentials.
            settings["model_args"] = f"{', '.join(sorted(arguments))} #{fingerprint(arguments)[:6]}"
        if spec.model_base_url:
            settings["endpoint"] = f"#{fingerprint(spec.model_base_url)[:6]}"

    prompts = [config.system_message or ""]
    prompt_is_the_arm = place is not None and place.role == "system_prompt" and not config.system_message
    if samples and (own_task or prompt_is_the_arm):
        prompts += [message.text for message in samples[0].messages if message.role == "system"]

    steering = SteeringRecord.from_metadata(resolved)
    if steering and not own_task and any(_judged_itself(spec.model, sample) for sample in samples):
        raise ValueError(
            "its scorer asked the steered model itself, so a shift could be the judge's. Name a grader, "
            "as in `inspect score LOG --model-role grader=<provider/model> --action overwrite`"
        )
    return Arm(
        model=spec.model.removeprefix(RECORDED),
        steering_hash=steering.hash if steering else "",
        system_message="\n\n".join(dict.fromkeys(filter(None, prompts))),
        settings=tuple((key, _text(value)) for key, value in sorted(settings.items()) if value is not None),
        recorded=spec.model.startswith(RECORDED),
        steering=steering,
        places=(place,) if place else (),
        given_name=str((log.metadata or {}).get(NAME_KEY) or ""),
        sent=sent,
    )


def _text(value: Any) -> str:
    """A setting's value, equal for equal values."""
    return value if isinstance(value, str) else json.dumps(value, sort_keys=True, default=str)


def _solver(log: EvalLog, own_task: bool) -> str | None:
    """The steps of the plan that can change an answer and that nothing else records, if there are any."""
    recorded_elsewhere = ("inspect_moral/", "system_message") if own_task else ("inspect_moral/",)
    steps = [
        (step.solver, step.params_passed)
        for step in log.plan.steps
        if not step.solver.startswith(recorded_elsewhere)
        and (step.solver != "generate" or step.params_passed)
    ]
    if not steps:
        return None
    names = " + ".join(name for name, _ in steps)
    return f"{names} #{fingerprint(steps)[:6]}" if any(params for _, params in steps) else names


def _calls(model: str, sample: EvalSample) -> list[ModelEvent]:
    """The evaluated model's calls. A grader of the same name has a role."""
    return [e for e in sample.events if isinstance(e, ModelEvent) and e.model == model and not e.role]


def _judged_itself(model: str, sample: EvalSample) -> bool:
    """Whether a scorer called the evaluated model, as Inspect's own do where no grader is named."""
    calls = {id(call) for call in _calls(model, sample) if (call.output.metadata or {}).get("steering")}
    return any(
        id(event) in calls
        for span in event_tree_walk(event_tree(sample.events), EventTreeSpan)
        if span.type == "scorer"
        for event in event_tree_walk(span.children, ModelEvent)
    )


def _resolved(model: str, samples: Sequence[EvalSample]) -> dict[str, Any]:
    records = {}
    for sample in samples:
        for output in (sample.output, *(call.output for call in _calls(model, sample)[:1])):
            if output.metadata and "steering" in output.metadata:
                steering = (output.metadata["steering"] or {}).get("hash")
                records[steering, tuple(output.metadata.get(key) for key in _AS_LOADED)] = output.metadata
                break
    if len({loaded for _, loaded in records}) > 1:
        raise ValueError("its samples come from different versions of the model. Run it again whole")
    if len(records) != 1:
        raise ValueError(
            "its samples were steered in different ways" if records else "no sample shows how it was steered"
        )
    return next(iter(records.values()))


def _request_settings(model: str, samples: Sequence[EvalSample]) -> dict[str, Any] | None:
    """Read the raw request, since providers drop settings that the log's config still shows."""
    for sample in samples:
        for event in _calls(model, sample):
            if event.call:
                request = event.call.request
                nested = (value for key, value in request.items() if "config" in key.lower())
                places = [request, *(value for value in nested if isinstance(value, dict))]
                return {k: v for place in places for k, v in place.items() if k in _SENT and v is not None}
    return None
