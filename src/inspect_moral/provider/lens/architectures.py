"""Which models take which path. The tests hold each one named here equal to plain transformers."""

from transformers import PreTrainedConfig

FLAT = frozenset(
    {
        *("gemma", "gemma2", "gemma3_text", "gemma4_text"),
        *("gpt2", "gpt_neox"),
        *("granite", "granitemoe"),
        *("llama", "smollm3"),
        *("ministral3", "mistral", "mixtral"),
        *("olmo2", "olmo3", "olmoe"),
        *("phi", "phi3"),
        *("qwen2", "qwen3", "qwen3_moe"),
    }
)
"""Attention is all that mixes their tokens, so the tokens of many requests can lie in one flat run."""

HYBRID = frozenset({"granitemoehybrid", "qwen3_5_moe_text", "qwen3_5_text"})
"""They also have recurrent layers, so they are padded. Their other layers take the same kernels."""

MULTIMODAL = frozenset({"gemma3", "gemma4", "mistral3", "qwen3_5", "qwen3_5_moe"})
"""Given text alone, they are their text model."""


def text_type(config: PreTrainedConfig) -> str:
    """The kind of model that reads the text."""
    return (config.get_text_config() if config.model_type in MULTIMODAL else config).model_type


def is_flat(config: PreTrainedConfig) -> bool:
    """Whether a flat run of tokens gives the model's own answers."""
    both_ways = getattr(config.get_text_config(), "use_bidirectional_attention", None) in (True, "all")
    return text_type(config) in FLAT and not both_ways


def has_known_layers(config: PreTrainedConfig) -> bool:
    """Whether its linear layers, norms and gated activations may be replaced by faster ones."""
    return text_type(config) in FLAT | HYBRID and not getattr(config, "quantization_config", None)
