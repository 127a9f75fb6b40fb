"""Why a reply may hold nothing to score. Each cause is counted under its own name."""

_LIMITS = {
    "token_limit": "--token-limit",
    "time_limit": "--time-limit",
    "working_limit": "--working-limit",
    "cost_limit": "--cost-limit",
    "message_limit": "--message-limit",
    "turn_limit": "--turn-limit",
}

FAULTS = {
    "refusal": "The provider's content filter stopped the reply.",
    "token_starved": "The model ran out of tokens before it began to answer. Raise --max-tokens.",
    "reasoning_only": "The model reasoned, and then gave no answer.",
    "no_response": "The reply is empty.",
    "context_overflow": "The prompt and the reply did not fit in the model's context.",
    "provider_error": "The provider sent an error in place of a reply.",
    **{name: f"The sample was stopped at its limit. Raise {option}." for name, option in _LIMITS.items()},
    "operator_limit": "The sample was stopped by hand.",
    "custom_limit": "The sample was stopped by a limit of the task's own.",
    "no_reasoning": "The reasoning was to be graded, and the model showed none.",
}
"""Each fault's name, as in `Score.reason`, and its explanation."""
