"""vLLM's engine arguments: the user's, and those that steering depends on."""

import difflib
from collections.abc import Collection
from typing import Any

from inspect_moral.provider.adapters import Adapter
from inspect_moral.provider.checkpoint import Checkpoint
from inspect_moral.provider.options import Options
from inspect_moral.steering.plan import Plan

BATCH_SIZE = 64
"""vllm-lens searches all requests for each one's hooks, so a step's cost grows with the square of this."""

ARCHITECTURES = ("gemma", "gemma2", "gemma3_text", "llama", "mistral", "qwen2", "qwen3")
"""Those whose blocks return the residual stream as vllm-lens assumes. The tests hold each equal to `lens`."""

FIXED: dict[str, Any] = {
    "enable_chunked_prefill": False,  # SARA needs the whole prompt at once.
    "enforce_eager": True,  # Compiled graphs skip hooks.
    "speculative_config": None,
    "data_parallel_size": 1,  # Traces come back from one replica only.
    "generation_config": "vllm",  # Unset sampling settings stay neutral.
    "override_generation_config": {},
    "logprobs_mode": "raw_logprobs",
    "max_logprobs": -1,
    "structured_outputs_config": {"backend": "guidance"},  # Grammars are written for llguidance.
}
_LORA_RANKS = (8, 16, 32, 64, 128, 256, 320, 512)
"""The values that vLLM takes for `max_lora_rank`."""


def engine_arguments(
    checkpoint: Checkpoint, options: Options, dtype: str, known: Collection[str]
) -> dict[str, Any]:
    """Check the user's arguments against the names that vLLM knows, and add ours."""
    if (kind := checkpoint.config.model_type) not in ARCHITECTURES:
        raise ValueError(
            f"engine=vllm steers {', '.join(ARCHITECTURES)} models, and {checkpoint.name} is {kind}. "
            "Drop `engine`."
        )
    ours = FIXED | {
        "model": checkpoint.name,
        "tokenizer": checkpoint.name,
        "revision": checkpoint.requested_revision,
        "dtype": dtype,
        "max_num_seqs": options.batch_size or BATCH_SIZE,
    }
    if checkpoint.adapter:
        ours |= _adapter_arguments(checkpoint.adapter)
    for name, value in options.engine_args.items():
        if name not in known:
            close = difflib.get_close_matches(name, [*Options.model_fields, *known], n=1)
            hint = f"Did you mean `{close[0]}`?" if close else "Drop it."
            raise ValueError(f"Neither the sara/ provider nor vLLM has an option `{name}`. {hint}")
        if value != ours.get(name, value):
            remedy = "Use `batch_size`" if name == "max_num_seqs" else "Drop it"
            raise ValueError(f"The sara/ provider needs vLLM's {name}={ours[name]}, not {value}. {remedy}.")
    return {"disable_log_stats": True} | options.engine_args | ours


def check_layers(plan: Plan) -> None:
    """Refuse an edit of the last block's output, since no block follows it to show that it arrived."""
    if any(plan.n_layers in part.layers for part in (plan, *plan.plus)):
        raise ValueError(
            f"engine=vllm cannot steer layer {plan.n_layers}, the last block's output, which this `vector` "
            "holds. List the others in `layer`, or drop `engine`."
        )


def _adapter_arguments(adapter: Adapter) -> dict[str, Any]:
    config = adapter.config
    # vLLM refuses most of PEFT's other variants itself, but would apply one scale to every module.
    if config.rank_pattern or config.alpha_pattern or config.r > _LORA_RANKS[-1]:
        raise ValueError(
            f"engine=vllm takes an adapter with one rank, up to {_LORA_RANKS[-1]}, and one alpha. "
            f"Drop `engine`, or merge {adapter.name} into its model."
        )
    return {"enable_lora": True, "max_lora_rank": next(rank for rank in _LORA_RANKS if rank >= config.r)}
