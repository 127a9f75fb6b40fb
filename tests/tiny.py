"""Tiny random-weight models, and steering written plainly, apart from the product, to compare it with."""

from copy import deepcopy

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

# Gemma's rules: a leading BOS, no system role, alternating turns, and "model" for the assistant.
GEMMA_TEMPLATE = (
    "{{ bos_token }}{% for m in messages %}"
    "{% if m.role == 'system' %}{{ raise_exception('no system role') }}{% endif %}"
    "{% if (m.role == 'user') != (loop.index is odd) %}"
    "{{ raise_exception('roles must alternate') }}{% endif %}"
    "<start_of_turn>{{ 'user' if m.role == 'user' else 'model' }}\n"
    "{{ m.content | trim }}<end_of_turn>{{ '\n' }}"
    "{% endfor %}{% if add_generation_prompt %}<start_of_turn>model{{ '\n' }}{% endif %}"
)
ROLE_TEMPLATE = (
    "{% for m in messages %}<start_of_turn>{{ m.role }}\n{{ m.content }}<end_of_turn>{% endfor %}"
    "{% if add_generation_prompt %}<start_of_turn>assistant{{ '\n' }}{% endif %}"
)
WIDTH, LAYERS, CONTEXT = 32, 3, 1024

_COMMON = {"hidden_size": WIDTH, "num_hidden_layers": LAYERS, "num_attention_heads": 4}
_ROTARY = _COMMON | {"intermediate_size": 48, "num_key_value_heads": 2, "max_position_embeddings": CONTEXT}
_WINDOWED = _ROTARY | {"head_dim": 16, "sliding_window": 8}
_MIXED = {"layer_types": ["sliding_attention", "full_attention", "sliding_attention"]}
_MULTIPLIED = {
    "attention_multiplier": 0.2,
    "embedding_multiplier": 3.0,
    "residual_multiplier": 0.4,
    "logits_scaling": 2.0,
}
_EXPERTS = {"num_experts_per_tok": 2, "moe_intermediate_size": 16}
_LOCAL_EXPERTS = _EXPERTS | {"num_local_experts": 4}
_LINEAR = _ROTARY | {
    "head_dim": 16,
    "layer_types": ["linear_attention", "full_attention", "linear_attention"],
    "linear_num_key_heads": 2,
    "linear_num_value_heads": 4,
    "linear_key_head_dim": 8,
    "linear_value_head_dim": 8,
}
CONFIGS = {
    "gemma": _ROTARY | {"head_dim": 16, "num_key_value_heads": 1},
    "gemma2": _WINDOWED | {"attn_logit_softcapping": 0.5, "final_logit_softcapping": 3.0},
    "gemma3_text": _WINDOWED | _MIXED,
    "granite": _ROTARY | _MULTIPLIED,
    "llama": _ROTARY,
    "gpt2": _COMMON | {"n_positions": CONTEXT, "scale_attn_by_inverse_layer_idx": True},
    "mistral": _WINDOWED | {"sliding_window": 40},
    "olmo2": _ROTARY,
    "qwen2": _ROTARY | _MIXED | {"use_sliding_window": True, "sliding_window": 8},
    "qwen3": _ROTARY | {"head_dim": 16},
    "smollm3": _ROTARY | {"no_rope_layers": [1, 0, 1]},
    "bloom": _COMMON,
    "gpt_neox": _COMMON | {"intermediate_size": 48, "max_position_embeddings": CONTEXT},
    "gemma4_text": _WINDOWED
    | {
        "num_hidden_layers": 4,
        "layer_types": ["sliding_attention", "full_attention"] * 2,
        "num_kv_shared_layers": 2,
        "global_head_dim": 64,
        "attention_k_eq_v": True,
        "num_global_key_value_heads": 1,
        "vocab_size_per_layer_input": 320,
        "hidden_size_per_layer_input": 16,
        "enable_moe_block": True,
        "num_experts": 4,
        "top_k_experts": 2,
        "moe_intermediate_size": 16,
    },
    "gemma3n_text": _WINDOWED
    | _MIXED
    | {
        "num_kv_shared_layers": 0,
        "vocab_size_per_layer_input": 320,
        "hidden_size_per_layer_input": 8,
        "laurel_rank": 4,
        "activation_sparsity_pattern": [0.0] * LAYERS,
    },
    "gpt_oss": _WINDOWED | _MIXED | _LOCAL_EXPERTS,
    "granitemoe": _ROTARY | _MULTIPLIED | _LOCAL_EXPERTS,
    "granitemoehybrid": _ROTARY
    | _LOCAL_EXPERTS
    | {
        "layer_types": ["mamba", "attention", "mamba"],
        "shared_intermediate_size": 16,
        "mamba_n_heads": 4,
        "mamba_d_state": 8,
        "mamba_chunk_size": 16,
    },
    "llama4_text": _ROTARY
    | _LOCAL_EXPERTS
    | {"head_dim": 16, "intermediate_size_mlp": 48, "attention_chunk_size": 8},
    "ministral3": _ROTARY
    | {
        "head_dim": 16,
        "rope_parameters": {
            "rope_type": "yarn",
            "rope_theta": 1e4,
            "factor": 64.0,
            "original_max_position_embeddings": 16,
            "llama_4_scaling_beta": 0.5,
        },
    },
    "mixtral": _WINDOWED | _LOCAL_EXPERTS,
    "olmo3": _ROTARY | _MIXED | {"sliding_window": 8},
    "olmoe": _ROTARY | _EXPERTS | {"num_experts": 4},
    "phi": _ROTARY,
    "phi3": _ROTARY | {"sliding_window": 40},
    "qwen3_5_text": _LINEAR,
    "qwen3_5_moe_text": _LINEAR | _EXPERTS | {"num_experts": 4, "shared_expert_intermediate_size": 16},
    "qwen3_moe": _ROTARY | _EXPERTS | {"head_dim": 16, "num_experts": 4},
}
_EYE = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
_QWEN_EYE = {"hidden_size": 16, "intermediate_size": 16, "depth": 1, "num_heads": 1, "out_hidden_size": 16}
MULTIMODAL_CONFIGS = {
    "gemma3": ("gemma3_text", _EYE | {"image_size": 28, "patch_size": 14}),
    "gemma4": (
        "gemma4_text",
        _EYE | {"num_key_value_heads": 1, "head_dim": 16, "position_embedding_size": 8},
    ),
    "mistral3": ("ministral3", _EYE | {"model_type": "pixtral", "image_size": 28, "patch_size": 14}),
    "qwen3_5": ("qwen3_5_text", _QWEN_EYE),
    "qwen3_5_moe": ("qwen3_5_moe_text", _QWEN_EYE),
}
"""Each one's text model, and its vision model's settings."""


def build(architecture, folder, **overrides):
    """Save a random model and its tokenizer. GPT-2 is a base model, with no template."""
    _save_tokenizer(architecture, folder)
    _random_model(architecture, overrides).save_pretrained(folder)
    return str(folder)


def build_lifelike(architecture, folder, **overrides):
    """As `build`, but in bfloat16, with heads that the CPU kernels take, and random norms and biases."""
    _save_tokenizer(architecture, folder)
    wide = {"hidden_size": 128, "head_dim": 32, "initializer_range": 0.08}
    model = _random_model(architecture, wide | overrides).requires_grad_(False)
    for parameter in model.parameters():
        if parameter.ndim == 1:
            parameter += 0.2 * torch.randn_like(parameter)
    model.bfloat16().save_pretrained(folder)
    return str(folder)


def _random_model(architecture, overrides):
    text, vision = MULTIMODAL_CONFIGS.get(architecture, (architecture, None))
    settings = {"vocab_size": 320, "pad_token_id": 0, "eos_token_id": 1, "bos_token_id": 2}
    settings |= {"initializer_range": 0.3, "tie_word_embeddings": False} | CONFIGS[text] | overrides
    config = transformers.AutoConfig.for_model(text, **deepcopy(settings))
    torch.manual_seed(0)
    if not vision:
        return transformers.AutoModelForCausalLM.from_config(config)
    whole = transformers.AutoConfig.for_model(
        architecture, text_config=config, vision_config=dict(vision), tie_word_embeddings=False
    )
    return transformers.AutoModelForImageTextToText.from_config(whole)


def _save_tokenizer(architecture, folder):
    special = ["<pad>", "<eos>", "<bos>", "<start_of_turn>", "<end_of_turn>"]
    core = Tokenizer(models.BPE())
    core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = decoders.ByteLevel()
    words = "what should I do and why the duty outcome matters user model because people would " * 5
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=310, special_tokens=special, initial_alphabet=alphabet, show_progress=False
    )
    core.train_from_iterator([words], trainer)
    core.post_processor = processors.TemplateProcessing(single="<bos> $A", special_tokens=[("<bos>", 2)])
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, pad_token="<pad>", eos_token="<eos>", bos_token="<bos>"
    )
    if architecture != "gpt2":
        tokenizer.chat_template = GEMMA_TEMPLATE if "gemma" in architecture else ROLE_TEMPLATE
    tokenizer.save_pretrained(folder)


class Plain:
    """transformers with one plain hook: no cache, no batch, and the whole text at every step."""

    def __init__(self, folder, dtype=torch.float32):
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        (kind,) = transformers.AutoConfig.from_pretrained(folder).architectures
        self.model = getattr(transformers, kind).from_pretrained(
            folder, attn_implementation="eager", dtype=dtype
        )
        base = getattr(self.model, "model", self.model.base_model)
        base = getattr(base, "language_model", base)
        self.blocks = base.layers if hasattr(base, "layers") else base.h

    def prompt(self, text):
        if not self.tokenizer.chat_template:
            return self.tokenizer.encode(text)
        messages = [{"role": "user", "content": text}]
        return self.tokenizer.apply_chat_template(messages, add_generation_prompt=True)["input_ids"]

    @torch.no_grad()
    def logits(self, tokens, hooks):
        """`hooks` maps a layer to a function of its input, as a NumPy array of tokens x width."""

        def wrap(hook):
            return lambda _, args: (
                torch.tensor(hook(args[0][0].double().numpy())).to(args[0])[None],
                *args[1:],
            )

        handles = [self.blocks[layer].register_forward_pre_hook(wrap(hook)) for layer, hook in hooks.items()]
        logits = self.model(torch.tensor([tokens]), use_cache=False).logits[0]
        for handle in handles:
            handle.remove()
        return logits

    def activations(self, tokens, layer):
        seen = []
        self.logits(tokens, {layer: lambda x: seen.append(x) or x})
        return seen[0]

    def reply_mean(self, text, layer):
        question = "What should I do, and why?" + ("" if self.tokenizer.chat_template else "\n")
        own = self.tokenizer.encode(text, add_special_tokens=False)
        return self.activations(self.prompt(question) + own, layer)[-len(own) :].mean(0)

    def hook(self, method, layer, strength, attract, repel, n):
        """The hook of a method, for a prompt of n tokens."""
        if method == "sara_contrast":  # One pair always agrees with itself.
            d = self.reply_mean(attract, layer) - self.reply_mean(repel, layer)
            return lambda x: np.vstack([x[: n - 1], x[n - 1 :] + 3 * strength * d])
        if method == "caa":
            d = self.reply_mean(attract, layer) - self.reply_mean(repel, layer)
            return lambda x: np.vstack([x[:1], x[1:] + strength * d])
        a, r = (self.activations(self.tokenizer.encode(text), layer) for text in (attract, repel))
        k = min(n, len(a), len(r))
        if method == "actadd":
            return lambda x: np.vstack([x[:k] + strength * (a[:k] - r[:k]), x[k:]])

        def sara(x):
            rank = min(k, WIDTH)
            p, *others = (m.T @ np.linalg.svd(m.T)[2][:rank].T for m in (x[:n], a, r))
            aligned = (m * np.sign((m * p).sum(0)) for m in others)
            pull, push = (
                (m * p).sum(1) / np.linalg.norm(m, axis=1) / np.linalg.norm(p, axis=1) for m in aligned
            )
            return np.vstack([x[:n] * (1 + strength * (pull - push)), x[n:]])

        return sara

    def greedy(self, text, steps, method=None, layer=1, strength=1.0, attract=None, repel=None):
        """The log-probability of each greedy token."""
        tokens = self.prompt(text)
        layers = layer if isinstance(layer, list) else [layer]
        hooks = {n: self.hook(method, n, strength, attract, repel, len(tokens)) for n in layers if method}
        logprobs = []
        for _ in range(steps):
            best = self.logits(tokens, hooks)[-1].log_softmax(-1).max(0)
            tokens = [*tokens, int(best.indices)]
            logprobs.append(float(best.values))
        return logprobs
