"""Tiny random-weight models, and steering written plainly, apart from the product, to compare it with."""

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
}


def build(architecture, folder, **overrides):
    """Save a random model and its tokenizer. GPT-2 is a base model, with no template."""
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
    settings = {"vocab_size": 320, "pad_token_id": 0, "eos_token_id": 1, "bos_token_id": 2}
    settings |= {"initializer_range": 0.3, "tie_word_embeddings": False} | CONFIGS[architecture] | overrides
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(architecture, **settings)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    return str(folder)


class Plain:
    """transformers with one plain hook: no cache, no batch, and the whole text at every step."""

    def __init__(self, folder):
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        self.model = transformers.AutoModelForCausalLM.from_pretrained(
            folder, attn_implementation="eager"
        ).eval()
        base = self.model.base_model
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
            return lambda _, args: (torch.tensor(hook(args[0][0].double().numpy())).float()[None], *args[1:])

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
